//! The tile engine as the core sees it: one small bitmap at first, and tiles once the pattern or the run outgrows that.

use super::{Small, Tiles};
use crate::{
    base::{Budget, Cell, Meter, Result},
    engine::Cells,
    rule::Rule,
    tree::Source,
};

/// The work after which tiles return from a call, so that the choice of engine is looked at again.
const STINT_WORK: u64 = 250_000;

#[derive(Clone)]
pub(crate) enum Tiled {
    Small(Small),
    Tiles(Box<Tiles>),
}

impl Tiled {
    pub(crate) fn cells(&self) -> &dyn Cells {
        match self {
            Self::Small(small) => small,
            Self::Tiles(tiles) => tiles.as_ref(),
        }
    }

    /// Advances cells that are at an `odd` generation by up to `most`. `done` counts those, after an error too.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        most: u64,
        (rule, odd): (&Rule, bool),
        budget: &Budget,
        meter: &Meter<'_>,
        done: &mut u64,
    ) -> Result<()> {
        if let Self::Small(small) = self {
            meter.spend(0, small.memory())?;
            small.set_parity(odd);
            *done = small.advance(most, meter);
            if *done > 0 {
                return Ok(());
            }
        }
        let tiles = self.tiles(rule, budget)?;
        tiles.set_parity(odd);
        tiles.advance(most, meter.spent() + STINT_WORK, meter, done)
    }

    /// A period of the whole board, if nothing on it is left to step.
    pub(crate) fn period(&self) -> Option<u64> {
        match self {
            Self::Small(small) => small.is_empty().then_some(2),
            Self::Tiles(tiles) => tiles.period(),
        }
    }

    pub(crate) fn set(&mut self, cell: Cell, alive: bool, rule: &Rule, budget: &Budget) -> Result<()> {
        if let Self::Small(small) = self
            && small.set(cell, alive).is_ok()
        {
            return Ok(());
        }
        self.tiles(rule, budget)?.set(cell, alive)
    }

    /// Changes the rule, unless the cells would have to be laid out anew for it.
    pub(crate) fn try_set_rule(&mut self, rule: &Rule) -> bool {
        match self {
            Self::Small(small) => small.under(rule).map(|changed| *small = changed).is_some(),
            Self::Tiles(tiles) => tiles.try_set_rule(rule),
        }
    }

    /// The cells as tiles under `budget`. They are made if the cells are still in the small bitmap.
    fn tiles(&mut self, rule: &Rule, budget: &Budget) -> Result<&mut Tiles> {
        if let Self::Small(small) = self {
            let mut tiles = Box::new(Tiles::new(rule, budget));
            small.pour(tiles.as_mut())?;
            *self = Self::Tiles(tiles);
        }
        let Self::Tiles(tiles) = self else { unreachable!("the tiles were just made") };
        (tiles.map.limit, tiles.threads) = (budget.memory, budget.threads);
        Ok(tiles)
    }
}
