//! The forum tags and Markdown fences around a pasted pattern.

use super::{Input, after};
use crate::{base::Result, format::limits};

/// Each opening mark with its closing one.
const TAGS: [(&str, &str); 3] = [("[code", "[/code]"), ("[pre", "[/pre]"), ("[rle", "[/rle]")];
const FENCES: [&str; 3] = ["```", "~~~", "`"];

/// The start of a paste.
#[derive(Clone, Copy)]
pub(in crate::format) struct Opening {
    /// Where the pattern starts in its line.
    pub(in crate::format) start: usize,
    closing: &'static str,
}

impl Opening {
    /// The paste that `line` opens, if any.
    pub(in crate::format) fn find(line: &str) -> Option<Self> {
        let opening = |rest: &str, closing| Some(Self { start: line.len() - rest.len(), closing });
        let text = line.trim_start();
        if let Some(fence) = FENCES.into_iter().find(|fence| text.starts_with(fence)) {
            let rest = text.trim_start_matches(['`', '~']);
            // A word such as `rle` names the language. `OO` is a row.
            let word = rest.trim();
            let is_language = word.starts_with(|c: char| c.is_ascii_alphabetic())
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-#".contains(c))
                && !word.chars().all(|c| "OoXxb#-".contains(c) || c.is_ascii_digit());
            return opening(if is_language { "" } else { rest }, fence);
        }
        // A forum's own heading over a block, which comes along when the block is selected.
        if let Some(rest) = after(text, "code:").and_then(|rest| after(rest.trim_start(), "select all")) {
            return opening(rest, TAGS[0].1);
        }
        Self::find_tag(line, &TAGS)
    }

    /// The paste that the first line of `text` opens. A quotation is one only if no block of code follows.
    pub(in crate::format) fn find_in(text: &str) -> Option<Self> {
        let line = text.lines().next()?;
        let quotation = Self::find_tag(line, &[("[quote", "[/quote]")]);
        Self::find(line).or(quotation.filter(|_| text.lines().all(|line| Self::find(line).is_none())))
    }

    fn find_tag(line: &str, tags: &[(&str, &'static str)]) -> Option<Self> {
        line.match_indices('[').find_map(|(at, _)| {
            let (rest, closing) =
                tags.iter().find_map(|&(tag, closing)| Some((after(&line[at..], tag)?, closing)))?;
            // A language may follow, as in `[code=rle]`.
            let end = rest.bytes().take(40).position(|byte| byte == b']')?;
            rest.starts_with([']', '=']).then_some(Self { start: line.len() - rest.len() + end + 1, closing })
        })
    }

    /// Narrows `input` to the paste, whose opening line starts `offset` bytes ahead.
    ///
    /// Each line above and below it that is not blank is shown to `outside`, with its number.
    pub(in crate::format) fn enter(
        self,
        input: &mut Input<'_>,
        offset: usize,
        mut outside: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let (top, start) = (input.line_number(), offset + self.start);
        let text = input.ahead(start + limits::PASTE + 1)?;
        limits::check("a paste in forum tags or fences", text.len() - start, limits::PASTE)?;
        let mut lines = text[start..]
            .split_inclusive('\n')
            .scan(start, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
        let end = lines.find_map(|(at, line)| Some(at + self.closed_at(line)?)).unwrap_or(text.len());
        let below = (top + text[..end].matches('\n').count() as u64..).zip(text[end..].lines()).skip(1);
        for (number, line) in
            (top..).zip(text[..offset].lines()).chain(below).filter(|(_, line)| !line.trim().is_empty())
        {
            outside(number, line.trim()).map_err(|error| error.at(number, None))?;
        }
        input.end_after(end);
        input.consume(start);
        Ok(())
    }

    /// A comment may speak of the closing mark, so there it counts only at the end of the line.
    fn closed_at(self, line: &str) -> Option<usize> {
        let is_comment = line.trim_start().starts_with(['#', '!']);
        line.match_indices(&self.closing[..1]).map(|(at, _)| at).find(|&at| {
            after(&line[at..], self.closing).is_some_and(|rest| !is_comment || rest.trim_start().is_empty())
        })
    }
}
