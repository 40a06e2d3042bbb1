//! Cells as letters with counts, such as `23.2O`, the way dblife and MCell write them.

use super::drawing::Drawing;
use crate::base::{Error, ErrorKind, Result};

/// The furthest column or row. It keeps every sum within `u64`, and is as much as a grid can have.
const FURTHEST: u64 = 1 << 62;

/// A drawing, the place of its next cell, and the digits that have been read since the last letter.
pub(super) struct Runs<'a> {
    pub(super) drawing: Drawing<'a>,
    x: u64,
    y: u64,
    count: Option<u64>,
}

impl<'a> Runs<'a> {
    pub(super) fn new(drawing: Drawing<'a>) -> Self {
        Self { drawing, x: 0, y: 0, count: None }
    }

    /// Takes `symbol` if it is a digit, and tells whether it was.
    pub(super) fn take_digit(&mut self, symbol: char) -> bool {
        let Some(digit) = symbol.to_digit(10) else { return false };
        self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
        true
    }

    /// Draws as many cells as the digits so far say.
    pub(super) fn cells(&mut self, alive: bool, line: u64) -> Result<()> {
        let end = self.counted_from(self.x)?;
        self.drawing.put_run((self.x, self.y), end - self.x, alive, line)?;
        self.x = end;
        Ok(())
    }

    /// Moves down as many rows as the digits so far say, to the first column.
    pub(super) fn rows(&mut self) -> Result<()> {
        (self.x, self.y) = (0, self.counted_from(self.y)?);
        Ok(())
    }

    /// Refuses digits that no letter has followed.
    pub(super) fn expect_no_count(&self) -> Result<()> {
        self.count
            .map_or(Ok(()), |count| Err(Error::invalid(format!("the count {count} has no cell after it"))))
    }

    fn counted_from(&mut self, start: u64) -> Result<u64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::invalid("a run has a count of 0, which programs read in different ways")),
            count if count <= FURTHEST - start => Ok(start + count),
            _ => {
                Err(Error::new(ErrorKind::TooLarge, "the pattern is past the limit of 2^62 cells on a side"))
            }
        }
    }
}
