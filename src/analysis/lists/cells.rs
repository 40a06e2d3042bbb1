//! Sorted lists of cells: equal boards are equal lists.
//!
//! The order is that of the tuple, column by column. Coordinates stay near [`REACH`], so that sums and
//! differences of two of them fit in `i64`.

use std::borrow::Cow;

use crate::{
    base::{Budget, Cell, Error, ErrorKind, Meter, Rect, Result, UnionFind},
    engine::Core,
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

/// A pattern whose middle is further out than this is brought to the origin.
const FAR_OUT: u64 = 1 << 40;

pub(crate) fn population(core: &Core) -> u64 {
    core.population().to_u64().unwrap_or(u64::MAX)
}

/// Whether the core is at an odd generation of a rule that has another table for those.
pub(crate) fn is_odd(core: &Core) -> bool {
    core.rule().alternates() && core.is_odd()
}

/// All the live cells as a sorted list. The caller must have checked that there is memory for them.
pub(crate) fn live_cells(core: &Core, budget: &Budget) -> Result<Vec<Cell>> {
    let (len, meter) = (population(core) as usize, core.meter(budget));
    let mut cells = Vec::with_capacity(len);
    core.source().blocks(Rect::new((-REACH, -REACH), (REACH, REACH)), &mut |block| {
        let before = cells.len();
        cells.extend(block.cells());
        meter.spend((cells.len() - before) as u64, size_of_val(cells.as_slice()))
    })?;
    meter.sort(&mut cells)?;
    if cells.len() == len { Ok(cells) } else { Err(too_wide()) }
}

fn too_wide() -> Error {
    Error::new(ErrorKind::TooLarge, "the pattern spreads over 2^62 cells or more, too far to analyze")
}

/// The pattern, whose box is `area`, with room to move, and the shift that would take it back.
pub(crate) fn centred<'a>(core: Cow<'a, Core>, area: Rect, budget: &Budget) -> Result<(Cow<'a, Core>, Cell)> {
    if area.longer_side() > 2 * REACH as u128 {
        return Err(too_wide());
    }
    let middle = (area.left().midpoint(area.right()), area.top().midpoint(area.bottom()));
    let (x, y) = along_open_axes(core.rule().grid(), middle);
    if x.unsigned_abs().max(y.unsigned_abs()) <= FAR_OUT {
        return Ok((core, (0, 0)));
    }
    let (dx, dy) = (x.saturating_neg(), y.saturating_neg());
    Ok((Cow::Owned(core.translated(dx, dy, budget)?), (-dx, -dy)))
}
