//! The search for a board that comes back moved, on a grid whose every place is like every other along the move.
//!
//! Brent's method runs on the population, which a move does not change. Where that matches, the cells are listed
//! and tried against the earlier ones.

use super::{Brent, Cycle, Look};
use crate::{
    base::{Cell, Count, Rect, Result},
    cell_set::{CellSet, Symmetry},
    rule::Grid,
    tree::SetSink,
};

/// The work of a comparison, for a board of no size and for each live cell.
const WORK_PER_COMPARISON: u64 = 1000;
const WORK_PER_CELL: u64 = 100;

/// The run does this many times that work between two samples, so that the search slows it by little.
const SPACING: u64 = 32;

/// A comparison is given up after this many look-ups for each cell. A wrong shift usually fails at the first.
const LOOKUPS_PER_CELL: usize = 16;

#[derive(Clone)]
struct Earlier {
    generation: Count,
    population: Count,
    /// Chaos seldom repeats a population, so the cells are not listed before it has.
    cells: Option<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub(super) struct ShiftedSearch {
    brent: Brent<Earlier>,
    /// The work at which the next sample is taken.
    due: u64,
}

impl ShiftedSearch {
    /// Looks at the board if it is time to, and returns a cycle once it is proved.
    pub(super) fn observe(&mut self, board: &Look<'_>) -> Option<Cycle> {
        if board.work < self.due {
            return None;
        }
        if !allows_moves(board.grid) {
            self.due = u64::MAX;
            return None;
        }
        let population = board.cells.source().population();
        let work = WORK_PER_CELL.saturating_mul(population.to_u64()?).saturating_add(WORK_PER_COMPARISON);
        self.due = board.work.saturating_add(work.saturating_mul(SPACING));
        let generation = board.generation.clone();
        let mut now = Earlier { generation, population, cells: None };
        if let Some(earlier) = self.brent.kept.as_mut().filter(|kept| kept.population == now.population) {
            let set = live_cells(board).ok()?;
            now.cells = Some(set.iter().collect());
            match &earlier.cells {
                None => earlier.clone_from(&now),
                Some(cells) => {
                    if let Some(shift) = find_shift(cells, &set, board.grid) {
                        return Some(Cycle { period: board.since(&earlier.generation), shift });
                    }
                }
            }
        }
        self.brent.offer(|| Ok::<_, ()>(now)).ok();
        None
    }
}

/// Whether any move takes the grid to itself: it has no seam that mirrors, and an axis without dead edges.
fn allows_moves(grid: Grid) -> bool {
    (grid.wraps() || !grid.is_finite()) && grid.turns().into_iter().all(|turn| turn == Symmetry::Identity)
}

fn live_cells(board: &Look<'_>) -> Result<CellSet> {
    SetSink::collect(board.cells.source(), board.room_for_copy())
}

/// The cell of the board that is `shift` from `cell`, unless that is past a dead edge or beyond `i64`.
fn moved(cell: Cell, shift: Cell, grid: Grid) -> Option<Cell> {
    grid.fold_wide((i128::from(cell.0) + i128::from(shift.0), i128::from(cell.1) + i128::from(shift.1)))
}

/// A shift that takes the grid to itself and the cells of `before` to those of `after`, which are as many.
fn find_shift(before: &[Cell], after: &CellSet, grid: Grid) -> Option<Cell> {
    let &first = before.first()?;
    let (mut lookups, mut last_miss) = (LOOKUPS_PER_CELL * before.len(), first);
    // The first cell must go to some cell, which gives the shifts to try.
    let shifts = after.iter().filter_map(|(x, y)| Some((x.checked_sub(first.0)?, y.checked_sub(first.1)?)));
    let keeps_dead_edges =
        |&(dx, dy): &Cell| grid.wraps() || (dx == 0 || grid.width() == 0) && (dy == 0 || grid.height() == 0);
    for shift in shifts.filter(keeps_dead_edges) {
        // On a nearly regular board few cells tell shifts apart, so the one that did last time goes first.
        let mut cells = std::iter::once(last_miss).chain(before.iter().copied()).enumerate();
        let is_missed = |cell| !moved(cell, shift, grid).is_some_and(|cell| after.contains(cell));
        let Some((tried, miss)) = cells.find(|&(_, cell)| is_missed(cell)) else { return Some(shift) };
        (lookups, last_miss) = (lookups.checked_sub(tried + 1)?, miss);
    }
    None
}

/// Moves the board by `shift` up to `times` times. Returns how often it could, and if at all then the cells.
pub(super) fn travel(board: &Look<'_>, shift: Cell, times: Count) -> Result<(Count, Option<Vec<Cell>>)> {
    let (cells, grid) = (live_cells(board)?, board.grid);
    let most = cells.bounds().and_then(|bounds| moves_within_i64(bounds, shift, grid));
    let times = most.map_or(times.clone(), |most| times.min(most.into()));
    // Doubling and adding, folded at each turn, keeps the product within 64 bits.
    let total = (0..times.0.bits()).rev().try_fold((0, 0), |total, bit| {
        let doubled = moved(total, total, grid)?;
        if times.0.bit(bit) { moved(doubled, shift, grid) } else { Some(doubled) }
    });
    let cells = total
        .filter(|_| times != 0)
        .and_then(|total| cells.iter().map(|cell| moved(cell, total, grid)).collect::<Option<Vec<_>>>());
    Ok((if cells.is_some() { times } else { Count::default() }, cells))
}

/// How often cells within `bounds` can move by `shift` along a tube, if there is an end to that.
fn moves_within_i64(bounds: Rect, shift: Cell, grid: Grid) -> Option<u64> {
    let (step, first, last) = match (grid.width(), grid.height()) {
        (0, _) => (shift.0, bounds.left(), bounds.right()),
        (_, 0) => (shift.1, bounds.top(), bounds.bottom()),
        _ => return None,
    };
    let room = if step > 0 { i64::MAX.abs_diff(last) } else { first.abs_diff(i64::MIN) };
    room.min(i64::MAX as u64).checked_div(step.unsigned_abs())
}
