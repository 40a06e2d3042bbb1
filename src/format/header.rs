//! What a file says apart from its cells: titles, comments, keys, and the `#` lines of Life's own formats.
//!
//! Each of them is applied, or cannot change the result, or is an error.

use super::{
    Format, Notes, Original, limits,
    settings::{Meaning, SEPARATORS, assignments, is_rule, is_surely_rule, setting, settings},
    text::after,
    tokens::{coordinates, is_pair, number},
};
use crate::{
    base::{Cell, Count, Error, ErrorKind, Result, quoted},
    rule::Rule,
};

/// The keys whose truth value says whether a board is a torus.
const WRAP_KEYS: [&str; 4] = ["wrap", "torus", "toroidal", "periodic"];

/// Everything about a pattern but its cells.
#[derive(Debug, Default)]
pub(crate) struct Header {
    pub(crate) rule: Rule,
    pub(crate) generation: Count,
    pub(crate) notes: Notes,
    /// `None` for what is only read: an apgcode, dblife or MCell.
    pub(crate) format: Option<Format>,
    /// Whether the cells are an m×n board, which has the true cells and dead edges.
    pub(crate) is_board: bool,
    pub(crate) warnings: Vec<String>,
    pub(crate) original: Original,
    /// The line on which the pattern starts. Those above it are comments, titles, and perhaps a size.
    pub(super) first_line: u64,
    /// The width and height in the header of an RLE.
    pub(super) rle_size: (u64, u64),
    /// The file's rule, and one that counts only if there is no other, as RLE's `#r` does.
    pub(super) stated_rule: Option<Spelling>,
    pub(super) default_rule: Option<Spelling>,
    /// A rule that a title speaks of, which may or may not be the pattern's.
    pub(super) mentioned_rule: Option<Spelling>,
    /// Whether a key says that the edges wrap.
    pub(super) wraps: bool,
    /// Each number that a key gives as a side of the board, with its line.
    pub(super) sides: Vec<(u64, u64)>,
    /// A position that the reader has yet to use, with its line.
    pub(super) position: Option<(Cell, u64)>,
    /// The bytes of comments and header lines so far.
    counted: usize,
}

/// A rule as a file spells it. It is parsed only once it is known which parts the caller replaces.
#[derive(Debug)]
pub(super) struct Spelling {
    pub(super) text: String,
    pub(super) line: u64,
}

impl Header {
    /// Counts a line without cells against the limit.
    pub(super) fn count_line(&mut self, line: &str) -> Result<()> {
        self.counted += line.len() + limits::COMMENT_OVERHEAD;
        limits::check("the comments", self.counted, limits::COMMENTS)
    }

    pub(super) fn spelling(&self) -> Option<&Spelling> {
        self.stated_rule.as_ref().or(self.default_rule.as_ref())
    }

    /// Takes the rule on this line. If the file has stated one already, they must agree.
    pub(super) fn state_rule(&mut self, line: u64, text: &str) -> Result<()> {
        let is_same = |first: &str| {
            first == text || first.parse::<Rule>().is_ok_and(|first| text.parse().ok() == Some(first))
        };
        match &self.stated_rule {
            _ if text.is_empty() => {}
            None => self.stated_rule = Some(Spelling { text: text.into(), line }),
            Some(first) if is_same(&first.text) => {}
            Some(first) => {
                let (text, first) = (quoted(text), quoted(&first.text));
                return Err(Error::invalid(format!("the rule {text} contradicts the earlier rule {first}")));
            }
        }
        Ok(())
    }

    /// Applies a key, passes over one that is known to be harmless, and refuses any other.
    pub(super) fn take_key(&mut self, line: u64, key: &str, value: &str) -> Result<()> {
        let says_if_torus = WRAP_KEYS.iter().any(|known| key.eq_ignore_ascii_case(known));
        match (Meaning::of(key), number(value)) {
            (Meaning::Harmless, _) => {}
            (Meaning::Rule, _) => self.state_rule(line, value)?,
            (Meaning::Side, _) => {
                let numbers = value.split(|c: char| !c.is_ascii_digit()).filter_map(|side| side.parse().ok());
                self.sides.extend(numbers.take(2).map(|side| (side, line)));
            }
            (_, Some(wraps @ (0.0 | 1.0))) if says_if_torus => self.wraps |= wraps == 1.0,
            _ => {
                let (key, value) = (quoted(key), quoted(value));
                return Err(Error::invalid(format!(
                    "the key {key} with the value {value} may change the result, and is not understood: \
                     remove it, and give any rule or edges as --rule or --edges"
                )));
            }
        }
        Ok(())
    }

