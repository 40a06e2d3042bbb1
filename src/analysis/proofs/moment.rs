//! A copy of the input at some generation. Running it counts the same work every time, so the analysis always gives up
//! at the same point.

use super::lifespan::Board;
use crate::{
    analysis::lists::{live_cells, population},
    base::{Budget, Cell, Engine, MemoryLimit, Rect, Result, Share},
    engine::Core,
};

/// The first copy starts on tiles if it has no more cells than this, and otherwise as a tree.
const FEW_CELLS: u64 = 20_000;

/// About what tiles take for each occupied leaf of a tree.
const TILE_BYTES_PER_LEAF: f64 = 600.0;

/// A tree that is this many times smaller than its tiles is so regular that even its single steps are faster.
const MOST_INFLATION: f64 = 64.0;

/// Counting the cells of tiles passes over this many of their bytes for each unit of work.
const BYTES_COUNTED_PER_WORK: usize = 32;

#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) core: Core,
    pub(crate) budget: Budget,
    /// The generations since the input.
    pub(crate) generation: u64,
}

impl Board for Moment {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn population(&self) -> u64 {
        population(&self.core)
    }

    fn get(&self, cell: Cell) -> bool {
        self.core.get(cell)
    }
}

fn repeatable(budget: &Budget) -> Budget {
    Budget { engine: Engine::Auto, is_repeatable: true, ..budget.clone() }
}

impl Moment {
    /// A copy of `input` in a form that depends on its cells alone, and not on their engine.
    pub(crate) fn of(input: &Core, budget: &Budget) -> Result<Self> {
        if input.population() <= FEW_CELLS {
            return Self::of_cells(input, 0, live_cells(input, budget)?, budget);
        }
        let budget = repeatable(budget);
        Ok(Self { core: input.copy_as_tree(&budget)?, budget, generation: 0 })
    }

    /// The board that `input` has become after `generation` generations, given its `cells`.
    pub(crate) fn of_cells(
        input: &Core,
        generation: u64,
        cells: impl IntoIterator<Item = Cell>,
        budget: &Budget,
    ) -> Result<Self> {
        let budget = repeatable(budget);
        let mut core = Core::from_cells(input.rule().clone(), &budget, cells)?;
        core.set_generation(input.generation() + &generation.into())?;
        Ok(Self { core: core.copy(&budget)?, budget, generation })
    }

    /// A clone that has advanced by `generations`.
    pub(crate) fn later(&self, generations: u64) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations).map(|_| later)
    }

    /// Advances, and returns the work that the engine has counted for that.
    pub(crate) fn advance(&mut self, generations: u64) -> Result<u64> {
        let before = self.core.work();
        self.core.advance(generations.into(), &self.budget)?;
        self.generation += generations;
        Ok(self.core.work() - before)
    }

    /// A copy without what the engine has learned.
    pub(crate) fn copy(&self) -> Result<Self> {
        self.copy_within(self.budget.memory)
    }

    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        let budget = self.budget.within(memory);
        Ok(Self { core: self.core.copy(&budget)?, budget, generation: self.generation })
    }

    /// Moves a tree to tiles, if they fit and suit single steps better.
    pub(crate) fn prefer_tiles(&mut self) -> Result<()> {
        let (core, room) = (&self.core, self.budget.memory.share(Share::ONE_OF_TWO).0 as f64);
        let bytes = core.source().as_tree().map(|tree| tree.occupied_leaves().to_f64() * TILE_BYTES_PER_LEAF);
        if bytes.is_some_and(|bytes| bytes <= room.min(MOST_INFLATION * core.memory() as f64)) {
            self.core =
                core.with_blocks(core.rule(), &self.budget, |visit| core.source().blocks(Rect::ALL, visit))?;
        }
        Ok(())
    }

    /// Takes one step, and returns about the work of that and of counting the cells after it.
    pub(crate) fn counted_step(&mut self) -> Result<u64> {
        let (work, bytes) = (self.advance(1)?, self.core.cells().memory());
        // A tree is counted only where it has changed.
        Ok(if self.core.is_tree() { 3 * work } else { work + (bytes / BYTES_COUNTED_PER_WORK) as u64 })
    }
}
