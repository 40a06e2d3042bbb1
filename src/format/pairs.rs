//! Live cells as pairs of coordinates, and the names of their axes.

use super::tokens::{Token, number, tokens};
use crate::base::{Cell, Error, ErrorKind, Result, quoted};

/// Whether `name` is that of y or of x, if it names an axis.
pub(super) fn is_y(name: &str) -> Option<bool> {
    let is_among = |names: &[&str]| names.iter().any(|known| name.eq_ignore_ascii_case(known));
    is_among(&["x", "col", "column"]).then_some(false).or(is_among(&["y", "row"]).then_some(true))
}

/// Whether y comes first, if `text` names both axes in their order, as `x,y` and `# cells as (row, col)` do.
pub(super) fn is_y_first(text: &str) -> Option<bool> {
    let is_indexing = text.contains("][");
    let axes = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(is_y);
    let mut neighbours = axes.clone().zip(axes.skip(1)).filter(|_| !is_indexing);
    neighbours.find_map(|(first, second)| first.filter(|&first| second == Some(!first)))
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
