//! Running a board one generation at a time, and trying the proofs that its population suggests.
//!
//! Everything here is about cost. A walk goes in growing stages, and proofs are tried between them, with an
//! allowance in proportion to the run so far, so that failed attempts cannot outweigh the run by much.

use super::{
    allowance::{Attempt, WORK_PER_CELL, first_proven, proven},
    ash::{Ash, END_OF_TIME},
    board::{self, population},
    cycle, groups, growth,
    report::Analysis,
    rhythm,
    run::Run,
    settling,
    snapshot::Snapshot,
    stepper::Stepper,
    task::Task,
};
use crate::{budget::MemoryLimit, error::Result, universe::Brent};

/// The length of the first stages. Later ones add a quarter to the walk.
const FIRST_STAGE: u64 = 32;

/// The work of a single step beside what the engine counts: the call, and the comparison with the input.
const WORK_PER_STEP: u64 = 400;

/// The work that proofs may take before they are held to half of the work of the run.
const FREE_PROOF_WORK: u64 = 200_000_000;

/// Before this generation, ash is looked for only when the population repeats.
const FIRST_BLIND_ATTEMPT: u64 = 2048;

/// The allowance of an attempt grows with the first of these generations, and from then on with the work alone.
const GENEROUS_GENERATIONS: u64 = 100_000;

/// The most steps of a cell that those generations give to an attempt that the population does not suggest.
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
    pub(super) steps: u64,
    stage_end: u64,
    /// The populations of the latest generations.
    populations: Vec<u64>,
    /// The least and the greatest population, while every generation since the input has been seen.
    range: Option<(u64, u64)>,
    /// On a finite board, an earlier generation that may come again.
    mark: Brent<(u64, Snapshot)>,
    next_blind: u64,
    /// The work of the steps and of the attempts at proofs, and that of the leaps that led here.
    pub(super) step_work: u64,
    proof_work: u64,
    earlier_work: u64,
    /// The population summed over the steps, which measures their cost alike on every engine.
    pub(super) cell_steps: u64,
    pub(super) has_ended: bool,
}

