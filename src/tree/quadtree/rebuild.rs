//! What the operations on whole trees share: reading old trees from the root down, and filling a new store.
//!
//! An operation is a recursion from old squares to a new one. It remembers each answer, so it costs the distinct
//! squares and not the cells. The new store holds the result alone, with none of the old one's garbage.

use std::hash::Hash;

use super::{Full, Id, LEAF_LEVEL, Leaf, Quadtree, Quarters, Store};
use crate::base::{FastMap, Grow, MemoryLimit, Meter, Result};

/// The work of a square whose answer is not known yet: a few misses of the cache.
const WORK_PER_SQUARE: u64 = 150;

/// A square of an old tree, perhaps in one corner of a larger square that is otherwise empty.
///
/// This is how a root is read at a higher level than its own, without adding squares to its store.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Padded {
    pub(crate) id: Id,
    /// By how many levels the whole is larger than `id`.
    levels: u16,
    /// The quarter of the whole that `id` is in, at each of those levels.
    corner: u8,
}

impl Padded {
    /// The quarters of the root of `tree`, as squares of `level`, which is at least their own.
    pub(crate) fn roots(tree: &Quadtree, level: u32) -> [Self; 4] {
        std::array::from_fn(|i| Self::new(tree.root[i], (level + 1 - tree.level) as u16, 3 - i as u8))
    }

    fn new(id: Id, levels: u16, corner: u8) -> Self {
        if id.is_empty() || levels == 0 {
            Self { id, ..Self::default() }
        } else {
            Self { id, levels, corner }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.id.is_empty()
    }

    /// The quarters of a square above the leaves.
    #[inline]
    pub(crate) fn quarters(self, store: &Store) -> [Self; 4] {
        if self.levels == 0 {
            return store.quarters(self.id).map(|id| Self::new(id, 0, 0));
        }
        let mut quarters = [Self::default(); 4];
        quarters[usize::from(self.corner)] = Self::new(self.id, self.levels - 1, self.corner);
        quarters
    }
}

/// The answers that a recursion has found, within the memory that a meter has free.
pub(crate) struct Answers<'a, K, V> {
    known: FastMap<K, V>,
    limit: MemoryLimit,
    meter: &'a Meter<'a>,
}

impl<'a, K: Hash + Eq, V> Answers<'a, K, V> {
    pub(crate) fn new(meter: &'a Meter<'a>) -> Self {
        Self { known: FastMap::default(), limit: meter.free(), meter }
    }

    pub(crate) fn get(&self, key: &K) -> Option<&V> {
        self.known.get(key)
    }

    pub(crate) fn memory(&self) -> usize {
        self.known.allocation_size()
    }

    /// Records an answer and the work of finding it. The caller holds `other_memory` bytes besides.
    pub(crate) fn insert(&mut self, key: K, answer: V, other_memory: usize) -> Result<()> {
        // A full table moves to one of twice its size, and both exist for a moment.
        let tables = if self.known.len() == self.known.capacity() { 3 } else { 1 };
        self.limit.check(tables * self.memory() + other_memory)?;
        self.known.make_room(1)?;
        self.known.insert(key, answer);
        self.meter.spend(WORK_PER_SQUARE, self.memory() + other_memory)
    }
}

/// A tree in the making. `K` is what a new square depends on.
pub(super) struct NewTree<'a, K> {
    tree: Quadtree,
    made: Answers<'a, K, Id>,
}

impl<'a, K: Hash + Eq> NewTree<'a, K> {
    pub(super) fn new(meter: &'a Meter<'a>) -> Self {
        Self { tree: Quadtree::new(meter.free()), made: Answers::new(meter) }
    }

    /// The square that was made for `key`, if one was.
    pub(super) fn made(&self, key: &K) -> Option<Id> {
        self.made.get(key).copied()
    }

    /// Makes the leaf for `key`. The call keeps the bitmap off the stack of the recursion, which may be deep.
    #[inline(never)]
    pub(super) fn leaf(&mut self, key: K, cells: impl FnOnce() -> Leaf) -> Result<Id> {
        let id = self.tree.store.leaf(&cells());
        self.record(key, id)
    }

    /// Makes the square above the leaves for `key`.
    pub(super) fn join(&mut self, key: K, quarters: Quarters) -> Result<Id> {
        let id = self.tree.store.join(quarters);
        self.record(key, id)
    }

    fn record(&mut self, key: K, id: Result<Id, Full>) -> Result<Id> {
        let id = id.map_err(|Full| self.tree.store.out_of_room())?;
        self.made.insert(key, id, self.tree.store.memory())?;
        Ok(id)
    }

    /// The tree whose root of `level` has these quarters.
    pub(super) fn finish(mut self, root: Quarters, level: u32) -> Quadtree {
        debug_assert!(level > LEAF_LEVEL);
        (self.tree.root, self.tree.level) = (root, level);
        self.tree.trim();
        self.tree
    }
}

/// Makes the four quarters of a square, and stops at the first error.
#[inline]
pub(super) fn each_quarter(mut make: impl FnMut(usize) -> Result<Id>) -> Result<Quarters> {
    Ok([make(0)?, make(1)?, make(2)?, make(3)?])
}

/// Of the sixteen `quarters` of four squares, the two by two whose first is in `column` and `row`, each 0 to 2.
#[inline]
pub(crate) fn two_by_two(quarters: &[[Padded; 4]; 4], column: usize, row: usize) -> [Padded; 4] {
    std::array::from_fn(|i| {
        let (x, y) = (column + i % 2, row + i / 2);
        quarters[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2]
    })
}
