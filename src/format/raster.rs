//! Writing every cell of a rectangle, dead or alive, as plaintext and boards do.

use std::io::Write;

use super::Contents;
use crate::{
    base::{Rect, Result},
    tree::{Block, Word},
};

/// The punctuation of a format.
pub(super) struct Style {
    /// A dead cell and a live one.
    symbols: [u8; 2],
    between: Option<u8>,
    /// What comes before the first row, between two rows, and after the last.
    joints: [&'static str; 3],
    /// The whole, if there is no rectangle.
    empty: &'static str,
}

pub(super) const PICTURE: Style =
    Style { symbols: *b".O", between: None, joints: ["", "\n", "\n"], empty: ".\n" };
pub(super) const CSV: Style = Style { symbols: *b"01", between: Some(b','), empty: "0\n", ..PICTURE };
pub(super) const JSON: Style = Style { joints: ["[[", "],\n [", "]]\n"], empty: "[]\n", ..CSV };

impl Style {
    /// The same style for a source that holds the dead cells, if `inverted`.
    pub(super) fn inverted(mut self, inverted: bool) -> Self {
        self.symbols.rotate_left(inverted.into());
        self
    }
}

/// `area` is within the limits of a drawing.
pub(super) fn write(
    output: &mut impl Write,
    contents: &Contents<'_>,
    area: Option<Rect>,
    style: &Style,
) -> Result<()> {
    let Some(area) = area else { return Ok(output.write_all(style.empty.as_bytes())?) };
    let mut cell = vec![style.symbols[0]];
    cell.extend(style.between);
    let mut blank = cell.repeat(area.width() as usize);
    blank.truncate(blank.len() + 1 - cell.len());
    let (mut row, mut done) = (blank.clone(), 0);
    // Writes the dead rows above `y`, and then the row `y` unless it is past the last.
    let mut write_through = |y: u64, words: &[Word]| -> Result<()> {
        for word in words {
            for (x, _) in (Block { x: word.x, y: 0, rows: &[word.bits] }).cells() {
                row[x.abs_diff(area.left()) as usize * cell.len()] = style.symbols[1];
            }
        }
        for next in done..(y + 1).min(area.height() as u64) {
            output.write_all(style.joints[usize::from(next > 0)].as_bytes())?;
            output.write_all(if next == y { &row } else { &blank })?;
        }
        row.copy_from_slice(&blank);
        done = y + 1;
        Ok(())
    };
    contents.rows(Some(area), |y, words| write_through(y.abs_diff(area.top()), words))?;
    write_through(area.height() as u64, &[])?;
    Ok(output.write_all(style.joints[2].as_bytes())?)
}
