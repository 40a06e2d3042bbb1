//! Running a board far ahead in long leaps, in which the engines, and HashLife above all, are at their best.
//!
//! Leaps are powers of two, and the board is compared with the input after each. Now and then a copy takes a short
//! walk, a *stopover*, so that the proofs can be tried there.

use super::{
    run::{Run, Search, Task},
    walk::{FREE_WORK, SHORTEST_WALK, Walk},
};
use crate::{
    analysis::{
        lists::population,
        proofs::END_OF_TIME,
        report::{Analysis, Trend},
    },
    base::Result,
};

/// While leaps are cheap there are this many each time the run doubles. A return is then seen if the period is
/// a power of two times a number below twice this.
const LEAPS_PER_DOUBLING: u64 = 64;

/// Leaps that cost more than this get longer, down to two a doubling, since HashLife gains more from long ones.
/// They stop getting longer when they cost [`FREE_WORK`], so that the work can be ended in time.
const CHEAP_LEAP: u64 = 1_000_000;

/// The kernel takes this many generations at once.
const SHORTEST_LEAP: u64 = 16;

/// The work of a leap beside what the engine counts.
const WORK_PER_LEAP: u64 = 10_000;

/// Where the leaps end without a limit. No pattern that was built to be run has a longer period.
const LAST_GENERATION: u64 = 1 << 40;

pub(super) struct Leaps {
    pub(super) run: Run,
    /// The length and the work of the last leap.
    last_leap: (u64, u64),
    leap_work: u64,
    /// The generation from which a stopover is due, and about what one costs for each live cell.
    next_stopover: u64,
    stopover_work_per_cell: u64,
    stopover_work: u64,
    pub(super) trend: Trend,
    /// Whether a proof is unlikely: the population rises with the square of the time, or that of a soup in waves.
    /// The waves of a machine say little, since it may send out large ships that swell in step.
    pub(super) is_wild: bool,
    pub(super) has_ended: bool,
}

impl Leaps {
    /// Leaps that go on from where `walk` is.
    pub(super) fn new(task: &Task, walk: &Walk) -> Result<Self> {
        let run = walk.run.fork()?;
        Ok(Self {
            last_leap: (SHORTEST_LEAP, 0),
            leap_work: 0,
            next_stopover: 2 * run.counted(),
            stopover_work_per_cell: SHORTEST_WALK * (1 + walk.work_per_step() / run.history.peak as u64),
            stopover_work: 0,
            trend: run.history.trend(),
            is_wild: false,
            has_ended: run.counted() >= task.limit.unwrap_or(LAST_GENERATION),
            run,
        })
    }

    pub(super) fn work(&self) -> u64 {
        self.leap_work + self.stopover_work
    }

    /// Whether the population is bounded, and the last leap went at twice the average pace or more.
    pub(super) fn is_speeding_up(&self) -> bool {
        let (length, work) = self.last_leap;
        let is_faster = length as f64 * self.leap_work as f64 > 2.0 * self.run.counted() as f64 * work as f64;
        !self.has_ended && self.trend == Trend::Bounded && is_faster
    }

    /// Takes one leap, and a stopover if one is due. Other runs hold `elsewhere` bytes.
    ///
    /// If the stopover has skipped a long wait, it is ahead of everything else, and is returned.
    pub(super) fn leap(&mut self, task: &Task, elsewhere: usize) -> Search<Option<Run>> {
        let (before, length) = (self.run.counted(), self.next_length());
        // The last stopover ends where the run does.
        let end = task.limit.unwrap_or(LAST_GENERATION).min(END_OF_TIME as u64);
        let last_stopover = end.saturating_sub(SHORTEST_WALK);
        let mut stop = if before < last_stopover { last_stopover } else { end };
        if self.is_wild && before < Analysis::DEFAULT_LIMIT {
            // It may be given up there.
            stop = stop.min(Analysis::DEFAULT_LIMIT);
        }
        let work = WORK_PER_LEAP
            + self.run.advance((length - self.run.now.generation % length).min(stop - before))?;
        (self.leap_work, self.last_leap) = (self.leap_work + work, (length, work));
        self.run.record_population();
        self.trend = self.run.history.trend();
        self.is_wild =
            self.trend == Trend::Quadratic || task.is_soup_sized && self.run.history.rises_in_waves();

        let (counted, cells) = (self.run.counted(), population(&self.run.now.core));
        self.has_ended = counted == end;
        self.run.look_for_input(task, cells)?;

        let cost = cells.saturating_mul(self.stopover_work_per_cell);
        let is_last = counted == last_stopover && cost <= FREE_WORK + self.leap_work;
        if !is_last && !self.is_stopover_due(cost) {
            return Ok(None);
        }
        self.stop_over(task, self.is_wild && !is_last, elsewhere + self.run.memory())
    }

    /// Waves make stopovers rare and brief, but do not end them, since a trail of oscillators in step makes waves too.
    fn is_stopover_due(&self, cost: u64) -> bool {
        let counted = self.run.counted();
        let is_time = match (self.trend, self.is_wild) {
            (Trend::Quadratic, _) => false,
            (_, true) => counted / 4 >= self.next_stopover || counted == Analysis::DEFAULT_LIMIT,
            (_, false) => counted >= self.next_stopover,
        };
        // Only a stopover can decide a soup, and only the leaps a machine.
        let allowed =
            FREE_WORK + if self.run.has_decayed() { FREE_WORK + self.leap_work } else { self.leap_work / 5 };
        is_time && self.stopover_work.saturating_add(cost) <= allowed
    }

    fn next_length(&self) -> u64 {
        let doubling = 1 << self.run.counted().max(1).ilog2();
        let length = match self.last_leap {
            (length, ..CHEAP_LEAP) => length / 2,
            (length, ..FREE_WORK) => length * 2,
            (length, _) => length,
        };
        length.clamp(doubling / LEAPS_PER_DOUBLING, doubling / 2).max(SHORTEST_LEAP)
    }

    fn stop_over(&mut self, task: &Task, is_brief: bool, elsewhere: usize) -> Search<Option<Run>> {
        self.next_stopover = self.run.counted() + self.run.counted() / 2;
        let mut walk = Walk::new(self.run.fork()?, self.leap_work);
        if is_brief {
            walk.glance(task, elsewhere)?;
        }
        // Stopovers together may take a quarter of the work of the leaps.
        let share = (self.leap_work / 4).saturating_sub(self.stopover_work);
        while !walk.has_ended && walk.run.skipped == self.run.skipped {
            if walk.has_done(share) { walk.end(task, elsewhere)? } else { walk.step(task, elsewhere)? }
        }
        self.stopover_work += walk.work() + walk.run.memory() as u64;
        Ok((walk.run.skipped > self.run.skipped).then_some(walk.run))
    }
}
