//! The squares that trees are made of, each stored once.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{
    Upkeep,
    memo::{Memo, State, Tick},
    table::{Full, GROUP, MOST_GROUPS, Table, all_positions},
};
use crate::base::{Error, MemoryLimit, Refused, Result, Share};

/// The level of a leaf: it is 2^5 cells on a side.
pub(crate) const LEAF_LEVEL: u32 = 5;

/// The cells of a leaf: bit x of row y.
pub(crate) type Leaf = [u32; 32];

/// The name of a square in a [`Store`]. Two squares of one level are equal exactly when their ids are.
///
/// Which square gets which id depends on the race between threads, so no output may depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(pub(crate) u32);

/// The quarters of a square: north-west, north-east, south-west and south-east.
pub(crate) type Quarters = [Id; 4];

impl Id {
    /// The square with no live cells, at every level.
    pub(crate) const EMPTY: Self = Self(0);
    const LEAF_FLAG: u32 = 1 << 31;

    #[inline(always)]
    pub(super) fn new(position: usize, leaf: bool) -> Self {
        Self(position as u32 | if leaf && position != 0 { Self::LEAF_FLAG } else { 0 })
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub(super) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_FLAG != 0
    }

    #[inline(always)]
    pub(super) fn position(self) -> usize {
        (self.0 & !Self::LEAF_FLAG) as usize
    }
}

/// A node is a square above the leaves. Its key is its quarters, and its notes are its [`Memo`].
pub(super) type Nodes = Table<2, 2>;
pub(super) type Leaves = Table<16, 0>;

#[inline(always)]
pub(super) fn node_key(quarters: Quarters) -> [u64; 2] {
    packed(&quarters.map(|id| id.0))
}

#[inline(always)]
pub(super) fn node_quarters(key: [u64; 2]) -> Quarters {
    unpacked(&key).map(Id)
}

/// `halves` two to a word, the first in the low bits.
#[inline(always)]
pub(super) fn packed<const WORDS: usize>(halves: &[u32]) -> [u64; WORDS] {
    std::array::from_fn(|i| u64::from(halves[2 * i]) | u64::from(halves[2 * i + 1]) << 32)
}

#[inline(always)]
pub(super) fn unpacked<const HALVES: usize>(words: &[u64]) -> [u32; HALVES] {
    std::array::from_fn(|i| (words[i / 2] >> (32 * (i % 2))) as u32)
}

/// Hash-consed leaves and nodes, within a memory limit.
///
/// The room that the two tables have, with their indexes, is never more than the limit. So a thread that adds
/// squares need not look at the memory: it stops when it finds no vacancy.
pub(crate) struct Store {
    pub(super) nodes: Nodes,
    pub(super) leaves: Leaves,
    pub(crate) limit: MemoryLimit,
    /// What the tables will take once full.
    promised: usize,
    /// Whether the nodes and the leaves are out of vacancies.
    pub(super) exhausted: [bool; 2],
    /// The number of the last run.
    pub(super) run: u32,
    /// Counts the memos made. A collection keeps those that were last of use at a late [tick](Self::tick) of it.
    pub(super) clock: AtomicUsize,
}

