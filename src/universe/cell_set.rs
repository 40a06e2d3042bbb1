//! A [`CellSet`] on the fast engines.

use super::Universe;
use crate::{cell_set::CellSet, error::Result};

impl CellSet {
    /// Advances by `generations`, as that many [steps](Self::step) do, but on the fast engines of a [`Universe`].
    ///
    /// ```
    /// let mut acorn: sparselife::CellSet = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.advance(5206)?;
    /// assert_eq!(acorn.len(), 633);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a live cell would end beyond `i64`, or the cells would not fit in the default memory limit. Nothing has
    /// then changed.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let mut universe = Universe::from(&*self);
        universe.advance(generations)?;
        *self = universe.to_cell_set()?;
        Ok(())
    }
}
