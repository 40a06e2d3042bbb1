//! The choices that a universe is made with.

use std::ops::ControlFlow;

use super::Universe;
use crate::{
    base::{Budget, Cell, Engine, MemoryLimit, Monitor, Progress, Result, Threads},
    engine::Core,
    format::Format,
    rule::{Edges, Rule},
    tree::Sink,
};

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
    pub(super) format: Option<Format>,
    pub(super) edges: Option<Edges>,
    pub(crate) budget: Budget,
}

impl Builder {
    /// The rule. The default is Life on the plane, or for [`read`](Self::read) the rule of the file.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.rule = Some(rule);
        self
    }

    /// Pins the cells to one engine. The default, [`Engine::Auto`], is the right choice outside benchmarks.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.budget.engine = engine;
        self
    }

    /// The most threads to use. The default, 0, allows all cores. Without the `threads` feature there is one.
    pub fn threads(mut self, threads: usize) -> Self {
        self.budget.threads = Threads(threads);
        self
    }

    /// The most bytes to hold, while reading and in every engine.
    ///
    /// On Linux the default is half of what the machine, the control groups and `ulimit` allow. Elsewhere it is 2 GiB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.budget.memory = MemoryLimit(bytes);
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
        self.budget.monitor = Some(Monitor::new(monitor));
        self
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
        let Self { rule, budget, .. } = self.with_edges_applied(None)?;
        Ok(Universe::from_core(Core::from_cells(rule.unwrap_or_default(), &budget, cells)?, budget))
    }

    /// A universe with the cells that `fill` supplies, which must lie on the rule's grid.
    pub(super) fn fill(self, fill: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Universe> {
        Ok(Universe::from_core(Core::load(self.rule.unwrap_or_default(), &self.budget, fill)?.0, self.budget))
    }
}
