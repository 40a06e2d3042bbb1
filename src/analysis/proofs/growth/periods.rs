//! The least period of each front and gun, which divides that of the model.

use super::{
    model::{Boards, Member, Model},
    trails::Trail,
};
use crate::{
    analysis::{
        lists::{Attempt, CONTACT, Group, Orbit, Stepper, Velocity, holds, moved, proven, shifted, sorted},
        proofs::by_envelope,
    },
    base::{Cell, Rect},
};

/// A region at which trails are made or used up: a front if it moves, and a gun if it does not. Other regions only
/// mark the end of a trail, as the first ship of a stream does, or the debris where a puffer started.
pub(super) struct Maker {
    region: usize,
    /// The ends of the tracks that it makes or uses up, in order.
    ends: Vec<Cell>,
    /// Its own least period, and how far that moves it.
    pub(super) period: u64,
    pub(super) shift: Cell,
}

/// The makers of a proven `model`, which has this `period` and is at the moment of `boards`.
pub(super) fn makers(
    stepper: &mut Stepper,
    boards: &mut Boards,
    model: &Model,
    trails: &[Trail],
    period: u64,
) -> Attempt<Vec<Maker>> {
    let mut makers = Vec::new();
    for (region, &shift) in model.shifts.iter().enumerate() {
        let is_carried = |group: &Group| group.orbit.velocity == Velocity::new(shift, period);
        let is_made = |trail: &&Trail| trail.unit.as_ref().is_none_or(|unit| !unit.iter().all(is_carried));
        let made: Vec<[usize; 2]> = trails.iter().filter(is_made).map(|trail| trail.ends).collect();
        let tracks = model.tracks.iter().filter(|track| made.contains(&track.ends.map(|end| end.1)));
        let ends = sorted(tracks.flat_map(|track| track.ends).filter(|end| end.1 == region).map(|end| end.0));
        makers.extend((!ends.is_empty()).then_some(Maker { region, ends, period, shift }));
    }
    // The period of a gun includes the oscillators beside it. The period of linear growth leaves them out.
    let is_gun = makers.iter().all(|maker| maker.shift == (0, 0));

    let mut time = 0;
    for divisor in (1..period).filter(|&time| period.is_multiple_of(time)) {
        let (parts, is_even) = ((period / divisor) as i64, stepper.parity(divisor as i64) == 0);
        for maker in makers.iter_mut().filter(|maker| maker.period == period && is_even) {
            let shift = (maker.shift.0 / parts, maker.shift.1 / parts);
            if moved((0, 0), shift, parts) != maker.shift {
                continue;
            }
            boards.advance(stepper, divisor - time)?;
            time = divisor;
            if !shifted(&maker.ends, shift).all(|cell| boards.first().get(cell)) {
                continue;
            }
            let laps = boards.read(stepper)?;
            let Some(later) = proven(Model::fit(stepper, &model.shifts, &laps))? else { continue };
            let (then, now) = (model.outline(maker.region, shift), later.outline(maker.region, (0, 0)));
            let (gone, new) = (missing(&then, &now), missing(&now, &then));
            let Some(changed) = Rect::around(gone.iter().chain(&new).copied()) else {
                (maker.period, maker.shift) = (divisor, shift);
                continue;
            };
            let idle = if is_gun { Vec::new() } else { bystanders(stepper, model, maker, changed)? };
            let at = |time: u64| sorted(idle.iter().flat_map(|group| group.cells_at(time as i64)));
            let (before, after) = (at(0), at(divisor));
            if gone.iter().all(|&cell| holds(&before, moved(cell, shift, -1)))
                && new.iter().all(|&cell| holds(&after, cell))
            {
                (maker.period, maker.shift) = (divisor, shift);
            }
        }
    }
    Ok(makers)
}

/// The cells of one outline that `other` lacks.
fn missing(outline: &[Member], other: &[Member]) -> Vec<Cell> {
    outline.iter().filter(|member| other.binary_search(member).is_err()).map(|member| member.0).collect()
}

/// The objects about `area` that keep pace with `maker`, and come into contact with nothing in a whole period of
/// the model. They are oscillators beside a gun, or ships beside a puffer.
fn bystanders(stepper: &mut Stepper, model: &Model, maker: &Maker, area: Rect) -> Attempt<Vec<Group>> {
    // Trails are cut off so far away that the decay of their cut ends cannot reach the area within a period.
    let reach = area.grown(2 * maker.period as i64 + CONTACT);
    let members = model.members.iter().filter(|member| member.1 == maker.region).map(|member| member.0);
    let mut cells = sorted(model.cells().filter(|&cell| reach.contains(cell)).chain(members));
    cells.dedup();
    let mut found = Vec::new();
    for group in by_envelope(stepper, &cells, maker.period)? {
        if !group.iter().any(|&cell| holds(&maker.ends, cell)) {
            found.extend(proven(Orbit::find(stepper, group, maker.period))?);
        }
    }
    found.retain(|orbit| orbit.velocity == Velocity::new(maker.shift, maker.period));
    Ok(found.into_iter().map(|orbit| Group::new(orbit.into(), (0, 0))).collect())
}
