//! Limits on memory, and the count of work by which a long run is watched and cancelled.

mod machine;
mod stopwatch;

pub(crate) use stopwatch::Stopwatch;

use std::{fmt, sync::OnceLock};

use crate::error::{Error, ErrorKind, Result};

/// The most bytes that a universe may hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryLimit(pub(crate) usize);

impl MemoryLimit {
    /// Refuses `bytes` if they do not fit.
    pub(crate) fn check(self, bytes: usize) -> Result<()> {
        if bytes <= self.0 { Ok(()) } else { Err(self.exceeded()) }
    }

    pub(crate) fn exceeded(self) -> Error {
        Error::new(ErrorKind::MemoryLimit, format!("the pattern does not fit in the memory limit of {self}"))
    }

    /// What is left once `bytes` are taken.
    pub(crate) fn less(self, bytes: usize) -> Self {
        Self(self.0.saturating_sub(bytes))
    }
}

impl Default for MemoryLimit {
    /// Half of the memory that the process may have where that is known, and otherwise 2 GiB.
    fn default() -> Self {
        static BYTES: OnceLock<usize> = OnceLock::new();
        Self(*BYTES.get_or_init(|| {
            let bytes = machine::memory().map_or(2 << 30, |bytes| bytes / 2);
            usize::try_from(bytes).unwrap_or(usize::MAX).min(usize::MAX / 2)
        }))
    }
}

impl fmt::Display for MemoryLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            bytes if bytes >= 1 << 20 => {
                write!(f, "{} MiB", (bytes as f64 / 1048576.0 * 10.0).round() / 10.0)
            }
            bytes => write!(f, "{bytes} bytes"),
        }
    }
}

/// Counts work, and now and then asks whether to go on.
///
/// A unit of work is about a nanosecond on a desktop processor. A [`Stopwatch`] tells what it is here.
pub(crate) struct Meter<'a> {
    spent: &'a mut Work,
    poll: &'a mut dyn FnMut(usize) -> Result<()>,
    stopwatch: Stopwatch,
}

/// The work done so far. It outlives a [`Meter`], so that many short calls are polled like one long one.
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

impl<'a> Meter<'a> {
    /// `poll` is given the bytes in use, and stops the work by returning an error.
    pub(crate) fn new(spent: &'a mut Work, poll: &'a mut dyn FnMut(usize) -> Result<()>) -> Self {
        Self { spent, poll, stopwatch: Stopwatch::default() }
    }

    /// Does `work` under `stopwatch`, and returns the nanoseconds that it stands for too.
    pub(crate) fn timed<T>(
        &mut self,
        stopwatch: &mut Stopwatch,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, f64) {
        let start = self.spent();
        self.stopwatch = *stopwatch;
        self.stopwatch.start(start);
        let result = work(self);
        self.stopwatch.read(self.spent());
        *stopwatch = std::mem::take(&mut self.stopwatch);
        (result, stopwatch.nanoseconds(self.spent() - start))
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.total
    }

    /// Records `work` at a moment when stopping would waste it.
    pub(crate) fn charge(&mut self, work: u64) {
        self.spent.total += work;
    }

    /// Whether it is time to poll.
    pub(crate) fn is_due(&self) -> bool {
        self.spent.total - self.spent.polled_at >= Work::BETWEEN_POLLS
    }

    /// Records `work`, done while holding `memory` bytes, and polls if it is time to.
    pub(crate) fn spend(&mut self, work: u64, memory: usize) -> Result<()> {
        self.charge(work);
        if !self.is_due() {
            return Ok(());
        }
        self.spent.polled_at = self.spent.total;
        self.stopwatch.read(self.spent.total);
        (self.poll)(memory)
    }
}