impl Walk {
    /// A walk from the end of `run`, which took `earlier_work` to get there.
    pub(super) fn new(run: Run, earlier_work: u64) -> Self {
        let cells = population(&run.now.universe);
        Self {
            steps: 0,
            stage_end: FIRST_STAGE,
            populations: vec![cells],
            range: (run.now.generation == 0).then_some((cells, cells)),
            mark: Brent::default(),
            next_blind: FIRST_BLIND_ATTEMPT,
            step_work: 0,
            proof_work: 0,
            earlier_work,
            cell_steps: 0,
            has_ended: false,
            run,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.step_work + self.proof_work
    }

    pub(super) fn memory(&self) -> usize {
        let mark = self.mark.kept.as_ref().map_or(0, |(_, snapshot)| snapshot.universe.memory());
        self.run.memory() + mark + self.populations.capacity() * size_of::<u64>()
    }

    /// Takes one step, and tries the proofs if a stage ends with it. Other runs hold `elsewhere` bytes.
    pub(super) fn step(&mut self, task: &Task, elsewhere: usize) -> Result<Option<Analysis>> {
        if self.run.counted() < task.limit
            && let Some(analysis) = self.advance(task, elsewhere)?
        {
            return Ok(Some(analysis));
        }
        if self.run.counted() >= task.limit {
            return self.end(task, elsewhere);
        }
        if self.steps < self.stage_end || board::is_odd(&self.run.now.universe) {
            return Ok(None);
        }
        self.stage_end = self.steps + (self.steps / 4).max(FIRST_STAGE);
        self.run.record();
        self.run.leave_landmark()?;
        if self.proof_work > FREE_PROOF_WORK + self.step_work / 2 {
            return Ok(None);
        }
        // A window between leaps has its one blind attempt at its end.
        let blind = self.earlier_work == 0 && self.run.counted() >= self.next_blind;
        if blind {
            self.next_blind = 2 * self.run.counted();
        }
        self.try_proofs(task, blind, elsewhere)
    }

    /// Ends the walk with one more attempt.
    pub(super) fn end(&mut self, task: &Task, elsewhere: usize) -> Result<Option<Analysis>> {
        self.has_ended = true;
        self.run.record();
        self.try_proofs(task, true, elsewhere)
    }

    /// Advances by one generation, and looks whether the board has been seen before.
    fn advance(&mut self, task: &Task, elsewhere: usize) -> Result<Option<Analysis>> {
        if self.steps == 0 {
            self.run.prefer_tiles()?;
        }
        let engine_work = self.run.advance(1)?;
        let universe = &self.run.now.universe;
        let cells = population(universe);
        self.steps += 1;
        self.step_work += WORK_PER_STEP + engine_work + universe.counting_work(engine_work);
        self.cell_steps = self.cell_steps.saturating_add(cells);
        self.range = self.range.map(|(least, most)| (least.min(cells), most.max(cells)));
        let most = (task.start().memory_limit().0 / (4 * size_of::<u64>())).min(MOST_POPULATIONS);
        if self.populations.len() >= most {
            self.populations.drain(..most / 2);
        }
        self.populations.push(cells);

        let generation = self.run.now.generation;
        if generation <= cycle::LONGEST_PERIOD
            && let Some(shift) = task.input.shift_in(universe, cells)?
        {
            let cycle = cycle::least_period(task, &mut self.run.now, shift, |_| self.range.is_some())?;
            self.run.release();
            return cycle::describe(task, cycle, self.range, task.free(elsewhere + self.memory())).map(Some);
        }
        if let Some((then, snapshot)) = &self.mark.kept
            && snapshot.shift_in(universe, cells)?.is_some()
        {
            let then = *then;
            self.mark.kept = None;
            self.run.release();
            let memory = task.free(elsewhere + self.memory());
            return Ok(Some(cycle::settled(task, then, generation - then, memory)?.after(generation)));
        }
        if task.rule().grid().is_finite() {
            let snapshot = || {
                Snapshot::new(universe.copy_within(universe.memory_limit())?).map(|copy| (generation, copy))
            };
            self.mark.offer(snapshot)?;
            // One more mark near the limit catches a short cycle that began after the last doubling.
            if generation == task.limit - task.limit / 8 {
                self.mark.kept = None;
                self.mark.kept = Some(snapshot()?);
            }
        }
        Ok(None)
    }

    /// Tries the proofs that look promising. `blind` also looks for ash that the population does not betray.
    fn try_proofs(&mut self, task: &Task, blind: bool, elsewhere: usize) -> Result<Option<Analysis>> {
        if task.rule().grid().is_finite() {
            return Ok(None);
        }
        let mut stepper = task.stepper(task.free(elsewhere + self.memory()));
        let outcome = match proven(self.prove_growth(&mut stepper)) {
            Ok(None) => proven(self.prove_ash(task, &mut stepper, blind)).map(Option::flatten),
            outcome => outcome,
        };
        self.proof_work += stepper.allowance.work();
        match outcome {
            // Without its board the walk cannot go on.
            Err(error) if !self.run.is_released() => task.excuse(error).map(|()| None),
            outcome => outcome,
        }
    }

    /// The steps of one cell that an attempt may take: a part for the generations so far, and one for the work.
    fn allowance(&self) -> (u64, u64) {
        let cells = self.populations[self.populations.len() - 1];
        // Small boards need a few hundred steps a generation to be counted, and large ones some passes over all cells.
        let per_generation = 400 + cells / 16;
        let generations = self.run.counted().min(GENEROUS_GENERATIONS) + FIRST_STAGE;
        (generations.saturating_mul(per_generation), (self.step_work + self.earlier_work) / WORK_PER_CELL)
    }

    fn prove_growth(&self, stepper: &mut Stepper) -> Attempt<Analysis> {
        let (for_generations, for_work) = self.allowance();
        // Half of the memory is for the copies of the board that the proof runs.
        let (all, half) = (stepper.allowance.memory, MemoryLimit(stepper.allowance.memory.0 / 2));
        stepper.allow(for_generations.saturating_add(for_work)).allowance.memory = half;
        let periods = rhythm::growing(&self.populations)
            .into_iter()
            .flat_map(|period| MULTIPLES.map(|times| times * period));
        // A trail must be a few periods long to be recognised.
        let (longest, alternates) = ((self.run.counted() / 3).min(self.steps), stepper.rule.alternates());
        let periods = periods.filter(|&period| period <= longest && !(alternates && period % 2 == 1));
        let outcome = first_proven(periods.map(|period| growth::prove(stepper, &self.run.now, period, half)));
        stepper.allowance.memory = all;
        outcome
    }

    /// The verdict, if the board is ash. If it is periodic objects that will collide, a long wait is skipped.
    fn prove_ash(&mut self, task: &Task, stepper: &mut Stepper, blind: bool) -> Attempt<Option<Analysis>> {
        let (counted, cells) = (self.run.counted(), population(&self.run.now.universe));
        let (for_generations, for_work) = self.allowance();
        // Each try is a horizon and an allowance.
        let mut tries = Vec::new();
        if let Some(period) = rhythm::steady(&self.populations) {
            tries.extend(
                [1, 4].map(|times| (times * period.max(4), for_generations.saturating_add(for_work))),
            );
        }
        if blind && !self.run.is_growing() {
            // A long horizon covers long periods, but joins ships that fly in one lane. Cutting takes many passes.
            const PASSES: u64 = 40;
            let steps = for_generations.min(BLIND_STEPS) + for_work / 2;
            let longest = (steps / PASSES / cells.max(1)).clamp(4, 4 + counted / 2);
            tries.extend(
                [16, 4, 1]
                    .map(|part| (longest / part, steps))
                    .into_iter()
                    .filter(|&(horizon, _)| horizon >= 4),
            );
        }
        tries.retain(|&(horizon, steps)| cells.saturating_mul(horizon) <= steps);
        if tries.is_empty() || board::is_odd(&self.run.now.universe) {
            return Ok(None);
        }
        stepper.allow(0).allowance.fit(cells as usize * groups::BYTES_PER_CELL)?;
        let cells = board::read(&self.run.now.universe)?;
        let ash = first_proven(
            tries.into_iter().map(|(horizon, steps)| Ash::separate(stepper.allow(steps), &cells, horizon)),
        )?;
        let Some(time) = ash.next_clash(stepper)? else {
            drop(cells);
            return settling::verdict(task, stepper.unbounded(), &ash, &mut self.run).map(Some);
        };
        let is_long = time as u64 > SHORT_WAIT.min(task.limit / 4).max(4 * counted);
        if is_long && self.run.now.generation + time as u64 <= END_OF_TIME as u64 {
            // A board that is half replaced is of no more use.
            self.run.skip(&cells, &ash, time).inspect_err(|_| self.run.release())?;
            (self.populations, self.range) = (vec![ash.population_at(time)], None);
        }
        Ok(None)
    }
}
