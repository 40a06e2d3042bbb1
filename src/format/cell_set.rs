//! A [`CellSet`] to and from text.

use std::{fmt, str::FromStr};

use super::{Contents, Format, Notes, Options, Reader};
use crate::{
    base::{Count, Error, ErrorKind, MemoryLimit, Rect, Result},
    cell_set::CellSet,
    rule::{Edges, Rule},
    tree::SetSink,
};

/// The longest side of a set that is displayed as a picture.
const PICTURE_SIDE: u128 = 256;

impl CellSet {
    /// The cells alone as RLE on one line, without a header and so without their position.
    ///
    /// ```
    /// use sparselife::CellSet;
    ///
    /// let glider = CellSet::from([(11, 0), (12, 1), (10, 2), (11, 2), (12, 2)]);
    /// assert_eq!(glider.to_rle(), "bo$2bo$3o!");
    /// assert_eq!(glider.to_rle().parse::<CellSet>()?, glider.normalized()?);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn to_rle(&self) -> String {
        if self.is_empty() {
            // A lone `!` would be read as a comment of plaintext.
            return "b!".into();
        }
        format!("{self:#}").lines().skip_while(|line| line.starts_with(['#', 'x'])).collect()
    }

    /// Whether cells with these `bounds` are displayed as a picture.
    pub(crate) fn is_drawn_within(bounds: Option<Rect>) -> bool {
        bounds.is_none_or(|area| area.longer_side() <= PICTURE_SIDE)
    }
}

/// Reads a pattern in any [`Format`], or an apgcode. A board's top left cell is `(0, 0)`.
///
/// A set steps by Life on the plane alone, so a pattern with another rule or with a grid is an error: read it
/// as a [`Universe`](crate::Universe).
///
/// ```
/// use sparselife::CellSet;
///
/// let glider: CellSet = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider, ".O.\n..O\nOOO".parse()?);
/// assert_eq!(glider, "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]".parse()?);
/// # Ok::<(), sparselife::Error>(())
/// ```
impl FromStr for CellSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut reader = Reader::open(text.as_bytes(), &Options::default())?;
        if reader.header.is_board {
            reader =
                Reader::open(text.as_bytes(), &Options { edges: Some(Edges::Open), ..Options::default() })?;
        }
        let rule = &reader.header.rule;
        if *rule != Rule::LIFE {
            let message =
                format!("the pattern has the rule {rule}, but a CellSet runs B3/S23: read it as a Universe");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut sink = SetSink::new(MemoryLimit::default());
        reader.pour(&mut sink)?;
        Ok(sink.cells)
    }
}

/// Draws the box of the live cells with `.` and `O`, without a final newline.
///
/// With `{:#}`, or if a side is longer than 256 cells, it writes RLE instead, which also keeps the position.
///
/// ```
/// use sparselife::CellSet;
///
/// let glider = CellSet::from([(11, 0), (12, 1), (10, 2), (11, 2), (12, 2)]);
/// assert_eq!(glider.to_string(), ".O.\n..O\nOOO");
/// assert_eq!(format!("{glider:#}").parse::<CellSet>()?, glider);
/// # Ok::<(), sparselife::Error>(())
/// ```
impl fmt::Display for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = if f.alternate() || !Self::is_drawn_within(self.bounds()) {
            Format::Rle
        } else {
            Format::Plaintext
        };
        let (generation, notes) = (&Count::default(), &Notes::default());
        let contents =
            Contents { source: self, rule: &Rule::LIFE, generation, notes, memory: MemoryLimit::default() };
        let mut text = Vec::new();
        contents.write(&mut text, format).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}
