//! A board as periodic groups that each go their own way, and the times at which that stops being true.

use std::{cmp::Reverse, iter, ops::RangeInclusive};

use super::{
    groups::periodic_groups,
    lanes::{Lanes, in_single_file},
};
use crate::{
    analysis::lists::{Attempt, CONTACT, Group, Stepper, along_open_axes, require},
    base::{Cell, Rect, common_period},
    rule::Neighbourhood,
};

/// The furthest time that is looked at. No ship can carry a coordinate out of `i64` by then.
pub(crate) const END_OF_TIME: i64 = 1 << 60;

/// Groups of which no two with the same velocity are ever in contact.
pub(crate) struct Ash {
    /// Sorted by velocity.
    pub(crate) groups: Vec<Group>,
}

/// A board that is `ash` at generation `now`, which is the ash's time 0.
pub(crate) struct Outlook {
    pub(crate) ash: Ash,
    pub(crate) now: u64,
    /// The generations until its groups collide. If they never do, the board has settled.
    pub(crate) wait: Option<u64>,
}

impl Ash {
    pub(crate) fn new(mut groups: Vec<Group>) -> Self {
        groups.sort_by_key(|group| group.orbit.velocity);
        Self { groups }
    }

    /// Cuts `cells` into groups that stay out of contact for `horizon` generations, and recur within them.
    pub(crate) fn separate(stepper: &mut Stepper, cells: &[Cell], horizon: u64) -> Attempt<Self> {
        let ash = Self::new(periodic_groups(stepper, cells, horizon)?);
        // Groups at rest have shown every cell that they will ever use, so they stay apart. Two ships that fly together
        // are known to stay apart only once each phase of one has been seen beside each phase of the other.
        let grid = stepper.rule.grid();
        let seen = |period: Option<u64>| period.is_some_and(|period| period <= horizon);
        for fleet in ash.fleets().filter(|fleet| fleet[0].orbit.moves() && !seen(fleet_period(fleet))) {
            let (lanes, mut near) = (Lanes::new(grid, fleet, fleet[0].orbit.velocity), Vec::new());
            for a in fleet {
                stepper.spend(lanes.meetings(a, 1, 0, &mut near) / 4)?;
                require(
                    near.drain(..).all(|(_, b)| seen(common_period([a.orbit.period(), b.orbit.period()]))),
                )?;
            }
        }
        Ok(ash)
    }

    /// The groups of each velocity, rest included.
    pub(crate) fn fleets(&self) -> impl Iterator<Item = &[Group]> {
        self.groups.chunk_by(|a, b| a.orbit.velocity == b.orbit.velocity)
    }

    pub(crate) fn population_at(&self, time: i64) -> u64 {
        self.groups.iter().map(|group| group.population_at(time) as u64).sum()
    }

    pub(crate) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.groups.iter().flat_map(move |group| group.cells_at(time))
    }

    /// What becomes of this ash, which is the board at generation `now`.
    pub(crate) fn outlook(self, stepper: &mut Stepper, now: u64) -> Attempt<Outlook> {
        let wait = self.next_clash(stepper)?.map(i64::unsigned_abs);
        Ok(Outlook { ash: self, now, wait })
    }

    /// The first time at which groups interact, or `None` if they never do.
    pub(crate) fn next_clash(&self, stepper: &mut Stepper) -> Attempt<Option<i64>> {
        self.nearest_clash(stepper, 1, i128::MAX)
    }

    /// The last time, at most `span` generations ago, at which the groups would have interacted.
    pub(crate) fn last_clash(&self, stepper: &mut Stepper, span: i64) -> Attempt<Option<i64>> {
        self.nearest_clash(stepper, -1, span.into())
    }

    /// Looks up to `span` generations away, into the future if `sign` is 1 and into the past if it is -1.
    fn nearest_clash(&self, stepper: &mut Stepper, sign: i64, mut span: i128) -> Attempt<Option<i64>> {
        let mut nearest = None;
        for fleet in self.fleets().filter(|fleet| fleet[0].orbit.moves()) {
            let velocity = fleet[0].orbit.velocity;
            let mut others: Vec<_> =
                self.fleets().filter(|other| other[0].orbit.velocity != velocity).collect();
            others.sort_by_key(|other| Reverse(other.len()));
            let Some(&crowd) = others.first() else { continue };
            stepper.spend(self.groups.len() / 4)?;
            let lanes: Vec<Lanes> =
                others.iter().map(|other| Lanes::new(stepper.rule.grid(), other, velocity)).collect();
            let mut leader_met_only_the_crowd = false;
            for (ship, lag) in in_single_file(fleet, crowd, sign) {
                let mut meetings = Vec::new();
                let mut boxes: usize =
                    lanes[1..].iter().map(|lanes| lanes.meetings(ship, sign, span, &mut meetings)).sum();
                // Once it is where its leader is now, it does what that one did, only later.
                let lag = lag.filter(|_| leader_met_only_the_crowd && meetings.is_empty());
                leader_met_only_the_crowd = meetings.is_empty();
                boxes += lanes[0].meetings(ship, sign, lag.map_or(span, |lag| span.min(lag)), &mut meetings);
                stepper.spend(boxes / 4 + 2 * meetings.len())?;
                if let Some(away) = first_interaction(stepper, ship, meetings, sign)? {
                    (nearest, span) = (Some(away), away - 1);
                }
            }
        }
        require(nearest.is_none_or(|away| away <= END_OF_TIME.into()))?;
        Ok(nearest.map(|away| sign * away as i64))
    }
}

