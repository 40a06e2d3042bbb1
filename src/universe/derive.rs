//! Making one universe from another: the same generation, notes and settings, with other cells.

use std::borrow::Cow;

use super::{Engine, Settings, Universe};
use crate::{
    base::{MemoryLimit, Rect, Result},
    cell_set::CellSet,
    rule::{Grid, Rule},
    tree::{Block, Patches, Quadtree, SetSink, Sink, Source, TreeSink},
};

/// The work of reading a block and writing it somewhere else.
const WORK_PER_BLOCK: u64 = 300;

/// What takes blocks of cells.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Block<'_>) -> Result<()>;

impl Universe {
    /// Runs `supply`, and hands its blocks on to `visit` while polling the monitor.
    pub(super) fn watch_blocks(
        &self,
        supply: impl FnOnce(Visit<'_>) -> Result<()>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (meter, memory) = (self.meter(), self.engines.cells().memory());
        supply(&mut |block| {
            visit(block)?;
            meter.spend(WORK_PER_BLOCK, memory)
        })
    }

    /// This universe with `rule` and the cells of `tree`, which lie on its grid.
    pub(super) fn with_tree(&self, rule: &Rule, tree: Quadtree) -> Result<Self> {
        self.with_cells(rule, |sink| sink.tree(tree))
    }

    /// This universe with `rule` and the blocks that `supply` gives, which lie on its grid.
    ///
    /// If they come `from_sets` they stay in one, since a tile for each of many scattered cells takes far more room.
    pub(super) fn with_blocks(
        &self,
        rule: &Rule,
        from_sets: bool,
        supply: impl FnOnce(Visit<'_>) -> Result<()>,
    ) -> Result<Self> {
        if !from_sets {
            return self.with_cells(rule, |sink| self.watch_blocks(supply, &mut |block| sink.block(block)));
        }
        let mut sink = SetSink::new(self.settings.memory);
        self.watch_blocks(supply, &mut |block| sink.block(block))?;
        let mut set = Self::from_set(Cow::Owned(sink.cells), self.settings.clone());
        set.engines.set_rule(rule, &self.settings)?;
        set.rule = rule.clone();
        Ok(self.hand_on_to(set))
    }

    /// This universe with `cells` in place of its own, on the plane, and on whichever engine suits them.
    pub(crate) fn on_the_plane_with(&self, cells: &CellSet) -> Result<Self> {
        let settings = Settings { engine: Engine::Auto, ..self.settings.clone() };
        let (new, ()) = Self::load(self.rule.on(Grid::PLANE), settings, |sink| cells.pour(sink))?;
        Ok(self.hand_on_to(new))
    }

    fn with_cells(&self, rule: &Rule, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Self> {
        Ok(self.hand_on_to(Self::load(rule.clone(), self.settings.clone(), fill)?.0))
    }

    fn hand_on_to(&self, mut new: Self) -> Self {
        (new.generation, new.provenance) = (self.generation.clone(), self.provenance.clone());
        new
    }

    pub(super) fn is_tree(&self) -> bool {
        self.source().as_tree().is_some()
    }

    pub(super) fn is_set(&self) -> bool {
        self.engines.is_set()
    }

    /// Runs `work` on the cells of `other` as a tree. One that has to be made is held to this universe's memory
    /// limit and monitor.
    pub(crate) fn with_tree_of<T>(
        &self,
        other: &Self,
        work: impl FnOnce(&Quadtree) -> Result<T>,
    ) -> Result<T> {
        match other.source().as_tree() {
            Some(tree) => work(tree),
            None => work(&self.tree_of(other, self.settings.memory)?),
        }
    }

    /// A new tree with the cells of `other`, made within `memory` and under this universe's monitor.
    pub(super) fn tree_of(&self, other: &Self, memory: MemoryLimit) -> Result<Quadtree> {
        let mut sink = TreeSink::new(memory);
        self.watch_blocks(|visit| other.source().blocks(Rect::ALL, visit), &mut |block| sink.block(block))?;
        sink.finish()
    }

    /// The cells of this universe and of `other`, neither of them a tree, cut along the same lines.
    pub(super) fn patches_with(&self, other: &Self) -> Result<(Patches, Patches)> {
        let cut = |universe: &Self, taken: usize| -> Result<Patches> {
            let mut patches = Patches::default();
            self.watch_blocks(|visit| universe.source().blocks(Rect::ALL, visit), &mut |block| {
                patches.add(block)?;
                self.settings.memory.check(taken + patches.memory())
            })?;
            Ok(patches)
        };
        let first = cut(self, 0)?;
        let second = cut(other, first.memory())?;
        Ok((first, second))
    }
}
