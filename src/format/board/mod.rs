//! The m×n board of 0s and 1s, as nested lists and as a table. This file has what the two share.
//!
//! Rows of two numbers may be a list of cells instead, and which they are may show only at the end. So the numbers
//! are kept beside the board, for as long as they can be pairs.

mod code;
mod lists;
mod table;

pub(super) use code::has_list;
pub(super) use lists::read_lists;
pub(super) use table::{is_table_row, read_table};

use super::{
    Format, Header, Options,
    canvas::Canvas,
    drawing::{Drawing, Stack, StatedSize},
    tokens::{coordinate, is_y_first, not_a_pair, number},
};
use crate::base::{Cell, Error, Grow, Result, quoted};

/// Whether `word` is several cells with nothing between them, such as `0110`.
fn is_digits(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A board that is filled cell by cell, and checked to be a rectangle of 0s and 1s.
#[derive(Default)]
pub(super) struct Board<'a> {
    pub(super) drawing: Drawing<'a>,
    stack: Stack,
    x: u64,
    y: u64,
    /// The length of the first row, once that has ended.
    width: u64,
    /// Why the numbers are not a board. It is reported only once they cannot be pairs either.
    fault: Option<Error>,
    /// The same numbers as cells, each with its line, and the first half of the next.
    pairs: Vec<(Cell, u64)>,
    half: Option<i64>,
    /// Whether y comes first, if the text says that it lists cells.
    is_y_first: Option<bool>,
    /// Whether a row may have any number of pairs, as in Golly's `[x, y, x, y]`.
    is_flat: bool,
    /// Whether the numbers are cells, if the caller or the text leaves only one reading.
    is_list: Option<bool>,
}

impl<'a> Board<'a> {
    pub(super) fn new(options: &Options<'a>, size: Option<StatedSize>) -> Self {
        let is_list = options.format.map(|format| !format.is_board());
        Self { drawing: Drawing::new(options.meter.clone(), size), is_list, ..Self::default() }
    }

    /// Hands on the cells. A board has the true ones, and a universe those that differ from the background.
    pub(super) fn pour(self, header: &Header, canvas: &mut Canvas<'_>) -> Result<()> {
        if header.format != Some(Format::Life106) {
            return self.drawing.pour(canvas, header.is_board && header.rule.background_is_alive(false));
        }
        self.pairs.into_iter().try_for_each(|((x, y), line)| {
            canvas.word((x.into(), y.into()), 1).map_err(|error| error.at(line, None))
        })
    }

    /// Takes the order of the axes from a line above the rows, if it gives one.
    fn take_header(&mut self, line: &str) {
        self.is_y_first = is_y_first(line).or(self.is_y_first);
    }

    /// Whether the rows so far can be pairs, if the present one has this `length`.
    fn may_be_pairs(&self, length: u64) -> bool {
        self.is_list != Some(false) && (self.is_flat || length <= 2 && (self.y == 0 || self.width == 2))
    }

    #[inline]
    fn push(&mut self, word: &str, line: u64) -> Result<()> {
        let value = match word.as_bytes() {
            [digit @ (b'0' | b'1')] => Ok(i64::from(digit - b'0')),
            _ => coordinate(word),
        };
        let may_be_pair = self.may_be_pairs(self.x + 1);
        let (has_fault, is_declared) = (self.fault.is_some(), self.is_y_first.is_some());
        match value {
            Ok(cell @ (0 | 1)) if !is_digits(word) => self.drawing.put((self.x, self.y), cell == 1, line)?,
            Ok(_) if may_be_pair && has_fault => {}
            Ok(_) if may_be_pair => self.fault = Some(self.not_a_cell(word).at(line, None)),
            Err(error) if is_declared || may_be_pair && has_fault => return Err(error),
            _ if has_fault && self.pairs.len() > 1 => return Err(not_a_pair("a third number follows")),
            _ => return Err(self.fault.take().unwrap_or_else(|| self.not_a_cell(word))),
        }
        self.x += 1;
        match (value?, self.half.take()) {
            _ if !may_be_pair => {}
            (first, None) => self.half = Some(first),
            (second, Some(first)) => {
                let cell = if self.is_y_first == Some(true) { (second, first) } else { (first, second) };
                self.drawing.expect(size_of_val(&self.pairs[..]) as u64)?;
                self.pairs.make_room(1)?;
                self.pairs.push((cell, line));
            }
        }
        Ok(())
    }

