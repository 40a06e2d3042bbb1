//! The limit on memory.

use std::{fmt, sync::OnceLock};

use super::machine;
use crate::base::{Error, ErrorKind, Result};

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

    /// `error`, but naming this limit if it names one: for work that was given a part of it.
    pub(crate) fn restate(self, error: Error) -> Error {
        if error.is_at_limit() { self.exceeded() } else { error }
    }

    /// What may be held for a moment beyond the limit. Without it a full engine could never hand its cells on.
    pub(crate) fn headroom(self) -> usize {
        self.0 / 8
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
