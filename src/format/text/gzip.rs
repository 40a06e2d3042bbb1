//! Decompressing gzip: any number of members, and then perhaps the padding of a tape or an archive.

use std::{cell::Cell, io::Read, rc::Rc};

use crate::error::Result;

/// The first bytes of a member.
pub(super) const MAGIC: &[u8] = b"\x1f\x8b";

/// Set once something else than a member is found to follow the last one.
pub(super) type Padded = Rc<Cell<bool>>;

#[cfg(feature = "gzip")]
pub(super) fn decompressed<'a>(source: impl Read + 'a, padded: Padded) -> Result<Box<dyn Read + 'a>> {
    use std::io::{self, BufRead, BufReader};

    use flate2::bufread::GzDecoder;

    struct Members<R> {
        /// `None` after the last.
        member: Option<GzDecoder<BufReader<R>>>,
        padded: Padded,
    }

    impl<R: Read> Read for Members<R> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            while let Some(member) = &mut self.member {
                let length = member.read(buffer)?;
                if length > 0 || buffer.is_empty() {
                    return Ok(length);
                }
                // One byte decides, so that a member which is cut short after it is an error and not padding.
                let next = member.get_mut().fill_buf()?.first().copied();
                let rest = self.member.take().map(GzDecoder::into_inner);
                match next {
                    Some(byte) if byte == MAGIC[0] => self.member = rest.map(GzDecoder::new),
                    Some(_) => self.padded.set(true),
                    None => {}
                }
            }
            Ok(0)
        }
    }

    Ok(Box::new(Members { member: Some(GzDecoder::new(BufReader::with_capacity(1 << 15, source))), padded }))
}

#[cfg(not(feature = "gzip"))]
pub(super) fn decompressed<'a>(_: impl Read + 'a, _: Padded) -> Result<Box<dyn Read + 'a>> {
    let message = "the input is compressed, and this build lacks the `gzip` feature";
    Err(crate::error::Error::new(crate::error::ErrorKind::Unsupported, message))
}
