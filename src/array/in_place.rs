//! One generation of an m×n array, in place.

use super::{CellInteger, check_row};
use crate::base::Result;

/// A row is worked on this many cells at a time, so that their sums fit in a buffer on the stack.
const STRETCH: usize = 256;

/// Advances an m×n board of 0s and 1s by one generation, in place, with dead edges and no allocation.
///
/// While bit 0 of each cell still holds the present, bit 1 receives the future; a second pass shifts it down. For many
/// generations, other edges or `bool`, see [`advance_grid`](crate::advance_grid).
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
    let mut sums = [T::DEAD; STRETCH + 2];
    for y in 0..board.len() {
        let (before, rest) = board.split_at_mut(y);
        let (row, after) = rest.split_at_mut(1);
        let above = before.last_mut().map(AsMut::as_mut).unwrap_or_default();
        let below = after.first_mut().map(AsMut::as_mut).unwrap_or_default();
        mark_futures(above, row[0].as_mut(), below, &mut sums);
    }
    for row in board {
        row.as_mut().iter_mut().for_each(|cell| *cell = T::from_bits(cell.to_bits() >> 1));
    }
    Ok(())
}

/// Sets bit 1 of each cell of `row` that lives on. A row past the edge is empty.
///
/// The columns are summed first, and then three sums make a cell's block. The compiler vectorises both loops.
fn mark_futures<T: CellInteger>(above: &[T], row: &mut [T], below: &[T], sums: &mut [T; STRETCH + 2]) {
    let (dead, alive) = (&const { [T::DEAD; STRETCH + 2] }, |cell: &T| cell.to_bits() & 1);
    for start in (0..row.len()).step_by(STRETCH) {
        // `sums[0]` is the column before the stretch, and the last is the one after it. They may lie past the edge.
        let end = row.len().min(start + STRETCH);
        (sums[0], sums[end - start + 1]) = (T::DEAD, T::DEAD);
        let columns = start.saturating_sub(1)..row.len().min(end + 1);
        let [up, level, down] = [above, &*row, below].map(|row| row.get(columns.clone()).unwrap_or(dead));
        for (sum, ((a, b), c)) in
            sums[usize::from(start == 0)..].iter_mut().zip(up.iter().zip(level).zip(down))
        {
            *sum = T::from_bits(alive(a) + alive(b) + alive(c));
        }
        for (cell, block) in row[start..end].iter_mut().zip(sums.windows(3)) {
            let now = cell.to_bits();
            let neighbours = block[0].to_bits() + block[1].to_bits() + block[2].to_bits() - now;
            *cell = T::from_bits(now | u8::from(neighbours | now == 3) << 1);
        }
    }
}
