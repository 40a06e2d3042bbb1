//! Finding that a bounded board has become periodic, so that whole periods can be skipped.
//!
//! Two searches run side by side. One waits for the board to come back as it was, which every finite board does.
//! The other waits for it to come back moved, which a ship does at once, while it may take 10^12 generations to
//! go round a torus and never comes back on a tube.

mod brent;
mod exact;
mod shifted;

pub(crate) use brent::Brent;

use exact::ExactSearch;
use shifted::ShiftedSearch;

use crate::{
    base::{Cell, Count, Engine, MemoryLimit, Result, Share},
    engine::Cells,
    rule::{Grid, Rule},
};

/// Every `period` generations the board comes back, moved by `shift`.
#[derive(Clone)]
pub(super) struct Cycle {
    pub(super) period: Count,
    pub(super) shift: Cell,
}

/// A jump over whole periods.
pub(super) struct Skip {
    pub(super) generations: Count,
    /// The cells afterwards, unless they are the same.
    pub(super) cells: Option<Vec<Cell>>,
}

impl Cycle {
    /// Skips as many periods as fit in `remaining` generations, and on a tube in 64-bit coordinates.
    pub(super) fn skip(&self, remaining: &Count, board: &Look<'_>) -> Result<Skip> {
        let periods = Count(&remaining.0 / &self.period.0);
        let (periods, cells) = if self.shift == (0, 0) || periods == 0 {
            (periods, None)
        } else {
            shifted::travel(board, self.shift, periods)?
        };
        Ok(Skip { generations: periods.times(&self.period), cells })
    }
}

/// The board as the searches see it.
pub(super) struct Look<'a> {
    pub(super) cells: &'a dyn Cells,
    pub(super) grid: Grid,
    pub(super) generation: &'a Count,
    /// Whether the engine chooses its own long steps, and so is looked at wherever it lands.
    pub(super) leaps: bool,
    /// The work that the run has done.
    pub(super) work: u64,
    /// The memory that is free beside the cells.
    pub(super) room: MemoryLimit,
}

impl Look<'_> {
    /// The bytes that one copy of the board may take. Each search holds two at a time.
    fn room_for_copy(&self) -> MemoryLimit {
        self.room.share(Share::CYCLE_COPY)
    }

    /// The generations since an `earlier` one.
    fn since(&self, earlier: &Count) -> Count {
        Count(&self.generation.0 - &earlier.0)
    }
}

#[derive(Clone, Default)]
pub(super) struct CycleFinder {
    exact: ExactSearch,
    shifted: ShiftedSearch,
    found: Option<Cycle>,
}

impl CycleFinder {
    /// The generations from `now` until the finder must see the board, if it must.
    pub(super) fn next_look(&self, now: &Count, engine: Engine) -> Option<Count> {
        let due = self.exact.next_look(engine == Engine::HashLife).filter(|_| self.found.is_none())?;
        Some(due.checked_sub(now).filter(|wait| *wait != 0).unwrap_or_else(|| exact::INTERVAL.into()))
    }

    /// Looks at the board after a stint, and returns its cycle once one is proved.
    pub(super) fn observe(&mut self, board: &Look<'_>, rule: &Rule) -> Option<&Cycle> {
        if self.found.is_none() {
            let exact = self.exact.observe(board).map(|period| Cycle { period, shift: (0, 0) });
            // Under a rule that alternates, equal cells have equal futures only in the same phase.
            let is_in_phase = |cycle: &Cycle| !(rule.alternates() && cycle.period.0.bit(0));
            if let Some(cycle) = exact.or_else(|| self.shifted.observe(board)).filter(is_in_phase) {
                *self = Self { found: Some(cycle), ..Self::default() };
            }
        }
        self.found.as_ref()
    }
}
