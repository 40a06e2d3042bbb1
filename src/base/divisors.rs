//! Divisors and multiples, as periods need them.

/// The greatest common divisor.
pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple of `periods`, if it fits.
pub(crate) fn common_period(periods: impl IntoIterator<Item = u64>) -> Option<u64> {
    periods.into_iter().try_fold(1, |common, period| (period / gcd(common, period)).checked_mul(common))
}

/// The prime factors of `number`, each as often as it divides it.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut prime) = (Vec::new(), 2);
    while prime * prime <= number {
        if number.is_multiple_of(prime) {
            factors.push(prime);
            number /= prime;
        } else {
            prime += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}

#[test]
fn every_prime_factor_is_tried_as_often_as_it_divides() {
    let factors = [1, 2, 49, 360, 2 * 1_000_003].map(prime_factors);
    assert_eq!(factors, [vec![], vec![2], vec![7, 7], vec![2, 2, 2, 3, 3, 5], vec![2, 1_000_003]]);
}
