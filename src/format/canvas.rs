//! Where readers put cells: a sink behind a check that each cell has coordinates and lies on the grid.

use super::{
    limits,
    options::{Options, Size},
};
use crate::{
    base::{Cell, Error, ErrorKind, Meter, Rect, Result},
    rule::Grid,
    tree::{Quadtree, Sink, Source},
};

/// The work of moving one row of a block into an engine.
pub(super) const WORK_PER_WORD: u64 = 30;

/// A position that may have run past `i64`. That is an error only if a live cell is put there.
pub(super) type Place = (i128, i128);

pub(super) struct Canvas<'a> {
    pub(super) sink: &'a mut dyn Sink,
    pub(super) grid: Grid,
    pub(super) meter: Meter<'a>,
    flattens_trees: bool,
    /// The cells of all the runs so far.
    in_runs: u64,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(sink: &'a mut dyn Sink, grid: Grid, options: Options<'a>) -> Self {
        Self { sink, grid, meter: options.meter, flattens_trees: options.flattens_trees, in_runs: 0 }
    }

    /// How many cells, from `place` to the right, lie on the grid.
    pub(super) fn room(&self, (x, y): Place) -> u128 {
        let area = self.grid.area();
        match (i64::try_from(x), i64::try_from(y)) {
            (Ok(x), Ok(y)) if area.contains((x, y)) => u128::from(area.right().abs_diff(x)) + 1,
            _ => 0,
        }
    }

    /// The coordinates of `first`, if it and the cell `further` to its right are on the grid.
    fn check(&self, first: Place, further: u64) -> Result<Cell> {
        let narrow = |value: i128| {
            i64::try_from(value).map_err(|_| {
                let message = format!("a live cell's coordinate, {value}, is outside the 64-bit range");
                Error::new(ErrorKind::OutOfRange, message)
            })
        };
        let cell = (narrow(first.0)?, narrow(first.1)?);
        self.grid.check(Rect::new(cell, (narrow(first.0 + i128::from(further))?, cell.1)))?;
        Ok(cell)
    }

    /// Puts `length` live cells in a row. There is at least one.
    pub(super) fn run(&mut self, start: Place, length: u64) -> Result<()> {
        /// The slowest sink, the set, takes a few milliseconds over so many.
        const CELLS_BETWEEN_POLLS: usize = 1 << 16;
        let start = self.check(start, length - 1)?;
        // Every engine needs more than a byte for each column, to step a row or to save it.
        self.meter.fit(usize::try_from(length).unwrap_or(usize::MAX))?;
        // A tree holds solid rows in no memory but takes time over them, so a small file could be read for hours.
        self.in_runs = self.in_runs.saturating_add(length);
        if self.in_runs > limits::RLE_CELLS {
            let message =
                "the live cells in long runs are past the limit of 2^32: save the pattern as macrocell (.mc)";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        (0..length).step_by(CELLS_BETWEEN_POLLS).try_for_each(|done| {
            let part = (length - done).min(CELLS_BETWEEN_POLLS as u64);
            self.meter.spend(WORK_PER_WORD * part.div_ceil(64), 0)?;
            self.sink.run((start.0.wrapping_add_unsigned(done), start.1), part)
        })
    }

    /// Puts part of a row: bit i of `bits` is the cell i to the right of `start`.
    pub(super) fn word(&mut self, (x, y): Place, bits: u64) -> Result<()> {
        if bits == 0 {
            return Ok(());
        }
        let skipped = bits.trailing_zeros();
        let start = self.check((x + i128::from(skipped), y), (bits.ilog2() - skipped).into())?;
        self.meter.spend(WORK_PER_WORD, 0)?;
        self.sink.row(start, &[bits >> skipped])
    }

    /// Puts a whole pattern, which on the unbounded plane may reach beyond `i64`.
    pub(super) fn tree(&mut self, tree: Quadtree) -> Result<()> {
        if self.grid != Grid::PLANE {
            tree.bounds()?.map_or(Ok(()), |bounds| self.grid.check(bounds))?;
        }
        if !self.flattens_trees {
            return self.sink.tree(tree);
        }
        self.sink.expect_tree(&tree)?;
        let Some(bounds) = tree.bounds()? else { return Ok(()) };
        tree.blocks(bounds, &mut |block| {
            self.meter.spend(WORK_PER_WORD * block.rows.len() as u64, 0)?;
            self.sink.block(block)
        })
    }
}

/// The top left of a pattern with no position of its own: (0, 0) on the plane, and centred on a grid.
///
/// As in Golly, a size that is unknown or does not fit starts at the grid's own top left.
pub(super) fn default_origin(grid: Grid, (width, height): Size) -> Cell {
    if grid == Grid::PLANE {
        return (0, 0);
    }
    let fits = |size: u64, side: u64| size > 0 && (size <= side || side == 0);
    let centred = fits(width, grid.width()) && fits(height, grid.height());
    let (width, height) = if centred { (width, height) } else { (grid.width(), grid.height()) };
    (-((width / 2) as i64), -((height / 2) as i64))
}
