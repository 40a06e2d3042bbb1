//! Proving that a pattern stays in place and sends out spaceships for ever.
//!
//! The board is cut along a box around the gun. Inside, it must repeat. Outside, it must be nothing but
//! ships that leave, which a formula describes for all time:
//!
//! ```text
//!  +---------------+
//!  |  gun   o   o  | o   o   o   o  ->     a stream: one more ship each period
//!  +---------------+
//!            o                             a stray, left over from the start
//!             \
//! ```
//!
//! One run checks the formula on the cells, and geometry shows that the future holds no arrangement of
//! neighbours that this run has not covered.

use std::rc::Rc;

use super::{
    allowance::{Attempt, Halt, first_proven, proven, require},
    ash::Ash,
    board,
    cells::{CONTACT, bounds, clusters, grown, holds, sorted},
    census::Census,
    orbit::{Object, Orbit, common_period},
    split,
    stepper::Stepper,
};
use crate::{
    geometry::{Cell, Rect},
    universe::Universe,
};

pub(super) struct Gun {
    pub(super) period: u64,
    /// The ships of one period.
    pub(super) emits: Census,
}

/// A ship, and the copies that follow it a period apart.
struct Convoy {
    head: Object,
    /// The head's time at which it was where the last ship of the convoy is now. It is 0 or negative.
    tail: i64,
}

impl Convoy {
    /// Follows the head's track back over the board for as long as there are ships on it.
    fn behind(head: Object, board: &[Cell], period: i64) -> Self {
        let mut tail = 0;
        while head.cells_at(tail - period).all(|cell| holds(board, cell)) {
            tail -= period;
        }
        Self { head, tail }
    }

    /// The cells at `time` of the ships that are there now and, if it is `fed`, of those that have joined.
    fn cells_at(&self, time: i64, period: i64, fed: bool) -> impl Iterator<Item = Cell> {
        let youngest = if fed { self.tail } else { self.tail + time };
        (youngest..=time).rev().step_by(period as usize).flat_map(|age| self.head.cells_at(age))
    }
}

/// Proves that `universe` is a gun whose period divides `period`.
///
/// `for_heads` is the part of the allowance for finding the ships, which is where puffers and rakes fail.
pub(super) fn prove(stepper: &mut Stepper, universe: &Universe, period: u64, for_heads: u64) -> Attempt<Gun> {
    let before = board::read(universe)?;
    let mut later = universe.clone();
    later.advance(period)?;
    let after = board::read(&later)?;
    stepper.allowance.spend(2 * after.len())?;

    let heads = stepper.within(for_heads, |stepper| heads(stepper, &before, &after))?;
    let period = period as i64;
    let convoys: Vec<Convoy> = heads.into_iter().map(|head| Convoy::behind(head, &after, period)).collect();
    let ships = sorted(convoys.iter().flat_map(|convoy| convoy.cells_at(0, period, false)));
    let rest = bounds(after.iter().copied().filter(|&cell| !holds(&ships, cell))).ok_or(Halt::Unproven)?;

    // The box must hold the gun in all its phases, and every place where streams cross.
    for area in (2..40).map(|power| grown(rest, 1 << power)) {
        require(convoys.iter().all(|convoy| convoy.head.hull().intersection(area).is_none()))?;
        let Some(plan) = proven(Plan::new(stepper, &convoys, area, period))? else { continue };
        match proven(plan.check(stepper, &later))? {
            Some(shorter) if shorter < period => {
                if let Some(gun) = proven(prove(stepper, universe, shorter as u64, for_heads))? {
                    return Ok(gun);
                }
            }
            Some(_) => {
                return Ok(Gun {
                    period: period as u64,
                    emits: Census::of(stepper.unbounded(), &plan.streams())?,
                });
            }
            None => {}
        }
    }
    Err(Halt::Unproven)
}

/// The ships that have reached new ground. Behind them, each ship of a stream has taken the place of another.
fn heads(stepper: &mut Stepper, before: &[Cell], after: &[Cell]) -> Attempt<Vec<Object>> {
    let is_new = |cell: &Cell| !holds(before, *cell);
    let new: Vec<Cell> = after.iter().copied().filter(is_new).collect();
    // A ship that overlaps the old place of a stray is only partly new. Its cluster is whole, unless the
    // stream is so dense that it is one cluster: hence both tries.
    let around = grown(bounds(new.iter().copied()).ok_or(Halt::Unproven)?, 64);
    let near: Vec<Cell> = after.iter().copied().filter(|&cell| around.contains(cell)).collect();
    let clusters = clusters(&near).group(near.iter().copied().enumerate());
    let changed = sorted(clusters.into_iter().filter(|cluster| cluster.iter().any(is_new)).flatten());
    let tries = if changed == new || changed.len() > 4 * new.len() { vec![new] } else { vec![new, changed] };

    let horizons = [4, 16, 128, 1024].into_iter();
    let attempts = horizons.flat_map(|horizon| tries.iter().map(move |cells| (horizon, cells)));
    let ash = first_proven(attempts.map(|(horizon, cells)| Ash::separate(stepper, cells, horizon)))?;
    let mut heads = Vec::new();
    for Object { orbit, origin } in ash.objects {
        require(orbit.moves())?;
        for cells in split::objects(stepper, &orbit)? {
            heads.push(Object { orbit: Rc::new(Orbit::find(stepper, cells, orbit.period())?), origin });
        }
    }
    Ok(heads)
}

