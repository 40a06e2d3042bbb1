//! When an analysis gives up, and which generations do not count.

use super::hints::EARLY_PART;
use crate::analysis::{proofs::END_OF_TIME, report::Analysis};

/// The work after which an analysis gives up: about ten seconds. A large input gets this much more for each live cell,
/// up to four times as much in all.
const EFFORT: u64 = 12_000_000_000;
const EFFORT_PER_CELL: u64 = 150_000;

/// A proof must see the ash repeat and its ships leave, so a run may look this many times as far as the limit, or at least
/// this many generations further. The verdict still counts only if the lifespan is within the limit.
const LOOK_AHEAD: u64 = 8;
const SHORTEST_LOOK_AHEAD: u64 = 32;

#[derive(Clone, Copy)]
pub(crate) struct Limit {
    /// The generations that the caller has allowed.
    pub(crate) generations: Option<u64>,
    /// The work that all runs and proofs may take together.
    pub(crate) effort: u64,
    /// The caller has no use for a lifespan below this, and is content with 0 in its place.
    pub(crate) long_lived: u64,
    /// The generations of all the waits that do not count, and the one at which the last of them ends.
    pub(crate) waited: u64,
    pub(crate) end_of_wait: u64,
}

impl Limit {
    /// The limit for an input of `population` cells.
    pub(crate) fn new(generations: Option<u64>, population: u64) -> Self {
        let usual = EFFORT + population.saturating_mul(EFFORT_PER_CELL).min(3 * EFFORT);
        let effort = usual.saturating_mul(1 + generations.unwrap_or(0) / Analysis::DEFAULT_LIMIT);
        Self { generations, effort, long_lived: 0, waited: 0, end_of_wait: 0 }
    }

    /// The last generation at which a pattern may settle.
    pub(super) fn last(&self) -> u64 {
        self.generations.unwrap_or(u64::MAX).saturating_add(self.waited).min(END_OF_TIME as u64)
    }

    /// The last generation that a run may look at.
    pub(super) fn horizon(&self) -> u64 {
        (self.last() * LOOK_AHEAD).max(self.last() + SHORTEST_LOOK_AHEAD)
    }

    /// The first generation whose board may be needed, for a lifespan or for a trend. Most soups of a search end before it.
    pub(super) fn first_of_interest(&self) -> u64 {
        self.long_lived.min(self.last().min(Analysis::DEFAULT_LIMIT) / EARLY_PART)
    }

    /// Takes note that from generation `now`, nothing collides for `wait` generations. Returns whether that wait is
    /// skipped, which it is if it is longer than the run so far.
    pub(super) fn skips(&mut self, now: u64, wait: u64) -> bool {
        let is_new = (self.end_of_wait + 1..=END_OF_TIME as u64).contains(&(now + wait));
        let is_skipped = is_new && now <= self.last() && wait > now.saturating_sub(self.waited);
        if is_skipped {
            (self.waited, self.end_of_wait) = (self.waited + wait, now + wait);
        }
        is_skipped
    }
}
