//! Making one core from another: the same generation, with other cells.

use std::borrow::Cow;

use super::Core;
use crate::{
    base::{Budget, Engine, Rect, Result, Share},
    cell_set::{CellSet, Motion},
    engine::loader::WORK_PER_BLOCK,
    rule::{Grid, Rule},
    tree::{Patches, Quadtree, SetSink, Sink, TreeSink, Visitor},
};

impl Core {
    /// Visits the blocks of `area` while polling the monitor.
    pub(crate) fn blocks(&self, area: Rect, budget: &Budget, visit: Visitor<'_>) -> Result<()> {
        self.watch(|visit| self.source().blocks(area, visit), budget, visit)
    }

    /// Hands the blocks that `supply` gives on to `visit`, while polling the monitor.
    fn watch(
        &self,
        supply: impl FnOnce(Visitor<'_>) -> Result<()>,
        budget: &Budget,
        visit: Visitor<'_>,
    ) -> Result<()> {
        let (meter, memory) = (self.meter(budget), self.cells().memory());
        supply(&mut |block| {
            visit(block)?;
            meter.spend(WORK_PER_BLOCK, memory)
        })
    }

    /// The same cells in a new engine, without what the old one has learned. Cells that would crowd the budget become a
    /// tree, which is the most compact form.
    pub(crate) fn copy(&self, budget: &Budget) -> Result<Self> {
        if self.is_tree() || self.memory() > budget.memory.share(Share::ONE_OF_TWO).0 {
            return self.copy_as_tree(budget);
        }
        self.moved(Motion::default(), &self.rule, budget)
    }

    pub(crate) fn copy_as_tree(&self, budget: &Budget) -> Result<Self> {
        let tree = match self.source().as_tree() {
            Some(tree) => tree.moved(Motion::default(), &self.meter(budget))?,
            None => self.to_tree(budget)?,
        };
        self.with_tree(&self.rule, budget, tree)
    }

    /// This generation under `rule`, with the cells of `tree`, which lie on its grid.
    pub(super) fn with_tree(&self, rule: &Rule, budget: &Budget, tree: Quadtree) -> Result<Self> {
        Ok(self.hand_on_to(Self::load(rule.clone(), budget, |sink| sink.tree(tree))?.0))
    }

    /// This generation under `rule`, with the blocks that `supply` gives, which lie on its grid.
    ///
    /// The cells of a set may be too far apart for tiles, so what comes from one is first gathered as a set.
    pub(crate) fn with_blocks(
        &self,
        rule: &Rule,
        budget: &Budget,
        supply: impl FnOnce(Visitor<'_>) -> Result<()>,
    ) -> Result<Self> {
        let fill = |sink: &mut dyn Sink| self.watch(supply, budget, &mut |block| sink.block(block));
        if self.engine() != Engine::Sparse || budget.engine != Engine::Auto {
            return Ok(self.hand_on_to(Self::load(rule.clone(), budget, fill)?.0));
        }
        let mut set = SetSink::new(budget.memory);
        fill(&mut set)?;
        Ok(self.hand_on_to(Self::from_set(rule.clone(), budget, Cow::Owned(set.cells))))
    }

    /// This rule and generation, on the plane and with other `cells`.
    pub(crate) fn on_the_plane_with(&self, cells: &CellSet, budget: &Budget) -> Result<Self> {
        Ok(self.hand_on_to(Self::from_cells(self.rule.on(Grid::PLANE), budget, cells)?))
    }

    pub(super) fn hand_on_to(&self, new: Self) -> Self {
        Self { generation: self.generation.clone(), ..new }
    }

    pub(crate) fn is_tree(&self) -> bool {
        self.source().as_tree().is_some()
    }

    /// The cells as a tree, which is made within `budget` unless they are one.
    pub(crate) fn tree(&self, budget: &Budget) -> Result<Cow<'_, Quadtree>> {
        self.source()
            .as_tree()
            .map_or_else(|| self.to_tree(budget).map(Cow::Owned), |tree| Ok(Cow::Borrowed(tree)))
    }

    fn to_tree(&self, budget: &Budget) -> Result<Quadtree> {
        let mut sink = TreeSink::new(budget.memory);
        self.blocks(Rect::ALL, budget, &mut |block| sink.block(block))?;
        sink.finish()
    }

    /// The cells of this core and of `other`, neither of them a tree, cut along the same lines.
    pub(super) fn patches_with(&self, other: &Self, budget: &Budget) -> Result<(Patches, Patches)> {
        let cut = |core: &Self, taken: usize| -> Result<Patches> {
            let mut patches = Patches::default();
            core.blocks(Rect::ALL, budget, &mut |block| {
                patches.add(block)?;
                budget.memory.check(taken + patches.memory())
            })?;
            Ok(patches)
        };
        let first = cut(self, 0)?;
        let second = cut(other, first.memory())?;
        Ok((first, second))
    }
}
