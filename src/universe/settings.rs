//! Changing the choices that a universe was made with.

use std::{mem, ops::ControlFlow};

use super::{Progress, Universe, progress::Monitor};
use crate::{
    base::{MemoryLimit, Result},
    cell_set::Motion,
};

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

    /// Changes the [memory limit](super::Builder::memory_limit). If the universe [holds](Self::memory) more than
    /// that, the cells are copied to a new engine, and HashLife forgets its futures.
    ///
    /// # Errors
    /// If the cells do not fit in the new limit, or the monitor stops the work. Nothing has then changed.
    pub fn set_memory_limit(&mut self, bytes: usize) -> Result<()> {
        let before = mem::replace(&mut self.settings.memory, MemoryLimit(bytes));
        if !self.engines.suit(&self.settings) {
            *self =
                self.moved(Motion::default(), &self.rule).inspect_err(|_| self.settings.memory = before)?;
        } else if bytes != before.0 {
            self.engines.set_limits(&self.settings);
        }
        Ok(())
    }

    /// Changes the [most threads](super::Builder::threads) to use.
    ///
    /// # Errors
    /// There are none at present.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        if mem::replace(&mut self.settings.threads, threads) != threads {
            self.engines.set_limits(&self.settings);
        }
        Ok(())
    }

    /// Gives back the memory that only makes later steps faster, such as the futures that HashLife remembers.
    pub fn shrink_to_fit(&mut self) {
        self.engines.shrink();
    }

    /// What other work on this universe may take, so that the process keeps to the memory limit and its headroom.
    pub(crate) fn memory_beside(&self) -> MemoryLimit {
        /// A part of the 16 MiB that the process may have beyond its limit.
        const SLACK: usize = 4 << 20;
        let limit = self.settings.memory;
        limit.less(self.memory().saturating_sub(limit.headroom() + SLACK))
    }
}
