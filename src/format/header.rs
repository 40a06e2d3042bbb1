//! What a file says apart from its cells, and the `#` lines in which four formats say it.

use super::{Format, Notes, limits, pairs::coordinates, states::States, text::after};
use crate::{
    base::{Cell, Count, Error, ErrorKind, Result, quoted},
    rule::Rule,
};

/// Everything about a pattern but its cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub(crate) rule: Rule,
    pub(crate) generation: Count,
    pub(crate) notes: Notes,
    /// `None` for what is only read: an apgcode, dblife or MCell.
    pub(crate) format: Option<Format>,
    /// Whether the cells are an m×n board, which has the true cells and dead edges.
    pub(crate) is_board: bool,
    pub(crate) warnings: Vec<String>,
    /// What the file has that no universe holds, as a phrase such as [`MARKS`](super::states::MARKS).
    pub(crate) dropped: Vec<&'static str>,
    /// The bytes of comments and header lines so far.
    counted: usize,
}

/// A rule as a file spells it. It is parsed only once it is known which parts the caller replaces.
pub(super) struct Spelling {
    pub(super) text: String,
    pub(super) line: u64,
}

/// A `#` line that bears on the cells.
pub(super) enum Directive {
    Rule(Spelling),
    Position(Cell),
}

impl Header {
    /// Counts a line without cells against the limit.
    pub(super) fn count_line(&mut self, line: &str) -> Result<()> {
        self.counted += line.len() + limits::COMMENT_OVERHEAD;
        if self.counted > limits::COMMENTS {
            Err(limits::too_long("the comments", limits::COMMENTS))
        } else {
            Ok(())
        }
    }

    /// Keeps `line` as a comment whatever it says, without its `#C`.
    pub(super) fn take_comment(&mut self, line: &str) -> Result<()> {
        self.count_line(line)?;
        let text = match tag(line) {
            Some(('C' | 'D', text)) => text,
            _ => line.strip_prefix('#').unwrap_or(line).trim_start(),
        };
        self.notes.add_comment(text);
        Ok(())
    }

    /// Takes the line with this number, which starts with `#`, and returns what only the reader can act on.
    pub(super) fn take_hash_line(&mut self, number: u64, line: &str) -> Result<Option<Directive>> {
        let rule = |text: &str| Some(Directive::Rule(Spelling { text: text.trim().into(), line: number }));
        let is_rle = self.format == Some(Format::Rle);
        let is_life = matches!(self.format, Some(Format::Life105 | Format::Life106));
        let mut directive = None;
        match tag(line) {
            _ if life_version(line).is_some() => {}
            _ if after(line, "#CXRLE").is_some() => directive = self.extended(&line["#CXRLE".len()..])?,
            _ if is_life && is_xlife_block(line) => {
                let message = "Xlife's blocks and included files (#B and #I) are not supported: save the whole pattern as RLE";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            Some(('A', "")) if is_life => {}
            Some(('N', "")) if is_life => directive = rule("B3/S23"),
            Some(('N', name)) => self.notes.add_name(name),
            Some(('O', author)) => self.notes.add_author(author),
            Some(('D', text)) => self.notes.add_labelled(text),
            Some(('G', count)) if self.format == Some(Format::Macrocell) => {
                self.generation = count.parse()?
            }
            Some(('R', "")) => {}
            Some(('P', "")) => directive = Some(Directive::Position((0, 0))),
            Some(('P', text)) if !is_rle => directive = Some(Directive::Position(coordinates(text)?)),
            // In RLE `#R` is a position and `#r` a rule, but some files have been changed to one letter case.
            Some(('P' | 'R', text)) if is_rle && is_pair(text) => {
                directive = Some(Directive::Position(coordinates(text)?));
            }
            Some(('R', text)) if is_rle && is_prose(text) => {
                self.warn(format!(
                    "line {number}, {}, is no rule or position, and was kept as a comment",
                    quoted(line)
                ));
                self.notes.add_comment(text);
            }
            Some(('R', text)) => directive = rule(text),
            _ => return self.take_comment(line).map(|()| None),
        }
        self.count_line(line).map(|()| directive)
    }

    /// Reads the `Pos=x,y Gen=n` of Golly's extended RLE.
    fn extended(&mut self, text: &str) -> Result<Option<Directive>> {
        let mut position = None;
        for (key, value) in assignments(text) {
            if key.eq_ignore_ascii_case("pos") {
                position = Some(Directive::Position(coordinates(value)?));
            } else if key.eq_ignore_ascii_case("gen") {
                self.generation = value.parse()?;
            }
        }
        Ok(position)
    }

    /// Warns if the comments have a script for LifeViewer, between `[[` and `]]`, that adds cells.
    pub(super) fn check_scripts(&mut self) {
        let mut in_script = false;
        if self.notes.comments().iter().flat_map(|comment| comment.split(' ')).any(|word| {
            in_script = word == "[[" || in_script && word != "]]";
            in_script && word.eq_ignore_ascii_case("PASTE")
        }) {
            self.warn("a LifeViewer script in the comments adds cells with PASTE, and those were left out");
        }
    }

    /// Notes that the file has `what`, which is not read.
    pub(super) fn leave_out(&mut self, what: &'static str) {
        if !self.dropped.contains(&what) {
            self.dropped.push(what);
        }
    }

    /// Keeps the first few warnings: a damaged file could give one a line.
    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        if self.warnings.len() < 10 {
            self.warnings.push(warning.into());
        }
    }
}

