//! The monitor, and what it is told.

use std::{
    fmt,
    ops::ControlFlow,
    sync::{Arc, Mutex},
};

use super::Engine;
use crate::base::{Count, lock};

/// How far a run has come, as the [monitor](crate::Builder::monitor) sees it.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub(super) generation: &'a Count,
    pub(super) memory: usize,
    pub(super) engine: Engine,
    pub(super) reason: Option<&'a str>,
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

type Callback = dyn FnMut(&Progress<'_>) -> ControlFlow<()> + Send;

/// The user's closure, shared among the clones of a universe.
#[derive(Clone)]
pub(crate) struct Monitor(Arc<Mutex<Callback>>);

impl Monitor {
    pub(crate) fn new(callback: impl FnMut(&Progress<'_>) -> ControlFlow<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(callback)))
    }

    pub(crate) fn ask(&self, progress: &Progress<'_>) -> ControlFlow<()> {
        lock(&self.0)(progress)
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Monitor")
    }
}
