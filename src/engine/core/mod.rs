//! The core: cells in some engine, a rule and a generation. A `Universe` is a core with a budget and notes.

mod advance;
mod changes;
mod compose;
mod derive;
mod edit;
#[cfg(test)]
mod tests;

pub use changes::Changes;

use std::borrow::Cow;

use super::{Cells, Sparse, any::AnyEngine, choice::Chooser, cycle::CycleFinder, loader::Loader};
use crate::{
    base::{Budget, Cell, Count, Engine, MemoryLimit, Meter, Rect, Result, Work},
    cell_set::CellSet,
    rule::Rule,
    tree::{SetSink, Sink, Source},
};

/// Cells that need more than this each on tiles, beside a first megabyte, have nearly a tile each. They stay a set.
const THIN_BYTES_PER_CELL: usize = 400;

#[derive(Clone)]
pub(crate) struct Core {
    cells: AnyEngine,
    rule: Rule,
    generation: Count,
    /// The work of all calls of [`advance`](Self::advance), so that many short ones are polled like one long one.
    work: Work,
    /// The generation that the caller means to reach in the end, if it has said so.
    pub(crate) planned_end: Option<Count>,
    // What earlier calls have learned. Both are made only when needed, so that a small pattern stays small.
    chooser: Option<Box<Chooser>>,
    cycle_finder: Option<Box<CycleFinder>>,
}

impl Core {
    fn new(cells: AnyEngine, rule: Rule) -> Self {
        let (generation, work) = Default::default();
        Self { cells, rule, generation, work, planned_end: None, chooser: None, cycle_finder: None }
    }

    /// The cells that `fill` supplies on the rule's grid, at generation 0, and whatever else `fill` returns.
    pub(crate) fn load<T>(
        rule: Rule,
        budget: &Budget,
        fill: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader::new(budget.engine, &rule, budget);
        let extra = fill(&mut loader)?;
        Ok((Self::new(loader.finish()?, rule), extra))
    }

    /// These `cells` at generation 0. One that lies outside the rule's grid is an error.
    pub(crate) fn from_cells(
        rule: Rule,
        budget: &Budget,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<Self> {
        let grid = rule.grid();
        let fill = |sink: &mut dyn Sink| {
            // Cells that arrive close together in a row travel as one word.
            let (mut start, mut word): (Cell, u64) = ((0, 0), 0);
            for cell in cells {
                grid.check(Rect::new(cell, cell))?;
                match cell.0.checked_sub(start.0) {
                    Some(offset @ 0..64) if cell.1 == start.1 => word |= 1 << offset,
                    _ => {
                        sink.row(start, &[word])?;
                        (start, word) = (cell, 1);
                    }
                }
            }
            sink.row(start, &[word])
        };
        Ok(Self::load(rule, budget, fill)?.0)
    }

    /// These `cells` of the rule's grid, for a budget that pins no engine. They go on tiles unless those would take far
    /// more memory than the set, or more than there is.
    pub(crate) fn from_set(rule: Rule, budget: &Budget, cells: Cow<'_, CellSet>) -> Self {
        let worthwhile = cells.len().saturating_mul(THIN_BYTES_PER_CELL).saturating_add(1 << 20);
        let for_tiles = budget.within(MemoryLimit(worthwhile.min(budget.memory.0)));
        let engine = Loader::tiles_of(&cells, &rule, &for_tiles)
            .unwrap_or_else(|_| AnyEngine::Sparse(Sparse::new(cells.into_owned(), &rule, budget.memory)));
        Self::new(engine, rule)
    }

    pub(crate) fn cells(&self) -> &dyn Cells {
        self.cells.cells()
    }

    pub(crate) fn source(&self) -> &dyn Source {
        self.cells().source()
    }

    pub(crate) fn engine(&self) -> Engine {
        self.cells.name()
    }

    /// The bytes held: by the cells, and by the futures that HashLife keeps while they are on tiles.
    pub(crate) fn memory(&self) -> usize {
        self.cells().memory() + self.chooser.as_ref().map_or(0, |chooser| chooser.idle_memory())
    }

    /// The work that advancing has taken, in the units of a [`Meter`].
    pub(crate) fn work(&self) -> u64 {
        self.work.total()
    }

    /// The meter for a job on these cells.
    pub(crate) fn meter<'a>(&'a self, budget: &'a Budget) -> Meter<'a> {
        Meter::new(budget, &self.generation, self.engine())
    }

    pub(crate) fn generation(&self) -> &Count {
        &self.generation
    }

    pub(crate) fn set_generation(&mut self, generation: Count) -> Result<()> {
        (self.generation, self.cycle_finder) = (generation.within_limit()?, None);
        Ok(())
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.generation.0.bit(0)
    }

    pub(crate) fn background_is_alive(&self) -> bool {
        self.rule.background_is_alive(self.is_odd())
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Changes the rule, on whose grid the cells must lie. On an error nothing has changed.
    pub(crate) fn set_rule(&mut self, rule: Rule, budget: &Budget) -> Result<()> {
        self.chooser = None;
        if !self.cells.try_set_rule(&rule) {
            self.cells = Loader::new(self.engine(), &rule, budget).copy(self.cells(), &Meter::default())?;
        }
        (self.rule, self.cycle_finder) = (rule, None);
        Ok(())
    }

    pub(crate) fn population(&self) -> Count {
        self.source().population()
    }

    pub(crate) fn bounds(&self) -> Result<Option<Rect>> {
        self.source().bounds()
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        self.cells().get(cell)
    }

    /// The live cells of `area`, if they fit in `memory` as a set.
    pub(crate) fn cells_in(&self, area: Rect, memory: MemoryLimit) -> Result<CellSet> {
        let mut sink = SetSink::new(memory);
        if let Some(tree) = self.source().as_tree() {
            let too_many = memory.room_for(SetSink::BYTES_PER_CELL) as u64 + 1;
            sink.expect(tree.population_inside(area, too_many), 0)?;
        }
        self.source().blocks(area, &mut |block| sink.block(block))?;
        Ok(sink.cells)
    }

    /// Gives back the memory that only makes later steps faster.
    pub(crate) fn shrink(&mut self) {
        self.cells.shrink();
        // A cycle is recognised by the ids of squares, and those have changed.
        self.cycle_finder = None;
        self.chooser.iter_mut().for_each(|chooser| chooser.forget_futures());
    }
}
