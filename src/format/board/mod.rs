//! The m×n board of 0s and 1s, as nested lists and as a table. This file has what the two share.
//!
//! Rows of two numbers may be a list of cells instead, and which they are may show only at the end. So the text is
//! read in both ways, for as long as both make sense.

mod lists;
mod table;

pub(super) use lists::{list_start, read_lists};
pub(super) use table::{is_table_row, read_table};

use super::{Format, Header, drawing::Drawing, pairs::Pairs, raster::Style, tokens::number};
use crate::base::{Error, ErrorKind, Result, quoted};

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

/// Whether `word` is several cells with nothing between them, such as `0110`.
fn is_digits(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// What rows of numbers have turned out to be.
pub(super) enum Rows<'a> {
    Board(Drawing<'a>),
    Cells(Pairs),
}

/// A board that is filled cell by cell, and checked to be a rectangle of 0s and 1s.
pub(super) struct Board<'a> {
    drawing: Drawing<'a>,
    x: u64,
    y: u64,
    /// The length of the first row, once that has ended.
    width: u64,
    /// The same numbers as cells, while they can be.
    pairs: Option<Pairs>,
    /// Why the numbers are no board. It waits while they can be cells.
    fault: Option<Error>,
}

impl<'a> Board<'a> {
    /// A format that the caller has `named` leaves only one reading.
    pub(super) fn new(drawing: Drawing<'a>, named: Option<Format>) -> Self {
        let pairs = (!named.is_some_and(Format::is_board)).then(Pairs::default);
        let mut board = Self { drawing, x: 0, y: 0, width: 0, pairs, fault: None };
        if named == Some(Format::Life106) {
            board.expect_cells();
        }
        board
    }

    fn expect_cells(&mut self) {
        self.fault = Some(Error::invalid("the text is a list of cells, and no board"));
        self.with_pairs(|pairs| pairs.is_declared = true);
    }

    fn with_pairs<T>(&mut self, change: impl FnOnce(&mut Pairs) -> T) {
        self.pairs.as_mut().map(change);
    }

    /// Takes a step in each reading that still makes sense, and fails when none is left.
    #[inline]
    fn step(
        &mut self,
        line: u64,
        as_board: impl FnOnce(&mut Self) -> Result<()>,
        as_cells: impl FnOnce(&mut Pairs) -> Result<()>,
    ) -> Result<()> {
        let Some(pairs) = &mut self.pairs else { return as_board(self) };
        // The error to give is that of the reading which got further.
        let is_list = pairs.is_declared || self.fault.is_some() && (pairs.rows > 1 || pairs.cells.len() > 2);
        let listed = as_cells(pairs).and_then(|()| self.drawing.expect(pairs.cells.len() as u64));
        if self.fault.is_none() {
            match as_board(self) {
                Err(error) if error.kind() != ErrorKind::Invalid => return Err(error),
                drawn => self.fault = drawn.err(),
            }
        }
        match (listed, self.fault.take()) {
            (Ok(()), fault) => self.fault = fault.map(|fault| fault.at(line, None)),
            (Err(error), Some(fault)) => return Err(if is_list { error } else { fault }),
            (Err(error), None) if is_list && error.kind() == ErrorKind::MemoryLimit => return Err(error),
            (Err(_), None) => self.pairs = None,
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, word: &str, line: u64) -> Result<()> {
        self.step(line, |board| board.put(word, line), |pairs| pairs.push(word, line))?;
        self.x += 1;
        Ok(())
    }

    /// Takes a whole row such as `0110`.
    fn push_digits(&mut self, word: &str, line: u64) -> Result<()> {
        let as_board = |board: &mut Self| {
            (0..word.len()).try_for_each(|at| board.put(&word[at..=at], line).map(|()| board.x += 1))
        };
        self.step(line, as_board, |pairs| pairs.push(word, line))
    }

    #[inline]
    fn put(&mut self, word: &str, line: u64) -> Result<()> {
        let value = match word.as_bytes() {
            [digit @ (b'0' | b'1')] => Some(f64::from(digit - b'0')),
            _ if is_digits(word) => None,
            _ => number(word),
        };
        if value != Some(0.0) && value != Some(1.0) {
            return Err(self.not_a_cell(word, value));
        }
        self.drawing.put((self.x, self.y), value == Some(1.0), line)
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
            _ if value.is_some_and(|value| !(0.0..=2.0).contains(&value)) => {
                "; if these are coordinates, keep only the columns of x and y"
            }
            _ => "",
        };
        let (row, column) = (self.y + 1, self.x + 1);
        let found = if word.is_empty() { "nothing".into() } else { quoted(word) };
        Error::invalid(format!(
            "row {row}, column {column} of the board holds {found}, but a cell is 0 or 1{hint}"
        ))
    }

    fn end_row(&mut self, line: u64, as_cells: fn(&mut Pairs) -> Result<()>) -> Result<()> {
        if self.y == 0 {
            self.width = self.x;
        }
        let (length, row, width) = (std::mem::take(&mut self.x), self.y + 1, self.width);
        self.y = row;
        let uneven = || format!("row {row} of the board has length {length}, but row 1 has length {width}");
        self.step(line, |_| if length == width { Ok(()) } else { Err(Error::invalid(uneven())) }, as_cells)
    }

    /// What can be a board is one, unless the text says otherwise.
    fn finish(self, header: &mut Header) -> Result<Rows<'a>> {
        let fault = self.fault.or_else(|| self.drawing.check_size().err());
        match self.pairs.filter(|pairs| pairs.is_declared || fault.is_some() && !pairs.cells.is_empty()) {
            Some(pairs) => pairs.finish(|warning| header.warn(warning)).map(Rows::Cells),
            None => fault.map_or(Ok(Rows::Board(self.drawing)), Err),
        }
    }
}
