//! Visiting the live cells of a universe without collecting them.

use super::Universe;
use crate::{
    base::{Cell, Count, Error, ErrorKind, Result},
    tree::{Block, for_each_row},
};

/// The work of visiting the cells of one word, if the visitor does little.
const WORK_PER_WORD: u64 = 50;

impl Universe {
    /// Calls `visit` with each live cell, in reading order. For those of an area, [crop](Self::cropped) first.
    ///
    /// ```
    /// let glider: sparselife::Universe = "bo$2bo$3o!".parse()?;
    /// let mut in_last_row = 0;
    /// glider.for_each_cell(|(_, y)| in_last_row += u32::from(y == 2))?;
    /// assert_eq!(in_last_row, 3);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// Before any call, if a live cell lies beyond `i64`. Also if memory runs out, or the monitor stops the work.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Cell)) -> Result<()> {
        self.try_for_each_cell(|cell| {
            visit(cell);
            Ok(())
        })
    }

    /// The live cells in reading order, in 16 bytes each.
    ///
    /// # Errors
    /// As [`for_each_cell`](Self::for_each_cell), and at once if they would not fit in the memory limit.
    pub fn to_vec(&self) -> Result<Vec<Cell>> {
        let mut cells = self.room_for(&self.population(), "cells")?;
        self.for_each_cell(|cell| cells.push(cell))?;
        Ok(cells)
    }

    /// As [`for_each_cell`](Self::for_each_cell), but stops at the first error that `visit` returns.
    ///
    /// # Errors
    /// That error, or those of [`for_each_cell`](Self::for_each_cell).
    pub fn try_for_each_cell<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Cell) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(bounds) = self.bounds()? else { return Ok(()) };
        let (memory, mut failure) = (self.engines.cells().memory(), None);
        let meter = self.meter();
        let walked = for_each_row(self.source(), bounds, |y, words| {
            for word in words {
                failure = Block { x: word.x, y, rows: &[word.bits] }.cells().try_for_each(&mut visit).err();
                if failure.is_some() {
                    // This error only ends the walk. The visitor's own is returned in its place.
                    return Err(Error::invalid(""));
                }
            }
            meter.spend(WORK_PER_WORD * words.len() as u64, memory)
        });
        failure.map_or_else(|| Ok(walked?), Err)
    }

    /// An empty list with room for `count` of `what`, if that is within the memory limit.
    pub(crate) fn room_for<T>(&self, count: &Count, what: &str) -> Result<Vec<T>> {
        let (mut list, limit) = (Vec::new(), self.settings.memory);
        let fitting = count.to_u64().filter(|&count| count <= (limit.0 / size_of::<T>()) as u64);
        fitting.and_then(|count| list.try_reserve_exact(count as usize).ok()).ok_or_else(|| {
            let message = format!("a list of {count} {what} is past the memory limit of {limit}");
            Error::new(ErrorKind::MemoryLimit, message)
        })?;
        Ok(list)
    }
}
