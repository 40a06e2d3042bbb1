//! The code or JSON around nested lists: where the lists start, and that nothing else bears on the cells.

use super::{Board, is_digits};
use crate::{
    base::{Error, Result, quoted},
    format::{
        Header,
        header::second_pattern,
        limits::{self, GLANCE, NESTING},
        settings::{Meaning, SEPARATORS},
        text::Input,
        tokens::{Token, is_y, number, token, tokens},
    },
};

/// Whether the lists that start `text` hold cells such as `{"x": 4, "y": 1}`.
pub(super) fn has_keys(text: &str) -> bool {
    let mut cell = tokens(text).skip_while(|token| matches!(token, Token::Open(_))).take(NESTING);
    let is_axis = matches!(cell.next(), Some(Token::Word(key) | Token::Quoted(key)) if is_y(key).is_some());
    let is_key = is_axis && cell.next() == Some(Token::Is);
    let bracket = cell.find(|token| matches!(token, Token::Open(_) | Token::Close(_)));
    is_key && matches!(bracket, Some(Token::Close(_)))
}

/// Where the lists start on the first line of `text`, after any label such as `int board[3][3] =`.
fn list_start(text: &str) -> Option<usize> {
    let (mut at, mut key, mut previous) = (0, "", Token::Newline);
    while at < text.len().min(GLANCE) {
        let (this, length) = token(&text[at..]);
        match (previous, this) {
            (_, Token::Newline | Token::Comment) => break,
            (Token::Word(word) | Token::Quoted(word), Token::Is) => key = word,
            (_, Token::Open(_)) => {
                let is_value =
                    previous == Token::Is && (key.len() == 1 || Meaning::of(key) == Meaning::Unknown);
                if starts_list(&text[at..], is_value || matches!(previous, Token::Newline | Token::Call(_))) {
                    return Some(at);
                }
            }
            _ => {}
        }
        (at, previous) = (at + length, if this == Token::Blank { previous } else { this });
    }
    None
}

/// Whether the brackets that start `text` hold cells. A single list does so only where a value `is_due`.
fn starts_list(text: &str, is_due: bool) -> bool {
    let depth = tokens(text).take_while(|token| matches!(token, Token::Open(_))).count();
    let mut inside = tokens(text).skip(depth);
    match (inside.next(), inside.next()) {
        _ if depth > NESTING || (is_due || depth > 1) && has_keys(text) => true,
        (Some(Token::Word(word) | Token::Quoted(word)), next) => {
            let has_more = matches!(next, Some(Token::Comma | Token::Close(_)));
            let is_strings = is_digits(word) && text.starts_with("[\"") && next == Some(Token::Comma);
            let is_prose = matches!(next, Some(Token::Word(next)) if number(next).is_none());
            depth > 1 && has_more
                || number(word).is_some() && !is_prose && (is_due || depth > 1 || is_strings)
        }
        (Some(Token::Close(_)), next) => is_due && !matches!(next, Some(Token::Word(_))),
        (first, _) => first.is_none() && depth > 1,
    }
}

/// Whether the first line of `text` starts nested lists, or an object that may hold them.
pub(in crate::format) fn has_list(text: &str) -> bool {
    text.trim_start().starts_with('{') || list_start(text).is_some()
}

/// Whether a call of this name, such as `np.array` or `Point`, leaves its argument as it is.
pub(super) fn only_wraps(name: &str) -> bool {
    let last = name.rsplit(['.', ':']).next().unwrap_or(name).to_ascii_lowercase();
    let ends = ["array", "matrix", "tensor", "frame", "set", "list", "tuple", "from", "of", "point", "cell"];
    let is_type = ["int", "uint", "float", "bool"].iter().any(|start| last.starts_with(start));
    name.starts_with(char::is_alphabetic) && (is_type || ends.iter().any(|end| last.ends_with(end)))
}

pub(super) fn not_understood(code: &str) -> Error {
    let code = quoted(code.lines().next().unwrap_or_default().trim());
    Error::invalid(format!("{code} may change the cells, and is not run: keep only the list"))
}

