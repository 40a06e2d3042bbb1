//! Changing many cells of a universe at once.

use super::Universe;
use crate::{
    base::{Cell, ErrorKind, Meter, Rect, Result, Work},
    cell_set::{CellSet, Combine},
    tree::Source,
};

/// The work of reading and setting one cell in a set or on tiles.
const WORK_PER_CELL: u64 = 40;

/// Setting a cell costs about as much as copying this many bytes of an engine.
const BYTES_PER_EDIT: usize = 256;

/// Setting this many cells costs about as much as making an engine.
const FEW_CELLS: usize = 64;

/// The most that setting a cell adds to a tree for each of its levels, with the leaf's share and the index.
const BYTES_PER_LEVEL: usize = 64;

impl Universe {
    /// Brings `cells` to life where they are. To paste another universe, see [`combined`](Self::combined).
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
    /// If a cell lies outside a bounded grid, memory runs out, or the monitor stops the work. Nothing has then
    /// changed.
    pub fn paste(&mut self, cells: &CellSet) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        self.rule.grid().check(bounds)?;
        if self.suits_single_edits(cells.len()) {
            match self.set_one_by_one(cells.iter(), true) {
                // What tiles cannot hold may still fit in a tree.
                Err(error) if error.kind() == ErrorKind::MemoryLimit => {}
                result => return result,
            }
        }
        let pasted = self.with_blocks(&self.rule, self.is_set(), |visit| cells.blocks(Rect::ALL, visit))?;
        *self = self.combined(&pasted, Combine::Or)?;
        Ok(())
    }

    /// Kills every cell of `area`. The cost follows those cells, and the engine keeps what it has learned if they are few.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work. Nothing has then changed.
    pub fn clear(&mut self, area: Rect) -> Result<()> {
        let doomed = self.cropped(area)?;
        // Making the board again costs about its bytes, so that is the better way to kill many cells.
        let few = self.engines.cells().memory() / BYTES_PER_EDIT + FEW_CELLS;
        let count = doomed.population().to_u64().filter(|&count| count <= few as u64);
        if count.is_some_and(|count| self.suits_single_edits(count as usize)) {
            return self.set_one_by_one(doomed.to_vec()?.into_iter(), false);
        }
        *self = self.combined(&doomed, Combine::Minus)?;
        Ok(())
    }

    /// In a tree each edit makes a new path to a leaf. Those paths must cost less than a new tree would, and there
    /// must be room to undo them too, in tables that double as they grow.
    fn suits_single_edits(&self, count: usize) -> bool {
        self.source().as_tree().is_none_or(|tree| {
            let (paths, memory) =
                (count.saturating_mul(tree.level as usize * BYTES_PER_LEVEL), self.engines.cells().memory());
            paths <= memory && (memory + 2 * paths).saturating_mul(2) <= self.settings.memory.0
        })
    }

    /// Costs `cells` alone, and keeps what the engine has learned. After an error they are as they were.
    fn set_one_by_one(&mut self, mut cells: impl Iterator<Item = Cell>, alive: bool) -> Result<()> {
        let (mut changed, mut work) = (Vec::new(), Work::default());
        let result = cells.try_for_each(|cell| {
            if self.get(cell) != alive {
                self.engines.set(cell, alive, &self.rule, &self.settings)?;
                changed.push(cell);
            }
            Meter::new(&mut work, self).spend(WORK_PER_CELL, self.engines.cells().memory())
        });
        if result.is_err() {
            changed.into_iter().try_for_each(|cell| self.set(cell, !alive))?;
        }
        result
    }
}
