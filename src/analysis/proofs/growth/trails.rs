//! What the trails of a proven model are made of: still lifes, oscillators and spaceships, or a wick.
//!
//! A *unit* is one cell of each track of a trail, so it is what the trail gains in a period. The trail is separate
//! objects if a unit can be chosen that is ash when it is run alone, and a row of such units has just the objects of
//! each. A wick may be stable at any length, but it is one object however long it is.

use super::model::{Model, Track};
use crate::{
    analysis::{
        lists::{
            Attempt, Group, Halt, Stepper, clusters, distance, dot, first_proven, moved, proven, require,
            sorted,
        },
        proofs::{Ash, CUTTING_BYTES_PER_CELL, by_envelope},
        report::{Catalogue, Census},
    },
    base::Cell,
    rule::Grid,
};

/// The periods up to which objects are looked for, in turn. The model's own period comes last.
const HORIZONS: [u64; 4] = [4, 16, 128, 1024];

/// A unit is guessed from the middle of a row that reaches this far to either side. Any guess is then checked in full.
const GUESSING_REACH: i64 = 128;

/// A try at finding the objects may take this many steps of a cell, and this many passes over its cells in each
/// generation. The bound is needed because a piece of a wick may explode.
const STEPS_PER_TRY: u64 = 200_000;
const PASSES_PER_TRY: u64 = 16;

pub(super) struct Trail {
    /// The regions that the trail joins.
    pub(super) ends: [usize; 2],
    /// The groups of one unit, if the trail is separate objects.
    pub(super) unit: Option<Vec<Group>>,
}

/// The trails of a `model` with this `period`.
pub(super) fn trails_of(stepper: &mut Stepper, model: &Model, period: u64) -> Attempt<Vec<Trail>> {
    let ends_of = |track: &Track| track.ends.map(|(_, region)| region);
    let mut trails = Vec::new();
    for tracks in model.tracks.chunk_by(|a, b| ends_of(a) == ends_of(b)) {
        let (ends, spacing) = (ends_of(&tracks[0]), tracks[0].spacing);
        // The cells at either end of the trail are tried first, which suits a stream of ships. A trail of debris may
        // begin in a heap, so units are cut from its middle too.
        let mut units: Vec<Vec<Cell>> =
            [1, 0].map(|end| tracks.iter().map(|track| track.ends[end].0).collect()).into();
        for horizon in [4, 32] {
            units.extend(proven(unit_from_the_middle(stepper, &units[0], spacing, horizon))?);
        }
        let horizons = HORIZONS.into_iter().filter(|&horizon| horizon < period).chain([period]);
        let tries = horizons.flat_map(|horizon| units.iter().map(move |unit| (horizon, unit)));
        let attempts = tries.map(|(horizon, unit)| separate_objects(stepper, unit, spacing, horizon));
        trails.push(Trail { ends, unit: proven(first_proven(attempts))? });
    }
    Ok(trails)
}

/// The objects at rest and the spaceships that `trails` gain in one of the `parts` of the model's period.
///
/// There is no census of a wick, nor in a tube.
pub(super) fn gains(stepper: &mut Stepper, trails: &[Trail], parts: u64) -> Attempt<(Census, Census)> {
    require(stepper.rule.grid() == Grid::PLANE)?;
    let units: Option<Vec<&[Group]>> = trails.iter().map(|trail| trail.unit.as_deref()).collect();
    let all = census_of(stepper, &units.ok_or(Halt::Unproven)?.concat())?;
    require(all.iter().all(|(_, count)| count % parts == 0))?;
    let (moving, resting): (Vec<_>, Vec<_>) =
        all.iter().map(|(code, count)| (code, count / parts)).partition(|(code, _)| code.starts_with("xq"));
    Ok((Census::from_counts(&stepper.rule, resting), Census::from_counts(&stepper.rule, moving)))
}

fn census_of(stepper: &mut Stepper, groups: &[Group]) -> Attempt<Census> {
    let parts = Catalogue::default().objects(stepper, groups)?;
    Ok(Census::of(&stepper.rule, &parts))
}

