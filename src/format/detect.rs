//! Telling a file's format from its content, by looking ahead to the first line that gives it away.

use super::{
    Format, Header, board, dblife,
    drawing::StatedSize,
    header,
    labelled::{Labelled, is_rle_body},
    limits::{self, GLANCE, TITLES},
    macrocell, mcell, picture, rle,
    settings::assignments,
    text::{Input, Opening, after},
    tokens,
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

enum Finding {
    Pattern(Kind),
    Paste(Opening),
    /// Text that is in no format, unless the caller names one, and why.
    Unknown(String),
}

/// The kind of `input`, and any size above its rows. It is narrowed to the pattern if that was pasted in tags or
/// fences, but nothing of the pattern is consumed.
pub(super) fn detect(
    input: &mut Input<'_>,
    forced: Option<Format>,
    header: &mut Header,
) -> Result<(Kind, Option<StatedSize>)> {
    /// A quotation, a block of code in it, and a fence in that.
    const MOST_LAYERS: u32 = 3;
    // Nested lists are cells if the caller says so.
    let lists = (forced == Some(Format::Life106)).then_some(Kind::Format(Format::Json));
    for _ in 0..=MOST_LAYERS {
        let mut above = Preamble { line: input.line_number(), ..Preamble::default() };
        match (above.survey(input)?, forced.map(Kind::Format)) {
            (Finding::Paste(opening), _) => opening.enter(input, above.offset, take_outside(header))?,
            (Finding::Pattern(kind), forced) if forced.unwrap_or(kind) == kind || lists == Some(kind) => {
                header.first_line = above.line;
                header.original.add(above.size.is_some(), "its title or header", &[]);
                return Ok((kind, above.size));
            }
            (Finding::Unknown(why), None) => return Err(unknown(&why).at(above.line, None)),
            (_, forced) => return Ok((forced.expect("anything else has been taken"), None)),
        }
    }
    Err(unknown("it is wrapped in too many tags or fences"))
}

/// What takes each line above or below a paste.
fn take_outside(header: &mut Header) -> impl FnMut(u64, &str) -> Result<()> {
    |number, line| {
        let is_cells = picture::is_mixed_row(line) && !line.starts_with('#') || is_rle_body(line);
        if is_cells || has_rle_header(line, "") || Opening::find(line).is_some() {
            return Err(header::second_pattern());
        }
        header.original.drops("the text around the pattern");
        header.take_prose(number, line)
    }
}

/// What has come before the first line that shows the format.
#[derive(Default)]
struct Preamble {
    /// The number of the present line, and how far ahead it starts.
    line: u64,
    offset: usize,
    has_comments: bool,
    /// Whether there was a `#P`, which starts a block of Life 1.05, and a line of Xlife that pairs may follow.
    has_block: bool,
    is_xlife: bool,
    /// The first line that is a comment unless the file turns out to be a picture, such as `##.#`.
    hash_row: Option<u64>,
    /// The lines that are neither comments nor part of a pattern, with their numbers.
    titles: Vec<(u64, String)>,
    size: Option<StatedSize>,
}

impl Preamble {
    fn survey(&mut self, input: &mut Input<'_>) -> Result<Finding> {
        while let Some(line) = input.line_ahead(self.offset, GLANCE)? {
            if !line.trim().is_empty() {
                let text = &input.ahead(self.offset + GLANCE)?[self.offset..];
                let end = (0..=text.len().min(GLANCE)).rfind(|&end| text.is_char_boundary(end));
                if let Some(finding) = self.judge(&text[..end.unwrap_or(0)]) {
                    return Ok(finding);
                }
            }
            self.offset += input.line_ahead(self.offset, limits::COMMENTS)?.map_or(0, str::len) + 1;
            // A picture drawn with `#` may never have a line that starts otherwise.
            if self.hash_row.is_none() && self.titles.is_empty() {
                limits::check("the comments", self.offset, limits::COMMENTS)?;
            } else if self.offset > limits::COMMENTS || self.titles.len() > TITLES {
                break;
            }
            self.line += 1;
        }
        if let Some(line) = self.hash_row {
            self.line = line;
            return Ok(Finding::Pattern(Kind::Format(self.picture())));
        }
        let remark = if self.has_comments { " apart from comments, so it may be cut short" } else { "" };
        let empty = Error::invalid(format!("the input is empty{remark}"));
        let (line, title) = self.titles.first().ok_or(empty)?;
        let known = "RLE, macrocell, plaintext, Life 1.0x, dblife, MCell, apgcode, list of cells or board";
        self.line = *line;
        Ok(Finding::Unknown(format!("{} starts no {known} of 0s and 1s", quoted(title))))
    }

    /// Judges the line at the start of `text`, which may need the lines after it too.
    fn judge(&mut self, text: &str) -> Option<Finding> {
        let found = |format| Some(Finding::Pattern(Kind::Format(format)));
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let (line, next) = (lines.next()?, lines.next().unwrap_or_default());
        let title = self.titles.last().map(|title| &title.1);
        // Under a title, a line such as `***` or `10` may only adorn or end some prose.
        let is_announced = self.size.is_some() || title.is_none_or(|title| title.ends_with(':'));
        let is_picture = || is_announced || picture::is_surely_picture(text);
        let is_in_rle = |c: char| c.is_ascii_digit() || "bo$".contains(c);
        let is_above_header = rle::is_header(next) && !line.contains('!');
        let may_have_size = self.size.is_none() && !self.has_block;
        let is_underline = line.trim_matches(['-', '_']).is_empty();
        if let Some(format) = header::life_version(line) {
            found(format)
        } else if mcell::is_start(line) {
            Some(Finding::Pattern(Kind::MCell))
        } else if line.starts_with(['#', '!']) {
            // The reader of Life 1.05 refuses Xlife's blocks by name, even if nothing else follows.
            let is_block = header::is_xlife_block(line);
            self.has_block |=
                is_block || after(line, "#P").is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
            self.is_xlife |= is_block || line.eq_ignore_ascii_case("#R") || line.eq_ignore_ascii_case("#A");
            if is_block || picture::is_row(line) && (line.len() > 1 || !self.has_comments) && is_picture() {
                self.hash_row.get_or_insert(self.line);
            } else {
                self.has_comments = true;
            }
            None
        } else if let Some(what) = foreign(line, next) {
            Some(Finding::Unknown(what.into()))
        } else if let Some(opening) = Opening::find_in(text) {
            Some(Finding::Paste(opening))
        } else if has_rle_header(line, next) {
            found(Format::Rle)
        } else if title.is_none() && macrocell::is_start(line) {
            found(Format::Macrocell)
        } else if board::has_list(text) {
            found(Format::Json)
        } else if let Some(labelled) = Labelled::find(line).filter(|_| !is_above_header) {
            Some(Finding::Pattern(if labelled.is_code { Kind::Apgcode } else { Kind::Format(Format::Rle) }))
        } else if is_lone_number(line, next) && !picture::is_start(text) {
            Some(Finding::Unknown(format!("the lone number {line} is no row or size: remove it")))
        } else if title.is_none() && !self.has_block && dblife::is_start(text, self.has_comments) {
            Some(Finding::Pattern(Kind::Dblife))
        } else if picture::is_start(text) && !(title.is_some() && is_underline && !picture::is_row(next)) {
            let doubt = title.filter(|_| !is_picture()).map(|title| quoted(title));
            let advice = |title| format!("if {title} is a comment on a picture, start its line with !");
            doubt.map(advice).map(Finding::Unknown).or(found(self.picture()))
        } else if is_rle_body(line) || line.trim_matches(is_in_rle).is_empty() && is_rle_body(next) {
            found(Format::Rle)
        } else if self.is_xlife && tokens::is_pair(line) {
            found(Format::Life106)
        } else if let Some(sides) = stated_size(line, next).filter(|_| may_have_size) {
            self.size = Some(StatedSize { sides, line: self.line });
            None
        } else if board::is_table_row(line) && (is_announced || !next.is_empty() || line.len() > 2) {
            found(Format::Csv)
        } else {
            self.titles.push((self.line, line.into()));
            None
        }
    }

    fn picture(&self) -> Format {
        if self.has_block { Format::Life105 } else { Format::Plaintext }
    }
}

/// A line that has only a rule may stand above any format.
fn has_rle_header(line: &str, next: &str) -> bool {
    let has_cells = line.contains('!') || next.contains(['!', '$']) && !next.starts_with(['!', '#']);
    rle::is_header(line) && (after(line, "rule").is_none() || assignments(line).count() > 1 || has_cells)
}

/// What kind of file `line` shows the text to be, if that kind holds no pattern.
fn foreign(line: &str, next: &str) -> Option<&'static str> {
    // Whatever follows a `!` is a comment, and may hold anything.
    let is_binary = line.chars().take_while(|&c| c != '!').any(|c| c.is_control() && !c.is_whitespace());
    let is_tag =
        line.starts_with('<') && line[1..].starts_with(|c: char| c.is_alphabetic() || "!?".contains(c));
    let (word, rest) = line.split_once(' ').unwrap_or((line, next));
    let has_size = rest.starts_with('#') || rest.split(' ').all(|side| side.parse::<u32>().is_ok());
    let starts = |key: &str| after(line, key).is_some();
    let kinds = [
        (line.starts_with("\u{1b}["), "it has a terminal's colour codes"),
        (is_binary, "it is binary data, or UTF-16 without a byte-order mark"),
        (is_tag, "it is an HTML page, so download the raw file instead"),
        (has_size && matches!(word.as_bytes(), [b'P', b'2'..=b'6']), "it is a PBM, PGM or PPM image"),
        (["@RULE", "@TABLE", "n_states", "num_states"].into_iter().any(starts), "it is a rule file of Golly"),
    ];
    kinds.into_iter().find_map(|(is_so, what)| is_so.then_some(what))
}

