//! An attempt at a proof: how it ends, and the work and the memory that it may take.

use super::cells::{CELLS_BETWEEN_POLLS, sort_polling};
use crate::{
    budget::{MemoryLimit, Meter, Work},
    error::{Error, Result},
    universe::Universe,
};

/// Why an attempt ended without its result.
pub(super) enum Halt {
    /// The claim is false, or too costly to check. A later attempt may succeed.
    Unproven,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Attempt<T> = Result<T, Halt>;

pub(super) fn require(claim: bool) -> Attempt<()> {
    if claim { Ok(()) } else { Err(Halt::Unproven) }
}

/// The result of an attempt, if it has one.
pub(super) fn proven<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Unproven) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The first result among several attempts.
pub(super) fn first_proven<T>(attempts: impl IntoIterator<Item = Attempt<T>>) -> Attempt<T> {
    let decisive = |attempt: &Attempt<T>| !matches!(attempt, Err(Halt::Unproven));
    attempts.into_iter().find(decisive).unwrap_or(Err(Halt::Unproven))
}

/// The work, in the units of the monitor, of stepping one cell of a list.
pub(super) const WORK_PER_CELL: u64 = 40;

/// What the present attempt may still spend. Spending also polls the monitor.
pub(super) struct Allowance<'a> {
    /// The work that is left, in steps of one cell.
    left: u64,
    /// The bytes that the attempt holds.
    held: usize,
    /// The most that it may hold.
    pub(super) memory: MemoryLimit,
    work: Work,
    /// The universe whose monitor applies.
    host: &'a Universe,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(host: &'a Universe) -> Self {
        Self { left: 0, held: 0, memory: host.memory_limit(), work: Work::default(), host }
    }

    /// Starts an attempt that may take `steps` steps of one cell.
    pub(super) fn renew(&mut self, steps: u64) {
        (self.left, self.held) = (steps, 0);
    }

    /// Lifts the bound on work, so that a verdict that is already proven can be worked out in full.
    pub(super) fn lift(&mut self) {
        self.left = u64::MAX;
    }

    /// Refuses to start on `generations` of `cells` cells that could not be finished.
    pub(super) fn afford(&self, cells: usize, generations: u64) -> Attempt<()> {
        require((cells as u64).saturating_mul(generations) <= self.left)
    }

    /// Records as much work as stepping `cells` cells.
    pub(super) fn spend(&mut self, cells: usize) -> Attempt<()> {
        self.left = self.left.checked_sub(cells as u64 + 1).ok_or(Halt::Unproven)?;
        let mut poll = |memory| self.host.poll(memory);
        Ok(Meter::new(&mut self.work, &mut poll).spend(WORK_PER_CELL * (cells as u64 + 1), self.held)?)
    }

    /// Asks the monitor whether to go on.
    fn poll(&self) -> Result<()> {
        self.host.poll(self.held)
    }

    /// Sorts a list that may be long, and polls on the way.
    pub(super) fn sort<T: Ord>(&self, items: &mut [T]) -> Result<()> {
        sort_polling(items, &|| self.poll())
    }

    /// For a pass over a list that may be long: a function to call at each item, which now and then polls.
    pub(super) fn ticker(&self) -> impl FnMut() -> Result<()> {
        let mut items = 0usize;
        move || {
            items += 1;
            if items.is_multiple_of(CELLS_BETWEEN_POLLS) { self.poll() } else { Ok(()) }
        }
    }

    /// Records `work` that an engine has done for the attempt.
    pub(super) fn record(&mut self, work: u64) {
        Meter::new(&mut self.work, &mut |_| Ok(())).charge(work);
    }

    /// The work of all attempts so far.
    pub(super) fn work(&self) -> u64 {
        self.work.total()
    }

    /// The memory that the attempt does not hold.
    pub(super) fn free(&self) -> MemoryLimit {
        self.memory.less(self.held)
    }

    /// Records `bytes` that are kept until the attempt ends.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held = self.held.saturating_add(bytes);
        self.memory.check(self.held)
    }

    /// Refuses `bytes` that would be needed for a moment.
    pub(super) fn fit(&self, bytes: usize) -> Result<()> {
        self.memory.check(self.held.saturating_add(bytes))
    }

    /// Sets aside all but `steps` of what is left, and returns it.
    pub(super) fn set_aside(&mut self, steps: u64) -> u64 {
        let rest = self.left.saturating_sub(steps);
        self.left -= rest;
        rest
    }

    /// Adds `steps` to what is left.
    pub(super) fn add(&mut self, steps: u64) {
        self.left = self.left.saturating_add(steps);
    }
}
