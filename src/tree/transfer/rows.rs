//! Any source, row by row, as writers need it.

use super::Source;
use crate::base::{Error, Grow, Rect, Result};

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
    visit: impl FnMut(i64, &[Word]) -> Result<()>,
) -> Result<()> {
    for_each_row_within(source, area, usize::MAX, visit)
}

/// As [`for_each_row`]. If a band takes more than `room` bytes, its lower rows are left for another pass.
pub(crate) fn for_each_row_within(
    source: &dyn Source,
    mut area: Rect,
    room: usize,
    mut visit: impl FnMut(i64, &[Word]) -> Result<()>,
) -> Result<()> {
    let mut flush = |band: &mut [Vec<Word>], top: i64| -> Result<()> {
        for (j, words) in band.iter_mut().enumerate().filter(|(_, words)| !words.is_empty()) {
            visit(top + j as i64, words)?;
            words.clear();
        }
        Ok(())
    };
    loop {
        let (mut band, mut top, mut held) = (Vec::<Vec<Word>>::new(), 0, 0);
        let (mut is_cut, mut is_past) = (false, false);
        let passed = source.blocks(area, &mut |block| {
            if block.y != top && is_cut {
                is_past = true;
                return Err(Error::invalid("this pass is over"));
            } else if block.y != top || band.is_empty() {
                flush(&mut band, top)?;
                band.resize_with(block.rows.len(), Vec::new);
                (top, held) = (block.y, 0);
            }
            for (words, &bits) in band.iter_mut().zip(block.rows).filter(|(_, bits)| **bits != 0) {
                words.make_room(1)?;
                words.push(Word { x: block.x, bits });
                held += size_of::<Word>();
            }
            if held > room && band.len() > 1 {
                held -= band.pop().map_or(0, |words| size_of_val(&words[..]));
                is_cut = true;
            }
            Ok(())
        });
        if !is_past {
            passed?;
        }
        flush(&mut band, top)?;
        match top.checked_add(band.len() as i64).filter(|&next| is_cut && next <= area.bottom()) {
            Some(next) => area = Rect::new((area.left(), next), (area.right(), area.bottom())),
            None => return Ok(()),
        }
    }
}
