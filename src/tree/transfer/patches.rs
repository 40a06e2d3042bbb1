//! Cells gathered into leaves that belong to no tree yet.

use super::{Block, Visitor};
use crate::{
    base::{Cell, Grow, Rect, Result},
    cell_set::{Combine, Key, KeyMap},
    tree::{Full, LEAF_LEVEL, Leaf, ORIGIN, Patch, Quadtree, locate},
};

/// Blocks cut along the lines of a tree's leaves. No patch is empty.
///
/// A tree takes them all at once, so that few paths are rebuilt. And two patterns that are cut along the same lines
/// can be combined a row at a time.
#[derive(Default)]
pub(crate) struct Patches {
    patches: Vec<Patch>,
    positions: KeyMap<usize>,
}

impl Patches {
    pub(crate) fn add(&mut self, block: Block<'_>) -> Result<()> {
        let (mut top, mut rest) = (i128::from(block.y), block.rows);
        while !rest.is_empty() {
            let ((left, y), shift, first) = locate(block.x.into(), top);
            let (rows, below) = rest.split_at(rest.len().min(32 - first));
            self.patches.make_room(3)?;
            self.positions.make_room(3)?;
            for across in 0..3 {
                let part = |row: &u64| (u128::from(*row) << shift >> (32 * across)) as u32;
                if part(&rows.iter().fold(0, |all, row| all | row)) != 0 {
                    let place = (left + across, y);
                    let position = *self.positions.entry(Key(place)).or_insert_with(|| {
                        self.patches.push((place, [0; 32]));
                        self.patches.len() - 1
                    });
                    let cells = &mut self.patches[position].1[first..];
                    cells.iter_mut().zip(rows).for_each(|(cells, row)| *cells |= part(row));
                }
            }
            (top, rest) = (top + rows.len() as i128, below);
        }
        Ok(())
    }

    /// Visits the cells of both, combined, in no particular order.
    pub(crate) fn combine(&self, other: &Self, how: Combine, visit: Visitor<'_>) -> Result<()> {
        let only_in_other =
            other.patches.iter().filter(|(place, _)| !self.positions.contains_key(&Key(*place)));
        for &(place, _) in self.patches.iter().chain(only_in_other) {
            let start = |place: i64, origin: i64| (i128::from(place) << LEAF_LEVEL) + i128::from(origin);
            let rows = how.rows(self.leaf(place), other.leaf(place)).map(u64::from);
            let corner = (start(place.0, ORIGIN.0), start(place.1, ORIGIN.1));
            Block::visit_clipped(corner, &rows, Rect::ALL, visit)?;
        }
        Ok(())
    }

    /// Whether both have the same live cells.
    pub(crate) fn same_cells(&self, other: &Self) -> bool {
        self.patches.len() == other.patches.len()
            && self.patches.iter().all(|(place, cells)| cells == other.leaf(*place))
    }

    fn leaf(&self, place: Cell) -> &Leaf {
        self.positions.get(&Key(place)).map_or(&[0; 32], |&position| &self.patches[position].1)
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(self.patches.as_slice())
    }

    /// Replaces each patched row of `tree` by `combine(old, new)`, and starts afresh.
    pub(crate) fn apply(&mut self, tree: &mut Quadtree, combine: fn(u32, u32) -> u32) -> Result<(), Full> {
        tree.patch(&self.patches, combine)?;
        self.patches.clear();
        self.positions.clear();
        Ok(())
    }
}
