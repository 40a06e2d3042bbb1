//! The verdict on a board that has been proven to be ash.

use super::{
    allowance::Attempt,
    ash::{Ash, END_OF_TIME, fleet_period},
    board,
    cells::sorted,
    census::Census,
    cycle,
    lifespan::{self, Moment},
    report::Analysis,
    run::Run,
    stepper::Stepper,
    task::Task,
};
use crate::{budget::MemoryLimit, geometry::Cell, rule::Grid};

/// The search for the lifespan keeps the input, a landmark, and one board that it tries.
const COPIES: usize = 3;

/// The verdict on a `run` that is `ash` from now on. Its board is released.
pub(super) fn verdict(task: &Task, stepper: &mut Stepper, ash: &Ash, run: &mut Run) -> Attempt<Analysis> {
    let now = run.now.generation;
    stepper.allowance.memory.0 += run.now.universe.memory();
    run.release();
    let lifespan = lifespan_of(task, stepper, ash, run)?;
    let on_plane = task.rule().grid() == Grid::PLANE;

    // With one velocity the whole board has a cycle, even if it is too long to have been seen.
    let velocity = ash.objects.first().map(|object| object.orbit.velocity);
    let period = fleet_period(&ash.objects)
        .filter(|&period| ash.fleets().count() <= 1 && period <= END_OF_TIME as u64);
    let verdict = if let (0, Some(period), Some(velocity)) = (lifespan, period, velocity) {
        let laps = period as i64 / velocity.time;
        let shift = (velocity.shift.0 * laps, velocity.shift.1 * laps);
        cycle::describe(task, (period, shift), None, stepper.allowance.free())?
    } else {
        let rests = !on_plane && velocity.is_none_or(|velocity| velocity.shift == (0, 0));
        // Even an empty board takes two generations to come back if its background alternates.
        let period =
            period.filter(|_| rests).map(|period| period.max(1 + u64::from(task.rule().alternates())));
        Analysis::settles(lifespan, ash.population_at(lifespan as i64 - now as i64), period)
    };
    let verdict = verdict.after(now);
    task.proven.set(Some(verdict.clone()));
    let census = if on_plane { Some(Census::of(stepper, &ash.objects)?) } else { None };
    Ok(verdict.with_census(census))
}

fn lifespan_of(task: &Task, stepper: &mut Stepper, ash: &Ash, run: &Run) -> Attempt<u64> {
    let now = run.now.generation;
    let start = task.start().copy_within(MemoryLimit(stepper.allowance.free().0 / COPIES))?;
    let is_ash = |(generation, cells): &(u64, Vec<Cell>)| {
        let time = *generation as i64 - now as i64;
        ash.population_at(time) == cells.len() as u64
            && sorted(ash.cells_at(time)) == sorted(cells.iter().copied())
    };
    let mut landmark = None;
    if let Some((generation, cells)) = run.landmarks.iter().rfind(|landmark| !is_ash(landmark)) {
        stepper.allowance.fit(task.input.population as usize * size_of::<Cell>())?;
        landmark.insert(Moment::first(&start)).jump(&board::read(&start)?, cells, *generation)?;
    }
    lifespan::of(stepper, ash, now, &start, landmark)
}
