//! A pattern's name, author and comments, kept so that they are safe to print and stay comments when written.

use super::{limits, text::after};
use crate::base::Result;

/// Other programs read a line into a buffer of some 10,000 bytes, and take what overflows for cells.
const WRITTEN_LINE: usize = 4000;

/// Each text is one line without control characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) comments: Vec<String>,
}

/// What a format puts in front of each kind of note.
pub(super) struct Marks {
    pub(super) name: &'static str,
    pub(super) author: &'static str,
    /// It depends on the comment, which must not be read back as something else.
    pub(super) comment: fn(&str) -> &'static str,
}

impl Marks {
    /// Those of RLE and macrocell.
    pub(super) const HASH: Self = Self { name: "#N ", author: "#O ", comment: |_| "#C " };
}

impl Notes {
    pub(super) fn is_empty(&self) -> bool {
        self.name.is_none() && self.author.is_none() && self.comments.is_empty()
    }

    /// Adds a comment for each line of `text`.
    pub(crate) fn add_comment(&mut self, text: &str) {
        self.comments
            .extend(text.trim_end().split("\r\n").flat_map(|part| part.split(['\r', '\n'])).map(clean));
    }

    /// Takes a name from a file. A second one is a comment.
    pub(super) fn add_name(&mut self, text: &str) {
        if self.name.is_none() { self.name = title(text) } else { self.add_comment(text) }
    }

    /// Takes an author from a file. A second one is a comment.
    pub(super) fn add_author(&mut self, text: &str) {
        if self.author.is_none() { self.author = title(text) } else { self.add_comment(text) }
    }

    /// Takes a comment, or a name or author under the label `Name:` or `Author:`.
    pub(super) fn add_labelled(&mut self, text: &str) {
        match (after(text, "name:"), after(text, "author:")) {
            (Some(name), _) => self.add_name(name),
            (_, Some(author)) => self.add_author(author),
            _ => self.add_comment(text),
        }
    }

    /// Whether the comments have a script for LifeViewer, between `[[` and `]]`, that adds cells.
    pub(super) fn has_script_that_pastes(&self) -> bool {
        let mut in_script = false;
        self.comments.iter().flat_map(|comment| comment.split(' ')).any(|word| {
            in_script = word == "[[" || in_script && word != "]]";
            in_script && word.eq_ignore_ascii_case("PASTE")
        })
    }

    /// The notes as lines of a file, or an error if they are too long to be read back.
    pub(super) fn lines(&self, marks: &Marks) -> Result<String> {
        let titles = [(marks.name, self.name.as_deref()), (marks.author, self.author.as_deref())];
        let titles = titles.into_iter().filter_map(|(mark, text)| Some((mark, text?)));
        let (mut lines, mut count) = (String::new(), 0);
        for (mut mark, mut rest) in
            titles.chain(self.comments.iter().map(|text| ((marks.comment)(text), &**text)))
        {
            loop {
                let end = (0..=rest.len().min(WRITTEN_LINE)).rfind(|&end| rest.is_char_boundary(end));
                let part;
                (part, rest) = rest.split_at(end.unwrap_or_default());
                lines.extend([if part.is_empty() { mark.trim_end() } else { mark }, part, "\n"]);
                (mark, count) = ((marks.comment)(rest), count + 1);
                if rest.is_empty() {
                    break;
                }
            }
        }
        // The rest of a header is a few lines.
        let length = lines.len() + count * limits::COMMENT_OVERHEAD + WRITTEN_LINE;
        limits::check("the comments", length, limits::COMMENTS)?;
        Ok(lines)
    }
}

/// `text` as a name, unless it is blank.
pub(crate) fn title(text: &str) -> Option<String> {
    Some(clean(text.trim())).filter(|text| !text.is_empty())
}

/// Leaves nothing that a terminal would obey, or that any program would take for the end of a line.
fn clean(text: &str) -> String {
    let harmless = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.trim_end().chars().map(harmless).collect()
}
