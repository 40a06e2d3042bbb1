//! Life 1.05, which is pictures at positions, and Life 1.06, which is a list of coordinates.

use std::{collections::BTreeMap, io::Write};

use super::{
    Contents, Format, Header,
    canvas::Canvas,
    header::{life_version, second_pattern},
    notes::Marks,
    picture::{self, RowReader},
    text::{Input, after},
    tokens::{coordinates, is_pair, is_y_first},
};
use crate::{
    base::{Error, Rect, Result},
    rule::Rule,
};

/// Reads up to the first cell, in either version. Pairs are Life 1.06 even under Xlife's `#Life 1.05b`.
pub(super) fn read_header(input: &mut Input<'_>, header: &mut Header) -> Result<()> {
    let (is_list, mut banner) = (header.format == Some(Format::Life106), None);
    input.take_lines(|number, line| {
        let line = line.trim();
        let is_like_row =
            !is_list && (picture::is_row(line) || line.starts_with("##") || line.starts_with("#."));
        if !line.starts_with('#') || is_like_row && (header.position.is_some() || line.contains('.')) {
            return Ok(line.is_empty());
        }
        banner = banner.or((is_like_row && line.len() > 1).then_some(number));
        header.take_hash_line(number, line).map(|()| true)
    })?;
    if let Some(line) = banner.filter(|_| header.position.is_none()) {
        return Err(
            Error::invalid("this line may be a row or a comment: put #P above the rows").at(line, None)
        );
    }
    if header.position.is_none_or(|(cell, _)| cell == (0, 0)) && input.peek_line()?.is_some_and(is_pair) {
        (header.format, header.position) = (Some(Format::Life106), None);
    }
    Ok(())
}

/// Reads the cells, in either version.
pub(super) fn read_cells(input: &mut Input<'_>, header: &mut Header, canvas: &mut Canvas<'_>) -> Result<()> {
    let (mut rows, mut order, mut left, mut y) = (RowReader::default(), None, 0i128, 0i128);
    let is_list = header.format == Some(Format::Life106);
    input.for_each_line(|number, line| {
        let text = line.trim();
        if life_version(text).is_some() {
            return Err(second_pattern());
        } else if is_list && text.starts_with('#') || rows.is_comment(number, text) {
            header.take_hash_line(number, text)?;
        } else if is_list && order.is_none() && is_y_first(text).is_some() {
            order = is_y_first(text);
        } else if is_list && !text.is_empty() {
            header.original.add(text.contains(['#', '/']), "the notes beside its cells", &[]);
            let (first, second) = coordinates(text).map(|(first, second)| (first.into(), second.into()))?;
            canvas.word(if *order.get_or_insert(false) { (second, first) } else { (first, second) }, 1)?;
        } else if !text.is_empty() {
            if let Some((corner, _)) = header.position.take() {
                (left, y) = (corner.0.into(), corner.1.into());
            }
            let (mut first, mut bits) = (0, 0);
            rows.row(number, line, |x, alive| {
                if x - first >= 64 {
                    canvas.word((left + i128::from(first), y), bits)?;
                    (first, bits) = (x, 0);
                }
                bits |= u64::from(alive) << (x - first);
                Ok(())
            })?;
            canvas.word((left + i128::from(first), y), bits)?;
            y += 1;
        }
        Ok(())
    })?;
    // A last block of Life 1.05 may be empty.
    header.position.take_if(|_| !is_list);
    rows.finish()
}

/// Writes Life 1.06, with no other line than the first: most of its readers know no comments.
pub(super) fn write_list(output: &mut impl Write, contents: &Contents<'_>, area: Option<Rect>) -> Result<()> {
    writeln!(output, "#Life 1.06")?;
    contents.cells(area, |(x, y)| Ok(writeln!(output, "{x} {y}")?))
}

/// Writes Life 1.05, whose lines may have 80 characters, in blocks of up to 64×64.
pub(super) fn write_blocks(
    output: &mut impl Write,
    contents: &Contents<'_>,
    bounds: Option<Rect>,
) -> Result<()> {
    let comment =
        |text: &str| if after(text, "name:").or(after(text, "author:")).is_some() { "#C " } else { "#D " };
    let marks = Marks { name: "#D Name: ", author: "#D Author: ", comment };
    write!(output, "#Life 1.05\n{}{}\n", contents.notes.lines(&marks)?, rule_line(contents.rule))?;
    let Some(area) = bounds else { return Ok(()) };
    /// A band of more blocks is written in parts, so that a wide pattern needs little memory.
    const MOST_BLOCKS: usize = 2048;
    let (mut band, mut blocks) = (0, Band::new());
    contents.cells(bounds, |(x, y)| {
        if y.abs_diff(area.top()) / 64 != band || blocks.len() > MOST_BLOCKS {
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
