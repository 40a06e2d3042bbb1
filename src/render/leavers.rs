//! Finding the spaceships that have left a pattern. A window that held them would shrink the rest to a dot.
//!
//! This only frames a picture, so unlike a verdict of the analysis it proves nothing.

use super::region::{Region, subtract};
use crate::{
    analysis::{self, PatternKind},
    base::{Cell, FastMap, Rect, Result},
    cell_set::CellSet,
    universe::Universe,
};

/// A pattern whose sides are at most this long is always shown whole.
const SMALL_PATTERN: u128 = 128;
/// No more cells than this are sorted into objects.
const MOST_CELLS: u64 = 100_000;
/// If more than one cell in this many is alive, there is no empty space to cut away. Ash has one in about 35.
const LEAST_SQUARE_PER_CELL: f64 = 64.0;
/// Cells that are at most this far apart belong to one object.
const OBJECT_GAP: u64 = 4;
/// The most cells and the longest period of a spaceship that is noticed.
const LARGEST_SHIP: usize = 100;
const LONGEST_PERIOD: u64 = 64;

/// How far from the cells that stay a spaceship still counts as near.
pub(super) fn reach(stays: Rect) -> i64 {
    (stays.longer_side() / 2).clamp(32, i64::MAX as u128) as i64
}

/// The box around all cells but the spaceships that are far off and flying away. `all` is the box with them.
pub(super) fn without_leavers(universe: &Universe, all: Rect) -> Result<Rect> {
    let most = MOST_CELLS.min(((all.longer_side() as f64).powi(2) / LEAST_SQUARE_PER_CELL) as u64);
    if all.longer_side() <= SMALL_PATTERN || universe.rule().area().is_some() || universe.population() > most
    {
        return Ok(all);
    }
    let (mut stays, mut ships) = (None::<Rect>, Vec::new());
    let mut courses: FastMap<CellSet, Option<Cell>> = FastMap::default();
    for object in universe.cells_in(Rect::ALL)?.components(OBJECT_GAP) {
        let Some(area) = object.bounds().filter(|&area| stays.is_none_or(|stays| !stays.covers(area))) else {
            continue;
        };
        let shape = object.normalized()?;
        let course = courses.get(&shape).map_or_else(|| course(universe, &shape), |&known| Ok(known))?;
        courses.insert(shape, course);
        match course {
            Some(course) => ships.push((area, course)),
            None => stays = Some(stays.map_or(area, |stays| stays.union(area))),
        }
    }
    let Some(mut frame) = stays else { return Ok(all) };
    // The frame grows to take in each near ship, from the middle outwards. So the stream of a gun is shown whole.
    let (middle, reach) = (Region::from(frame).centre(), reach(frame));
    ships.sort_by_key(|&(area, _)| {
        subtract(Region::from(area).centre(), middle).map(i128::abs).into_iter().max()
    });
    for (area, (dx, dy)) in ships {
        let near = frame.grown(reach);
        let has_left_across = dx > 0 && area.left() > near.right() || dx < 0 && area.right() < near.left();
        let has_left_down = dy > 0 && area.top() > near.bottom() || dy < 0 && area.bottom() < near.top();
        if !has_left_across && !has_left_down {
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