/// Reads up to the lists: titles, and then a label, which may be the start of an object of many lines.
pub(super) fn read_label(input: &mut Input<'_>, header: &mut Header, board: &mut Board<'_>) -> Result<()> {
    let (mut label, mut first) = (String::new(), input.line_number());
    while label.len() < limits::CODE && !input.ahead(1)?.is_empty() {
        let text = input.ahead(GLANCE)?;
        if let Some(start) = list_start(text) {
            label += &text[..start];
            // Mathematica calls a function as `Transpose[{…}]`.
            if label.ends_with(char::is_alphanumeric) && text[start..].starts_with("[{") {
                return Err(not_understood(&label).at(first, None));
            }
            input.consume(start);
            board.take_header(&label);
            header.note_mention(first, &label);
            // C fills up an array whose declared size is larger than its lists.
            let sides = label.split(['[', ']']).filter_map(|side| Some((side.parse().ok()?, first)));
            if let sides @ [_, (3.., _)] = &sides.collect::<Vec<_>>()[..] {
                header.sides.extend(sides);
            }
            return take_code(&label, first, true, header);
        }
        input.take_line(|number, line| {
            board.take_header(line);
            if label.is_empty() && !line.contains('{') && !line.trim_end().ends_with(['(', '=']) {
                first = number + 1;
                return header.take_remark(number, line);
            }
            label.extend([line, "\n"]);
            Ok(())
        })?;
    }
    Err(Error::invalid("the input is not in a known pattern format: it has no list of rows or of cells"))
}

fn ends_value(token: Token<'_>) -> bool {
    matches!(token, Token::Close(_) | Token::Comma | Token::Semicolon | Token::Newline)
}

/// The length of the value at the start of `text`.
fn value_length(text: &str) -> usize {
    let (mut at, mut depth) = (text.len() - text.trim_start().len(), 0);
    while at < text.len() && depth <= NESTING {
        let (token, length) = token(&text[at..]);
        match token {
            Token::Open(_) | Token::Call(_) => depth += 1,
            Token::Close(_) if depth > 0 => depth -= 1,
            _ if depth == 0 && (ends_value(token) || token == Token::Comment) => break,
            _ => {}
        }
        at += length;
    }
    at
}

/// Reads what follows the lists.
pub(super) fn read_rest(input: &mut Input<'_>, header: &mut Header) -> Result<()> {
    let (mut rest, first) = (String::new(), input.line_number());
    input.for_each_line(|_, line| {
        if list_start(line.trim_start_matches([',', ' '])).is_some() {
            return Err(second_pattern());
        }
        rest.extend([line, "\n"]);
        limits::check("the text after the lists", rest.len(), limits::CODE)
    })?;
    take_code(&rest, first, false, header)
}

/// Takes the text before or after the lists, which starts on this `line`. It may have keys, comments and closing
/// brackets. If it `is_label`, it may also have names, types, and calls that only wrap the lists.
fn take_code(mut text: &str, mut line: u64, is_label: bool, header: &mut Header) -> Result<()> {
    let is_operator = |word: &str| word.trim_matches(|c| "+-*/~!^%@$".contains(c)) != word;
    while !text.is_empty() {
        let (first, mut length) = token(text);
        let value = text[length..].trim_start_matches(' ').strip_prefix([':', '=']);
        let taken = match (first, value) {
            (Token::Word(key) | Token::Quoted(key), Some(value)) => {
                // The keys inside an object are taken one by one, and a key whose value is the lists only names them.
                let (inside, end) = (value.trim_start().strip_prefix('{'), value_length(value));
                let is_setting = matches!(Meaning::of(key), Meaning::Rule | Meaning::Behaviour);
                let skipped =
                    inside.or((is_label && end == value.len()).then_some(value)).filter(|_| !is_setting);
                length = text.len() - skipped.unwrap_or(&value[end..]).len();
                let value = value[..end].trim().trim_matches(SEPARATORS);
                if skipped.is_some() { Ok(()) } else { header.take_key(line, key, value) }
            }
            (Token::Comment, _) => header.take_remark(line, &text[..length]),
            _ if ends_value(first) || matches!(first, Token::Blank | Token::Word(".")) => Ok(()),
            (Token::Open(_) | Token::Is, _) if is_label => Ok(()),
            (Token::Call(name), _) if is_label && only_wraps(name) => Ok(()),
            (Token::Word(word) | Token::Quoted(word), _) if is_label && !is_operator(word) => Ok(()),
            _ => Err(not_understood(text)),
        };
        taken.map_err(|error| error.at(line, None))?;
        if matches!(first, Token::Word(_) | Token::Quoted(_) | Token::Call(_)) {
            header.original.drops("the keys or the code around its list");
        }
        line += text[..length].matches('\n').count() as u64;
        text = &text[length..];
    }
    Ok(())
}
