//! Checking that no region of a model ever comes near anything but its own trails.
//!
//! A region is its members and the nearer half of each of its tracks. Every such piece is a line segment whose
//! ends move evenly from lap to lap. Two pieces stay apart for ever exactly if, along some axis, one is ahead
//! of the other now and no slower. All coordinates are doubled here, so that the middle of a track is a whole
//! number.

use std::collections::BTreeMap;

use super::model::{LAPS, Model};
use crate::{
    analysis::lists::{Attempt, Stepper, Velocity, along_open_axes, dot, moved},
    base::Cell,
    rule::Grid,
};

/// The last lap that has been compared with the real board. The argument needs the distance from there on.
const FIRST_LAP: i64 = LAPS as i64 - 1;

type Segment = [Cell; 2];

/// Segments whose ends move alike.
struct Bundle {
    /// How far the two ends move in a lap.
    shifts: [Cell; 2],
    segments: Vec<Segment>,
}

/// Bundles by the regions of their two ends. Members are segments of length 0, with the same region twice.
type Bundles = BTreeMap<[usize; 2], Bundle>;

/// The pieces of some models of one board.
pub(super) struct Layout {
    /// Each belongs to the region at its first end.
    halves: Bundles,
    wholes: Bundles,
}

impl Layout {
    /// On a tube only the position along it counts, so that its seam plays no part.
    pub(super) fn of(grid: Grid, models: &[&Model]) -> Self {
        let (mut halves, mut wholes) = (Bundles::new(), Bundles::new());
        let sum = |a: Cell, b: Cell| along_open_axes(grid, moved(a, b, 1));
        let add = |bundles: &mut Bundles, regions, shifts, segment| {
            bundles.entry(regions).or_insert(Bundle { shifts, segments: Vec::new() }).segments.push(segment);
        };
        for model in models {
            for &member in &model.members {
                let (cell, shift) = (model.place(member, FIRST_LAP), model.shifts[member.1]);
                for bundles in [&mut halves, &mut wholes] {
                    add(bundles, [member.1; 2], [sum(shift, shift); 2], [sum(cell, cell); 2]);
                }
            }
            for track in &model.tracks {
                let [a, b] = track.ends.map(|(_, region)| region);
                let [first, last] = track.ends.map(|end| model.place(end, FIRST_LAP));
                let [u, v] = [a, b].map(|region| model.shifts[region]);
                add(&mut wholes, [a, b], [sum(u, u), sum(v, v)], [sum(first, first), sum(last, last)]);
                // Each half reaches half a spacing past the middle, so that it also covers the same half in the next lap.
                let past_middle = |way| moved(sum(first, last), track.spacing, way);
                add(&mut halves, [a, b], [sum(u, u), sum(u, v)], [sum(first, first), past_middle(1)]);
                add(&mut halves, [b, a], [sum(v, v), sum(u, v)], [sum(last, last), past_middle(-1)]);
            }
        }
        Self { halves, wholes }
    }

