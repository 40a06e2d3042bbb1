//! Running a board one generation at a time, and trying the proofs that its population suggests.
//!
//! A walk goes in stages that each add a quarter to it. Proofs are tried between them, with an allowance in
//! proportion to the run so far, so that failed attempts cannot outweigh the run by much.

use super::{
    hints::{growing_period, steady_period},
    run::{Event, Run, Task},
};
use crate::{
    analysis::{
        lists::{
            Attempt, Halt, Stepper, WORK_PER_STEP, first_proven, is_odd, live_cells, population, proven,
            require,
        },
        proofs::{Ash, CUTTING_BYTES_PER_CELL, Finding, Snapshot, prove_growth},
        report::Analysis,
    },
    base::{Result, Share},
    engine::Brent,
};

/// The generations of the shortest stage.
const FIRST_STAGE: u64 = 32;

/// No walk is shorter: enough to see common ash repeat, and the largest spaceships, whose periods are short.
pub(super) const SHORTEST_WALK: u64 = 288;

/// The work of a single step beside what the engine counts: the call, and the comparison with the input.
const WORK_PER_GENERATION: u64 = 400;

/// Work that is always allowed, however short the run has been: a fraction of a second.
pub(super) const FREE_WORK: u64 = 300_000_000;

/// A *blind* attempt looks for ash although the population does not repeat. None is made before this generation.
const FIRST_BLIND_ATTEMPT: u64 = 2048;

/// However many generations have been run, they earn a blind attempt no more steps of a cell than this.
const BLIND_STEPS: u64 = 50_000_000;

/// The populations that are kept: enough for a period of a million, but no more than a share of the memory.
const MOST_POPULATIONS: usize = 1 << 22;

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
    /// The age at which the next blind attempt is due. There is also one at the end of the walk.
    pub(super) next_blind: u64,
    /// Ash is not looked for before this generation, because a collision has been foreseen.
    next_ash: u64,
    /// The work of the steps and of the attempts at proofs, and that of the leaps that led here.
    step_work: u64,
    proof_work: u64,
    earlier_work: u64,
}

