//! A board as nested lists, the way JSON, Python, NumPy, C, Java, Rust and MATLAB print them.
//!
//! The rows are the innermost lists. The parentheses of a call, as in `array([0, 1])` and `np.int64(1)`, are
//! not a list.

use super::{Board, Rows, is_digits};
use crate::{
    base::{Error, ErrorKind, Result, quoted},
    format::{
        Header, limits,
        pairs::{self, Pairs},
        text::Input,
        tokens::{Token, number, token, tokens},
    },
};

const OPENERS: [char; 3] = ['[', '{', '('];

/// The axis and the value in a word such as `x`, `x:` or `y=4`.
fn keyed(word: &str) -> (Option<bool>, &str) {
    let (key, value) = word.split_once([':', '=']).unwrap_or((word, ""));
    pairs::is_y(key).map_or((None, word.trim_start_matches([':', '='])), |is_y| (Some(is_y), value))
}

/// Whether the first thing in the lists that start `text` is a cell such as `{"x": 4, "y": 1}`.
fn has_keys(text: &str) -> bool {
    let first = tokens(text).skip_while(|token| matches!(token, Token::Open(_))).take(limits::NESTING);
    let mut words = first.take_while(|token| !matches!(token, Token::Close(_))).map(|token| match token {
        Token::Word(word) | Token::Quoted(word) => Some(keyed(word)),
        token => (token == Token::Comma).then_some((None, "")),
    });
    let starts_with_key = words.clone().next().flatten().is_some_and(|(axis, _)| axis.is_some());
    starts_with_key
        && words.clone().flatten().any(|(_, value)| number(value).is_some())
        && words.all(|word| word.is_some())
}

/// Where the list is in a JSON object that has nothing but an empty one, such as `{"matrix": []}`.
fn empty_member(text: &str) -> Option<usize> {
    let (key, value) =
        text.split_once(':').filter(|(key, _)| key.trim_start().starts_with('{') && !key.contains(','))?;
    matches!(&*value.replace(char::is_whitespace, ""), "[]}" | "[[]]}").then_some(key.len() + 1)
}

/// Where a board starts on the first line of `text`, after any label such as `int board[3][3] =`.
pub(in crate::format) fn list_start(text: &str) -> Option<usize> {
    let line = text.lines().next()?.split('#').next()?.split("//").next()?;
    let mut openers = line.match_indices(OPENERS).map(|(at, _)| at).take(limits::NESTING);
    let start = openers.find(|&at| {
        let label = line[..at].trim_end_matches("vec!").trim_end();
        if text[at..].starts_with('(') && line[..at].ends_with(char::is_alphanumeric) {
            return false;
        }
        let stands_alone = label.is_empty() || label.ends_with('=');
        let mut tokens = tokens(&text[at..]).peekable();
        let depth = std::iter::from_fn(|| tokens.next_if(|token| matches!(token, Token::Open(_)))).count();
        match (tokens.next(), tokens.next()) {
            _ if depth > limits::NESTING => true,
            _ if (stands_alone || depth > 1) && has_keys(&text[at..]) => true,
            (Some(Token::Word(word) | Token::Quoted(word)), next) if depth > 1 => {
                number(word).is_some() || stands_alone && next == Some(Token::Comma)
            }
            (Some(Token::Word(word) | Token::Quoted(word)), next) => {
                let is_all = line[at..].trim_end().len() <= word.len() + 3;
                let goes_on = match next {
                    Some(Token::Word(word)) => number(word).is_some(),
                    next => matches!(next, Some(Token::Comma | Token::Semicolon | Token::Quoted(_))),
                };
                let is_string_row =
                    matches!(next, Some(Token::Comma)) && is_digits(word) && line[at..].starts_with("[\"");
                number(word).is_some() && (is_all || goes_on) && (stands_alone || is_string_row)
            }
            (Some(Token::Close(_)), next) => stands_alone && !matches!(next, Some(Token::Word(_))),
            (None, _) => stands_alone && depth > 1,
            _ => false,
        }
    });
    start.or_else(|| empty_member(text))
}

/// The brackets that are open, and the rows so far.
struct Lists<'a> {
    board: Board<'a>,
    /// The closer of each open bracket, and whether it is a list and not a call.
    open: Vec<(u8, bool)>,
    /// How many of them are lists.
    depth: usize,
    /// The depth of the rows, once one has been seen.
    row_depth: Option<usize>,
    /// Whether the innermost list has had neither a cell nor a list in it.
    is_fresh: bool,
    /// Whether the latest token was a comma or an opening bracket.
    expects_item: bool,
    /// Whether the list around the rows has ended.
    is_complete: bool,
    /// Whether a flat list has been cut into rows, and so is the whole board.
    is_cut: bool,
    /// Whether the numbers are coordinates, each after the name of its axis.
    has_keys: bool,
}

