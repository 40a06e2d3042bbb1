//! A copy of the input at some generation, which counts the same work on every run, so that a verdict may depend on it.

use crate::{
    base::{Budget, Engine, ErrorKind, MemoryLimit, Rect, Result, Share},
    engine::Core,
    tree::{SetSink, Source},
};

/// A bisection from the input looks no further than this at first.
const FIRST_PROBE: u64 = 1024;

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

impl Moment {
    /// A copy of `input` in a form that depends on its cells alone, and not on their engine.
    pub(crate) fn of(input: &Core, budget: &Budget) -> Result<Self> {
        let budget = Budget { engine: Engine::Auto, is_repeatable: true, ..budget.clone() };
        let core = if input.population() > FEW_CELLS {
            input.copy_as_tree(&budget)?
        } else {
            let cells = SetSink::collect(input.source(), MemoryLimit(usize::MAX))?;
            let (mut core, ()) = Core::load(input.rule().clone(), &budget, |sink| cells.pour(sink))?;
            core.set_generation(input.generation().clone())?;
            core.copy(&budget)?
        };
        Ok(Self { core, budget, generation: 0 })
    }

    pub(crate) fn advance(&mut self, generations: u64) -> Result<()> {
        self.core.advance(generations.into(), &self.budget)?;
        self.generation += generations;
        Ok(())
    }

    /// A copy that is free to choose its engine, without what HashLife remembers.
    pub(crate) fn copy(&self) -> Result<Self> {
        self.copy_within(self.budget.memory)
    }

    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        let budget = Budget { engine: Engine::Auto, ..self.budget.within(memory) };
        Ok(Self { core: self.core.copy(&budget)?, budget, generation: self.generation })
    }

    /// Pins the cells to tiles, if they fit and suit [counted steps](Self::counted_step).
    pub(crate) fn prefer_tiles(&mut self) -> Result<()> {
        let suits = self.core.source().as_tree().is_none_or(|tree| {
            let bytes = tree.occupied_leaves().to_f64() * TILE_BYTES_PER_LEAF;
            let room = self.budget.memory.share(Share::ONE_OF_TWO).0 as f64;
            bytes <= room.min(MOST_INFLATION * self.core.memory() as f64)
        });
        let (core, budget) = (&self.core, Budget { engine: Engine::Tiled, ..self.budget.clone() });
        match suits
            .then(|| core.with_blocks(core.rule(), &budget, |visit| core.source().blocks(Rect::ALL, visit)))
        {
            Some(Ok(tiles)) => (self.core, self.budget) = (tiles, budget),
            Some(Err(error)) if error.kind() != ErrorKind::MemoryLimit => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// Takes one step, and returns about the work of that and of counting the cells after it. Tiles that no longer
    /// fit are unpinned.
    pub(crate) fn counted_step(&mut self) -> Result<u64> {
        let before = self.core.work();
        match self.advance(1) {
            // A step that fails has changed nothing.
            Err(error) if self.budget.engine != Engine::Auto && error.kind() == ErrorKind::MemoryLimit => {
                self.budget.engine = Engine::Auto;
                self.advance(1)?;
            }
            outcome => outcome?,
        }
        // A tree is counted only where it has changed.
        let (work, bytes) = (self.core.work() - before, self.core.cells().memory());
        Ok(if self.core.is_tree() { 3 * work } else { work + (bytes / BYTES_COUNTED_PER_WORK) as u64 })
    }

    /// Bisects for a generation at which `is_so` turns true, given that it is true at `end`.
    ///
    /// The result is this generation, or one that follows a generation at which `is_so` is false. This moment
    /// moves up towards it.
    pub(crate) fn bisect(
        &mut self,
        mut end: u64,
        mut is_so: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<u64> {
        if is_so(self)? {
            return Ok(self.generation);
        }
        while end - self.generation > 1 {
            let mut probe = self.clone();
            // `end` may be very far off, so a probe goes no further than doubles the run.
            probe.advance(((end - self.generation) / 2).min(self.generation.max(FIRST_PROBE)))?;
            if is_so(&probe)? {
                end = probe.generation;
            } else {
                *self = probe;
            }
        }
        Ok(end)
    }
}
