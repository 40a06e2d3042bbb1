//! Objects that are set aside from the bitmap, and placed by formula until something comes near them: spaceships, and
//! the still lifes of the input.
//!
//! Before each pass, every such object is out of contact with the bitmap's cells and with the other objects for the
//! whole of that pass. Any that might not be is put back, so the bitmap and the objects together are the true board.

use super::active::{ActiveBitmap, PASS};
use crate::{
    analysis::{
        lists::{Attempt, CONTACT, Group, moved, require},
        proofs::{drift, meeting},
    },
    base::{Cell, Rect},
    rule::Grid,
};

/// Cells spread by at most one a generation, so those further than this from a ship stay out of contact for a pass.
pub(super) const CLEARANCE: i64 = PASS + CONTACT;

/// Each new ship is compared with all the other objects. A pattern that makes more is most likely a gun.
const MOST_OBJECTS: usize = 512;

#[derive(Clone)]
struct Entry {
    /// Its time is the generation.
    group: Group,
    /// Holds every cell that the object will still visit.
    course: Rect,
    /// The generation at which it may come into contact with an object that was set aside before it.
    encounter: i64,
}

#[derive(Clone, Default)]
pub(super) struct Aside(Vec<Entry>);

impl Aside {
    /// Takes on a still life that is out of contact with everything else, before any ship is added.
    pub(super) fn add_still(&mut self, group: Group) -> Attempt<()> {
        self.0.push(Entry { course: group.hull(), group, encounter: i64::MAX });
        require(self.0.len() < MOST_OBJECTS)
    }

    /// Takes on `ship`, whose time 0 is `now`, unless it is about to meet another object. Returns whether it did.
    pub(super) fn add_ship(&mut self, ship: Group, now: i64) -> Attempt<bool> {
        require(self.0.len() < MOST_OBJECTS)?;
        let (hull, group) = (ship.hull(), ship.later(-now));
        let meetings = self
            .0
            .iter()
            .filter_map(|other| meeting(Grid::PLANE, drift(&group), drift(&other.group), 1, i64::MAX.into()));
        let to_come = meetings.filter(|when| *when.end() >= now.into());
        let encounter = to_come.map(|when| *when.start() as i64).min().unwrap_or(i64::MAX);
        let is_free = encounter >= now + PASS;
        if is_free {
            self.0.push(Entry { course: course(&group, hull), group, encounter });
        }
        Ok(is_free)
    }

    /// Puts back each object that may touch something in the pass from `now`. Returns the extent of the bitmap.
    ///
    /// It fails if there is no room for an object, which then stays aside.
    pub(super) fn put_back_the_near(&mut self, board: &mut ActiveBitmap, now: i64) -> Attempt<Option<Rect>> {
        loop {
            let extent = board.extent();
            let reach = extent.map(|extent| extent.grown(CLEARANCE));
            let is_near = |entry: &mut Entry| {
                if reach.and_then(|reach| reach.intersection(entry.course)).is_none() {
                    return entry.encounter < now + PASS;
                }
                let swept = swept(&entry.group, now);
                entry.course = course(&entry.group, swept);
                entry.encounter < now + PASS || board.cells.bounds_in(swept.grown(CLEARANCE)).is_some()
            };
            // An object that is put back may be near another, so all are looked at again.
            let Some(index) = self.0.iter_mut().position(is_near) else { return Ok(extent) };
            let cells: Vec<Cell> = self.0[index].group.cells_at(now).collect();
            board.insert(cells.iter().copied())?;
            self.0.swap_remove(index);
        }
    }

    /// The objects, with `now` as their time 0.
    pub(super) fn groups(&self, now: i64) -> impl Iterator<Item = Group> {
        self.0.iter().map(move |entry| entry.group.clone().later(now))
    }

    pub(super) fn cells_at(&self, now: i64) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(move |entry| entry.group.cells_at(now))
    }
}

/// A box that holds `ship` through the whole periods that overlap the pass from `now`.
fn swept(ship: &Group, now: i64) -> Rect {
    let (hull, period) = (ship.hull(), ship.orbit.period());
    let after = |laps: u64| hull.shifted(moved((0, 0), ship.orbit.shift, laps as i64));
    after(now as u64 / period).union(after(((now + PASS) as u64).div_ceil(period)))
}

/// `hull` and everything ahead of it, along each axis on which `ship` moves.
fn course(ship: &Group, hull: Rect) -> Rect {
    let (dx, dy) = ship.orbit.shift;
    let far = |step: i64, otherwise: i64| if step == 0 { otherwise } else { step.signum() * i64::MAX };
    let end = (far(dx, hull.left()), far(dy, hull.top()));
    hull.union(Rect::new(end, end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::lists::*,
        cell_set::{CellSet, Symmetry},
    };

    #[test]
    fn a_ship_stays_in_its_swept_box_for_a_pass_and_on_its_course_for_ever() {
        let stepper = &mut for_life();
        for (apgcode, symmetry) in ["xq4_153", "xq4_6frc", "xq7_3nw17862z6952"]
            .into_iter()
            .flat_map(|code| Symmetry::ALL.map(|s| (code, s)))
        {
            let cells = sorted(apgcode.parse::<CellSet>().unwrap().transformed(symmetry).unwrap());
            let orbit = proven(Orbit::find(stepper, cells, 7)).unwrap().unwrap();
            let ship = Group::new(orbit.into(), (500, -300)).later(3);
            for now in [0, 8, 400] {
                let stays_in = |area: Rect, generations| {
                    (now..=now + generations)
                        .flat_map(|time| ship.cells_at(time))
                        .all(|cell| area.contains(cell))
                };
                let area = swept(&ship, now);
                assert!(stays_in(area, PASS) && stays_in(course(&ship, area), 500), "{apgcode} {symmetry}");
                let later = ship.clone().later(now + 1);
                assert!(later.cells_at(5).eq(ship.cells_at(now + 6)), "{apgcode} {symmetry}");
            }
        }
    }
}
