//! Finding the few groups of a large fleet that a ship can ever meet.

use std::ops::RangeInclusive;

use crate::{
    analysis::lists::{CONTACT, Group, Velocity, along_open_axes, dot, moved},
    base::{Cell, Rect, common_period},
    rule::Grid,
};

/// Up to this many groups are looked at one by one.
const FEW: usize = 32;

/// Ships are not sorted into tracks if they and the crowd take longer than this to be in the same phase again.
const LONGEST_LAP: u64 = 1 << 20;

/// Groups of the same velocity have no lanes of their own, so they are sorted across this direction. Any direction
/// would be right. This one is chosen because few fleets line up along it.
const ANY_DIRECTION: Cell = (5, 8);

/// Groups of one velocity, sorted by the *lanes* on which ships of another velocity pass them.
pub(crate) struct Lanes<'a> {
    grid: Grid,
    /// How the ships move against the groups.
    direction: Cell,
    root: Branch<'a>,
}

enum Branch<'a> {
    Few(Vec<&'a Group>),
    /// Two halves, with the box and the lanes that they cover together.
    Many(Box<[Branch<'a>; 2]>, Drift, RangeInclusive<i128>),
}

impl<'a> Lanes<'a> {
    /// Sorts a `fleet` for ships that have `velocity`.
    pub(crate) fn new(grid: Grid, fleet: &'a [Group], velocity: Velocity) -> Self {
        let (u, v) = (velocity, fleet[0].orbit.velocity);
        let direction = (u.shift.0 * v.time - v.shift.0 * u.time, u.shift.1 * v.time - v.shift.1 * u.time);
        let direction = if direction == (0, 0) { ANY_DIRECTION } else { direction };
        let mut lanes = Self { grid, direction, root: Branch::Few(Vec::new()) };
        let mut groups: Vec<&Group> = fleet.iter().collect();
        if groups.len() > FEW {
            groups.sort_by_cached_key(|group| *lanes.covered_by(group.hull()).start());
        }
        lanes.root = lanes.branch(groups);
        lanes
    }

    fn branch(&self, mut groups: Vec<&'a Group>) -> Branch<'a> {
        if groups.len() <= FEW {
            return Branch::Few(groups);
        }
        let hulls = || groups.iter().map(|group| group.hull());
        let widen = |a: RangeInclusive<i128>, b: RangeInclusive<i128>| {
            *a.start().min(b.start())..=*a.end().max(b.end())
        };
        let lanes = hulls().map(|hull| self.covered_by(hull)).fold(self.covered_by(groups[0].hull()), widen);
        let all = (hulls().fold(groups[0].hull(), Rect::union), groups[0].orbit.velocity);
        let second = groups.split_off(groups.len() / 2);
        groups.shrink_to_fit();
        Branch::Many(Box::new([self.branch(groups), self.branch(second)]), all, lanes)
    }

    fn covered_by(&self, area: Rect) -> RangeInclusive<i128> {
        let lane = |corner| dot(along_open_axes(self.grid, corner), (self.direction.1, -self.direction.0));
        let (left, top, right, bottom) = (area.left(), area.top(), area.right(), area.bottom());
        let [a, b, c, d] = [(left, top), (right, top), (left, bottom), (right, bottom)].map(lane);
        a.min(b).min(c).min(d)..=a.max(b).max(c).max(d)
    }

    /// Adds each group that `ship` meets to `found`, with the times of [`meeting`]. Returns how many boxes it took.
    pub(crate) fn meetings(
        &self,
        ship: &Group,
        sign: i64,
        span: i128,
        found: &mut Vec<(RangeInclusive<i128>, &'a Group)>,
    ) -> usize {
        let own = self.covered_by(ship.hull().grown(CONTACT));
        let (mut branches, mut boxes) = (vec![&self.root], 0);
        while let Some(branch) = branches.pop() {
            match branch {
                Branch::Few(groups) => {
                    boxes += groups.len();
                    let met =
                        |&other| Some((meeting(self.grid, drift(ship), drift(other), sign, span)?, other));
                    found.extend(groups.iter().filter_map(met));
                }
                Branch::Many(halves, theirs, lanes) => {
                    boxes += 1;
                    let shares_a_lane = own.start() <= lanes.end() && lanes.start() <= own.end();
                    if shares_a_lane && meeting(self.grid, drift(ship), *theirs, sign, span).is_some() {
                        branches.extend(halves.iter());
                    }
                }
            }
        }
        boxes
    }
}

/// The ships of `fleet`, sorted into single files as they pass through `crowd` in the direction of time `sign`.
///
/// A ship that follows the one before it comes with its *lag*: the generations until it is where that one is now, seen
/// from the crowd and with all phases the same. A small crowd is not worth the sorting, and then no ship has a lag.
pub(super) fn in_single_file<'a>(
    fleet: &'a [Group],
    crowd: &[Group],
    sign: i64,
) -> Vec<(&'a Group, Option<i128>)> {
    let periods = || fleet.iter().chain(crowd).map(|group| group.orbit.period());
    let lap =
        (crowd.len() > FEW).then(|| common_period(periods())).flatten().filter(|&lap| lap <= LONGEST_LAP);
    let Some(lap) = lap.map(|lap| lap as i64) else { return fleet.iter().map(|ship| (ship, None)).collect() };
    // A track is a shape, a phase, and the place nearest to the origin that the ship takes after whole laps.
    let track_and_time = |ship: &'a Group| {
        let shift =
            |group: &Group| moved((0, 0), group.orbit.shift, sign * lap / group.orbit.period() as i64);
        let step = moved(shift(ship), shift(&crowd[0]), -1);
        let laps = -dot(ship.origin, step).div_euclid(dot(step, step));
        let track = (ship.orbit.phases[0].as_slice(), ship.phase, moved(ship.origin, step, laps as i64));
        (track, laps * i128::from(lap), ship)
    };
    let mut ships: Vec<_> = fleet.iter().map(track_and_time).collect();
    ships.sort_by_key(|&(track, time, _)| (track, time));
    let lags = ships.windows(2).map(|pair| (pair[0].0 == pair[1].0).then_some(pair[1].1 - pair[0].1));
    ships.iter().map(|ship| ship.2).zip([None].into_iter().chain(lags)).collect()
}

/// A box, and the velocity at which it drifts.
type Drift = (Rect, Velocity);

pub(crate) fn drift(group: &Group) -> Drift {
    (group.hull(), group.orbit.velocity)
}

/// How many generations away, in the direction `sign` and up to `span`, two boxes are in contact.
pub(crate) fn meeting(
    grid: Grid,
    (a, u): Drift,
    (b, v): Drift,
    sign: i64,
    span: i128,
) -> Option<RangeInclusive<i128>> {
    let b = b.grown(CONTACT);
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
        analysis::lists::*,
        cell_set::{CellSet, Symmetry},
    };

    #[test]
    fn the_lanes_lose_no_object_that_a_ship_meets() {
        let stepper = &mut for_life();
        let mut group = |rle: &str, symmetry| {
            let cells = sorted(rle.parse::<CellSet>().unwrap().transformed(symmetry).unwrap());
            let orbit = proven(Orbit::find(stepper, cells, 4)).unwrap().unwrap();
            Group::new(orbit.into(), (0, 0))
        };
        let (glider, light) = ("bo$2bo$3o!", "bo2bo$o$o3bo$4o!");
        let places: Vec<Cell> = (0..2000).map(|n| (n * 7919 % 1009 - 500, n * 104_729 % 997 - 500)).collect();
        let mut met = 0;
        for (kind, symmetry) in
            ["2o$2o!", glider, light].into_iter().flat_map(|kind| Symmetry::ALL.map(|s| (kind, s)))
        {
            let member = group(kind, Symmetry::Identity);
            let fleet: Vec<Group> = places.iter().map(|&origin| Group { origin, ..member.clone() }).collect();
            for ship in [group(glider, symmetry), group(light, symmetry)] {
                let (lanes, mut found) = (Lanes::new(Grid::PLANE, &fleet, ship.orbit.velocity), Vec::new());
                lanes.meetings(&ship, 1, i128::MAX, &mut found);
                let meets =
                    |other: &&Group| meeting(Grid::PLANE, drift(&ship), drift(other), 1, i128::MAX).is_some();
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
