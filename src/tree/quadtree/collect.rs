//! Garbage collection.
//!
//! A *sweep* turns the squares that are not kept into vacancies. It moves nothing, so threads share it and the
//! tree can be read wherever it is stopped. A *compaction* slides the kept squares to the front of their tables
//! and gives the rest of the memory back. It cannot be stopped, and so is used only where it is quick.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    Id, Quadtree, Upkeep,
    mark::Marks,
    memo::State,
    store::node_key,
    table::{GROUP, all_positions, positions},
};
use crate::base::{GoOn, Result};

/// Compacting squares that take this much memory lasts about a tenth of a second.
const QUICK_TO_COMPACT: usize = 256 << 20;

/// For each group of a table, the marked positions before it, and last of all their total.
fn ranks(marks: &[AtomicU64]) -> Vec<usize> {
    let mut total = 0;
    let before = marks.iter().map(|bits| {
        total += bits.load(Relaxed).count_ones() as usize;
        total
    });
    [0].into_iter().chain(before).collect()
}

impl Quadtree {
    /// Frees part of the store, and tells whether that leaves room to work. It keeps the pattern, the squares that
    /// are `in_hand` with their memos, and the memos that were of use most lately. No other id may be used again.
    ///
    /// If the meter stops it, nothing has been freed.
    pub(crate) fn collect(&mut self, in_hand: &[Id], upkeep: Upkeep<'_>) -> Result<bool> {
        let (store, marks) = (&self.store, Marks::new(&self.store));
        let memory = store.memory().min(store.limit.0);
        marks.add(store, in_hand, true, upkeep)?;
        marks.add(store, &self.root, false, upkeep)?;
        if marks.bytes() > memory / 8 * 7 {
            return Ok(false);
        }
        // Keeping more would mean more collections, and keeping less more futures to work out again.
        marks.add_recent(store, memory / 4 * 3, upkeep)?;
        self.forget_unmarked_memos(&marks, upkeep)?;
        // A sweep leaves each table its share of the memory. A table that would stay nearly full needs the other's.
        let crowded =
            |marks: &[AtomicU64], groups: usize| all_positions(marks).count() > groups * GROUP / 8 * 7;
        let must_move = store.memory() > store.limit.0
            || store.exhausted[0] && crowded(&marks.nodes, store.nodes.groups())
            || store.exhausted[1] && crowded(&marks.leaves, store.leaves.groups());
        let freed = marks.bytes() <= memory / 16 * 15;
        Ok(self.keep_only(marks, must_move) && freed)
    }

    /// Drops all but the pattern itself, and gives the memory back.
    pub(crate) fn shed(&mut self) {
        _ = self.shed_with(Upkeep::ALONE);
    }

    /// As [`shed`](Self::shed), on several threads and with a meter that can stop it.
    pub(crate) fn shed_with(&mut self, upkeep: Upkeep<'_>) -> Result<()> {
        self.trim();
        let marks = Marks::new(&self.store);
        marks.add(&self.store, &self.root, false, upkeep)?;
        self.forget_unmarked_memos(&marks, upkeep)?;
        self.keep_only(marks, true);
        Ok(())
    }

    fn forget_unmarked_memos(&self, marks: &Marks, upkeep: Upkeep<'_>) -> Result<()> {
        const GROUPS_PER_PART: usize = 512;
        let work = |part: usize, _: GoOn<'_>| {
            for (group, bits) in
                marks.nodes.iter().enumerate().skip(part * GROUPS_PER_PART).take(GROUPS_PER_PART)
            {
                for node in positions(group, bits.load(Relaxed)) {
                    let memo = self.store.memo(Id::new(node, false));
                    if memo.state().last_use().is_none() || !marks.contains(memo.square()) {
                        memo.set(Id::EMPTY, State::NOTHING);
                    }
                }
            }
        };
        upkeep.share(marks.nodes.len().div_ceil(GROUPS_PER_PART), work).1
    }

    /// Drops the unmarked squares. Returns false if a compaction is `wanted`, but would take too long.
    fn keep_only(&mut self, marks: Marks, wanted: bool) -> bool {
        self.cache = Default::default();
        let compacts = wanted && marks.bytes() <= QUICK_TO_COMPACT;
        if compacts {
            self.compact(&marks);
        } else {
            self.store.nodes.retain(marks.nodes);
            self.store.leaves.retain(marks.leaves);
        }
        self.store.count_promised();
        self.store.exhausted = [false; 2];
        compacts == wanted
    }

    fn compact(&mut self, marks: &Marks) {
        let (node_ranks, leaf_ranks) = (ranks(&marks.nodes), ranks(&marks.leaves));
        let moved = |id: Id| {
            let (bits, ranks) =
                if id.is_leaf() { (&marks.leaves, &leaf_ranks) } else { (&marks.nodes, &node_ranks) };
            let (group, bit) = (id.position() / GROUP, id.position() % GROUP);
            let earlier = bits[group].load(Relaxed) & ((1 << bit) - 1);
            Id::new(ranks[group] + earlier.count_ones() as usize, id.is_leaf())
        };
        let store = &mut self.store;
        for (new, old) in all_positions(&marks.leaves).enumerate() {
            store.leaves.view().write(new, &store.leaves.view().key(old), []);
        }
        for (new, old) in all_positions(&marks.nodes).map(|old| Id::new(old, false)).enumerate() {
            let (memo, state) = (moved(store.memo(old).square()), store.memo(old).state());
            store.nodes.view().write(new, &node_key(store.quarters(old).map(moved)), [0; 2]);
            store.memo(Id::new(new, false)).set(memo, state);
        }
        store.nodes.truncate(node_ranks[marks.nodes.len()]);
        store.leaves.truncate(leaf_ranks[marks.leaves.len()]);
        self.root = self.root.map(moved);
    }
}
