//! A board as nested lists, the way JSON, Python, NumPy, C, Java, Rust and MATLAB print them.
//!
//! The rows are the innermost lists. The parentheses of a call, as in `array([0, 1])` and `np.int64(1)`, are
//! not a list.

use super::{Board, code, is_digits};
use crate::{
    base::{Error, ErrorKind, Result, quoted},
    format::{
        Header,
        header::second_pattern,
        limits::{GLANCE, NESTING},
        text::Input,
        tokens::{Token, is_y, not_a_pair, token},
    },
};

/// The brackets that are open, and the rows so far.
#[derive(Default)]
struct Lists {
    /// The closer of each open bracket, and whether it is a list and not a call.
    open: Vec<(u8, bool)>,
    /// How many of them are lists.
    depth: usize,
    /// The depth of the rows, once one has been seen.
    row_depth: Option<usize>,
    /// Whether the latest token was a comma or an opening bracket.
    expects_item: bool,
    /// Whether the list around the rows has ended.
    is_complete: bool,
    /// Whether the numbers are coordinates, each after the name of its axis.
    has_keys: bool,
}

impl Lists {
    /// Whether `token` follows the last list. Rows that are printed one by one have no list around them.
    fn is_past_end(&self, token: Token<'_>) -> bool {
        let is_between_rows = matches!(token, Token::Open(_) | Token::Comma | Token::Blank | Token::Newline);
        self.open.is_empty() && (self.is_complete || !is_between_rows)
    }

    #[inline]
    fn take(&mut self, token: Token<'_>, line: u64, board: &mut Board<'_>) -> Result<()> {
        let in_row = self.row_depth == Some(self.depth);
        let follows_row = !in_row && board.y > 0 && matches!(self.open.last(), Some((_, false)));
        let follows_comma = self.expects_item;
        if !matches!(token, Token::Blank | Token::Newline) {
            self.expects_item = matches!(token, Token::Comma | Token::Open(_));
        }
        match token {
            // MATLAB's `[0 1; 1 0]` and a flat list with a row on each line, but not Rust's `[[0; 3]; 2]`.
            Token::Semicolon | Token::Newline if in_row && self.depth == 1 && board.x > 0 => {
                board.is_flat &= token == Token::Newline;
                board.end_row()
            }
            Token::Comma if follows_comma && in_row => board.push("", line),
            Token::Blank | Token::Newline | Token::Comment | Token::Comma => Ok(()),
            Token::Call(name) if code::only_wraps(name) => self.open(b')', false, board),
            Token::Call(name) => Err(code::not_understood(name)),
            Token::Open(closer) => self.open(closer, true, board),
            Token::Close(closer) => self.close(closer, line, board),
            // Such as the `dtype=uint8` of `array([0, 1], dtype=uint8)`.
            Token::Word(_) | Token::Is if follows_row => Ok(()),
            Token::Is if self.has_keys => Ok(()),
            Token::Is => Err(not_a_pair("this list has other keys")),
            Token::Semicolon => Err(Error::invalid("a row of the board has a `;`: write out each cell")),
            Token::Word(key) | Token::Quoted(key) if self.has_keys && is_y(key).is_some() => {
                board.is_y_first = if board.half.is_none() { is_y(key) } else { board.is_y_first };
                let is_repeated = board.half.is_some() && board.is_y_first == is_y(key);
                if is_repeated { Err(not_a_pair("one axis is named twice")) } else { Ok(()) }
            }
            Token::Quoted(word) if is_digits(word) && board.x == 0 && !self.has_keys => {
                self.enter_row(self.depth + 1, word, board.y + 1)?;
                board.push_digits(word, line).and_then(|()| board.end_row())
            }
            Token::Word(word) | Token::Quoted(word) => {
                self.enter_row(self.depth, word, board.y + 1).and_then(|()| board.push(word, line))
            }
        }
    }

