//! The brackets, separators, numbers and coordinates in which programs print boards and lists of cells.

use crate::base::{Cell, Error, ErrorKind, Result, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// With the bracket that closes it.
    Open(u8),
    /// A name and its opening parenthesis.
    Call(&'a str),
    Close(u8),
    Comma,
    Semicolon,
    /// The `:` or `=` after a key.
    Is,
    Word(&'a str),
    Quoted(&'a str),
    Comment,
    Newline,
    Blank,
}

/// The token at the start of `text`, which is not empty, and its length.
#[inline]
pub(super) fn token(text: &str) -> (Token<'_>, usize) {
    let bytes = text.as_bytes();
    let until = |ends: &dyn Fn(usize) -> bool| (1..bytes.len()).find(|&at| ends(at)).unwrap_or(bytes.len());
    // The `::` of a path such as `CellSet::from` is part of its word.
    let is_sign = |at: usize| bytes[at] == b':' && bytes[at - 1] != b':' && bytes.get(at + 1) != Some(&b':');
    match *bytes {
        [b'0' | b'1', b',' | b' ' | b']', ..] => (Token::Word(&text[..1]), 1),
        [b',', ..] => (Token::Comma, 1),
        [b';', ..] => (Token::Semicolon, 1),
        [b':' | b'=', ..] => (Token::Is, 1),
        [b'[', ..] => (Token::Open(b']'), 1),
        [b'{', ..] => (Token::Open(b'}'), 1),
        [b'(', ..] => (Token::Open(b')'), 1),
        [closer @ (b']' | b'}' | b')'), ..] => (Token::Close(closer), 1),
        [b'\n', ..] => (Token::Newline, 1),
        [b' ' | b'\t'..=b'\r', ..] => (Token::Blank, 1),
        [b'v', b'e', b'c', b'!', ..] => (Token::Blank, 4),
        [b'#', ..] | [b'/', b'/', ..] => (Token::Comment, until(&|at| bytes[at] == b'\n')),
        [quote @ (b'"' | b'\''), ..] => {
            let end = until(&|at| bytes[at] == quote && bytes[at - 1] != b'\\' || bytes[at] == b'\n');
            (Token::Quoted(&text[1..end]), bytes.len().min(end + 1))
        }
        _ => match until(&|at| {
            bytes[at].is_ascii_whitespace() || b"[]{}(),;=\"#".contains(&bytes[at]) || is_sign(at)
        }) {
            end if bytes.get(end) == Some(&b'(') => (Token::Call(&text[..end]), end + 1),
            // The name of a Rust struct, as in `Cell { x: 4, y: 1 }`.
            end if bytes[0].is_ascii_uppercase() && text[end..].starts_with(" { ") => (Token::Blank, end),
            end => (Token::Word(&text[..end]), end),
        },
    }
}

/// The tokens of `text` that mean something.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    std::iter::from_fn(move || {
        let (token, length) = (!text.is_empty()).then(|| token(text))?;
        text = &text[length..];
        Some(token)
    })
    .filter(|token| !matches!(token, Token::Blank | Token::Newline | Token::Comment | Token::Call(_)))
}

/// The number that a word stands for, if it is a number or a truth value.
pub(super) fn number(word: &str) -> Option<f64> {
    let word = word.strip_prefix("np.").map_or(word, |word| word.trim_end_matches('_'));
    if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
        return Some(f64::from(word.len() == 4));
    }
    // Suffixes such as `1.0f` and `1u8` come with source code, and decimal commas with spreadsheets.
    let word = word.strip_suffix("u8").or(word.strip_suffix(['f', 'L'])).unwrap_or(word);
    word.contains(|c: char| c.is_ascii_digit()).then(|| word.replacen(',', ".", 1).parse().ok())?
}

/// Whether `name` is that of y or of x, if it names an axis, as `row` and `x_pos` do.
pub(super) fn is_y(name: &str) -> Option<bool> {
    let is_among =
        |axes: &[&str]| name.split('_').any(|word| axes.iter().any(|axis| word.eq_ignore_ascii_case(axis)));
    is_among(&["x", "col", "column"]).then_some(false).or(is_among(&["y", "row"]).then_some(true))
}

/// Whether y comes first, if `text` names both axes in their order, as `x,y` and `(row, col)` do, but not `[y][x]`.
pub(super) fn is_y_first(text: &str) -> Option<bool> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let axes = words.filter(|word| !word.is_empty()).map(is_y);
    let mut neighbours = axes.clone().zip(axes.skip(1));
    let order = neighbours.find_map(|(first, second)| first.filter(|&first| second == Some(!first)));
    order.filter(|_| !text.contains("]["))
}

/// Reads `x y` or `x,y`.
pub(super) fn coordinates(text: &str) -> Result<Cell> {
    let mut words = tokens(text).filter(|token| !matches!(token, Token::Comma | Token::Semicolon));
    match (words.next(), words.next(), words.next()) {
        (Some(Token::Word(x) | Token::Quoted(x)), Some(Token::Word(y) | Token::Quoted(y)), None) => {
            Ok((coordinate(x)?, coordinate(y)?))
        }
        _ => Err(not_a_pair(&format!("{} is not", quoted(text)))),
    }
}

/// Whether `text` is two whole numbers, however large.
pub(super) fn is_pair(text: &str) -> bool {
    coordinates(text).err().is_none_or(|error| error.kind() == ErrorKind::OutOfRange)
}

/// A whole number. It may be written `4.0`, as NumPy and spreadsheets do, where a float holds it exactly.
pub(super) fn coordinate(word: &str) -> Result<i64> {
    let is_integer = || word.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    word.parse().or_else(|_| match number(word) {
        Some(_) if is_integer() => {
            let message = format!("the coordinate {} is outside the 64-bit range", quoted(word));
            Err(Error::new(ErrorKind::OutOfRange, message))
        }
        Some(value) if value.fract() == 0.0 && value.abs() < 2f64.powi(53) => Ok(value as i64),
        _ => Err(not_a_pair(&format!("{} is not one", quoted(word)))),
    })
}

pub(super) fn not_a_pair(why: &str) -> Error {
    Error::invalid(format!("a cell is a pair of whole coordinates, x and y, but {why}"))
}
