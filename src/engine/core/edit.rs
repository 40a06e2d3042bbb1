//! Changing cells: one, a set of them, or those of an area.

use std::borrow::Cow;

use super::Core;
use crate::{
    base::{Budget, Cell, Engine, ErrorKind, Meter, Rect, Result},
    cell_set::{CellSet, Combine},
    engine::loader::Loader,
    rule::Edges,
};

/// The work of reading and setting one cell in a set or on tiles.
const WORK_PER_CELL: u64 = 40;

/// Setting a cell costs about as much as copying this many bytes of an engine.
const BYTES_PER_EDIT: usize = 256;

/// Setting this many cells costs about as much as making an engine.
const FEW_CELLS: usize = 64;

/// The most that setting a cell adds to a tree for each of its levels, with the leaf's share and the index.
const BYTES_PER_LEVEL: usize = 64;

impl Core {
    /// Brings `cell` to life or kills it. On an error nothing has changed.
    pub(crate) fn set(&mut self, cell: Cell, alive: bool, budget: &Budget) -> Result<()> {
        let cell = self.round_the_torus(cell);
        if self.get(cell) == alive {
            return Ok(());
        }
        self.rule.grid().check(Rect::new(cell, cell))?;
        self.cycle_finder = None;
        if let Some(chooser) = &mut self.chooser {
            chooser.make_room_beside(self.cells.cells().memory(), budget);
        }
        self.cells.set(cell, alive, &self.rule, budget).or_else(|error| {
            if budget.engine != Engine::Auto || self.engine() != Engine::Tiled {
                return Err(error);
            }
            // Cells that are far apart take much less room as a set than on tiles.
            let set = Loader::new(Engine::Sparse, &self.rule, budget);
            self.cells = set.copy(self.cells(), &Meter::default()).map_err(|_| error)?;
            self.cells.set(cell, alive, &self.rule, budget)
        })
    }

    /// The cell of a plain torus that `(x, y)` stands for. On any other grid it is that cell itself.
    fn round_the_torus(&self, (x, y): Cell) -> Cell {
        let torus = Some(self.rule.grid()).filter(|grid| grid.edges() == Edges::Wrap);
        torus.and_then(|torus| torus.fold_wide((x.into(), y.into()))).unwrap_or((x, y))
    }

    /// Brings `cells` to life. On an error nothing has changed.
    pub(crate) fn paste(&mut self, cells: &CellSet, budget: &Budget) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        if let Err(error) = self.rule.grid().check(bounds) {
            let folded: CellSet = cells.iter().map(|cell| self.round_the_torus(cell)).collect();
            return if folded == *cells { Err(error) } else { self.paste(&folded, budget) };
        }
        if self.suits_single_edits(cells.len(), budget) {
            match self.set_one_by_one(cells, true, budget) {
                // What tiles cannot hold may still fit in a set or a tree.
                Err(error) if error.kind() == ErrorKind::MemoryLimit => {}
                result => return result,
            }
        }
        let unpinned = Budget { engine: Engine::Auto, ..budget.clone() };
        let pasted = self.hand_on_to(Self::from_set(self.rule.clone(), &unpinned, Cow::Borrowed(cells)));
        *self = self.combined(&pasted, Combine::Or, budget)?;
        Ok(())
    }

    /// Kills every cell of `area`. On an error nothing has changed.
    pub(crate) fn clear(&mut self, area: Rect, budget: &Budget) -> Result<()> {
        let doomed = self.cropped(area, budget)?;
        if usize::try_from(doomed.population()).is_ok_and(|count| self.suits_single_edits(count, budget)) {
            return self.set_one_by_one(&doomed.cells_in(area, budget.memory)?, false, budget);
        }
        *self = self.combined(&doomed, Combine::Minus, budget)?;
        Ok(())
    }

    /// Whether `count` edits cost less than making the board again. In a tree each makes a new path to a leaf, and there
    /// must be room to undo them too, in tables that double as they grow.
    fn suits_single_edits(&self, count: usize, budget: &Budget) -> bool {
        let memory = self.cells().memory();
        count <= memory / BYTES_PER_EDIT + FEW_CELLS
            && self.source().as_tree().is_none_or(|tree| {
                let paths = count.saturating_mul(tree.level as usize * BYTES_PER_LEVEL);
                paths <= memory && budget.memory.check((memory + 2 * paths).saturating_mul(2)).is_ok()
            })
    }

    /// Costs `cells` alone, and keeps what the engine has learned. After an error they are as they were.
    fn set_one_by_one(&mut self, cells: &CellSet, alive: bool, budget: &Budget) -> Result<()> {
        let (mut changed, generation) = (Vec::new(), self.generation.clone());
        let meter = Meter::new(budget, &generation, self.engine());
        let result = cells.iter().try_for_each(|cell| {
            if self.get(cell) != alive {
                self.set(cell, alive, budget)?;
                changed.push(cell);
            }
            meter.spend(WORK_PER_CELL, self.cells().memory())
        });
        if result.is_err() {
            changed.into_iter().try_for_each(|cell| self.set(cell, !alive, budget))?;
        }
        result
    }
}
