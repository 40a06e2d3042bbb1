//! Whole numbers of any size, for generations and populations.

use std::{cmp::Ordering, fmt, ops, str::FromStr};

use num_bigint::BigUint;

use crate::base::{Error, ErrorKind, Result, quoted};

/// The most digits that a count may have when it is read from text.
const MAX_DIGITS: u32 = 600;

/// A generation or a population: a whole number that never overflows.
///
/// It parses from `1000`, `1_000`, `1,000`, `1e9`, `2.5e6` and `2^100`, up to 600 digits.
///
/// ```
/// use sparselife::Count;
///
/// assert_eq!("1e3".parse::<Count>()?, 1000);
/// assert_eq!(usize::try_from(Count::from(7))?, 7);
/// assert_eq!("2^70".parse::<Count>()?.to_string(), "1180591620717411303424");
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    pub(crate) const ZERO: &Self = &Self(BigUint::ZERO);

    /// The value, if it fits in 64 bits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The value to the precision of a float, or infinity past 10^308.
    pub fn to_f64(&self) -> f64 {
        self.0.iter_u64_digits().rev().fold(0.0, |high, digit| high * 2f64.powi(64) + digit as f64)
    }

    /// The difference, unless it would be negative.
    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        (self >= other).then(|| Self(&self.0 - &other.0))
    }

    /// The sum, as `&a + &b` gives it.
    #[must_use]
    pub fn plus(&self, other: &Self) -> Self {
        self + other
    }

    /// The product.
    ///
    /// ```
    /// use sparselife::Count;
    ///
    /// let generation = "1e30".parse::<Count>()?.times(&7.into());
    /// assert_eq!(generation.checked_rem(&30.into()), Some(10.into()));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    /// The quotient, rounded down, unless `divisor` is 0.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (*divisor != 0).then(|| Self(&self.0 / &divisor.0))
    }

    /// The remainder, unless `divisor` is 0.
    pub fn checked_rem(&self, divisor: &Self) -> Option<Self> {
        (*divisor != 0).then(|| Self(&self.0 % &divisor.0))
    }

    /// The power, unless it has more than 600 digits.
    pub fn checked_pow(&self, exponent: u32) -> Option<Self> {
        Self(power(self.0.clone(), &exponent.into()).ok()?).within_limit().ok()
    }

    /// Refuses a count that could not be read back from a saved file.
    pub(crate) fn within_limit(self) -> Result<Self> {
        // A digit takes more than 3 bits, so most counts need no comparison with the limit itself.
        let small = self.0.bits() < u64::from(3 * MAX_DIGITS);
        if small || self.0 < BigUint::from(10u8).pow(MAX_DIGITS) { Ok(self) } else { Err(too_many_digits()) }
    }
}

// `u64` is the only integer that converts to a count or compares with one: a second one would break callers that pass a bare literal.
impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

/// Conversions to an integer, so that `?` can take a count where one is wanted.
macro_rules! try_into_integer {
    ($($integer:ty),*) => {$(
        impl TryFrom<&Count> for $integer {
            type Error = Error;

            fn try_from(count: &Count) -> Result<Self> {
                Self::try_from(&count.0).map_err(|_| {
                    Error::new(ErrorKind::TooLarge, format!("{count} does not fit in {}", stringify!($integer)))
                })
            }
        }

        impl TryFrom<Count> for $integer {
            type Error = Error;

            fn try_from(count: Count) -> Result<Self> {
                Self::try_from(&count)
            }
        }
    )*};
}

try_into_integer!(u64, usize);

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Count {
    fn partial_cmp(&self, other: &u64) -> Option<Ordering> {
        Some(self.to_u64().map_or(Ordering::Greater, |value| value.cmp(other)))
    }
}

impl ops::Add for &Count {
    type Output = Count;

    fn add(self, other: Self) -> Count {
        Count(&self.0 + &other.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl FromStr for Count {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.len() > 2 * MAX_DIGITS as usize {
            return Err(too_many_digits());
        }
        let malformed = || {
            let shown = quoted(text);
            Error::invalid(format!("{shown} is not a count: write a whole number such as 1000, 1e9 or 2^100"))
        };
        let value = if let Some((base, exponent)) = text.split_once('^') {
            power(whole(base).ok_or_else(malformed)?, &whole(exponent).ok_or_else(malformed)?)?
        } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
            let (units, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let fraction = fraction.trim_end_matches('0');
            let digits = plain(&format!("{units}{fraction}")).ok_or_else(malformed)?;
            let exponent = plain(exponent.strip_prefix('+').unwrap_or(exponent))
                .filter(|exponent| *exponent >= fraction.len().into())
                .ok_or_else(malformed)?;
            digits * power(10u8.into(), &(exponent - fraction.len()))?
        } else {
            whole(text).ok_or_else(malformed)?
        };
        Self(value).within_limit()
    }
}

/// Digits and nothing else.
fn plain(digits: &str) -> Option<BigUint> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

/// Digits with separators. A comma must set off thousands, since `1,5` is a fraction in much of the world.
fn whole(text: &str) -> Option<BigUint> {
    let thousands = text.split_once(',').is_none_or(|(first, rest)| {
        let groups = rest.split(',').all(|group| group.len() == 3);
        groups && first.len() <= 3 && !first.starts_with('0') && !text.contains('_')
    });
    let opens_with_digit = text.starts_with(|first: char| first.is_ascii_digit());
    (thousands && opens_with_digit).then(|| plain(&text.replace([',', '_'], "")))?
}

/// Refuses a huge power before computing it. A digit takes less than 4 bits, so no power within the limit is refused.
fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint> {
    match u32::try_from(exponent) {
        Ok(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= u64::from(4 * MAX_DIGITS) => {
            Ok(base.pow(exponent))
        }
        _ => Err(too_many_digits()),
    }
}

fn too_many_digits() -> Error {
    Error::new(ErrorKind::TooLarge, format!("the count is past the limit of {MAX_DIGITS} digits"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_number() {
        for text in ["1000", "1_000", "1,000", "1e3", "1E+3", "10^3", " 01000 ", "0.1e4", "1.000e3"] {
            assert_eq!(text.parse::<Count>().unwrap(), 1000, "{text}");
        }
    }

    #[test]
    fn fractions_signs_and_words_are_refused() {
        for text in [
            "", "-1", "+1", "1.5", "1,5", "0,500", "1000,000", "1,5_0", "1.000", "1.25e1", "1e-3", "e3",
            "2^", "^2", "_", "ten", "1 0",
        ] {
            assert_eq!(text.parse::<Count>().unwrap_err().kind(), ErrorKind::Invalid, "{text}");
        }
    }

    #[test]
    fn the_limit_is_six_hundred_digits() {
        assert_eq!("9".repeat(600).parse::<Count>().unwrap().to_string().len(), 600);
        for text in ["1e600", "2^4000000000", "9^99999999999999", &"9".repeat(601), &"9".repeat(100_000)] {
            assert_eq!(text.parse::<Count>().unwrap_err().kind(), ErrorKind::TooLarge);
        }
    }

    #[test]
    fn large_counts_convert_to_floats() {
        let count: Count = "2^100".parse().unwrap();
        assert_eq!((count.to_u64(), count.to_f64()), (None, 2f64.powi(100)));
        assert!(count > u64::MAX && count != 0);
    }
}
