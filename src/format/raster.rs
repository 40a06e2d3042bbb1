//! Writing every cell of a rectangle, dead or alive, as plaintext and boards do.

use std::io::Write;

use crate::{
    base::{Rect, Result},
    tree::{Block, Source, Word, for_each_row},
};

/// The punctuation of a format.
pub(super) struct Style {
    pub(super) dead: u8,
    pub(super) live: u8,
    pub(super) between: Option<u8>,
    /// What opens and closes a row.
    pub(super) row: [&'static str; 2],
    pub(super) between_rows: &'static str,
    /// What opens and closes the whole.
    pub(super) whole: [&'static str; 2],
    /// The whole, if there is no rectangle.
    pub(super) empty: &'static str,
}

impl Style {
    /// The same style for a source that holds the dead cells, if `inverted`.
    pub(super) fn inverted(self, inverted: bool) -> Self {
        if inverted { Self { dead: self.live, live: self.dead, ..self } } else { self }
    }
}

/// `area` is within the limits of a drawing.
pub(super) fn write(
    output: &mut impl Write,
    source: &dyn Source,
    area: Option<Rect>,
    style: &Style,
) -> Result<()> {
    let Some(area) = area else { return Ok(output.write_all(style.empty.as_bytes())?) };
    let mut cell = vec![style.dead];
    cell.extend(style.between);
    let mut blank = cell.repeat(area.width() as usize);
    blank.truncate(blank.len() + 1 - cell.len());
    let (mut row, mut done) = (blank.clone(), 0);
    // Writes the dead rows above `y`, and then the row `y` unless it is past the last.
    let mut write_through = |y: u64, words: &[Word]| -> Result<()> {
        for word in words {
            for (x, _) in (Block { x: word.x, y: 0, rows: &[word.bits] }).cells() {
                row[x.abs_diff(area.left()) as usize * cell.len()] = style.live;
            }
        }
        for next in done..(y + 1).min(area.height() as u64) {
            let before = if next == 0 { style.whole[0] } else { style.between_rows };
            let cells = if next == y { &row } else { &blank };
            for part in [before.as_bytes(), style.row[0].as_bytes(), cells, style.row[1].as_bytes()] {
                output.write_all(part)?;
            }
        }
        row.copy_from_slice(&blank);
        done = y + 1;
        Ok(())
    };
    for_each_row(source, area, |y, words| write_through(y.abs_diff(area.top()), words))?;
    write_through(area.height() as u64, &[])?;
    Ok(output.write_all(style.whole[1].as_bytes())?)
}
