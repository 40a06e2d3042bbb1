//! The m×n array: its in-place step, and the adapter between it and the unbounded set.

mod adapter;
mod flat;
mod in_place;
mod value;

pub(crate) use adapter::{blank_grid, live_cells};
pub(crate) use flat::{check_boards, check_flat, filled_flat, flat_index, pack, unpack};
pub use in_place::game_of_life;
pub use value::{CellInteger, CellValue};

use crate::base::{Error, Result};

/// Refuses row `y` unless it has `width` cells, each 0 or 1.
pub(crate) fn check_row<T: CellValue>(row: &[T], y: usize, width: usize) -> Result<()> {
    if row.len() != width {
        let cells = row.len();
        return Err(Error::invalid(format!("row {y} has length {cells}, but row 0 has length {width}")));
    }
    first_stray(row).map_or(Ok(()), |x| Err(stray_value("", y, x, row[x])))
}

/// The index of the first value that is neither 0 nor 1.
fn first_stray<T: CellValue>(cells: &[T]) -> Option<usize> {
    let is_stray = |&cell: &T| (cell != T::DEAD) & (cell != T::ALIVE);
    // A pass that never stops early is vectorised, and so nearly free when all is well.
    let has_any = cells.iter().fold(false, |has_any, cell| has_any | is_stray(cell));
    has_any.then(|| cells.iter().position(is_stray))?
}

/// `board` names one of several boards, and is otherwise empty.
fn stray_value<T: CellValue>(board: &str, y: usize, x: usize, value: T) -> Error {
    Error::invalid(format!("{board}row {y}, column {x} holds {value}, but a cell is 0 or 1"))
}
