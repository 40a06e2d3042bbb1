//! The board for long runs and huge patterns: one type in front of four engines.
//!
//! ```text
//! advance, selection, cycle     run it, on which engine, and skip the cycles of a bounded board
//! builder, settings, progress   the choices that it is made with, and the monitor
//! compose, edit                 move, crop, combine and paste
//! derive, copies                make one universe from another
//! io, text, soup                fill it from a file or at random, and write it
//! grid, flat, boards            to and from m×n arrays
//! visit, raster, object         read its cells
//! cell_set                      run a set on it
//! ```

mod advance;
mod boards;
mod builder;
mod cell_set;
mod compose;
mod copies;
mod cycle;
mod derive;
mod edit;
mod flat;
mod grid;
mod io;
mod object;
mod progress;
mod raster;
mod selection;
#[cfg(feature = "serde")]
mod serialize;
mod settings;
mod soup;
mod text;
mod visit;

pub use builder::Builder;
pub use progress::Progress;
pub use raster::Raster;
pub use selection::Engine;

pub(crate) use cycle::Brent;

use std::{borrow::Cow, fmt};

use builder::Settings;
use selection::Engines;

use crate::{
    base::{Cell, Count, MemoryLimit, Rect, Result, Work},
    cell_set::CellSet,
    rule::Rule,
    tree::{SetSink, Sink, Source},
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
    engines: Engines,
    rule: Rule,
    generation: Count,
    provenance: io::Provenance,
    settings: Settings,
    work: Work,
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

    fn from_parts(engines: Engines, rule: Rule, settings: Settings) -> Self {
        Self {
            engines,
            rule,
            generation: Count::default(),
            provenance: io::Provenance::default(),
            settings,
            work: Work::default(),
        }
    }

    /// The cells at generation 0 of Life on the plane. Unless they are few they stay a set.
    fn from_set(cells: Cow<'_, CellSet>, settings: Settings) -> Self {
        Self::from_parts(Engines::from_set(cells, &settings), Rule::LIFE, settings)
    }

    /// A universe at generation 0 with the cells that `fill` supplies, and whatever else `fill` returns.
    fn load<T>(
        rule: Rule,
        settings: Settings,
        fill: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Self, T)> {
        let (engines, extra) = Engines::load(&rule, &settings, fill)?;
        Ok((Self::from_parts(engines, rule, settings), extra))
    }

    pub(crate) fn source(&self) -> &dyn Source {
        self.engines.cells().source()
    }

    pub(crate) fn memory_limit(&self) -> MemoryLimit {
        self.settings.memory
    }

    /// The bytes that count against the [memory limit](Builder::memory_limit) now.
    pub fn memory(&self) -> usize {
        self.engines.memory()
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> Count {
        self.generation.clone()
    }

    /// Renumbers the present generation, and leaves the cells alone. Under B0 that may change the
    /// [background](Self::background_is_alive).
    ///
    /// # Errors
    /// If the generation has more than 600 digits.
    pub fn set_generation(&mut self, generation: &Count) -> Result<()> {
        self.generation = generation.clone().within_limit()?;
        Ok(())
    }

    /// Advances by one generation.
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to).
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.advance(1)
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Changes the rule and the grid, and leaves the cells where they are.
    ///
    /// Under B0 they are the cells that differ from the [background](Self::background_is_alive). But a universe that
    /// came from an m×n board keeps its true cells.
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
        if let Some(board) = self.board_under(&rule)? {
            *self = board;
            return Ok(());
        }
        self.engines.set_rule(&rule, &self.settings)?;
        self.rule = rule;
        Ok(())
    }

    /// The engine that holds the cells now. It is never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engines.engine()
    }

    /// The number of live cells.
    pub fn population(&self) -> Count {
        self.source().population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    ///
    /// # Errors
    /// If a live cell lies beyond `i64`.
    pub fn bounds(&self) -> Result<Option<Rect>> {
        self.source().bounds()
    }

    /// Whether `cell` is alive. Every cell outside a bounded grid is dead.
    pub fn get(&self, cell: Cell) -> bool {
        self.engines.cells().get(cell)
    }

    /// Brings `cell` to life or kills it.
    ///
    /// # Errors
    /// If a live cell would lie outside a bounded grid, or memory runs out.
    pub fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        if self.get(cell) == alive {
            return Ok(());
        }
        self.rule.grid().check(Rect::new(cell, cell))?;
        self.engines.set(cell, alive, &self.rule, &self.settings)
    }

    /// The live cells of `area`.
    ///
    /// # Errors
    /// If they would not fit in the memory limit as a set.
    pub fn cells_in(&self, area: Rect) -> Result<CellSet> {
        let mut sink = SetSink::new(self.settings.memory);
        if let Some(tree) = self.source().as_tree() {
            let too_many = (self.settings.memory.0 / SetSink::BYTES_PER_CELL) as u64 + 1;
            sink.expect(tree.population_inside(area, too_many), 0)?;
        }
        self.source().blocks(area, &mut |block| sink.block(block))?;
        Ok(sink.cells)
    }

    /// All the live cells.
    ///
    /// # Errors
    /// If one lies beyond `i64`, or they would not fit in the memory limit as a set.
    pub fn to_cell_set(&self) -> Result<CellSet> {
        let mut sink = SetSink::new(self.settings.memory);
        sink.expect(self.population().to_u64().unwrap_or(u64::MAX), 0)?;
        self.source().pour(&mut sink)?;
        Ok(sink.cells)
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
        Self::from_set(Cow::Owned(cells), Settings::default())
    }
}

impl From<&CellSet> for Universe {
    /// A copy of the cells at generation 0 of Life on the plane.
    fn from(cells: &CellSet) -> Self {
        Self::from_set(Cow::Borrowed(cells), Settings::default())
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe")
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &self.population())
            .field("engine", &self.engine())
            .finish_non_exhaustive()
    }
}