    #[inline]
    fn enter_row(&mut self, depth: usize, word: &str, row: u64) -> Result<()> {
        if self.is_complete {
            return Err(second_pattern());
        } else if *self.row_depth.get_or_insert(depth) == depth || matches!(word, "..." | "…") {
            return Ok(());
        }
        Err(Error::invalid(format!("{} stands where row {row} should be a list of cells", quoted(word))))
    }

    fn open(&mut self, closer: u8, is_list: bool, board: &mut Board<'_>) -> Result<()> {
        if self.open.len() == NESTING {
            let message = format!("the nesting of brackets is past the limit of {NESTING}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        } else if is_list && self.row_depth == Some(self.depth) {
            let row = board.y + 1;
            return Err(Error::invalid(format!("row {row} of the board holds a list, but a cell is 0 or 1")));
        } else if is_list {
            board.is_flat = self.depth == 0 && board.y == 0;
            self.depth += 1;
        }
        self.open.push((closer, is_list));
        Ok(())
    }

    fn close(&mut self, closer: u8, line: u64, board: &mut Board<'_>) -> Result<()> {
        let Some((_, is_list)) = self.open.pop().filter(|open| open.0 == closer) else {
            return Err(Error::invalid(format!("the bracket {:?} matches no open one", char::from(closer))));
        };
        if is_list {
            let row_depth = *self.row_depth.get_or_insert(self.depth);
            // Tuples of two are cells, unless they are the rows of another tuple.
            if closer == b')' && board.x == 2 && self.open.last() != Some(&(b')', true)) {
                board.is_y_first.get_or_insert(false);
            }
            // A flat list that is cut into rows may end just after one.
            if row_depth == self.depth && (board.x > 0 || self.depth > 1 || board.y == 0) {
                board.end_row()?;
            }
            self.is_complete |= row_depth > self.depth;
            self.depth -= 1;
            if self.depth == 0 {
                board.stack.take_row(line);
            }
        }
        Ok(())
    }
}

pub(in crate::format) fn read_lists(
    input: &mut Input<'_>,
    header: &mut Header,
    board: &mut Board<'_>,
) -> Result<()> {
    code::read_label(input, header, board)?;
    let has_keys = code::has_keys(input.ahead(GLANCE)?);
    board.is_list = has_keys.then_some(true).or(board.is_list);
    let mut lists = Lists { has_keys, ..Lists::default() };
    let mut is_over = false;
    while !is_over {
        let (mut line, mut at, text) = (input.line_number(), 0, input.ahead(GLANCE)?);
        // The last token at hand may be cut off. So it waits, or if it is the only one, the whole line is fetched.
        let is_cut_off = text.len() >= GLANCE && token(text).1 == text.len();
        let (text, mut taken) =
            (if is_cut_off { input.peek_line()?.unwrap_or_default() } else { text }, Ok(()));
        is_over = text.is_empty();
        while !is_over && taken.is_ok() && at < text.len() {
            let (token, length) = token(&text[at..]);
            match token {
                _ if at > 0 && at + length == text.len() => break,
                Token::Comment => taken = header.take_remark(line, &text[at..at + length]),
                _ if lists.is_past_end(token) => is_over = true,
                _ => taken = lists.take(token, line, board),
            }
            if !is_over && taken.is_ok() {
                (at, line) = (at + length, line + u64::from(token == Token::Newline));
            }
        }
        input.consume(at);
        taken.map_err(|error| input.here(error))?;
    }
    if !lists.open.is_empty() {
        let message = format!("the board is cut short at row {}: a bracket is still open", board.y + 1);
        return Err(input.here(Error::invalid(message)));
    }
    code::read_rest(input, header)?;
    let is_flat = lists.row_depth == Some(1) && board.y == 1 && board.width > 1;
    board.finish(header)?;
    let message = "a flat list of 0s and 1s does not show where its rows end: write a list of rows";
    if is_flat && header.is_board { Err(Error::invalid(message)) } else { Ok(()) }
}
