//! What a piece of work may use, and who can stop it.
//!
//! A [`Budget`] says what is allowed, and hands out [`Share`]s of its memory. A [`Meter`] counts what one job uses of
//! it, and polls the monitor.

mod engine;
mod limit;
mod machine;
mod meter;
mod monitor;
mod order;
mod share;
mod stopwatch;

pub use engine::Engine;
pub use monitor::Progress;

pub(crate) use limit::MemoryLimit;
pub(crate) use meter::{Meter, Work};
pub(crate) use monitor::Monitor;
pub(crate) use order::in_order;
pub(crate) use share::Share;
pub(crate) use stopwatch::Stopwatch;

use crate::base::{Count, Threads};

/// The memory, the threads and the engines that work may use. None of them changes a cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub(crate) memory: MemoryLimit,
    pub(crate) threads: Threads,
    pub(crate) engine: Engine,
    pub(crate) monitor: Option<Monitor>,
    /// Whether every run must count the same work. The choice of engine then reads no clock.
    pub(crate) is_repeatable: bool,
}

impl Budget {
    /// The same budget with another amount of `memory`.
    pub(crate) fn within(&self, memory: MemoryLimit) -> Self {
        Self { memory, ..self.clone() }
    }

    /// The same budget with a `share` of its memory.
    pub(crate) fn share(&self, share: Share) -> Self {
        self.within(self.memory.share(share))
    }

    /// The meter for work on cells that have no generation yet, as while they are read.
    pub(crate) fn meter(&self) -> Meter<'_> {
        let engine = if self.engine == Engine::Auto { Engine::Tiled } else { self.engine };
        Meter::new(self, Count::ZERO, engine)
    }
}
