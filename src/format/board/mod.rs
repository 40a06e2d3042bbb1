//! The m×n board of 0s and 1s, as nested lists and as a table. This file has what the two share.

mod lists;
mod table;

pub(super) use lists::{list_start, read_lists};
pub(super) use table::{is_table_row, read_table};

use super::{drawing::Drawing, raster::Style};
use crate::error::{Error, Result, quoted};

pub(super) const JSON: Style = Style {
    dead: b'0',
    live: b'1',
    between: Some(b','),
    row: ["[", "]"],
    between_rows: ",\n ",
    whole: ["[", "]\n"],
    empty: "[]\n",
};

pub(super) const CSV: Style =
    Style { row: ["", ""], between_rows: "\n", whole: ["", "\n"], empty: "0\n", ..JSON };

/// The number that a word stands for, if it is a number or a truth value.
fn number(word: &str) -> Option<f64> {
    let word = word.strip_prefix("np.").map_or(word, |word| word.trim_end_matches('_'));
    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        return Some(f64::from(word.len() == 4));
    }
    // Suffixes such as `1.0f` and `1u8` come with source code, and decimal commas with spreadsheets.
    let word = word.strip_suffix("u8").or(word.strip_suffix(['f', 'L'])).unwrap_or(word);
    word.contains(|c: char| c.is_ascii_digit()).then(|| word.replacen(',', ".", 1).parse().ok())?
}

/// Whether `word` is several cells with nothing between them, such as `0110`.
fn is_digits(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A board that is filled cell by cell, and checked to be a rectangle of 0s and 1s.
struct Board<'a> {
    drawing: Drawing<'a>,
    x: u64,
    y: u64,
    /// The length of the first row, once that has ended.
    width: u64,
}

impl<'a> Board<'a> {
    fn new(drawing: Drawing<'a>) -> Self {
        Self { drawing, x: 0, y: 0, width: 0 }
    }

    #[inline]
    fn push(&mut self, word: &str, line: u64) -> Result<()> {
        let value = match word.as_bytes() {
            [digit @ (b'0' | b'1')] => Some(f64::from(digit - b'0')),
            _ if is_digits(word) => None,
            _ => number(word),
        };
        if value != Some(0.0) && value != Some(1.0) {
            return Err(self.not_a_cell(word, value));
        }
        self.x += 1;
        self.drawing.put((self.x - 1, self.y), value == Some(1.0), line)
    }

    fn push_digits(&mut self, word: &str, line: u64) -> Result<()> {
        (0..word.len()).try_for_each(|at| self.push(&word[at..=at], line))
    }

    #[cold]
    fn not_a_cell(&self, word: &str, value: Option<f64>) -> Error {
        let counts = |place: u64| value == Some(2.0) && (1..=2).contains(&place);
        let hint = match word {
            "..." | "…" => {
                "; the array was shortened for printing, so save it with tolist() or numpy.savetxt"
            }
            _ if self.y == 0 && counts(self.x) => "; if this row is a header, remove it",
            _ if self.x == 0 && counts(self.y) => "; if this column is an index, remove it",
            _ if self.x < 2 && self.width <= 2 && self.x + self.y > 0 && value.is_some() => {
                "; if these are coordinates, list them as `x y` under the line `#Life 1.06`"
            }
            _ => "",
        };
        let (row, column) = (self.y + 1, self.x + 1);
        let found = if word.is_empty() { "nothing".into() } else { quoted(word) };
        Error::invalid(format!(
            "row {row}, column {column} of the board holds {found}, but a cell is 0 or 1{hint}"
        ))
    }

    fn end_row(&mut self) -> Result<()> {
        if self.y == 0 {
            self.width = self.x;
        }
        let (length, row, width) = (std::mem::take(&mut self.x), self.y + 1, self.width);
        self.y = row;
        if length != width {
            return Err(Error::invalid(format!(
                "row {row} of the board has length {length}, but row 1 has length {width}"
            )));
        }
        Ok(())
    }
}
