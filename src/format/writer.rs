//! Writing a pattern in any format, and refusing beforehand what that format cannot hold.

use std::io::{BufWriter, Write};

use super::{Format, Notes, RleWriter, life, limits, macrocell, plaintext};
use crate::{
    base::{Cell, Count, Error, ErrorKind, MemoryLimit, Rect, Result, Share},
    rule::Rule,
    tree::{Block, Source, Word, for_each_row_within},
};

/// Everything that a file may hold.
pub(crate) struct Contents<'a> {
    pub(crate) source: &'a dyn Source,
    pub(crate) rule: &'a Rule,
    pub(crate) generation: &'a Count,
    pub(crate) notes: &'a Notes,
    pub(crate) memory: MemoryLimit,
}

impl Contents<'_> {
    /// A pattern that the format cannot hold is refused before the first byte.
    pub(crate) fn write(&self, output: &mut dyn Write, format: Format) -> Result<()> {
        let output = &mut BufWriter::with_capacity(1 << 15, output);
        let listed = |limit| self.listed_area(format, limit);
        match format {
            Format::Rle => self.write_rle(output, listed(limits::RLE_CELLS)?),
            Format::Macrocell => macrocell::write(output, self),
            Format::Plaintext => {
                let area = self.drawn_area(format)?;
                output.write_all(self.notes.lines(&plaintext::NOTE_MARKS)?.as_bytes())?;
                write_raster(output, self, area, &PICTURE)
            }
            Format::Life105 => life::write_blocks(output, self, listed(limits::LISTED_CELLS)?),
            Format::Life106 => life::write_list(output, self, listed(limits::LISTED_CELLS)?),
            Format::Json | Format::Csv => {
                let mut style = if format == Format::Json { JSON } else { CSV };
                // The source may hold the dead cells.
                style.symbols.rotate_left(self.rule.board_is_inverted(self.is_odd())?.into());
                write_raster(output, self, self.drawn_area(format)?, &style)
            }
        }?;
        Ok(output.flush()?)
    }

    /// Visits the rows of `area` that have live cells, within the memory that may be held beyond the limit.
    pub(super) fn rows(
        &self,
        area: Option<Rect>,
        visit: impl FnMut(i64, &[Word]) -> Result<()>,
    ) -> Result<()> {
        let room = self.memory.share(Share::HEADROOM).0.max(1 << 20);
        area.map_or(Ok(()), |area| for_each_row_within(self.source, area, room, visit))
    }

    /// Visits the live cells of `area` in reading order.
    pub(super) fn cells(&self, area: Option<Rect>, mut visit: impl FnMut(Cell) -> Result<()>) -> Result<()> {
        let mut word = |y, Word { x, bits }| Block { x, y, rows: &[bits] }.cells().try_for_each(&mut visit);
        self.rows(area, |y, words| words.iter().try_for_each(|&each| word(y, each)))
    }

    pub(super) fn is_odd(&self) -> bool {
        self.generation.0.bit(0)
    }

    fn write_rle(&self, output: &mut impl Write, bounds: Option<Rect>) -> Result<()> {
        let mut writer = RleWriter::new(output, bounds, self.rule, self.generation, self.notes)?;
        self.rows(bounds, |y, words| writer.row(y, words))?;
        writer.finish()
    }

    /// The box of the live cells, for a format that lists up to `limit` of them.
    fn listed_area(&self, format: Format, limit: u64) -> Result<Option<Rect>> {
        let population = self.source.population();
        if population > limit {
            let what = format!("{population} live cells are past the limit of {limit} for {format}");
            return Err(too_large(what, format));
        }
        self.source.bounds()
    }

    /// The whole of a finite grid, and otherwise the box of the live cells.
    pub(super) fn drawn_area(&self, format: Format) -> Result<Option<Rect>> {
        let fits = |area: &Rect| {
            area.width() <= limits::DRAWN_WIDTH && area.width() * area.height() <= limits::DRAWN_CELLS
        };
        // A board must be its whole grid. Plaintext falls back on the live cells if the grid is too large.
        let grid =
            self.rule.area().filter(|area| self.rule.grid().is_finite() && (format.is_board() || fits(area)));
        match grid.map_or_else(|| self.source.bounds(), |area| Ok(Some(area)))? {
            Some(area) if !fits(&area) => {
                let what = format!("an area of {}×{} cells", area.width(), area.height());
                Err(too_large(
                    format!("{what} is past the limit for {format}, which draws every one"),
                    format,
                ))
            }
            area => Ok(area),
        }
    }
}

fn too_large(what: String, format: Format) -> Error {
    let better = if format == Format::Rle { "macrocell (.mc)" } else { "macrocell (.mc) or RLE" };
    Error::new(ErrorKind::TooLarge, format!("{what}: save the pattern as {better}"))
}

/// The punctuation of a format that draws every cell.
struct Style {
    /// A dead cell and a live one.
    symbols: [u8; 2],
    between: Option<u8>,
    /// What comes before the first row, between two rows, and after the last.
    joints: [&'static str; 3],
    /// The whole, if there is no rectangle.
    empty: &'static str,
}

const PICTURE: Style = Style { symbols: *b".O", between: None, joints: ["", "\n", "\n"], empty: ".\n" };
const CSV: Style = Style { symbols: *b"01", between: Some(b','), empty: "0\n", ..PICTURE };
const JSON: Style = Style { joints: ["[[", "],\n [", "]]\n"], empty: "[]\n", ..CSV };

/// Writes every cell of `area`, dead or alive, as plaintext and boards do. It is within the limits of a drawing.
fn write_raster(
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
