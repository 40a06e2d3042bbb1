//! Golly's macrocell format: a quadtree with a line for each distinct square, read and written as a tree.
//!
//! A file's leaves are 8×8, of level 3, and ours are 32×32. The levels between exist only here.

mod read;
mod write;

pub(super) use read::{is_start, read_cells, read_header};
pub(super) use write::write;

/// A square of level 3 or less: byte y holds row y, with bit x for column x.
type Eight = u64;

/// The level of an [`Eight`] that is a leaf of the file.
const EIGHT_LEVEL: u32 = 3;
