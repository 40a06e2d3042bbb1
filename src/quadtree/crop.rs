//! Cutting a rectangle out of a tree.

use super::{
    Id, LEAF_LEVEL, Quadtree, Square,
    rebuild::{NewTree, each_quarter},
};
use crate::{
    budget::{MemoryLimit, Meter},
    error::Result,
    geometry::Rect,
};

/// The part of a square that is kept: its first column and row and its last ones, counted within the square.
type Kept = [u64; 4];

impl Quadtree {
    /// The cells of `area`, in a new store.
    pub(crate) fn cropped(&self, area: Rect, limit: MemoryLimit, meter: &mut Meter<'_>) -> Result<Self> {
        let (squares, mut new) = (self.addressed(), NewTree::new(limit, meter));
        let root = each_quarter(|i| self.crop(squares[i], area, &mut new))?;
        Ok(new.finish(root, squares[0].level + 1))
    }

    /// Equal squares along one side of `area` are cut alike, so even a side of 2^64 cells costs little.
    fn crop(&self, square: Square, area: Rect, new: &mut NewTree<'_, '_, (Id, Kept)>) -> Result<Id> {
        if !square.meets(area) {
            return Ok(Id::EMPTY);
        }
        let within =
            |value: i64, start: i128| (i128::from(value) - start).clamp(0, (1 << square.level) - 1) as u64;
        let kept @ [left, top, right, bottom] = [
            within(area.left(), square.left),
            within(area.top(), square.top),
            within(area.right(), square.left),
            within(area.bottom(), square.top),
        ];
        let key = (square.id, kept);
        if let Some(id) = new.made(&key) {
            Ok(id)
        } else if square.level == LEAF_LEVEL {
            let (cells, columns) = (self.store.cells(square.id), u32::MAX << left & u32::MAX >> (31 - right));
            let row = |y: usize| if (top..=bottom).contains(&(y as u64)) { cells[y] & columns } else { 0 };
            new.leaf(key, || std::array::from_fn(row))
        } else {
            let quarters = self.split(square);
            let quarters = each_quarter(|i| self.crop(quarters[i], area, new))?;
            new.join(key, quarters)
        }
    }
}