/// Whether `line` is a small number above a `row` of another kind.
fn is_lone_number(line: &str, row: &str) -> bool {
    let is_like_row = line.len() == row.len() && row.bytes().all(|byte| byte.is_ascii_digit());
    let may_count = tokens::is_pair(row) || is_rle_body(row);
    line.parse::<u16>().is_ok_and(|n| n > 1) && line.len() < 4 && !is_like_row && !may_count && row.len() > 1
}

/// The size that `line` may be: two positive numbers above a `row`, or the count of the pairs below it.
fn stated_size(line: &str, row: &str) -> Option<(u64, u64)> {
    if let Some(count) = line.parse().ok().filter(|_| !line.starts_with('0') && tokens::is_pair(row)) {
        return Some((count, 0));
    }
    let (a, b) = tokens::coordinates(line).ok().filter(|&(a, b)| a > 0 && b > 0)?;
    let is_row =
        !row.is_empty() && (picture::is_row(row) || board::is_table_row(row) || row.starts_with(['[', '{']));
    // `1 1` is a row of a board itself, unless a single cell follows.
    (is_row && ((a, b) != (1, 1) || row.chars().count() == 1)).then_some((a as u64, b as u64))
}

fn unknown(why: &str) -> Error {
    Error::invalid(format!("the input is not in a known pattern format: {why}"))
}