/// `copies` of `unit` in a row.
fn row_of(stepper: &mut Stepper, unit: &[Cell], spacing: Cell, copies: i64) -> Attempt<Vec<Cell>> {
    stepper.meter.fit(unit.len() * copies as usize * CUTTING_BYTES_PER_CELL)?;
    Ok(sorted((0..copies).flat_map(|n| unit.iter().map(move |&cell| moved(cell, spacing, n)))))
}

/// The groups of `cells`, if they are ash.
fn as_ash(stepper: &mut Stepper, cells: &[Cell], horizon: u64) -> Attempt<Vec<Group>> {
    stepper.within(STEPS_PER_TRY + PASSES_PER_TRY * cells.len() as u64 * horizon, |stepper| {
        let ash = Ash::separate(stepper, cells, horizon)?;
        require(ash.next_clash(stepper)?.is_none())?;
        Ok(ash.groups)
    })
}

/// The groups of `unit`, if an endless row of its copies has just the objects of each.
fn separate_objects(
    stepper: &mut Stepper,
    unit: &[Cell],
    spacing: Cell,
    horizon: u64,
) -> Attempt<Vec<Group>> {
    let groups = as_ash(stepper, &sorted(unit.iter().copied()), horizon)?;
    // Moving a group by whole spacings leaves the endless row as it is, so all are brought abreast of the first.
    let mut abreast = Vec::new();
    for group in &groups {
        let ahead = dot(moved(group.origin, groups[0].origin, -1), spacing).div_euclid(dot(spacing, spacing));
        abreast.extend(group.cells_at(0).map(|cell| moved(cell, spacing, -ahead as i64)));
    }
    // The origins of two groups in contact are then less than three sides apart, so this row has every such pair.
    let side = groups.iter().map(|group| group.hull().longer_side() as i64 + 1).max().unwrap_or(0);
    let copies = 3 + 3 * side / distance(spacing, (0, 0));
    let row = row_of(stepper, &abreast, spacing, copies)?;
    let in_a_row = as_ash(stepper, &row, horizon)?;
    if stepper.rule.grid() == Grid::PLANE {
        let (one, many) = (census_of(stepper, &groups)?, census_of(stepper, &in_a_row)?);
        require(many.iter().eq(one.iter().map(|(code, count)| (code, count * copies as u64))))?;
    } else {
        // A tube has no census, so there the copies must be out of contact.
        let pieces = |cells: &[Cell]| -> Attempt<usize> {
            Ok(clusters(cells, &stepper.meter)?.group((0..cells.len()).map(|index| (index, ()))).len())
        };
        require(pieces(&row)? == copies as usize * pieces(&sorted(abreast))?)?;
    }
    Ok(groups)
}

/// A unit made of groups of cells that stay out of contact with the rest of the trail for `horizon` generations.
fn unit_from_the_middle(
    stepper: &mut Stepper,
    unit: &[Cell],
    spacing: Cell,
    horizon: u64,
) -> Attempt<Vec<Cell>> {
    // Units are counted along the axis on which the trail advances further.
    let along = |cell: Cell| if spacing.0.abs() >= spacing.1.abs() { cell.0 } else { cell.1 };
    let number = |cell: Cell| {
        ((along(cell) - along(unit[0])) * along(spacing).signum()).div_euclid(along(spacing).abs())
    };
    let slice: Vec<Cell> = unit.iter().map(|&cell| moved(cell, spacing, -number(cell))).collect();

    // The cut ends of the row decay, but that cannot reach the middle in time.
    let margin = 1 + (GUESSING_REACH + horizon as i64) / along(spacing).abs();
    let row = row_of(stepper, &slice, spacing, 2 * margin + 1)?;
    let groups = by_envelope(stepper, &row, horizon)?;
    let begins_in_the_middle =
        |group: &Vec<Cell>| group.iter().map(|&cell| number(cell)).min() == Some(margin);
    let middle: Vec<Cell> = groups.into_iter().filter(begins_in_the_middle).flatten().collect();
    require(middle.len() == unit.len())?;
    Ok(middle)
}
