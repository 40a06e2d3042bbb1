//! A group of cells that repeats when it is left alone, and where such a group is at any time.

use std::{fmt, rc::Rc};

use super::{
    cells::{along_open_axes, moved, shifted},
    stepper::{Attempt, Halt, Stepper, require},
};
use crate::base::{Cell, Rect, gcd};

/// A shift and the generations that it takes, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Velocity {
    pub(crate) shift: Cell,
    pub(crate) time: i64,
}

impl Velocity {
    pub(crate) fn new((dx, dy): Cell, period: u64) -> Self {
        let common = gcd(gcd(dx.unsigned_abs(), dy.unsigned_abs()), period) as i64;
        Self { shift: (dx / common, dy / common), time: period as i64 / common }
    }

    /// The cells that `area` overlaps once it has drifted for `time`, which may be a fraction of a cell.
    fn carry(self, area: Rect, time: i64) -> Rect {
        let floor = |step: i64| (i128::from(step) * i128::from(time)).div_euclid(self.time.into()) as i64;
        let (dx, dy) = self.shift;
        Rect::new(
            (area.left() + floor(dx), area.top() + floor(dy)),
            (area.right() - floor(-dx), area.bottom() - floor(-dy)),
        )
    }
}

impl fmt::Display for Velocity {
    /// Writes the speed as people do: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (dx, dy) = self.shift;
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let per = if self.time == 1 { String::new() } else { format!("/{}", self.time) };
        let cells = if long == 1 { String::new() } else { long.to_string() };
        match short {
            0 => write!(f, "{cells}c{per} orthogonal"),
            _ if short == long => write!(f, "{cells}c{per} diagonal"),
            _ => write!(f, "({long},{short})c{per}"),
        }
    }
}

/// The whole cycle of a still life, an oscillator or a spaceship.
pub(crate) struct Orbit {
    /// One list for each generation of the least period. None is empty.
    pub(crate) phases: Vec<Vec<Cell>>,
    /// How far one period moves the cells.
    pub(crate) shift: Cell,
    pub(crate) velocity: Velocity,
    /// A box that holds the cells at all times if it drifts evenly at the velocity.
    hull: Rect,
}

impl Orbit {
    /// Runs `cells` alone until they recur, for at most `horizon` generations.
    pub(crate) fn find(stepper: &mut Stepper, cells: Vec<Cell>, horizon: u64) -> Attempt<Self> {
        let mut phases = vec![cells];
        let mut bytes = 0;
        loop {
            let (first, last) = (&phases[0], &phases[phases.len() - 1]);
            bytes += size_of::<Vec<Cell>>() + last.capacity() * size_of::<Cell>();
            // The next phase is made beside the others, in a list that may double as it grows.
            stepper.meter.fit(bytes + 2 * size_of_val(last.as_slice()))?;
            let next = stepper.step(last, phases.len() as i64 - 1)?;
            let (Some(from), Some(to)) = (first.first(), next.first()) else { return Err(Halt::Unproven) };
            let shift = along_open_axes(stepper.rule.grid(), (to.0 - from.0, to.1 - from.1));
            let same_rule = stepper.parity(phases.len() as i64) == 0;
            if same_rule && next.len() == first.len() && shifted(first, shift).eq(next.iter().copied()) {
                stepper.meter.hold(bytes)?;
                return Ok(Self::new(phases, shift));
            }
            require((phases.len() as u64) < horizon)?;
            phases.push(next);
        }
    }

    fn new(phases: Vec<Vec<Cell>>, shift: Cell) -> Self {
        let velocity = Velocity::new(shift, phases.len() as u64);
        let boxes = phases.iter().filter_map(|phase| Rect::around(phase.iter().copied()));
        let hull = (0..).zip(boxes).map(|(time, area)| velocity.carry(area, -time)).reduce(Rect::union);
        Self { phases, shift, velocity, hull: hull.expect("an orbit has cells") }
    }

    pub(crate) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// About how much memory the phases take.
    pub(crate) fn bytes(&self) -> usize {
        self.phases.iter().map(|phase| size_of::<Vec<Cell>>() + phase.capacity() * size_of::<Cell>()).sum()
    }

    pub(crate) fn moves(&self) -> bool {
        self.shift != (0, 0)
    }
}

/// An orbit at a place on the board: cells that have to be run together. A census may count them as several objects.
#[derive(Clone)]
pub(crate) struct Group {
    pub(crate) orbit: Rc<Orbit>,
    pub(crate) origin: Cell,
    /// The phase that it has at time 0.
    pub(crate) phase: i64,
}

impl Group {
    pub(crate) fn new(orbit: Rc<Orbit>, origin: Cell) -> Self {
        Self { orbit, origin, phase: 0 }
    }

    pub(crate) fn moved(self, shift: Cell) -> Self {
        Self { origin: moved(self.origin, shift, 1), ..self }
    }

    /// The same group with `time` as its time 0.
    pub(crate) fn later(self, time: i64) -> Self {
        let (origin, phase) = self.state_at(time);
        Self { origin, phase, ..self }
    }

    /// The origin and the phase at `time`.
    fn state_at(&self, time: i64) -> (Cell, i64) {
        let (time, period) = (self.phase + time, self.orbit.period() as i64);
        (moved(self.origin, self.orbit.shift, time.div_euclid(period)), time.rem_euclid(period))
    }

    pub(crate) fn population_at(&self, time: i64) -> usize {
        self.orbit.phases[self.state_at(time).1 as usize].len()
    }

    /// The cells, in order, at a time in the past or the future.
    pub(crate) fn cells_at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let (origin, phase) = self.state_at(time);
        shifted(&self.orbit.phases[phase as usize], origin)
    }

    /// A box that holds the cells at all times if it drifts on evenly from time 0.
    pub(crate) fn hull(&self) -> Rect {
        if self.phase == 0 { self.orbit.hull.shifted(self.origin) } else { self.hull_at(0) }
    }

    /// The same from another time.
    pub(crate) fn hull_at(&self, time: i64) -> Rect {
        self.orbit.velocity.carry(self.orbit.hull.shifted(self.origin), self.phase + time)
    }
}
