//! Going back from a settled board to the generation at which it settled.

use super::{ash::Ash, moment::Moment};
use crate::{
    analysis::lists::{Attempt, Stepper, WORK_PER_STEP, population},
    base::{Meter, Share},
};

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
    let is_ash = |meter: &Meter, Moment { core, generation, .. }: &Moment| {
        let time = *generation as i64 - now as i64;
        if population(core) != ash.population_at(time) {
            return Ok(false);
        }
        for cell in ash.cells_at(time) {
            meter.spend(WORK_PER_STEP, 0)?;
            if !core.get(cell) {
                return Ok(false);
            }
        }
        Ok(true)
    };
    // The bisection keeps one board and tries another.
    let mut early = start.copy_within(stepper.meter.free().share(Share::COMPARED_BOARD))?;
    lifespan(stepper, ash, now, |stepper, from| {
        early.advance(from.saturating_sub(early.generation))?;
        Ok(early.bisect(now, |moment| is_ash(&stepper.meter, moment))?)
    })
}
