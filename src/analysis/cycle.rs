//! Boards that repeat as a whole: every finite board sooner or later, and objects from the start.

use super::{
    allowance::{Attempt, proven, require},
    apgcode,
    ash::Ash,
    board::{self, Snapshot, population},
    census::Census,
    lifespan::Moment,
    orbit::Orbit,
    report::Analysis,
    stepper::Stepper,
};
use crate::{error::Result, geometry::Cell, rule::Grid, universe::Universe};

/// An apgcode spells out the empty space, so there is none for a pattern that is wider or taller than this.
const WIDEST_CODE: u128 = 10_000;

/// The cells, over all phases, that an apgcode may be worked out from, for each generation of the limit.
const CODED_CELLS: u64 = 100;

/// Runs a finite board into its cycle by Brent's method: a snapshot is taken each time the run has doubled.
pub(super) fn find(start: &Universe, limit: u64) -> Result<Analysis> {
    let mut now = Moment::first(start);
    let mut input = Snapshot::of(start)?;
    let mut latest: Option<(u64, Snapshot)> = None;
    while now.generation < limit {
        now.advance(1)?;
        let cells = population(&now.universe);
        if input.shift_in(&now.universe, cells)?.is_some() {
            return describe(start, now.generation, (0, 0), limit);
        }
        if let Some((then, snapshot)) = &mut latest
            && snapshot.shift_in(&now.universe, cells)?.is_some()
        {
            return Ok(settled(start, *then, now.generation - *then, limit)?.after(now.generation));
        }
        // One more near the end catches a short cycle that began after the last doubling.
        if now.generation.is_power_of_two() || now.generation == limit - limit / 8 {
            latest = Some((now.generation, Snapshot::of(&now.universe)?));
        }
    }
    Ok(Analysis::undecided(limit))
}

/// The verdict on a board that has entered a cycle of `period` by generation `within`.
fn settled(start: &Universe, within: u64, period: u64, limit: u64) -> Result<Analysis> {
    let mut moment = Moment::first(start);
    let lifespan = moment.bisect(within, |moment| {
        let mut later = moment.universe.clone();
        later.advance(period)?;
        Ok(later.population() == moment.universe.population()
            && board::read(&later)? == board::read(&moment.universe)?)
    })?;
    moment.advance(lifespan - moment.generation)?;
    let (_, census) = identify(&moment.universe, period, limit, false)?;
    Ok(Analysis::settles(lifespan, population(&moment.universe), Some(period)).with_census(census))
}

/// The verdict on a pattern that first comes back after `period` generations, moved by `shift`.
pub(super) fn describe(start: &Universe, period: u64, shift: Cell, limit: u64) -> Result<Analysis> {
    let (apgcode, census) = identify(start, period, limit, true)?;
    Ok(Analysis::periodic(period, shift, apgcode, start.rule()).with_census(census).after(period))
}

/// The apgcode, if it is `wanted`, and the census of a periodic board, as far as they exist and are affordable.
fn identify(
    universe: &Universe,
    period: u64,
    limit: u64,
    wanted: bool,
) -> Result<(Option<String>, Option<Census>)> {
    let cells = board::read(universe)?;
    if cells.is_empty() {
        return Ok((None, Some(Census::empty(universe.rule()))));
    }
    let allowance = limit.max(Analysis::DEFAULT_LIMIT).saturating_mul(CODED_CELLS);
    let mut stepper = Stepper::new(universe);
    let Some(orbit) = proven(orbit_on_the_plane(stepper.allow(allowance), &cells, period))? else {
        return Ok((None, None));
    };
    let compact = universe.bounds()?.is_some_and(|area| area.width().max(area.height()) <= WIDEST_CODE);
    let code =
        if wanted && compact { proven(apgcode::canonical(stepper.unbounded(), &orbit))? } else { None };
    drop(orbit);
    let census = Ash::separate(stepper.allow(u64::MAX), &cells, period)
        .and_then(|ash| Census::of(&mut stepper, &ash.objects));
    Ok((code.map(|canonical| canonical.code), proven(census)?))
}

/// Moves the stepper to the plane. Apgcodes name objects of the plane, so the edges must make no difference.
fn orbit_on_the_plane(stepper: &mut Stepper, cells: &[Cell], period: u64) -> Attempt<Orbit> {
    stepper.allowance.afford(cells.len(), period)?;
    let orbit = Orbit::find(stepper, cells.to_vec(), period)?;
    if stepper.rule.grid() != Grid::PLANE {
        stepper.rule = stepper.rule.on(Grid::PLANE);
        let free = Orbit::find(stepper, cells.to_vec(), period)?;
        require(free.phases == orbit.phases && free.shift == orbit.shift)?;
    }
    Ok(orbit)
}
