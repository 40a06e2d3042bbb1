//! The public face of the core. A [`Universe`] adds a budget and notes to it, and its calls hand their work on.

mod analyze;
mod boards;
mod builder;
mod cell_set;
mod cells;
mod compose;
mod grid;
mod io;
#[cfg(feature = "serde")]
mod serialize;
mod soup;
mod text;

pub use boards::advance_grid;
pub use builder::Builder;

use std::{borrow::Cow, fmt, ops::ControlFlow};

use crate::{
    base::{Budget, Count, Engine, Error, MemoryLimit, Monitor, Progress, Rect, Result, Threads},
    cell_set::{CellSet, Motion},
    engine::{Changes, Core},
    rule::Rule,
};

/// A board with a rule and a generation, which moves its cells to whichever engine runs them fastest.
///
/// ```
/// use sparselife::{CellSet, Universe};
///
/// let r_pentomino = CellSet::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
/// let mut universe = Universe::from(r_pentomino);
/// universe.advance(1103)?;
/// assert_eq!(universe.population(), 116);
/// # Ok::<(), sparselife::Error>(())
/// ```
///
/// No result depends on the engine or on the number of threads. After any error the universe is still
/// correct at the [`generation`](Self::generation) that it reports.
///
/// `i64` limits what can be addressed, not the universe: a pattern that travels further on the plane is still
/// advanced, counted and saved as macrocell, while calls that need its coordinates return an error.
#[derive(Clone)]
pub struct Universe {
    pub(crate) core: Core,
    pub(crate) budget: Budget,
    provenance: io::Provenance,
}

impl Universe {
    /// An empty plane with the rule of Life.
    pub fn new() -> Self {
        Self::from(CellSet::new())
    }

