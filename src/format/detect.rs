//! Telling a file's format from its content, by looking ahead to the first line that gives it away.

use super::{
    Format, Header, board, dblife, header,
    labelled::Labelled,
    limits::{self, GLANCE, TITLES},
    macrocell, mcell, picture, rle,
    text::{Input, Opening, after},
};
use crate::error::{Error, Result, quoted};

/// What a file can be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A format that is also written.
    Format(Format),
    Apgcode,
    Dblife,
    MCell,
}

/// A kind of file, and the number of the line that showed it.
#[derive(Clone, Copy)]
pub(super) struct Detected {
    pub(super) kind: Kind,
    pub(super) line: u64,
}

enum Finding {
    Pattern(Detected),
    /// A paste, with the offset of its opening line.
    Paste(Opening, usize),
    /// Text that is in no format, unless the caller names one.
    Unknown(Error),
    Empty(Error),
}

/// Narrows `input` to the pattern if it was pasted in tags or fences, and consumes nothing of the pattern.
pub(super) fn detect(input: &mut Input<'_>, forced: Option<Format>, header: &mut Header) -> Result<Detected> {
    /// A quotation, a block of code in it, and a fence in that.
    const MOST_LAYERS: u32 = 3;
    let (forced, mut layers) = (forced.map(Kind::Format), 0);
    loop {
        match (survey(input)?, forced) {
            (Finding::Paste(opening, offset), _) if layers < MOST_LAYERS => {
                if opening.enter(input, offset)? {
                    header.warn("the text has more than one block of code, and only the first was read");
                }
                layers += 1;
            }
            (Finding::Pattern(found), _) if forced.is_none_or(|kind| kind == found.kind) => return Ok(found),
            (Finding::Unknown(error), None) | (Finding::Empty(error), _) => return Err(error),
            (_, Some(kind)) => return Ok(Detected { kind, line: 0 }),
            (_, None) => return Err(unknown("it is wrapped in too many tags or fences")),
        }
    }
}

/// What has come before the first line that shows the format.
#[derive(Default)]
struct Preamble {
    comments: bool,
    /// A `#P`, which starts a block of Life 1.05.
    block: bool,
    /// The first line that is a comment unless the file turns out to be a picture, such as `##.#`.
    hash_row: Option<u64>,
    /// The first line that is neither a comment nor part of a pattern, with its number.
    title: Option<(u64, String)>,
    titles: usize,
    /// Whether a row of a picture has come after a title.
    has_picture: bool,
    /// A pattern among the titles, which counts only if no other follows them.
    fallback: Option<Detected>,
}

fn survey(input: &mut Input<'_>) -> Result<Finding> {
    let mut before = Preamble::default();
    let (mut offset, mut number) = (0, input.line_number());
    while let Some(line) = input.line_ahead(offset, GLANCE)? {
        let length = line.len();
        if !line.trim().is_empty() {
            let text = input.ahead(offset + GLANCE)?;
            let end = (offset..=text.len().min(offset + GLANCE)).rfind(|&end| text.is_char_boundary(end));
            let text = &text[offset..end.unwrap_or(offset)];
            if let Some(finding) = before.judge(text, offset, number) {
                return Ok(finding);
            }
        }
        let length = match length {
            0..GLANCE => length,
            _ => input.line_ahead(offset, limits::COMMENTS)?.map_or(0, str::len),
        };
        (offset, number) = (offset + length + 1, number + 1);
        if offset > limits::COMMENTS {
            // A picture drawn with `#` may never have a line that starts otherwise.
            if before.hash_row.is_some() || before.title.is_some() {
                break;
            }
            return Err(limits::too_long("the comments", limits::COMMENTS).at(number - 1, None));
        }
    }
    Ok(before.conclude())
}

