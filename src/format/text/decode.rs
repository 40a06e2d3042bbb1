//! Undoing what compressors, editors and browsers do to text.
//!
//! Whatever comes in, what goes out is UTF-8 with `\n` for line ends and plain spaces for exotic ones.

use std::io::{self, BufRead, Read};

use super::gzip::{Bytes, Peeked};
use crate::{
    base::{Error, Result},
    format::limits,
};

/// Files that are mistaken for patterns, by their first bytes.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"PK\x03\x04", "a zip archive or a workbook: unpack it, or save the sheet as CSV"),
    (b"\xfd7zXZ", "compressed with xz: unpack it first"),
    (b"BZh", "compressed with bzip2: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"),
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "rich text: save it as plain text"),
    (b"\x93NUMPY", "a binary NumPy array: save it with numpy.savetxt"),
];

pub(in crate::format) struct Decoder<R> {
    source: Peeked<R>,
    /// UTF-8, or what a byte-order mark says.
    encoding: encoding_rs::Decoder,
    has_ended: bool,
    pub(super) has_invalid_bytes: bool,
    /// Carriage returns that may yet turn out to belong to a line feed.
    returns: usize,
    /// The length of the present stretch of white space, in whole chunks.
    blank: usize,
}

impl<R: Read> Decoder<R> {
    pub(in crate::format) fn new(source: R) -> Result<Self> {
        let (source, encoding) = (Bytes::open(source)?, encoding_rs::UTF_8.new_decoder());
        if let Some((_, what)) =
            FOREIGN.iter().find(|(magic, _)| source.get_ref().0.get_ref().starts_with(magic))
        {
            return Err(Error::invalid(format!("the input is not in a pattern format, but is {what}")));
        }
        Ok(Self { source, encoding, has_ended: false, has_invalid_bytes: false, returns: 0, blank: 0 })
    }

    /// Adds the next chunk to `text`: what one read gives, so that a pipe is not waited on for more.
    ///
    /// Returns `false` if the input had already ended.
    pub(in crate::format) fn decode_into(&mut self, text: &mut String) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        let bytes = match self.source.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            Err(error) => return Err(self.source.get_ref().1.get_ref().explain(error)),
        };
        self.has_ended = bytes.is_empty();
        // The longest that a chunk can become: three bytes for each, and a character left from the chunk before.
        let mut decoded = String::with_capacity(3 * bytes.len() + 16);
        let (_, used, has_invalid_bytes) =
            self.encoding.decode_to_string(bytes, &mut decoded, self.has_ended);
        self.source.consume(used);
        self.has_invalid_bytes |= has_invalid_bytes;
        let start = text.len();
        self.push_str(&decoded, text);
        self.blank = if text[start..].trim_start().is_empty() { self.blank + used } else { 0 };
        limits::check("a stretch of white space", self.blank, limits::BLANK).map(|()| true)
    }

    fn push_str(&mut self, valid: &str, text: &mut String) {
        // No early exit, so that the scan is vectorised.
        let is_plain =
            |part: &str| !part.bytes().fold(false, |odd, byte| odd | (byte == 0x1a) | (byte > 0x7f));
        for (n, part) in valid.split('\r').enumerate() {
            if n > 0 {
                self.push('\r', text);
            }
            if is_plain(part) && !part.is_empty() {
                self.push(part.as_bytes()[0].into(), text);
                text.push_str(&part[1..]);
            } else {
                part.chars().for_each(|c| self.push(c, text));
            }
        }
    }

    /// `\r\r\n` is one line end too: it is `\r\n` written through a file in Windows' text mode.
    fn push(&mut self, c: char, text: &mut String) {
        match c {
            '\r' if self.returns < 2 => self.returns += 1,
            '\r' | '\n' => {
                text.push('\n');
                self.returns *= usize::from(c == '\r');
            }
            // Byte-order marks, spaces and hyphens of no width, and the end-of-file mark of DOS.
            '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{1a}' => {}
            _ => {
                text.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.returns)));
                text.push(match c {
                    '\u{2212}' => '-',
                    _ if !c.is_ascii() && c.is_whitespace() => ' ',
                    _ => c,
                });
            }
        }
    }
}
