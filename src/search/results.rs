//! What a search has found.

use std::ops::Range;

use super::{ranges::Ranges, soup::SoupSymmetry, tally::Tally};
use crate::{
    analysis::Census,
    base::{Error, ErrorKind, Result, quoted},
    rule::Rule,
};

/// The sum of [`Universe::analyze`](crate::Universe::analyze) over some soups.
///
/// It depends only on which soups those are: not on the threads, nor on how the work was stopped, split or merged.
/// It displays as one line of JSON, and parses from that in every later version.
///
/// ```
/// use sparselife::{Rule, SoupCensus, SoupSymmetry};
///
/// let mut all = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
/// let mut elsewhere = all.clone();
/// all.search("k_example", 0..60)?;
/// elsewhere.search("k_example", 60..100)?;
/// let saved = elsewhere.to_string();
///
/// all.merge(saved.parse()?)?;
/// assert_eq!(all.soups(), 100);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoupCensus {
    pub(super) rule: Rule,
    pub(super) symmetry: SoupSymmetry,
    pub(super) limit: Option<u64>,
    /// Whether it is of a hexagonal rule and was saved by version 0.1, which ran mirrored soups and had other apgcodes.
    pub(super) is_old_hexagonal: bool,
    pub(super) ranges: Ranges,
    pub(super) tally: Tally,
}

impl SoupCensus {
    /// A census of no soups yet, to which [`search`](Self::search) adds.
    pub fn new(rule: Rule, symmetry: SoupSymmetry) -> Self {
        Self {
            rule,
            symmetry,
            limit: None,
            is_old_hexagonal: false,
            ranges: Ranges::default(),
            tally: Tally::default(),
        }
    }

    /// As [`new`](Self::new), for the sum of [`analyze_within(generations)`](crate::Universe::analyze_within).
    pub fn with_limit(rule: Rule, symmetry: SoupSymmetry, generations: u64) -> Self {
        Self { limit: Some(generations), ..Self::new(rule, symmetry) }
    }

    /// The rule that the soups ran in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The symmetry of the soups.
    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    /// The generations that each soup was given, if [that was set](Self::with_limit).
    pub fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// How many soups there are, the unsettled ones included.
    pub fn soups(&self) -> u64 {
        self.ranges.len().unwrap_or(u64::MAX)
    }

    /// The soups, as prefixes and ranges of numbers, in order.
    pub fn ranges(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.ranges.iter().map(|(prefix, numbers)| (&**prefix, numbers))
    }

    /// The objects of all the soups that have a census.
    pub fn census(&self) -> Census {
        let counts = self.tally.objects.iter().map(|(apgcode, finds)| (apgcode.to_string(), finds.count));
        Census::from_counts(&self.rule, counts)
    }

    /// The ids of the first few soups that make the object with this apgcode.
    pub fn samples(&self, apgcode: &str) -> impl Iterator<Item = String> + use<'_> {
        self.tally.objects.get(apgcode).into_iter().flat_map(|finds| &finds.samples).map(ToString::to_string)
    }

    /// The ids of the few soups that live longest, with their lifespans, the longest first.
    pub fn longest_lived(&self) -> impl ExactSizeIterator<Item = (String, u64)> {
        self.tally.records.iter().map(|(lifespan, soup)| (soup.to_string(), lifespan.0))
    }

    /// The id of each soup that has no census, with its verdict. The words are for people, and may change.
    pub fn unsettled(&self) -> impl ExactSizeIterator<Item = (String, &str)> {
        self.tally.unsettled.iter().map(|(soup, verdict)| (soup.to_string(), &**verdict))
    }

    /// Adds the census of other soups.
    ///
    /// # Errors
    /// If its rule, symmetry or limit is another, a soup is in both, or just one of two censuses of a hexagonal
    /// rule was made by version 0.1. Nothing has then changed.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let limit = |limit: Option<u64>| limit.map_or("the default".into(), |limit| limit.to_string());
        let settings = |census: &Self| {
            [
                ("rules", census.rule.to_string()),
                ("symmetries", census.symmetry.to_string()),
                ("limits", limit(census.limit)),
            ]
        };
        if let Some(((what, ours), (_, theirs))) =
            settings(self).into_iter().zip(settings(&other)).find(|(a, b)| a != b)
        {
            return Err(Error::invalid(format!("the censuses have different {what}: {ours} and {theirs}")));
        }
        if self.is_old_hexagonal != other.is_old_hexagonal && self.soups() > 0 && other.soups() > 0 {
            return Err(old_hexagonal());
        }
        other.ranges().try_for_each(|(prefix, numbers)| self.refuse_overlap(prefix, &numbers))?;
        let objects =
            |census: &Self| census.tally.objects.values().map(|finds| u128::from(finds.count)).sum::<u128>();
        if self.soups().checked_add(other.soups()).is_none()
            || objects(self) + objects(&other) > u64::MAX.into()
        {
            return Err(Error::new(ErrorKind::TooLarge, "the censuses count 2^64 or more together"));
        }
        other.ranges.iter().for_each(|(prefix, numbers)| self.ranges.add(prefix, numbers));
        self.tally.add(other.tally);
        self.is_old_hexagonal |= other.is_old_hexagonal;
        Ok(())
    }

    pub(super) fn refuse_overlap(&self, prefix: &str, numbers: &Range<u64>) -> Result<()> {
        match self.ranges.overlap(prefix, numbers) {
            Some(soup) => {
                let id = quoted(&soup.to_string());
                Err(Error::invalid(format!("the ranges of soups overlap: {id} would be counted twice")))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn old_hexagonal() -> Error {
    Error::invalid(
        "sparselife 0.1 ran other soups and gave other apgcodes in a hexagonal rule, so new soups cannot be added to \
         its census: start a new one",
    )
}