/// How many generations away `ship` first interacts with a group that it meets. Past the end of time, any meeting counts.
fn first_interaction(
    stepper: &mut Stepper,
    ship: &Group,
    mut meetings: Vec<(RangeInclusive<i128>, &Group)>,
    sign: i64,
) -> Attempt<Option<i128>> {
    meetings.sort_by_key(|(when, _)| Reverse(*when.start()));
    let (mut near, mut away) = (Vec::new(), 0);
    loop {
        if near.is_empty() {
            let Some((next, _)) = meetings.last() else { return Ok(None) };
            away = *next.start();
        }
        near.extend(iter::from_fn(|| meetings.pop_if(|(when, _)| *when.start() <= away)));
        let others = near.iter().map(|&(_, other)| other);
        if away > END_OF_TIME.into() || interacts(stepper, ship, others, sign * away as i64)? {
            return Ok(Some(away));
        }
        away += 1;
        near.retain(|(when, _)| *when.end() >= away);
    }
}

/// The period of groups taken together, if it fits.
pub(crate) fn fleet_period(fleet: &[Group]) -> Option<u64> {
    common_period(fleet.iter().map(|group| group.orbit.period()))
}

/// Whether, in the step from `time`, some cell in or next to `ship` does not do what the groups do alone.
///
/// All the groups that are near take part at once: three may give a birth that no two of them would.
fn interacts<'a>(
    stepper: &mut Stepper,
    ship: &Group,
    near: impl Iterator<Item = &'a Group>,
    time: i64,
) -> Attempt<bool> {
    let grid = stepper.rule.grid();
    let reach = ship.hull_at(time).grown(CONTACT);
    let corner = |cell| along_open_axes(grid, cell);
    let reach = Rect::new(corner((reach.left(), reach.top())), corner((reach.right(), reach.bottom())));

    let parity = stepper.parity(time);
    // For each cell: its neighbourhood on the whole board, and how many groups alone would have it live.
    let mut sites: Vec<(Cell, Neighbourhood, u8)> = Vec::new();
    let cells: Vec<Cell> = ship.cells_at(time).collect();
    stepper.spend(cells.len())?;
    stepper.for_each_neighbourhood(&cells, |cell, around| {
        sites.push((cell, around, stepper.lives(around | parity).into()))
    })?;
    let mut overlap = false;
    for other in near {
        let cells: Vec<Cell> = other.cells_at(time).filter(|&cell| reach.contains(corner(cell))).collect();
        stepper.spend(cells.len() + other.population_at(time) / 16)?;
        stepper.for_each_neighbourhood(&cells, |cell, around| {
            if let Ok(index) = sites.binary_search_by_key(&cell, |site| site.0) {
                let (_, together, alone) = &mut sites[index];
                overlap |= *together & around != 0;
                *together |= around;
                *alone = alone.saturating_add(stepper.lives(around | parity).into());
            }
        })?;
    }
    Ok(overlap
        || sites.iter().any(|&(_, together, alone)| u8::from(stepper.lives(together | parity)) != alone))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{analysis::lists::*, cell_set::CellSet};

    #[test]
    fn clashes_in_the_past_and_the_future_are_where_stepping_finds_them() {
        let stepper = &mut for_life();
        let mut found = [0; 2];
        for (x, y) in (-9..=9).flat_map(|lane| [(lane - 20, -20), (lane + 20, 20)]) {
            let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
            let cells = sorted(glider.into_iter().chain([(x, y), (x + 1, y), (x + 2, y)]));
            let ash = proven(Ash::separate(stepper, &cells, 4)).unwrap().unwrap();
            let clashes = |&time: &i64| {
                let mut board: CellSet = ash.cells_at(time).collect();
                board.step();
                board != ash.cells_at(time + 1).collect()
            };
            let expected = [(0..200).find(clashes), (-200..0).rfind(clashes)];
            let actual = [ash.next_clash(stepper), ash.last_clash(stepper, 200)]
                .map(|time| proven(time).unwrap().unwrap());
            assert_eq!(actual, expected);
            (0..2).for_each(|way| found[way] += u32::from(actual[way].is_some()));
        }
        assert!(found.iter().all(|count| (5..19).contains(count)), "{found:?}");
    }
}
