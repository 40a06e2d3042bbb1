//! The quadtree as a source and as a sink.

use super::{Block, Sink, Source};
use crate::{
    budget::MemoryLimit,
    cell_set::{Key, KeyMap},
    count::Count,
    error::Result,
    geometry::Rect,
    quadtree::{Full, LEAF_LEVEL, Patch, Quadtree, Square, locate},
};

impl Source for Quadtree {
    fn population(&self) -> Count {
        Quadtree::population(self)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Quadtree::bounds(self)
    }

    fn blocks(&self, area: Rect, visit: &mut dyn FnMut(Block<'_>) -> Result<()>) -> Result<()> {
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
fn visit_band(
    tree: &Quadtree,
    band: &[Square],
    area: Rect,
    visit: &mut dyn FnMut(Block<'_>) -> Result<()>,
) -> Result<()> {
    if band.first().is_none_or(|square| square.level == LEAF_LEVEL) {
        return band.iter().try_for_each(|leaf| {
            Block::visit_clipped(
                (leaf.left, leaf.top),
                &tree.store.cells(leaf.id).map(u64::from),
                area,
                visit,
            )
        });
    }
    for half in [0, 2] {
        let quarters = band.iter().flat_map(|&square| tree.split(square).into_iter().skip(half).take(2));
        let thinner: Vec<Square> = quarters.filter(|square| square.meets(area)).collect();
        tree.store.limit.check(4 * size_of_val(thinner.as_slice()))?;
        visit_band(tree, &thinner, area, visit)?;
    }
    Ok(())
}

/// Blocks cut into leaves, to be added to a tree all at once so that few paths are rebuilt.
#[derive(Default)]
pub(crate) struct Patches {
    patches: Vec<Patch>,
    positions: KeyMap<usize>,
}

impl Patches {
    pub(crate) fn add(&mut self, block: Block<'_>) {
        let (mut top, mut rest) = (i128::from(block.y), block.rows);
        while !rest.is_empty() {
            let ((left, y), shift, first) = locate(block.x.into(), top);
            let (rows, below) = rest.split_at(rest.len().min(32 - first));
            for across in 0..3 {
                let part = |row: &u64| (u128::from(*row) << shift >> (32 * across)) as u32;
                if part(&rows.iter().fold(0, |all, row| all | row)) != 0 {
                    let place = (left + across, y);
                    let position = *self.positions.entry(Key(place)).or_insert_with(|| {
                        self.patches.push((place, [0; 32]));
                        self.patches.len() - 1
                    });
                    let cells = &mut self.patches[position].1[first..];
                    cells.iter_mut().zip(rows).for_each(|(cells, row)| *cells |= part(row));
                }
            }
            (top, rest) = (top + rows.len() as i128, below);
        }
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(self.patches.as_slice())
    }

    /// Replaces each patched row of `tree` by `combine(old, new)`, and starts afresh.
    pub(crate) fn apply(&mut self, tree: &mut Quadtree, combine: fn(u32, u32) -> u32) -> Result<(), Full> {
        tree.patch(&self.patches, combine)?;
        self.patches.clear();
        self.positions.clear();
        Ok(())
    }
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
            patches.apply(tree, |old, new| old | new).map_err(|Full| tree.store.limit.exceeded())
        })
    }
}

impl Sink for TreeSink {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        self.patches.add(block);
        if self.patches.memory() > 2 << 20 { self.flush() } else { Ok(()) }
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