    /// Takes a whole row such as `0110`.
    fn push_digits(&mut self, word: &str, line: u64) -> Result<()> {
        self.is_list = Some(false);
        (0..word.len()).try_for_each(|at| self.push(&word[at..=at], line))
    }

    #[cold]
    fn not_a_cell(&self, word: &str) -> Error {
        let hint = match (word, self.x, self.y) {
            ("..." | "…", ..) => "; the array was shortened for printing, so use tolist() or savetxt",
            ("2", 1 | 2, 0) => "; if this row is a header, remove it",
            ("2", 0, 1 | 2) => "; if this column is an index, remove it",
            _ if number(word).is_some() => "; if these are coordinates, keep only the columns of x and y",
            _ => "",
        };
        let found = if word.is_empty() { "nothing".into() } else { quoted(word) };
        let place = format!("row {}, column {} of the board", self.y + 1, self.x + 1);
        Error::invalid(format!("{place} holds {found}, but a cell is 0 or 1{hint}"))
    }

    fn end_row(&mut self) -> Result<()> {
        let (length, width) = (self.x, if self.y == 0 { self.x } else { self.width });
        (self.x, self.y, self.width) = (0, self.y + 1, width);
        if length != width && (!self.is_flat || self.fault.is_none()) {
            let row = format!("row {} of the board", self.y);
            self.fault =
                Some(Error::invalid(format!("{row} has length {length}, but row 1 has length {width}")));
        }
        let goes_on = self.may_be_pairs(length) && (self.is_flat || length == width);
        if goes_on { Ok(()) } else { self.fault.take().map_or(Ok(()), Err) }
    }

    /// Decides between a board and a list of cells. Numbers that fit both are a board, unless the text says otherwise.
    fn finish(&mut self, header: &mut Header) -> Result<()> {
        let is_declared = self.is_list == Some(true) || self.is_y_first.is_some();
        let fault = self.fault.take().or(self.drawing.check_size().err());
        let are_pairs = self.may_be_pairs(0);
        let mut remarked_orders = header.notes.comments.iter().filter_map(|comment| is_y_first(comment));
        if self.is_list != Some(true) && !(are_pairs && (is_declared || fault.is_some())) {
            return fault.map_or_else(|| self.stack.check(), Err);
        } else if self.half.is_some() || !are_pairs && self.width > 0 {
            return Err(not_a_pair("a number is missing or too many"));
        } else if self.is_y_first != Some(true) && remarked_orders.any(|is_y_first| is_y_first) {
            return Err(not_a_pair("a comment says that y comes first: put it above the list"));
        }
        let is_table = header.format == Some(Format::Csv);
        match self.drawing.stated_size.map(|size| (size.sides, size.line)) {
            Some(((count, 0), _)) if count == self.pairs.len() as u64 => {}
            // What looked like a size is the first pair.
            Some(((x, y @ 1..), line)) if is_table => self.pairs.push(((x as i64, y as i64), line)),
            _ => self.drawing.check_size()?,
        }
        if !is_declared {
            self.pairs.sort_unstable();
            if let Some(&[_, (cell, line)]) = self.pairs.windows(2).find(|pairs| pairs[0].0 == pairs[1].0) {
                let advice = "a cell of a board is 0 or 1, and a list of cells can have `x,y` above it";
                let message = format!("the pair {cell:?} repeats, so this may be a mistyped board: {advice}");
                return Err(Error::invalid(message).at(line, None));
            }
            header.warn(
                "the numbers are no board of 0s and 1s, and were read as the coordinates of live cells, x first: \
                 a first line of `x,y` or `row,col` says which is meant",
            );
        }
        (header.format, header.is_board) = (Some(Format::Life106), false);
        Ok(())
    }
}
