//! Reading the cells of a universe as a sorted list.

use std::borrow::Cow;

use super::cells::{REACH, along_open_axes, longer_side};
use crate::{
    base::{Cell, Error, ErrorKind, Rect, Result},
    universe::Universe,
};

/// A pattern whose middle is further out than this is brought to the origin.
const FAR_OUT: u64 = 1 << 40;

pub(crate) fn population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

/// Whether the universe is at an odd generation of a rule that has another table for those.
pub(crate) fn is_odd(universe: &Universe) -> bool {
    universe.rule().alternates() && universe.generation().0.bit(0)
}

/// All the live cells as a sorted list. The caller must have checked that there is memory for them.
pub(crate) fn live_cells(universe: &Universe) -> Result<Vec<Cell>> {
    let (len, meter) = (population(universe) as usize, universe.meter());
    let mut cells = Vec::with_capacity(len);
    universe.source().blocks(Rect::new((-REACH, -REACH), (REACH, REACH)), &mut |block| {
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
pub(crate) fn centred(universe: Cow<Universe>, area: Rect) -> Result<(Cow<Universe>, Cell)> {
    if longer_side(area) > 2 * REACH as u128 {
        return Err(too_wide());
    }
    let middle = (area.left().midpoint(area.right()), area.top().midpoint(area.bottom()));
    let (x, y) = along_open_axes(universe.rule().grid(), middle);
    if x.unsigned_abs().max(y.unsigned_abs()) <= FAR_OUT {
        return Ok((universe, (0, 0)));
    }
    let (dx, dy) = (x.saturating_neg(), y.saturating_neg());
    Ok((Cow::Owned(universe.translated(dx, dy)?), (-dx, -dy)))
}
