//! A line that has a whole pattern on it, as RLE or as an apgcode, perhaps beside a label.

use super::{Header, settings::SEPARATORS, title, tokens::number};
use crate::{base::Result, rule::Rule};

pub(super) struct Labelled<'a> {
    line: &'a str,
    /// Where the pattern starts and ends in the line.
    pub(super) start: usize,
    end: usize,
    /// Whether the pattern is an apgcode.
    pub(super) is_code: bool,
}

impl<'a> Labelled<'a> {
    /// A line that has both kinds is an RLE, labelled with an apgcode.
    pub(super) fn find(line: &'a str) -> Option<Self> {
        let place = |at: &mut usize, word: &'a str| Some((std::mem::replace(at, *at + word.len() + 1), word));
        let words = || line.split(SEPARATORS).scan(0, place);
        // Cells with a typing mistake must still be found, so that the error can point to it.
        let is_rle = |&(at, word): &(usize, &str)| {
            let (is_closed, has_count) = (word.contains('!'), word.contains(|c: char| c.is_ascii_digit()));
            word.find('$').is_some_and(|at| at > 0) && word.contains(['b', 'o']) && (is_closed || has_count)
                || is_closed && (at == 0 || has_count) && is_rle_body(word)
        };
        if let Some((start, _)) = words().find(is_rle) {
            let before = line[..start].trim_end();
            let is_cells = before.contains('$') || before.ends_with(['b', 'o']) && is_rle_body(line);
            let end = line[start..].find('!').map_or(line.len(), |length| start + length + 1);
            return (!is_cells).then_some(Self { line, start, end, is_code: false });
        }
        let (start, word) = words().find(|(_, word)| word.contains('_') && is_apgcode(word))?;
        // A rule after the code may hold separators of its own, as `b3s23:T40,30` and `B3 / S23` do.
        let code = match line[start..].split_once('/').filter(|_| word.contains('/')) {
            Some((_, rule)) if rule.parse::<Rule>().is_ok() => &line[start..],
            Some(_) => line[start..].split([' ', '\t', '"']).next()?.trim_end_matches(SEPARATORS),
            None => word,
        };
        Some(Self { line, start, end: start + code.len(), is_code: true })
    }

    pub(super) fn pattern(&self) -> &'a str {
        &self.line[self.start..self.end]
    }

    /// The rest of the line.
    pub(super) fn label(&self) -> Option<String> {
        let [before, after] =
            [&self.line[..self.start], &self.line[self.end..]].map(|text| text.trim_matches(SEPARATORS));
        title(&[before, after.trim_start_matches(['#', ' '])].join(" "))
    }

    /// Takes the label as the pattern's name, and any rule that it gives.
    pub(super) fn take_label(&self, number: u64, header: &mut Header) -> Result<()> {
        let Some(label) = self.label() else { return Ok(()) };
        header.state_rule(number, five_s_rule(&self.line[..self.start]).unwrap_or_default())?;
        // What follows an RLE is read with its cells, as a comment.
        if self.start > 0 || self.is_code {
            header.notes.add_name(&label);
        }
        header.take_prose(number, &label)
    }
}

/// The rule in `population, rule, dx, dy, period,`, with which a line of the 5S lists of spaceships starts.
fn five_s_rule(text: &str) -> Option<&str> {
    let fields: Vec<&str> = text.split(SEPARATORS).filter(|field| !field.is_empty()).take(6).collect();
    let [population, rule, dx, dy, period] = fields[..] else { return None };
    let has_numbers = [population, dx, dy, period].into_iter().all(|field| number(field).is_some());
    (has_numbers && number(rule).is_none() && Rule::looks_like_notation(rule)).then_some(rule)
}

/// Whether `line` is the start of the cells of an RLE file that has no header.
pub(super) fn is_rle_body(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let has = |chars: &str| cells.contains(|c| chars.contains(c));
    let is_marked = has("$") || line.contains('!') && !has(" ") && !(has("BO") && has("bo"));
    let is_counted = has("0123456789") && has("bo") && !has(" ");
    (is_marked || is_counted || has("b") && has("o") && cells.len() > 8 && !has(" "))
        && has("boABO.")
        && cells.chars().all(|c| c.is_ascii_digit() || "boxyABOXY.$ \t".contains(c))
}

/// The kind, its number and the rest of a code in lower case.
pub(super) fn apgcode_parts(code: &str) -> Option<(&str, &str, &str)> {
    let (prefix, rest) = code.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(2)?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    (["xs", "xp", "xq"].contains(&kind) && is_number).then_some((kind, number, rest))
}

fn is_apgcode(line: &str) -> bool {
    let code = line.to_ascii_lowercase();
    let is_word = code.contains('_') && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // These name a class of objects, and hold no cells.
    apgcode_parts(&code).is_some()
        || is_word && ["yl", "ov_", "zz_"].iter().any(|kind| code.starts_with(kind))
}
