//! Going back from a settled board to the generation at which it settled.

use super::{
    allowance::Attempt,
    ash::Ash,
    board::{population, replace},
    stepper::Stepper,
};
use crate::{error::Result, geometry::Cell, universe::Universe};

/// A bisection from the input looks no further than this at first.
const FIRST_PROBE: u64 = 1024;

/// A universe and how many generations it is past the input.
#[derive(Clone)]
pub(super) struct Moment {
    pub(super) universe: Universe,
    pub(super) generation: u64,
}

impl Moment {
    pub(super) fn first(universe: &Universe) -> Self {
        Self { universe: universe.clone(), generation: 0 }
    }

    pub(super) fn advance(&mut self, generations: u64) -> Result<()> {
        self.universe.advance(generations)?;
        self.generation += generations;
        Ok(())
    }

    /// Goes forward by `generations` without running them: the live cells, `old`, give way to `new`.
    pub(super) fn jump(&mut self, old: &[Cell], new: &[Cell], generations: u64) -> Result<()> {
        replace(&mut self.universe, old, new.iter().copied())?;
        self.generation += generations;
        self.universe.set_generation(&(&self.universe.generation() + &generations.into()))
    }

    /// Bisects for a generation at which `holds` turns true, given that it holds at `end`.
    ///
    /// The result is this generation, or one that follows a generation at which `holds` is false. This moment
    /// moves up towards it.
    pub(super) fn bisect(
        &mut self,
        mut end: u64,
        mut holds: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<u64> {
        if holds(self)? {
            return Ok(self.generation);
        }
        while end - self.generation > 1 {
            let mut probe = self.clone();
            // `end` may be very far off, so a probe goes no further than doubles the run.
            probe.advance(((end - self.generation) / 2).min(self.generation.max(FIRST_PROBE)))?;
            if holds(&probe)? {
                end = probe.generation;
            } else {
                *self = probe;
            }
        }
        Ok(end)
    }
}

/// The first generation from which the board is `ash` for ever, which it is from generation `now`.
///
/// The search begins at `landmark` if that is early enough, or else at `start`.
pub(super) fn of(
    stepper: &mut Stepper,
    ash: &Ash,
    now: u64,
    start: &Universe,
    landmark: Option<Moment>,
) -> Attempt<u64> {
    let time = |generation: u64| generation as i64 - now as i64;
    let is_ash = |stepper: &Stepper, moment: &Moment| {
        holds_exactly(stepper, &moment.universe, ash, time(moment.generation))
    };
    let mut early = match landmark {
        Some(landmark) if !is_ash(stepper, &landmark)? => landmark,
        _ => Moment::first(start),
    };
    loop {
        let found = early.bisect(now, |moment| is_ash(stepper, moment))?;
        // A board may look like its ash and still have an encounter to come that leaves no trace.
        let Some(clash) = ash.last_clash(stepper, -time(found))? else { return Ok(found) };
        early.advance(now - clash.unsigned_abs() + 1 - early.generation)?;
    }
}

/// Whether the live cells of `board` are those of `ash` at `time`.
fn holds_exactly(stepper: &Stepper, board: &Universe, ash: &Ash, time: i64) -> Result<bool> {
    if population(board) != ash.population_at(time) {
        return Ok(false);
    }
    let mut tick = stepper.allowance.ticker();
    for cell in ash.cells_at(time) {
        tick()?;
        if !board.get(cell) {
            return Ok(false);
        }
    }
    Ok(true)
}
