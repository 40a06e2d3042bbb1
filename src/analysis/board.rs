//! Reading the cells of a universe as a sorted list, and replacing them.

use super::cells::{CELLS_BETWEEN_POLLS, REACH, along_open_axes, sort_polling};
use crate::{
    error::{Error, ErrorKind, Result},
    geometry::{Cell, Rect},
    universe::Universe,
};

/// A pattern whose middle is further out than this is brought to the origin.
const FAR_OUT: u64 = 1 << 40;

pub(super) fn population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

/// Whether the universe is at an odd generation of a rule that has another table for those.
pub(super) fn is_odd(universe: &Universe) -> bool {
    universe.rule().alternates() && universe.generation().0.bit(0)
}

/// All the live cells as a sorted list. The caller must have checked that there is memory for them.
pub(super) fn read(universe: &Universe) -> Result<Vec<Cell>> {
    let len = population(universe) as usize;
    let (mut cells, mut polled_at) = (Vec::with_capacity(len), 0);
    universe.source().blocks(Rect::new((-REACH, -REACH), (REACH, REACH)), &mut |block| {
        cells.extend(block.cells());
        if cells.len() - polled_at >= CELLS_BETWEEN_POLLS {
            polled_at = cells.len();
            universe.poll(size_of_val(cells.as_slice()))?;
        }
        Ok(())
    })?;
    sort_polling(&mut cells, &|| universe.poll(len * size_of::<Cell>()))?;
    if cells.len() == len { Ok(cells) } else { Err(too_wide()) }
}

fn too_wide() -> Error {
    Error::new(ErrorKind::TooLarge, "the pattern spreads over 2^62 cells or more, too far to analyze")
}

/// Puts `new` in the place of the live cells, `old`.
pub(super) fn replace(universe: &mut Universe, old: &[Cell], new: impl Iterator<Item = Cell>) -> Result<()> {
    old.iter().try_for_each(|&cell| universe.set(cell, false))?;
    new.into_iter().try_for_each(|cell| universe.set(cell, true))
}

/// The same pattern with room to move: one that lies far out is brought to the origin.
pub(super) fn centred(universe: Universe) -> Result<Universe> {
    let Some(bounds) = universe.bounds()? else { return Ok(universe) };
    if bounds.width().max(bounds.height()) > 2 * REACH as u128 {
        return Err(too_wide());
    }
    let middle = (bounds.left().midpoint(bounds.right()), bounds.top().midpoint(bounds.bottom()));
    let (x, y) = along_open_axes(universe.rule().grid(), middle);
    if x.unsigned_abs().max(y.unsigned_abs()) <= FAR_OUT {
        return Ok(universe);
    }
    universe.translated(x.saturating_neg(), y.saturating_neg())
}
