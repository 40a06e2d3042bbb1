//! Plaintext: comments after `!`, and a picture in which an empty line is a dead row.

use std::io::Write;

use super::{
    Contents, Header,
    drawing::Drawing,
    notes::Marks,
    picture::{self, RowReader},
    raster::{self, Style},
    text::{Input, after},
};
use crate::{
    base::{Error, Rect, Result, quoted},
    rule::Rule,
};

/// The lines up to `heading` are titles, and perhaps a size.
pub(super) fn read<'a>(
    input: &mut Input<'_>,
    header: &mut Header,
    heading: u64,
    mut drawing: Drawing<'a>,
) -> Result<Drawing<'a>> {
    let (mut rows, mut y, mut cells) = (RowReader::default(), 0, 0);
    input.for_each_line(|number, line| {
        let text = line.trim();
        if text.is_empty() {
            // Empty lines around the picture are not part of it.
            y += u64::from(y > 0);
            return Ok(());
        } else if text.starts_with('!') || picture::is_hash_line(text) {
            return take_comment(number, text, header);
        } else if number <= heading {
            if drawing.stated_size.is_none() && !text.ends_with(':') {
                header.warn(format!("line {number}, {}, was skipped as a title", quoted(text)));
            }
            return header.count_line(line);
        }
        rows.row(number, line, |x, alive| drawing.put((x, y), alive, number).map(|()| cells += 1))?;
        y += 1;
        Ok(())
    })?;
    rows.finish()?;
    drawing.check_size()?;
    match drawing.stated_size.filter(|stated| stated.sides.0 * stated.sides.1 != cells) {
        Some(stated) => {
            Err(Error::invalid("some rows are shorter than this size says").at(stated.line, None))
        }
        None => Ok(drawing),
    }
}

/// Takes the line with this number, which starts with `!` or `#`.
pub(super) fn take_comment(number: u64, line: &str, header: &mut Header) -> Result<()> {
    if let Some(comment) = line.strip_prefix('!') {
        header.count_line(line)?;
        match comment.strip_prefix(' ') {
            Some(comment) => header.notes.add_comment(comment),
            None => header.notes.add_labelled(comment),
        }
    } else {
        header.take_comment(line)?;
    }
    if names_another_rule(line[1..].trim_start()) {
        header.warn(format!("line {number}: plaintext has no rule, so {} is only a comment", quoted(line)));
    }
    Ok(())
}

fn names_another_rule(comment: &str) -> bool {
    let rule =
        after(comment, "rule").or(after(comment, "r ")).map(|rest| rest.trim_start_matches([' ', ':', '=']));
    rule.is_some_and(|rule| rule.parse::<Rule>().is_ok_and(|rule| rule != Rule::LIFE))
}

pub(super) const STYLE: Style = Style {
    dead: b'.',
    live: b'O',
    between: None,
    row: ["", ""],
    between_rows: "\n",
    whole: ["", "\n"],
    empty: ".\n",
};

pub(super) fn write(output: &mut impl Write, contents: &Contents<'_>, area: Option<Rect>) -> Result<()> {
    const MARKS: Marks = Marks { name: "!Name: ", author: "!Author: ", comment: "! ", lookalike: "! " };
    output.write_all(contents.notes.lines(&MARKS)?.as_bytes())?;
    raster::write(output, contents.source, area, &STYLE)
}