/// A box, and a formula for the board outside it in which ships of different velocities never meet.
struct Plan<'a> {
    area: Rect,
    period: i64,
    /// Each convoy, and whether it is a stream that the gun feeds.
    convoys: Vec<(&'a Convoy, bool)>,
    /// A multiple of the period of every ship.
    ship_period: i64,
}

impl<'a> Plan<'a> {
    fn new(stepper: &mut Stepper, convoys: &'a [Convoy], area: Rect, period: i64) -> Attempt<Self> {
        let ship_period = common_period(convoys.iter().map(|convoy| convoy.head.orbit.period()));
        let ship_period = ship_period.filter(|&period| period < 1 << 31).ok_or(Halt::Unproven)? as i64;
        let mut plan = Self { area, period, convoys: Vec::new(), ship_period };
        let mut lanes: Vec<Lane> = Vec::new();
        for convoy in convoys {
            let (ship, velocity) = (&convoy.head, convoy.head.orbit.velocity);
            let inside = |time| area.union(ship.hull_at(time)) == area;
            let fed = inside(convoy.tail) && inside(convoy.tail + ship_period);

            // Near the box only the periodic part of a stream may ever be seen: no head, and no stray.
            let drift = velocity.shift.0.abs().max(velocity.shift.1.abs()) * (ship_period / velocity.time);
            let departed = Lane::of(ship, if fed { 0 } else { convoy.tail });
            require(departed.avoids(&Lane { area: grown(area, drift), direction: (0, 0) }))?;

            let mut last_inside = convoy.tail;
            while fed && inside(last_inside + ship_period) {
                stepper.allowance.spend(0)?;
                last_inside += ship_period;
            }
            let lane = Lane::of(ship, last_inside);
            stepper.allowance.spend(lanes.len())?;
            let mut earlier = plan.convoys.iter().zip(&lanes);
            require(
                earlier
                    .all(|((other, _), theirs)| other.head.orbit.velocity == velocity || lane.avoids(theirs)),
            )?;
            lanes.push(lane);
            plan.convoys.push((convoy, fed));
        }
        require(plan.convoys.iter().any(|&(_, fed)| fed))?;
        Ok(plan)
    }

    fn streams(&self) -> Vec<Object> {
        self.convoys.iter().filter(|(_, fed)| *fed).map(|(convoy, _)| convoy.head.clone()).collect()
    }

    /// Runs the board against the formula. Returns the first divisor of the period at which the box repeats.
    fn check(&self, stepper: &mut Stepper, universe: &Universe) -> Attempt<i64> {
        let mut universe = universe.clone();
        let first = board::read_in(&universe, &[self.area])?;
        let beyond = beyond(self.area);
        let mut repeats = false;
        for time in 0..=self.period.max(self.ship_period) {
            let outside = board::read_in(&universe, &beyond)?;
            stepper.allowance.spend(outside.len() + first.len() / 16)?;
            let ships =
                self.convoys.iter().flat_map(|&(convoy, fed)| convoy.cells_at(time, self.period, fed));
            require(sorted(ships.filter(|&cell| !self.area.contains(cell))) == outside)?;
            if time > 0 && self.period % time == 0 && board::read_in(&universe, &[self.area])? == first {
                if time < self.period {
                    return Ok(time);
                }
                repeats = true;
            }
            universe.advance(1)?;
        }
        require(repeats).map(|()| self.period)
    }
}

/// The rest of the plane: above `area`, below it, and on either side.
fn beyond(area: Rect) -> [Rect; 4] {
    [
        Rect::new((i64::MIN, i64::MIN), (i64::MAX, area.top() - 1)),
        Rect::new((i64::MIN, area.bottom() + 1), (i64::MAX, i64::MAX)),
        Rect::new((i64::MIN, area.top()), (area.left() - 1, area.bottom())),
        Rect::new((area.right() + 1, area.top()), (i64::MAX, area.bottom())),
    ]
}

/// All that a box covers as it slides for ever in one direction.
struct Lane {
    area: Rect,
    direction: Cell,
}

impl Lane {
    fn of(ship: &Object, from: i64) -> Self {
        Self { area: ship.hull_at(from), direction: ship.orbit.velocity.shift }
    }

    /// Whether the lanes are out of contact. Both are convex, so a line along one of their sides parts them.
    fn avoids(&self, other: &Self) -> bool {
        let wide = Self { area: grown(self.area, CONTACT), direction: self.direction };
        let across = |(dx, dy): Cell| (-dy, dx);
        [(1, 0), (0, 1), across(self.direction), across(other.direction)].into_iter().any(|axis| {
            let (ours, theirs) = (wide.shadow(axis), other.shadow(axis));
            ours.1 < theirs.0 || theirs.1 < ours.0
        })
    }

    /// The least and the greatest dot product of `axis` with a point of the lane.
    fn shadow(&self, axis: Cell) -> (i128, i128) {
        let dot = |(x, y): Cell| i128::from(x) * i128::from(axis.0) + i128::from(y) * i128::from(axis.1);
        let (left, top, right, bottom) =
            (self.area.left(), self.area.top(), self.area.right(), self.area.bottom());
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)].map(dot);
        let least =
            if dot(self.direction) < 0 { i128::MIN } else { corners.into_iter().fold(i128::MAX, i128::min) };
        let most =
            if dot(self.direction) > 0 { i128::MAX } else { corners.into_iter().fold(i128::MIN, i128::max) };
        (least, most)
    }
}
