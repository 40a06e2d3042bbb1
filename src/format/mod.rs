//! Pattern files.
//!
//! ```text
//! bytes -> text -> detect -> a format's header -> options -> its cells -> canvas -> Sink     (Reader)
//! Source -> rows or tree -> a format's writer -> bytes                                       (Contents)
//! ```
//!
//! `text` undoes compression, encodings and forum tags, so a format's own module sees only clean lines.
//! No reader allocates from a size that a file declares, and no writer's bytes depend on the engine.

// What the formats are built from.
mod canvas;
mod drawing;
mod header;
mod labelled;
mod limits;
mod notes;
mod options;
mod picture;
mod settings;
mod states;
mod text;
mod tokens;

// The formats.
mod apgcode;
mod board;
mod dblife;
mod life;
mod macrocell;
mod mcell;
mod plaintext;
mod rle;

// What chooses among them.
mod cell_set;
mod detect;
mod entries;
mod losses;
mod reader;
#[cfg(feature = "save")]
mod save;
mod writer;

pub(crate) use apgcode::spell_apgcode;
pub use entries::{PatternEntries, PatternEntry};
pub(crate) use header::Header;
pub(crate) use losses::Original;
pub(crate) use notes::{Notes, title};
pub(crate) use options::Options;
pub(crate) use reader::Reader;
pub(crate) use rle::RleWriter;
#[cfg(feature = "save")]
pub use save::OutputFile;
pub(crate) use writer::Contents;

use std::{fmt, str::FromStr};

use crate::base::{Error, Result, quoted};

/// A format that patterns are read from and written in.
///
/// Reading tells the format from the content. It also takes apgcodes and the files of dblife and MCell, which are
/// never written and have no variant here. Any list of coordinates counts as [`Life106`](Self::Life106).
///
/// ```
/// use sparselife::Format;
///
/// assert_eq!("life106".parse::<Format>()?, Format::Life106);
/// assert_eq!(Format::from_extension("mc"), Some(Format::Macrocell));
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, which every Life program reads. It keeps everything.
    Rle,
    /// Golly's quadtree format, for huge regular patterns. It keeps everything.
    Macrocell,
    /// A picture of `.` and `O`, with a name and comments.
    Plaintext,
    /// Life 1.05: pictures at positions, with a rule and comments.
    Life105,
    /// Life 1.06: the coordinates of each live cell.
    Life106,
    /// An m×n board as nested lists of 0 and 1.
    Json,
    /// An m×n board as rows of 0 and 1.
    Csv,
}

impl Format {
    /// Every format that can be written.
    pub const ALL: &[Self] =
        &[Self::Rle, Self::Macrocell, Self::Plaintext, Self::Life105, Self::Life106, Self::Json, Self::Csv];

    /// `rle`, `macrocell`, `plaintext`, `life105`, `life106`, `json` or `csv`.
    pub fn name(self) -> &'static str {
        self.name_and_extensions().0
    }

    fn name_and_extensions(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Rle => ("rle", &["rle"]),
            Self::Macrocell => ("macrocell", &["mc"]),
            Self::Plaintext => ("plaintext", &["cells", "txt"]),
            Self::Life105 => ("life105", &["lif", "life"]),
            Self::Life106 => ("life106", &[]),
            Self::Json => ("json", &["json"]),
            Self::Csv => ("csv", &["csv"]),
        }
    }

    /// The format that a file name's extension stands for, in any letter case and without its dot.
    ///
    /// They are `rle`, `mc`, `cells` or `txt`, `lif` or `life` (Life 1.05), `json` and `csv`.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| format.name_and_extensions().1.contains(&&*extension))
    }

    pub(crate) fn is_board(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

impl fmt::Display for Format {
    /// Writes the [name](Self::name).
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a format's name or one of its extensions.
    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL.iter().copied().find(|format| format.name().eq_ignore_ascii_case(text));
        named.or_else(|| Self::from_extension(text)).ok_or_else(|| {
            let names = Self::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
            Error::invalid(format!("{} is not a format: choose from {names}", quoted(text)))
        })
    }
}
