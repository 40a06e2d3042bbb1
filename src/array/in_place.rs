//! One generation of an m×n array, in place.

use super::{CellInteger, check_row};
use crate::base::Result;

/// Advances an m×n board of 0s and 1s by one generation, in place, with dead edges and no allocation.
///
/// While bit 0 of each cell still holds the present, bit 1 receives the future; a second pass shifts it down.
///
/// ```
/// let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// sparselife::game_of_life(&mut board)?;
/// assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
/// # Ok::<(), sparselife::Error>(())
/// ```
///
/// # Errors
/// If the rows differ in length or a cell is neither 0 nor 1. The board is then left as it was.
pub fn game_of_life<T: CellInteger>(board: &mut [impl AsMut<[T]>]) -> Result<()> {
    let width = board.first_mut().map_or(0, |row| row.as_mut().len());
    for (y, row) in board.iter_mut().enumerate() {
        check_row(row.as_mut(), y, width)?;
    }
    for y in 0..board.len() {
        let (before, rest) = board.split_at_mut(y);
        let (row, after) = rest.split_at_mut(1);
        let above = before.last_mut().map(AsMut::as_mut).unwrap_or_default();
        let below = after.first_mut().map(AsMut::as_mut).unwrap_or_default();
        mark_futures(above, row[0].as_mut(), below);
    }
    for cell in board.iter_mut().flat_map(AsMut::as_mut) {
        *cell = T::from_bits(cell.to_bits() >> 1);
    }
    Ok(())
}

/// Sets bit 1 of each cell of `row` that lives on. A row past the edge is empty.
fn mark_futures<T: CellInteger>(above: &[T], row: &mut [T], below: &[T]) {
    let alive = |row: &[T], x: usize| row.get(x).map_or(0, |cell| cell.to_bits() & 1);
    let column = |row: &[T], x: usize| alive(above, x) + alive(row, x) + alive(below, x);
    let (mut left, mut middle) = (0, column(row, 0));
    for x in 0..row.len() {
        let (now, right) = (alive(row, x), column(row, x + 1));
        let neighbours = left + middle + right - now;
        row[x] = T::from_bits(now | u8::from(neighbours | now == 3) << 1);
        (left, middle) = (middle, right);
    }
}
