//! Reading and editing the cells of a universe.

use super::Universe;
use crate::{
    base::{Cell, Count, Error, Rect, Result},
    cell_set::CellSet,
    find,
    tree::{Block, Raster, SetSink, for_each_row},
};

/// The work of visiting the cells of one word, if the visitor does little.
const WORK_PER_WORD: u64 = 50;

impl Universe {
    /// The number of live cells.
    pub fn population(&self) -> Count {
        self.core.population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    ///
    /// # Errors
    /// If a live cell lies beyond `i64`.
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.core.bounds()
    }

    /// Whether `cell` is alive. Every cell outside a bounded grid is dead.
    pub fn get(&self, cell: Cell) -> bool {
        self.core.get(cell)
    }

    /// Brings `cell` to life or kills it. On a plain torus, a cell past the edge goes round.
    ///
    /// # Errors
    /// If a live cell would lie outside any other bounded grid, or memory runs out.
    pub fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        self.core.set(cell, alive, &self.budget)
    }

    /// The live cells of `area`.
    ///
    /// # Errors
    /// If they would not fit in the memory limit as a set.
    pub fn cells_in(&self, area: Rect) -> Result<CellSet> {
        self.core.cells_in(area, self.budget.memory)
    }

    /// All the live cells.
    ///
    /// # Errors
    /// If one lies beyond `i64`, or they would not fit in the memory limit as a set.
    pub fn to_cell_set(&self) -> Result<CellSet> {
        SetSink::collect(self.core.source(), self.budget.memory)
    }

    /// Brings `cells` to life where they are, which on a plain torus may be round its edge. To paste another universe, see [`combined`](Self::combined).
    ///
    /// ```
    /// use sparselife::{CellSet, Rect, Universe};
    ///
    /// let block: CellSet = "2o$2o!".parse()?;
    /// let mut row = Universe::new();
    /// for i in 0..10 {
    ///     row.paste(&block.translated(5 * i, 0)?)?;
    /// }
    /// row.clear(Rect::new((0, 0), (24, 1)))?;
    /// assert_eq!(row.population(), 20);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell lies outside any other bounded grid, memory runs out, or the monitor stops the work. Nothing has then
    /// changed.
    pub fn paste(&mut self, cells: &CellSet) -> Result<()> {
        self.core.paste(cells, &self.budget)
    }

    /// Kills every cell of `area`. The cost follows those cells, and the engine keeps what it has learned if they are few.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work. Nothing has then changed.
    pub fn clear(&mut self, area: Rect) -> Result<()> {
        self.core.clear(area, &self.budget)
    }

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
    #[inline]
    pub fn has_object(&self, object: &CellSet) -> bool {
        find::has_object(&self.core, object)
    }

    /// A picture of `area` in which each pixel stands for a square of 2^`zoom` cells on a side.
    ///
    /// The squares lie on a fixed lattice, so that a picture does not shimmer as it pans. The picture holds
    /// every square that touches `area`, and so may reach a little further: see [`Raster::area`]. For a huge
    /// regular pattern the cost follows the pixels, not the cells.
    ///
    /// ```
    /// use sparselife::{CellSet, Rect, Universe};
    ///
    /// let universe = Universe::from(CellSet::from([(0, 0), (900, 900)]));
    /// let picture = universe.raster(Rect::new((0, 0), (999, 999)), 4)?;
    /// let (column, row) = picture.pixel_of((900, 900)).unwrap();
    /// assert_eq!(picture.density(column, row), 1.0 / 256.0);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `zoom` is above 63, or the pixels would not fit in the memory limit.
    pub fn raster(&self, area: Rect, zoom: u32) -> Result<Raster> {
        Raster::of(self.core.source(), area, zoom, self.budget.memory)
    }

    /// Calls `visit` with each live cell, in reading order. For those of an area, [crop](Self::cropped) first.
    ///
    /// ```
    /// let glider: sparselife::Universe = "bo$2bo$3o!".parse()?;
    /// let mut in_last_row = 0;
    /// glider.for_each_cell(|(_, y)| in_last_row += u32::from(y == 2))?;
    /// assert_eq!(in_last_row, 3);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// Before any call, if a live cell lies beyond `i64`. Also if memory runs out, or the monitor stops the work.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Cell)) -> Result<()> {
        self.try_for_each_cell(|cell| {
            visit(cell);
            Ok(())
        })
    }

    /// The live cells in reading order, in 16 bytes each.
    ///
    /// # Errors
    /// As [`for_each_cell`](Self::for_each_cell), and at once if they would not fit in the memory limit.
    pub fn to_vec(&self) -> Result<Vec<Cell>> {
        let mut cells = self.budget.memory.list_for(&self.population(), "cells")?;
        self.for_each_cell(|cell| cells.push(cell))?;
        Ok(cells)
    }

    /// As [`for_each_cell`](Self::for_each_cell), but stops at the first error that `visit` returns.
    ///
    /// # Errors
    /// That error, or those of [`for_each_cell`](Self::for_each_cell).
    pub fn try_for_each_cell<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Cell) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(bounds) = self.bounds()? else { return Ok(()) };
        let (memory, mut failure) = (self.core.cells().memory(), None);
        let meter = self.core.meter(&self.budget);
        let walked = for_each_row(self.core.source(), bounds, |y, words| {
            for word in words {
                failure = Block { x: word.x, y, rows: &[word.bits] }.cells().try_for_each(&mut visit).err();
                if failure.is_some() {
                    // This error only ends the walk. The visitor's own is returned in its place.
                    return Err(Error::invalid(""));
                }
            }
            meter.spend(WORK_PER_WORD * words.len() as u64, memory)
        });
        failure.map_or_else(|| Ok(walked?), Err)
    }
}
