//! Running a board far ahead in long leaps, in which the engines, and HashLife above all, are at their best.
//!
//! Leaps are powers of two, and the board is compared with the input after each. Now and then a copy takes a short
//! walk, a *stopover*, so that the proofs can be tried there.

use super::{
    limit::Limit,
    run::{Event, Run, Task},
    walk::{FREE_WORK, SHORTEST_WALK, Walk},
};
use crate::{
    analysis::{
        lists::population,
        report::{Analysis, Trend},
    },
    base::Result,
    engine::Core,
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
    /// The age from which a stopover is due.
    next_stopover: u64,
    stopover_work: u64,
    pub(super) trend: Trend,
    /// Whether the population [runs away](super::hints::History::runs_away), so that a proof is unlikely.
    pub(super) runs_away: bool,
    /// The last generation of the limit under which the leaps have ended. A skipped wait may still put that off.
    ended_under: Option<u64>,
}

impl Leaps {
    pub(super) fn new(run: Run) -> Self {
        let (trend, next_stopover, last_leap) = (run.history.trend(), 2 * run.age(), (SHORTEST_LEAP, 0));
        Self {
            run,
            last_leap,
            leap_work: 0,
            next_stopover,
            stopover_work: 0,
            trend,
            runs_away: false,
            ended_under: None,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.leap_work + self.stopover_work
    }

    pub(super) fn have_ended(&self, limit: &Limit) -> bool {
        self.ended_under >= Some(limit.last())
    }

    /// Ends the leaps for good, and frees their memory.
    pub(super) fn abandon(&mut self) -> Result<()> {
        let now = &mut self.run.now;
        (now.core, self.ended_under) =
            (Core::from_cells(now.core.rule().clone(), &now.budget, [])?, Some(u64::MAX));
        Ok(())
    }

    /// The generation at which the leaps end, as things stand.
    fn end(&self, limit: &Limit) -> u64 {
        match limit.generations {
            Some(_) => limit.last(),
            None if self.runs_away => self.run.start + Analysis::DEFAULT_LIMIT,
            None => limit.last().min(self.run.start + LAST_GENERATION),
        }
    }

    /// Takes one leap, and a stopover if one is due. `walk` shows what single steps cost. Other runs hold `elsewhere` bytes.
    pub(super) fn leap(
        &mut self,
        task: &Task,
        limit: &Limit,
        walk: &Walk,
        elsewhere: usize,
    ) -> Result<Option<Event>> {
        let (length, now) = (self.next_length(), &self.run.now);
        let generations =
            (length - now.generation % length).min(self.end(limit).saturating_sub(now.generation));
        // The engine is chosen for the leaps to come, and not for this one alone.
        self.run.now.core.planned_end =
            Some(now.core.generation() + &(generations + 2 * self.run.age()).into());
        let work = WORK_PER_LEAP + self.run.now.advance(generations)?;
        (self.leap_work, self.last_leap) = (self.leap_work + work, (length, work));
        self.run.record_population();
        self.trend = self.run.history.trend();
        self.runs_away = !task.is_finite() && self.run.history.runs_away(self.trend);

        let (generation, cells) = (self.run.now.generation, population(&self.run.now.core));
        if generation > 0
            && let Some(event) = self.run.look_for_input(task, cells)?
        {
            return Ok(Some(event));
        }
        let is_last = generation >= self.end(limit);
        self.ended_under = is_last.then(|| limit.last());
        let work_per_step = cells.saturating_mul(1 + walk.work_per_step() / walk.run.history.peak as u64);
        let cost = work_per_step.saturating_mul(SHORTEST_WALK);
        let is_due = if is_last { cost <= FREE_WORK + self.leap_work } else { self.is_stopover_due(cost) };
        if !is_due {
            return Ok(None);
        }
        self.next_stopover = if self.runs_away { 4 * self.run.age() } else { 3 * self.run.age() / 2 };
        let mut stopover = Walk::new(self.run.fork()?, self.leap_work);
        // A stopover is made longer if they have not yet had their part of the work.
        let spare = (self.leap_work / if self.runs_away { 10 } else { 4 }).saturating_sub(self.stopover_work);
        let steps = SHORTEST_WALK.max(spare / work_per_step.max(walk.work_per_step()).max(1));
        let end = (generation + steps).min(limit.horizon());
        let event = stopover.go(task, end, u64::MAX, elsewhere + self.run.now.core.memory());
        self.stopover_work += stopover.work() + stopover.run.now.core.memory() as u64;
        event
    }

    fn is_stopover_due(&self, cost: u64) -> bool {
        // Soups are decided only by stopovers, so they get the most work for them. Large machines are more often decided
        // by the leaps, and a pattern whose growth runs away is seldom decided at all.
        let allowed = match (self.runs_away, self.run.has_decayed()) {
            (true, _) => self.leap_work / 10,
            (_, true) => 2 * FREE_WORK + self.leap_work,
            (_, false) => FREE_WORK + self.leap_work / 5,
        };
        self.run.age() >= self.next_stopover && self.stopover_work.saturating_add(cost) <= allowed
    }

    fn next_length(&self) -> u64 {
        let doubling = 1 << self.run.age().max(1).ilog2();
        let length = match self.last_leap {
            (length, ..CHEAP_LEAP) => length / 2,
            (length, ..FREE_WORK) => length * 2,
            (length, _) => length,
        };
        length.clamp(doubling / LEAPS_PER_DOUBLING, doubling / 2).max(SHORTEST_LEAP)
    }
}
