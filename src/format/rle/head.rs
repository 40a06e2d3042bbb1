//! The lines of an RLE file above its cells.

use crate::{
    base::{Cell, Error, Result, quoted},
    format::{
        Header,
        canvas::default_origin,
        header::{Directive, Spelling, assignments},
        labelled::Labelled,
        limits::GLANCE,
        options::{Declared, Size},
        text::{Input, after},
    },
    rule::Grid,
};

/// What the header says about where the cells go.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Frame {
    position: Option<Cell>,
    size: Size,
}

impl Frame {
    pub(super) fn origin(self, grid: Grid) -> Cell {
        self.position.unwrap_or_else(|| default_origin(grid, self.size))
    }
}

/// Whether `line` starts like `x = 3` or `rule = Life`, as opposed to `x = [[0, 1]]`.
pub(in crate::format) fn is_header(line: &str) -> bool {
    let value = |key| Some(after(line, key)?.trim_start().strip_prefix('=')?.trim_start());
    let is_size = |value: &str| value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    value("x").or(value("y")).is_some_and(is_size) || value("rule").is_some()
}

/// Reads up to the first cell. Any other text above the line `first` is a title.
pub(in crate::format) fn read_header(
    input: &mut Input<'_>,
    first: u64,
    header: &mut Header,
    file: &mut Declared,
) -> Result<Frame> {
    let (mut frame, mut hash_rule) = (Frame::default(), None);
    while let Some(next) = input.skip_blank()? {
        let number = input.line_number();
        if next == '#' {
            input.take_line(|number, line| {
                match header.take_hash_line(number, line)? {
                    Some(Directive::Rule(spelling)) => hash_rule = Some(spelling),
                    Some(Directive::Position(cell)) => frame.position = frame.position.or(Some(cell)),
                    None => {}
                }
                Ok(true)
            })?;
        } else if number < first {
            input.take_line(|_, line| header.take_comment(line.trim_start_matches('!')).map(|()| true))?;
            if next != '!' {
                header.warn(format!("line {number} is not part of the RLE, and was kept as a comment"));
            }
        } else if input.line_ahead(0, GLANCE)?.is_some_and(is_header) {
            let line = without_cells(input.peek_line()?.unwrap_or_default());
            read_assignments(line, number, &mut frame, header, file)
                .map_err(|error| error.at(number, None))?;
            let length = line.len();
            input.consume(length);
        } else {
            if let Some(labelled) =
                input.line_ahead(0, GLANCE)?.filter(|_| number == first).and_then(Labelled::find)
            {
                labelled.take_label(number, header, file)?;
                let start = labelled.start;
                input.consume(start);
            }
            break;
        }
    }
    file.rule = file.rule.take().or(hash_rule);
    Ok(frame)
}

/// The header alone, where a chat or a web page has joined the cells to its line.
fn without_cells(line: &str) -> &str {
    let cells = line.find(['$', '!']).and_then(|mark| line[..mark].rfind([' ', '\t']));
    &line[..cells.filter(|&cells| is_header(&line[..cells])).unwrap_or(line.len())]
}

fn read_assignments(
    line: &str,
    number: u64,
    frame: &mut Frame,
    header: &mut Header,
    file: &mut Declared,
) -> Result<()> {
    header.count_line(line)?;
    let size = |value: &str| match value.parse::<u128>() {
        Ok(size) => Ok(u64::try_from(size).unwrap_or(u64::MAX)),
        Err(_) => Err(Error::invalid(format!(
            "{} is not a size: an RLE header looks like `x = 3, y = 3, rule = B3/S23`",
            quoted(value)
        ))),
    };
    for (key, value) in assignments(line) {
        match key.to_ascii_lowercase().as_str() {
            "x" => frame.size.0 = size(value)?,
            "y" => frame.size.1 = size(value)?,
            "rule" | "rules" if value.is_empty() => {}
            "rule" | "rules" => {
                file.rule = Some(Spelling { text: value.trim_matches(['"', '\'']).into(), line: number });
            }
            "" => return Err(Error::invalid("the RLE header has a = without x, y or rule before it")),
            _ => {
                let key = quoted(key);
                header.warn(format!(
                    "line {number}: the key {key} was ignored, since RLE has only x, y and rule"
                ));
            }
        }
    }
    Ok(())
}
