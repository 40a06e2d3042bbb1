//! Counting the work and the memory of one job, and polling the monitor on the way.

use std::{borrow::Cow, cell::Cell};

use super::{Budget, Engine, MemoryLimit, Monitor, Progress, Stopwatch};
use crate::base::{Count, Error, ErrorKind, Result};

/// Counts work and memory, and about every millisecond of work asks the monitor whether to go on.
///
/// A unit of work is about a nanosecond on a desktop processor. A [`Stopwatch`] tells what it is here.
///
/// Work is spent through `&self`, so the parts of one job can share a meter. A clone asks the same monitor, and has
/// its own count of memory.
#[derive(Clone)]
pub(crate) struct Meter<'a> {
    spent: Cow<'a, Cell<Work>>,
    monitor: Option<&'a Monitor>,
    /// What the monitor is told of the cells.
    generation: &'a Count,
    engine: Engine,
    limit: MemoryLimit,
    /// The bytes that the job has said it [holds](Self::hold).
    held: Cell<usize>,
    /// While work is timed, the stopwatch and the work at its start.
    stopwatch: Cell<Option<(Stopwatch, u64)>>,
}

/// The work done so far. It may outlive a [`Meter`], so that many short calls are polled like one long one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    total: u64,
    polled_at: u64,
}

impl Work {
    const BETWEEN_POLLS: u64 = 1_000_000;

    pub(crate) fn total(self) -> u64 {
        self.total
    }
}

impl Default for Meter<'_> {
    /// Has the default memory limit, and is never stopped.
    fn default() -> Self {
        Self { limit: MemoryLimit::default(), ..Self::blank(Count::ZERO, Engine::Tiled) }
    }
}

impl<'a> Meter<'a> {
    #[inline]
    fn blank(generation: &'a Count, engine: Engine) -> Self {
        let (spent, held, stopwatch) = Default::default();
        Self { spent, monitor: None, generation, engine, limit: MemoryLimit(usize::MAX), held, stopwatch }
    }

    /// The meter for a new job on cells that are at `generation` in `engine`.
    pub(crate) fn new(budget: &'a Budget, generation: &'a Count, engine: Engine) -> Self {
        Self { monitor: budget.monitor.as_ref(), limit: budget.memory, ..Self::blank(generation, engine) }
    }

    /// The meter for an engine, which adds to the work `spent` in earlier calls and keeps to the memory limit by itself.
    #[inline]
    pub(crate) fn for_run(
        budget: &'a Budget,
        generation: &'a Count,
        engine: Engine,
        spent: &'a mut Work,
    ) -> Self {
        let spent = Cow::Borrowed(Cell::from_mut(spent));
        Self { spent, monitor: budget.monitor.as_ref(), ..Self::blank(generation, engine) }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get().total
    }

    /// Records `work` without polling, for places where a stop would throw that work away.
    #[inline]
    pub(crate) fn charge(&self, work: u64) {
        self.spent.update(|spent| Work { total: spent.total + work, ..spent });
    }

    /// Whether it is time to poll.
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.spent() - self.spent.get().polled_at >= Work::BETWEEN_POLLS
    }

    /// Records `work`, done with `memory` bytes in use besides those that are held, and polls if it is time to.
    #[inline]
    pub(crate) fn spend(&self, work: u64, memory: usize) -> Result<()> {
        self.charge(work);
        if self.is_due() { self.poll(memory) } else { Ok(()) }
    }

    /// Asks now whether to go on, with `memory` bytes in use besides those that are held.
    #[cold]
    pub(crate) fn poll(&self, memory: usize) -> Result<()> {
        let total = self.spent();
        self.spent.set(Work { total, polled_at: total });
        self.stopwatch.update(|timing| timing.map(|(stopwatch, start)| (stopwatch.read(total), start)));
        self.report(memory, None)
    }

    /// Tells the monitor that the cells, which take `memory`, are now in `engine`, and why.
    pub(crate) fn announce(&mut self, engine: Engine, reason: &str, memory: usize) -> Result<()> {
        self.engine = engine;
        self.report(memory, Some(reason))
    }

    fn report(&self, memory: usize, reason: Option<&str>) -> Result<()> {
        let memory = self.held.get().saturating_add(memory);
        let progress = Progress { generation: self.generation, memory, engine: self.engine, reason };
        match self.monitor.is_some_and(|monitor| monitor.ask(&progress).is_break()) {
            true => Err(Error::new(ErrorKind::Cancelled, "the monitor stopped the run")),
            false => Ok(()),
        }
    }

    /// Times the work from here on with `stopwatch`.
    pub(crate) fn start_timing(&self, stopwatch: Stopwatch) {
        self.stopwatch.set(Some((stopwatch.start(self.spent()), self.spent())));
    }

    /// Brings the `stopwatch` that was started up to date, and returns the nanoseconds that the timed work stands for.
    pub(crate) fn stop_timing(&self, stopwatch: &mut Stopwatch) -> f64 {
        let Some((running, start)) = self.stopwatch.take() else { return 0.0 };
        *stopwatch = running.read(self.spent());
        stopwatch.nanoseconds(self.spent() - start)
    }

    /// The most that the job may hold.
    pub(crate) fn limit(&self) -> MemoryLimit {
        self.limit
    }

    pub(crate) fn set_limit(&mut self, limit: MemoryLimit) {
        self.limit = limit;
    }

    /// The memory that is not held.
    pub(crate) fn free(&self) -> MemoryLimit {
        self.limit.less(self.held.get())
    }

    /// Refuses `bytes` that would be needed for a moment, if they do not fit beside what is held.
    pub(crate) fn fit(&self, bytes: usize) -> Result<()> {
        self.limit.check(self.held.get().saturating_add(bytes))
    }

    /// Records `bytes` that are kept until they are [released](Self::release), and refuses them if they do not fit.
    pub(crate) fn hold(&self, bytes: usize) -> Result<()> {
        self.held.update(|held| held.saturating_add(bytes));
        self.fit(0)
    }

    /// Records that nothing is held any longer.
    pub(crate) fn release(&self) {
        self.held.set(0);
    }
}