impl<'a> Lists<'a> {
    fn new(mut board: Board<'a>, has_keys: bool) -> Self {
        board.with_pairs(|pairs| pairs.is_flat = true);
        if has_keys {
            board.expect_cells();
        }
        Self {
            board,
            has_keys,
            open: Vec::new(),
            depth: 0,
            row_depth: None,
            is_fresh: true,
            expects_item: true,
            is_complete: false,
            is_cut: false,
        }
    }

    /// Rows that are printed one by one have no list around them, and so go on to the end of the input.
    fn is_over(&self) -> bool {
        self.is_complete && self.open.is_empty()
    }

    /// Takes tokens from `text[*at..]` up to a comment or the end of the line.
    ///
    /// The last token of `text` may be cut off, so it waits unless it is also the first.
    fn take_line(&mut self, text: &str, at: &mut usize, line: u64) -> Result<()> {
        while *at < text.len() && !self.is_over() {
            let (token, length) = token(&text[*at..]);
            if token == Token::Comment || *at > 0 && *at + length == text.len() {
                break;
            }
            self.take(token, line)?;
            *at += length;
            if token == Token::Newline {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, token: Token<'_>, line: u64) -> Result<()> {
        let in_call = matches!(self.open.last(), Some((_, false)));
        let in_row = self.row_depth == Some(self.depth);
        match token {
            // MATLAB's `[0 1; 1 0]` and a flat list with a row on each line, but not Rust's `[[0; 3]; 2]`.
            Token::Semicolon | Token::Newline if in_row && self.depth == 1 && self.board.x > 0 => {
                self.is_cut = true;
                // A flat list of coordinates may be wrapped anywhere.
                self.board.with_pairs(|pairs| pairs.is_flat &= token == Token::Newline);
                self.board.end_row(line, |pairs| if pairs.is_flat { Ok(()) } else { pairs.end_row() })?;
            }
            Token::Blank | Token::Newline | Token::Comment => return Ok(()),
            Token::Comma if self.expects_item && in_row => self.board.push("", line)?,
            Token::Comma => {}
            Token::Semicolon if self.depth == 0 => {}
            Token::Semicolon => {
                return Err(Error::invalid("a row of the board has a `;`: write out each cell"));
            }
            Token::Call => self.open(b')', false)?,
            Token::Open(closer) => self.open(closer, true)?,
            // The end of an object around an empty list, as in `{"matrix": []}`.
            Token::Close(b'}') if self.open.is_empty() && self.board.width == 0 => self.is_complete = true,
            Token::Close(closer) => self.close(closer, line)?,
            // Such as the `dtype=uint8` of `array([0, 1], dtype=uint8)`.
            Token::Word(_) if in_call && !in_row && !self.is_fresh => {}
            Token::Word(word) | Token::Quoted(word) if self.has_keys => {
                let (axis, value) = keyed(word);
                self.enter_row(self.depth, word)?;
                self.board.step(
                    line,
                    |_| Ok(()),
                    |pairs| axis.map_or(Ok(()), |is_y| pairs.take_key(is_y)),
                )?;
                if !value.is_empty() {
                    self.board.push(value, line)?;
                }
            }
            Token::Quoted(word) if is_digits(word) && self.board.x == 0 => {
                self.enter_row(self.depth + 1, word)?;
                self.board.with_pairs(|pairs| pairs.is_flat = false);
                self.board.push_digits(word, line)?;
                self.board.end_row(line, Pairs::end_row)?;
            }
            Token::Word(word) | Token::Quoted(word) => {
                self.enter_row(self.depth, word)?;
                self.board.push(word, line)?;
            }
        }
        self.expects_item = matches!(token, Token::Comma | Token::Open(_));
        Ok(())
    }

    #[inline]
    fn enter_row(&mut self, depth: usize, word: &str) -> Result<()> {
        self.is_fresh = false;
        if self.is_complete {
            Err(second_board())
        } else if *self.row_depth.get_or_insert(depth) == depth && depth > 0 {
            Ok(())
        } else if matches!(word, "..." | "…") {
            self.board.push(word, 0)
        } else {
            let (word, row) = (quoted(word), self.board.y + 1);
            Err(Error::invalid(format!(
                "{word} stands where row {row} of the board should be a list of 0s and 1s"
            )))
        }
    }

    fn open(&mut self, closer: u8, is_list: bool) -> Result<()> {
        if self.open.len() == limits::NESTING {
            let message = format!("the nesting of brackets is past the limit of {}", limits::NESTING);
            return Err(Error::new(ErrorKind::TooLarge, message));
        } else if is_list && self.row_depth == Some(self.depth) {
            let row = self.board.y + 1;
            return Err(Error::invalid(format!("row {row} of the board holds a list, but a cell is 0 or 1")));
        }
        let is_tuple_in_set = is_list && closer == b')' && self.open.last() == Some(&(b'}', true));
        self.board.with_pairs(|pairs| {
            pairs.is_declared |= is_tuple_in_set;
            pairs.is_flat &= !is_list || self.depth == 0 && pairs.rows == 0;
        });
        self.open.push((closer, is_list));
        self.depth += usize::from(is_list);
        self.is_fresh |= is_list;
        Ok(())
    }

    fn close(&mut self, closer: u8, line: u64) -> Result<()> {
        let Some((_, is_list)) = self.open.pop().filter(|open| open.0 == closer) else {
            return Err(Error::invalid(format!("the bracket {:?} matches no open one", char::from(closer))));
        };
        if is_list {
            if self.is_fresh {
                self.enter_row(self.depth, "[]")?;
            }
            if self.row_depth == Some(self.depth) && !(self.is_cut && self.board.x == 0) {
                self.board.end_row(line, Pairs::end_row)?;
            }
            self.is_complete |= self.is_cut || self.row_depth > Some(self.depth);
            self.depth -= 1;
        }
        Ok(())
    }
}

fn second_board() -> Error {
    Error::invalid("a second board starts here, but a file holds one")
}

pub(in crate::format) fn read_lists<'a>(
    input: &mut Input<'_>,
    header: &mut Header,
    mut board: Board<'a>,
) -> Result<Rows<'a>> {
    skip_label(input, header, &mut board)?;
    let mut lists = Lists::new(board, has_keys(input.ahead(limits::GLANCE)?));
    while !lists.is_over() {
        let line = input.line_number();
        let text = input.ahead(limits::GLANCE)?;
        if text.is_empty() {
            break;
        }
        let (first, length) = token(text);
        // A token that fills the text at hand may go on past it.
        let is_cut_off = length == text.len() && length >= limits::GLANCE;
        if first == Token::Comment {
            lists.take(Token::Newline, line).map_err(|error| input.here(error))?;
            input.take_line(|_, comment| header.count_line(comment).map(|()| true))?;
        } else {
            let text = if is_cut_off { input.peek_line()?.unwrap_or_default() } else { text };
            let mut length = 0;
            let taken = lists.take_line(text, &mut length, line);
            input.consume(length);
            taken.map_err(|error| input.here(error))?;
        }
    }
    if !lists.open.is_empty() {
        let row = lists.board.y + 1;
        return Err(input
            .here(Error::invalid(format!("the board is cut short at row {row}: a bracket is still open"))));
    }
    let is_flat = lists.row_depth == Some(1) && lists.board.y == 1 && lists.board.width > 1;
    let rows = lists.board.finish(header)?;
    if is_flat && matches!(rows, Rows::Board(_)) {
        header.warn("the list is flat, and was read as a board of one row");
    }
    while input.skip_blank()?.is_some() {
        // Something like `, shape=(3, 3))` is no board, but a row that strayed past the last bracket is.
        let text = input.ahead(limits::GLANCE)?.trim_start_matches([',', ' ']);
        if list_start(text).is_some_and(|at| at == 0 || !text[at..].starts_with('(')) {
            return Err(input.here(second_board()));
        }
        input.take_line(|number, line| skip(header, number, line).map(|()| true))?;
    }
    Ok(rows)
}

fn skip_label(input: &mut Input<'_>, header: &mut Header, board: &mut Board<'_>) -> Result<()> {
    while input.skip_blank()?.is_some() {
        let number = input.line_number();
        let text = input.ahead(limits::GLANCE)?;
        if let Some(start) = list_start(text) {
            let label = text[..start].to_ascii_lowercase();
            board.with_pairs(|pairs| {
                pairs.is_declared |= label.ends_with("set(") || label.ends_with("set::from(")
            });
            skip(header, number, &text[..start])?;
            input.consume(start);
            return Ok(());
        }
        board.with_pairs(|pairs| pairs.take_header(text.lines().next().unwrap_or_default()));
        input.take_line(|number, line| skip(header, number, line).map(|()| true))?;
    }
    Err(Error::invalid("the input has no board of nested lists, such as [[0, 1], [1, 0]]"))
}

/// Passes over text around the board.
fn skip(header: &mut Header, number: u64, text: &str) -> Result<()> {
    if text.to_ascii_lowercase().contains("rule") {
        header.warn(format!("line {number}: a board has no rule, so {} was skipped", quoted(text.trim())));
    }
    header.count_line(text)
}