    /// Takes free text, such as a label or what surrounds a paste.
    pub(super) fn take_prose(&mut self, line: u64, text: &str) -> Result<()> {
        self.count_line(text)?;
        self.note_mention(line, text);
        settings(text).into_iter().try_for_each(|(key, value)| self.take_key(line, key, value))
    }

    /// Notes the first rule other than Life that `text` speaks of.
    pub(super) fn note_mention(&mut self, line: u64, text: &str) {
        let words = text.split(|c| SEPARATORS.contains(&c) || "()[]{}.!\n".contains(c));
        let mut rules = words.filter(|word| is_surely_rule(word) && word.parse().ok() != Some(Rule::LIFE));
        if self.mentioned_rule.is_none() {
            self.mentioned_rule = rules.next().map(|rule| Spelling { text: rule.into(), line });
        }
    }

    /// Takes a line without cells: a comment after `!`, `#` or `//`, or else a title.
    pub(super) fn take_remark(&mut self, line: u64, text: &str) -> Result<()> {
        let text = text.trim();
        let Some(comment) = text.strip_prefix(['!', '#']).or(text.strip_prefix("//")) else {
            return if text.is_empty() { Ok(()) } else { self.take_title(line, text) };
        };
        self.count_line(text)?;
        // Comments are written after `! `, so there nothing but an unmistakable rule is a setting.
        let applies = |&(key, value): &(&str, &str)| match Meaning::of(key) {
            Meaning::Rule if text.starts_with("! ") => is_rule(value),
            meaning => meaning != Meaning::Side && !text.starts_with("! "),
        };
        let tagged = tag(text).filter(|tagged| "CD".contains(tagged.0)).map(|tagged| tagged.1);
        let rule =
            tag(text).filter(|&(letter, rule)| letter == 'R' && is_rule(rule)).map(|tag| ("rule", tag.1));
        let body = tagged.unwrap_or(comment);
        let is_whole = rule.is_some() || text.starts_with('!');
        let mut found = if is_whole { Vec::from_iter(rule.or(setting(body))) } else { settings(body) };
        found.retain(applies);
        found.iter().try_for_each(|(key, value)| self.take_key(line, key, value))?;
        match tagged.or(after(text, "!Comment: ")).or(comment.strip_prefix(' ')) {
            // A line that says more than its setting is kept too.
            _ if !found.is_empty() && !body.contains(", ") && !body.contains(" (") => {}
            Some(comment) => self.notes.add_comment(comment),
            None => self.notes.add_labelled(comment),
        }
        Ok(())
    }

    /// A title with `=` may be a program's code, so each of its keys must be known.
    fn take_title(&mut self, line: u64, text: &str) -> Result<()> {
        self.original.drops("its title or header");
        if text.contains("://") || assignments(text).next().is_none() {
            return self.take_prose(line, text);
        }
        self.count_line(text)?;
        self.note_mention(line, text);
        let mut keys = assignments(text).filter(|(_, value)| !value.is_empty());
        keys.try_for_each(|(key, value)| self.take_key(line, key, value))
    }

    /// Keeps `text` as a comment whatever it says, without its `#C`.
    pub(super) fn take_comment(&mut self, text: &str) -> Result<()> {
        self.notes.add_comment(match tag(text) {
            Some(('C' | 'D', comment)) => comment,
            _ => text.strip_prefix('#').unwrap_or(text).trim_start(),
        });
        self.count_line(text)
    }

