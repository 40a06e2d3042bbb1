//! A board on its way from the input, with what is remembered of that way, and what all runs of an analysis share.

use std::{borrow::Cow, rc::Rc};

use super::hints::History;
use crate::{
    analysis::{
        lists::is_soup_sized,
        proofs::{Ash, Finding, Moment, Snapshot},
    },
    base::{Budget, Error, ErrorKind, MemoryLimit, Result, Share},
    engine::Core,
};

/// Why the runs end before their time.
pub(super) enum End {
    Found(Finding),
    Failed(Error),
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Search<T = ()> = Result<T, End>;

pub(super) struct Task {
    pub(super) input: Snapshot,
    pub(super) is_soup_sized: bool,
    /// The most generations to run, not counting skipped ones.
    pub(super) limit: Option<u64>,
    /// The memory for all copies and lists together. Lists may take whatever the copies leave.
    memory: MemoryLimit,
    /// Whether some way to a verdict had to be given up for lack of memory.
    pub(super) lacked_memory: std::cell::Cell<bool>,
}

impl Task {
    pub(super) fn new(input: Cow<Core>, limit: Option<u64>, budget: &Budget) -> Result<Self> {
        let input = Snapshot::new(Moment::of(&input, &budget.share(Share::RUN))?)?;
        let is_soup_sized = input.bounds.is_some_and(is_soup_sized);
        Ok(Self { input, is_soup_sized, limit, memory: budget.memory, lacked_memory: false.into() })
    }

    pub(super) fn is_finite(&self) -> bool {
        self.input.moment.core.rule().grid().is_finite()
    }

    /// The memory that is left while the input and `held` bytes more are kept.
    pub(super) fn free(&self, held: usize) -> MemoryLimit {
        self.memory.less(self.input.moment.core.memory()).less(held)
    }

    /// Notes an `error` that is a lack of memory, which another way to a verdict may not have. Others pass.
    pub(super) fn excuse(&self, error: Error) -> Result<()> {
        if error.kind() != ErrorKind::MemoryLimit {
            return Err(error);
        }
        self.lacked_memory.set(true);
        Ok(())
    }
}

pub(super) struct Run {
    pub(super) now: Moment,
    /// The generations in which spaceships provably did nothing but travel, and which were not run.
    pub(super) skipped: u64,
    pub(super) history: History,
    /// The least and the greatest population, while every generation since the input has been seen.
    pub(super) range: Option<(u64, u64)>,
    /// The board just after the last skip, from which the lifespan is searched for.
    pub(super) past_the_skip: Option<Rc<Moment>>,
}

impl Run {
    pub(super) fn new(task: &Task) -> Self {
        let (now, cells) = (task.input.moment.clone(), task.input.population);
        Self {
            now,
            skipped: 0,
            history: History::new(cells),
            range: Some((cells, cells)),
            past_the_skip: None,
        }
    }

    /// A run that goes on from here by itself, on whichever engine suits it.
    pub(super) fn fork(&self) -> Result<Self> {
        let (history, past_the_skip) = (self.history.clone(), self.past_the_skip.clone());
        Ok(Self { now: self.now.copy()?, skipped: self.skipped, history, range: None, past_the_skip })
    }

    /// The generations that were run, not skipped.
    pub(super) fn counted(&self) -> u64 {
        self.now.generation - self.skipped
    }

    pub(super) fn memory(&self) -> usize {
        self.now.core.memory() + self.past_the_skip.as_ref().map_or(0, |moment| moment.core.memory())
    }

    /// Advances, and returns the work that the engine has counted for that.
    pub(super) fn advance(&mut self, generations: u64) -> Result<u64> {
        let before = self.now.core.work();
        self.now.advance(generations)?;
        Ok(self.now.core.work() - before)
    }

    /// Ends the search if the board, which has `cells` cells, is the input again.
    pub(super) fn look_for_input(&mut self, task: &Task, cells: u64) -> Search {
        let was_compared =
            |generation| self.range.is_some() || self.skipped == 0 && self.history.has(generation);
        match task.input.least_period(&mut self.now, cells, was_compared)? {
            Some((period, shift)) => {
                Err(End::Found(Finding::Return { period, shift, populations: self.range }))
            }
            None => Ok(()),
        }
    }

    pub(super) fn record_population(&mut self) {
        self.history.record(self.counted(), self.now.core.population().to_f64());
    }

    /// The greatest population so far, over the input's.
    pub(super) fn growth(&self) -> f64 {
        self.history.peak / self.history.at(0)
    }

    /// Whether the pattern has lost half of its cells, as a soup does.
    pub(super) fn has_decayed(&self) -> bool {
        self.history.at(self.counted()) < self.history.at(0) / 2.0
    }

    /// Goes forward by `time` without running, where the board is `ash` so long. After an error it is as it was.
    pub(super) fn skip(&mut self, ash: &Ash, time: i64) -> Result<()> {
        let mut later = self.now.copy()?;
        ash.cells_at(0).try_for_each(|cell| later.core.set(cell, false, &later.budget))?;
        ash.cells_at(time).try_for_each(|cell| later.core.set(cell, true, &later.budget))?;
        later.core.set_generation(later.core.generation() + &(time as u64).into())?;
        later.generation += time as u64;
        self.past_the_skip = Some(later.copy()?.into());
        (self.now, self.skipped, self.range) = (later, self.skipped + time as u64, None);
        Ok(())
    }
}
