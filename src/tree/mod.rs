//! The quadtree, and how cells travel between it and the other stores.

mod quadtree;
mod transfer;

pub(crate) use quadtree::*;
pub(crate) use transfer::*;
