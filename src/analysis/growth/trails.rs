//! What the trails of a proven model are made of: still lifes, oscillators and spaceships, or a wick.
//!
//! A *unit* is one cell of each track of a trail, so it is what the trail gains in a period. If a unit can be
//! chosen that holds whole objects, a few units in a row repeat when they are run alone.

use std::collections::BTreeMap;

use super::model::{Model, Track, moved};
use crate::{
    analysis::{
        allowance::{Attempt, first_proven, proven, require},
        ash::Ash,
        cells::{distance, sorted},
        census::Census,
        groups,
        orbit::{Object, Velocity},
        stepper::Stepper,
    },
    geometry::Cell,
    rule::Grid,
};

/// The periods up to which objects are looked for, in turn. The model's own period comes last.
const HORIZONS: [u64; 4] = [4, 16, 128, 1024];

/// Objects are taken to be no longer than this, in the direction of their trail.
const LONGEST_OBJECT: i64 = 128;

/// A try at finding the objects may take this many steps of a cell, and this many passes over its cells in each
/// generation. What is cut from a wick may explode, and would take far more.
const STEPS_PER_TRY: u64 = 200_000;
const PASSES_PER_TRY: u64 = 16;

pub(super) struct Trail {
    /// The regions that the trail joins.
    pub(super) ends: [usize; 2],
    velocities: [Velocity; 2],
    /// The objects of some units in a row, and the number of those units.
    objects: Option<(Vec<Object>, u64)>,
}

impl Trail {
    /// Whether the trail is separate objects that all have the velocity of `region`, which is one of its ends.
    pub(super) fn moves_with(&self, region: usize) -> bool {
        let velocity = self.velocities[usize::from(region == self.ends[1])];
        self.objects
            .as_ref()
            .is_some_and(|(objects, _)| objects.iter().all(|object| object.orbit.velocity == velocity))
    }
}

/// The trails of a `model` with this `period`, whose moment is an `odd` generation or an even one.
pub(super) fn of(stepper: &mut Stepper, model: &Model, period: u64, odd: bool) -> Attempt<Vec<Trail>> {
    let ends_of = |track: &Track| track.ends.map(|(_, region)| region);
    let mut trails = Vec::new();
    for tracks in model.tracks.chunk_by(|a, b| ends_of(a) == ends_of(b)) {
        let (ends, spacing) = (ends_of(&tracks[0]), tracks[0].spacing);
        // A stream of ships ends in whole ships, however dense it is. Debris may begin in a heap.
        let mut units: Vec<Vec<Cell>> =
            [1, 0].map(|end| tracks.iter().map(|track| track.ends[end].0).collect()).into();
        for horizon in [4, 32] {
            units.extend(proven(unit_from_the_middle(stepper, &units[0], spacing, horizon, odd))?);
        }
        let horizons = HORIZONS.into_iter().filter(|&horizon| horizon < period).chain([period]);
        let tries = horizons.flat_map(|horizon| units.iter().map(move |unit| (horizon, unit)));
        let attempts = tries.map(|(horizon, unit)| objects(stepper, unit, spacing, horizon, odd));
        let objects = proven(first_proven(attempts))?;
        let velocities = ends.map(|region| Velocity::new(model.shifts[region], period));
        trails.push(Trail { ends, velocities, objects });
    }
    Ok(trails)
}

/// The objects at rest and the spaceships that `trails` gain in one of the `parts` of the model's period.
///
/// There is no census of a wick, nor in a tube.
pub(super) fn census(
    stepper: &mut Stepper,
    trails: &[Trail],
    parts: u64,
) -> Attempt<Option<(Census, Census)>> {
    if stepper.rule.grid() != Grid::PLANE {
        return Ok(None);
    }
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    for trail in trails {
        let Some((objects, units)) = &trail.objects else { return Ok(None) };
        for (apgcode, count) in Census::of(stepper, objects)?.iter() {
            // A wick may be stable at any length, and is then one object in all the units together.
            if count % (units * parts) != 0 {
                return Ok(None);
            }
            *counts.entry(apgcode.into()).or_default() += count / (units * parts);
        }
    }
    let (moving, resting): (Vec<_>, Vec<_>) =
        counts.into_iter().partition(|(apgcode, _)| apgcode.starts_with("xq"));
    Ok(Some((Census::from_counts(&stepper.rule, resting), Census::from_counts(&stepper.rule, moving))))
}

/// `units` copies of `unit` in a row.
fn row_of(stepper: &mut Stepper, unit: &[Cell], spacing: Cell, units: i64) -> Attempt<Vec<Cell>> {
    stepper.allowance.fit(unit.len() * units as usize * groups::BYTES_PER_CELL)?;
    Ok(sorted((0..units).flat_map(|n| unit.iter().map(move |&cell| moved(cell, spacing, n)))))
}

/// The objects of enough copies of `unit` for each to have all its neighbours, and the number of copies.
fn objects(
    stepper: &mut Stepper,
    unit: &[Cell],
    spacing: Cell,
    horizon: u64,
    odd: bool,
) -> Attempt<(Vec<Object>, u64)> {
    let extent = unit.iter().map(|&cell| distance(cell, unit[0])).max().unwrap_or(0);
    let units = 2 + (2 * extent).min(LONGEST_OBJECT) / distance(spacing, (0, 0));
    let mut row = row_of(stepper, unit, spacing, units)?;
    if odd {
        row = stepper.step(&row, 1)?;
    }
    let steps = STEPS_PER_TRY + PASSES_PER_TRY * row.len() as u64 * horizon;
    stepper.within(steps, |stepper| {
        let ash = Ash::separate(stepper, &row, horizon)?;
        require(!ash.objects.is_empty() && ash.next_clash(stepper)?.is_none())?;
        Ok((ash.objects, units as u64))
    })
}

/// A unit made of groups of cells that stay out of contact with the rest of the trail for `horizon` generations.
fn unit_from_the_middle(
    stepper: &mut Stepper,
    unit: &[Cell],
    spacing: Cell,
    horizon: u64,
    odd: bool,
) -> Attempt<Vec<Cell>> {
    // Units are counted along the axis on which the trail advances further.
    let along = |cell: Cell| if spacing.0.abs() >= spacing.1.abs() { cell.0 } else { cell.1 };
    let number = |cell: Cell| {
        ((along(cell) - along(unit[0])) * along(spacing).signum()).div_euclid(along(spacing).abs())
    };
    let slice: Vec<Cell> = unit.iter().map(|&cell| moved(cell, spacing, -number(cell))).collect();

    // The cut ends of the row decay, but that cannot reach the middle in time.
    let margin = 1 + (LONGEST_OBJECT + horizon as i64) / along(spacing).abs();
    let row = row_of(stepper, &slice, spacing, 2 * margin + 1)?;
    let groups = groups::by_envelope(stepper, &row, odd.into(), horizon)?;
    let begins_in_the_middle =
        |group: &Vec<Cell>| group.iter().map(|&cell| number(cell)).min() == Some(margin);
    let middle: Vec<Cell> = groups.into_iter().filter(begins_in_the_middle).flatten().collect();
    require(middle.len() == unit.len())?;
    Ok(middle)
}
