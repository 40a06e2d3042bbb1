//! Cutting a file of many patterns into the text of each, without parsing any.

use std::{fmt, io::Read, iter::FusedIterator};

use super::{
    Options, Reader, board, header,
    labelled::{Labelled, is_rle_body},
    limits, macrocell, mcell, picture, rle,
    text::{Decoder, Input, Opening, after},
    title,
};
use crate::base::{Result, Share};

/// The patterns of a file or a pipe that holds many, each as soon as its last line has come.
///
/// They may be whole RLEs one after another, or an RLE or an apgcode on each line, perhaps beside a label. A file in
/// any other format is one entry. So is a line that holds no pattern: reading it gives the error, and the others go
/// on. The iterator itself gives an error only if the input fails or a pattern is longer than 16 MiB, and then ends.
///
/// ```
/// use sparselife::PatternEntries;
///
/// let file = "glider bo$2bo$3o!\nnot a pattern\nxs4_33\n";
/// let entries: Vec<_> = PatternEntries::new(file.as_bytes())?.collect::<Result<_, _>>()?;
/// assert_eq!(entries[0].label(), Some("glider"));
/// assert_eq!(entries[1].read().unwrap_err().line(), Some(2));
/// assert_eq!(entries[2].read()?.population(), 4);
/// # Ok::<(), sparselife::Error>(())
/// ```
pub struct PatternEntries<R> {
    /// `None` after an error.
    decoder: Option<Decoder<R>>,
    /// The latest text from the decoder, and how much of it has been taken.
    chunk: String,
    taken: usize,
    /// The lines of the next entry so far, and the number of the first.
    text: String,
    line: u64,
}

/// The text of one pattern among [many](PatternEntries), which any thread can [read](Self::read).
#[derive(Clone, Debug)]
pub struct PatternEntry {
    text: String,
    /// The line on which `text` starts.
    top: u64,
    line: u64,
    label: Option<String>,
}

impl PatternEntry {
    /// The line on which the pattern starts, below any comments. Lines count from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The text beside the pattern on its line, or else the name above it. It is safe to print.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Its lines as they stand in the file, with the comments above them.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn open<'a>(&'a self, options: &Options<'a>) -> Result<Reader<'a>> {
        /// A text up to this length is covered by the 16 MiB that the process may have beside the memory limit.
        const UNCOUNTED: usize = 8 << 20;
        if self.text.len() > UNCOUNTED + options.meter.limit().share(Share::HEADROOM).0 {
            return Err(options.meter.limit().exceeded());
        }
        Reader::new(Input::decoded(&self.text, self.top, options.meter.clone()), options)
    }
}

/// What the lines of an entry have been so far, apart from comments.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Nothing,
    /// The header of an RLE, with its first letter.
    RleHeader(u8),
    RleCells,
    /// A line of words, which may stand above a table or a picture.
    Words,
    /// The rows of another format, or what announces them, with the number of brackets that are open.
    Rows(usize),
    Complete,
}

impl Part {
    /// What the entry is with `line` added, or `None` if that starts the next one.
    fn with(self, line: &str, is_labelled: bool) -> Option<Self> {
        let closed_or = |open| Some(if line.contains('!') { Self::Complete } else { open });
        match self {
            Self::Nothing if announces_format(line) => Some(Self::Rows(0)),
            _ if announces_format(line) => None,
            // The size and the rule may each have a line.
            Self::RleHeader(first) if line.as_bytes()[0] != first && rle::is_header(line) => closed_or(self),
            Self::Nothing if rle::is_header(line) => closed_or(Self::RleHeader(line.as_bytes()[0])),
            _ if rle::is_header(line) => None,
            Self::RleHeader(_) | Self::RleCells => closed_or(Self::RleCells),
            _ if is_labelled || is_rle_body(line) => (self == Self::Nothing).then_some(Self::Complete),
            Self::Words if line.starts_with(['[', '{']) => None,
            Self::Words | Self::Rows(0) if !is_row(line) => None,
            Self::Nothing if !is_row(line) && !line.contains(['[', '{', '(', ':', '=']) => Some(Self::Words),
            Self::Rows(open) => Some(Self::with_brackets(open, line)),
            _ => Some(Self::with_brackets(0, line)),
        }
    }

    /// Nested lists end with their last bracket.
    fn with_brackets(mut open: usize, line: &str) -> Self {
        let mut is_nested = open > 0;
        for byte in line.bytes() {
            open = (open + usize::from(b"[{(".contains(&byte))).saturating_sub(b"]})".contains(&byte).into());
            is_nested |= open > 1;
        }
        if is_nested && open == 0 { Self::Complete } else { Self::Rows(open) }
    }
}

