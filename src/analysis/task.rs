//! What all the runs of one analysis share: the input, the limit and the memory.

use std::cell::Cell;

use super::{report::Analysis, snapshot::Snapshot, stepper::Stepper};
use crate::{
    budget::MemoryLimit,
    error::{Error, ErrorKind, Result},
    rule::Rule,
    universe::Universe,
};

/// The most copies of the board at one time: the input, a walk, the leaps, and two for a window or a comparison.
const COPIES: usize = 5;

pub(super) struct Task {
    pub(super) input: Snapshot,
    /// The most generations to run, not counting skipped ones.
    pub(super) limit: u64,
    /// The memory for all copies and lists together. Lists may take whatever the copies leave.
    memory: MemoryLimit,
    /// A verdict whose details are still being worked out, in case that is stopped.
    pub(super) proven: Cell<Option<Analysis>>,
    /// Whether some way to a verdict had to be given up for lack of memory.
    pub(super) lacked_memory: Cell<bool>,
}

impl Task {
    /// The limit of each copy of the board, out of `memory` for everything.
    pub(super) fn share(memory: MemoryLimit) -> MemoryLimit {
        MemoryLimit(memory.0 / COPIES)
    }

    /// The limit of `start` must be its [share](Self::share) of `memory`.
    pub(super) fn new(start: Universe, limit: u64, memory: MemoryLimit) -> Result<Self> {
        Ok(Self {
            input: Snapshot::new(start)?,
            limit,
            memory,
            proven: Cell::default(),
            lacked_memory: Cell::default(),
        })
    }

    pub(super) fn start(&self) -> &Universe {
        &self.input.universe
    }

    pub(super) fn rule(&self) -> &Rule {
        self.start().rule()
    }

    /// The memory that is left while the input and `held` bytes more are kept.
    pub(super) fn free(&self, held: usize) -> MemoryLimit {
        self.memory.less(self.start().memory()).less(held)
    }

    /// A stepper whose lists may take `memory`.
    pub(super) fn stepper(&self, memory: MemoryLimit) -> Stepper<'_> {
        let mut stepper = Stepper::new(self.start());
        stepper.allowance.memory = memory;
        stepper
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