    /// Takes a line of RLE, macrocell or Life 1.0x that starts with `#`.
    pub(super) fn take_hash_line(&mut self, line: u64, text: &str) -> Result<()> {
        let is_rle = self.format == Some(Format::Rle);
        let is_life = matches!(self.format, Some(Format::Life105 | Format::Life106));
        let spelling = |rule: &str| Some(Spelling { text: rule.trim().into(), line });
        match tag(text) {
            _ if life_version(text).is_some() => {}
            _ if after(text, "#CXRLE").is_some() => {
                for (key, value) in assignments(text) {
                    match &*key.to_ascii_lowercase() {
                        "pos" => self.position = Some((coordinates(value)?, line)),
                        "gen" => self.generation = value.parse()?,
                        _ => {
                            self.take_key(line, key, value).map(|()| self.original.drops("its other keys"))?
                        }
                    }
                }
            }
            _ if is_life && is_xlife_block(text) => {
                let message = "Xlife's blocks and included files (#B and #I) are not supported: save the whole pattern as RLE";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            Some(('C', _)) => return self.take_comment(text),
            Some(('D', comment)) => self.notes.add_labelled(comment),
            Some(('A' | 'R', "")) => {}
            Some(('N', "")) if is_life => self.default_rule = spelling("B3/S23"),
            Some(('N', name)) => self.notes.add_name(name),
            Some(('O', author)) => self.notes.add_author(author),
            Some(('G', count)) if self.format == Some(Format::Macrocell) => {
                self.generation = count.parse()?
            }
            Some(('P', "")) if !is_rle => self.position = Some(((0, 0), line)),
            Some(('P', place)) if !is_rle => self.position = Some((coordinates(place)?, line)),
            // In RLE `#R` is a position and `#r` a rule, but some files have been changed to one letter case.
            Some(('P' | 'R', place)) if is_rle && is_pair(place) => {
                self.position.get_or_insert((coordinates(place)?, line));
            }
            // One word may be the name of a rule that is not known here.
            Some(('R', prose)) if is_rle && prose.trim().contains(' ') && !is_rule(prose) => {
                self.warn(format!("line {line}: {} is no rule, and was kept as a comment", quoted(text)));
                self.notes.add_comment(prose);
            }
            Some(('R', rule)) if is_rle => self.default_rule = spelling(rule),
            Some(('R', rule)) => self.state_rule(line, rule.trim())?,
            _ => return self.take_remark(line, text),
        }
        self.count_line(text)
    }

    /// Refuses the sides that keys have given, unless they are those of the cells.
    pub(super) fn check_sides(&self, size: (u64, u64)) -> Result<()> {
        let (stated, line) = match self.sides[..] {
            [(side, line)] if side != size.0 && side != size.1 => (side.to_string(), line),
            [(a, _), (b, line), ..] if (a, b) != size && (b, a) != size => (format!("{a}x{b}"), line),
            _ => return Ok(()),
        };
        let message =
            format!("the size {stated} is not that of the cells: remove it, and name any grid in the rule");
        Err(Error::invalid(message).at(line, None))
    }

    /// Records the parts of the whole file that only some formats keep.
    pub(super) fn note_parts(&mut self, is_placed: bool) {
        use Format::{Csv, Json, Life105, Life106, Macrocell, Plaintext, Rle};
        let has_rule = self.spelling().is_some_and(|rule| rule.text.parse().ok() != Some(Rule::LIFE));
        let is_placed = is_placed || matches!(self.format, Some(Macrocell | Life105 | Life106));
        self.original.add(self.generation != 0, "its generation", &[Rle, Macrocell]);
        self.original.add(has_rule || self.wraps, "its rule", &[Rle, Macrocell, Life105]);
        self.original.add(is_placed, "its position", &[Rle, Macrocell, Life105, Life106]);
        self.original.add(self.is_board, "its edges", &[Rle, Macrocell, Life105, Json, Csv]);
        self.original.add(!self.notes.is_empty(), "its comments", &[Rle, Macrocell, Life105, Plaintext]);
    }

    /// Keeps the first few warnings: a damaged file could give one a line.
    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        if self.warnings.len() < 10 {
            self.warnings.push(warning.into());
        }
    }
}

/// Whether `line` is Xlife's `#B name`, which defines a block, or its `#I name x y …`, which places one.
pub(super) fn is_xlife_block(line: &str) -> bool {
    let is_name_and_numbers =
        |text: &str| text.split_whitespace().skip(1).all(|word| word.parse::<i64>().is_ok());
    matches!(tag(line), Some(('B' | 'I', text)) if is_name_and_numbers(text))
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

/// The refusal of the line on which another pattern seems to start.
pub(super) fn second_pattern() -> Error {
    Error::invalid("a second board or pattern seems to start here: put each in a file of its own")
}
