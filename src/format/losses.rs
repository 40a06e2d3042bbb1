//! What a saved file does not keep, and what other programs will make of it.

use std::path::{Path, PathBuf};

use super::{Contents, Format};
use crate::{
    base::{Error, Rect, Result},
    rule::{Edges, Grid, Rule},
};

/// Golly holds the positions and counts of a flat file in 32 bits, and keeps its own within this.
const GOLLY_REACH: i64 = 1_000_000_000;

/// Golly folds a longer row of plaintext onto the next.
const GOLLY_WIDTH: u128 = 20_000;

impl Contents<'_> {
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
        if !has_rule && self.rule.on(Grid::PLANE) != Rule::LIFE {
            losses.push(format!("the rule {}", self.rule.on(Grid::PLANE)));
        }
        match grid.edges() {
            Edges::Open if format.is_board() => losses.push("the open edges".into()),
            Edges::Wrap if is_whole_board => losses.push("the wrapping edges".into()),
            Edges::Open => {}
            Edges::Dead if is_whole_board => {}
            _ if !has_rule => losses.push(format!("the grid {grid}")),
            _ => {}
        }
        if !is_full && *self.generation != 0 {
            losses.push(format!("the generation {}", self.generation));
        }
        // It follows from the rule and from whether the generation is odd.
        let keeps_background = is_full || format.is_board() || has_rule && !self.rule.alternates();
        if !keeps_background && self.rule.background_is_alive(self.is_odd()) {
            losses.push("the live background".into());
        }
        if !has_rule && format != Format::Plaintext && !self.notes.is_empty() {
            losses.push("the name and comments".into());
        }
        losses
    }

    /// A warning if Golly would take the file for another pattern, and say nothing.
    pub(crate) fn misreading(&self, format: Format) -> Option<String> {
        let reach = Rect::new((-GOLLY_REACH, -GOLLY_REACH), (GOLLY_REACH, GOLLY_REACH));
        match format {
            Format::Rle | Format::Life105 | Format::Life106 => {
                let bounds = self.source.bounds().ok()??;
                (!reach.covers(bounds)).then(|| {
                    format!("the cells reach past ±10^9, where Golly may misread {format}: for Golly, save as macrocell (.mc)")
                })
            }
            Format::Plaintext => (self.drawn_area(format).ok()??.width() > GOLLY_WIDTH).then(|| {
                "the rows are longer than 20,000 cells, which Golly misreads in plaintext: for Golly, save as RLE".into()
            }),
            _ => None,
        }
    }
}

/// The parts of a file that no universe holds. Every save warns of them, even one under another name.
pub(super) const MARKS: &str = "the marks of the History or Super rule";
pub(super) const TIMELINE: &str = "the other frames of the timeline";

/// The file that a universe was read from, and what that held beside its cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Original {
    /// Without links or `..`.
    pub(crate) path: Option<PathBuf>,
    /// Each part as a phrase, with the formats that keep it.
    parts: Vec<(&'static str, &'static [Format])>,
}

impl Original {
    /// Notes that the file has `what`, if it `is_there`, and that these `formats` keep it.
    pub(super) fn add(&mut self, is_there: bool, what: &'static str, formats: &'static [Format]) {
        if is_there && !self.parts.contains(&(what, formats)) {
            self.parts.push((what, formats));
        }
    }

    /// Notes that the file has `what`, which no format keeps.
    pub(super) fn drops(&mut self, what: &'static str) {
        self.add(true, what, &[]);
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        let missed = self.parts.iter().filter(|part| [MARKS, TIMELINE].contains(&part.0));
        missed.map(|(what, _)| {
            format!("only the live cells are saved, and not {what}: keep the original file too")
        })
    }

    /// Refuses to replace the file by one in `format`, if that would lose any of it.
    pub(crate) fn check_save(&self, path: &Path, format: Format) -> Result<()> {
        let lost: Vec<_> =
            self.parts.iter().filter(|part| !part.1.contains(&format)).map(|part| part.0).collect();
        if lost.is_empty() || self.path.is_none() || path.canonicalize().ok() != self.path {
            return Ok(());
        }
        let (path, lost) = (path.display(), lost.join(", and "));
        Err(Error::invalid(format!("saving {format} over {path} would lose {lost}: save under another name")))
    }
}
