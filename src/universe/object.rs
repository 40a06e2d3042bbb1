//! Whether an object stands whole at its place.

use super::Universe;
use crate::{base::Rect, cell_set::CellSet};

impl Universe {
    /// Whether the cells of `object` are alive, and all other cells that border them are dead.
    ///
    /// ```
    /// use sparselife::{Pattern, Universe};
    ///
    /// let eater = Pattern::named("eater")?.cells().translated(5, 5)?;
    /// let mut universe = Universe::from(Pattern::named("glider")?.cells() | &eater);
    /// assert!(universe.has_object(&eater));
    /// universe.advance(7)?;
    /// assert!(!universe.has_object(&eater)); // It is eating the glider.
    /// universe.advance(7)?;
    /// assert!(universe.has_object(&eater) && universe.population() == 7);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// Cells border each other at sides and corners, and across the seams of a grid. As for [`get`](Self::get), every cell
    /// outside a grid is dead, so an object that lies across a seam is given as its cells on both sides. The cost follows
    /// the object, whatever the size of the universe. To look for an object anywhere, see [`find`](Self::find).
    pub fn has_object(&self, object: &CellSet) -> bool {
        let Some(bounds) = object.bounds() else { return true };
        let board = self.rule.grid().area();
        let frame = bounds.expanded(1).ok().filter(|&frame| frame.width() <= 64 && board.covers(frame));
        match frame.map(|frame| (frame, frame.height())) {
            Some((frame, ..=16)) => self.has_object_in::<16>(object, frame),
            Some((frame, ..=64)) => self.has_object_in::<64>(object, frame),
            _ => self.has_object_cell_by_cell(object),
        }
    }

    /// Compares bitmaps of `frame`, which holds the object and its border in at most `ROWS` rows.
    #[inline]
    fn has_object_in<const ROWS: usize>(&self, object: &CellSet, frame: Rect) -> bool {
        let (mut wanted, mut found) = ([0u64; ROWS], [0u64; ROWS]);
        object.iter().for_each(|(x, y)| wanted[(y - frame.top()) as usize % ROWS] |= 1 << (x - frame.left()));
        let found = &mut found[..frame.height() as usize];
        self.engines.cells().read(frame, found);
        let differences = found.iter().enumerate().fold(0, |differences, (y, row)| {
            // The first and the last row of `wanted` are empty, so it does no harm to wrap around.
            let near = wanted[y.wrapping_sub(1) % ROWS] | wanted[y % ROWS] | wanted[(y + 1) % ROWS];
            differences | (row ^ wanted[y % ROWS]) & (near << 1 | near | near >> 1)
        });
        differences == 0
    }

    fn has_object_cell_by_cell(&self, object: &CellSet) -> bool {
        let (grid, tree) = (self.rule.grid(), self.source().as_tree());
        let agrees = |point| match grid.fold_wide(point) {
            Some(cell) => self.get(cell) == object.contains(cell),
            // Past a dead edge nothing lives, and past `i64` only what a tree holds.
            None => !tree.is_some_and(|tree| tree.get_wide(point)),
        };
        object.iter().all(|(x, y)| {
            self.get((x, y)) && (0..9).all(|i| agrees((i128::from(x) + i % 3 - 1, i128::from(y) + i / 3 - 1)))
        })
    }
}
