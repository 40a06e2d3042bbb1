//! Reading the cells of a universe, replacing them, and recognising them when they come again.

use super::cells::{REACH, along_open_axes, shifted};
use crate::{
    error::{Error, ErrorKind, Result},
    geometry::{Cell, Rect},
    universe::Universe,
};

/// What a proof needs for each live cell of the board: a few lists, and indices into them.
const BYTES_PER_CELL: usize = 4 * size_of::<Cell>();

pub(super) fn population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

/// The live cells of `areas`, which do not overlap, as a sorted list.
pub(super) fn read_in(universe: &Universe, areas: &[Rect]) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for &area in areas {
        universe.source().blocks(area, &mut |block| {
            cells.extend(block.cells());
            universe.memory_limit().check(cells.len() * BYTES_PER_CELL)
        })?;
    }
    cells.sort_unstable();
    Ok(cells)
}

/// All the live cells as a sorted list.
pub(super) fn read(universe: &Universe) -> Result<Vec<Cell>> {
    let len = usize::try_from(population(universe)).unwrap_or(usize::MAX);
    universe.memory_limit().check(len.saturating_mul(BYTES_PER_CELL))?;
    let cells = read_in(universe, &[Rect::new((-REACH, -REACH), (REACH, REACH))])?;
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

/// A copy with room to move: a pattern that lies far out is brought to the origin.
pub(super) fn centred(universe: &Universe) -> Result<Universe> {
    let mut copy = universe.clone();
    let Some(bounds) = universe.bounds()? else { return Ok(copy) };
    if bounds.width().max(bounds.height()) > 2 * REACH as u128 {
        return Err(too_wide());
    }
    let middle = (bounds.left().midpoint(bounds.right()), bounds.top().midpoint(bounds.bottom()));
    let (x, y) = along_open_axes(universe.rule().grid(), middle);
    if x.unsigned_abs().max(y.unsigned_abs()) > 1 << 40 {
        let cells = read_in(universe, &[bounds])?;
        replace(&mut copy, &cells, cells.iter().map(|cell| (cell.0 - x, cell.1 - y)))?;
    }
    Ok(copy)
}

/// The cells of one generation, kept to be compared with later ones.
pub(super) struct Snapshot {
    /// In the order of comparison: a cell that told two boards apart is likely to do so again, and moves up.
    cells: Vec<Cell>,
    bounds: Option<Rect>,
}

impl Snapshot {
    pub(super) fn of(universe: &Universe) -> Result<Self> {
        Ok(Self { cells: read(universe)?, bounds: universe.bounds()? })
    }

    /// How far the cells have moved, if `universe`, which has `population` cells, holds exactly them.
    pub(super) fn shift_in(&mut self, universe: &Universe, population: u64) -> Result<Option<Cell>> {
        if population != self.cells.len() as u64 {
            return Ok(None);
        }
        let grid = universe.rule().grid();
        let mut shift = (0, 0);
        if !grid.is_finite()
            && let (Some(then), Some(now)) = (self.bounds, universe.bounds()?)
        {
            shift = along_open_axes(grid, (now.left() - then.left(), now.top() - then.top()));
        }
        // The populations are equal, so a board that has all these cells has no others.
        let missing = shifted(&self.cells, shift).position(|cell| !universe.get(cell));
        if let Some(missing) = missing {
            self.cells[..=missing].rotate_right(1);
        }
        Ok(missing.is_none().then_some(shift))
    }
}
