//! Undoing what compressors, editors and browsers do to text.
//!
//! Whatever comes in, what goes out is UTF-8 with `\n` for line ends and plain spaces for exotic ones.

use std::io::{self, Cursor, Read};

use super::gzip::{self, Padded};
use crate::{
    error::{Error, Result},
    format::{
        limits,
        poller::{Poller, WORK_PER_BYTE},
    },
};

const CHUNK: u64 = 1 << 16;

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

/// What Windows-1252 has in place of Latin-1's second range of control characters.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, in which a byte that is not valid counts as Latin-1.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder<'a> {
    source: Box<dyn Read + 'a>,
    compressed: bool,
    padded: Padded,
    poller: Poller,
    encoding: Encoding,
    /// Bytes that are read but not yet decoded.
    raw: Vec<u8>,
    ended: bool,
    /// Carriage returns that may yet turn out to belong to a line feed.
    returns: usize,
    /// The length of the present stretch of white space, in whole chunks.
    blank: usize,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(source: Box<dyn Read + 'a>, poller: Poller) -> Result<Self> {
        let mut decoder = Self::start(source, false, Padded::default(), poller)?;
        // A server may compress a compressed file once more.
        for _ in 0..2 {
            if decoder.raw.starts_with(gzip::MAGIC) {
                let rest = if decoder.ended { Box::new(io::empty()) } else { decoder.source };
                let source =
                    gzip::decompressed(Cursor::new(decoder.raw).chain(rest), decoder.padded.clone())?;
                decoder = Self::start(source, true, decoder.padded, decoder.poller)?;
            }
        }
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| decoder.raw.starts_with(magic)) {
            return Err(Error::invalid(format!("the input is not in a pattern format, but is {what}")));
        }
        decoder.encoding = match decoder.raw[..] {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Bytes,
        };
        Ok(decoder)
    }

    fn start(source: Box<dyn Read + 'a>, compressed: bool, padded: Padded, poller: Poller) -> Result<Self> {
        let (encoding, raw) = (Encoding::Bytes, Vec::with_capacity(CHUNK as usize + 4));
        let mut decoder =
            Self { source, compressed, padded, poller, encoding, raw, ended: false, returns: 0, blank: 0 };
        decoder.read_chunk()?;
        Ok(decoder)
    }

    /// Whether other bytes followed the last member of a gzip stream. That is known once all is decoded.
    pub(super) fn was_padded(&self) -> bool {
        self.padded.get()
    }

    fn read_chunk(&mut self) -> Result<()> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match self.source.by_ref().take(CHUNK).read_to_end(&mut self.raw) {
            Ok(length) => self.ended = (length as u64) < CHUNK,
            Err(error)
                if self.compressed && matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) =>
            {
                return Err(Error::invalid(format!("the gzip stream is damaged or cut short: {error}")));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Adds the next chunk to `text`. Returns `false` if the input had already ended.
    pub(super) fn decode_into(&mut self, text: &mut String) -> Result<bool> {
        if self.raw.len() < CHUNK as usize && !self.ended {
            self.read_chunk()?;
        }
        if self.raw.is_empty() {
            return Ok(false);
        }
        self.poller.spend(WORK_PER_BYTE * self.raw.len() as u64)?;
        let (mut raw, start) = (std::mem::take(&mut self.raw), text.len());
        let used = match self.encoding {
            Encoding::Bytes => self.decode_bytes(&raw, text),
            Encoding::Utf16(unit) => self.decode_utf16(&raw, unit, text),
        };
        raw.drain(..used);
        self.raw = raw;
        self.blank = if text[start..].trim_start().is_empty() { self.blank + used } else { 0 };
        if self.blank > limits::BLANK {
            return Err(limits::too_long("a stretch of white space", limits::BLANK));
        }
        Ok(true)
    }

    /// Returns the number of bytes used: a character that the chunk's end may have cut waits for the next.
    fn decode_bytes(&mut self, raw: &[u8], text: &mut String) -> usize {
        let last_lead = raw.iter().rev().take(3).position(|&byte| byte >= 0xc0).filter(|_| !self.ended);
        let used = raw.len() - last_lead.map_or(0, |back| back + 1);
        if let Ok(valid) = str::from_utf8(&raw[..used]) {
            self.push_str(valid, text);
            return used;
        }
        for chunk in raw[..used].utf8_chunks() {
            self.push_str(chunk.valid(), text);
            for &byte in chunk.invalid() {
                self.push(WINDOWS_1252.chars().nth(usize::from(byte & 0x7f)).unwrap_or(byte.into()), text);
            }
        }
        used
    }

    fn decode_utf16(&mut self, raw: &[u8], unit: fn([u8; 2]) -> u16, text: &mut String) -> usize {
        let mut pairs = raw.as_chunks().0;
        if !self.ended && pairs.last().is_some_and(|&last| (0xd800..0xdc00).contains(&unit(last))) {
            pairs = &pairs[..pairs.len() - 1];
        }
        for decoded in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))) {
            self.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER), text);
        }
        if self.ended && raw.len() % 2 == 1 {
            self.push(raw[raw.len() - 1].into(), text);
        }
        if self.ended { raw.len() } else { 2 * pairs.len() }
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
