//! What the long jobs on a store run with: filling its indexes, and collecting its garbage.

use crate::base::{GoOn, Meter, Result, Threads};

/// The threads that share such a job, and the meter that can stop it.
#[derive(Clone, Copy)]
pub(crate) struct Upkeep<'a> {
    pub(crate) threads: Threads,
    pub(crate) meter: Option<&'a Meter<'a>>,
    /// The bytes that the store holds.
    pub(crate) memory: usize,
}

impl Upkeep<'_> {
    /// On the calling thread, with nothing to stop it.
    pub(super) const ALONE: Self = Self { threads: Threads::ONE, meter: None, memory: 0 };

    /// As [`Threads::share`]. A part takes about a tenth of a millisecond, unless the whole store is smaller than one.
    pub(super) fn share(self, parts: usize, work: impl Fn(usize, GoOn<'_>) + Sync) -> (usize, Result<()>) {
        let work_per_part = (self.memory as u64 / 16).min(100_000);
        let mut poll = || self.meter.map_or(Ok(()), |meter| meter.spend(work_per_part, self.memory));
        self.threads.share(parts, work, &mut poll)
    }
}
