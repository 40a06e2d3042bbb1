//! Turning and shifting a whole tree.
//!
//! A turn about the centre of the root only reorders quarters and turns leaves, so it is done while reading.
//! After a shift, a new square lies across four old ones of its size, and it lies across them in the same way
//! everywhere on its level. So those four decide it.
//!
//! ```text
//! +-------+-------+
//! |    +--|----+  |
//! +----|--+----|--+
//! |    +--|----+  |
//! +-------+-------+
//! ```

use super::{
    Id, LEAF_LEVEL, Leaf, MAX_LEVEL, ORIGIN, Quadtree, Store,
    rebuild::{NewTree, Padded, each_quarter, two_by_two},
};
use crate::{
    base::{Error, ErrorKind, Meter, Result},
    cell_set::{Motion, Symmetry},
};

impl Quadtree {
    /// The same cells after `motion`, in a new store.
    pub(crate) fn moved(&self, motion: Motion, meter: &Meter<'_>) -> Result<Self> {
        let old = Turned::new(&self.store, motion.symmetry);
        // A turn about the centre of the root leaves the cell at the origin in one of the four around the centre.
        let origin = (i128::from(ORIGIN.0), i128::from(ORIGIN.1));
        let (reverses_x, reverses_y) = motion.symmetry.reverses();
        let turned = (origin.0 - i128::from(reverses_x), origin.1 - i128::from(reverses_y));
        let wanted = motion.apply_wide(origin);
        let offset = (turned.0 - wanted.0, turned.1 - wanted.1);

        let distance = offset.0.unsigned_abs().max(offset.1.unsigned_abs());
        let level = self.level.max(u128::BITS - distance.leading_zeros() + 1) + 1;
        let around_origin = old.reorder(Padded::roots(self, level));
        let mut shift = Shift { old, offset, root_level: level, new: NewTree::new(meter) };
        let quarters = shift.quarters(around_origin, level);
        let root = each_quarter(|i| shift.square(quarters[i], level - 1))?;
        let tree = shift.new.finish(root, level);
        if tree.level > MAX_LEVEL {
            let message = format!("the pattern would move past the limit of 2^{MAX_LEVEL} cells on a side");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(tree)
    }
}

/// A store that is read as if every square were turned.
struct Turned<'a> {
    store: &'a Store,
    symmetry: Symmetry,
    /// For each quarter of a turned square, the quarter that it was before.
    came_from: [usize; 4],
}

impl<'a> Turned<'a> {
    fn new(store: &'a Store, symmetry: Symmetry) -> Self {
        let (reverses_x, reverses_y) = symmetry.reverses();
        let came_from = std::array::from_fn(|i| {
            let (x, y) = ((i % 2) ^ usize::from(reverses_x), (i / 2) ^ usize::from(reverses_y));
            if symmetry.swaps_axes() { y + 2 * x } else { x + 2 * y }
        });
        Self { store, symmetry, came_from }
    }

    fn reorder(&self, quarters: [Padded; 4]) -> [Padded; 4] {
        self.came_from.map(|i| quarters[i])
    }

    fn rows(&self, leaf: Padded) -> [u64; 32] {
        let mut rows = self.store.cells(leaf.id).map(u64::from);
        if !leaf.is_empty() {
            self.symmetry.turn_bitmap(&mut rows);
        }
        rows
    }

    /// The leaf that starts at `(x, y)` in the first of four leaves.
    fn leaf_across(&self, leaves: [Padded; 4], x: usize, y: usize) -> Leaf {
        let rows = leaves.map(|leaf| self.rows(leaf));
        std::array::from_fn(|row| {
            let (west, row) = ((y + row) / 32 * 2, (y + row) % 32);
            ((rows[west][row] | rows[west + 1][row] << 32) >> x) as u32
        })
    }
}

struct Shift<'a> {
    old: Turned<'a>,
    /// From a new cell to the old one that it shows.
    offset: (i128, i128),
    root_level: u32,
    new: NewTree<'a, [Padded; 4]>,
}

impl Shift<'_> {
    /// The new square of `level` that lies across the old squares `under`.
    fn square(&mut self, mut under: [Padded; 4], level: u32) -> Result<Id> {
        // Where new and old squares line up, the second column or row plays no part.
        if self.offset.0 == 0 || self.offset.0.trailing_zeros() >= level {
            (under[1], under[3]) = Default::default();
        }
        if self.offset.1 == 0 || self.offset.1.trailing_zeros() >= level {
            (under[2], under[3]) = Default::default();
        }
        if under.iter().all(Padded::is_empty) {
            Ok(Id::EMPTY)
        } else if let Some(id) = self.new.made(&under) {
            Ok(id)
        } else if level == LEAF_LEVEL {
            let (x, y) = (self.offset.0 as usize % 32, self.offset.1 as usize % 32);
            self.new.leaf(under, || self.old.leaf_across(under, x, y))
        } else {
            let quarters = self.quarters(under, level);
            let quarters = each_quarter(|i| self.square(quarters[i], level - 1))?;
            self.new.join(under, quarters)
        }
    }

    /// The old squares under each quarter of the new square of `level` that lies across `under`.
    #[inline(never)]
    fn quarters(&self, under: [Padded; 4], level: u32) -> [[Padded; 4]; 4] {
        let sixteen = under.map(|square| self.old.reorder(square.quarters(self.old.store)));
        // One bit of the offset tells in which half of the first old square the new one starts. The root is centred
        // on the origin, and so starts half a square further on.
        let half = |offset: i128| {
            usize::from((offset >> (level - 1).min(127) & 1 == 1) != (level == self.root_level))
        };
        let (column, row) = (half(self.offset.0), half(self.offset.1));
        std::array::from_fn(|i| two_by_two(&sixteen, column + i % 2, row + i / 2))
    }
}
