//! The choices that a universe is made with.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{Engine, Progress, Universe, io::Reading, progress::Monitor};
use crate::{
    base::{Cell, Count, MemoryLimit, Rect, Result, Threads},
    rule::{Grid, Rule},
    tree::Sink,
};

/// The choices that stay with a universe. None of them changes a result.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub(super) engine: Engine,
    /// 0 stands for all cores.
    pub(super) threads: usize,
    pub(super) memory: MemoryLimit,
    pub(super) monitor: Option<Monitor>,
    /// Whether the engine is chosen without a clock, so that every run does the same work.
    pub(super) is_repeatable: bool,
}

/// Sets up a [`Universe`]. Every choice has a default.
///
/// ```
/// use sparselife::{Edges, Rule, Universe};
///
/// let mut torus = Universe::builder()
///     .rule(Rule::LIFE.with_grid(8, 8, Edges::Wrap)?)
///     .memory_limit(64 << 20)
///     .build_from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// let start = torus.to_cell_set()?;
/// torus.advance(32)?;
/// assert_eq!(torus.to_cell_set()?, start);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    pub(super) rule: Option<Rule>,
    pub(super) reading: Reading,
    pub(super) settings: Settings,
}

impl Builder {
    /// The rule. The default is Life on the plane, or for [`read`](Self::read) the rule of the file.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rule = Some(rule);
        self
    }

    /// Pins the cells to one engine. The default, [`Engine::Auto`], is the right choice outside benchmarks.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.settings.engine = engine;
        self
    }

    /// The most threads to use. The default, 0, allows all cores. Without the `threads` feature there is one.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// The most bytes to hold, while reading and in every engine.
    ///
    /// On Linux the default is half of what the machine, the control groups and `ulimit` allow. Elsewhere it is 2 GiB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.settings.memory = MemoryLimit(bytes);
        self
    }

    /// The memory limit of a universe that is given none, for a program that divides it among several.
    pub fn default_memory_limit() -> usize {
        MemoryLimit::default().0
    }

    /// Calls `monitor` about every millisecond of a run, and whenever the engine changes.
    ///
    /// Returning [`ControlFlow::Break`] ends the run with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    /// The universe keeps every step that it has finished, and can be advanced again. One generation of a huge
    /// board spans many calls, so a monitor that always breaks at once may never see it end. Clones of the
    /// universe share the monitor.
    pub fn monitor(mut self, monitor: impl FnMut(&Progress<'_>) -> ControlFlow<()> + Send + 'static) -> Self {
        self.settings.monitor = Some(Monitor::new(monitor));
        self
    }

    /// The bound on threads, and the memory limit.
    pub(crate) fn limits(&self) -> (Threads, MemoryLimit) {
        (Threads(self.settings.threads), self.settings.memory)
    }

    /// Asks the monitor whether to go on, between the work on one universe and the next.
    pub(crate) fn poll(&self) -> Result<()> {
        self.settings.report(&Count::default(), 0, Engine::Sparse, None)
    }

    /// Makes all the universes of this builder stop once `stopped` is set. The monitor sets it by breaking.
    pub(crate) fn stopping_together(self, stopped: Arc<AtomicBool>) -> Self {
        let monitor = self.settings.monitor.clone();
        self.monitor(move |progress| {
            if stopped.load(Relaxed)
                || monitor.as_ref().is_some_and(|monitor| monitor.ask(progress).is_break())
            {
                stopped.store(true, Relaxed);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })
    }

    /// Puts `universe` under the threads and the memory limit of this builder, and under its monitor as well as
    /// its own.
    pub(crate) fn govern(&self, mut universe: Universe) -> Result<Universe> {
        let monitors = [self.settings.monitor.clone(), universe.settings.monitor.take()];
        universe.set_monitor(move |progress| {
            monitors.iter().flatten().try_for_each(|monitor| monitor.ask(progress))
        });
        universe.set_threads(self.settings.threads)?;
        universe.set_memory_limit(self.settings.memory.0)?;
        Ok(universe)
    }

    /// A universe with no live cells.
    ///
    /// # Errors
    /// If it does not fit in the memory limit.
    pub fn build(self) -> Result<Universe> {
        self.build_from([])
    }

    /// A universe with these live cells.
    ///
    /// # Errors
    /// If a cell lies outside the rule's grid, or the cells do not fit in the memory limit.
    pub fn build_from(self, cells: impl IntoIterator<Item = Cell>) -> Result<Universe> {
        let builder = self.with_edges_applied(None)?;
        let grid = builder.rule.as_ref().map_or(Grid::PLANE, Rule::grid);
        builder.fill(|sink| {
            // Cells that arrive close together in a row travel as one word.
            let (mut start, mut word): (Cell, u64) = ((0, 0), 0);
            for cell in cells {
                grid.check(Rect::new(cell, cell))?;
                match cell.0.checked_sub(start.0) {
                    Some(offset @ 0..64) if cell.1 == start.1 => word |= 1 << offset,
                    _ => {
                        sink.row(start, &[word])?;
                        (start, word) = (cell, 1);
                    }
                }
            }
            sink.row(start, &[word])
        })
    }

    /// A universe with the cells that `fill` supplies, which must lie on the rule's grid.
    pub(crate) fn fill(self, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Universe> {
        Ok(Universe::load(self.rule.unwrap_or_default(), self.settings, fill)?.0)
    }
}
