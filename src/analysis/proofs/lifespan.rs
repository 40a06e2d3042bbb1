//! Going back from a settled board to the generation at which it settled.

use super::ash::Ash;
use crate::{
    analysis::lists::{Attempt, Stepper, WORK_PER_STEP, population},
    base::{MemoryLimit, Meter, Result},
    universe::Universe,
};

/// A bisection from the input looks no further than this at first.
const FIRST_PROBE: u64 = 1024;

/// A universe and how many generations it is past the input.
#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) universe: Universe,
    pub(crate) generation: u64,
}

impl Moment {
    pub(crate) fn advance(&mut self, generations: u64) -> Result<()> {
        self.universe.advance(generations)?;
        self.generation += generations;
        Ok(())
    }

    /// A copy that is free to choose its engine, without what HashLife remembers.
    pub(crate) fn copy(&self) -> Result<Self> {
        self.copy_within(self.universe.memory_limit())
    }

    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        Ok(Self { universe: self.universe.copy_within(memory)?, generation: self.generation })
    }

    /// Bisects for a generation at which `is_so` turns true, given that it is true at `end`.
    ///
    /// The result is this generation, or one that follows a generation at which `is_so` is false. This moment
    /// moves up towards it.
    pub(crate) fn bisect(
        &mut self,
        mut end: u64,
        mut is_so: impl FnMut(&Self) -> Result<bool>,
    ) -> Result<u64> {
        if is_so(self)? {
            return Ok(self.generation);
        }
        while end - self.generation > 1 {
            let mut probe = self.clone();
            // `end` may be very far off, so a probe goes no further than doubles the run.
            probe.advance(((end - self.generation) / 2).min(self.generation.max(FIRST_PROBE)))?;
            if is_so(&probe)? {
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
/// `find` is given a generation. It returns that one if the board is then the ash, and otherwise a later one at which
/// the board is the ash, and a generation before is not.
pub(crate) fn lifespan(
    stepper: &mut Stepper,
    ash: &Ash,
    now: u64,
    mut find: impl FnMut(&mut Stepper, u64) -> Attempt<u64>,
) -> Attempt<u64> {
    let mut from = 0;
    loop {
        let found = find(stepper, from)?;
        // A board may look like its ash and still have an encounter to come that leaves no trace.
        let Some(clash) = ash.last_clash(stepper, (now - found) as i64)? else { return Ok(found) };
        from = now + 1 - clash.unsigned_abs();
    }
}

/// The [`lifespan`], by bisection from a `start` that is no later.
pub(crate) fn lifespan_on_the_engines(
    stepper: &mut Stepper,
    ash: &Ash,
    now: u64,
    start: &Moment,
) -> Attempt<u64> {
    let is_ash = |meter: &Meter, Moment { universe, generation }: &Moment| {
        let time = *generation as i64 - now as i64;
        if population(universe) != ash.population_at(time) {
            return Ok(false);
        }
        for cell in ash.cells_at(time) {
            meter.spend(WORK_PER_STEP, 0)?;
            if !universe.get(cell) {
                return Ok(false);
            }
        }
        Ok(true)
    };
    // The bisection keeps one board and tries another.
    let mut early = start.copy_within(MemoryLimit(stepper.meter.free().0 / 3))?;
    lifespan(stepper, ash, now, |stepper, from| {
        early.advance(from.saturating_sub(early.generation))?;
        Ok(early.bisect(now, |moment| is_ash(&stepper.meter, moment))?)
    })
}
