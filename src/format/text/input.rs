//! Decoded text, which readers take by the line or by the byte, and which knows its position.

use std::{borrow::Cow, io::Read};

use super::Decoder;
use crate::{
    base::{Error, Meter, Result},
    format::limits,
};

/// The work of decoding a byte of text and placing its cells.
const WORK_PER_BYTE: u64 = 4;

pub(in crate::format) struct Input<'a> {
    /// Where more text comes from, unless `text` is all there is.
    decoder: Option<Decoder<Box<dyn Read + 'a>>>,
    meter: Meter<'a>,
    text: Cow<'a, str>,
    /// How much of `text` is consumed.
    at: usize,
    line: u64,
    column: u64,
}

impl<'a> Input<'a> {
    pub(in crate::format) fn new(source: impl Read + 'a, meter: Meter<'a>) -> Result<Self> {
        Ok(Self { decoder: Some(Decoder::new(Box::new(source) as _)?), ..Self::decoded("", 1, meter) })
    }

    /// Text that a [`Decoder`] has given, which starts on the line with this number.
    pub(in crate::format) fn decoded(text: &'a str, line: u64, meter: Meter<'a>) -> Self {
        Self { decoder: None, meter, text: text.into(), at: 0, line, column: 1 }
    }

    /// Whether the text is one pattern that was cut from a file of many.
    pub(in crate::format) fn is_entry(&self) -> bool {
        self.decoder.is_none()
    }

    /// Whether any of the bytes so far were not understood.
    pub(in crate::format) fn has_invalid_bytes(&self) -> bool {
        self.decoder.as_ref().is_some_and(|decoder| decoder.has_invalid_bytes)
    }

    /// The number of the line that the next byte is on.
    pub(in crate::format) fn line_number(&self) -> u64 {
        self.line
    }

    /// Gives `error` the position of the next byte.
    pub(in crate::format) fn here(&self, error: Error) -> Error {
        error.at(self.line, Some(self.column))
    }

    /// The text to come: at least `wanted` bytes of it, unless it ends sooner.
    #[inline]
    pub(in crate::format) fn ahead(&mut self, wanted: usize) -> Result<&str> {
        if self.text.len() - self.at < wanted {
            self.refill(wanted)?;
        }
        Ok(&self.text[self.at..])
    }

    #[cold]
    fn refill(&mut self, wanted: usize) -> Result<()> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let text = self.text.to_mut();
        // The rest is moved down only when it is shorter than what was consumed, so the total cost is linear.
        if self.at > text.len() / 2 {
            text.drain(..std::mem::take(&mut self.at));
        }
        let mut length = text.len();
        while length - self.at < wanted && decoder.decode_into(text)? {
            self.meter.spend(WORK_PER_BYTE * (text.len() - length) as u64, 0)?;
            length = text.len();
        }
        Ok(())
    }

    /// Moves past `length` bytes of what [`ahead`](Self::ahead) gave.
    pub(in crate::format) fn consume(&mut self, length: usize) {
        let passed = &self.text.as_bytes()[self.at..self.at + length];
        // Sums of bytes are vectorised far better than a count in 64 bits.
        let count = |part: &[u8]| part.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
        let lines: u64 = passed.chunks(128).map(|part| u64::from(count(part))).sum();
        self.column = match lines {
            0 => self.column + length as u64,
            _ => 1 + passed.iter().rev().take_while(|&&byte| byte != b'\n').count() as u64,
        };
        self.line += lines;
        self.at += length;
    }

    /// Makes the input end after `length` more bytes. All of it has been looked ahead at.
    pub(super) fn end_after(&mut self, length: usize) {
        self.text.to_mut().truncate(self.at + length);
    }

    /// Moves to the next character that is not white space, and returns it.
    pub(in crate::format) fn skip_blank(&mut self) -> Result<Option<char>> {
        loop {
            let text = self.ahead(1)?;
            let rest = text.trim_start();
            let (blank, next) = (text.len() - rest.len(), rest.chars().next());
            self.consume(blank);
            if blank == 0 || next.is_some() {
                return Ok(next);
            }
        }
    }

    /// The line that starts `offset` bytes ahead, or at least `enough` bytes of it.
    #[inline]
    pub(in crate::format) fn line_ahead(&mut self, offset: usize, enough: usize) -> Result<Option<&str>> {
        let mut searched = offset;
        let end = loop {
            let text = self.ahead(searched + 1)?;
            match text.get(searched..).filter(|rest| !rest.is_empty()).map(|rest| rest.find('\n')) {
                Some(Some(length)) => break searched + length,
                Some(None) if text.len() - offset < enough => searched = text.len(),
                None if searched == offset => return Ok(None),
                _ => break text.len(),
            }
        };
        Ok(Some(&self.text[self.at + offset..self.at + end]))
    }

    /// The rest of the present line, which stays unread.
    #[inline]
    pub(in crate::format) fn peek_line(&mut self) -> Result<Option<&str>> {
        let (number, line) = (self.line, self.line_ahead(0, limits::LINE + 1)?);
        limits::check("the line", line.map_or(0, str::len), limits::LINE)
            .map_err(|error| error.at(number, None))?;
        Ok(line)
    }

    /// Shows each line to `visit`, and moves past it, until that returns `false`. An error gets the line's number.
    #[inline]
    pub(in crate::format) fn take_lines(
        &mut self,
        mut visit: impl FnMut(u64, &str) -> Result<bool>,
    ) -> Result<()> {
        while let (number, Some(line)) = (self.line, self.peek_line()?) {
            let length = line.len();
            if !visit(number, line).map_err(|error| error.at(number, None))? {
                break;
            }
            self.at = self.text.len().min(self.at + length + 1);
            (self.line, self.column) = (number + 1, 1);
        }
        Ok(())
    }

    /// Takes the rest of the present line.
    pub(in crate::format) fn take_line(&mut self, visit: impl FnOnce(u64, &str) -> Result<()>) -> Result<()> {
        let (number, line) = (self.line, self.peek_line()?.unwrap_or_default());
        let length = line.len();
        visit(number, line).map_err(|error| error.at(number, None))?;
        self.consume((length + 1).min(self.text.len() - self.at));
        Ok(())
    }

    /// Takes all the remaining lines, each with its number.
    pub(in crate::format) fn for_each_line(
        &mut self,
        mut visit: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        self.take_lines(|number, line| visit(number, line).map(|()| true))
    }
}
