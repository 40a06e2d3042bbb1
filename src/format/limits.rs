//! The limits of reading and writing. Each is far above what real files have, and is listed in the manual.

use crate::base::{Error, ErrorKind, Result};

/// The bytes of a line that must be held whole. The cells of RLE and of nested lists stream, and have no limit.
pub(super) const LINE: usize = 16 << 20;

/// The bytes of one pattern in a file of many.
pub(super) const ENTRY: usize = 16 << 20;

/// The bytes of all a file's comments, titles and header lines.
pub(super) const COMMENTS: usize = 16 << 20;

/// What each of those lines counts for on top of its text, since it is held as a string of its own.
pub(super) const COMMENT_OVERHEAD: usize = 32;

/// The bytes of one stretch of white space.
pub(super) const BLANK: usize = 16 << 20;

/// The bytes that follow an opening forum tag or Markdown fence.
pub(super) const PASTE: usize = 64 << 20;

/// The bytes of keys and code on either side of nested lists.
pub(super) const CODE: usize = 1 << 20;

/// The lines of other text that may stand above a pattern.
pub(super) const TITLES: usize = 200;

/// The bytes that are enough to judge what a line is. This is no limit on the line.
pub(super) const GLANCE: usize = 4096;

/// The brackets that may be open at once.
pub(super) const NESTING: usize = 32;

/// The live cells that are written as RLE, and that are read from its long runs.
pub(super) const RLE_CELLS: u64 = 1 << 32;

/// The live cells that are written as Life 1.05 or 1.06.
pub(super) const LISTED_CELLS: u64 = 1 << 26;

/// The cells, live or dead, that are written as plaintext or as a board.
pub(super) const DRAWN_CELLS: u128 = 1 << 30;

/// The cells of a drawn row, which must be read back as one [`LINE`].
pub(super) const DRAWN_WIDTH: u128 = 1 << 22;

/// Refuses `what` if its `length` is more than `limit` bytes.
pub(super) fn check(what: &str, length: usize, limit: usize) -> Result<()> {
    let message = || format!("the length of {what} is past the limit of {} MiB", limit >> 20);
    if length > limit { Err(Error::new(ErrorKind::TooLarge, message())) } else { Ok(()) }
}
