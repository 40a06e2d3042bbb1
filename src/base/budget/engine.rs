//! The public names of the engines.

use crate::base::by_name;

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

by_name!(Engine, "an engine");

impl Engine {
    /// Every choice of engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Sparse, Self::Tiled, Self::HashLife];

    /// `auto`, `sparse`, `tiled` or `hashlife`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::Tiled => "tiled",
            Self::HashLife => "hashlife",
        }
    }
}
