//! Finding the few groups of a large fleet that a ship can ever meet.

use std::ops::RangeInclusive;

use crate::{
    analysis::lists::{CONTACT, Group, Velocity, along_open_axes, common_period, dot, moved},
    base::{Cell, Rect},
    rule::Grid,
};

/// Up to this many groups are looked at one by one.
const FEW: usize = 32;

/// Ships are not sorted into tracks if they and the crowd take longer than this to be in the same phase again.
const LONGEST_LAP: u64 = 1 << 20;

/// The direction of the lanes for groups that keep their distance. Any would be right, and few fleets line up
/// along this one.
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

/// Where a ship is on its *track*: the places that it takes, seen from another fleet, whenever both are in the same phase.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TrackPlace<'a> {
    /// The ship's shape and phase, and the place of the track that is nearest to the origin.
    track: (&'a [Cell], i64, Cell),
    /// The generations until the ship is at that place, which may be negative.
    time: i128,
}

impl TrackPlace<'_> {
    /// The generations until a ship here is where the `leader` is now, if both are on one track.
    pub(super) fn lag_behind(self, leader: Self) -> Option<i128> {
        (self.track == leader.track).then_some(self.time - leader.time)
    }
}

/// The ships of `fleet`, track by track through `crowd`, and on each the foremost in the direction of time `sign` first.
///
/// A small crowd is not worth the sorting. The ships then keep their order, and have no places.
pub(super) fn in_single_file<'a>(
    fleet: &'a [Group],
    crowd: &[Group],
    sign: i64,
) -> Vec<(Option<TrackPlace<'a>>, &'a Group)> {
    let periods = || fleet.iter().chain(crowd).map(|group| group.orbit.period());
    let lap =
        (crowd.len() > FEW).then(|| common_period(periods())).flatten().filter(|&lap| lap <= LONGEST_LAP);
    let place = |ship: &'a Group| {
        let lap = lap? as i64;
        let shift =
            |group: &Group| moved((0, 0), group.orbit.shift, sign * lap / group.orbit.period() as i64);
        let step = moved(shift(ship), shift(&crowd[0]), -1);
        let laps = -dot(ship.origin, step).div_euclid(dot(step, step));
        let track = (ship.orbit.phases[0].as_slice(), ship.phase, moved(ship.origin, step, laps as i64));
        Some(TrackPlace { track, time: laps * i128::from(lap) })
    };
    let mut ships: Vec<_> = fleet.iter().map(|ship| (place(ship), ship)).collect();
    ships.sort_by_key(|&(place, _)| place);
    ships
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
