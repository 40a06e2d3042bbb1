//! Cutting a rectangle out of a tree.

use super::{
    ADDRESSED_LEVEL, Id, LEAF_LEVEL, ORIGIN, Quadtree,
    rebuild::{NewTree, each_quarter},
};
use crate::base::{Meter, Result};

/// The left, top, right and bottom of what is kept, all included.
type Sides = [i128; 4];

/// The part of a square that is kept: its first column and row and its last ones, counted within the square.
type Kept = [u64; 4];

/// Every cut lies within `i64`, so a square above this level is treated as one of this level. A cut can cross only the
/// two rows and columns of them that touch the origin, so the places of all others are clamped to one step further out.
const HIGHEST_CUT: u32 = ADDRESSED_LEVEL - 1;

impl Quadtree {
    /// How far from the origin a side must be to cut nothing off.
    pub(crate) const OPEN_END: i128 = 4 << HIGHEST_CUT;

    /// The cells within `sides`, in a new store.
    pub(crate) fn cropped(&self, sides: Sides, meter: &Meter<'_>) -> Result<Self> {
        let (level, mut new) = (self.level - 1, NewTree::new(meter));
        let sides = std::array::from_fn(|i| sides[i] - i128::from([ORIGIN.0, ORIGIN.1][i % 2]));
        let place = |i: usize| [i % 2, i / 2].map(|at| at as i128 - 1);
        let root = each_quarter(|i| self.crop(self.root[i], level, place(i), &sides, &mut new))?;
        Ok(new.finish(root, self.level))
    }

    /// Crops the square whose `place` is counted in squares from the origin. Equal squares along one side are cut
    /// alike, so even a side without an end costs little.
    fn crop(
        &self,
        id: Id,
        level: u32,
        place: [i128; 2],
        sides: &Sides,
        new: &mut NewTree<'_, (Id, Kept)>,
    ) -> Result<Id> {
        let size = 1 << level.min(HIGHEST_CUT);
        let place = place.map(|at| if level < HIGHEST_CUT { at } else { at.clamp(-2, 1) });
        let within: Sides = std::array::from_fn(|i| sides[i] - place[i % 2] * size);
        if id.is_empty() || within[0].max(within[1]) >= size || within[2].min(within[3]) < 0 {
            return Ok(Id::EMPTY);
        }
        let kept @ [left, top, right, bottom] = within.map(|side| side.clamp(0, size - 1) as u64);
        let key = (id, kept);
        if let Some(id) = new.made(&key) {
            Ok(id)
        } else if level == LEAF_LEVEL {
            let (cells, columns) = (self.store.cells(id), u32::MAX << left & u32::MAX >> (31 - right));
            let row = |y: usize| if (top..=bottom).contains(&(y as u64)) { cells[y] & columns } else { 0 };
            new.leaf(key, || std::array::from_fn(row))
        } else {
            let (quarters, place) = (self.store.quarters(id), place.map(|at| 2 * at));
            let place = |i: usize| [place[0] + i as i128 % 2, place[1] + i as i128 / 2];
            let quarters = each_quarter(|i| self.crop(quarters[i], level - 1, place(i), sides, new))?;
            new.join(key, quarters)
        }
    }
}
