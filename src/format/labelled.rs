//! A line that has a whole pattern on it, as RLE or as an apgcode, perhaps beside a label.

use super::{
    Header,
    header::Spelling,
    notes,
    options::Declared,
    signs::{is_apgcode, is_rle_body},
    tokens::number,
};
use crate::{
    base::{Result, quoted},
    rule::Rule,
};

const SEPARATORS: [char; 9] = [' ', '\t', ',', ';', ':', '=', '|', '"', '\''];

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
        let words = || {
            let words = line.split(SEPARATORS);
            words.scan(0, |at, word| Some((std::mem::replace(at, *at + word.len() + 1), word)))
        };
        // A slip in the cells must still be found, so that the error can point to it.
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
        notes::title(&[before, after.trim_start_matches(['#', ' '])].join(" "))
    }

    /// Takes the label as the pattern's name. A rule in it counts only on a line of the 5S lists of spaceships.
    pub(super) fn take_label(&self, number: u64, header: &mut Header, file: &mut Declared) -> Result<()> {
        let Some(label) = self.label() else { return Ok(()) };
        let is_other_rule = |word: &&str| {
            word.starts_with(['B', 'b'])
                && word.contains(['S', 's'])
                && word.parse().is_ok_and(|rule: Rule| rule != Rule::LIFE)
        };
        if let Some(rule) = five_s_rule(&self.line[..self.start]) {
            file.rule = Some(Spelling { text: rule.into(), line: number });
        } else if let Some(rule) = label.split(SEPARATORS).find(is_other_rule) {
            header
                .warn(format!("line {number}: {} is only a label, and does not set the rule", quoted(rule)));
        } else if number == 1 && !self.is_code && self.line[..self.start].trim().parse::<u64>().is_ok() {
            // In a numbered list, the warning on the first line stands for all.
            header.warn(format!(
                "line 1: {} was read as a label: if it is a count, take out the space after it",
                quoted(&label)
            ));
        }
        // What follows an RLE is read with its cells, as a comment.
        if self.start > 0 || self.is_code {
            header.notes.add_name(&label);
        }
        header.count_line(&label)
    }
}

/// The rule in `population, rule, dx, dy, period,`.
fn five_s_rule(text: &str) -> Option<&str> {
    let fields: Vec<&str> = text.split(SEPARATORS).filter(|field| !field.is_empty()).take(6).collect();
    let [population, rule, dx, dy, period] = fields[..] else { return None };
    let has_numbers = [population, dx, dy, period].into_iter().all(|field| number(field).is_some());
    (has_numbers && number(rule).is_none() && Rule::looks_like_notation(rule)).then_some(rule)
}
