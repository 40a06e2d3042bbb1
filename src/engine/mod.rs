//! The engines. Each holds cells and moves them through time, and none knows another.

mod sparse;

pub(crate) use sparse::Sparse;

use crate::{error::Result, geometry::Cell, transfer::Source};

/// What every engine offers apart from time, which each takes in steps of its own kind.
pub(crate) trait Cells {
    fn source(&self) -> &dyn Source;

    fn get(&self, cell: Cell) -> bool;

    /// Changes a cell of the rule's grid. On an error nothing has changed.
    fn set(&mut self, cell: Cell, alive: bool) -> Result<()>;

    /// The bytes held.
    fn memory(&self) -> usize;
}
