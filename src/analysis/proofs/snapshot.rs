//! Recognising a board when it comes again, perhaps in another place.

use std::cell::RefCell;

use super::moment::Moment;
use crate::{
    analysis::lists::{along_open_axes, is_odd, population},
    base::{Budget, Cell, Rect, Result, prime_factors},
    cell_set::Combine,
    engine::Core,
};

/// A return is not looked into after more generations than this, since they have to be factorised.
const LONGEST_PERIOD: u64 = 1 << 44;

/// One generation, kept to be compared with later ones.
pub(crate) struct Snapshot {
    pub(crate) moment: Moment,
    pub(crate) population: u64,
    pub(crate) bounds: Option<Rect>,
    /// Live cells that later boards were found to lack, the most recently useful first. The next boards are
    /// likely to lack them too, which costs far less to check than a whole comparison.
    witnesses: RefCell<Vec<Cell>>,
}

impl Snapshot {
    pub(crate) fn new(moment: Moment) -> Result<Self> {
        let (population, bounds) = (population(&moment.core), moment.core.bounds()?);
        Ok(Self { moment, population, bounds, witnesses: RefCell::default() })
    }

    /// How far the cells have moved, if `later`, which has `population` cells, holds exactly them and will go on
    /// as they did.
    pub(crate) fn shift_in(&self, later: &Core, population: u64) -> Result<Option<Cell>> {
        if population != self.population || is_odd(later) != is_odd(&self.moment.core) {
            return Ok(None);
        }
        let grid = later.rule().grid();
        let (mut dx, mut dy) = (0, 0);
        if !grid.is_finite()
            && let (Some(then), Some(now)) = (self.bounds, later.bounds()?)
        {
            if (then.width(), then.height()) != (now.width(), now.height()) {
                return Ok(None);
            }
            (dx, dy) = along_open_axes(grid, (now.left() - then.left(), now.top() - then.top()));
        }
        let mut witnesses = self.witnesses.borrow_mut();
        if let Some(index) = witnesses.iter().position(|&(x, y)| !later.get((x + dx, y + dy))) {
            witnesses[..=index].rotate_right(1);
            return Ok(None);
        }

        // The populations are equal, so a board that has all these cells has no others.
        let budget = &self.moment.budget;
        let moved =
            if (dx, dy) == (0, 0) { None } else { Some(self.moment.core.translated(dx, dy, budget)?) };
        let missing = moved.as_ref().unwrap_or(&self.moment.core).combined(later, Combine::Minus, budget)?;
        let Some((x, y)) = some_cell(&missing, budget)? else { return Ok(Some((dx, dy))) };
        witnesses.insert(0, (x - dx, y - dy));
        Ok(None)
    }

    /// The least period and its shift, if `now`, which has `cells` cells, is this board again.
    ///
    /// `is_first` says that every earlier generation is already known not to be.
    pub(crate) fn least_period(
        &self,
        now: &mut Moment,
        cells: u64,
        is_first: bool,
    ) -> Result<Option<(u64, Cell)>> {
        let mut period = now.generation - self.moment.generation;
        let Some(mut shift) = self.shift_in(&now.core, cells)?.filter(|_| period <= LONGEST_PERIOD) else {
            return Ok(None);
        };
        for prime in prime_factors(period).into_iter().filter(|_| !is_first) {
            let part = period / prime;
            if shift.0 % prime as i64 != 0 || shift.1 % prime as i64 != 0 {
                continue;
            }
            // The board runs on, to make use of the futures that HashLife remembers.
            now.core.advance(part.into(), &now.budget)?;
            if self.shift_in(&now.core, population(&now.core))?.is_some() {
                (period, shift) = (part, (shift.0 / prime as i64, shift.1 / prime as i64));
            } else {
                now.core.advance((period - part).into(), &now.budget)?;
            }
        }
        Ok(Some((period, shift)))
    }
}

/// A live cell, if there is one, at a cost that does not grow with the population.
fn some_cell(core: &Core, budget: &Budget) -> Result<Option<Cell>> {
    let Some(area) = core.bounds()? else { return Ok(None) };
    let top_row = core.cropped(Rect::new((area.left(), area.top()), (area.right(), area.top())), budget)?;
    Ok(top_row.bounds()?.map(|row| (row.left(), row.top())))
}
