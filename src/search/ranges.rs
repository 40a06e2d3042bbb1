//! Which soups a census has counted: ranges of numbers, by the prefix of their ids.

use std::{collections::BTreeMap, fmt, ops::Range, sync::Arc};

/// A soup's id is its prefix followed by its number in decimal. Soups are ordered by prefix, and then by number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SoupId {
    pub(super) prefix: Arc<str>,
    pub(super) number: u64,
}

impl fmt::Display for SoupId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix, self.number)
    }
}

/// The digits of the largest number.
const MOST_DIGITS: u32 = u64::MAX.ilog10() + 1;

/// A set of soups.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ranges {
    /// The first soup of each range, and the number after its last. No two ranges touch.
    ends: BTreeMap<SoupId, u64>,
}

impl Ranges {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Arc<str>, Range<u64>)> {
        self.ends.iter().map(|(first, &end)| (&first.prefix, first.number..end))
    }

    /// How many soups there are, or `None` if that is 2^64 or more.
    pub(super) fn len(&self) -> Option<u64> {
        self.iter().try_fold(0u64, |sum, (_, numbers)| sum.checked_add(numbers.end - numbers.start))
    }

    /// Adds soups that are not in the set.
    pub(super) fn add(&mut self, prefix: &Arc<str>, numbers: Range<u64>) {
        if numbers.is_empty() {
            return;
        }
        let id = |number| SoupId { prefix: Arc::clone(prefix), number };
        let end = self.ends.remove(&id(numbers.end)).unwrap_or(numbers.end);
        match self.ends.range_mut(id(0)..id(numbers.start)).next_back() {
            Some((_, earlier)) if *earlier == numbers.start => *earlier = end,
            _ => drop(self.ends.insert(id(numbers.start), end)),
        }
    }

    /// A soup of the set that has the same id as one of these, if there is any.
    ///
    /// Two prefixes can give one id: `a1` and 23 give the same as `a` and 123.
    pub(super) fn overlap(&self, prefix: &str, numbers: &Range<u64>) -> Option<SoupId> {
        let wide = |numbers: &Range<u64>| u128::from(numbers.start)..u128::from(numbers.end);
        let from = SoupId { prefix: prefix.trim_end_matches(|c: char| c.is_ascii_digit()).into(), number: 0 };
        let related =
            self.ends.range(&from..).take_while(|(first, _)| first.prefix.starts_with(&*from.prefix));
        related.into_iter().find_map(|(first, &end)| {
            let (ours, theirs) = (wide(&(first.number..end)), wide(numbers));
            let (prefix, number) = match first.prefix.strip_prefix(prefix) {
                Some(digits) => (prefix.into(), common(&theirs, digits, &ours)?),
                None => {
                    (Arc::clone(&first.prefix), common(&ours, prefix.strip_prefix(&*first.prefix)?, &theirs)?)
                }
            };
            Some(SoupId { prefix, number })
        })
    }

    /// The soup of the set that has this id.
    pub(super) fn find(&self, id: &str) -> Option<SoupId> {
        let digits = id.bytes().rev().take_while(u8::is_ascii_digit).take(MOST_DIGITS as usize).count();
        (id.len() - digits..id.len()).find_map(|cut| {
            let soup = SoupId { prefix: id[..cut].into(), number: id[cut..].parse().ok()? };
            let (first, &end) = self.ends.range(..=&soup).next_back()?;
            let is_counted = first.prefix == soup.prefix && soup.number < end && soup.to_string() == id;
            is_counted.then(|| SoupId { prefix: Arc::clone(&first.prefix), ..soup })
        })
    }
}

/// A number in `whole` whose decimal form is `digits` followed by a number in `rest`, if there is one.
fn common(whole: &Range<u128>, digits: &str, rest: &Range<u128>) -> Option<u64> {
    let first_of =
        |start: u128, end: u128| Some(start.max(whole.start)).filter(|&first| first < end.min(whole.end));
    if digits.is_empty() {
        return first_of(rest.start, rest.end).map(|number| number as u64);
    }
    let head: u64 = digits.parse().ok().filter(|_| digits.starts_with(|c| ('1'..='9').contains(&c)))?;
    (1..MOST_DIGITS).find_map(|length| {
        let (least, scale) = (if length == 1 { 0 } else { 10u128.pow(length - 1) }, 10u128.pow(length));
        let base = u128::from(head) * scale;
        first_of(base + rest.start.max(least), base + rest.end.min(scale)).map(|number| number as u64)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn ranges_overlap_exactly_when_they_share_an_id() {
        let prefixes = ["", "1", "a", "a0", "a1", "a12", "a+1", "ab"];
        let ranges = [0..3, 2..11, 10..12, 12..120, 120..121, 125..1300];
        let cases: Vec<_> =
            prefixes.iter().flat_map(|&prefix| ranges.clone().map(|range| (prefix, range))).collect();
        let ids = |(prefix, numbers): &(&str, Range<u64>)| -> BTreeSet<String> {
            numbers.clone().map(|number| format!("{prefix}{number}")).collect()
        };
        let all: Vec<_> = cases.iter().map(|case| (case, ids(case))).collect();
        for (a, a_ids) in &all {
            let mut set = Ranges::default();
            set.add(&a.0.into(), a.1.clone());
            for (b, b_ids) in &all {
                match set.overlap(b.0, &b.1).map(|soup| soup.to_string()) {
                    Some(id) => assert!(a_ids.contains(&id) && b_ids.contains(&id), "{a:?} {b:?} {id}"),
                    None => assert!(a_ids.is_disjoint(b_ids), "{a:?} {b:?}"),
                }
                let id = b_ids.first().unwrap();
                assert_eq!(set.find(id).map(|soup| soup.to_string()).as_ref(), a_ids.get(id));
            }
        }
    }

    #[test]
    fn ranges_that_touch_become_one() {
        let (mut set, prefix) = (Ranges::default(), "a".into());
        for numbers in [20..30, 0..10, 40..40, 10..20, 31..32] {
            set.add(&prefix, numbers);
        }
        assert_eq!(set.iter().map(|(_, numbers)| numbers).collect::<Vec<_>>(), [0..30, 31..32]);
    }
}
