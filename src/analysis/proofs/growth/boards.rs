//! Copies of a board that are a period apart, and advance together.

use crate::{
    analysis::{
        lists::{Attempt, Stepper, live_cells, population},
        proofs::moment::Moment,
    },
    base::{Cell, Result, Share},
    engine::Core,
};

/// A model is fitted to this many boards. With only two, cells often line up like a trail by chance.
pub(super) const LAPS: usize = 3;

/// The sorted cells of each board.
pub(super) type Laps = [Vec<Cell>; LAPS];

/// What the lists of one fit take for each of their cells: the cell, its place in two models and in a layout.
const BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

pub(super) struct Boards(Vec<Moment>);

impl Boards {
    /// Boards from `wait` generations after `now`. Together they may hold as much memory as the stepper's lists.
    pub(super) fn new(stepper: &Stepper, now: &Moment, wait: u64, period: u64) -> Attempt<Self> {
        stepper.afford(population(&now.core) as usize, 2 * LAPS as u64)?;
        let mut boards = vec![now.copy_within(stepper.meter.limit().share(Share::COMPARED_BOARD))?];
        stepper.meter.charge(boards[0].advance(wait)?);
        for lap in 1..LAPS {
            boards.push(boards[lap - 1].clone());
            stepper.meter.charge(boards[lap].advance(period)?);
        }
        Ok(Self(boards))
    }

    pub(super) fn first(&self) -> &Core {
        &self.0[0].core
    }

    /// The cells that the last board has more than the one before.
    pub(super) fn gain(&self) -> u64 {
        population(&self.0[LAPS - 1].core).saturating_sub(population(&self.0[LAPS - 2].core))
    }

    pub(super) fn advance(&mut self, stepper: &Stepper, generations: u64) -> Result<()> {
        self.0
            .iter_mut()
            .try_for_each(|board| board.advance(generations).map(|work| stepper.meter.charge(work)))
    }

    pub(super) fn read(&self, stepper: &Stepper) -> Attempt<Laps> {
        let cells =
            self.0.iter().map(|board| population(&board.core) as usize).fold(0, usize::saturating_add);
        stepper.spend(cells)?;
        stepper.meter.fit(cells.saturating_mul(BYTES_PER_CELL))?;
        let read = |lap: usize| live_cells(&self.0[lap].core, stepper.budget);
        Ok([read(0)?, read(1)?, read(2)?])
    }
}
