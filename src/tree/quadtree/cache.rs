//! Answers about squares that are kept from one query to the next.
//!
//! A short step changes few squares. With the answers for the others at hand, the population and the bounds
//! cost what changed. The answers are keyed by id, so a collection must drop them.

use std::sync::Mutex;

use num_bigint::BigUint;

use super::Id;
use crate::base::{FastMap, MemoryLimit, Share, lock};

/// A sum for each square that has been added up.
#[derive(Default)]
pub(super) struct KnownSums {
    /// A map would outweigh the tree itself. So once many nodes have been seen, the sums that fit go here, by
    /// position, with 0 for unknown.
    pub(super) dense: Vec<u32>,
    pub(super) small: FastMap<Id, u128>,
    pub(super) large: FastMap<Id, BigUint>,
}

/// A side of a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Left,
    Top,
    Right,
    Bottom,
}

/// The empty columns or rows between a side of a square and its live cells.
pub(super) type KnownMargins = FastMap<(Id, Side), u64>;

#[derive(Default)]
pub(super) struct KnownAnswers {
    pub(super) populations: KnownSums,
    pub(super) margins: KnownMargins,
}

impl KnownAnswers {
    fn memory(&self) -> usize {
        /// The digits of a large sum, in a tree of middling depth.
        const BYTES_PER_LARGE_SUM: usize = 256;
        let KnownSums { dense, small, large } = &self.populations;
        size_of_val(dense.as_slice())
            + small.allocation_size()
            + large.allocation_size()
            + large.len() * BYTES_PER_LARGE_SUM
            + self.margins.allocation_size()
    }
}

#[derive(Default)]
pub(super) struct QueryCache(Mutex<KnownAnswers>);

impl QueryCache {
    /// Runs `query` with the answers so far. They are kept unless they have outgrown a sixteenth of `limit`.
    pub(super) fn with<T>(&self, limit: MemoryLimit, query: impl FnOnce(&mut KnownAnswers) -> T) -> T {
        let mut answers = lock(&self.0);
        let result = query(&mut answers);
        if answers.memory() > limit.share(Share::ANSWERS).0 {
            *answers = KnownAnswers::default();
        }
        result
    }
}

impl Clone for QueryCache {
    /// A copy of a tree starts with no answers.
    fn clone(&self) -> Self {
        Self::default()
    }
}
