//! Copies for work that runs a pattern several times within one memory limit, and what running them has cost.

use super::{Engine, Settings, Universe, selection::Engines};
use crate::{
    base::{ErrorKind, MemoryLimit, Rect, Result},
    cell_set::Motion,
    tree::{SetSink, Source},
};

/// A standard copy starts on tiles if it has no more cells than this, and otherwise as a tree.
const FEW_CELLS: u64 = 20_000;

/// About what tiles take for each occupied leaf of a tree.
const TILE_BYTES_PER_LEAF: f64 = 600.0;

/// A tree that is this many times smaller than its tiles is so regular that even its single steps are faster.
const MOST_INFLATION: f64 = 64.0;

/// Counting the cells of tiles passes over this many of their bytes for each unit of work.
const BYTES_COUNTED_PER_WORK: usize = 32;

impl Universe {
    /// The work that advancing has taken, in the units of a [`Meter`](crate::base::Meter).
    pub(crate) fn work(&self) -> u64 {
        self.work.total()
    }

    /// As [`copy_within`](Self::copy_within), in a form that depends on the cells alone and not on their engine.
    pub(crate) fn standard_copy(&self, memory: MemoryLimit) -> Result<Self> {
        if self.population() > FEW_CELLS {
            return self.copy_as_tree(memory);
        }
        let empty = self.emptied(memory, Engine::Auto);
        let mut sink = SetSink::new(MemoryLimit(usize::MAX));
        self.source().pour(&mut sink)?;
        empty.with_blocks(&self.rule, false, |visit| sink.cells.blocks(Rect::ALL, visit))?.copy_within(memory)
    }

    /// The same cells, rule and generation under another memory limit, without notes, remembered futures or a pinned
    /// engine.
    ///
    /// Cells that would crowd the new limit become a tree, which is the most compact form. The copy's
    /// [`work`](Self::work) is the same on every run, so a verdict may depend on it.
    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        if self.is_tree() || self.memory() > memory.0 / 2 {
            return self.copy_as_tree(memory);
        }
        let empty = self.emptied(memory, Engine::Auto);
        empty.with_blocks(&self.rule, self.is_set(), |visit| self.source().blocks(Rect::ALL, visit))
    }

    fn copy_as_tree(&self, memory: MemoryLimit) -> Result<Self> {
        let tree = match self.source().as_tree() {
            Some(tree) => tree.moved(Motion::default(), memory, &mut self.meter())?,
            None => self.tree_of(self, memory)?,
        };
        self.emptied(memory, Engine::Auto).with_tree(&self.rule, tree)
    }

    /// Pins a copy to tiles, if they fit and suit [counted steps](Self::counted_step). The automatic choice weighs the
    /// steps alone, and so overrates HashLife for those.
    pub(crate) fn prefer_tiles(&mut self) -> Result<()> {
        let suits = self.source().as_tree().is_none_or(|tree| {
            let bytes = tree.occupied_leaves().to_f64() * TILE_BYTES_PER_LEAF;
            bytes <= (MOST_INFLATION * self.memory() as f64).min(self.settings.memory.0 as f64 / 2.0)
        });
        let empty = self.emptied(self.settings.memory, Engine::Tiled);
        match suits
            .then(|| empty.with_blocks(&self.rule, false, |visit| self.source().blocks(Rect::ALL, visit)))
        {
            Some(Ok(tiles)) => *self = tiles,
            Some(Err(error)) if error.kind() != ErrorKind::MemoryLimit => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// Takes one step, and returns about the work of that and of counting the cells after it. Tiles that no longer
    /// fit are unpinned.
    pub(crate) fn counted_step(&mut self) -> Result<u64> {
        let before = self.work();
        match self.step() {
            // A step that fails has changed nothing.
            Err(error) if self.settings.engine != Engine::Auto && error.kind() == ErrorKind::MemoryLimit => {
                self.settings.engine = Engine::Auto;
                self.step()?;
            }
            outcome => outcome?,
        }
        // A tree is counted only where it has changed.
        let (work, bytes) = (self.work() - before, self.engines.cells().memory());
        Ok(if self.is_tree() { 3 * work } else { work + (bytes / BYTES_COUNTED_PER_WORK) as u64 })
    }

    /// Asks the monitor whether to go on with a copy that is `generations` further, and holds `memory` bytes.
    pub(crate) fn poll_ahead(&self, generations: u64, memory: usize) -> Result<()> {
        if self.settings.monitor.is_none() {
            return Ok(());
        }
        self.settings.report(&(&self.generation + &generations.into()), memory, self.engine(), None)
    }

    /// The same rule, generation and monitor, with no cells.
    fn emptied(&self, memory: MemoryLimit, engine: Engine) -> Self {
        let settings = Settings { memory, engine, is_repeatable: true, ..self.settings.clone() };
        let engines = Engines::from_set(Default::default(), &settings);
        Self { generation: self.generation(), ..Self::from_parts(engines, self.rule.clone(), settings) }
    }
}
