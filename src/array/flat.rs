//! The m×n array as one slice, row after row, and its rows as words of bits.

use super::CellValue;
use crate::{
    base::{Cell, Error, ErrorKind, MemoryLimit, Rect, Result},
    cell_set::CellSet,
};

impl CellSet {
    /// The live cells of an array that lies row after row in one slice: `cells[y * width + x]` is the cell `(x, y)`.
    ///
    /// ```
    /// use sparselife::{CellSet, Rect};
    ///
    /// let mut blinker = CellSet::from_flat(&[0, 1, 0, 0, 1, 0, 0, 1, 0], 3)?;
    /// blinker.step();
    /// assert_eq!(blinker.to_flat::<u8>(Rect::new((0, 0), (2, 2)))?, [0, 0, 0, 1, 1, 1, 0, 0, 0]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the slice is not a whole number of rows, or a cell is neither 0 nor 1.
    pub fn from_flat<T: CellValue>(cells: &[T], width: usize) -> Result<Self> {
        check_flat(cells, width)?;
        let live = cells.iter().enumerate().filter(|(_, cell)| **cell == T::ALIVE);
        Ok(live.map(|(index, _)| ((index % width) as i64, (index / width) as i64)).collect())
    }

    /// The cells of `area`, row after row, leaving out whatever lives beyond it.
    ///
    /// # Errors
    /// If the array would not fit in memory.
    pub fn to_flat<T: CellValue>(&self, area: Rect) -> Result<Vec<T>> {
        let mut flat = filled_flat(T::DEAD, area, MemoryLimit::default())?;
        self.iter()
            .filter(|&cell| area.contains(cell))
            .for_each(|cell| flat[flat_index(cell, area)] = T::ALIVE);
        Ok(flat)
    }
}

/// Where a `cell` of `area` is in the array of that area.
#[inline]
pub(crate) fn flat_index((x, y): Cell, area: Rect) -> usize {
    y.abs_diff(area.top()) as usize * area.width() as usize + x.abs_diff(area.left()) as usize
}

/// An array with `value` for each cell of `area`, or an error before anything is allocated.
pub(crate) fn filled_flat<T: CellValue>(value: T, area: Rect, limit: MemoryLimit) -> Result<Vec<T>> {
    let (rows, cols) = (area.height(), area.width());
    check_size(rows, cols, cols * size_of::<T>() as u128, limit)?;
    Ok(vec![value; (rows * cols) as usize])
}

/// Refuses an array whose rows, of `row_bytes` each, are past the limit.
pub(super) fn check_size(rows: u128, cols: u128, row_bytes: u128, limit: MemoryLimit) -> Result<()> {
    if rows.saturating_mul(row_bytes) > limit.0.min(isize::MAX as usize) as u128 {
        let message =
            format!("an array of {rows} rows and {cols} columns is past the memory limit of {limit}");
        return Err(Error::new(ErrorKind::MemoryLimit, message));
    }
    Ok(())
}

/// The height of an array of this `width`, unless it is malformed.
pub(crate) fn check_flat<T: CellValue>(cells: &[T], width: usize) -> Result<usize> {
    if !cells.len().is_multiple_of(width) {
        let count = cells.len();
        return Err(Error::invalid(format!("{count} cells are not a whole number of rows of {width}")));
    }
    let height = cells.len().checked_div(width).unwrap_or(0);
    check_boards(cells, width, height)?;
    Ok(height)
}

/// How many boards of this size a slice holds. It must be a whole number, with every cell 0 or 1.
pub(crate) fn check_boards<T: CellValue>(cells: &[T], width: usize, height: usize) -> Result<usize> {
    let size = width.saturating_mul(height);
    if !cells.len().is_multiple_of(size) {
        let message = format!(
            "{} cells are not a whole number of boards of {height} rows and {width} columns",
            cells.len()
        );
        return Err(Error::invalid(message));
    }
    let Some(index) = super::first_stray(cells) else { return Ok(cells.len() / size.max(1)) };
    let board = if cells.len() == size { String::new() } else { format!("board {}, ", index / size) };
    Err(super::stray_value(&board, index % size / width, index % width, cells[index]))
}

/// Up to 64 cells, each 0 or 1, as the bits of a word: the first cell is bit 0.
#[inline]
pub(crate) fn pack<T: CellValue>(cells: &[T]) -> u64 {
    // The product has bit 0 of byte i at bit 56 + i, and no two of its terms meet.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (eights, rest) = cells.as_chunks::<8>();
    let last = rest.iter().rev().fold(0, |word, cell| word << 1 | u64::from(cell.to_bits()));
    eights.iter().rev().fold(last, |word, eight| {
        word << 8 | u64::from_le_bytes(eight.map(T::to_bits)).wrapping_mul(GATHER) >> 56
    })
}

/// Writes the low bits of `word` to up to 64 cells.
#[inline]
pub(crate) fn unpack<T: CellValue>(mut word: u64, cells: &mut [T]) {
    /// Each bit of the index as a byte of its own.
    static SPREAD: [[u8; 8]; 256] = {
        let (mut table, mut i) = ([[0; 8]; 256], 0);
        while i < 256 * 8 {
            table[i / 8][i % 8] = ((i / 8) >> (i % 8) & 1) as u8;
            i += 1;
        }
        table
    };
    let (eights, rest) = cells.as_chunks_mut::<8>();
    for eight in eights {
        *eight = SPREAD[usize::from(word as u8)].map(T::from_bits);
        word >>= 8;
    }
    (0..).zip(rest).for_each(|(x, cell)| *cell = T::from_bits((word >> x & 1) as u8));
}
