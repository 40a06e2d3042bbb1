//! Sharing the work of an analysis between two runs, and deciding when to give up.
//!
//! A [`Walk`] sees every generation, and so finds any period. [`Leaps`] go much further for the same work. Small
//! patterns are decided before the leaps begin. The order of the work does not depend on the limit, which only
//! ends it, so a higher limit never delays an answer.

use super::{
    ash::END_OF_TIME,
    leap::{Finding, Leaps},
    report::Analysis,
    run::Run,
    task::Task,
    trend::Trend,
    walk::Walk,
};
use crate::error::Result;

/// The work after which an analysis without a limit gives up: some seconds.
const EFFORT: u64 = 10_000_000_000;

/// A large input gets this much more for each live cell, which is some thousands of generations, up to a bound.
const EFFORT_PER_CELL: u64 = 2000;
const MOST_EFFORT: u64 = 3 * EFFORT;

/// A pattern that has grown this many times over, and not evenly, is given up once its leaps have had this part of
/// the effort. Nothing proves replicators, breeders and sawtooths, and a search in some rules meets one every 200 soups.
const RUNAWAY_GROWTH: f64 = 32.0;
const RUNAWAY_PART: u64 = 16;

/// The leaps begin once the walk has stepped this many cells, with each step counted as a few hundred more.
const CELLS_BEFORE_LEAPS: u64 = 50_000_000;
const CELLS_PER_STEP: u64 = 200;

/// They never begin before this generation, since the largest spaceships have short periods.
const STEPS_BEFORE_LEAPS: u64 = 300;

/// Where the leaps end without a limit. No pattern that was built to be run has a longer period.
const LAST_LEAP: u64 = 1 << 40;

/// The leaps are taken to show the fate of a pattern when they are this many times as far as the walk.
const WELL_AHEAD: u64 = 16;

/// Single steps that cost less than this reach tens of thousands of generations on a part of the effort.
const CHEAP_STEP: u64 = 100_000;

