//! Bounded grids on an engine that knows only the plane.
//!
//! While the pattern is far from the edges, a step may be as long as that distance. Near a dead edge a step
//! is one generation, and what is born outside is removed. Near a seam the cells from across it are copied
//! in first.

use super::{FIRST_STEP, Halt};
use crate::{
    budget::Meter,
    error::{Error, Result},
    geometry::Rect,
    quadtree::Quadtree,
    rule::{Edges, Grid},
    transfer::{Block, Patches, Source},
};

/// The length of a step, and what must be done around it.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) exponent: u32,
    /// The grid, if the step can reach its edges.
    edges: Option<Grid>,
}

/// The longest step of at most 2^`most` generations that the edges allow.
pub(super) fn plan(tree: &Quadtree, grid: Grid, most: u32) -> Result<Plan> {
    let free = |exponent| Ok(Plan { exponent, edges: None });
    if grid == Grid::PLANE {
        return free(most);
    }
    let (Some(live), area) = (tree.bounds()?, grid.area()) else { return free(most) };
    let axes = [
        (grid.width(), live.left().abs_diff(area.left()).min(live.right().abs_diff(area.right()))),
        (grid.height(), live.top().abs_diff(area.top()).min(live.bottom().abs_diff(area.bottom()))),
    ];
    let bounded = axes.into_iter().filter(|&(side, _)| side != 0);
    let (side, gap) =
        bounded.fold((u64::MAX, u64::MAX), |least, axis| (least.0.min(axis.0), least.1.min(axis.1)));
    let near = most.min(if grid.edges() == Edges::Wrap { side.ilog2().min(FIRST_STEP) } else { 0 });
    match gap.checked_ilog2() {
        Some(far) if far >= near => free(far.min(most)),
        // The margin is tidied by coordinates, so it must have them along an unbounded axis too.
        _ if axes.iter().any(|&(side, gap)| side == 0 && gap < 1 << near) => Err(Error::beyond_i64()),
        _ => Ok(Plan { exponent: near, edges: Some(grid) }),
    }
}

impl Plan {
    /// Surrounds a torus with copies of its opposite sides, as wide as the step is long.
    pub(super) fn prepare(self, tree: &mut Quadtree, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let Some(grid) = self.edges.filter(|grid| grid.edges() == Edges::Wrap) else { return Ok(()) };
        patch_margin(tree, grid, 1 << self.exponent, Margin::Wrapped, meter)
    }

    /// Removes whatever is outside the grid after the step.
    pub(super) fn finish(self, tree: &mut Quadtree, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let Some(grid) = self.edges else { return Ok(()) };
        patch_margin(tree, grid, 2 << self.exponent, Margin::Dead, meter)
    }
}

/// What the cells around the grid should be.
#[derive(Clone, Copy, PartialEq)]
enum Margin {
    /// Copies of the cells on the opposite side.
    Wrapped,
    Dead,
}

/// Makes the eight parts of a ring around the grid, `margin` cells wide, what is `wanted`.
fn patch_margin(
    tree: &mut Quadtree,
    grid: Grid,
    margin: i64,
    wanted: Margin,
    meter: &mut Meter<'_>,
) -> Result<(), Halt> {
    const WORK_A_PATCH: u64 = 1000;
    let area = grid.area();
    // For each part of an axis: the span to read, and how far its cells move.
    let parts = |first: i64, last: i64, side: u64| {
        let mut parts: Vec<((i64, i64), i64)> = vec![((first, last), 0)];
        if side != 0 {
            let shift = if wanted == Margin::Wrapped { side as i64 } else { 0 };
            parts.push(((first - margin + shift, first - 1 + shift), -shift));
            parts.push(((last + 1 - shift, last + margin - shift), shift));
        }
        parts
    };
    let (across, down) =
        (parts(area.left(), area.right(), grid.width()), parts(area.top(), area.bottom(), grid.height()));
    let mut patches = Patches::default();
    let all = down.iter().flat_map(|row| across.iter().map(move |column| (*column, *row)));
    for (((left, right), dx), ((top, bottom), dy)) in all.skip(1) {
        meter.spend(WORK_A_PATCH, tree.store.memory())?;
        tree.blocks(Rect::new((left, top), (right, bottom)), &mut |block| {
            patches.add(Block { x: block.x + dx, y: block.y + dy, ..block });
            tree.store.limit.check(8 * patches.memory())?;
            meter.spend(WORK_A_PATCH, tree.store.memory())
        })?;
    }
    Ok(match wanted {
        Margin::Wrapped => patches.apply(tree, |old, copied| old | copied),
        Margin::Dead => patches.apply(tree, |old, found| old & !found),
    }?)
}
