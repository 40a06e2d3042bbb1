//! Life 1.05, which is pictures at positions, and Life 1.06, which is a list of coordinates.

use std::{collections::BTreeMap, io::Write};

use super::{
    Contents, Format, Header,
    canvas::{Canvas, Place},
    header::{Directive, is_pair, too_late},
    notes::Marks,
    options::Declared,
    pairs::Pairs,
    picture::{self, RowReader},
    text::Input,
};
use crate::{
    base::{Cell, Error, Rect, Result},
    rule::Rule,
    tree::{Block, Source, for_each_row},
};

/// The start of the next row of Life 1.05.
pub(super) struct NextRow(Place);

impl NextRow {
    fn at((x, y): Cell) -> Self {
        Self((x.into(), y.into()))
    }
}

/// Reads up to the first cell, in either version. Pairs are Life 1.06 even under Xlife's `#Life 1.05b`.
pub(super) fn read_header(
    input: &mut Input<'_>,
    header: &mut Header,
    file: &mut Declared,
) -> Result<NextRow> {
    let (is_list, mut position) = (header.format == Some(Format::Life106), None);
    input.take_lines(|number, line| {
        let line = line.trim();
        let may_be_row = !is_list && (position.is_some() || line.contains('.'));
        if !line.starts_with('#') || may_be_row && !picture::is_hash_line(line) {
            return Ok(line.is_empty());
        }
        match header.take_hash_line(number, line)? {
            Some(Directive::Rule(spelling)) => file.rule = Some(spelling),
            Some(Directive::Position(cell)) if is_list && cell != (0, 0) => {
                return Err(Error::invalid("Life 1.06 takes no position, since each cell has its own"));
            }
            Some(Directive::Position(cell)) => position = Some(cell),
            None if position.is_none() && !is_list && line.len() > 1 && picture::is_row(line) => {
                header.warn(format!("line {number} comes before any #P, and was read as a comment"));
            }
            None => {}
        }
        Ok(true)
    })?;
    if position.unwrap_or_default() == (0, 0) && input.peek_line()?.is_some_and(is_pair) {
        header.format = Some(Format::Life106);
    }
    Ok(NextRow::at(position.unwrap_or_default()))
}

/// Reads the cells of Life 1.05.
pub(super) fn read_blocks(
    input: &mut Input<'_>,
    mut next_row: NextRow,
    header: &mut Header,
    canvas: &mut Canvas<'_>,
) -> Result<()> {
    let mut rows = RowReader::default();
    input.for_each_line(|number, line| {
        let text = line.trim();
        if picture::is_hash_line(text) {
            match header.take_hash_line(number, text)? {
                Some(Directive::Position(cell)) => next_row = NextRow::at(cell),
                Some(Directive::Rule(spelling))
                    if spelling.text.parse().ok().as_ref() != Some(&header.rule) =>
                {
                    return Err(too_late(text));
                }
                _ => {}
            }
        } else if !text.is_empty() {
            let ((left, y), mut first, mut bits) = (next_row.0, 0, 0);
            rows.row(number, line, |x, alive| {
                if x - first >= 64 {
                    canvas.word((left + i128::from(first), y), bits)?;
                    (first, bits) = (x, 0);
                }
                bits |= u64::from(alive) << (x - first);
                Ok(())
            })?;
            canvas.word((left + i128::from(first), y), bits)?;
            next_row.0.1 += 1;
        }
        Ok(())
    })?;
    rows.finish()
}

/// Reads the cells of Life 1.06.
pub(super) fn read_list(input: &mut Input<'_>, header: &mut Header, canvas: &mut Canvas<'_>) -> Result<()> {
    let mut pairs = Pairs::default();
    input.for_each_line(|number, line| match line.trim() {
        "" => Ok(()),
        line if line.starts_with('#') => {
            header.take_hash_line(number, line)?.map_or(Ok(()), |_| Err(too_late(line)))
        }
        line if pairs.rows == 0 && pairs.take_header(line) => header.count_line(line),
        line => pairs.take_line(line, number).and_then(|()| canvas.take_pairs(&mut pairs)),
    })
}

/// Visits the live cells in reading order.
fn for_each_cell(source: &dyn Source, area: Rect, mut visit: impl FnMut(Cell) -> Result<()>) -> Result<()> {
    for_each_row(source, area, |y, words| {
        words
            .iter()
            .try_for_each(|word| Block { x: word.x, y, rows: &[word.bits] }.cells().try_for_each(&mut visit))
    })
}

/// Writes Life 1.06, with no other line than the first: most of its readers know no comments.
pub(super) fn write_list(output: &mut impl Write, source: &dyn Source, bounds: Option<Rect>) -> Result<()> {
    writeln!(output, "#Life 1.06")?;
    bounds.map_or(Ok(()), |area| for_each_cell(source, area, |(x, y)| Ok(writeln!(output, "{x} {y}")?)))
}

/// Writes Life 1.05, whose lines may have 80 characters, in blocks of up to 64×64.
pub(super) fn write_blocks(
    output: &mut impl Write,
    contents: &Contents<'_>,
    bounds: Option<Rect>,
) -> Result<()> {
    const MARKS: Marks = Marks { name: "#D Name: ", author: "#D Author: ", comment: "#D ", lookalike: "#C " };
    write!(output, "#Life 1.05\n{}{}\n", contents.notes.lines(&MARKS)?, rule_line(contents.rule))?;
    let Some(area) = bounds else { return Ok(()) };
    let (mut band, mut blocks) = (0, Band::new());
    for_each_cell(contents.source, area, |(x, y)| {
        if y.abs_diff(area.top()) / 64 != band {
            write_band(output, std::mem::take(&mut blocks))?;
            band = y.abs_diff(area.top()) / 64;
        }
        let column = x.abs_diff(area.left()) % 64;
        let rows = blocks.entry(x - column as i64).or_default();
        match rows.last_mut() {
            Some((last, bits)) if *last == y => *bits |= 1 << column,
            _ => rows.push((y, 1 << column)),
        }
        Ok(())
    })?;
    write_band(output, blocks)
}

/// For the left of each block, its rows that have live cells, each with its y.
type Band = BTreeMap<i64, Vec<(i64, u64)>>;

fn write_band(output: &mut impl Write, band: Band) -> Result<()> {
    for (left, rows) in band {
        let mut previous = rows[0].0;
        writeln!(output, "#P {left} {previous}")?;
        for (y, bits) in rows {
            let mut text = ".\n".repeat(y.abs_diff(previous).saturating_sub(1) as usize);
            text.extend((0..=bits.ilog2()).map(|x| if bits >> x & 1 == 1 { '*' } else { '.' }));
            writeln!(output, "{text}")?;
            previous = y;
        }
    }
    Ok(())
}

/// The format's own notation, survival/birth, where that can express the rule.
fn rule_line(rule: &Rule) -> String {
    let digits = rule.conditions().map(|(births, survivals, suffix)| format!("{survivals}/{births}{suffix}"));
    let is_plain = |digits: &String| digits.len() > 1 && !digits.contains(char::is_alphabetic);
    match digits.filter(|digits| rule.area().is_none() && is_plain(digits)) {
        _ if *rule == Rule::LIFE => "#N".into(),
        Some(digits) => format!("#R {digits}"),
        None => format!("#R {rule}"),
    }
}
