//! Rows drawn in characters, as plaintext and Life 1.05 have them.

use crate::base::{Error, Result, quoted};

/// Whether a character draws a live cell or a dead one, if it draws either.
fn state(symbol: char) -> Option<bool> {
    match symbol {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '█' | '■' | '●' | '⬛' | '◼' | '◾' => Some(true),
        '.' | '-' | '_' | '·' | '□' | '○' | '⬜' | '◻' | '◽' => Some(false),
        _ => None,
    }
}

/// Word processors turn three dead cells into an ellipsis.
const ELLIPSIS: char = '…';

/// These may follow a square, and choose whether it is shown as text or as an emoji.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

fn is_drawn(symbol: char) -> bool {
    state(symbol).is_some()
        || symbol == ELLIPSIS
        || VARIATION_SELECTORS.contains(&symbol)
        || symbol.is_whitespace()
}

/// Whether `line`, which is trimmed and not empty, is nothing but cells.
pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(is_drawn)
}

/// Whether `line` is a row with both live and dead cells, as no line that adorns prose is.
pub(super) fn is_mixed_row(line: &str) -> bool {
    is_row(line) && [true, false].iter().all(|&alive| line.chars().any(|symbol| state(symbol) == Some(alive)))
}

/// Whether `line` is such a row with something after it, as `.O.  <- top` is. To skip it as a title would lose cells.
pub(super) fn starts_with_row(line: &str) -> bool {
    line.split([' ', '\t', char::REPLACEMENT_CHARACTER]).next().is_some_and(is_mixed_row)
}

/// Whether `line` is mostly cells, so that an error should point to the rest.
pub(super) fn is_damaged_row(line: &str) -> bool {
    line.contains('.') && 2 * line.chars().filter(|&symbol| state(symbol).is_some()).count() > line.len()
}

/// Whether `line` is a comment or a directive, and not a row that starts with a live cell drawn as `#`.
pub(super) fn is_hash_line(line: &str) -> bool {
    let starts_as_row = |rest: &str| rest.starts_with(['.', '*', '#']) && !rest.contains(' ');
    line.strip_prefix('#').is_some_and(|rest| !is_row(line) && !starts_as_row(rest))
}

/// Reads the rows of one picture, and refuses it if its habits leave doubt about which cells are alive.
#[derive(Default)]
pub(super) struct RowReader {
    /// The first live symbol, and the first line with another.
    live: Option<char>,
    other_live: Option<(u64, char)>,
    has_dead: bool,
    /// The indentation of the first row, and the first line with another.
    indentation: Option<usize>,
    other_indentation: Option<u64>,
    /// The first line with a space between each two cells, and the first with two cells that touch.
    spaced: Option<u64>,
    unspaced: Option<u64>,
}

impl RowReader {
    /// Gives each cell of `line`, which is not blank, to `put` with its column.
    pub(super) fn row(
        &mut self,
        number: u64,
        line: &str,
        mut put: impl FnMut(u64, bool) -> Result<()>,
    ) -> Result<()> {
        let (row, indentation) = (line.trim(), line.len() - line.trim_start().len());
        if *self.indentation.get_or_insert(indentation) != indentation {
            self.other_indentation.get_or_insert(number);
        }
        let (mut x, mut gaps) = (0, 0);
        for (column, symbol) in (indentation as u64 + 1..).zip(row.chars()) {
            if let Some(alive) = state(symbol) {
                self.has_dead |= !alive;
                if alive & (self.live != Some(symbol)) && *self.live.get_or_insert(symbol) != symbol {
                    self.other_live.get_or_insert((number, symbol));
                }
                put(x, alive)?;
                x += 1;
            } else if symbol == ELLIPSIS {
                (self.has_dead, x) = (true, x + 3);
                (x - 3..x).try_for_each(|x| put(x, false))?;
            } else if symbol.is_whitespace() {
                gaps += 1;
                if gaps != x {
                    return Err(spaces(number));
                }
            } else if !VARIATION_SELECTORS.contains(&symbol) {
                let message = format!(
                    "{symbol:?} in the row {} is not a cell: draw . for dead and O for alive",
                    quoted(row)
                );
                return Err(Error::invalid(message).at(number, Some(column)));
            }
        }
        if gaps > 0 {
            self.spaced.get_or_insert(number);
        }
        if gaps + 1 < x {
            self.unspaced.get_or_insert(number);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        if let Some(number) = self.spaced.filter(|_| self.unspaced.is_some() || !self.has_dead) {
            return Err(spaces(number));
        } else if let Some(number) = self.other_indentation.filter(|_| !self.has_dead) {
            return Err(spaces(number));
        }
        match (self.live, self.other_live) {
            // Without dots one of the two may mean dead, and a line of `#` among other symbols may be a comment.
            (Some(first), Some((number, second))) if !self.has_dead || first == '#' || second == '#' => {
                let message =
                    format!("the picture has both {first:?} and {second:?}: draw . for dead and O for alive");
                Err(Error::invalid(message).at(number, None))
            }
            _ => Ok(()),
        }
    }
}

fn spaces(number: u64) -> Error {
    Error::invalid("the spaces in this row may or may not be dead cells: draw each dead cell as .")
        .at(number, None)
}
