//! A quadtree in which equal squares are stored once: it holds huge regular patterns, and does not step them.
//!
//! A square of level k is 2^k cells on a side. Leaves are bitmaps of level 5, and every larger square is four
//! ids. The root is centred as in a macrocell file: its south-east quarter starts at the cell (0, 1).
//!
//! ```text
//! store, table, view               the squares, each stored once, and how they are found
//! writer, inserter, memo           adding squares and futures from many threads
//! collect, mark, upkeep            garbage collection, and the threads that do it
//! query, cache, edit               reading and changing cells
//! motion, crop, combine, rebuild   making a new tree from old ones
//! ```

mod cache;
mod collect;
mod combine;
mod crop;
mod edit;
mod inserter;
mod mark;
mod memo;
mod motion;
mod query;
pub(crate) mod rebuild;
mod store;
mod table;
mod upkeep;
mod view;
mod writer;

pub(crate) use edit::{Patch, locate};
pub(crate) use memo::Topic;
pub(crate) use query::{LeafSample, Sums};
pub(crate) use store::{Id, LEAF_LEVEL, Leaf, Quarters, Store};
pub(crate) use table::Full;
pub(crate) use upkeep::Upkeep;
pub(crate) use writer::{Buffers, PackedLeaf, Reader, Writer};

use cache::QueryCache;

use crate::base::{Cell, MemoryLimit};

/// The deepest tree. It bounds every recursion, and leaves room for any generation of 600 digits.
pub(crate) const MAX_LEVEL: u32 = 2048;

/// The level of the smallest root that holds every cell with `i64` coordinates.
pub(crate) const ADDRESSED_LEVEL: u32 = 65;

/// The cell at the top left of the root's south-east quarter. Every square is aligned to it.
pub(crate) const ORIGIN: Cell = (0, 1);

/// A pattern, and the store that its squares are in.
#[derive(Clone)]
pub(crate) struct Quadtree {
    pub(crate) store: Store,
    /// The quarters of the root, each of level `level - 1`.
    pub(crate) root: Quarters,
    /// The level of the root: above [`LEAF_LEVEL`] and at most [`MAX_LEVEL`].
    pub(crate) level: u32,
    cache: QueryCache,
}

/// A square with its place on the board. The place may lie a little beyond `i64`.
#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) id: Id,
    pub(crate) level: u32,
    pub(crate) left: i128,
    pub(crate) top: i128,
}

impl Quadtree {
    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self {
            store: Store::new(limit),
            root: [Id::EMPTY; 4],
            level: LEAF_LEVEL + 1,
            cache: QueryCache::default(),
        }
    }

    /// Doubles the side of the root, around the same cells.
    pub(crate) fn expand(&mut self) -> Result<(), Full> {
        let mut root = self.root;
        for (i, quarter) in root.iter_mut().enumerate() {
            let mut margin = [Id::EMPTY; 4];
            margin[3 - i] = *quarter;
            *quarter = self.store.join(margin)?;
        }
        self.root = root;
        self.level += 1;
        Ok(())
    }

    /// Drops the empty margin of the root, so that equal patterns have equal roots.
    pub(crate) fn trim(&mut self) {
        (self.root, self.level) = self.trimmed();
    }

    /// The quarters and the level of the smallest root that holds every live cell.
    pub(crate) fn trimmed(&self) -> (Quarters, u32) {
        let (mut root, mut level) = (self.root, self.level);
        let only_inner = |root: Quarters, i: usize| {
            self.store.quarters(root[i]).iter().enumerate().all(|(j, id)| i + j == 3 || id.is_empty())
        };
        while level > LEAF_LEVEL + 1 && (0..4).all(|i| only_inner(root, i)) {
            (root, level) = (self.store.centre(root), level - 1);
        }
        (root, level)
    }

    /// The four squares around the origin that hold every live cell with `i64` coordinates.
    pub(crate) fn addressed(&self) -> [Square; 4] {
        let level = self.level.min(ADDRESSED_LEVEL);
        let root = (level..self.level).fold(self.root, |root, _| self.store.centre(root));
        let half = 1i128 << (level - 1);
        place(root, level - 1, i128::from(ORIGIN.0) - half, i128::from(ORIGIN.1) - half)
    }

    /// The quarters of a square above the leaves.
    pub(crate) fn split(&self, square: Square) -> [Square; 4] {
        place(self.store.quarters(square.id), square.level - 1, square.left, square.top)
    }
}

fn place(quarters: Quarters, level: u32, left: i128, top: i128) -> [Square; 4] {
    std::array::from_fn(|i| Square {
        id: quarters[i],
        level,
        left: left + ((i as i128 % 2) << level),
        top: top + ((i as i128 / 2) << level),
    })
}
