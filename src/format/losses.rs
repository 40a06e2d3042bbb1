//! What a saved file does not keep, and what other programs will make of it.

use super::{Contents, Format};
use crate::{
    base::Rect,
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

/// The warning that a file which is saved lacks `what` of the one that was read.
pub(crate) fn left_out(what: &str) -> String {
    format!("only the live cells are saved, and not {what}: keep the original file too")
}
