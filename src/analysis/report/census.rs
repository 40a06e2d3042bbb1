//! Objects counted by apgcode.

use std::{cmp::Reverse, collections::BTreeMap, fmt, sync::Arc};

use super::{catalogue::PlacedObject, names::name_in_rule};
use crate::rule::{Grid, Rule};

/// How many there are of each still life, oscillator and spaceship.
///
/// An object is a set of cells that cannot be split into parts that would each do the same alone. So the
/// aircraft carrier and the pulsar are one object each, and the bi-block is two blocks.
///
/// ```
/// use sparselife::{CellSet, Universe};
///
/// let row_of_seven: CellSet = (0..7).map(|x| (x, 0)).collect();
/// let analysis = Universe::from(row_of_seven).analyze()?;
/// let census = analysis.census().unwrap();
/// assert_eq!(census.iter().collect::<Vec<_>>(), [("xs6_696", 4)]);
/// assert_eq!(census.to_string(), "4 × beehive");
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Census {
    counts: Vec<(Arc<str>, u64)>,
    /// The rule on the plane. The same apgcode may be another object in another rule, so names depend on it.
    rule: Rule,
}

impl Census {
    /// The census with these counts of distinct apgcodes.
    pub(crate) fn from_counts(
        rule: &Rule,
        counts: impl IntoIterator<Item = (impl Into<Arc<str>>, u64)>,
    ) -> Self {
        let mut counts: Vec<(Arc<str>, u64)> =
            counts.into_iter().map(|(code, count)| (code.into(), count)).collect();
        counts.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        Self { counts, rule: rule.on(Grid::PLANE) }
    }

    pub(crate) fn of(rule: &Rule, parts: &[PlacedObject]) -> Self {
        let mut counts: BTreeMap<&Arc<str>, u64> = BTreeMap::new();
        parts.iter().for_each(|part| *counts.entry(&part.apgcode).or_default() += 1);
        Self::from_counts(rule, counts.into_iter().map(|(code, count)| (Arc::clone(code), count)))
    }

    /// Each apgcode with its count: the commonest first, and ties in ASCII order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.counts.iter().map(|(apgcode, count)| (&**apgcode, *count))
    }

    /// How many objects have this apgcode.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.iter().find(|&(code, _)| code == apgcode).map_or(0, |(_, count)| count)
    }

    /// The usual name of the object with this apgcode, if it is well known in Life and does the same in this
    /// rule, phase for phase.
    pub fn name(&self, apgcode: &str) -> Option<&'static str> {
        name_in_rule(apgcode, &self.rule)
    }

    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }
}

impl<'a> IntoIterator for &'a Census {
    type Item = (&'a str, u64);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    /// As [`Census::iter`].
    fn into_iter(self) -> Self::IntoIter {
        self.iter().collect::<Vec<_>>().into_iter()
    }
}

impl fmt::Display for Census {
    /// Writes a list such as `3 × block, 1 × glider`, with apgcodes where there are no names, or `nothing`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |(code, count)| format!("{count} × {}", self.name(code).unwrap_or(code));
        let items: Vec<String> = self.iter().map(item).collect();
        f.pad(&if items.is_empty() { "nothing".into() } else { items.join(", ") })
    }
}
