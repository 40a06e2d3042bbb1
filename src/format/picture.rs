//! Rows drawn in characters, as plaintext and Life 1.05 have them.

use crate::base::{Error, Result, quoted};

/// Whether a character draws a live cell or a dead one, if it draws either.
pub(super) fn state(symbol: char) -> Option<bool> {
    match symbol {
        'O' | 'o' | '*' | 'X' | 'x' | '#' | '@' | '1' => Some(true),
        '█' | '■' | '●' | '⬛' | '◼' | '◾' => Some(true),
        '.' | '-' | '_' | '·' | '□' | '○' | '⬜' | '◻' | '◽' => Some(false),
        _ => None,
    }
}

/// Word processors turn three dead cells into an ellipsis.
const ELLIPSIS: char = '…';

/// These may follow a square, and choose whether it is shown as text or as an emoji.
const VARIATION_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// Whether `line` is nothing but cells. With a `1` it may be numbers or a comment, which the lines around it decide.
pub(super) fn is_row(line: &str) -> bool {
    let is_drawn = |c: char| state(c).is_some() || c == ELLIPSIS || VARIATION_SELECTORS.contains(&c);
    line.chars().all(|c| c != '1' && is_drawn(c) || c.is_whitespace())
}

/// Whether `line` is a row with both live and dead cells, as no line that adorns prose is.
pub(super) fn is_mixed_row(line: &str) -> bool {
    is_row(line) && [true, false].iter().all(|&alive| line.chars().any(|symbol| state(symbol) == Some(alive)))
}

/// Whether `text` starts with a row. One with a typing mistake or a note counts, so that it is not skipped as a title.
pub(super) fn is_start(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let (line, next) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let is_cell = |c: char| !"1-_".contains(c) && state(c).is_some();
    let cells = line.chars().filter(|&c| is_cell(c) && (line.contains('.') || !c.is_lowercase()));
    let has_note = line.split([' ', '\t', char::REPLACEMENT_CHARACTER]).next().is_some_and(is_mixed_row);
    let last_word = line.rsplit([' ', '\t', ':']).next().unwrap_or(line);
    let is_like_next = is_row(next) && last_word.chars().count() == next.chars().count();
    let is_first_row = is_like_next && (is_mixed_row(last_word) || last_word == line && line.contains('.'));
    let is_damaged = 2 * cells.count() > line.len() && !line.contains([' ', '0']);
    is_row(line) || has_note || is_first_row || is_damaged || is_drawn_with_ones(text)
}

/// Whether the first lines are `1` among dead cells, and not numbers such as `1. 1.` and `-1 -1`.
fn is_drawn_with_ones(text: &str) -> bool {
    let end = text.find(|c: char| !"1.-_ \t\n".contains(c));
    let rows = &text[..end.map_or(text.len(), |end| text[..end].rfind('\n').unwrap_or(0))];
    let mut words = rows.split_whitespace().filter(|&word| word != "1." && word.parse::<i64>().is_err());
    rows.contains('1') && words.any(|word| word.contains(['.', '-', '_']))
}

/// Whether `text` starts with rows that cannot be the ornaments of prose.
pub(super) fn is_surely_picture(text: &str) -> bool {
    let rows: Vec<_> = text.lines().map(str::trim).take_while(|line| is_row(line)).collect();
    let is_alike =
        matches!(rows[..], [first, second, ..] if first == second || first.len() > 3 && !second.is_empty());
    let is_rectangle = rows.len() > 2 && rows[1..3].iter().all(|row| row.len() == rows[0].len());
    is_alike || is_rectangle || rows.is_empty() || rows.into_iter().any(is_mixed_row)
}

