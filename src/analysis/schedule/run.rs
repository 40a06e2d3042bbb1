//! A board on its way from the input, and what all runs on the engines share.

use std::rc::Rc;

use super::hints::History;
use crate::{
    analysis::proofs::{Finding, Moment, Outlook, Snapshot},
    base::{ErrorKind, MemoryLimit, Result},
};

/// What a run has proven.
pub(super) enum Event {
    /// The input comes back, or the board grows evenly.
    Proven(Finding),
    /// The board is periodic groups, which may still collide.
    Groups(Outlook),
    /// A finite board has entered a cycle of `period` by generation `within`.
    Cycle { within: u64, period: u64 },
}

pub(super) struct Task {
    pub(super) input: Rc<Snapshot>,
    /// The memory for all copies and lists together. Lists may take whatever the copies leave.
    pub(super) memory: MemoryLimit,
    /// Whether some way to a verdict had to be given up for lack of memory.
    pub(super) lacked_memory: std::cell::Cell<bool>,
}

impl Task {
    pub(super) fn is_finite(&self) -> bool {
        self.input.moment.core.rule().grid().is_finite()
    }

    /// The memory that is left while the input and `held` bytes more are kept.
    pub(super) fn free(&self, held: usize) -> MemoryLimit {
        self.memory.less(self.input.moment.core.memory()).less(held)
    }

    /// Turns a lack of memory into `None`, and takes note of it. Another way to a verdict may still fit.
    pub(super) fn excuse<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::MemoryLimit => {
                self.lacked_memory.set(true);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}

pub(super) struct Run {
    pub(super) now: Moment,
    /// The generation at which the last jump over a wait ended, or 0. The history counts from there.
    pub(super) start: u64,
    pub(super) history: History,
    /// The least and the greatest population, while every generation since the input has been seen.
    pub(super) range: Option<(u64, u64)>,
}

impl Run {
    pub(super) fn of_input(input: &Snapshot) -> Self {
        let run = Self::resumed(input.moment.clone(), History::new(input.population));
        Self { range: Some((input.population, input.population)), ..run }
    }

    /// A run from a board that was reached in another way.
    pub(super) fn resumed(now: Moment, history: History) -> Self {
        Self { now, start: 0, history, range: None }
    }

    /// A run that goes on from here by itself, on whichever engine suits it.
    pub(super) fn fork(&self) -> Result<Self> {
        Ok(Self { now: self.now.copy()?, history: self.history.clone(), range: None, ..*self })
    }

    /// The generations since the input, or since the last jump.
    pub(super) fn age(&self) -> u64 {
        self.now.generation - self.start
    }

    /// Whether the board, which has `cells` cells, is the input again.
    pub(super) fn look_for_input(&mut self, task: &Task, cells: u64) -> Result<Option<Event>> {
        let found = task.input.least_period(&mut self.now, cells, self.range.is_some())?;
        Ok(found
            .map(|(period, shift)| Event::Proven(Finding::Return { period, shift, populations: self.range })))
    }

    pub(super) fn record_population(&mut self) {
        self.history.record(self.age(), self.now.core.population().to_f64());
    }

    /// Whether the pattern has lost half of its cells, as a soup does.
    pub(super) fn has_decayed(&self) -> bool {
        self.history.at(self.age()) < self.history.at(0) / 2.0
    }
}
