//! The counts, samples and records of some soups. Adding two tallies gives the same in any order.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use hashbrown::{HashMap, HashSet};
use rustc_hash::FxBuildHasher;

use super::ranges::SoupId;

/// The soups that are kept for each object: the first ones that made it.
pub(super) const SAMPLES: usize = 3;
/// The longest-lived soups that are kept.
pub(super) const RECORDS: usize = 10;

/// The memory of an object and of an unsettled soup, with an apgcode of a usual length and their share of a table.
const BYTES_PER_OBJECT: usize = 300;
const BYTES_PER_UNSETTLED: usize = 80;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Finds {
    pub(super) count: u64,
    /// In order.
    pub(super) samples: Vec<SoupId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// By apgcode.
    pub(super) objects: HashMap<Box<str>, Finds, FxBuildHasher>,
    /// Lifespans, the longest first. Of two that are equal the earlier soup comes first.
    pub(super) records: Vec<(Reverse<u64>, SoupId)>,
    /// The verdict on each soup that has no census.
    pub(super) unsettled: BTreeMap<SoupId, Arc<str>>,
    /// The distinct verdicts, so that the many soups with the same one share its text.
    verdicts: HashSet<Arc<str>, FxBuildHasher>,
}

impl Tally {
    /// Counts objects of `soup`, which is not before any soup that has been counted.
    #[inline]
    pub(super) fn count(&mut self, soup: &SoupId, apgcode: &str, count: u64) {
        let finds = match self.objects.get_mut(apgcode) {
            Some(finds) => finds,
            None => self.objects.entry(apgcode.into()).or_default(),
        };
        finds.count += count;
        if finds.samples.len() < SAMPLES && finds.samples.last() != Some(soup) {
            finds.samples.push(soup.clone());
        }
    }

    pub(super) fn record(&mut self, soup: SoupId, lifespan: u64) {
        insert_among_first(&mut self.records, (Reverse(lifespan), soup), RECORDS);
    }

    /// The lifespan below which a soup cannot be among the records.
    pub(super) fn shortest_record(&self) -> u64 {
        self.records.get(RECORDS - 1).map_or(0, |(lifespan, _)| lifespan.0)
    }

    pub(super) fn leave_unsettled(&mut self, soup: SoupId, verdict: &str) {
        let verdict = self.verdicts.get_or_insert_with(verdict, |verdict| verdict.into());
        self.unsettled.insert(soup, Arc::clone(verdict));
    }

    /// Adds the tally of other soups.
    pub(super) fn add(&mut self, other: Self) {
        for (apgcode, theirs) in other.objects {
            let ours = self.objects.entry(apgcode).or_default();
            ours.count += theirs.count;
            theirs.samples.into_iter().for_each(|soup| insert_among_first(&mut ours.samples, soup, SAMPLES));
        }
        other.records.into_iter().for_each(|(lifespan, soup)| self.record(soup, lifespan.0));
        other.unsettled.into_iter().for_each(|(soup, verdict)| self.leave_unsettled(soup, &verdict));
    }

    /// About how much memory this holds.
    pub(super) fn bytes(&self) -> usize {
        (self.objects.len() + self.verdicts.len()) * BYTES_PER_OBJECT
            + self.unsettled.len() * BYTES_PER_UNSETTLED
    }
}

/// Keeps `list` sorted, and no longer than `most`.
fn insert_among_first<T: Ord>(list: &mut Vec<T>, item: T, most: usize) {
    let place = list.partition_point(|other| *other < item);
    if place < most {
        list.truncate(most - 1);
        list.insert(place, item);
    }
}
