//! The public names of the engines.

use std::fmt;

/// A way of storing and stepping cells. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Watches the run, and moves the cells to the engine that suits it.
    #[default]
    Auto,
    /// A [`CellSet`](crate::CellSet): for a few cells.
    Sparse,
    /// A hash map of bit tiles, stepped with vector instructions: for chaos and bounded boards.
    Tiled,
    /// A quadtree that remembers futures: for regular patterns and astronomical times.
    HashLife,
}

impl fmt::Display for Engine {
    /// Writes `auto`, `sparse`, `tiled` or `hashlife`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::Tiled => "tiled",
            Self::HashLife => "hashlife",
        })
    }
}
