//! Cells as letters with counts, such as `23.2O`, the way dblife and MCell write them.

use super::drawing::Drawing;
use crate::base::{Error, ErrorKind, Result};

/// The furthest column or row. It keeps every sum within `u64`, and is as much as a grid can have.
const FURTHEST: u64 = 1 << 62;

/// The place of the next cell, and the digits that have been read since the last letter.
#[derive(Default)]
pub(super) struct Runs {
    x: u64,
    y: u64,
    count: Option<u64>,
}

impl Runs {
    /// Takes counts, `$` for the end of a row, and the letters that `is_alive` knows.
    pub(super) fn draw(
        &mut self,
        drawing: &mut Drawing<'_>,
        text: &str,
        line: u64,
        is_alive: impl Fn(char) -> Result<bool>,
    ) -> Result<()> {
        for symbol in text.chars() {
            if let Some(digit) = symbol.to_digit(10) {
                self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            } else if symbol == '$' {
                (self.x, self.y) = (0, self.counted_from(self.y)?);
            } else {
                let (alive, end) = (is_alive(symbol)?, self.counted_from(self.x)?);
                drawing.put_run((self.x, self.y), end - self.x, alive, line)?;
                self.x = end;
            }
        }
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