pub(super) struct Schedule<'a> {
    task: &'a Task,
    has_limit: bool,
    /// Without a limit, the work of everything. With one, that of the walk, and of leaps once the pattern has
    /// doubled.
    effort: u64,
    walk: Walk,
    leaps: Option<Leaps>,
    /// The work of runs that have been replaced, and that of the walk when the leaps began.
    past_work: u64,
    head_start: u64,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(task: &'a Task, has_limit: bool) -> Self {
        let effort =
            task.input.population.saturating_mul(EFFORT_PER_CELL).saturating_add(EFFORT).min(MOST_EFFORT);
        let times = if has_limit { (task.limit / Analysis::DEFAULT_LIMIT).max(1) } else { 1 };
        let walk = Walk::new(Run::new(task.start()), 0);
        Self {
            task,
            has_limit,
            effort: effort.saturating_mul(times),
            walk,
            leaps: None,
            past_work: 0,
            head_start: 0,
        }
    }

    /// Runs until there is a verdict, or no more work is to be done.
    pub(super) fn run(&mut self) -> Result<Option<Analysis>> {
        loop {
            let leap_work = self.leaps.as_ref().map_or(0, Leaps::work);
            if self.walk.has_ended || !self.has_limit && self.is_out_of_effort() {
                return Ok(None);
            }
            self.begin_leaps()?;
            let verdict = match (self.may_walk(), self.may_leap()) {
                (false, false) => return Ok(None),
                (true, true)
                    if leap_work as f64
                        >= self.leaps_share() * (self.walk.work() - self.head_start) as f64 =>
                {
                    self.step()
                }
                (true, false) => self.step(),
                (_, true) => self.leap(),
            };
            if let Some(verdict) = verdict? {
                return Ok(Some(verdict));
            }
        }
    }

    /// What has been seen so far.
    pub(super) fn undecided(&self) -> Analysis {
        let leaps = self.leaps.as_ref().map(|leaps| &leaps.run);
        let run =
            leaps.filter(|run| run.now.generation > self.walk.run.now.generation).unwrap_or(&self.walk.run);
        let trend = if self.task.rule().grid().is_finite() { Trend::Bounded } else { run.history.trend() };
        Analysis::undecided(run.now.generation, trend)
    }

    fn is_out_of_effort(&self) -> bool {
        let work = self.past_work + self.walk.work();
        let Some(leaps) = &self.leaps else {
            return work >= self.effort && self.walk.run.counted() >= STEPS_BEFORE_LEAPS;
        };
        // A soup of any size is given the time to settle, and a machine more while HashLife is learning to run it.
        let is_settling =
            self.has_decayed() && !leaps.has_ended && leaps.run.counted() < Analysis::DEFAULT_LIMIT;
        let is_spent = work + leaps.work() >= self.effort * (1 + u64::from(leaps.is_promising()));
        !is_settling && (is_spent || self.has_run_away(leaps) && leaps.work() >= self.effort / RUNAWAY_PART)
    }

    /// Whether the pattern has had the time that a soup needs to settle, and has grown large and unevenly instead.
    fn has_run_away(&self, leaps: &Leaps) -> bool {
        let (run, start) = (&leaps.run, self.task.input.population as f64);
        matches!(leaps.trend, Trend::Quadratic | Trend::Other)
            && run.counted() >= Analysis::DEFAULT_LIMIT
            && run.history.at(run.counted()) >= RUNAWAY_GROWTH * start
    }

    /// Whether the pattern has lost half of its cells, as a soup does.
    fn has_decayed(&self) -> bool {
        let run = &self.walk.run;
        run.history.at(run.counted()) < self.task.input.population as f64 / 2.0
    }

    fn begin_leaps(&mut self) -> Result<()> {
        let Walk { run, steps, cell_steps, .. } = &self.walk;
        let is_due = *steps >= STEPS_BEFORE_LEAPS
            && cell_steps.saturating_add(steps * CELLS_PER_STEP) >= CELLS_BEFORE_LEAPS;
        if self.leaps.is_none() && is_due {
            let end = if self.has_limit { self.task.limit } else { LAST_LEAP };
            self.leaps = Some(Leaps::new(
                run.fork()?,
                end.min(END_OF_TIME as u64),
                self.walk.step_work as f64 / *cell_steps as f64,
            ));
            self.head_start = self.walk.work();
        }
        Ok(())
    }

    /// How many times as far as the walk the leaps are, and the trend there.
    fn lead(&self) -> Option<(u64, Trend)> {
        self.leaps.as_ref().map(|leaps| (leaps.run.counted() / self.walk.run.counted().max(1), leaps.trend))
    }

    /// A walk can prove only what stays bounded or grows evenly, so it rests while the leaps show something else.
    fn may_walk(&self) -> bool {
        let is_hopeless = match self.lead() {
            Some((lead, Trend::Quadratic)) => lead >= WELL_AHEAD,
            Some((lead, Trend::Other)) => lead >= WELL_AHEAD.pow(3),
            _ => false,
        };
        !is_hopeless && (self.leaps.is_none() || self.walk.work() < self.effort)
    }

    fn may_leap(&self) -> bool {
        let has_doubled = |run: &Run| run.history.at(run.counted()) > 2.0 * self.task.input.population as f64;
        self.leaps
            .as_ref()
            .is_some_and(|leaps| !leaps.has_ended && (leaps.work() < self.effort || !has_doubled(&leaps.run)))
    }

    /// The work of the leaps for each unit of the walk's.
    fn leaps_share(&self) -> f64 {
        match self.lead() {
            // All that is left to learn is the trend.
            _ if self.leaps.as_ref().is_some_and(|leaps| self.has_run_away(leaps)) => 8.0,
            // Only a walk finds the period of even growth.
            Some((WELL_AHEAD.., Trend::Linear)) => 0.125,
            // A pattern that has decayed is unlikely to come back.
            _ if self.has_decayed() => 8.0,
            // Cheap steps find long periods by themselves, and only leaps get anywhere with a large machine.
            _ if self.walk.step_work < CHEAP_STEP * self.walk.steps => 0.25,
            Some((WELL_AHEAD.., _)) => 8.0,
            _ => 3.0,
        }
    }

    fn step(&mut self) -> Result<Option<Analysis>> {
        let skipped = self.walk.run.skipped;
        let verdict = self.walk.step(self.task, self.leaps.as_ref().map_or(0, |leaps| leaps.run.memory()))?;
        if self.walk.run.skipped > skipped {
            self.past_work += self.leaps.take().map_or(0, |leaps| leaps.work());
        }
        Ok(verdict)
    }

    fn leap(&mut self) -> Result<Option<Analysis>> {
        let Some(leaps) = &mut self.leaps else { return Ok(None) };
        match leaps.leap(self.task, self.walk.memory()) {
            Ok(None) => {}
            Ok(Some(Finding::Verdict(verdict))) => return Ok(Some(*verdict)),
            Ok(Some(Finding::Skip(run))) => {
                self.past_work += self.walk.work() + leaps.work();
                (self.walk, self.leaps) = (Walk::new(*run, 0), None);
            }
            // The walk is further back, where the pattern may still fit.
            Err(error) => {
                self.task.excuse(error)?;
                leaps.run.release();
                leaps.has_ended = true;
            }
        }
        Ok(None)
    }
}