    /// Whether each region is for ever more than `distance` rows or columns from the members of the others, and
    /// from the tracks that do not end in it.
    pub(super) fn is_apart(&mut self, stepper: &mut Stepper, distance: i64) -> Attempt<bool> {
        for ([region, _], ours) in &mut self.halves {
            for (_, theirs) in self.wholes.iter_mut().filter(|(ends, _)| !ends.contains(region)) {
                let axes = parting_axes(ours.shifts, theirs.shifts);
                if !apart(stepper, &mut ours.segments, &mut theirs.segments, &axes, 2 * distance)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The axes along which ends that move by `ours` never fall back behind ends that move by `theirs`.
///
/// If any axis parts two segments, then one does that is square to the grid, to a segment, or to the motion of
/// one end against another.
fn parting_axes(ours: [Cell; 2], theirs: [Cell; 2]) -> Vec<Cell> {
    let motions: Vec<Cell> = ours.iter().flat_map(|&u| theirs.map(|v| moved(u, v, -1))).collect();
    let sides = [(1, 0), (0, 1), moved(ours[0], ours[1], -1), moved(theirs[0], theirs[1], -1)];
    let directions = sides.iter().chain(&motions).filter(|&&direction| direction != (0, 0));
    let mut axes: Vec<Cell> = directions
        .map(|&direction| Velocity::new(direction, 0).shift)
        .flat_map(|(x, y)| [(-y, x), (y, -x)])
        .filter(|&axis| motions.iter().all(|&motion| dot(axis, motion) >= 0))
        .collect();
    axes.sort_unstable();
    axes.dedup();
    axes
}

/// Whether each of `ours` is more than `distance` ahead of each of `theirs`, along one of `axes`.
///
/// If one axis does not serve for all, the larger side is cut in two where it is widest.
fn apart(
    stepper: &mut Stepper,
    ours: &mut [Segment],
    theirs: &mut [Segment],
    axes: &[Cell],
    distance: i64,
) -> Attempt<bool> {
    stepper.spend((ours.len() + theirs.len()) * axes.len() / 8)?;
    let length = |axis: Cell| i128::from(axis.0.abs() + axis.1.abs());
    let span = |ends: &mut dyn Iterator<Item = &Cell>, axis: Cell| {
        ends.map(|&end| dot(axis, end))
            .fold((i128::MAX, i128::MIN), |(low, high), at| (low.min(at), high.max(at)))
    };
    let lead = |axis| span(&mut ours.iter().flatten(), axis).0 - span(&mut theirs.iter().flatten(), axis).1;
    if axes.iter().any(|&axis| lead(axis) > i128::from(distance) * length(axis)) {
        return Ok(true);
    }
    let cuts_ours = ours.len() >= theirs.len();
    let (larger, smaller) = if cuts_ours { (ours, theirs) } else { (theirs, ours) };
    let width = |&&axis: &&Cell| {
        let (low, high) = span(&mut larger.iter().map(|segment| &segment[0]), axis);
        (high - low) / length(axis)
    };
    let Some(&widest) = axes.iter().max_by_key(width).filter(|_| larger.len() > 1) else { return Ok(false) };
    let middle = larger.len() / 2;
    larger.select_nth_unstable_by_key(middle, |segment| dot(widest, segment[0]));
    let (first, second) = larger.split_at_mut(middle);
    for half in [first, second] {
        let (ours, theirs) = if cuts_ours { (half, &mut *smaller) } else { (&mut *smaller, half) };
        if !apart(stepper, ours, theirs, axes, distance)? {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::lists::*;

    /// The greatest distance that a cell at the origin is proven to keep from one at `start` that moves by `shift`.
    fn distance_kept(start: Cell, shift: Cell) -> Option<i64> {
        let stepper = &mut for_life();
        let laps = [0, 1, 2].map(|lap| sorted([(0, 0), moved(start, shift, lap)]));
        let model = proven(Model::fit(stepper, &[(0, 0), shift], &laps)).unwrap().unwrap();
        let mut layout = Layout::of(Grid::PLANE, &[&model]);
        (0..200).take_while(|&distance| proven(layout.is_apart(stepper, distance)).unwrap().unwrap()).last()
    }

    #[test]
    fn regions_are_apart_by_just_less_than_their_nearest_approach() {
        for (x, y) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let kept = |start: Cell, shift: Cell| {
                distance_kept((x * start.0, y * start.1), (x * shift.0, y * shift.1))
            };
            assert_eq!(kept((20, 0), (3, 0)), Some(25), "leaving, from the last lap that was compared");
            assert_eq!(kept((100, 9), (-1, 0)), Some(8), "passing along a row");
            assert_eq!(kept((100, 120), (-1, -1)), Some(9), "passing along a diagonal");
            assert_eq!(kept((100, 50), (-2, -1)), None, "on course to collide");
        }
    }
}