    /// Starts to set up a universe with another rule, limits or a monitor.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn from_core(core: Core, budget: Budget) -> Self {
        Self { core, budget, provenance: io::Provenance::default() }
    }

    /// The budget and the notes of this universe, around another `core`.
    fn with_core(&self, core: Core) -> Self {
        Self { core, budget: self.budget.clone(), provenance: self.provenance.clone() }
    }

    fn from_set(cells: Cow<'_, CellSet>) -> Self {
        let budget = Budget::default();
        Self::from_core(Core::from_set(Rule::LIFE, &budget, cells), budget)
    }

    /// The bytes that count against the [memory limit](Builder::memory_limit) now.
    pub fn memory(&self) -> usize {
        self.core.memory()
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> Count {
        self.core.generation().clone()
    }

    /// Renumbers the present generation, and leaves the cells alone. Under B0 that may change the
    /// [background](Self::background_is_alive).
    ///
    /// # Errors
    /// If the generation has more than 600 digits.
    pub fn set_generation(&mut self, generation: &Count) -> Result<()> {
        self.core.set_generation(generation.clone())
    }

    /// Advances by one generation.
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to).
    pub fn step(&mut self) -> Result<()> {
        self.core.advance(1.into(), &self.budget)
    }

    /// Advances by `generations`.
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to).
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.core.advance(generations.into(), &self.budget)
    }

    /// Advances to `generation`, which may be far beyond 64 bits.
    ///
    /// # Errors
    /// If the generation is in the past or has more than 600 digits, the monitor stops the run, memory runs
    /// out, or the pattern reaches the end of `i64` on a bounded grid or in a pinned engine other than HashLife.
    /// The universe is then correct at the generation that it reports.
    pub fn advance_to(&mut self, generation: &Count) -> Result<()> {
        let now = self.core.generation();
        let past =
            || Error::invalid(format!("generation {generation} is past: the pattern is already at {now}"));
        self.core.advance(generation.checked_sub(now).ok_or_else(past)?, &self.budget)
    }

    /// Advances by `generations`, and tells which cells of `view` were born and which died: what a game must draw again.
    ///
    /// The view before is compared with the view after, so a cell that changed and changed back is in neither list. The
    /// cost follows the live cells in view, whatever its size.
    ///
    /// ```
    /// use sparselife::{Rect, Universe};
    ///
    /// let mut blinker: Universe = "3o!".parse()?;
    /// let changes = blinker.advance_with_changes(1, Rect::from_size((-10, -10), 20, 20)?)?;
    /// assert_eq!(changes.born(), [(1, -1), (1, 1)]);
    /// assert_eq!(changes.died(), [(0, 0), (2, 0)]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to), and if the cells in view do not fit in the memory limit. The universe may
    /// have advanced by then, so draw the whole view again.
    pub fn advance_with_changes(&mut self, generations: u64, view: Rect) -> Result<Changes> {
        self.core.advance_with_changes(generations.into(), view, &self.budget)
    }

    /// Says that the calls to come will go on as far as `generation`.
    ///
    /// This is only a hint, and changes no result. Without it no call takes much longer than it would on tiles, which
    /// suits a game. With it one call may pause to try HashLife, which can make a run in many short calls far faster.
    ///
    /// ```
    /// let mut acorn: sparselife::Universe = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.plan_until(&6000.into());
    /// for _ in 0..60 {
    ///     acorn.advance(100)?;
    /// }
    /// assert_eq!(acorn.population(), 633);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn plan_until(&mut self, generation: &Count) {
        self.core.planned_end = Some(generation.clone());
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        self.core.rule()
    }

    /// Changes the rule and the grid, and leaves the cells where they are.
    ///
    /// Under B0 they are the cells that differ from the [background](Self::background_is_alive). But a universe that
    /// came from an m×n board keeps its true cells, until a rule takes its finite grid away.
    ///
    /// # Errors
    /// If a live cell lies outside the new grid, a board cannot run exactly under B0, or memory runs out. Nothing
    /// has then changed.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule.area().is_some()
            && let Some(bounds) = self.bounds()?
        {
            rule.grid().check(bounds)?;
        }
        let loses_its_grid = self.rule().grid().is_finite() && !rule.grid().is_finite();
        match self.board_under(&rule)? {
            Some(board) => self.core = board,
            None => self.core.set_rule(rule, &self.budget)?,
        }
        self.provenance.is_board &= !loses_its_grid;
        Ok(())
    }

    /// The engine that holds the cells now. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.core.engine()
    }

    /// Replaces the [monitor](Builder::monitor). Clones that were made before keep the old one.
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
        self.budget.monitor = Some(Monitor::new(monitor));
    }

    /// Goes on without a monitor.
    pub fn remove_monitor(&mut self) {
        self.budget.monitor = None;
    }

    /// Changes the [memory limit](Builder::memory_limit). If the universe [holds](Self::memory) more than
    /// that, the cells are copied to a new engine, and HashLife forgets its futures.
    ///
    /// # Errors
    /// If the cells do not fit in the new limit, or the monitor stops the work. Nothing has then changed.
    pub fn set_memory_limit(&mut self, bytes: usize) -> Result<()> {
        let budget = self.budget.within(MemoryLimit(bytes));
        if self.memory() > bytes {
            self.core = self.core.moved(Motion::default(), self.rule(), &budget)?;
        }
        self.budget = budget;
        Ok(())
    }

    /// Changes the [most threads](Builder::threads) to use.
    ///
    /// # Errors
    /// There are none at present.
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        self.budget.threads = Threads(threads);
        Ok(())
    }

    /// Gives back the memory that only makes later steps faster, such as the futures that HashLife remembers.
    pub fn shrink_to_fit(&mut self) {
        self.core.shrink();
    }
}

impl Default for Universe {
    fn default() -> Self {
        Self::new()
    }
}

impl From<CellSet> for Universe {
    /// The cells at generation 0 of Life on the plane.
    fn from(cells: CellSet) -> Self {
        Self::from_set(Cow::Owned(cells))
    }
}

impl From<&CellSet> for Universe {
    /// A copy of the cells at generation 0 of Life on the plane.
    fn from(cells: &CellSet) -> Self {
        Self::from_set(Cow::Borrowed(cells))
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", self.rule())
            .field("generation", self.core.generation())
            .field("population", &self.population())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
