//! The verdicts on boards that repeat as a whole: from the start, or on a finite grid after a while.

use super::{
    allowance::{Attempt, proven, require},
    apgcode,
    ash::Ash,
    board::{self, population},
    cells::shifted,
    census::Census,
    lifespan::Moment,
    measures::Measures,
    orbit::Orbit,
    report::{Analysis, PatternKind},
    stepper::Stepper,
    task::Task,
};
use crate::{budget::MemoryLimit, error::Result, geometry::Cell, rule::Grid, universe::Universe};

/// An apgcode spells out the empty space, so there is none for a pattern that is wider or taller than this.
const WIDEST_CODE: u128 = 10_000;

/// The most cells, over all phases, from which the details of a cycle are worked out. That takes some seconds.
const MOST_CELLS: u64 = 10_000_000;

/// A return is not looked into after more generations than this, since they have to be factorised.
pub(super) const LONGEST_PERIOD: u64 = 1 << 44;

/// The least period and its shift, given that `now` is the input moved by `shift`.
///
/// `is_ruled_out` tells the generations that are already known to differ from the input.
pub(super) fn least_period(
    task: &Task,
    now: &mut Moment,
    shift: Cell,
    is_ruled_out: impl Fn(u64) -> bool,
) -> Result<(u64, Cell)> {
    let (mut period, mut shift) = (now.generation, shift);
    for prime in prime_factors(period) {
        let part = period / prime;
        if shift.0 % prime as i64 != 0 || shift.1 % prime as i64 != 0 || is_ruled_out(part) {
            continue;
        }
        // The board runs on, to make use of the futures that HashLife remembers.
        now.universe.advance(part)?;
        if task.input.shift_in(&now.universe, population(&now.universe))?.is_some() {
            (period, shift) = (part, (shift.0 / prime as i64, shift.1 / prime as i64));
        } else {
            now.universe.advance(period - part)?;
        }
    }
    Ok((period, shift))
}

/// The prime factors of `number`, each as often as it divides it.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut prime) = (Vec::new(), 2);
    while prime * prime <= number {
        if number.is_multiple_of(prime) {
            factors.push(prime);
            number /= prime;
        } else {
            prime += 1;
        }
    }
    factors.extend((number > 1).then_some(number));
    factors
}

/// The verdict on a finite board that has entered a cycle of `period` by generation `within`.
pub(super) fn settled(task: &Task, within: u64, period: u64, memory: MemoryLimit) -> Result<Analysis> {
    // The bisection keeps a board, tries a later one, and compares that with a third.
    let mut moment = Moment { universe: task.start().copy_within(MemoryLimit(memory.0 / 4))?, generation: 0 };
    let lifespan = moment.bisect(within, |moment| {
        let mut later = moment.universe.clone();
        later.advance(period)?;
        later.same_cells(&moment.universe)
    })?;
    moment.advance(lifespan - moment.generation)?;
    let verdict = Analysis::settles(lifespan, population(&moment.universe), Some(period));
    task.proven.set(Some(verdict.clone()));
    if population(&moment.universe) == 0 {
        return Ok(verdict.with_census(Some(Census::empty(task.rule()))));
    }
    let mut stepper = task.stepper(memory.less(moment.universe.memory()));
    let census = orbit_of(&mut stepper, &moment.universe, period).and_then(|orbit| {
        move_to_the_plane(&mut stepper, &orbit)?;
        census_of(&mut stepper, orbit)
    });
    Ok(verdict.with_census(proven(census)?))
}

/// The verdict on an input that first comes back after `period` generations, moved by `shift`.
///
/// `populations` are the least and the greatest of the period, if all have been seen.
pub(super) fn describe(
    task: &Task,
    (period, shift): (u64, Cell),
    populations: Option<(u64, u64)>,
    memory: MemoryLimit,
) -> Result<Analysis> {
    let mut verdict = Analysis::periodic(period, shift).with_populations(populations).after(period);
    task.proven.set(Some(verdict.clone()));
    let mut stepper = task.stepper(memory);
    let Some(orbit) = proven(orbit_of(&mut stepper, task.start(), period))? else { return Ok(verdict) };
    if verdict.kind() != PatternKind::StillLife {
        let sizes = || orbit.phases.iter().map(|phase| phase.len() as u64);
        let measures = proven(Measures::of(&mut stepper, &orbit))?;
        verdict = verdict.with_populations(sizes().min().zip(sizes().max())).with_measures(measures);
        task.proven.set(Some(verdict.clone()));
    }
    if proven(move_to_the_plane(&mut stepper, &orbit))?.is_none() {
        return Ok(verdict);
    }
    if task.start().bounds()?.is_some_and(|area| area.width().max(area.height()) <= WIDEST_CODE) {
        let widest = orbit.phases.iter().map(Vec::len).max().unwrap_or(0);
        stepper.allowance.fit(widest * apgcode::BYTES_PER_CELL)?;
        let code = proven(apgcode::canonical(&mut stepper, &orbit))?.map(|canonical| canonical.code);
        verdict = verdict.with_apgcode(code, task.rule());
    }
    Ok(verdict.with_census(proven(census_of(&mut stepper, orbit))?))
}

/// The orbit of a board that has this `period`, unless it has too many cells. The work is then no longer bounded.
fn orbit_of(stepper: &mut Stepper, universe: &Universe, period: u64) -> Attempt<Orbit> {
    require(population(universe).saturating_mul(period) <= MOST_CELLS)?;
    stepper.allow(u64::MAX).allowance.fit(2 * population(universe) as usize * size_of::<Cell>())?;
    let mut cells = board::read(universe)?;
    if board::is_odd(universe) {
        cells = stepper.step(&cells, 1)?;
    }
    stepper.within(2 * MOST_CELLS, |stepper| Orbit::find(stepper, cells, period))
}

/// Takes the edges off the stepper's grid. Apgcodes name objects of the plane, so that must make no difference.
fn move_to_the_plane(stepper: &mut Stepper, orbit: &Orbit) -> Attempt<()> {
    if stepper.rule.grid() == Grid::PLANE {
        return Ok(());
    }
    stepper.rule = stepper.rule.on(Grid::PLANE);
    for (time, phase) in orbit.phases.iter().enumerate() {
        let (next, shift) =
            orbit.phases.get(time + 1).map_or((&orbit.phases[0], orbit.shift), |next| (next, (0, 0)));
        require(stepper.step(phase, time as i64)?.into_iter().eq(shifted(next, shift)))?;
    }
    Ok(())
}

fn census_of(stepper: &mut Stepper, orbit: Orbit) -> Attempt<Census> {
    let (period, cells) = (orbit.period(), orbit.phases.into_iter().next().unwrap_or_default());
    let ash = Ash::separate(stepper.allow(u64::MAX), &cells, period)?;
    Census::of(stepper, &ash.objects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prime_factor_is_tried_as_often_as_it_divides() {
        let factors = [1, 2, 49, 360, 2 * 1_000_003].map(prime_factors);
        assert_eq!(factors, [vec![], vec![2], vec![7, 7], vec![2, 2, 2, 3, 3, 5], vec![2, 1_000_003]]);
    }
}
