//! Sorted lists of cells: equal boards are equal lists.
//!
//! The order is that of the tuple, column by column. Coordinates stay near [`REACH`], so that sums and
//! differences of two of them fit in `i64`.

use crate::{
    base::{Cell, Meter, Result, UnionFind},
    rule::Grid,
};

/// The largest coordinate that is read from a board. The largest grid just fits.
pub(crate) const REACH: i64 = 1 << 61;

/// Live cells further apart than this, in rows or in columns, share no neighbour.
pub(crate) const CONTACT: i64 = 2;

pub(crate) fn moved((x, y): Cell, (dx, dy): Cell, times: i64) -> Cell {
    (x + times * dx, y + times * dy)
}

pub(crate) fn shifted(cells: &[Cell], (dx, dy): Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

pub(crate) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

pub(crate) fn holds(cells: &[Cell], cell: Cell) -> bool {
    cells.binary_search(&cell).is_ok()
}

/// Tells whether `cells` hold each cell that it is asked about. The questions must come in order.
pub(crate) fn present(mut cells: &[Cell]) -> impl FnMut(Cell) -> bool {
    move |cell| {
        cells = &cells[cells.iter().take_while(|&&other| other < cell).count()..];
        cells.first() == Some(&cell)
    }
}

/// The rows or the columns from one cell to another, whichever are more.
pub(crate) fn distance(a: Cell, b: Cell) -> i64 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

pub(crate) fn dot(a: Cell, b: Cell) -> i128 {
    i128::from(a.0) * i128::from(b.0) + i128::from(a.1) * i128::from(b.1)
}

/// The classes of the cells' indices under chains of contact.
pub(crate) fn clusters(cells: &[Cell], meter: &Meter) -> Result<UnionFind> {
    let mut clusters = UnionFind::new(cells.len());
    for dx in 0..=CONTACT {
        let mut first = 0;
        for (i, &(x, y)) in cells.iter().enumerate() {
            meter.spend(1, 0)?;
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
pub(crate) fn along_open_axes(grid: Grid, (x, y): Cell) -> Cell {
    (if grid.width() == 0 { x } else { 0 }, if grid.height() == 0 { y } else { 0 })
}
