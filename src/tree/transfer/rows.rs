//! Any source, row by row, as writers need it.

use super::Source;
use crate::base::{Grow, Rect, Result};

/// Part of a row: bit i of `bits`, which is not 0, is the cell at `x + i`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub(crate) x: i64,
    pub(crate) bits: u64,
}

/// Visits each row of `area` that has live cells, from the top, with its `y` and its words from the left.
///
/// A word may start fewer than 64 cells after the one before, but always past that one's last live cell.
/// One band of blocks is held at a time.
pub(crate) fn for_each_row(
    source: &dyn Source,
    area: Rect,
    mut visit: impl FnMut(i64, &[Word]) -> Result<()>,
) -> Result<()> {
    let mut band: Vec<Vec<Word>> = Vec::new();
    let mut top = 0;
    let mut flush = |band: &mut [Vec<Word>], top: i64| -> Result<()> {
        for (j, words) in band.iter_mut().enumerate().filter(|(_, words)| !words.is_empty()) {
            visit(top + j as i64, words)?;
            words.clear();
        }
        Ok(())
    };
    source.blocks(area, &mut |block| {
        if block.y != top {
            flush(&mut band, top)?;
            top = block.y;
        }
        band.resize_with(band.len().max(block.rows.len()), Vec::new);
        for (words, &bits) in band.iter_mut().zip(block.rows).filter(|(_, bits)| **bits != 0) {
            words.make_room(1)?;
            words.push(Word { x: block.x, bits });
        }
        Ok(())
    })?;
    flush(&mut band, top)
}