/// Reads the rows of one picture, and refuses it if its symbols or spaces leave doubt about which cells are alive.
#[derive(Default)]
pub(super) struct RowReader {
    /// For dead cells and for live ones: the first symbol, and the first line with another.
    symbols: [Option<char>; 2],
    pub(super) others: [Option<(u64, char)>; 2],
    indentation: Option<usize>,
    /// The first line with a space between each two cells, and the first with two cells that touch.
    spaced: Option<u64>,
    unspaced: Option<u64>,
    /// The first comment that would be a row with a note, if `#` draws the live cells.
    doubtful_comment: Option<u64>,
}

impl RowReader {
    pub(super) fn has_dead(&self) -> bool {
        self.symbols[0].is_some()
    }

    /// Whether the trimmed `line` starts with `#` and is not a row.
    pub(super) fn is_comment(&mut self, number: u64, line: &str) -> bool {
        let Some(rest) = line.strip_prefix('#').filter(|_| !is_row(line)) else { return false };
        let follows_row = self.indentation.is_some();
        let is_like_row =
            rest.trim_start().starts_with(['.', '#', '*', '-', '_']) || follows_row && rest.starts_with(' ');
        self.doubtful_comment = self.doubtful_comment.or(is_like_row.then_some(number));
        true
    }

    /// Gives each cell of `line`, which is not blank, to `put` with its column. Returns how many they are.
    pub(super) fn row(
        &mut self,
        number: u64,
        line: &str,
        mut put: impl FnMut(u64, bool) -> Result<()>,
    ) -> Result<u64> {
        let (row, indentation) = (line.trim(), line.len() - line.trim_start().len());
        let (mut x, mut gaps) = (0, 0);
        let mut has_odd_gap = *self.indentation.get_or_insert(indentation) != indentation;
        for (column, symbol) in (indentation as u64 + 1..).zip(row.chars()) {
            if let Some(alive) = state(symbol) {
                if *self.symbols[usize::from(alive)].get_or_insert(symbol) != symbol {
                    self.others[usize::from(alive)].get_or_insert((number, symbol));
                }
                put(x, alive)?;
                x += 1;
            } else if symbol == ELLIPSIS {
                self.symbols[0].get_or_insert('.');
                (x..x + 3).try_for_each(|x| put(x, false))?;
                x += 3;
            } else if symbol.is_whitespace() {
                gaps += 1;
                has_odd_gap |= gaps != x;
            } else if !VARIATION_SELECTORS.contains(&symbol) {
                let advice = if x == 0 { "remove it, or give another board its own file" } else { DRAW };
                let message = format!("{symbol:?} in the row {} is not a cell: {advice}", quoted(row));
                return Err(Error::invalid(message).at(number, Some(column)));
            }
        }
        self.spaced = self.spaced.or((gaps > 0).then_some(number));
        self.unspaced = self.unspaced.or((gaps + 1 < x).then_some(number));
        if has_odd_gap { Err(spaces(number)) } else { Ok(x) }
    }

    pub(super) fn finish(&self) -> Result<()> {
        if let Some(number) = self.spaced.filter(|_| self.unspaced.is_some() || !self.has_dead()) {
            return Err(spaces(number));
        }
        let both = |alive: usize| Some((self.symbols[alive]?, self.others[alive]?));
        // Without dots one of two live symbols may mean dead. Among others, `#` may start a comment and `1` be a count.
        let live = both(1).filter(|&(first, (_, second))| !self.has_dead() || "#1".contains([first, second]));
        if let Some((first, (number, second))) = live.or(both(0)) {
            let message = format!("the picture has both {first:?} and {second:?}: {DRAW}");
            return Err(Error::invalid(message).at(number, None));
        }
        let message = "this line may be a comment, or a row with a note: start a comment with !";
        let doubt = self.doubtful_comment.filter(|_| matches!(self.symbols[1], Some('#') | None));
        doubt.map_or(Ok(()), |number| Err(Error::invalid(message).at(number, None)))
    }
}

const DRAW: &str = "draw . for dead and O for alive";

fn spaces(number: u64) -> Error {
    Error::invalid("the spaces in this row may or may not be dead cells: draw each dead cell as .")
        .at(number, None)
}
