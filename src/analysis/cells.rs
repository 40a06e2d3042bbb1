//! Sorted lists of cells, the form in which proofs handle them: equal boards are equal lists.
//!
//! The order is that of the tuple, column by column. Coordinates stay near [`REACH`], so that sums and
//! differences of two of them fit in `i64`.

use super::union_find::UnionFind;
use crate::{
    error::Result,
    geometry::{Cell, Rect},
    rule::Grid,
};

/// The largest coordinate that is read from a board. The largest grid just fits.
pub(super) const REACH: i64 = 1 << 61;

/// Live cells further apart than this, in rows or in columns, share no neighbour.
pub(super) const CONTACT: i64 = 2;

/// Reading or sorting this many cells takes some milliseconds. The monitor is polled between such portions.
pub(super) const CELLS_BETWEEN_POLLS: usize = 1 << 17;

pub(super) fn shifted(cells: &[Cell], (dx, dy): Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

pub(super) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

/// Sorts a list that may be long, and calls `poll` on the way.
pub(super) fn sort_polling<T: Ord>(cells: &mut [T], poll: &impl Fn() -> Result<()>) -> Result<()> {
    if cells.len() <= CELLS_BETWEEN_POLLS {
        cells.sort_unstable();
        return Ok(());
    }
    poll()?;
    if cells.is_sorted() {
        return Ok(());
    }
    let (lower, _, upper) = cells.select_nth_unstable(cells.len() / 2);
    sort_polling(lower, poll)?;
    sort_polling(upper, poll)
}

pub(super) fn holds(cells: &[Cell], cell: Cell) -> bool {
    cells.binary_search(&cell).is_ok()
}

/// Tells whether `cells` hold each cell that it is asked about. The questions must come in order.
pub(super) fn present(mut cells: &[Cell]) -> impl FnMut(Cell) -> bool {
    move |cell| {
        cells = &cells[cells.iter().take_while(|&&other| other < cell).count()..];
        cells.first() == Some(&cell)
    }
}

/// The rows or the columns from one cell to another, whichever are more.
pub(super) fn distance(a: Cell, b: Cell) -> i64 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

pub(super) fn bounds(cells: impl IntoIterator<Item = Cell>) -> Option<Rect> {
    cells.into_iter().map(|cell| Rect::new(cell, cell)).reduce(Rect::union)
}

/// `area` with `margin` more cells on every side.
pub(super) fn grown(area: Rect, margin: i64) -> Rect {
    Rect::new(
        (area.left().saturating_sub(margin), area.top().saturating_sub(margin)),
        (area.right().saturating_add(margin), area.bottom().saturating_add(margin)),
    )
}

/// The classes of the cells' indices under chains of contact. `tick` is called for each cell of each pass.
pub(super) fn clusters(cells: &[Cell], tick: &mut impl FnMut() -> Result<()>) -> Result<UnionFind> {
    let mut clusters = UnionFind::new(cells.len());
    for dx in 0..=CONTACT {
        let mut first = 0;
        for (i, &(x, y)) in cells.iter().enumerate() {
            tick()?;
            while cells.get(first).is_some_and(|&cell| cell < (x + dx, y - CONTACT)) {
                first += 1;
            }
            let near = cells[first..].iter().take_while(|&&cell| cell <= (x + dx, y + CONTACT));
            (first..).zip(near).for_each(|(j, _)| clusters.join(i, j));
        }
    }
    Ok(clusters)
}

/// The part of a position or a shift that lies along the unbounded axes. Only there can anything travel.
pub(super) fn along_open_axes(grid: Grid, (x, y): Cell) -> Cell {
    (if grid.width() == 0 { x } else { 0 }, if grid.height() == 0 { y } else { 0 })
}