fn announces_format(line: &str) -> bool {
    let is_named = after(line, "!Name:").is_some();
    is_named || macrocell::is_start(line) || mcell::is_start(line) || header::life_version(line).is_some()
}

fn is_row(line: &str) -> bool {
    let after_count = line.trim_start_matches(|c: char| c.is_ascii_digit());
    after_count.starts_with(['.', '*', '$', 'O', '[', '{', '(', ',', ';', '|'])
        || picture::is_row(line)
        || board::is_table_row(line)
}

impl<R: Read> PatternEntries<R> {
    /// Starts to read `input`, which needs no buffer. It is decoded as for [`Universe::read`](crate::Universe::read).
    ///
    /// # Errors
    /// If the input cannot be read, or is a kind of file that holds no patterns, such as a zip archive.
    pub fn new(input: R) -> Result<Self> {
        let decoder = Some(Decoder::new(input)?);
        Ok(Self { decoder, chunk: String::new(), taken: 0, text: String::new(), line: 1 })
    }

    /// The line that starts `offset` bytes into the next entry, with its line feed. It is empty at the end.
    fn line_ahead(&mut self, offset: usize) -> Result<&str> {
        let mut is_whole = self.text[offset..].contains('\n');
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !is_whole) {
            let part = self.chunk[self.taken..].split_inclusive('\n').next().unwrap_or_default();
            (self.taken, is_whole) = (self.taken + part.len(), part.ends_with('\n'));
            self.text += part;
            let fits = limits::check("one pattern among many", self.text.len(), limits::ENTRY);
            fits.map_err(|error| error.at(self.line, None))?;
            if !is_whole {
                self.chunk.drain(..std::mem::take(&mut self.taken));
                is_whole = !decoder.decode_into(&mut self.chunk)?;
            }
        }
        Ok(self.text[offset..].split_inclusive('\n').next().unwrap_or_default())
    }

    fn next_entry(&mut self) -> Result<Option<PatternEntry>> {
        // Comments belong to what follows them, so the entry ends after its last line that is none.
        let (mut offset, mut number) = (0, self.line);
        let (mut end, mut next_line) = (0, self.line);
        let (mut part, mut first, mut label) = (Part::Nothing, 0, None);
        while part != Part::Complete {
            let whole = self.line_ahead(offset)?;
            let (line, length) = (whole.trim(), whole.len());
            let is_rle = matches!(part, Part::RleHeader(_) | Part::RleCells);
            let is_comment = line.starts_with('#')
                && (line.len() < 2 || !line.contains('.') || !is_row(line))
                || line.starts_with('!') && !is_rle;
            let tag = Opening::find(whole).map(|tag| tag.start).or(line.starts_with("[/").then_some(length));
            if length == 0 {
                (end, next_line) = (offset, number);
                break;
            } else if let Some(tag) = tag.filter(|_| !is_comment) {
                if part != Part::Nothing {
                    break;
                }
                number += u64::from(whole[..tag].ends_with('\n'));
                self.text.drain(..offset + tag);
                (self.line, offset) = (number, 0);
                continue;
            }
            if part == Part::Nothing {
                label = after(line, "#N ").or(after(line, "!Name:")).and_then(title).or(label);
            }
            if !line.is_empty() && !is_comment || announces_format(line) {
                let labelled =
                    Labelled::find(line).filter(|_| !is_rle && !is_comment && !rle::is_header(line));
                let Some(next) = part.with(line, labelled.is_some()) else { break };
                if part == Part::Nothing {
                    (first, label) = (number, labelled.and_then(|labelled| labelled.label()).or(label));
                }
                (part, end, next_line) = (next, offset + length, number + 1);
            }
            (offset, number) = (offset + length, number + 1);
        }
        let rest = self.text.split_off(end);
        let text = std::mem::replace(&mut self.text, rest);
        let top = std::mem::replace(&mut self.line, next_line);
        Ok((part != Part::Nothing).then_some(PatternEntry { text, top, line: first, label }))
    }
}

impl<R: Read> Iterator for PatternEntries<R> {
    type Item = Result<PatternEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry().inspect_err(|_| (self.decoder, self.text) = (None, String::new())).transpose()
    }
}

impl<R: Read> FusedIterator for PatternEntries<R> {}

impl<R> fmt::Debug for PatternEntries<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternEntries").field("line", &self.line).finish_non_exhaustive()
    }
}
