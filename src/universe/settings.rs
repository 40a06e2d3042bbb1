//! Changing the choices that a universe was made with.

use std::{mem, ops::ControlFlow};

use super::{Progress, Settings, Universe, progress::Monitor};
use crate::{budget::MemoryLimit, cell_set::Motion, error::Result};

impl Universe {
    /// Replaces the [monitor](super::Builder::monitor). Clones that were made before keep the old one.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sparselife::{ErrorKind, Universe};
    ///
    /// let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.set_monitor(|_| ControlFlow::Break(()));
    /// assert_eq!(acorn.advance(5206).unwrap_err().kind(), ErrorKind::Cancelled);
    /// acorn.remove_monitor();
    /// acorn.advance_to(&5206.into())?;
    /// assert_eq!(acorn.population(), 633);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn set_monitor(&mut self, monitor: impl FnMut(&Progress<'_>) -> ControlFlow<()> + Send + 'static) {
        self.settings.monitor = Some(Monitor::new(monitor));
    }

    /// Goes on without a monitor.
    pub fn remove_monitor(&mut self) {
        self.settings.monitor = None;
    }

    /// Changes the [memory limit](super::Builder::memory_limit). The cells are copied, and HashLife forgets its futures.
    ///
    /// # Errors
    /// If the cells do not fit in the new limit, or the monitor stops the work. Nothing has then changed.
    pub fn set_memory_limit(&mut self, bytes: usize) -> Result<()> {
        if bytes == self.settings.memory.0 {
            return Ok(());
        }
        self.reload_with(Settings { memory: MemoryLimit(bytes), ..self.settings.clone() })
    }

    /// Changes the [most threads](super::Builder::threads) to use. The cells are copied, and HashLife forgets its futures.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work. Nothing has then changed.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if threads == self.settings.threads {
            return Ok(());
        }
        self.reload_with(Settings { threads, ..self.settings.clone() })
    }

    /// An engine sizes its tables by the settings that it was made with, so new settings take a new engine.
    fn reload_with(&mut self, settings: Settings) -> Result<()> {
        let before = mem::replace(&mut self.settings, settings);
        *self = self.moved(Motion::default(), &self.rule).inspect_err(|_| self.settings = before)?;
        Ok(())
    }
}
