//! Live cells as pairs of coordinates: Life 1.06, and the tables and nested lists that are no board.

use super::tokens::{Token, number, tokens};
use crate::base::{Cell, Error, ErrorKind, Grow, Result, quoted};

/// Takes numbers in rows, and holds the cells that they make until a canvas takes those.
#[derive(Default)]
pub(super) struct Pairs {
    /// Each cell with its line.
    pub(super) cells: Vec<(Cell, u64)>,
    /// Whether the text says that it lists cells.
    pub(super) is_declared: bool,
    /// Whether a row may have any number of pairs, as in Golly's `[x, y, x, y]`.
    pub(super) is_flat: bool,
    /// Whether a number that is alone in the first row counts the cells.
    pub(super) may_be_counted: bool,
    pub(super) rows: u64,
    count: Option<i64>,
    is_y_first: bool,
    /// The numbers of the present row so far, and the latest of them.
    numbers: u64,
    latest: i64,
}

/// Whether `name` is that of y or of x, if it names an axis.
pub(super) fn is_y(name: &str) -> Option<bool> {
    let is_among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    is_among(&["x", "col", "column"]).then_some(false).or(is_among(&["y", "row"]).then_some(true))
}

/// Reads `x y` or `x,y`.
pub(super) fn coordinates(text: &str) -> Result<Cell> {
    let mut pairs = Pairs::default();
    pairs.take_line(text, 0).map(|()| pairs.cells[0].0)
}

impl Pairs {
    /// Takes `text` if it is a header such as `x,y` or `# row col`, which gives the order. Returns whether it was.
    pub(super) fn take_header(&mut self, text: &str) -> bool {
        let mut axes = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(is_y);
        let (Some(Some(first)), Some(second), None) = (axes.next(), axes.next(), axes.next()) else {
            return false;
        };
        if second == Some(!first) {
            (self.is_y_first, self.is_declared) = (first, true);
        }
        second == Some(!first)
    }

    /// Takes a key, which says whether the next number is y or x.
    pub(super) fn take_key(&mut self, is_y: bool) -> Result<()> {
        if self.numbers.is_multiple_of(2) {
            self.is_y_first = is_y;
        } else if self.is_y_first == is_y {
            return Err(not_a_pair("one axis is named twice"));
        }
        Ok(())
    }

    /// Takes `text` as one row.
    pub(super) fn take_line(&mut self, text: &str, line: u64) -> Result<()> {
        tokens(text).try_for_each(|token| match token {
            Token::Word(word) | Token::Quoted(word) => self.push(word, line),
            Token::Comma | Token::Semicolon => Ok(()),
            _ => Err(not_a_pair("this line has a bracket")),
        })?;
        self.end_row()
    }

    pub(super) fn push(&mut self, word: &str, line: u64) -> Result<()> {
        let value = word.parse().or_else(|_| whole_float(word))?;
        if self.numbers == 2 && !self.is_flat {
            return Err(not_a_pair("a third number follows"));
        } else if self.numbers % 2 == 1 {
            self.cells.make_room(1)?;
            self.cells
                .push((if self.is_y_first { (value, self.latest) } else { (self.latest, value) }, line));
        }
        (self.numbers, self.latest) = (self.numbers + 1, value);
        Ok(())
    }

    pub(super) fn end_row(&mut self) -> Result<()> {
        match std::mem::take(&mut self.numbers) {
            2 => {}
            1 if self.may_be_counted && self.rows == 0 => self.count = Some(self.latest),
            numbers if self.is_flat && numbers % 2 == 0 => {}
            _ => return Err(not_a_pair("a number is missing")),
        }
        self.rows += 1;
        Ok(())
    }

    /// Checks the whole, and has `warn` say how it was read unless the text itself did.
    pub(super) fn finish(mut self, warn: impl FnOnce(&'static str)) -> Result<Self> {
        if self.numbers > 0 {
            self.end_row()?;
        }
        if let Some(count) = self.count.filter(|&count| count != self.cells.len() as i64) {
            let found = self.cells.len();
            return Err(Error::invalid(format!(
                "the first row counts {count} cells, but {found} pairs follow it"
            )));
        } else if !self.is_declared {
            warn(
                "the numbers are no board of 0s and 1s, and were read as the coordinates of live cells, x first: \
                 a first line of `x,y` or `row,col` says which is meant",
            );
        }
        Ok(self)
    }
}

/// A coordinate such as `4.0`, as NumPy and spreadsheets write them, where a float holds it exactly.
#[cold]
fn whole_float(word: &str) -> Result<i64> {
    let is_integer = word.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    match number(word).filter(|_| word.contains(|c: char| c.is_ascii_digit())) {
        Some(_) if is_integer => {
            let message = format!("the coordinate {} is outside the 64-bit range", quoted(word));
            Err(Error::new(ErrorKind::OutOfRange, message))
        }
        Some(value) if value.fract() == 0.0 && value.abs() < 2f64.powi(53) => Ok(value as i64),
        _ => Err(not_a_pair(&format!("{} is not one", quoted(word)))),
    }
}

fn not_a_pair(why: &str) -> Error {
    Error::invalid(format!("a cell is a pair of whole coordinates, x and y, but {why}"))
}
