//! Recognising a board when it comes again, perhaps in another place.

use std::cell::RefCell;

use super::{
    board::{is_odd, population},
    cells::along_open_axes,
};
use crate::{
    cell_set::Combine,
    error::Result,
    geometry::{Cell, Rect},
    universe::Universe,
};

/// One generation, kept to be compared with later ones.
pub(super) struct Snapshot {
    pub(super) universe: Universe,
    pub(super) population: u64,
    bounds: Option<Rect>,
    /// Live cells that later boards were found to lack, the last of use first. They are likely to tell the next
    /// boards apart too, at far less cost than a whole comparison.
    witnesses: RefCell<Vec<Cell>>,
}

impl Snapshot {
    pub(super) fn new(universe: Universe) -> Result<Self> {
        let (population, bounds) = (population(&universe), universe.bounds()?);
        Ok(Self { universe, population, bounds, witnesses: RefCell::default() })
    }

    /// How far the cells have moved, if `later`, which has `population` cells, holds exactly them and will go on
    /// as they did.
    pub(super) fn shift_in(&self, later: &Universe, population: u64) -> Result<Option<Cell>> {
        if population != self.population || is_odd(later) != is_odd(&self.universe) {
            return Ok(None);
        }
        let grid = later.rule().grid();
        let (mut dx, mut dy) = (0, 0);
        if !grid.is_finite()
            && let (Some(then), Some(now)) = (self.bounds, later.bounds()?)
        {
            if (then.width(), then.height()) != (now.width(), now.height()) {
                return Ok(None);
            }
            (dx, dy) = along_open_axes(grid, (now.left() - then.left(), now.top() - then.top()));
        }
        let mut witnesses = self.witnesses.borrow_mut();
        if let Some(index) = witnesses.iter().position(|&(x, y)| !later.get((x + dx, y + dy))) {
            witnesses[..=index].rotate_right(1);
            return Ok(None);
        }

        // The populations are equal, so a board that has all these cells has no others.
        let moved = if (dx, dy) == (0, 0) { None } else { Some(self.universe.translated(dx, dy)?) };
        let missing = moved.as_ref().unwrap_or(&self.universe).combined(later, Combine::Minus)?;
        let Some((x, y)) = some_cell(&missing)? else { return Ok(Some((dx, dy))) };
        witnesses.insert(0, (x - dx, y - dy));
        Ok(None)
    }
}

/// A live cell, if there is one, at a cost that does not grow with the population.
fn some_cell(universe: &Universe) -> Result<Option<Cell>> {
    let Some(area) = universe.bounds()? else { return Ok(None) };
    let top_row = universe.cropped(Rect::new((area.left(), area.top()), (area.right(), area.top())))?;
    Ok(top_row.bounds()?.map(|row| (row.left(), row.top())))
}
