//! The quadtree as a source and as a sink.

use super::{Block, Patches, Sink, Source, Visitor};
use crate::{
    base::{Count, Grow, MemoryLimit, Rect, Result},
    tree::{Full, LEAF_LEVEL, Patch, Quadtree, Square},
};

/// The patches that are gathered before the tree takes them: enough to share most paths, and few enough to stay
/// in the processor's cache.
const PATCH_BYTES: usize = 2 << 20;

impl Source for Quadtree {
    fn population(&self) -> Count {
        Quadtree::population(self)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Quadtree::bounds(self)
    }

    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()> {
        for half in self.addressed().chunks(2) {
            let band: Vec<Square> = half.iter().copied().filter(|square| square.meets(area)).collect();
            visit_band(self, &band, area, visit)?;
        }
        Ok(())
    }

    fn as_tree(&self) -> Option<&Quadtree> {
        Some(self)
    }
}

/// Visits a row of squares of one level: all their northern halves, and then all their southern ones.
fn visit_band(tree: &Quadtree, band: &[Square], area: Rect, visit: Visitor<'_>) -> Result<()> {
    if band.first().is_none_or(|square| square.level == LEAF_LEVEL) {
        return band.iter().try_for_each(|leaf| {
            let rows = tree.store.cells(leaf.id).map(u64::from);
            Block::visit_clipped((leaf.left, leaf.top), &rows, area, visit)
        });
    }
    for half in [0, 2] {
        let quarters = band.iter().flat_map(|&square| tree.split(square).into_iter().skip(half).take(2));
        let mut thinner = Vec::new();
        thinner.make_room(2 * band.len())?;
        thinner.extend(quarters.filter(|square| square.meets(area)));
        tree.store.limit.check(4 * size_of_val(thinner.as_slice()))?;
        visit_band(tree, &thinner, area, visit)?;
    }
    Ok(())
}

/// Fills a tree, within a memory limit.
pub(crate) struct TreeSink {
    tree: Quadtree,
    patches: Patches,
}

impl TreeSink {
    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self { tree: Quadtree::new(limit), patches: Patches::default() }
    }

    pub(crate) fn memory(&self) -> usize {
        self.tree.store.memory() + self.patches.memory()
    }

    pub(crate) fn finish(mut self) -> Result<Quadtree> {
        self.flush()?;
        Ok(self.tree)
    }

    /// Leaves that were patched again are garbage, which is worth collecting before giving up.
    fn flush(&mut self) -> Result<()> {
        let Self { tree, patches } = self;
        patches.apply(tree, |old, new| old | new).or_else(|Full| {
            tree.shed();
            patches.apply(tree, |old, new| old | new).map_err(|Full| tree.store.out_of_room())
        })
    }
}

impl Sink for TreeSink {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        self.patches.add(block)?;
        if self.patches.memory() > PATCH_BYTES { self.flush() } else { Ok(()) }
    }

    /// The tree shares equal leaves, but takes them one by one. Refusing what would not fit unshared keeps a
    /// run of 10^12 cells from taking hours.
    fn expect(&self, _cells: u64, squares: u64) -> Result<()> {
        let squares = usize::try_from(squares).unwrap_or(usize::MAX);
        self.tree.store.limit.check(squares.saturating_mul(2 * size_of::<Patch>()))
    }

    fn tree(&mut self, tree: Quadtree) -> Result<()> {
        self.tree = tree;
        Ok(())
    }
}
