//! What is said about a pattern: the verdict, its figures, and its objects with their apgcodes and names.

mod apgcode;
mod catalogue;
mod census;
mod measures;
mod names;
mod objects;
mod split;
mod verdict;

pub(super) use {apgcode::*, catalogue::*, measures::*, names::*};
pub use {census::*, objects::*, verdict::*};
