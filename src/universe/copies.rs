//! Copies for work that runs a pattern several times within one memory limit, and what running them has cost.

use super::{Engine, Settings, Universe, selection::Engines};
use crate::{
    budget::MemoryLimit,
    cell_set::{CellSet, Motion},
    error::Result,
    geometry::Rect,
};

/// About what tiles take for each occupied leaf of a tree.
const TILE_BYTES_PER_LEAF: f64 = 600.0;

/// A tree that is this many times smaller than its tiles is so regular that even its single steps are faster.
const MOST_INFLATION: f64 = 64.0;

/// Counting the cells of tiles passes over this many of their bytes for each unit of work.
const BYTES_COUNTED_PER_WORK: usize = 32;

impl Universe {
    /// The work that advancing has taken, in the units of a [`Meter`](crate::budget::Meter).
    pub(crate) fn work(&self) -> u64 {
        self.work.total()
    }

    /// The same cells, rule and generation under another memory limit, without notes or remembered futures.
    ///
    /// Cells that would crowd the new limit become a tree, which is the most compact form, even if an engine
    /// was pinned. The copy's [`work`](Self::work) is the same on every run, so a verdict may depend on it.
    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        let is_crowded = !self.is_tree() && self.memory() > memory.0 / 2;
        let engine = if is_crowded { Engine::Auto } else { self.settings.engine };
        let empty = self.emptied(memory, engine);
        if let Some(tree) = self.source().as_tree() {
            empty.with_tree(&self.rule, self.metered(|meter| tree.moved(Motion::default(), memory, meter))?)
        } else if is_crowded {
            empty.with_tree(&self.rule, self.tree_of(self, memory)?)
        } else {
            empty.with_blocks(&self.rule, self.is_set(), |visit| self.source().blocks(Rect::ALL, visit))
        }
    }

    /// About the work of counting the cells after a step that took `step_work`. A tree is counted only where it
    /// has changed.
    pub(crate) fn counting_work(&self, step_work: u64) -> u64 {
        if self.is_tree() {
            2 * step_work
        } else {
            (self.engines.cells().memory() / BYTES_COUNTED_PER_WORK) as u64
        }
    }

    /// A copy that is pinned to tiles, if the engine is free to choose and tiles suit single steps that are each
    /// counted. The automatic choice times the steps alone, and so overrates HashLife for those.
    pub(crate) fn pinned_to_tiles(&self) -> Result<Option<Self>> {
        let suits = self.source().as_tree().is_none_or(|tree| {
            let bytes = tree.occupied_leaves().to_f64() * TILE_BYTES_PER_LEAF;
            bytes <= (MOST_INFLATION * self.memory() as f64).min(self.settings.memory.0 as f64 / 2.0)
        });
        if self.settings.engine != Engine::Auto || !suits {
            return Ok(None);
        }
        let empty = self.emptied(self.settings.memory, Engine::Tiled);
        empty.with_blocks(&self.rule, false, |visit| self.source().blocks(Rect::ALL, visit)).map(Some)
    }

    /// Lets the engine be chosen automatically from now on.
    pub(crate) fn unpin(&mut self) {
        self.settings.engine = Engine::Auto;
    }

    /// The same rule, generation and monitor, with no cells.
    fn emptied(&self, memory: MemoryLimit, engine: Engine) -> Self {
        let settings = Settings { memory, engine, is_repeatable: true, ..self.settings.clone() };
        let engines = Engines::from_set(CellSet::new(), &settings);
        Self { generation: self.generation(), ..Self::from_parts(engines, self.rule.clone(), settings) }
    }
}
