//! Telling what stays from the spaceships that have left it, which would shrink it to a dot.
//!
//! This only frames a picture, so unlike a verdict of the analysis it proves nothing.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::region::{Region, subtract};
use crate::{
    analysis::{self, PatternKind},
    base::{Cell, Rect, Result},
    cell_set::CellSet,
    universe::Universe,
};

/// A pattern with no longer side than this is large enough on any screen.
const SMALL_PATTERN: i128 = 128;
/// No more cells than this are sorted into objects.
const MOST_CELLS: u64 = 100_000;
/// Ash has a live cell in about 35, so a square with more than one in this many has no empty space to cut away.
const LEAST_SQUARE_PER_CELL: f64 = 64.0;
/// Cells that are at most this far apart belong to one object.
const OBJECT_GAP: u64 = 4;
/// The most cells and the longest period of a spaceship that is noticed.
const LARGEST_SHIP: usize = 100;
const LONGEST_PERIOD: u64 = 64;
/// A spaceship is near if the gap is at most half the side of what stays, or at most this.
const NEAR: i128 = 32;

/// The box around all cells but the spaceships that are far off and flying away. `all` is the box with them.
pub(super) fn without_leavers(universe: &Universe, all: Region) -> Result<Region> {
    let most = MOST_CELLS.min(((all.longer_side() as f64).powi(2) / LEAST_SQUARE_PER_CELL) as u64);
    if all.longer_side() <= SMALL_PATTERN || universe.rule().area().is_some() || universe.population() > most
    {
        return Ok(all);
    }
    let (mut stays, mut ships) = (None::<Region>, Vec::new());
    let mut courses: HashMap<CellSet, Option<Cell>, FxBuildHasher> = HashMap::default();
    for object in universe.cells_in(Rect::ALL)?.components(OBJECT_GAP) {
        let is_outside = |area: &Region| stays.is_none_or(|stays| stays.union(*area) != stays);
        let Some(area) = object.bounds().map(Region::from).filter(is_outside) else { continue };
        let shape = object.normalized()?;
        let course = courses.get(&shape).map_or_else(|| course(universe, &shape), |&known| Ok(known))?;
        courses.insert(shape, course);
        match course {
            Some((dx, dy)) => ships.push((area, [dx, dy])),
            None => stays = Some(stays.map_or(area, |stays| stays.union(area))),
        }
    }
    let Some(mut frame) = stays else { return Ok(all) };
    // The frame grows to take in each near ship, from the middle outwards. So the stream of a gun is shown whole.
    let (middle, near) = (frame.centre(), NEAR.max(frame.longer_side() / 2));
    ships.sort_by_key(|(area, _)| subtract(area.centre(), middle).map(i128::abs).into_iter().max());
    for (area, course) in ships {
        let has_left = |axis: usize| {
            course[axis] > 0 && area.min[axis] > frame.max[axis] + near
                || course[axis] < 0 && area.max[axis] < frame.min[axis] - near
        };
        if !(0..2).any(has_left) {
            frame = frame.union(area);
        }
    }
    Ok(frame)
}

/// How far `object` moves in a period, if on its own it is a spaceship.
fn course(universe: &Universe, object: &CellSet) -> Result<Option<Cell>> {
    if object.len() > LARGEST_SHIP {
        return Ok(None);
    }
    let alone = universe.core.on_the_plane_with(object, &universe.budget)?;
    let analysis = analysis::analyze(&alone, Some(LONGEST_PERIOD), &universe.budget)?;
    Ok(analysis.displacement().filter(|_| analysis.kind() == PatternKind::Spaceship))
}