/// Whether `text` is two whole numbers, however large.
pub(super) fn is_pair(text: &str) -> bool {
    coordinates(text).err().is_none_or(|error| error.kind() == ErrorKind::OutOfRange)
}

/// Whether `line` is Xlife's `#B name`, which defines a block, or its `#I name x y …`, which places one.
pub(super) fn is_xlife_block(line: &str) -> bool {
    let is_name_and_numbers =
        |text: &str| text.split_whitespace().skip(1).all(|word| word.parse::<i64>().is_ok());
    matches!(tag(line), Some(('B' | 'I', text)) if is_name_and_numbers(text))
}

/// Whether the text after `#R` is a remark. One word may be the name of a rule that is not known here.
fn is_prose(text: &str) -> bool {
    text.trim().contains(char::is_whitespace) && !Rule::looks_like_notation(States::split(text.trim()).0)
}

/// The letter of a line such as `#C text`, in upper case, and its text.
fn tag(line: &str) -> Option<(char, &str)> {
    let mut chars = line.strip_prefix('#')?.chars();
    let letter = chars.next()?.to_ascii_uppercase();
    let rest = chars.as_str().trim_end();
    // The space may be missing, as in `#P-1 2` and `#RB3/S23`. But `#Pulsar` is a word, and has no letter.
    let value = after(rest, "b").or(after(rest, "s")).or(rest.strip_prefix('-')).unwrap_or(rest);
    let is_joined = "PRG".contains(letter) && value.starts_with(|c: char| c.is_ascii_digit());
    let text = rest.strip_prefix([' ', '\t']).or((rest.is_empty() || is_joined).then_some(rest))?;
    Some((letter, text))
}

/// The format that a line such as `#Life 1.05` announces.
pub(super) fn life_version(line: &str) -> Option<Format> {
    match after(line.strip_prefix('#')?.trim_start(), "life")?.trim_start().get(..4)? {
        "1.05" => Some(Format::Life105),
        "1.06" => Some(Format::Life106),
        _ => None,
    }
}

/// The parts of `key = value, key = value`. A value runs up to the next key, so it may hold commas.
pub(super) fn assignments(text: &str) -> impl Iterator<Item = (&str, &str)> {
    fn split_key(part: &str) -> (&str, &str) {
        let part = part.trim_end();
        part.split_at(part.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len())
    }
    // The `==` that may pad a `MAP` rule is part of its value.
    let is_sign = move |&at: &usize| !text[..at].ends_with('=') && !text[at + 1..].starts_with('=');
    let ends = text.match_indices('=').map(|(at, _)| at).filter(is_sign).chain([text.len()]);
    let mut parts = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end])).peekable();
    let mut key = parts.next().map_or("", |first| split_key(first).1);
    std::iter::from_fn(move || {
        let part = parts.next()?;
        let (value, next) = if parts.peek().is_some() { split_key(part) } else { (part, "") };
        Some((std::mem::replace(&mut key, next), value.trim().trim_end_matches([',', ';']).trim_end()))
    })
}

/// The refusal of a rule or a position that comes after the cells have been placed.
pub(super) fn too_late(line: &str) -> Error {
    Error::invalid(format!("{} comes after the first cells: move it above them", quoted(line)))
}
