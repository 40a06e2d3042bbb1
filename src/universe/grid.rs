//! A universe to and from an m×n array: nested rows, or one slice that holds row after row.

use super::{Builder, Universe};
use crate::{
    array::{CellValue, blank_grid, check_flat, filled_flat, flat_index, live_cells, pack},
    base::{Cell, Error, ErrorKind, Rect, Result},
    cell_set::Motion,
    engine::Core,
    rule::{Edges, Grid, Rule},
    tree::{Block, ORIGIN, Sink, Visitor},
};

/// Visits the live cells of a flat array whose first cell is at `(left, top)`, or the dead ones if it `is_inverted`.
fn pour<T: CellValue>(
    cells: &[T],
    width: usize,
    (left, top): Cell,
    is_inverted: bool,
    visit: Visitor<'_>,
) -> Result<()> {
    let mut rows = Vec::with_capacity(64);
    for (y, band) in (top..).step_by(64).zip(cells.chunks(width.max(1).saturating_mul(64))) {
        for start in (0..width).step_by(64) {
            let end = width.min(start + 64);
            let inversion = if is_inverted { u64::MAX >> (64 - (end - start)) } else { 0 };
            rows.clear();
            rows.extend(band.chunks(width).map(|row| pack(&row[start..end]) ^ inversion));
            visit(Block { x: left + start as i64, y, rows: &rows })?;
        }
    }
    Ok(())
}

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
        let (rule, edges) = (self.rule.clone().unwrap_or_default(), self.edges);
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
    /// Life on an array of integers or `bool`.
    ///
    /// With dead or wrapping edges the array becomes a bounded grid, which is centred on the origin:
    /// `rows[0][0]` is the cell `(-(n / 2), -(m / 2))`. With open edges it is the cell `(0, 0)` of the plane.
    /// An array without cells gives the empty plane. To step an array in its own coordinates, use
    /// [`advance_grid`](crate::advance_grid).
    ///
    /// ```
    /// use sparselife::{Edges, Universe};
    ///
    /// let mut board = Universe::from_grid(&[[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]], Edges::Dead)?;
    /// board.advance(1)?;
    /// assert_eq!(board.to_grid::<u8>()?, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the rows differ in length or a cell is neither 0 nor 1.
    pub fn from_grid<T: CellValue>(rows: &[impl AsRef<[T]>], edges: Edges) -> Result<Self> {
        let cells = live_cells(rows)?;
        let rule = match rows.first().map_or(0, |row| row.as_ref().len()) {
            0 => Rule::LIFE,
            width => Rule::LIFE.with_grid(width as u64, rows.len() as u64, edges)?,
        };
        let (left, top) = rule.area().map_or((0, 0), |area| (area.left(), area.top()));
        Self::builder().rule(rule).build_from(cells.map(|(x, y)| (left + x, top + y))).map(Self::into_board)
    }

    /// Notes that the cells came as an m×n board, so that a change of rule keeps its true cells.
    fn into_board(mut self) -> Self {
        self.provenance.is_board = true;
        self
    }

    /// If this is an m×n board and `rule` has another background, the same true cells under that rule.
    pub(super) fn board_under(&self, rule: &Rule) -> Result<Option<Core>> {
        if !self.provenance.is_board {
            return Ok(None);
        }
        let (grid, is_inverted) = (self.rule().grid(), rule.background_is_alive(self.core.is_odd()));
        let (size, area) = ((grid.width(), grid.height()), grid.area());
        rule.check_board(size)?;
        if is_inverted == self.background_is_alive() {
            return Ok(None);
        } else if !grid.is_finite() || size != (rule.grid().width(), rule.grid().height()) {
            let message = format!(
                "{rule} changes the background (B0), so a board keeps its true cells only if it has wrapping edges \
                 and keeps its size"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let (cells, corner) = (self.to_flat::<bool>(area)?, (area.left(), area.top()));
        let supply = |visit: Visitor<'_>| pour(&cells, size.0 as usize, corner, is_inverted, visit);
        self.core.with_blocks(rule, &self.budget, supply).map(Some)
    }

    /// Whether empty space is alive at this generation, as it can be under a rule with B0.
    ///
    /// A universe holds the cells that differ from this background. So while it is alive, the cells that are
    /// counted, listed, drawn and saved are the dead ones. Only an m×n board always has the true cells.
    ///
    /// ```
    /// let mut universe: sparselife::Universe = "x = 1, y = 1, rule = B0/S\no!".parse()?;
    /// universe.advance(1)?;
    /// assert!(universe.background_is_alive());
    /// assert_eq!(universe.population(), 9); // the cell and its neighbours are dead
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn background_is_alive(&self) -> bool {
        self.core.background_is_alive()
    }

    /// The true cells of the whole board if it is bounded, and otherwise of the box of the live cells.
    ///
    /// # Errors
    /// If the array would not fit in the memory limit, a live cell lies beyond `i64`, or the grid is unbounded and
    /// the [background is alive](Self::background_is_alive).
    pub fn to_grid<T: CellValue>(&self) -> Result<Vec<Vec<T>>> {
        let is_inverted = self.rule().board_is_inverted(self.core.is_odd())?;
        let area = if self.rule().grid().is_finite() { self.rule().area() } else { self.bounds()? };
        let Some(area) = area else { return Ok(Vec::new()) };
        let mut grid = blank_grid(area.height(), area.width(), self.budget.memory)?;
        if is_inverted {
            grid.iter_mut().for_each(|row| row.fill(T::ALIVE));
        }
        let stored = if is_inverted { T::DEAD } else { T::ALIVE };
        self.core.source().blocks(area, &mut |block| {
            for (x, y) in block.cells() {
                grid[y.abs_diff(area.top()) as usize][x.abs_diff(area.left()) as usize] = stored;
            }
            Ok(())
        })?;
        Ok(grid)
    }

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
