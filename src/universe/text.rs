//! A universe as text to print.

use std::fmt;

use super::Universe;
use crate::{base::Result, cell_set::CellSet, format::Format};

/// The most cells that are displayed as RLE. Macrocell costs the distinct squares instead.
const MOST_CELLS_AS_RLE: u64 = 1_000_000;

impl Universe {
    /// What `{}` shows, or with `whole` what `{:#}` does.
    fn text(&self, whole: bool) -> Result<String> {
        let bounds = self.bounds().ok().filter(|_| self.population() <= MOST_CELLS_AS_RLE);
        if !whole && bounds.is_some_and(CellSet::is_drawn_within) {
            return Ok(self.to_cell_set()?.to_string());
        }
        let mut text = Vec::new();
        self.write(&mut text, if bounds.is_some() { Format::Rle } else { Format::Macrocell })?;
        Ok(String::from_utf8_lossy(&text).trim_end().into())
    }
}

/// Draws the box of the live cells with `.` and `O`, as a [`CellSet`] does.
///
/// With `{:#}`, or if a side is longer than 256 cells, it writes a file that keeps everything and parses back: RLE,
/// or above a million cells macrocell. If memory runs out, it writes as `{:?}` does.
///
/// ```
/// let mut blinker: sparselife::Universe = "3o!".parse()?;
/// blinker.step()?;
/// assert_eq!(blinker.to_string(), "O\nO\nO");
/// assert_eq!(format!("{blinker:#}"), "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!");
/// # Ok::<(), sparselife::Error>(())
/// ```
impl fmt::Display for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text(f.alternate()) {
            Ok(text) => f.write_str(&text),
            // An error here would make `to_string` panic.
            Err(_) => write!(f, "{self:?}"),
        }
    }
}
