//! A universe from a path, and as text to print.

use std::{fmt, fs::File, io, path::Path};

use super::{Builder, Universe};
use crate::{base::Result, cell_set::CellSet, format::Format};

/// The most cells that are displayed as RLE. Macrocell costs the distinct squares instead.
const MOST_CELLS_AS_RLE: u64 = 1_000_000;

impl Builder {
    /// [Reads](Self::read) the file at `path`.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if the file cannot be opened.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Universe> {
        let path = path.as_ref();
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let mut universe = self.read(File::open(path).map_err(named)?)?;
        universe.set_original(path);
        Ok(universe)
    }
}

impl Universe {
    /// [Reads](Self::read) the file at `path`. Its content decides the format, and its name plays no part.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if the file cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().open(path)
    }

    /// Writes the pattern to an [`OutputFile`](crate::OutputFile), in the [format that its name stands for](Format::from_path).
    ///
    /// ```
    /// use sparselife::Universe;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("glider.mc.gz");
    /// "bo$2bo$3o!".parse::<Universe>()?.save(&path)?;
    /// assert_eq!(Universe::read(std::fs::File::open(&path)?)?.population(), 5);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`write`](Self::write), [`check_save`](Self::check_save) and [`Format::from_path`]. A file that was there is then as it was.
    #[cfg(feature = "save")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::from_path(path)?.unwrap_or(Format::Rle);
        self.check_save(path, format)?;
        let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        let mut file = crate::format::OutputFile::open(path).map_err(named)?;
        self.write(&mut file, format)?;
        file.commit()
    }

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
