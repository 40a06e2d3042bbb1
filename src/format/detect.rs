//! Telling a file's format from its content, by looking ahead to the first line that gives it away.

use super::{
    Format, Header, board, dblife,
    drawing::StatedSize,
    header,
    labelled::Labelled,
    limits::{self, GLANCE, TITLES},
    macrocell, mcell, pairs, picture, rle,
    signs::is_rle_body,
    text::{Input, Opening, after},
};
use crate::base::{Error, Result, quoted};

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
    /// The last line of the titles and the size above a picture, or 0.
    pub(super) heading: u64,
    pub(super) size: Option<StatedSize>,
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
            // Nested lists are cells if the caller says so.
            (Finding::Pattern(found), Some(Kind::Format(Format::Life106)))
                if found.kind == Kind::Format(Format::Json) =>
            {
                return Ok(found);
            }
            (Finding::Unknown(error), None) | (Finding::Empty(error), _) => return Err(error),
            (_, Some(kind)) => return Ok(Preamble::default().detected(kind, 0)),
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
    /// A line of Xlife that pairs may follow.
    is_xlife: bool,
    /// The first line that is a comment unless the file turns out to be a picture, such as `##.#`.
    hash_row: Option<u64>,
    /// The first line that is neither a comment nor part of a pattern, with its number.
    title: Option<(u64, String)>,
    titles: usize,
    heading: u64,
    size: Option<StatedSize>,
    /// Whether a row of a picture has come after a title.
    has_picture: bool,
    /// Whether a title may be the first part of an RLE, so that a later line would be only its end.
    has_rle: bool,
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
        let detected = self.detected(Kind::Apgcode, number);
        let found_kind = |kind| Some(Finding::Pattern(Detected { kind, ..detected }));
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
            self.is_xlife |= line.eq_ignore_ascii_case("#R") || line.eq_ignore_ascii_case("#A");
            self.take_row(number, line);
            if header::is_xlife_block(line) {
                // The reader of Life 1.05 refuses it by name, even if nothing else follows.
                (self.block, self.is_xlife) = (true, true);
                self.hash_row.get_or_insert(number);
            } else if !picture::is_row(line) {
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
            if untitled && (labelled.start == 0 || is_rle_body(line) || board::is_table_row(line)) {
                return found_kind(kind);
            } else if self.fallback.is_none() && (untitled || !labelled.is_code && !self.has_rle) {
                self.fallback = Some(self.detected(kind, number));
            }
            self.take_title(number, line)
        } else if untitled && !self.block && dblife::is_start(text, self.comments) {
            found_kind(Kind::Dblife)
        } else if untitled && picture::is_row(line) {
            found(self.picture())
        } else if untitled && is_rle_body(line) {
            found(Format::Rle)
        } else if self.is_xlife && header::is_pair(line) {
            found(Format::Life106)
        } else if let Some(sides) =
            stated_size(text).filter(|_| self.size.is_none() && !self.has_picture && !self.block)
        {
            (self.size, self.heading) = (Some(StatedSize { sides, line: number }), number);
            None
        } else if board::list_start(text).is_some() {
            found(Format::Json)
        } else if board::is_table_row(line)
            && (untitled || self.size.is_some() || is_more_than_a_number(text))
        {
            found(Format::Csv)
        } else if untitled && (picture::is_damaged_row(line) || picture::starts_with_row(line)) {
            found(self.picture())
        } else {
            self.has_picture |= picture::is_row(line);
            self.take_row(number, line);
            self.take_title(number, line)
        }
    }

    fn take_title(&mut self, number: u64, line: &str) -> Option<Finding> {
        self.title.get_or_insert_with(|| (number, quoted(line)));
        self.titles += 1;
        self.has_rle |= is_rle_body(line);
        if !self.has_picture {
            self.heading = number;
        }
        (self.titles > TITLES).then(|| self.conclude())
    }

    /// Notes a picture under a title, if `line` is surely a row of one.
    fn take_row(&mut self, number: u64, line: &str) {
        if self.title.is_some()
            && !self.block
            && (picture::is_mixed_row(line) || self.size.is_some() && picture::is_row(line))
        {
            self.has_picture = true;
            self.fallback = Some(self.detected(Kind::Format(Format::Plaintext), number));
        }
    }

    fn detected(&self, kind: Kind, line: u64) -> Detected {
        Detected { kind, line, heading: self.heading, size: self.size }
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
                    "{line} starts no RLE, macrocell, plaintext, Life 1.0x, dblife, MCell, apgcode, list of cells or board of 0s and 1s"
                ))
                .at(*number, None),
            ),
            (None, Some(line)) => Finding::Pattern(self.detected(Kind::Format(self.picture()), line)),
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

/// The size that the first line of `text` may be: two positive numbers above a row.
fn stated_size(text: &str) -> Option<(u64, u64)> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (a, b) = pairs::coordinates(lines.next()?).ok().filter(|&(a, b)| a > 0 && b > 0)?;
    let row = lines
        .next()
        .filter(|row| picture::is_row(row) || board::is_table_row(row) || row.starts_with(['[', '{']))?;
    // `1 1` is a row of a board itself, unless a single cell follows.
    ((a, b) != (1, 1) || row.chars().count() == 1).then_some((a as u64, b as u64))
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
