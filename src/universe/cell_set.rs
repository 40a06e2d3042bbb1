//! A [`CellSet`] on the fast engines.

use super::Universe;
use crate::{
    analysis::Analysis,
    base::{Error, ErrorKind, Result},
    cell_set::CellSet,
    rule::Rule,
};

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
        self.advance_in(&Rule::LIFE, generations)
    }

    /// As [`advance`](Self::advance), under any `rule` and on its grid.
    ///
    /// ```
    /// let mut replicator: sparselife::CellSet = "2b3o$bo2bo$o3bo$o2bo$3o!".parse()?;
    /// replicator.advance_in(&"HighLife".parse()?, 12)?;
    /// assert_eq!(replicator.len(), 2 * 12);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// Under B0 the set holds the cells that differ from the [background](Universe::background_is_alive).
    ///
    /// # Errors
    /// As [`advance`](Self::advance), and if a live cell lies outside the grid. A set does not know its generation, so an
    /// odd number of them is refused under a rule whose background flashes: B0 without S8.
    pub fn advance_in(&mut self, rule: &Rule, generations: u64) -> Result<()> {
        if rule.alternates() && generations % 2 == 1 {
            let message = format!(
                "under {rule} the background is alive in odd generations, which a set cannot hold: \
                 advance by an even number, or use a Universe"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut universe = Universe::from(&*self);
        if *rule != Rule::LIFE {
            universe.set_rule(rule.clone())?;
        }
        universe.advance(generations)?;
        *self = universe.to_cell_set()?;
        Ok(())
    }

    /// Finds out what the cells are in Life, as [`Universe::analyze`] does.
    ///
    /// ```
    /// let glider: sparselife::CellSet = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.analyze()?.name(), Some("glider"));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out, or the cells span more than 2^62 rows or columns.
    pub fn analyze(&self) -> Result<Analysis> {
        Universe::from(self).analyze()
    }
}
