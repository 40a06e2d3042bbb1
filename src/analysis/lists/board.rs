//! Reading the cells of a core as a sorted list.

use std::borrow::Cow;

use super::cells::{REACH, along_open_axes};
use crate::{
    base::{Budget, Cell, Error, ErrorKind, Rect, Result},
    engine::Core,
};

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
