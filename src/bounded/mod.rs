//! The m×n array: its in-place step, and the adapter between it and the unbounded set.

mod adapter;
mod in_place;
mod value;

pub(crate) use adapter::{blank_grid, live_cells};
pub use in_place::game_of_life;
pub use value::{CellInteger, CellValue};

use crate::error::{Error, Result};

/// Refuses row `y` unless it has `width` cells, each 0 or 1.
fn check_row<T: CellValue>(row: &[T], y: usize, width: usize) -> Result<()> {
    if row.len() != width {
        let cells = row.len();
        return Err(Error::invalid(format!("row {y} has length {cells}, but row 0 has length {width}")));
    }
    match row.iter().position(|&cell| cell != T::DEAD && cell != T::ALIVE) {
        Some(x) => Err(Error::invalid(format!("row {y}, column {x} holds {}, but a cell is 0 or 1", row[x]))),
        None => Ok(()),
    }
}