impl Store {
    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self::with_tables(Table::new(), Table::new(), limit)
    }

    fn with_tables(nodes: Nodes, leaves: Leaves, limit: MemoryLimit) -> Self {
        let mut store =
            Self { nodes, leaves, limit, promised: 0, exhausted: [false; 2], run: 0, clock: 0.into() };
        store.count_promised();
        store
    }

    pub(crate) fn memory(&self) -> usize {
        self.nodes.memory() + self.leaves.memory()
    }

    /// The error to give when the store is [`Full`].
    pub(crate) fn out_of_room(&self) -> Error {
        if self.nodes.was_refused || self.leaves.was_refused { Refused.into() } else { self.limit.exceeded() }
    }

    /// Every node's position is less than this.
    pub(super) fn node_positions(&self) -> usize {
        self.nodes.extent() * GROUP
    }

    /// A small number that no other square has, for a table with an entry for each.
    pub(crate) fn index(&self, id: Id) -> usize {
        id.position() + if id.is_leaf() { self.node_positions() } else { 0 }
    }

    /// The [index](Self::index) of every square that has cells is less than this.
    pub(crate) fn indexes(&self) -> usize {
        self.node_positions() + self.leaves.extent() * GROUP
    }

    /// The cells of a square of [`LEAF_LEVEL`].
    #[inline(always)]
    pub(crate) fn cells(&self, id: Id) -> Leaf {
        unpacked(&self.leaves.view().key(id.position()))
    }

    /// The quarters of a square above [`LEAF_LEVEL`].
    #[inline(always)]
    pub(crate) fn quarters(&self, id: Id) -> Quarters {
        node_quarters(self.nodes.view().key(id.0 as usize))
    }

    /// The quarters of the square of half the side in the middle of `quarters`, which are not leaves.
    #[inline(always)]
    pub(crate) fn centre(&self, quarters: Quarters) -> Quarters {
        std::array::from_fn(|i| self.quarters(quarters[i])[3 - i])
    }

    /// The leaf with these cells.
    pub(crate) fn leaf(&mut self, cells: &Leaf) -> Result<Id, Full> {
        let key = packed(cells);
        self.intern([false, true], |store| store.leaves.intern(&key)).map(|position| Id::new(position, true))
    }

    /// The square with these quarters, which are all of one level.
    pub(crate) fn join(&mut self, quarters: Quarters) -> Result<Id, Full> {
        let key = node_key(quarters);
        self.intern([true, false], |store| store.nodes.intern(&key)).map(|position| Id::new(position, false))
    }

    #[inline(always)]
    fn intern(
        &mut self,
        table: [bool; 2],
        intern: impl Fn(&mut Self) -> Option<usize>,
    ) -> Result<usize, Full> {
        self.keep_within_limit()?;
        intern(self).ok_or(Full).or_else(|Full| {
            self.divide_memory(table)?;
            intern(self).ok_or(Full)
        })
    }

    /// The limit may have been lowered since the tables were given their room.
    #[inline(always)]
    fn keep_within_limit(&mut self) -> Result<(), Full> {
        if self.promised > self.limit.0 { self.divide_memory([false; 2]) } else { Ok(()) }
    }

    /// Gives more room to a table that the threads have just filled, if there is one and memory allows.
    pub(crate) fn grow(&mut self) -> bool {
        self.exhausted != [false; 2] && self.divide_memory(self.exhausted).is_ok()
    }

    /// Enlarges the tables that are `exhausted`, by as large a factor as the limit would allow to both. The
    /// others give up any room beyond that factor.
    #[cold]
    fn divide_memory(&mut self, exhausted: [bool; 2]) -> Result<(), Full> {
        /// Growing rebuilds the index. Up to this many groups the index is cheap enough to grow fourfold.
        const SMALL: usize = 1 << 14;
        self.exhausted = exhausted;
        let sizes =
            [(self.nodes.extent(), self.nodes.groups()), (self.leaves.extent(), self.leaves.groups())];
        // The growth, in sixteenths.
        for growth in [48, 16, 12, 8, 6, 4, 3, 2, 1, 0] {
            let [nodes, leaves] = std::array::from_fn(|i| {
                let (extent, groups) = sizes[i];
                let more = (extent * if extent < SMALL { growth } else { growth.min(16) }).div_ceil(16);
                if exhausted[i] { (extent + more.max(1)).min(MOST_GROUPS) } else { groups.min(extent + more) }
            });
            let fits =
                self.nodes.memory_with(nodes).saturating_add(self.leaves.memory_with(leaves)) <= self.limit.0;
            let grows = nodes > sizes[0].0 && exhausted[0] || leaves > sizes[1].0 && exhausted[1];
            if fits && (exhausted == [false; 2] || grows && growth > 0) {
                let result = self.nodes.set_groups(nodes).and_then(|()| self.leaves.set_groups(leaves));
                self.count_promised();
                return result.inspect(|()| self.exhausted = [false; 2]);
            }
        }
        Err(Full)
    }

    pub(super) fn count_promised(&mut self) {
        self.promised =
            self.nodes.memory_with(self.nodes.groups()) + self.leaves.memory_with(self.leaves.groups());
    }

    /// Gives the tables the room that a run will need.
    pub(crate) fn make_room(&mut self) -> Result<(), Full> {
        self.keep_within_limit()?;
        // Where memory allows, a table grows now rather than while single squares are added.
        let nearly_full = [self.nodes.is_nearly_full(), self.leaves.is_nearly_full()];
        if nearly_full != [false; 2] {
            _ = self.divide_memory(nearly_full);
        }
        self.nodes.allocate_index()?;
        self.leaves.allocate_index()
    }

    /// Completes the indexes after [`make_room`](Self::make_room). Adding a square would do that too, but on one thread
    /// and with no way to stop, and it may take seconds.
    pub(crate) fn fill_indexes(&mut self, upkeep: Upkeep<'_>) -> Result<()> {
        self.nodes.fill_index(upkeep)?;
        self.leaves.fill_index(upkeep)
    }

    /// Lets `work` add squares from any number of threads, each with a [`Writer`](super::Writer). The indexes
    /// must be [complete](Self::fill_indexes).
    pub(crate) fn share<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        self.run = (self.run + 1) % State::RUNS;
        if self.run == 0 {
            self.forget_memos();
        }
        work(Shared(self).0)
    }

    #[inline(always)]
    pub(super) fn memo(&self, id: Id) -> Memo<'_> {
        Memo(&self.nodes.view().entries[id.0 as usize].1)
    }

    pub(crate) fn forget_memos(&mut self) {
        all_positions(&self.nodes.used)
            .for_each(|node| self.memo(Id::new(node, false)).set_state(State::NOTHING));
    }

    /// The present time for memos. It ticks some tens of times while the memory fills once.
    pub(super) fn tick(&self) -> Tick {
        const BYTES_PER_MEMO: usize = 64;
        (self.clock.load(Relaxed) / self.limit.share(Share::TICK).room_for(BYTES_PER_MEMO).max(1)) as Tick
    }
}

/// A store that threads are adding to. Its tables are settled at the end, also if a monitor panics.
struct Shared<'a>(&'a mut Store);

impl Drop for Shared<'_> {
    fn drop(&mut self) {
        self.0.exhausted = [self.0.nodes.settle(), self.0.leaves.settle()];
    }
}

impl Clone for Store {
    fn clone(&self) -> Self {
        let copy = Self::with_tables(self.nodes.clone(), self.leaves.clone(), self.limit);
        Self { run: self.run, clock: self.clock.load(Relaxed).into(), ..copy }
    }
}