impl Preamble {
    /// Judges the line at the start of `text`. A list may need the lines after it too.
    fn judge(&mut self, text: &str, offset: usize, number: u64) -> Option<Finding> {
        let found_kind = |kind| Some(Finding::Pattern(Detected { kind, line: number }));
        let found = |format| found_kind(Kind::Format(format));
        let refused = |error: Error| Some(Finding::Unknown(error.at(number, None)));
        let whole = text.lines().next().unwrap_or_default();
        let line = whole.trim();
        if let Some(format) = header::life_version(line) {
            return found(format);
        } else if mcell::is_start(line) {
            return found_kind(Kind::MCell);
        } else if line.starts_with(['#', '!']) {
            self.block |= after(line, "#P").is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
            if !picture::is_row(line) {
                self.comments = true;
            } else if line.len() > 1 || !self.comments {
                self.hash_row.get_or_insert(number);
            }
            return None;
        } else if line.starts_with("\u{1b}[") {
            return refused(unknown("it has a terminal's colour codes"));
        } else if is_binary(line) {
            return refused(unknown("it is binary data, or UTF-16 without a byte-order mark"));
        } else if is_markup(line) {
            return refused(unknown("it is an HTML page, so download the raw file instead"));
        } else if let Some(opening) = Opening::find(whole).or_else(|| Opening::find_quotation(text)) {
            return Some(Finding::Paste(opening, offset));
        }
        let untitled = self.title.is_none();
        if rle::is_header(line) {
            found(Format::Rle)
        } else if untitled && macrocell::is_start(line) {
            found(Format::Macrocell)
        } else if let Some(labelled) = Labelled::find(line).filter(|_| board::list_start(text).is_none()) {
            let kind = if labelled.is_code { Kind::Apgcode } else { Kind::Format(Format::Rle) };
            if untitled && (labelled.start == 0 || rle::is_body(line) || board::is_table_row(line)) {
                return found_kind(kind);
            } else if untitled {
                self.fallback = Some(Detected { kind, line: number });
            }
            self.take_title(number, line)
        } else if untitled && !self.block && dblife::is_start(text, self.comments) {
            found_kind(Kind::Dblife)
        } else if untitled && picture::is_row(line) {
            found(self.picture())
        } else if untitled && rle::is_body(line) {
            found(Format::Rle)
        } else if board::list_start(text).is_some() {
            found(Format::Json)
        } else if board::is_table_row(line) && (untitled || is_more_than_a_number(text)) {
            found(Format::Csv)
        } else if untitled && picture::is_damaged_row(line) {
            found(self.picture())
        } else {
            self.has_picture |= picture::is_row(line);
            self.take_title(number, line)
        }
    }

    fn take_title(&mut self, number: u64, line: &str) -> Option<Finding> {
        self.title.get_or_insert_with(|| (number, quoted(line)));
        self.titles += 1;
        (self.titles > TITLES).then(|| self.conclude())
    }

    fn picture(&self) -> Format {
        if self.block { Format::Life105 } else { Format::Plaintext }
    }

    fn conclude(&self) -> Finding {
        if let Some(detected) = self.fallback {
            return Finding::Pattern(detected);
        }
        match (&self.title, self.hash_row) {
            (Some((number, line)), _) if self.has_picture => Finding::Unknown(
                unknown(&format!("if {line} is a comment on a picture, start its line with !"))
                    .at(*number, None),
            ),
            (Some((number, line)), _) => Finding::Unknown(
                unknown(&format!(
                    "{line} starts no RLE, macrocell, plaintext, Life 1.0x, dblife, MCell, apgcode or board of 0s and 1s"
                ))
                .at(*number, None),
            ),
            (None, Some(line)) => Finding::Pattern(Detected { kind: Kind::Format(self.picture()), line }),
            (None, None) if self.comments => Finding::Empty(Error::invalid(
                "the input is empty apart from comments, so it may be cut short",
            )),
            (None, None) => Finding::Empty(Error::invalid("the input is empty")),
        }
    }
}

/// Whatever follows a `!` is a comment, and may hold anything.
fn is_binary(line: &str) -> bool {
    line.chars().take_while(|&c| c != '!').any(|c| c.is_control() && !c.is_whitespace())
}

/// Prose may end in a line such as `10`, which must not make it a board under a title.
fn is_more_than_a_number(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.next().is_some_and(|first| first.len() > 16 || first.contains([',', ';', '\t']))
        || lines.next().is_some_and(board::is_table_row)
}

fn is_markup(line: &str) -> bool {
    line.strip_prefix('<').is_some_and(|tag| tag.starts_with(|c: char| c.is_alphabetic() || "!?".contains(c)))
}

fn unknown(why: &str) -> Error {
    Error::invalid(format!("the input is not in a known pattern format: {why}"))
}
