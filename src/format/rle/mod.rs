//! Run-length encoding: `x = 3, y = 3, rule = B3/S23` and then `bo$2bo$3o!`. This file reads the lines above the cells.

mod body;
mod row;
mod write;

pub(super) use body::read_cells;
pub(crate) use write::RleWriter;

use crate::{
    base::{Error, Result, quoted},
    format::{
        Header,
        labelled::Labelled,
        limits::GLANCE,
        settings::{Meaning, assignments, is_rule},
        text::{Input, after},
    },
};

/// Whether `line` starts like `x = 3` or `rule = Life`, as opposed to `x = [[0, 1]]`.
pub(super) fn is_header(line: &str) -> bool {
    let value = |key| Some(after(line, key)?.trim_start().strip_prefix('=')?.trim_start());
    let is_size = |value: &str| value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    value("x").or(value("y")).is_some_and(is_size) || value("rule").is_some()
}

/// Reads up to the first cell. Titles become comments.
pub(super) fn read_header(input: &mut Input<'_>, header: &mut Header) -> Result<()> {
    let (first, is_one_of_many) = (header.first_line, input.is_entry());
    while let Some(next) = input.skip_blank()? {
        let number = input.line_number();
        let line = input.line_ahead(0, GLANCE)?.unwrap_or_default();
        if next == '#' || number < first && !is_header(line) {
            input.take_line(|number, line| match next {
                '#' => header.take_hash_line(number, line),
                '!' | '/' => header.take_remark(number, line),
                _ => header.take_prose(number, line).and(header.take_comment(line)),
            })?;
        } else if is_header(line) {
            let line = without_cells(input.peek_line()?.unwrap_or_default());
            read_assignments(line, number, header).map_err(|error| error.at(number, None))?;
            let length = line.len();
            input.consume(length);
        } else {
            let Some(labelled) = Labelled::find(line).filter(|_| number == first) else { break };
            let start = labelled.start;
            if line[..start].trim_end_matches(' ').parse::<u64>().is_ok() && !is_one_of_many {
                let message = "the first number may be a label or a count: remove it, or the space after it";
                return Err(Error::invalid(message).at(number, None));
            }
            labelled.take_label(number, header).map_err(|error| error.at(number, None))?;
            input.consume(start);
            break;
        }
    }
    Ok(())
}

/// The header alone, where a chat or a web page has joined the cells to its line.
fn without_cells(line: &str) -> &str {
    let cells = line.find(['$', '!']).and_then(|mark| line[..mark].rfind([' ', '\t']));
    &line[..cells.filter(|&cells| is_header(&line[..cells])).unwrap_or(line.len())]
}

fn read_assignments(line: &str, number: u64, header: &mut Header) -> Result<()> {
    header.count_line(line)?;
    let side = |value: &str| match value.parse::<u128>() {
        Ok(size) => Ok(u64::try_from(size).unwrap_or(u64::MAX)),
        Err(_) => Err(Error::invalid(format!(
            "{} is not a size: an RLE header looks like `x = 3, y = 3, rule = B3/S23`",
            quoted(value)
        ))),
    };
    for (key, value) in assignments(line) {
        match key.to_ascii_lowercase().as_str() {
            "x" => header.rle_size.0 = side(value)?,
            "y" => header.rle_size.1 = side(value)?,
            "" => return Err(Error::invalid("the RLE header has a = without x, y or rule before it")),
            _ if is_rule(value) || matches!(Meaning::of(key), Meaning::Rule | Meaning::Behaviour) => {
                header.take_key(number, key, value)?;
            }
            _ => {
                header.warn(format!(
                    "line {number}: the key {} was ignored, since RLE has only x, y and rule",
                    quoted(key)
                ));
                header.original.drops("the other keys of its header");
            }
        }
    }
    Ok(())
}
