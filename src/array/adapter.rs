//! Conversions between the m×n array and the set of live cells.

use super::{CellValue, check_row, flat::check_size};
use crate::{
    base::{Cell, Error, ErrorKind, MemoryLimit, Rect, Result},
    cell_set::CellSet,
};

impl CellSet {
    /// The live cells of an array of integers or `bool`: `rows[y][x]` becomes the cell `(x, y)`.
    ///
    /// The grid of a [`Rule`](crate::Rule) is centred on the origin, so these cells do not lie on a torus of the array's size.
    /// To run an array with wrapped edges, use [`advance_grid`](crate::advance_grid).
    ///
    /// ```
    /// use sparselife::{CellSet, Rect};
    ///
    /// let mut cells = CellSet::from_grid(&[[0, 1, 0], [0, 1, 0], [0, 1, 0]])?;
    /// cells.step_within(Rect::new((0, 0), (2, 2)));
    /// assert_eq!(cells.to_grid::<u8>(3, 3)?, [[0, 0, 0], [1, 1, 1], [0, 0, 0]]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length or a cell is neither 0 nor 1.
    pub fn from_grid<T: CellValue>(rows: &[impl AsRef<[T]>]) -> Result<Self> {
        Ok(live_cells(rows)?.collect())
    }

    /// The board as an array of `rows` by `cols`, with `(0, 0)` at its top left.
    ///
    /// # Errors
    /// If a live cell lies outside the array, or the array would not fit in memory. To crop on purpose, use
    /// [`window`](Self::window).
    pub fn to_grid<T: CellValue>(&self, rows: usize, cols: usize) -> Result<Vec<Vec<T>>> {
        let fits = |value: i64, size: usize| usize::try_from(value).is_ok_and(|value| value < size);
        if let Some((x, y)) = self.iter().filter(|&(x, y)| !fits(x, cols) || !fits(y, rows)).min() {
            let message =
                format!("the live cell ({x}, {y}) is outside an array of {rows} rows and {cols} columns");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let mut grid = blank_grid(rows as u128, cols as u128, MemoryLimit::default())?;
        self.iter().for_each(|(x, y)| grid[y as usize][x as usize] = T::ALIVE);
        Ok(grid)
    }

    /// The cells of `area` as an array, leaving out whatever lives beyond it.
    ///
    /// # Errors
    /// If the array would not fit in memory.
    pub fn window<T: CellValue>(&self, area: Rect) -> Result<Vec<Vec<T>>> {
        let mut grid = blank_grid(area.height(), area.width(), MemoryLimit::default())?;
        for (x, y) in self.iter().filter(|&cell| area.contains(cell)) {
            grid[y.abs_diff(area.top()) as usize][x.abs_diff(area.left()) as usize] = T::ALIVE;
        }
        Ok(grid)
    }
}

/// Checks the whole array, and then lists its live cells.
pub(crate) fn live_cells<'a, T: CellValue + 'a>(
    rows: &'a [impl AsRef<[T]>],
) -> Result<impl Iterator<Item = Cell>> {
    for (y, row) in rows.iter().enumerate() {
        check_row(row.as_ref(), y, rows[0].as_ref().len())?;
    }
    Ok((0..).zip(rows).flat_map(|(y, row)| {
        (0..).zip(row.as_ref()).filter(|(_, cell)| **cell == T::ALIVE).map(move |(x, _)| (x, y))
    }))
}

/// An array of dead cells, or an error before anything is allocated.
pub(crate) fn blank_grid<T: CellValue>(rows: u128, cols: u128, limit: MemoryLimit) -> Result<Vec<Vec<T>>> {
    // The allocator adds a header of its own to each row.
    let row_bytes = cols * size_of::<T>() as u128 + 2 * size_of::<Vec<T>>() as u128;
    check_size(rows, cols, row_bytes, limit)?;
    Ok((0..rows).map(|_| vec![T::DEAD; cols as usize]).collect())
}
