//! A universe to and from one slice of cells, row after row.

use super::{Builder, Universe, grid::pour};
use crate::{
    array::{CellValue, check_flat, filled_flat, flat_index},
    base::{Error, Rect, Result},
    cell_set::Motion,
    rule::{Edges, Grid, Rule},
    tree::{ORIGIN, Sink},
};

impl Builder {
    /// A universe of an array that lies row after row in one slice, placed as by [`Universe::from_grid`].
    ///
    /// The board has this builder's [`edges`](Self::edges), or else those of its rule's grid, or else dead ones.
    ///
    /// # Errors
    /// If the slice is not a whole number of rows, a cell is neither 0 nor 1, the rule has a grid of another size,
    /// or it has B0 and the edges cannot keep the true cells, as dead ones cannot.
    pub fn build_from_flat<T: CellValue>(self, cells: &[T], width: usize) -> Result<Universe> {
        let height = check_flat(cells, width)?;
        let rule = self.rule_for_board(width, height)?;
        let corner = rule.area().map_or((0, 0), |area| (area.left(), area.top()));
        let is_inverted = rule.background_is_alive(false);
        let fill =
            |sink: &mut dyn Sink| pour(cells, width, corner, is_inverted, &mut |block| sink.block(block));
        self.rule(rule).fill(fill).map(Universe::into_board)
    }

    /// As [`build_from_flat`](Self::build_from_flat), for a board of empty space. It costs nothing at any size, so
    /// the cells of a sparse array can be [pasted](Universe::paste) on it.
    ///
    /// # Errors
    /// If the rule does not suit the board, as for [`build_from_flat`](Self::build_from_flat).
    pub fn build_board(self, width: usize, height: usize) -> Result<Universe> {
        let rule = self.rule_for_board(width, height)?;
        self.rule(rule).build().map(Universe::into_board)
    }

    /// The rule, with the grid that an array of this size gets. One without cells lies on the plane.
    pub(super) fn rule_for_board(&self, width: usize, height: usize) -> Result<Rule> {
        let (rule, edges) = (self.rule.clone().unwrap_or_default(), self.options().edges);
        let (size, grid) = ((width as u64, height as u64), rule.grid());
        let rule = if width == 0 || height == 0 {
            rule.with_grid(0, 0, Edges::Open)?
        } else if rule.area().is_none() {
            rule.with_grid(size.0, size.1, edges.unwrap_or(Edges::Dead))?
        } else if size != (grid.width(), grid.height()) {
            let message = format!(
                "an array of {height} rows and {width} columns is not the size of the grid of {rule}"
            );
            return Err(Error::invalid(message));
        } else {
            edges.map_or(Ok(rule.clone()), |edges| rule.with_grid(size.0, size.1, edges))?
        };
        rule.check_board(size)?;
        Ok(rule)
    }
}

impl Universe {
    /// As [`from_grid`](Self::from_grid), for an array that lies row after row in one slice.
    ///
    /// ```
    /// use sparselife::{Edges, Universe};
    ///
    /// let mut board = Universe::from_flat(&[0, 1, 0, 0, 1, 0, 0, 1, 0], 3, Edges::Dead)?;
    /// board.step()?;
    /// assert_eq!(board.to_flat::<u8>(board.rule().area().unwrap())?, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the slice is not a whole number of rows, or a cell is neither 0 nor 1.
    pub fn from_flat<T: CellValue>(cells: &[T], width: usize, edges: Edges) -> Result<Self> {
        Self::builder().edges(edges).build_from_flat(cells, width)
    }

    /// The cells of `area`, row after row. Like every array it holds the true cells, also where a rule with B0 has
    /// brought the background to life.
    ///
    /// # Errors
    /// If the array would not fit in the memory limit, or the monitor stops the work.
    pub fn to_flat<T: CellValue>(&self, area: Rect) -> Result<Vec<T>> {
        let (background, stored) =
            if self.background_is_alive() { (T::ALIVE, T::DEAD) } else { (T::DEAD, T::ALIVE) };
        let mut flat = filled_flat(background, area, self.budget.memory)?;
        self.core.blocks(area, &self.budget, &mut |block| {
            block.cells().for_each(|cell| flat[flat_index(cell, area)] = stored);
            Ok(())
        })?;
        Ok(flat)
    }

    /// As [`to_flat`](Self::to_flat), with the share of live cells in each square of 2^`zoom` cells on a side.
    ///
    /// Unlike those of a [`raster`](Self::raster), the squares start at the top left of `area`, and hold nothing beyond it.
    ///
    /// # Errors
    /// As [`raster`](Self::raster) and [`translated`](Self::translated).
    pub fn to_densities(&self, area: Rect, zoom: u32) -> Result<Vec<f64>> {
        let back = |at: i64, origin: i64| -(at.wrapping_sub(origin) & i64::MAX >> 63u32.saturating_sub(zoom));
        let (dx, dy) = (back(area.left(), ORIGIN.0), back(area.top(), ORIGIN.1));
        let (motion, plane) = (Motion::shift(dx.into(), dy.into()), self.rule().on(Grid::PLANE));
        let aligned = self.core.cropped(area, &self.budget)?.moved(motion, &plane, &self.budget)?;
        let shares = self.with_core(aligned).raster(area.translated(dx, dy)?, zoom)?.to_flat();
        let is_inverted = self.background_is_alive();
        Ok(shares.into_iter().map(|share| if is_inverted { 1.0 - share } else { share }).collect())
    }
}
