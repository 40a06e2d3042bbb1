//! Running a board one generation at a time, and trying the proofs that its population suggests.
//!
//! A walk goes in stages that each add a quarter to it. Proofs are tried between them, with an allowance in
//! proportion to the run so far, so that failed attempts cannot outweigh the run by much.

use std::mem;

use super::{
    hints::{growing_period, steady_period},
    run::{End, Run, Search, Task},
};
use crate::{
    analysis::{
        lists::{
            Attempt, Halt, Stepper, WORK_PER_STEP, first_proven, is_odd, live_cells, population, require,
        },
        proofs::{Ash, CUTTING_BYTES_PER_CELL, END_OF_TIME, Finding, Snapshot, prove_growth},
        report::Analysis,
    },
    base::Share,
    engine::Brent,
};

/// The generations of the shortest stage.
const FIRST_STAGE: u64 = 32;

/// No walk is shorter: enough to see common ash repeat, and the largest spaceships, whose periods are short.
pub(super) const SHORTEST_WALK: u64 = 288;

/// The work of a single step beside what the engine counts: the call, and the comparison with the input.
const WORK_PER_GENERATION: u64 = 400;

/// Work that is too little to be worth sharing out: a fraction of a second.
pub(super) const FREE_WORK: u64 = 300_000_000;

/// Before this generation, ash is looked for only when the population repeats.
const FIRST_BLIND_ATTEMPT: u64 = 2048;

/// The most steps of a cell that the generations give to an attempt that the population does not suggest.
const BLIND_STEPS: u64 = 50_000_000;

/// The populations that are kept: enough for a period of a million, but no more than a share of the memory.
const MOST_POPULATIONS: usize = 1 << 22;

/// A wait for a collision is skipped if it is longer than this. A short one is run, which keeps the populations
/// whole in case it is part of a longer cycle.
const SHORT_WAIT: u64 = 25_000;

/// The true period of a growing board may be a multiple of its population's: a phase can be the mirror image of
/// another, and gliders and blinkers have the same population in all theirs.
const MULTIPLES: [u64; 14] = [1, 2, 4, 3, 6, 8, 12, 5, 7, 10, 16, 20, 24, 32];

pub(super) struct Walk {
    pub(super) run: Run,
    /// The generations that this walk has taken, and where its present stage ends.
    steps: u64,
    stage_end: u64,
    /// The populations of the latest generations.
    populations: Vec<u64>,
    /// On a finite board, an earlier generation that may come again.
    mark: Brent<Snapshot>,
    next_blind: u64,
    /// The work of the steps and of the attempts at proofs, and that of the leaps that led here.
    step_work: u64,
    proof_work: u64,
    earlier_work: u64,
    pub(super) has_ended: bool,
}

