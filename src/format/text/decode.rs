//! Undoing what compressors, editors and browsers do to text.
//!
//! Whatever comes in, what goes out is UTF-8 with `\n` for line ends and plain spaces for exotic ones.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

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

/// The first bytes of a member.
const MAGIC: &[u8] = b"\x1f\x8b";

/// A stream whose first few bytes have been looked at, and are still to come.
type Peeked<R> = Chain<Cursor<Vec<u8>>, BufReader<Bytes<R>>>;

/// The bytes of a source, as they are or decompressed. Gzip is any number of members, perhaps padded with zeros.
enum Bytes<R> {
    Plain(R),
    #[cfg(feature = "gzip")]
    /// The present member, or `None` after the last.
    Gzip(Option<Box<flate2::bufread::GzDecoder<Peeked<R>>>>),
}

impl<R: Read> Bytes<R> {
    /// The bytes of `source`, decompressed if they are gzip.
    fn open(source: R) -> Result<Peeked<R>> {
        let mut bytes = Self::Plain(source).peek()?;
        // A server may compress a compressed file once more.
        for _ in 0..2 {
            if bytes.get_ref().0.get_ref().starts_with(MAGIC) {
                bytes = Self::gzip(bytes)?.peek()?;
            }
        }
        Ok(bytes)
    }

    /// Looks at enough bytes to tell any kind of file, but does not wait for a pipe's second line.
    fn peek(self) -> Result<Peeked<R>> {
        let (mut first, mut rest) = (Vec::new(), BufReader::with_capacity(1 << 16, self));
        rest.by_ref().take(8).read_until(b'\n', &mut first).map_err(|error| rest.get_ref().explain(error))?;
        Ok(Cursor::new(first).chain(rest))
    }

    #[cfg(feature = "gzip")]
    fn gzip(compressed: Peeked<R>) -> Result<Self> {
        Ok(Self::Gzip(Some(Box::new(flate2::bufread::GzDecoder::new(compressed)))))
    }

    #[cfg(not(feature = "gzip"))]
    fn gzip(_: Peeked<R>) -> Result<Self> {
        let message = "the input is compressed, and this build lacks the `gzip` feature";
        Err(Error::new(crate::base::ErrorKind::Unsupported, message))
    }

    /// Tells damage to a compressed stream from a failure of its source.
    fn explain(&self, error: io::Error) -> Error {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof if !matches!(self, Self::Plain(_)) => {
                Error::invalid(format!("the gzip stream is damaged or cut short: {error}"))
            }
            _ => error.into(),
        }
    }
}

impl<R: Read> Read for Bytes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(source) => source.read(buffer),
            #[cfg(feature = "gzip")]
            Self::Gzip(member) => {
                while let Some(decoder) = member {
                    let length = decoder.read(buffer)?;
                    if length > 0 || buffer.is_empty() {
                        return Ok(length);
                    }
                    // Whatever follows the padding must be another member.
                    let mut after = decoder.get_mut().take(limits::BLANK as u64);
                    while let zeros @ 1.. = after.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                        after.consume(zeros);
                    }
                    let has_more = !decoder.get_mut().fill_buf()?.is_empty();
                    let rest = member.take().filter(|_| has_more).map(|decoder| decoder.into_inner());
                    *member = rest.map(|rest| Box::new(flate2::bufread::GzDecoder::new(rest)));
                }
                Ok(0)
            }
        }
    }
}
