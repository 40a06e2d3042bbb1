//! The one loop that decides how far a pattern is run, and when to give up.
//!
//! Two runs take turns, and the budget of work doubles after each turn. A [`Walk`] sees every generation, and so
//! finds any period. [`Leaps`] go much further for the same work. The order of the work does not depend on the
//! limit, which only ends it, so a higher limit never delays an answer.
//!
//! ```text
//! hints        what the population suggests
//! run          a board on its way, and what all runs share
//! walk, leap   single steps, with the proofs between them; long leaps, with short walks between them
//! ```

mod hints;
mod leap;
mod run;
mod walk;

use std::borrow::Cow;

use leap::Leaps;
use run::{End, Run, Search, Task};
use walk::Walk;

use crate::{
    analysis::{
        proofs::Finding,
        report::{Analysis, Trend},
    },
    base::{Budget, Result},
    engine::Core,
};

/// The work of the first turn: some milliseconds.
const FIRST_BUDGET: u64 = 4_000_000;

/// The work after which an analysis gives up: some seconds. A large input gets this much more for each live cell,
/// which is some thousands of generations, up to three times as much.
const EFFORT: u64 = 12_000_000_000;
const EFFORT_PER_CELL: u64 = 2400;

/// A pattern has run away if it has grown this many times over, and not evenly.
const RUNAWAY_GROWTH: f64 = 32.0;

/// Single steps that cost less than this reach tens of thousands of generations on a part of the effort.
const CHEAP_STEP: u64 = 100_000;

/// Works out the `verdict` on `input`, within `budget` for everything.
pub(super) fn analyze(
    input: Cow<Core>,
    limit: Option<u64>,
    budget: &Budget,
    verdict: &mut Analysis,
) -> Result<()> {
    let task = Task::new(input, limit, budget)?;
    let mut runs = Runs { task: &task, walk: Walk::new(Run::new(&task), 0), leaps: None, past_work: 0 };
    let outcome = runs.take_turns();
    let furthest = runs.leaps.iter().map(|leaps| &leaps.run).chain([&runs.walk.run]);
    if let Some(run) = furthest.max_by_key(|run| run.now.generation) {
        let trend = if task.is_finite() { Trend::Bounded } else { run.history.trend() };
        (verdict.generations, verdict.trend) = (run.now.generation, Some(trend));
    }
    drop(runs);
    match outcome {
        Err(End::Found(finding)) => finding.conclude(&task.input.moment, task.free(0), verdict),
        Err(End::Failed(error)) => Err(error),
        Ok(()) if task.lacked_memory.get() => Err(budget.memory.exceeded()),
        Ok(()) => Ok(()),
    }
}

struct Runs<'a> {
    task: &'a Task,
    walk: Walk,
    /// They begin where the walk is after its first turn, and again after it has skipped a long wait.
    leaps: Option<Leaps>,
    /// The work of runs that were replaced by one that had skipped ahead of them.
    past_work: u64,
}

