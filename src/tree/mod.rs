//! The quadtree, how cells travel between it and the other stores, and pictures of any of them.

mod quadtree;
mod raster;
mod transfer;

pub use raster::Raster;

pub(crate) use quadtree::*;
pub(crate) use transfer::*;
