//! The limit on memory.

use std::{fmt, sync::OnceLock};

use super::{Share, machine};
use crate::base::{Count, Error, ErrorKind, Result};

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

    /// For work that was given a part of this limit: if `error` says that the part is full, it names the whole instead.
    pub(crate) fn restate(self, error: Error) -> Error {
        if error.is_at_limit() { self.exceeded() } else { error }
    }

    pub(crate) fn share(self, share: Share) -> Self {
        Self(self.0 / share.0)
    }

    /// How many things of `bytes` each fit.
    pub(crate) fn room_for(self, bytes: usize) -> usize {
        self.0 / bytes
    }

    /// The limit for each of `threads` that work side by side.
    pub(crate) fn among(self, threads: usize) -> Self {
        Self(self.0 / threads)
    }

    /// The limit for the moment in which cells pass from one store to another.
    pub(crate) fn with_headroom(self) -> Self {
        Self(self.0.saturating_add(self.share(Share::HEADROOM).0))
    }

    /// What other work may take beside a pattern of `bytes`, so that the process keeps to this limit and its headroom.
    pub(crate) fn beside(self, bytes: usize) -> Self {
        /// A part of the 16 MiB that the process may have beyond its limit.
        const SLACK: usize = 4 << 20;
        self.less(bytes.saturating_sub(self.share(Share::HEADROOM).0 + SLACK))
    }

    /// An empty list with room for `count` of `what`, if that fits.
    pub(crate) fn list_for<T>(self, count: &Count, what: &str) -> Result<Vec<T>> {
        let mut list = Vec::new();
        let fitting = usize::try_from(count).ok().filter(|&count| count <= self.room_for(size_of::<T>()));
        fitting.and_then(|count| list.try_reserve_exact(count).ok()).ok_or_else(|| {
            let message = format!("a list of {count} {what} is past the memory limit of {self}");
            Error::new(ErrorKind::MemoryLimit, message)
        })?;
        Ok(list)
    }

    /// What is left once `bytes` are taken.
    pub(crate) fn less(self, bytes: usize) -> Self {
        Self(self.0.saturating_sub(bytes))
    }
}

impl Default for MemoryLimit {
    /// Half of the memory that the process may have where that is known, and otherwise 2 GiB. The other half has room
    /// for tables while they grow, and for a save.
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
