//! Pattern files.
//!
//! ```text
//! bytes -> text -> detect -> a format's header -> options -> its cells -> canvas -> Sink     (Reader)
//! Source -> rows or tree -> a format's writer -> bytes                                       (Contents)
//! ```
//!
//! No reader allocates from a size that a file declares, and no writer's bytes depend on the engine.

// What the formats are built from.
mod canvas;
mod drawing;
mod header;
mod limits;
mod notes;
mod options;
mod picture;
mod poller;
mod raster;
mod runs;
mod states;
mod text;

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
mod losses;
mod reader;
mod writer;

pub(crate) use header::Header;
pub(crate) use losses::left_out;
pub(crate) use notes::Notes;
pub(crate) use options::Options;
pub(crate) use poller::Poller;
pub(crate) use reader::Reader;
pub(crate) use rle::RleWriter;
pub(crate) use writer::Contents;

use std::{fmt, str::FromStr};

use crate::error::{Error, Result, quoted};

/// A format that patterns are read from and written in.
///
/// Reading tells the format from the content. It also takes apgcodes and the files of dblife and MCell, which are
/// never written and have no variant here.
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

/// Each format with its name and its extensions.
const FORMATS: [(Format, &str, &[&str]); 7] = [
    (Format::Rle, "rle", &["rle"]),
    (Format::Macrocell, "macrocell", &["mc"]),
    (Format::Plaintext, "plaintext", &["cells", "txt"]),
    (Format::Life105, "life105", &["lif", "life"]),
    (Format::Life106, "life106", &[]),
    (Format::Json, "json", &["json"]),
    (Format::Csv, "csv", &["csv"]),
];

impl Format {
    /// The format that a file name's extension stands for, in any letter case and without its dot.
    ///
    /// They are `rle`, `mc`, `cells` or `txt`, `lif` or `life` (Life 1.05), `json` and `csv`.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase();
        FORMATS.iter().find(|(_, _, extensions)| extensions.contains(&&*extension)).map(|entry| entry.0)
    }

    pub(crate) fn is_board(self) -> bool {
        matches!(self, Self::Json | Self::Csv)
    }
}

impl fmt::Display for Format {
    /// Writes `rle`, `macrocell`, `plaintext`, `life105`, `life106`, `json` or `csv`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(FORMATS[*self as usize].1)
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a format's name or one of its extensions.
    fn from_str(text: &str) -> Result<Self> {
        let named = FORMATS.iter().find(|(_, name, _)| name.eq_ignore_ascii_case(text)).map(|entry| entry.0);
        named.or_else(|| Self::from_extension(text)).ok_or_else(|| {
            let names = FORMATS.map(|entry| entry.1).join(", ");
            Error::invalid(format!("{} is not a format: choose from {names}", quoted(text)))
        })
    }
}
