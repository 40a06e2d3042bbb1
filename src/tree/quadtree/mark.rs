//! Finding the squares that a collection keeps: those in hand, and then the memos that were of use most lately.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{
    Id, Store, Upkeep,
    memo::Tick,
    store::{Leaves, Nodes},
    table::{GROUP, positions},
};
use crate::base::{GoOn, Result, prefetch};

/// The squares that are kept: a bit for each position of the two tables.
pub(super) struct Marks {
    pub(super) nodes: Vec<AtomicU64>,
    pub(super) leaves: Vec<AtomicU64>,
    /// The memory that they take.
    bytes: AtomicUsize,
}

impl Marks {
    /// Only the empty square.
    pub(super) fn new(store: &Store) -> Self {
        let bits = |groups: usize| (0..groups).map(|group| u64::from(group == 0).into()).collect();
        Self { nodes: bits(store.nodes.extent()), leaves: bits(store.leaves.extent()), bytes: 0.into() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline(always)]
    fn bit(&self, id: Id) -> (&AtomicU64, u64) {
        let bits = if id.is_leaf() { &self.leaves } else { &self.nodes };
        (&bits[id.position() / GROUP], 1 << (id.position() % GROUP))
    }

    #[inline(always)]
    pub(super) fn contains(&self, id: Id) -> bool {
        let (word, bit) = self.bit(id);
        word.load(Relaxed) & bit != 0
    }

    /// Marks the squares `ids` and all that they are made of, and if `with_memos` their memos too.
    pub(super) fn add(&self, store: &Store, ids: &[Id], with_memos: bool, upkeep: Upkeep<'_>) -> Result<()> {
        const SQUARES_PER_PART: usize = 1024;
        let parts: Vec<&[Id]> = ids.chunks(SQUARES_PER_PART).collect();
        self.in_parts(store, parts.len(), upkeep, |part, found| {
            found.extend(parts[part]);
            if with_memos {
                let nodes = parts[part].iter().filter(|id| !id.is_leaf()).map(|&id| store.memo(id));
                found
                    .extend(nodes.filter(|memo| memo.state().last_use().is_some()).map(|memo| memo.square()));
            }
        })
    }

    /// Marks nodes with their memos, those of use most lately first, until the marked squares take `bytes`.
    pub(super) fn add_recent(&self, store: &Store, bytes: usize, upkeep: Upkeep<'_>) -> Result<()> {
        const GROUPS_PER_PART: usize = 64;
        /// Each pass takes the memos up to one of these ages, in ticks.
        const AGES: [Tick; 9] = [2, 4, 6, 9, 13, 18, 24, 48, Tick::MAX];
        let parts = self.nodes.len().div_ceil(GROUPS_PER_PART);
        let (now, mut youngest) = (store.tick(), 0);
        for oldest in AGES.into_iter().take_while(|_| self.bytes() < bytes) {
            let is_of_age = |tick: Tick| (youngest..=oldest).contains(&now.wrapping_sub(tick));
            self.in_parts(store, parts, upkeep, |part, found| {
                let groups = (part * GROUPS_PER_PART..self.nodes.len()).take(GROUPS_PER_PART);
                for group in groups.take_while(|_| self.bytes() < bytes) {
                    for position in positions(group, store.nodes.used[group].load(Relaxed)) {
                        let node = Id::new(position, false);
                        let memo = store.memo(node);
                        if memo.state().last_use().is_some_and(is_of_age) {
                            found.extend([node, memo.square()]);
                        }
                    }
                }
            })?;
            youngest = oldest.saturating_add(1);
        }
        Ok(())
    }

    /// Marks the squares that `find` lists for each of `parts`, and all that they are made of.
    fn in_parts(
        &self,
        store: &Store,
        parts: usize,
        upkeep: Upkeep<'_>,
        find: impl Fn(usize, &mut Vec<Id>) + Sync,
    ) -> Result<()> {
        let racing = upkeep.threads.available(parts) > 1;
        let work = |part: usize, go_on: GoOn<'_>| {
            let mut found = Vec::new();
            find(part, &mut found);
            self.mark_all(store, found, racing, go_on);
        };
        upkeep.share(parts, work).1
    }

    /// Squares are opened some at a time, so that their cache misses overlap.
    fn mark_all(&self, store: &Store, mut open: Vec<Id>, racing: bool, go_on: GoOn<'_>) {
        const AT_A_TIME: usize = 64;
        const BATCHES_PER_POLL: usize = 256;
        let (mut new, mut bytes) = (Vec::with_capacity(AT_A_TIME), 0);
        for batch in 1.. {
            if open.is_empty() || batch % BATCHES_PER_POLL == 0 && !go_on() {
                break;
            }
            for id in open.drain(open.len().saturating_sub(AT_A_TIME)..).filter(|&id| self.insert(id, racing))
            {
                if id.is_leaf() {
                    bytes += Leaves::BYTES_PER_KEY;
                } else {
                    bytes += Nodes::BYTES_PER_KEY;
                    prefetch(store.nodes.view().entries, id.position());
                    new.push(id);
                }
            }
            open.extend(new.drain(..).flat_map(|node| store.quarters(node)));
        }
        self.bytes.fetch_add(bytes, Relaxed);
    }

    /// Marks a square, and tells whether it is new.
    #[inline(always)]
    fn insert(&self, id: Id, racing: bool) -> bool {
        let (word, bit) = self.bit(id);
        let before = word.load(Relaxed);
        if before & bit != 0 {
            false
        } else if racing {
            word.fetch_or(bit, Relaxed) & bit == 0
        } else {
            word.store(before | bit, Relaxed);
            true
        }
    }
}
