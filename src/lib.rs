//! Conway's Game of Life on a board with no edges.

// The layers: a module imports only from those above it.
mod count;
mod error;
mod geometry;
mod hints;

mod budget;
mod cell_set;
mod rule;

mod bounded;
mod kernel;
mod quadtree;

mod transfer;

mod engine;
mod format;

mod patterns;
mod universe;

mod analysis;
pub mod mapreduce;

pub use analysis::*;
pub use bounded::{CellInteger, CellValue, game_of_life};
pub use cell_set::*;
pub use count::Count;
pub use error::{Error, ErrorKind, Result};
pub use format::*;
pub use geometry::{Cell, Rect};
pub use patterns::*;
pub use rule::{Edges, Rule};
pub use universe::*;
