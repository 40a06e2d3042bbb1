//! Which engine holds the cells. No other module names them all.

use std::fmt;

use super::Settings;
use crate::{
    budget::Meter,
    cell_set::CellSet,
    engine::{Cells, Sparse},
    error::Result,
    geometry::Cell,
    rule::Rule,
    transfer::{SetSink, Sink},
};

/// A way of storing and stepping cells. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Watches the run, and moves the cells to the engine that suits it.
    #[default]
    Auto,
    /// A [`CellSet`]: for a few cells.
    Sparse,
    /// A hash map of bit tiles, stepped with vector instructions: for chaos and bounded boards.
    Tiled,
    /// A quadtree that remembers futures: for regular patterns and astronomical times.
    HashLife,
}

impl fmt::Display for Engine {
    /// Writes `auto`, `sparse`, `tiled` or `hashlife`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Sparse => "sparse",
            Self::Tiled => "tiled",
            Self::HashLife => "hashlife",
        })
    }
}

#[derive(Clone)]
pub(super) struct Board(Sparse);

impl Board {
    pub(super) fn from_set(cells: CellSet, settings: &Settings) -> Self {
        Self(Sparse::new(cells, &Rule::LIFE, settings.memory))
    }

    pub(super) fn load<T>(
        rule: &Rule,
        settings: &Settings,
        fill: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut sink = SetSink::new(settings.memory);
        let extra = fill(&mut sink)?;
        Ok((Self(Sparse::new(sink.cells, rule, settings.memory)), extra))
    }

    pub(super) fn with_rule(&self, rule: &Rule, settings: &Settings) -> Result<Self> {
        Ok(Self::load(rule, settings, |sink| self.cells().source().pour(sink))?.0)
    }

    pub(super) fn cells(&self) -> &dyn Cells {
        &self.0
    }

    pub(super) fn engine(&self) -> Engine {
        Engine::Sparse
    }

    pub(super) fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        self.0.set(cell, alive)
    }

    pub(super) fn step(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        self.0.step(meter)
    }
}
