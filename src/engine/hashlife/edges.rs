//! Bounded grids on an engine that knows only the plane.
//!
//! While the pattern is far from the edges, a step may be as long as that distance. Near a dead edge a step
//! is one generation, and what is born outside is removed. Near a seam the cells from across it are copied
//! in first, and the step is as long as the copies are deep. If the rule notices that a seam mirrors or turns
//! them, that too is one generation.

use super::{FIRST_STEP, Halt};
use crate::{
    base::{Error, Meter, Result},
    cell_set::{Motion, Symmetry},
    rule::{Grid, Piece, Rule},
    tree::{Block, Patches, Quadtree, Source},
};

/// The length of a step, and what must be done around it.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub(super) exponent: u32,
    /// The grid, if the step can reach its edges.
    edges: Option<Grid>,
}

/// The longest step of at most 2^`most` generations that the edges allow.
pub(super) fn plan(tree: &Quadtree, rule: &Rule, most: u32) -> Result<Plan> {
    let (grid, free) = (rule.grid(), |exponent| Ok(Plan { exponent, edges: None }));
    if grid == Grid::PLANE {
        return free(most);
    }
    let (Some(live), area) = (tree.bounds()?, grid.area()) else { return free(most) };
    let axes = [
        (grid.width(), live.left().abs_diff(area.left()).min(live.right().abs_diff(area.right()))),
        (grid.height(), live.top().abs_diff(area.top()).min(live.bottom().abs_diff(area.bottom()))),
    ];
    let side = axes.iter().map(|axis| axis.0).filter(|&side| side != 0).min().unwrap_or(u64::MAX);
    // An unbounded axis ends where coordinates do.
    let gap = axes[0].1.min(axes[1].1);
    let near =
        most.min(if grid.wraps() && rule.is_blind_to_seams() { side.ilog2().min(FIRST_STEP) } else { 0 });
    match gap.checked_ilog2() {
        Some(far) if far >= near => free(far.min(most)),
        // The margin is tidied by coordinates, so it must have them along an unbounded axis too.
        _ if axes.iter().any(|&(side, gap)| side == 0 && gap < 1 << near) => Err(Error::beyond_i64()),
        _ => Ok(Plan { exponent: near, edges: Some(grid) }),
    }
}

impl Plan {
    /// Surrounds the grid with what lies across its seams, as deep as the step is long.
    pub(super) fn prepare(self, tree: &mut Quadtree, meter: &Meter<'_>) -> Result<(), Halt> {
        let Some(grid) = self.edges.filter(|grid| grid.wraps()) else { return Ok(()) };
        let mut images = collect(tree, grid.seams(1 << self.exponent), meter)?;
        Ok(images.apply(tree, |old, image| old | image)?)
    }

    /// Removes whatever is outside the grid after the step, which may have doubled the margin's depth.
    pub(super) fn finish(self, tree: &mut Quadtree, meter: &Meter<'_>) -> Result<(), Halt> {
        let Some(grid) = self.edges else { return Ok(()) };
        let in_place = |area| Piece { area, source: area, turn: Symmetry::Identity };
        let mut strays = collect(tree, grid.margin(2 << self.exponent).map(in_place), meter)?;
        Ok(strays.apply(tree, |old, stray| old & !stray)?)
    }
}

/// The live cells of each piece's source, as they are seen in its area.
fn collect(tree: &Quadtree, pieces: impl IntoIterator<Item = Piece>, meter: &Meter<'_>) -> Result<Patches> {
    const WORK_PER_PATCH: u64 = 1000;
    /// The patches may take this share of the memory limit, since applying them stores a leaf and a path for each.
    const SHARE_OF_MEMORY: usize = 8;
    let mut patches = Patches::default();
    for piece in pieces {
        meter.spend(WORK_PER_PATCH, tree.store.memory())?;
        tree.blocks(piece.source, &mut |block| {
            add_image(&mut patches, block, &piece)?;
            tree.store.limit.check(SHARE_OF_MEMORY * patches.memory())?;
            meter.spend(WORK_PER_PATCH, tree.store.memory())
        })?;
    }
    Ok(patches)
}

fn add_image(patches: &mut Patches, block: Block<'_>, piece: &Piece) -> Result<()> {
    if piece.turn == Symmetry::Identity {
        let (x, y) = piece.image_of((block.x, block.y));
        return patches.add(Block { x, y, ..block });
    }
    let motion = Motion::placing(piece.source, piece.turn.inverse(), (piece.area.left(), piece.area.top()));
    block.visit_moved(motion, &mut |image| patches.add(image))
}