impl Walk {
    /// A walk from the end of `run`. If it is a stopover, the leaps took `earlier_work` to get there.
    pub(super) fn new(run: Run, earlier_work: u64) -> Self {
        // Replicators seem periodic for a short while, so a stopover among them tries the proofs only at its end.
        let is_one_stage = earlier_work > 0 && run.history.is_restless();
        Self {
            steps: 0,
            stage_end: if is_one_stage { u64::MAX } else { FIRST_STAGE },
            populations: vec![population(&run.now.core)],
            mark: Brent::default(),
            next_blind: FIRST_BLIND_ATTEMPT.max(2 * run.age()),
            next_ash: 0,
            step_work: 0,
            proof_work: 0,
            earlier_work,
            run,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.step_work + self.proof_work
    }

    pub(super) fn work_per_step(&self) -> u64 {
        self.step_work / self.steps.max(1)
    }

    /// Whether it has done `work`, and is long enough to pause.
    pub(super) fn has_done(&self, work: u64) -> bool {
        self.steps >= SHORTEST_WALK && self.work() >= work
    }

    /// Whether it has seen every generation so far, and can go on to `generation` for little work.
    pub(super) fn soon_reaches(&self, generation: u64) -> bool {
        self.run.range.is_some() && self.work_per_step().saturating_mul(generation) <= FREE_WORK
    }

    pub(super) fn memory(&self) -> usize {
        let mark = self.mark.kept.as_ref().map_or(0, |snapshot| snapshot.moment.core.memory());
        self.run.now.core.memory() + mark + self.populations.capacity() * size_of::<u64>()
    }

    /// Walks until something is proven, it is at generation `last`, or it has done `work`. Other runs hold `elsewhere` bytes.
    pub(super) fn go(
        &mut self,
        task: &Task,
        last: u64,
        work: u64,
        elsewhere: usize,
    ) -> Result<Option<Event>> {
        while self.run.now.generation < last && !self.has_done(work) {
            if let Some(event) = self.step(task)? {
                return Ok(Some(event));
            }
            // If the rule alternates, proofs start from an even generation, which may be the one before the last.
            let now = &self.run.now;
            let is_last = now.generation + u64::from(now.core.rule().alternates()) >= last;
            if !is_last && self.steps < self.stage_end || is_odd(&now.core) {
                continue;
            }
            self.stage_end = self.steps + (self.steps / 4).max(FIRST_STAGE);
            self.run.record_population();
            if task.is_finite() || !is_last && self.proof_work > FREE_WORK + self.step_work / 2 {
                continue;
            }
            let is_due = is_last || self.run.age() >= self.next_blind;
            if is_due {
                self.next_blind = 2 * self.run.age();
            }
            // A population that swings is seldom ash, so only the walk from the input tries then, and only at its end.
            let is_blind = is_due && !self.run.history.is_restless() || is_last && self.run.range.is_some();
            if let Some(event) = self.try_proofs(task, is_blind, elsewhere)? {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    /// Advances by one generation, and looks whether the board has been seen before.
    fn step(&mut self, task: &Task) -> Result<Option<Event>> {
        if self.steps == 0 {
            self.run.now.prefer_tiles()?;
        }
        self.step_work += WORK_PER_GENERATION + self.run.now.counted_step()?;
        self.steps += 1;
        let cells = population(&self.run.now.core);
        self.run.range = self.run.range.map(|(least, most)| (least.min(cells), most.max(cells)));
        let memory = self.run.now.budget.memory.share(Share::POPULATIONS);
        if self.populations.len() >= memory.room_for(size_of::<u64>()).min(MOST_POPULATIONS) {
            self.populations.drain(..self.populations.len() / 2);
        }
        self.populations.push(cells);

        let (event, now) = (self.run.look_for_input(task, cells)?, &self.run.now);
        if event.is_some() || !task.is_finite() {
            return Ok(event);
        }
        if let Some(mark) = &self.mark.kept
            && mark.shift_in(&now.core, cells)?.is_some()
        {
            let within = mark.moment.generation;
            return Ok(Some(Event::Cycle { within, period: now.generation - within }));
        }
        self.mark.offer(|| Snapshot::new(now.copy()?)).map(|()| None)
    }

    /// Tries the proofs that the population suggests. If `is_blind`, ash is looked for even without a suggestion.
    fn try_proofs(&mut self, task: &Task, is_blind: bool, elsewhere: usize) -> Result<Option<Event>> {
        let budget = task.input.moment.budget.within(task.free(elsewhere + self.memory()));
        let stepper = &mut Stepper::new(&task.input.moment.core, &budget);
        let outcome = match self.try_growth(stepper) {
            Err(Halt::Unproven) => self.try_ash(stepper, is_blind),
            outcome => outcome,
        };
        self.proof_work += stepper.meter.spent();
        Ok(task.excuse(proven(outcome))?.flatten())
    }

    /// The steps of one cell that an attempt may take: a part for the generations so far, and one for the work.
    fn allowance(&self) -> (u64, u64) {
        // Small boards need a few hundred steps a generation to be counted, and large ones some passes over all cells.
        let per_generation = 400 + self.populations[self.populations.len() - 1] / 16;
        let generations = self.run.age().min(Analysis::DEFAULT_LIMIT) + FIRST_STAGE;
        (generations.saturating_mul(per_generation), (self.step_work + self.earlier_work) / WORK_PER_STEP)
    }

    fn try_growth(&self, stepper: &mut Stepper) -> Attempt<Event> {
        let period = growing_period(&self.populations).ok_or(Halt::Unproven)?;
        // A trail must be a few periods long to be recognised.
        let (longest, alternates) = ((self.run.age() / 3).min(self.steps), stepper.rule.alternates());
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
        Ok(Event::Proven(Finding::Growth(outcome?.into())))
    }

    /// Proves that the board is periodic groups, and looks for their next collision.
    fn try_ash(&mut self, stepper: &mut Stepper, is_blind: bool) -> Attempt<Event> {
        let (now, cells) = (self.run.now.generation, population(&self.run.now.core));
        let (for_generations, for_work) = self.allowance();
        // Each try is a horizon and an allowance.
        let mut tries = Vec::new();
        if let Some(period) = steady_period(&self.populations) {
            tries.extend(
                [1, 4].map(|times| (times * period.max(4), for_generations.saturating_add(for_work))),
            );
        }
        if is_blind {
            // A long horizon covers long periods, but joins ships that fly in one lane. Cutting takes many passes.
            const PASSES: u64 = 40;
            let steps = for_generations.min(BLIND_STEPS) + for_work / 2;
            let longest = (steps / PASSES / cells.max(1)).clamp(4, 4 + self.run.age() / 2);
            tries.extend([16, 4, 1].map(|part| (longest / part, steps)));
        }
        tries.retain(|&(horizon, steps)| horizon >= 4 && cells.saturating_mul(horizon) <= steps);
        require(!tries.is_empty() && now >= self.next_ash)?;
        stepper.allow(0).meter.fit(cells as usize * CUTTING_BYTES_PER_CELL)?;
        let cells = live_cells(&self.run.now.core, stepper.budget)?;
        let attempts =
            tries.into_iter().map(|(horizon, steps)| Ash::separate(stepper.allow(steps), &cells, horizon));
        let outlook = first_proven(attempts)?.outlook(stepper, now)?;
        self.next_ash = now + outlook.wait.unwrap_or(0) + 1;
        Ok(Event::Groups(outlook))
    }
}
