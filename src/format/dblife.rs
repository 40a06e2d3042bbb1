//! Reading the files of David Bell's dblife: plaintext in which a cell may have a count, as in `23.2O`.

use super::{
    Header,
    drawing::{Drawing, Runs},
    header::second_pattern,
    text::{Input, after},
};
use crate::base::{Error, Result};

/// Whether `line` moves dblife's cursor and sets its origin there, as `19k47h@!` does. It draws nothing.
fn is_cursor_line(line: &str) -> bool {
    let is_move = |c: char| c.is_ascii_digit() || "hjklHJKL".contains(c);
    line.strip_suffix("@!").is_some_and(|moves| moves.chars().all(is_move))
}

fn state(symbol: char) -> Option<bool> {
    match symbol {
        'O' | 'o' | '*' => Some(true),
        '.' => Some(false),
        _ => None,
    }
}

/// Whether `text`, which starts at the first line that is no comment, is dblife.
///
/// Without a cursor line, only counts tell it from plaintext, and only the lack of `b`, `$` and a final `!` from
/// RLE. A 0 or a 1 is no count, but a mistake in a picture or a number in a table.
pub(super) fn is_start(text: &str, after_comments: bool) -> bool {
    // The text may be cut off in the middle of a count.
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut rows = text.lines().map(str::trim).filter(|line| !line.starts_with('!'));
    if rows.clone().next().is_some_and(is_cursor_line) {
        return true;
    }
    let has = |wanted: fn(char) -> bool| rows.clone().any(|row| row.contains(wanted));
    let is_counted = has(|c| c.is_ascii_digit()) && has(|c| state(c) == Some(true));
    let is_count = |digits: &str| {
        digits.bytes().all(|byte| byte.is_ascii_digit()) && digits != "1" && !digits.starts_with('0')
    };
    is_counted
        && (after_comments || has(|c| c == '.'))
        && !text.trim_end().ends_with("\n!")
        && rows.all(|row| row.split(|c| state(c).is_some()).all(is_count))
}

pub(super) fn read(input: &mut Input<'_>, header: &mut Header, drawing: &mut Drawing<'_>) -> Result<()> {
    let (mut runs, mut has_rows) = (Runs::default(), false);
    input.for_each_line(|number, line| {
        let line = line.trim();
        if has_rows && (is_cursor_line(line) || after(line, "!Name:").is_some()) {
            return Err(second_pattern());
        } else if line.starts_with(['!', '#']) {
            return header.take_remark(number, line);
        } else if !has_rows && (line.is_empty() || is_cursor_line(line)) {
            return header.count_line(line);
        }
        has_rows = true;
        let stray = |symbol| format!("{symbol:?} has no place in a row of dblife, which is counts, . and O");
        let is_alive = |symbol| state(symbol).ok_or_else(|| Error::invalid(stray(symbol)));
        runs.draw(drawing, line, number, is_alive)?;
        runs.expect_no_count().and_then(|()| runs.draw(drawing, "$", number, is_alive))
    })?;
    if !has_rows {
        return Err(Error::invalid("the dblife file has no rows, so it may be cut short"));
    }
    Ok(())
}
