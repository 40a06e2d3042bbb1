//! Plaintext: comments after `!`, and a picture in which an empty line is a dead row.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Header,
    drawing::{Drawing, Stack},
    header::second_pattern,
    notes::Marks,
    picture::{self, RowReader},
    settings::setting,
    text::Input,
};
use crate::base::{Error, Result};

pub(super) fn read(input: &mut Input<'_>, header: &mut Header, drawing: &mut Drawing<'_>) -> Result<()> {
    let (mut rows, mut stack, mut bars) = (RowReader::default(), Stack::default(), Bars::default());
    let (mut y, mut has_ended, mut cells, mut drawn_rows) = (0, false, 0, 0);
    input.for_each_line(|number, line| {
        let text = line.trim();
        let is_title = number < header.first_line && !text.starts_with('#');
        if text.is_empty() {
            // Empty lines around the picture are not part of it.
            y += u64::from(y > 0);
            return Ok(());
        } else if text.starts_with('!') || is_title || rows.is_comment(number, text) {
            has_ended = y > 0;
            if y == 0 && !text.starts_with('!') {
                bars.under_title = Some(number + 1);
            }
            return header.take_remark(number, text);
        } else if has_ended {
            return Err(second_pattern());
        }
        let width = rows.row(number, line, |x, alive| drawing.put((x, y), alive, number))?;
        bars.take_row(number, text, width);
        stack.take_row(number);
        (y, cells, drawn_rows) = (y + 1, cells + width, drawn_rows + 1);
        Ok(())
    })?;
    if let Some(line) = bars.first_doubtful(&rows) {
        let message = "this line may be a row or only decoration: remove it, or draw it like the other rows";
        return Err(Error::invalid(message).at(line, None));
    }
    rows.finish()?;
    drawing.check_size()?;
    let (width, height) = drawing.size;
    // A program that prints generations draws every dead cell, so its empty lines are not dead rows.
    let may_be_generations = cells == width * drawn_rows && rows.has_dead() && header.notes.name.is_none();
    match drawing.stated_size {
        Some(size) if cells != width * height => {
            Err(Error::invalid("some rows are shorter than this size says").at(size.line, None))
        }
        None if may_be_generations => stack.check(),
        _ => Ok(()),
    }
}

/// The rows such as `*****`, which may be banners or underlines, and what the other rows are like.
#[derive(Default)]
struct Bars {
    /// The first line of each symbol and width.
    lines: BTreeMap<(char, u64), u64>,
    /// The line of the first row, if it stands under a title.
    under_title: Option<u64>,
    /// The greatest width of the other rows, and the width of those that end in a dead cell.
    widest: Option<u64>,
    padded: BTreeSet<u64>,
}

impl Bars {
    fn take_row(&mut self, number: u64, row: &str, width: u64) {
        let last = row.chars().next_back().unwrap_or_default();
        if width > 2 && "*#@-_".contains(last) && row.trim_matches([last, ' ']).is_empty() {
            self.lines.entry((last, width)).or_insert(number);
        } else {
            self.widest = self.widest.max(Some(width));
            self.padded.extend((picture::state(last) == Some(false)).then_some(width));
        }
    }

    /// The first bar that is drawn in another symbol than the other rows, or does not have their width.
    fn first_doubtful(&self, rows: &RowReader) -> Option<u64> {
        let widest = self.widest?;
        let doubtful = self.lines.iter().filter(|&(&(symbol, width), &line)| {
            rows.others[usize::from(picture::state(symbol) == Some(true))].is_some()
                || self.padded.iter().eq([&widest]) && width != widest
                || self.under_title == Some(line) && width > widest
        });
        doubtful.map(|(_, &line)| line).min()
    }
}

/// What stands in front of the notes of a file that is written.
pub(super) const NOTE_MARKS: Marks = Marks {
    name: "!Name: ",
    author: "!Author: ",
    // After a plain `! `, a comment such as `Rule: B36/S23` would be read back as the rule.
    comment: |text| if setting(text).is_some() { "!Comment: " } else { "! " },
};
