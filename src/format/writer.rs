//! Writing a pattern in any format, and knowing beforehand what that format cannot hold or keep.

use std::io::{BufWriter, Write};

use super::{Format, Notes, RleWriter, board, life, limits, macrocell, plaintext, raster};
use crate::{
    budget::MemoryLimit,
    count::Count,
    error::{Error, ErrorKind, Result},
    geometry::Rect,
    rule::{Edges, Grid, Rule},
    transfer::{Source, for_each_row},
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
        match format {
            Format::Rle => self.write_rle(output, self.listed_area(format, limits::RLE_CELLS)?),
            Format::Macrocell => macrocell::write(output, self),
            Format::Plaintext => plaintext::write(output, self, self.drawn_area(format)?),
            Format::Life105 => {
                life::write_blocks(output, self, self.listed_area(format, limits::LISTED_CELLS)?)
            }
            Format::Life106 => {
                life::write_list(output, self.source, self.listed_area(format, limits::LISTED_CELLS)?)
            }
            Format::Json => raster::write(output, self.source, self.drawn_area(format)?, &board::JSON),
            Format::Csv => raster::write(output, self.source, self.drawn_area(format)?, &board::CSV),
        }?;
        Ok(output.flush()?)
    }

    fn write_rle(&self, output: &mut impl Write, bounds: Option<Rect>) -> Result<()> {
        let mut writer = RleWriter::new(output, bounds, self.rule, self.generation, self.notes)?;
        if let Some(bounds) = bounds {
            for_each_row(self.source, bounds, |y, words| writer.row(y, words))?;
        }
        writer.finish()
    }

    /// The box of the live cells, for a format that lists up to `limit` of them.
    fn listed_area(&self, format: Format, limit: u64) -> Result<Option<Rect>> {
        let population = self.source.population();
        if population.to_u64().is_none_or(|cells| cells > limit) {
            return Err(too_large(
                format!("{population} live cells are past the limit of {limit} for {format}"),
                format,
            ));
        }
        self.source.bounds()
    }

    /// The whole of a finite grid, and otherwise the box of the live cells.
    fn drawn_area(&self, format: Format) -> Result<Option<Rect>> {
        let fits = |area: &Rect| {
            area.width() <= limits::DRAWN_WIDTH && area.width() * area.height() <= limits::DRAWN_CELLS
        };
        // A board is its grid, but a picture of the live cells alone is still a picture.
        let grid =
            self.rule.area().filter(|area| self.rule.grid().is_finite() && (format.is_board() || fits(area)));
        match grid.map_or_else(|| self.source.bounds(), |area| Ok(Some(area)))? {
            Some(area) if !fits(&area) => {
                let (width, height) = (area.width(), area.height());
                Err(too_large(
                    format!(
                        "an area of {width}×{height} cells is past the limit for {format}, which draws every one"
                    ),
                    format,
                ))
            }
            area => Ok(area),
        }
    }

    /// What would differ after writing and reading again, each as a phrase such as "the rule B36/S23".
    pub(crate) fn losses(&self, format: Format) -> Vec<String> {
        let is_full = matches!(format, Format::Rle | Format::Macrocell);
        let has_rule = is_full || format == Format::Life105;
        let is_drawn = format.is_board() || format == Format::Plaintext;
        let grid = self.rule.grid();
        let is_whole_board = format.is_board() && grid.is_finite();
        let mut losses = Vec::new();
        if is_drawn
            && !is_whole_board
            && let Ok(Some(area)) = self.drawn_area(format)
            && (area.left(), area.top()) != (0, 0)
        {
            losses.push(format!("the position ({}, {})", area.left(), area.top()));
        }
        if !has_rule && !self.rule.is_life() {
            losses.push(format!("the rule {}", self.rule.on(Grid::PLANE)));
        }
        match grid.edges() {
            Edges::Open if format.is_board() => losses.push("the open edges".into()),
            Edges::Wrap if is_whole_board => losses.push("the wrapping edges".into()),
            Edges::Dead | Edges::Wrap if !has_rule && !is_whole_board => {
                losses.push(format!("the grid {}", Rule::split_notation(&self.rule.to_string()).1));
            }
            _ => {}
        }
        if !is_full && *self.generation != 0 {
            losses.push(format!("the generation {}", self.generation));
        }
        if !has_rule && format != Format::Plaintext && !self.notes.is_empty() {
            losses.push("the name and comments".into());
        }
        losses
    }
}

fn too_large(what: String, format: Format) -> Error {
    let better = if format == Format::Rle { "macrocell (.mc)" } else { "macrocell (.mc) or RLE" };
    Error::new(ErrorKind::TooLarge, format!("{what}: save the pattern as {better}"))
}
