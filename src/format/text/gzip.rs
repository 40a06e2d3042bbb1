//! Decompressing gzip: any number of members, and then perhaps the zeros that pad a tape or an archive.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

#[cfg(feature = "gzip")]
use flate2::bufread::GzDecoder;

use crate::base::{Error, Result};

/// The first bytes of a member.
const MAGIC: &[u8] = b"\x1f\x8b";

/// A stream whose first few bytes have been looked at, and are still to come.
pub(super) type Peeked<R> = Chain<Cursor<Vec<u8>>, BufReader<Bytes<R>>>;

/// The bytes of a source, as they are or decompressed.
pub(super) enum Bytes<R> {
    Plain(R),
    #[cfg(feature = "gzip")]
    /// The present member, or `None` after the last.
    Gzip(Option<Box<GzDecoder<Peeked<R>>>>),
}

impl<R: Read> Bytes<R> {
    /// The bytes of `source`, decompressed if they are gzip.
    pub(super) fn open(source: R) -> Result<Peeked<R>> {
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
        Ok(Self::Gzip(Some(Box::new(GzDecoder::new(compressed)))))
    }

    #[cfg(not(feature = "gzip"))]
    fn gzip(_: Peeked<R>) -> Result<Self> {
        let message = "the input is compressed, and this build lacks the `gzip` feature";
        Err(Error::new(crate::base::ErrorKind::Unsupported, message))
    }

    /// Tells damage to a compressed stream from a failure of its source.
    pub(super) fn explain(&self, error: io::Error) -> Error {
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
                    let mut after = decoder.get_mut().take(crate::format::limits::BLANK as u64);
                    while let zeros @ 1.. = after.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                        after.consume(zeros);
                    }
                    let has_more = !decoder.get_mut().fill_buf()?.is_empty();
                    let rest = member.take().filter(|_| has_more).map(|decoder| decoder.into_inner());
                    *member = rest.map(|rest| Box::new(GzDecoder::new(rest)));
                }
                Ok(0)
            }
        }
    }
}
