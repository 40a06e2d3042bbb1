//! The objects of a bounded grid's cycle, laid out on the plane.
//!
//! Apgcodes describe objects of the plane. So the cycle is cut into pieces that lie apart, each piece is joined up across
//! the seams, and it is run alone on the plane. The pieces have a census if together they do just what the board does.

use super::groups::periodic_groups;
use crate::{
    analysis::lists::{Attempt, CONTACT, Group, Orbit, Stepper, first_proven, require, shifted, sorted},
    base::{Cell, FastMap},
    rule::Grid,
};

/// What a cell takes in a table that doubles as it grows, and in the list of its piece.
const BYTES_PER_CELL: usize = 160;

/// The groups that go through `orbit`, which lies on `grid`. The `stepper` is one for the plane.
pub(super) fn unrolled(stepper: &mut Stepper, grid: Grid, orbit: &Orbit) -> Attempt<Vec<Group>> {
    // A chain of objects in contact may reach round the board. They can still be counted if each lives by itself.
    let reaches = if grid.wraps() { &[CONTACT, 1][..] } else { &[CONTACT] };
    let cut = first_proven(reaches.iter().map(|&reach| pieces(stepper, grid, orbit, reach)))?;
    let mut groups = Vec::new();
    for piece in cut {
        groups.extend(periodic_groups(stepper, &piece, orbit.period())?);
    }
    require(groups.iter().all(|group| group.orbit.velocity == orbit.velocity))?;
    let phases = orbit.phases.iter().map(|phase| (phase, (0, 0))).chain([(&orbit.phases[0], orbit.shift)]);
    for (time, (phase, shift)) in (0..).zip(phases) {
        stepper.spend(phase.len())?;
        let cells = groups.iter().flat_map(|group| group.cells_at(time));
        let folded: Option<Vec<Cell>> = cells.map(|cell| grid.fold(cell)).collect();
        require(folded.is_some_and(|cells| sorted(cells).into_iter().eq(shifted(phase, shift))))?;
    }
    Ok(groups)
}

/// The first phase of `orbit` in pieces, each in one part on the plane. Cells of any phases that are at most `reach`
/// apart belong to one piece. It fails if a piece reaches round the board and meets itself.
fn pieces(stepper: &Stepper, grid: Grid, orbit: &Orbit, reach: i64) -> Attempt<Vec<Vec<Cell>>> {
    // For each cell of the board that is ever alive, its place on the plane once it has been reached.
    let mut places: FastMap<Cell, Option<Cell>> = FastMap::default();
    for phase in &orbit.phases {
        stepper.meter.fit((places.len() + phase.len()) * BYTES_PER_CELL)?;
        places.extend(phase.iter().map(|&cell| (cell, None)));
    }
    let (first_phase, mut pieces) = (&orbit.phases[0], Vec::new());
    for &seed in first_phase {
        if places[&seed].is_some() {
            continue;
        }
        places.insert(seed, Some(seed));
        let (mut piece, mut waiting) = (Vec::new(), vec![(seed, seed)]);
        while let Some((on_board, (x, y))) = waiting.pop() {
            stepper.spend(8)?;
            piece.extend(first_phase.binary_search(&on_board).ok().map(|_| (x, y)));
            for near in (x - reach..=x + reach).flat_map(|x| (y - reach..=y + reach).map(move |y| (x, y))) {
                let Some(on_board) = grid.fold(near) else { continue };
                let Some(place) = places.get_mut(&on_board) else { continue };
                waiting.extend(place.is_none().then_some((on_board, near)));
                require(*place.get_or_insert(near) == near)?;
            }
        }
        pieces.push(sorted(piece));
    }
    Ok(pieces)
}