impl Runs<'_> {
    /// Runs until something is found, or no more work is to be done.
    fn take_turns(&mut self) -> Search {
        let mut budget = FIRST_BUDGET;
        while self.may_walk() || self.may_leap() {
            let (for_walk, for_leaps) =
                if self.favours_walk() { (budget, budget / 4) } else { (budget / 4, budget) };
            while self.may_walk() && !self.walk.has_done(for_walk) {
                self.walk.step(self.task, self.leaps.as_ref().map_or(0, |leaps| leaps.run.memory()))?;
            }
            if self.walk.has_ended {
                break;
            }
            if self.leaps.as_ref().is_none_or(|leaps| leaps.run.skipped != self.walk.run.skipped) {
                self.leaps = Some(Leaps::new(self.task, &self.walk)?);
            }
            while self.may_leap() && self.leaps.as_ref().is_some_and(|leaps| leaps.work() < for_leaps) {
                self.leap()?;
            }
            budget = budget.saturating_mul(2);
        }
        Ok(())
    }

    fn leap(&mut self) -> Search {
        let Some(leaps) = &mut self.leaps else { return Ok(()) };
        match leaps.leap(self.task, self.walk.memory()) {
            Ok(None) => {}
            Ok(Some(past_a_wait)) => {
                self.past_work += self.walk.work() + leaps.work();
                (self.walk, self.leaps) = (Walk::new(past_a_wait, 0), None);
            }
            // The walk is further back, where the pattern may still fit.
            Err(End::Failed(error)) => {
                self.task.excuse(error)?;
                let now = &mut leaps.run.now;
                (now.core, leaps.has_ended) =
                    (Core::from_cells(now.core.rule().clone(), &now.budget, [])?, true);
            }
            Err(End::Found(finding)) => {
                // Only the walk learns the least and the greatest population of a cycle that is too large to list.
                while matches!(finding, Finding::Return { period, .. } if self.walk.soon_reaches(period)) {
                    self.walk.step(self.task, leaps.run.memory())?;
                }
                return Err(End::Found(finding));
            }
        }
        Ok(())
    }

    /// Only a walk finds the period of even growth, and cheap steps find long periods. But a pattern that has decayed
    /// is unlikely to come back, and only leaps get anywhere with a large machine.
    fn favours_walk(&self) -> bool {
        self.leaps.as_ref().is_none_or(|leaps| match leaps.trend {
            Trend::Bounded => self.walk.work_per_step() < CHEAP_STEP && !leaps.run.has_decayed(),
            trend => trend == Trend::Linear,
        })
    }

    /// A walk can prove only what stays bounded or grows evenly, so it rests while leaps far ahead show otherwise.
    fn may_walk(&self) -> bool {
        let Some(leaps) = &self.leaps else { return true };
        let lead = leaps.run.counted() / self.walk.run.counted().max(1);
        let is_hopeless = lead >= 4 && leaps.is_wild || lead >= 4096 && leaps.trend == Trend::Other;
        !is_hopeless && self.has_effort_left(leaps)
    }

    /// Some generations are run whatever they cost: the time that a soup needs, or the limit that was asked for.
    fn may_leap(&self) -> bool {
        self.leaps.as_ref().is_some_and(|leaps| {
            let is_owed = match self.task.limit {
                Some(_) => leaps.run.growth() <= 2.0,
                None => leaps.run.has_decayed() && leaps.run.counted() < Analysis::DEFAULT_LIMIT,
            };
            !leaps.has_ended && (is_owed || self.has_effort_left(leaps))
        })
    }

    fn has_effort_left(&self, leaps: &Leaps) -> bool {
        let effort = (self.task.input.population.saturating_mul(EFFORT_PER_CELL)).min(2 * EFFORT) + EFFORT;
        let has_run_away =
            leaps.run.counted() >= Analysis::DEFAULT_LIMIT && leaps.run.growth() >= RUNAWAY_GROWTH;
        let effort = match (self.task.limit, leaps.trend) {
            (Some(limit), _) => effort.saturating_mul(1 + limit / Analysis::DEFAULT_LIMIT),
            (None, Trend::Other) if has_run_away && leaps.is_wild => 0,
            (None, Trend::Other | Trend::Quadratic) if has_run_away => effort / 12,
            (None, _) if leaps.is_speeding_up() => 2 * effort,
            (None, _) => effort,
        };
        self.past_work + self.walk.work() + leaps.work() < effort
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soup_that_comes_to_lay_oscillators_in_step_is_not_taken_for_a_replicator() {
        // Each seed grows both ways at the speed of light, and its population swings by a quarter. The growth is
        // even only after the inner fronts have met, which is long after the first turn.
        let rle = "x = 3010, y = 4, rule = B3457/S01235:T0,4\n2bo3004bo$3bo3004bo$obo3002bobo$b3o3002b3o!";
        let input: crate::Universe = rle.parse().unwrap();
        let mut task = Task::new(Cow::Borrowed(&input.core), None, &input.budget).unwrap();
        task.is_soup_sized = true;
        let mut runs = Runs { task: &task, walk: Walk::new(Run::new(&task), 0), leaps: None, past_work: 0 };
        assert!(matches!(runs.take_turns(), Err(End::Found(Finding::Growth(_)))));
        assert!(runs.leaps.is_some_and(|leaps| leaps.is_wild));
    }
}
