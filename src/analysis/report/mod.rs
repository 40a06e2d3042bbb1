//! What is said about a pattern: the verdict, its figures, and its objects with their apgcodes and names.

mod catalogue;
mod census;
mod names;
mod objects;
mod split;
mod verdict;

pub(super) use {catalogue::*, names::*};
pub use {census::*, objects::*, verdict::*};
