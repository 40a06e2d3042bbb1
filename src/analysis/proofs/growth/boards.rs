//! Copies of a board that are a period apart, and advance together.

use crate::{
    analysis::lists::{Attempt, Stepper, live_cells, population},
    base::{Cell, MemoryLimit, Result},
    universe::Universe,
};

/// A model is fitted to this many boards. With two, chance often looks like a trail.
pub(super) const LAPS: usize = 3;

/// The sorted cells of each board.
pub(super) type Laps = [Vec<Cell>; LAPS];

/// What the lists of one fit take for each of their cells: the cell, its place in two models and in a layout.
const BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

pub(super) struct Boards(Vec<Universe>);

impl Boards {
    /// Boards from `wait` generations after `now`. Together they may hold as much memory as the stepper's lists.
    pub(super) fn new(stepper: &Stepper, now: &Universe, wait: u64, period: u64) -> Attempt<Self> {
        stepper.afford(population(now) as usize, 2 * LAPS as u64)?;
        let mut boards = vec![now.copy_within(MemoryLimit(stepper.meter.limit().0 / LAPS))?];
        advance(stepper, &mut boards[0], wait)?;
        for lap in 1..LAPS {
            boards.push(boards[lap - 1].clone());
            advance(stepper, &mut boards[lap], period)?;
        }
        Ok(Self(boards))
    }

    pub(super) fn first(&self) -> &Universe {
        &self.0[0]
    }

    /// The cells that the last board has more than the one before.
    pub(super) fn gain(&self) -> u64 {
        population(&self.0[LAPS - 1]).saturating_sub(population(&self.0[LAPS - 2]))
    }

    pub(super) fn advance(&mut self, stepper: &Stepper, generations: u64) -> Result<()> {
        self.0.iter_mut().try_for_each(|board| advance(stepper, board, generations))
    }

    pub(super) fn read(&self, stepper: &Stepper) -> Attempt<Laps> {
        let cells = self.0.iter().map(|board| population(board) as usize).fold(0, usize::saturating_add);
        stepper.spend(cells)?;
        stepper.meter.fit(cells.saturating_mul(BYTES_PER_CELL))?;
        Ok([live_cells(&self.0[0])?, live_cells(&self.0[1])?, live_cells(&self.0[2])?])
    }
}

fn advance(stepper: &Stepper, board: &mut Universe, generations: u64) -> Result<()> {
    let before = board.work();
    board.advance(generations)?;
    stepper.meter.charge(board.work() - before);
    Ok(())
}
