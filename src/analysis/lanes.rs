//! Finding the few objects of a large fleet that a ship can ever meet.

use std::ops::RangeInclusive;

use super::{
    cells::{CONTACT, along_open_axes, grown},
    orbit::{Object, Velocity},
};
use crate::{
    geometry::{Cell, Rect},
    rule::Grid,
};

/// Up to this many objects are looked at one by one.
const FEW: usize = 32;

/// The direction of the lanes for objects that keep their distance. Any would be right, and few fleets line up
/// along this one.
const ANY_DIRECTION: Cell = (5, 8);

/// Objects of one velocity, sorted by the *lanes* on which ships of another velocity pass them.
pub(super) struct Lanes<'a> {
    grid: Grid,
    /// How the ships move against the objects.
    direction: Cell,
    root: Part<'a>,
}

enum Part<'a> {
    Few(Vec<&'a Object>),
    /// Two halves, with the box and the lanes that they cover together.
    Many(Box<[Part<'a>; 2]>, (Rect, Velocity), RangeInclusive<i128>),
}

impl<'a> Lanes<'a> {
    /// Sorts a `fleet` for ships that have `velocity`.
    pub(super) fn new(grid: Grid, fleet: &'a [Object], velocity: Velocity) -> Self {
        let (u, v) = (velocity, fleet[0].orbit.velocity);
        let direction = (u.shift.0 * v.time - v.shift.0 * u.time, u.shift.1 * v.time - v.shift.1 * u.time);
        let direction = if direction == (0, 0) { ANY_DIRECTION } else { direction };
        let mut lanes = Self { grid, direction, root: Part::Few(Vec::new()) };
        let mut objects: Vec<&Object> = fleet.iter().collect();
        if objects.len() > FEW {
            objects.sort_by_cached_key(|object| *lanes.covered_by(object.hull()).start());
        }
        lanes.root = lanes.part(objects);
        lanes
    }

    fn part(&self, mut objects: Vec<&'a Object>) -> Part<'a> {
        if objects.len() <= FEW {
            return Part::Few(objects);
        }
        let hulls = || objects.iter().map(|object| object.hull());
        let widen = |a: RangeInclusive<i128>, b: RangeInclusive<i128>| {
            *a.start().min(b.start())..=*a.end().max(b.end())
        };
        let lanes = hulls().map(|hull| self.covered_by(hull)).fold(self.covered_by(objects[0].hull()), widen);
        let drift = (hulls().fold(objects[0].hull(), Rect::union), objects[0].orbit.velocity);
        let second = objects.split_off(objects.len() / 2);
        objects.shrink_to_fit();
        Part::Many(Box::new([self.part(objects), self.part(second)]), drift, lanes)
    }

    fn covered_by(&self, area: Rect) -> RangeInclusive<i128> {
        let (dx, dy) = (i128::from(self.direction.0), i128::from(self.direction.1));
        let lane = |corner: Cell| {
            let (x, y) = along_open_axes(self.grid, corner);
            i128::from(x) * dy - i128::from(y) * dx
        };
        let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
        let [a, b, c, d] = [(left, top), (right, top), (left, bottom), (right, bottom)].map(lane);
        a.min(b).min(c).min(d)..=a.max(b).max(c).max(d)
    }

    /// Adds each object that `ship` meets to `found`, with the times of [`meeting`]. Returns how many boxes it took.
    pub(super) fn meetings(
        &self,
        ship: &Object,
        sign: i64,
        span: i128,
        found: &mut Vec<(RangeInclusive<i128>, &'a Object)>,
    ) -> usize {
        self.search(&self.root, ship, (sign, span), found)
    }

    fn search(
        &self,
        part: &Part<'a>,
        ship: &Object,
        (sign, span): (i64, i128),
        found: &mut Vec<(RangeInclusive<i128>, &'a Object)>,
    ) -> usize {
        match part {
            Part::Few(objects) => {
                found.extend(
                    objects
                        .iter()
                        .filter_map(|&other| Some((meeting(self.grid, ship, other, sign, span)?, other))),
                );
                objects.len()
            }
            Part::Many(halves, drift, lanes) => {
                let own = self.covered_by(grown(ship.hull(), CONTACT));
                let may_meet = own.start() <= lanes.end()
                    && lanes.start() <= own.end()
                    && boxes_meeting(self.grid, (ship.hull(), ship.orbit.velocity), *drift, sign, span)
                        .is_some();
                let halves = halves.iter().filter(|_| may_meet);
                1 + halves.map(|half| self.search(half, ship, (sign, span), found)).sum::<usize>()
            }
        }
    }
}

/// How many generations away, in the direction `sign` and up to `span`, the hulls of two objects are in contact.
pub(super) fn meeting(
    grid: Grid,
    a: &Object,
    b: &Object,
    sign: i64,
    span: i128,
) -> Option<RangeInclusive<i128>> {
    boxes_meeting(grid, (a.hull(), a.orbit.velocity), (b.hull(), b.orbit.velocity), sign, span)
}

fn boxes_meeting(
    grid: Grid,
    (a, u): (Rect, Velocity),
    (b, v): (Rect, Velocity),
    sign: i64,
    span: i128,
) -> Option<RangeInclusive<i128>> {
    let b = grown(b, CONTACT);
    let axes = [
        (grid.width(), u.shift.0, v.shift.0, b.left() - a.right(), b.right() - a.left()),
        (grid.height(), u.shift.1, v.shift.1, b.top() - a.bottom(), b.bottom() - a.top()),
    ];
    let scale = i128::from(u.time) * i128::from(v.time);
    let (mut first, mut last) = (0, span);
    for (_, du, dv, near, far) in axes.into_iter().filter(|axis| axis.0 == 0) {
        // They are in contact along this axis while near ≤ speed × time ≤ far, all multiplied by `scale`.
        let speed =
            (i128::from(du) * i128::from(v.time) - i128::from(dv) * i128::from(u.time)) * i128::from(sign);
        let (near, far) = if speed < 0 { (-far, -near) } else { (near, far) };
        let (speed, near, far) = (speed.abs(), i128::from(near) * scale, i128::from(far) * scale);
        if far < 0 || near > speed.saturating_mul(last) {
            return None;
        }
        if speed != 0 {
            first = first.max((near + speed - 1).div_euclid(speed));
            last = last.min(far / speed);
        }
    }
    (first <= last).then_some(first..=last)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::{allowance::proven, cells::sorted, orbit::Orbit, stepper::Stepper},
        cell_set::{CellSet, Symmetry},
        universe::Universe,
    };

    #[test]
    fn the_lanes_lose_no_object_that_a_ship_meets() {
        let universe = Universe::new();
        let mut stepper = Stepper::new(&universe);
        let mut object = |rle: &str, symmetry| {
            let cells = sorted(rle.parse::<CellSet>().unwrap().transformed(symmetry).unwrap());
            let orbit = proven(Orbit::find(stepper.unbounded(), cells, 4)).unwrap().unwrap();
            Object { orbit: orbit.into(), origin: (0, 0) }
        };
        let (glider, light) = ("bo$2bo$3o!", "bo2bo$o$o3bo$4o!");
        let places: Vec<Cell> = (0..2000).map(|n| (n * 7919 % 1009 - 500, n * 104_729 % 997 - 500)).collect();
        let mut met = 0;
        for (kind, symmetry) in
            ["2o$2o!", glider, light].into_iter().flat_map(|kind| Symmetry::ALL.map(|s| (kind, s)))
        {
            let member = object(kind, Symmetry::Identity);
            let fleet: Vec<Object> =
                places.iter().map(|&origin| Object { origin, ..member.clone() }).collect();
            for ship in [object(glider, symmetry), object(light, symmetry)] {
                let (lanes, mut found) = (Lanes::new(Grid::PLANE, &fleet, ship.orbit.velocity), Vec::new());
                lanes.meetings(&ship, 1, i128::MAX, &mut found);
                let meets = |other: &&Object| meeting(Grid::PLANE, &ship, other, 1, i128::MAX).is_some();
                let expected = sorted(fleet.iter().filter(meets).map(|other| other.origin));
                assert_eq!(
                    sorted(found.iter().map(|(_, other)| other.origin)),
                    expected,
                    "{kind} {symmetry}"
                );
                met += expected.len();
            }
        }
        assert!(met > 200, "{met}");
    }
}
