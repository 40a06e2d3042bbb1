//! The squares that trees are made of, each stored once.

use super::table::{Entry, Full, Table};
use crate::budget::MemoryLimit;

/// The level of a leaf: it is 2^5 cells on a side.
pub(crate) const LEAF_LEVEL: u32 = 5;

/// The cells of a leaf: bit x of row y.
pub(crate) type Leaf = [u32; 32];

/// The name of a square in a [`Store`]. Two squares of one level are equal exactly when their ids are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Id(u32);

/// The quarters of a square: north-west, north-east, south-west and south-east.
pub(crate) type Quarters = [Id; 4];

impl Id {
    /// The square with no live cells, at every level.
    pub(crate) const EMPTY: Self = Self(0);
    const LEAF_FLAG: u32 = 1 << 31;

    pub(super) fn new(position: usize, leaf: bool) -> Self {
        Self(position as u32 | if leaf { Self::LEAF_FLAG } else { 0 })
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub(super) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_FLAG != 0
    }

    pub(super) fn position(self) -> usize {
        (self.0 & !Self::LEAF_FLAG) as usize
    }
}

/// A square above the leaves.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) quarters: Quarters,
    /// One more square that the tree's user remembers here, where reading it costs no second cache miss.
    pub(super) memo: Id,
    /// What the memo is an answer to; 0 for none.
    pub(super) question: u16,
    /// Whether the memo has been of use since the last collection.
    pub(super) recalled: bool,
    /// Where the node was last put in a batch, which tells at once whether it is in the present one.
    pub(super) ticket: u8,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(quarters: Quarters) -> Self {
        Self { quarters, ..Self::default() }
    }
}

/// The id of the leaf at a position of its table.
#[inline(always)]
pub(super) fn leaf_id(position: usize) -> Id {
    Id::new(position, position != 0)
}

/// Multiplies, and folds the high half of the product onto the low one.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const ROOT_THREE: u64 = 0xbb67_ae85_84ca_a73b;

#[inline(always)]
fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Entry for Node {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [nw, ne, sw, se] = self.quarters;
        mix(pair(nw.0, ne.0) ^ GOLDEN, pair(sw.0, se.0) ^ ROOT_THREE)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        let words = |[nw, ne, sw, se]: Quarters| (pair(nw.0, ne.0), pair(sw.0, se.0));
        let (a, b) = (words(self.quarters), words(other.quarters));
        (a.0 ^ b.0) | (a.1 ^ b.1) == 0
    }
}

impl Entry for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let mut salt = GOLDEN;
        let sum = self.as_chunks::<4>().0.iter().fold(0u64, |sum, rows| {
            salt = salt.wrapping_mul(ROOT_THREE);
            sum.wrapping_add(mix(
                pair(rows[0], rows[1]) ^ salt,
                pair(rows[2], rows[3]) ^ salt.rotate_left(29),
            ))
        });
        mix(sum, GOLDEN)
    }

    #[inline(always)]
    fn same(&self, other: &Self) -> bool {
        self.iter().zip(other).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }
}

/// Hash-consed leaves and nodes, within a memory limit.
#[derive(Clone)]
pub(crate) struct Store {
    pub(super) nodes: Table<Node>,
    pub(super) leaves: Table<Leaf>,
    pub(crate) limit: MemoryLimit,
}

impl Store {
    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self { nodes: Table::new(), leaves: Table::new(), limit }
    }

    /// Does about a millisecond of upkeep if any is due, and tells whether more is left.
    #[inline]
    pub(crate) fn tend(&mut self) -> bool {
        self.nodes.tend(self.limit, self.leaves.memory()) || self.leaves.tend(self.limit, self.nodes.memory())
    }

    pub(crate) fn leaf_count(&self) -> usize {
        self.leaves.values.len()
    }

    pub(crate) fn memory(&self) -> usize {
        self.nodes.memory() + self.leaves.memory()
    }

    /// The cells of a square of [`LEAF_LEVEL`].
    #[inline(always)]
    pub(crate) fn cells(&self, id: Id) -> &Leaf {
        &self.leaves.values[id.position()]
    }

    /// The quarters of a square above [`LEAF_LEVEL`].
    #[inline(always)]
    pub(crate) fn quarters(&self, id: Id) -> Quarters {
        self.nodes.values[id.0 as usize].quarters
    }

    /// The quarters of the square of half the side in the middle of `quarters`, which are not leaves.
    #[inline(always)]
    pub(crate) fn centre(&self, quarters: Quarters) -> Quarters {
        std::array::from_fn(|i| self.quarters(quarters[i])[3 - i])
    }

    /// The leaf with these cells.
    pub(crate) fn leaf(&mut self, cells: &Leaf) -> Result<Id, Full> {
        self.leaves.reserve(1, self.limit, self.nodes.memory())?;
        Ok(leaf_id(self.leaves.intern(cells, cells.hash())))
    }

    /// The square with these quarters, which are all of one level.
    pub(crate) fn join(&mut self, quarters: Quarters) -> Result<Id, Full> {
        self.nodes.reserve(1, self.limit, self.leaves.memory())?;
        let node = Node::new(quarters);
        Ok(Id::new(self.nodes.intern(&node, node.hash()), false))
    }

    /// Starts to fetch a node that will soon be read.
    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.nodes.prefetch(id.0 as usize);
    }

    /// The square that the node `id` remembers.
    #[inline(always)]
    pub(crate) fn memo(&self, id: Id) -> Id {
        self.nodes.values[id.0 as usize].memo
    }

    pub(crate) fn forget_memos(&mut self) {
        self.nodes.values.iter_mut().for_each(|node| *node = Node::new(node.quarters));
    }

    /// Has the node `id` remember `answer` in place of whatever it knew.
    #[inline(always)]
    pub(crate) fn remember(&mut self, id: Id, question: u16, answer: Id) {
        let node = &mut self.nodes.values[id.0 as usize];
        (node.question, node.memo) = (question, answer);
    }
}