impl Walk {
    /// A walk from the end of `run`, whose leaps took `earlier_work` to get there.
    pub(super) fn new(run: Run, earlier_work: u64) -> Self {
        Self {
            steps: 0,
            stage_end: FIRST_STAGE,
            populations: vec![population(&run.now.core)],
            mark: Brent::default(),
            // A walk between leaps has its one blind attempt at its end.
            next_blind: if earlier_work == 0 { FIRST_BLIND_ATTEMPT } else { u64::MAX },
            step_work: 0,
            proof_work: 0,
            earlier_work,
            has_ended: false,
            run,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.step_work + self.proof_work
    }

    pub(super) fn work_per_step(&self) -> u64 {
        self.step_work / self.steps.max(1)
    }

    /// Whether it has ended, or may pause after `work`. Proofs start from an even generation.
    pub(super) fn has_done(&self, work: u64) -> bool {
        self.has_ended || self.steps >= SHORTEST_WALK && self.work() >= work && !is_odd(&self.run.now.core)
    }

    /// Whether it has seen every generation so far, and can go on to `generation` for little work.
    pub(super) fn soon_reaches(&self, generation: u64) -> bool {
        self.run.range.is_some()
            && !self.has_ended
            && self.work_per_step().saturating_mul(generation) <= FREE_WORK
    }

    pub(super) fn memory(&self) -> usize {
        let mark = self.mark.kept.as_ref().map_or(0, |snapshot| snapshot.moment.core.memory());
        self.run.memory() + mark + self.populations.capacity() * size_of::<u64>()
    }

    /// Takes one step, and tries the proofs if a stage ends with it. Other runs hold `elsewhere` bytes.
    pub(super) fn step(&mut self, task: &Task, elsewhere: usize) -> Search {
        if task.limit.is_some_and(|limit| self.run.counted() >= limit) {
            return self.end(task, elsewhere);
        }
        self.advance(task)?;
        if self.steps < self.stage_end || is_odd(&self.run.now.core) {
            return Ok(());
        }
        self.stage_end = self.steps + (self.steps / 4).max(FIRST_STAGE);
        self.run.record_population();
        if self.proof_work > FREE_WORK + self.step_work / 2 {
            return Ok(());
        }
        let blind = self.run.counted() >= self.next_blind;
        if blind {
            self.next_blind = 2 * self.run.counted();
        }
        self.try_proofs(task, blind, elsewhere)
    }

    /// Ends the walk with one more attempt.
    pub(super) fn end(&mut self, task: &Task, elsewhere: usize) -> Search {
        self.has_ended = true;
        self.run.record_population();
        self.try_proofs(task, true, elsewhere)
    }

    /// Takes the shortest walk, with a single attempt at its end, and that only if the population suggests one.
    pub(super) fn glance(&mut self, task: &Task, elsewhere: usize) -> Search {
        self.stage_end = u64::MAX;
        while !self.has_done(0) {
            self.step(task, elsewhere)?;
        }
        // At the limit, the last step has made the attempt.
        if mem::replace(&mut self.has_ended, true) { Ok(()) } else { self.try_proofs(task, false, elsewhere) }
    }

    /// Advances by one generation, and looks whether the board has been seen before.
    fn advance(&mut self, task: &Task) -> Search {
        if self.steps == 0 {
            self.run.now.prefer_tiles()?;
        }
        self.step_work += WORK_PER_GENERATION + self.run.now.counted_step()?;
        self.steps += 1;
        let cells = population(&self.run.now.core);
        self.run.range = self.run.range.map(|(least, most)| (least.min(cells), most.max(cells)));
        let most = self
            .run
            .now
            .budget
            .memory
            .share(Share::POPULATIONS)
            .room_for(size_of::<u64>())
            .min(MOST_POPULATIONS);
        if self.populations.len() >= most {
            self.populations.drain(..most / 2);
        }
        self.populations.push(cells);

        self.run.look_for_input(task, cells)?;
        let now = &self.run.now;
        if let Some(mark) = &self.mark.kept
            && mark.shift_in(&now.core, cells)?.is_some()
        {
            let within = mark.moment.generation;
            return Err(End::Found(Finding::Cycle { within, period: now.generation - within }));
        }
        if task.is_finite() {
            self.mark.offer(|| Snapshot::new(now.copy()?))?;
            // One more mark near the limit catches a short cycle that began after the last doubling.
            if task.limit.is_some_and(|limit| now.generation == limit - limit / 8) {
                self.mark.kept = None;
                self.mark.kept = Some(Snapshot::new(now.copy()?)?);
            }
        }
        Ok(())
    }

    /// Tries the proofs that look promising. `blind` also looks for ash that the population does not betray.
    fn try_proofs(&mut self, task: &Task, blind: bool, elsewhere: usize) -> Search {
        if task.is_finite() {
            return Ok(());
        }
        let budget = task.input.moment.budget.within(task.free(elsewhere + self.memory()));
        let stepper = &mut Stepper::new(&task.input.moment.core, &budget);
        let outcome = self.try_growth(stepper).or_else(|halt| match halt {
            Halt::Unproven => self.try_ash(task, stepper, blind),
            failure => Err(failure),
        });
        self.proof_work += stepper.meter.spent();
        match outcome {
            Ok(finding) => Err(End::Found(finding)),
            Err(Halt::Unproven) => Ok(()),
            Err(Halt::Failed(error)) => Ok(task.excuse(error)?),
        }
    }

    /// The steps of one cell that an attempt may take: a part for the generations so far, and one for the work.
    fn allowance(&self) -> (u64, u64) {
        // Small boards need a few hundred steps a generation to be counted, and large ones some passes over all cells.
        let per_generation = 400 + self.populations[self.populations.len() - 1] / 16;
        let generations = self.run.counted().min(Analysis::DEFAULT_LIMIT) + FIRST_STAGE;
        (generations.saturating_mul(per_generation), (self.step_work + self.earlier_work) / WORK_PER_STEP)
    }

    fn try_growth(&self, stepper: &mut Stepper) -> Attempt<Finding> {
        let period = growing_period(&self.populations).ok_or(Halt::Unproven)?;
        // A trail must be a few periods long to be recognised.
        let (longest, alternates) = ((self.run.counted() / 3).min(self.steps), stepper.rule.alternates());
        let periods = MULTIPLES.map(|times| times * period).into_iter();
        let periods = periods.filter(|&period| period <= longest && !(alternates && period % 2 == 1));
        // Half of the memory is for the copies of the board that the proof runs.
        let ((for_generations, for_work), memory) = (self.allowance(), stepper.meter.limit());
        stepper
            .allow(for_generations.saturating_add(for_work))
            .meter
            .set_limit(memory.share(Share::ONE_OF_TWO));
        let outcome = first_proven(periods.map(|period| prove_growth(stepper, &self.run.now, period)));
        stepper.meter.set_limit(memory);
        Ok(Finding::Growth(outcome?.into()))
    }

    /// Proves that the board is ash. If it is periodic groups that will collide, a long wait is skipped.
    fn try_ash(&mut self, task: &Task, stepper: &mut Stepper, blind: bool) -> Attempt<Finding> {
        let (counted, cells) = (self.run.counted(), population(&self.run.now.core));
        let (for_generations, for_work) = self.allowance();
        // Each try is a horizon and an allowance.
        let mut tries = Vec::new();
        if let Some(period) = steady_period(&self.populations) {
            tries.extend(
                [1, 4].map(|times| (times * period.max(4), for_generations.saturating_add(for_work))),
            );
        }
        if blind && !self.run.history.is_growing() {
            // A long horizon covers long periods, but joins ships that fly in one lane. Cutting takes many passes.
            const PASSES: u64 = 40;
            let steps = for_generations.min(BLIND_STEPS) + for_work / 2;
            let longest = (steps / PASSES / cells.max(1)).clamp(4, 4 + counted / 2);
            tries.extend([16, 4, 1].map(|part| (longest / part, steps)));
        }
        tries.retain(|&(horizon, steps)| horizon >= 4 && cells.saturating_mul(horizon) <= steps);
        require(!tries.is_empty() && !is_odd(&self.run.now.core))?;
        stepper.allow(0).meter.fit(cells as usize * CUTTING_BYTES_PER_CELL)?;
        let cells = live_cells(&self.run.now.core, stepper.budget)?;
        let attempts =
            tries.into_iter().map(|(horizon, steps)| Ash::separate(stepper.allow(steps), &cells, horizon));
        let (ash, now) = (first_proven(attempts)?, self.run.now.generation);
        let Some(wait) = ash.next_clash(stepper)? else {
            return Ok(Finding::Ash { ash, now, earlier: self.run.past_the_skip.clone() });
        };
        let short = task.limit.map_or(SHORT_WAIT, |limit| SHORT_WAIT.min(limit / 4));
        if wait as u64 > short.max(4 * counted) && now + wait as u64 <= END_OF_TIME as u64 {
            self.run.skip(&ash, wait)?;
            self.populations = vec![ash.population_at(wait)];
        }
        Err(Halt::Unproven)
    }
}
