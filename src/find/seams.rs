//! The matches that reach across the joined edges of a grid.
//!
//! The scan takes everything off the board for dead. So near a seam it misses some matches and mistakes others,
//! and there each live cell is tried again as a cell of each shape.

use super::{
    Match,
    shapes::{NeedleShapes, Shape},
};
use crate::{
    base::{Budget, Cell, FastSet, MemoryLimit, Point, Rect, Result},
    cell_set::CellSet,
    engine::Core,
    rule::Edges,
};

/// The work of trying one shape at one cell, where most fail after a few look-ups.
const WORK_PER_TRY: u64 = 100;

/// How the matches on a grid differ from those on the plane.
#[derive(Default)]
pub(super) struct Corrections {
    pub(super) missed: Vec<Match>,
    pub(super) mistaken: FastSet<Match>,
}

impl Corrections {
    pub(super) fn on<'a>(core: &Core, shapes: &'a NeedleShapes, budget: &Budget) -> Result<Self> {
        let mut corrections = Self::default();
        let grid = core.rule().grid();
        if !grid.wraps() {
            return Ok(corrections);
        }
        let board = grid.area();
        let on_plane = |(x, y): Point| Some((x.try_into().ok()?, y.try_into().ok()?));
        let on_grid = |point| grid.fold_wide(point);
        let is_clear_of_seams = |bounds: Rect| {
            let across = grid.width() == 0 || bounds.left() > board.left() && bounds.right() < board.right();
            across && (grid.height() == 0 || bounds.top() > board.top() && bounds.bottom() < board.bottom())
        };
        // Seen from either side of a seam that mirrors, a match's first cell may be on the other side.
        let most_anchors = if grid.edges() == Edges::Twisted { usize::MAX } else { 1 };
        let anchors =
            |shape: &'a Shape| shape.alive.iter().take(most_anchors).map(move |anchor| (shape, anchor));
        let mut seen: FastSet<CellSet> = FastSet::default();
        let near_seams = cells_near_seams(core, shapes.longest_side, budget.memory)?;
        let meter = core.meter(budget);
        for (x, y) in near_seams.sorted() {
            for (shape, anchor) in shapes.all.iter().flat_map(anchors) {
                meter.spend(WORK_PER_TRY, 0)?;
                let position = x.checked_sub(anchor.0).zip(y.checked_sub(anchor.1));
                let Some(found) = position.and_then(|position| shape.at(position).ok()) else { continue };
                if is_clear_of_seams(found.bounds) {
                    continue;
                }
                if matched_cells(core, shape, found.position(), on_plane).is_some() {
                    corrections.mistaken.insert(found);
                }
                // A needle in several pieces can have the same cells as a match that is clear of the seams.
                let is_new = |cells: &CellSet| {
                    !(cells.bounds().is_some_and(is_clear_of_seams) && shapes.include(cells))
                };
                let cells = matched_cells(core, shape, found.position(), on_grid).filter(is_new);
                if cells.is_some_and(|cells| seen.insert(cells)) {
                    corrections.missed.push(found);
                }
            }
        }
        Ok(corrections)
    }
}

/// The live cells that are at most `reach` cells from a joined edge.
fn cells_near_seams(core: &Core, reach: u64, memory: MemoryLimit) -> Result<CellSet> {
    let grid = core.rule().grid();
    let (board, reach) = (grid.area(), reach as i64);
    let (left, top, right, bottom) = (board.left(), board.top(), board.right(), board.bottom());
    let mut cells = CellSet::new();
    if grid.width() != 0 {
        cells |= core.cells_in(Rect::new((left, top), (left + reach, bottom)), memory)?;
        cells |= core.cells_in(Rect::new((right - reach, top), (right, bottom)), memory)?;
    }
    if grid.height() != 0 {
        cells |= core.cells_in(Rect::new((left, top), (right, top + reach)), memory)?;
        cells |= core.cells_in(Rect::new((left, bottom - reach), (right, bottom)), memory)?;
    }
    Ok(cells)
}

/// The cells of `shape` at `position`, if it matches there. `locate` gives the cell that a point stands for.
fn matched_cells(
    core: &Core,
    shape: &Shape,
    position: Cell,
    locate: impl Fn(Point) -> Option<Cell>,
) -> Option<CellSet> {
    let live_cell = |&(x, y): &Cell| {
        let point = (i128::from(position.0) + i128::from(x), i128::from(position.1) + i128::from(y));
        locate(point).filter(|&cell| core.get(cell))
    };
    if !shape.alive.iter().all(|cell| live_cell(cell).is_some())
        || shape.border.iter().any(|cell| live_cell(cell).is_some())
    {
        return None;
    }
    // On a grid that is smaller than the needle, two of its cells can fall on one.
    Some(shape.alive.iter().filter_map(live_cell).collect::<CellSet>())
        .filter(|cells| cells.len() == shape.alive.len())
}
