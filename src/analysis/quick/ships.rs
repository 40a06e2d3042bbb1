//! Spaceships that have been taken off the bitmap, and fly by formula until something comes near them.
//!
//! Before each round, every such ship is out of contact with the bitmap's cells and with the other ships for the
//! whole of that round. Any that might not be is put back, so the bitmap and the ships together are the true board.

use super::{
    active::{ActiveBitmap, STRIDE},
    shapes::moved,
};
use crate::{
    analysis::{
        allowance::{Attempt, require},
        cells::{CONTACT, grown, sorted},
        lanes::meeting,
        orbit::{Object, Orbit},
        stepper::Stepper,
    },
    geometry::{Cell, Rect},
    rule::Grid,
};

/// Cells spread by at most one a generation, so those further than this from a ship stay out of contact for a round.
pub(super) const CLEARANCE: i64 = STRIDE + CONTACT;

/// Each new ship is compared with all the others. A pattern that makes more is most likely a gun.
const MOST_SHIPS: usize = 512;

struct Ship {
    /// Its time is the generation.
    object: Object,
    /// Holds every cell that the ship will still visit.
    course: Rect,
    /// The generation at which it may come into contact with a ship that was taken off before it.
    encounter: i64,
}

#[derive(Default)]
pub(super) struct Ships(Vec<Ship>);

impl Ships {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes on `ship`, whose time 0 is `now`, unless it is about to meet another. Returns whether it did.
    pub(super) fn add(&mut self, stepper: &mut Stepper, ship: &Object, now: i64) -> Attempt<bool> {
        require(self.0.len() < MOST_SHIPS)?;
        let object = seen_from(stepper, ship, -now)?;
        let meetings = self
            .0
            .iter()
            .filter_map(|other| meeting(Grid::PLANE, &object, &other.object, 1, i64::MAX.into()));
        let to_come = meetings.filter(|when| *when.end() >= now.into());
        let encounter = to_come.map(|when| *when.start() as i64).min().unwrap_or(i64::MAX);
        let is_free = encounter >= now + STRIDE;
        if is_free {
            self.0.push(Ship { course: course(&object, ship.hull()), object, encounter });
        }
        Ok(is_free)
    }

    /// Puts back each ship that may touch something in the round from `now`. Returns the extent of the bitmap.
    pub(super) fn put_back_the_near(&mut self, board: &mut ActiveBitmap, now: i64) -> Attempt<Option<Rect>> {
        loop {
            let extent = board.extent();
            let reach = extent.map(|extent| grown(extent, CLEARANCE));
            let is_near = |ship: &mut Ship| {
                if reach.and_then(|reach| reach.intersection(ship.course)).is_none() {
                    return ship.encounter < now + STRIDE;
                }
                let swept = swept(&ship.object, now);
                ship.course = course(&ship.object, swept);
                ship.encounter < now + STRIDE || board.cells.bounds_in(grown(swept, CLEARANCE)).is_some()
            };
            // A ship that is put back may be near another, so all are looked at again.
            let Some(index) = self.0.iter_mut().position(is_near) else { return Ok(extent) };
            let cells: Vec<Cell> = self.0.swap_remove(index).object.cells_at(now).collect();
            board.insert(cells.iter().copied())?;
        }
    }

    /// The ships, with `now` as their time 0.
    pub(super) fn objects(&self, stepper: &mut Stepper, now: i64) -> impl Iterator<Item = Attempt<Object>> {
        self.0.iter().map(move |ship| seen_from(stepper, &ship.object, now))
    }

    pub(super) fn cells_at(&self, now: i64) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(move |ship| ship.object.cells_at(now))
    }
}

/// A box that holds `ship` through the whole periods that overlap the round from `now`.
fn swept(ship: &Object, now: i64) -> Rect {
    let (hull, period, (dx, dy)) = (ship.hull(), ship.orbit.period(), ship.orbit.shift);
    let after = |laps: u64| {
        let (dx, dy) = (laps as i64 * dx, laps as i64 * dy);
        Rect::new((hull.left() + dx, hull.top() + dy), (hull.right() + dx, hull.bottom() + dy))
    };
    after(now as u64 / period).union(after(((now + STRIDE) as u64).div_ceil(period)))
}

/// `hull` and everything ahead of it, along each axis on which `ship` moves.
fn course(ship: &Object, hull: Rect) -> Rect {
    let (dx, dy) = ship.orbit.shift;
    let far = |step: i64, otherwise: i64| if step == 0 { otherwise } else { step.signum() * i64::MAX };
    let end = (far(dx, hull.left()), far(dy, hull.top()));
    hull.union(Rect::new(end, end))
}

/// The same ship with `time` as its time 0.
fn seen_from(stepper: &mut Stepper, ship: &Object, time: i64) -> Attempt<Object> {
    let (period, (dx, dy)) = (ship.orbit.period() as i64, ship.orbit.shift);
    if time % period == 0 {
        return Ok(moved(ship.clone(), (time / period * dx, time / period * dy)));
    }
    let phase = sorted(ship.cells_at(time));
    let origin = phase[0];
    let shape = phase.iter().map(|(x, y)| (x - origin.0, y - origin.1)).collect();
    Ok(Object { orbit: Orbit::find(stepper.unbounded(), shape, period as u64)?.into(), origin })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        analysis::allowance::proven,
        cell_set::{CellSet, Symmetry},
        universe::Universe,
    };

    #[test]
    fn a_ship_stays_in_its_swept_box_for_a_round_and_on_its_course_for_ever() {
        let universe = Universe::new();
        let mut stepper = Stepper::new(&universe);
        for (apgcode, symmetry) in ["xq4_153", "xq4_6frc", "xq7_3nw17862z6952"]
            .into_iter()
            .flat_map(|code| Symmetry::ALL.map(|s| (code, s)))
        {
            let cells = sorted(apgcode.parse::<CellSet>().unwrap().transformed(symmetry).unwrap());
            let orbit = proven(Orbit::find(stepper.unbounded(), cells, 7)).unwrap().unwrap();
            let ship = Object { orbit: orbit.into(), origin: (500, -300) };
            for now in [0, 8, 400] {
                let stays_in = |area: Rect, generations| {
                    (now..=now + generations)
                        .flat_map(|time| ship.cells_at(time))
                        .all(|cell| area.contains(cell))
                };
                let area = swept(&ship, now);
                assert!(stays_in(area, STRIDE) && stays_in(course(&ship, area), 500), "{apgcode} {symmetry}");
                let later = proven(seen_from(&mut stepper, &ship, now + 1)).unwrap().unwrap();
                assert!(later.cells_at(5).eq(ship.cells_at(now + 6)), "{apgcode} {symmetry}");
            }
        }
    }
}
