//! The one thing that long work is given, to ask "may I go on, and may I have this memory?"

mod limit;
mod machine;
mod order;
mod stopwatch;

pub(crate) use limit::MemoryLimit;
pub(crate) use order::in_order;
pub(crate) use stopwatch::Stopwatch;

use std::{borrow::Cow, cell::Cell};

use crate::base::Result;

/// Whoever decides whether work goes on.
pub(crate) trait Watcher {
    /// Is told the bytes in use, and stops the work by returning an error.
    fn ask(&self, memory: usize) -> Result<()>;
}

impl<F: Fn(usize) -> Result<()>> Watcher for F {
    fn ask(&self, memory: usize) -> Result<()> {
        self(memory)
    }
}

/// Counts work and memory, and about every millisecond of work asks its [`Watcher`] whether to go on.
///
/// A unit of work is about a nanosecond on a desktop processor. A [`Stopwatch`] tells what it is here.
///
/// Work is spent through `&self`, so the parts of one job can share a meter. A clone asks the same watcher, and has
/// its own count of memory.
#[derive(Clone)]
pub(crate) struct Meter<'a> {
    spent: Cow<'a, Cell<Work>>,
    watcher: &'a dyn Watcher,
    limit: MemoryLimit,
    /// The bytes that the job has said it [holds](Self::hold).
    held: Cell<usize>,
    stopwatch: Cell<Stopwatch>,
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
        Self::within(MemoryLimit::default(), &|_| Ok(()))
    }
}

impl<'a> Meter<'a> {
    /// The meter for a new job.
    pub(crate) fn within(limit: MemoryLimit, watcher: &'a dyn Watcher) -> Self {
        Self { spent: Cow::default(), watcher, limit, held: Cell::new(0), stopwatch: Cell::default() }
    }

    /// The meter for an engine, which adds to the work of earlier calls and keeps to a memory limit of its own.
    pub(crate) fn new(spent: &'a mut Work, watcher: &'a dyn Watcher) -> Self {
        Self { spent: Cow::Borrowed(Cell::from_mut(spent)), ..Self::within(MemoryLimit(usize::MAX), watcher) }
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get().total
    }

    /// Records `work` at a moment when stopping would waste it.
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
        let (total, mut stopwatch) = (self.spent(), self.stopwatch.get());
        self.spent.set(Work { total, polled_at: total });
        stopwatch.read(total);
        self.stopwatch.set(stopwatch);
        self.watcher.ask(self.held.get().saturating_add(memory))
    }

    /// Does `work` under `stopwatch`, and returns the nanoseconds that it stands for too.
    pub(crate) fn timed<T>(
        &mut self,
        stopwatch: &mut Stopwatch,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, f64) {
        let start = self.spent();
        stopwatch.start(start);
        self.stopwatch.set(*stopwatch);
        let result = work(self);
        *stopwatch = self.stopwatch.take();
        stopwatch.read(self.spent());
        (result, stopwatch.nanoseconds(self.spent() - start))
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
