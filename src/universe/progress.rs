//! The monitor, and what it is told.

use std::{
    fmt,
    ops::ControlFlow,
    sync::{Arc, Mutex, PoisonError},
};

use super::{Engine, Settings, Universe};
use crate::base::{Count, Error, ErrorKind, Meter, Result, Watcher};

/// How far a run has come, as the [monitor](super::Builder::monitor) sees it.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    generation: &'a Count,
    memory: usize,
    engine: Engine,
    reason: Option<&'a str>,
}

impl Progress<'_> {
    /// A generation that has been reached. Stopping now leaves the universe here or a little further on.
    pub fn generation(&self) -> Count {
        self.generation.clone()
    }

    /// The bytes that the engine holds.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// The engine at work.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Why the engine was chosen, on the first call after a choice. The words are for people, and may change.
    pub fn reason(&self) -> Option<&str> {
        self.reason
    }
}

impl Universe {
    /// The meter for a job on these cells, under this universe's memory limit and monitor.
    pub(crate) fn meter(&self) -> Meter<'_> {
        Meter::within(self.settings.memory, self)
    }
}

impl Watcher for Universe {
    fn ask(&self, memory: usize) -> Result<()> {
        self.settings.report(&self.generation, memory, self.engine(), None)
    }
}

/// Watches the making of a universe, which has no generation yet and starts on tiles.
impl Watcher for Settings {
    fn ask(&self, memory: usize) -> Result<()> {
        let engine = if self.engine == Engine::Auto { Engine::Tiled } else { self.engine };
        self.report(&Count::default(), memory, engine, None)
    }
}

impl Settings {
    /// The meter for making a universe with these settings.
    pub(super) fn meter(&self) -> Meter<'_> {
        Meter::within(self.memory, self)
    }

    /// Tells the monitor how far the run has come, and returns an error if the answer is to stop.
    pub(super) fn report(
        &self,
        generation: &Count,
        memory: usize,
        engine: Engine,
        reason: Option<&str>,
    ) -> Result<()> {
        let Some(monitor) = &self.monitor else { return Ok(()) };
        match monitor.ask(&Progress { generation, memory, engine, reason }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::new(ErrorKind::Cancelled, "the monitor stopped the run")),
        }
    }
}

type Callback = dyn FnMut(&Progress<'_>) -> ControlFlow<()> + Send;

/// The user's closure, shared among the clones of a universe.
#[derive(Clone)]
pub(super) struct Monitor(Arc<Mutex<Callback>>);

impl Monitor {
    pub(super) fn new(callback: impl FnMut(&Progress<'_>) -> ControlFlow<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(callback)))
    }

    pub(super) fn ask(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)(progress)
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}
