//! Which engine holds the cells. No other module names them all.
//!
//! Whether an engine can hold the cells is answered by trying: a move that fails leaves them where they were.
//! Whether it should is up to the [`EnginePolicy`].

mod any_engine;
mod automatic;
mod limits;
mod loader;
mod name;
mod pace;
mod policy;
mod small;
#[cfg(test)]
mod tests;

pub use name::Engine;

use any_engine::AnyEngine;
use automatic::Automatic;
use loader::Loader;
use small::SmallRun;

use std::borrow::Cow;

use super::{Settings, cycle::CycleFinder};
use crate::{
    base::{Cell, Count, Meter, Result},
    cell_set::CellSet,
    engine::{Cells, Sparse},
    rule::Rule,
    tree::Sink,
};

/// The work of a stint on tiles, after which the choice of engine is looked at again.
const STINT_WORK: u64 = 250_000;

/// What a stint, one short stretch of a run, works with.
pub(super) struct Call<'a, 'm> {
    pub(super) rule: &'a Rule,
    pub(super) settings: &'a Settings,
    pub(super) meter: &'a mut Meter<'m>,
    /// Whether the cells are at an odd generation.
    pub(super) odd: bool,
    /// The generations until the end of this call of `advance`.
    pub(super) remaining: f64,
}

/// What a stint has done. It is right after an error too.
#[derive(Default)]
pub(super) struct Stint {
    pub(super) generations: Count,
    /// A period of the whole board, if the engine has noticed one.
    pub(super) period: Option<u64>,
    /// Why the engine was chosen, if it just was.
    pub(super) reason: Option<String>,
}

/// The cells in the engine that has them now, and all that is known about running them.
#[derive(Clone)]
pub(super) struct Engines {
    current: AnyEngine,
    /// Made by the first call of `advance` that must choose an engine, so that a small universe stays small.
    automatic: Option<Box<Automatic>>,
    small_run: SmallRun,
    /// What earlier calls have found out about a cycle. It is kept here so that every edit drops it.
    pub(super) cycle_finder: Option<Box<CycleFinder>>,
    /// The generation that the caller means to reach in the end, if it has said so.
    pub(super) planned_end: Option<Count>,
    /// Why the cells are where they were loaded, until the monitor has been told.
    pub(super) first_reason: Option<&'static str>,
}

impl Engines {
    fn new(current: AnyEngine, first_reason: Option<&'static str>) -> Self {
        Self {
            current,
            automatic: None,
            small_run: SmallRun::default(),
            cycle_finder: None,
            planned_end: None,
            first_reason,
        }
    }

    pub(super) fn from_set(cells: Cow<'_, CellSet>, settings: &Settings) -> Self {
        Self::from_small_set(&cells, settings).unwrap_or_else(|| {
            let sparse = Sparse::new(cells.into_owned(), &Rule::LIFE, settings.memory);
            Self::new(AnyEngine::Sparse(sparse), None)
        })
    }

    /// The cells that `fill` supplies, and whatever else `fill` returns.
    pub(super) fn load<T>(
        rule: &Rule,
        settings: &Settings,
        fill: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader::new(settings.engine, rule, settings);
        let extra = fill(&mut loader)?;
        let current = loader.finish(rule)?;
        let reason = match current {
            _ if settings.engine != Engine::Auto => "it was asked for",
            AnyEngine::HashLife(_) => "the pattern came as a tree, or is too large for tiles",
            AnyEngine::Small(_) => "the pattern is small enough for one bitmap",
            _ => "tiles are fastest until a pattern proves regular",
        };
        Ok((Self::new(current, Some(reason)), extra))
    }

    /// Changes the rule. The cells must lie on its grid. On an error nothing has changed.
    pub(super) fn set_rule(&mut self, rule: &Rule, settings: &Settings) -> Result<()> {
        self.automatic = None;
        match &mut self.current {
            AnyEngine::Small(small) => match small.under(rule) {
                Some(changed) => *small = changed,
                None => self.leave_small(rule, settings)?,
            },
            AnyEngine::Sparse(sparse) => sparse.set_rule(rule),
            AnyEngine::HashLife(hashlife) => hashlife.set_rule(rule),
            AnyEngine::Tiled(tiles) => {
                if !tiles.try_set_rule(rule) {
                    let (meter, limit) = (&mut Meter::default(), settings.memory);
                    let new = Loader::new(Engine::Tiled, rule, settings);
                    self.current = self.current.copy_into(new, rule, (limit, limit.headroom()), meter)?;
                }
            }
        }
        self.cycle_finder = None;
        Ok(())
    }

    /// Puts other `cells` in an engine of the present kind. On an error nothing has changed.
    pub(super) fn replace(&mut self, cells: &[Cell], rule: &Rule, settings: &Settings) -> Result<()> {
        let mut loader = Loader::new(self.engine(), rule, settings);
        let (taken, room) = (self.memory() + size_of_val(cells), settings.memory.headroom());
        for &cell in cells {
            loader.row(cell, &[1])?;
            settings.memory.check((taken + loader.memory()).saturating_sub(room))?;
        }
        self.current = loader.finish(rule)?;
        Ok(())
    }

    pub(super) fn cells(&self) -> &dyn Cells {
        self.current.cells()
    }

    pub(super) fn engine(&self) -> Engine {
        self.current.engine()
    }

    /// The bytes held: by the cells, and by the futures that HashLife keeps while they are on tiles.
    pub(super) fn memory(&self) -> usize {
        self.cells().memory() + self.idle_memory()
    }

    /// The part of [`memory`](Self::memory) that the present engine does not know of.
    pub(super) fn idle_memory(&self) -> usize {
        self.automatic.as_ref().map_or(0, |automatic| automatic.idle_memory())
    }

    pub(super) fn set(&mut self, cell: Cell, alive: bool, rule: &Rule, settings: &Settings) -> Result<()> {
        self.cycle_finder = None;
        if let Some(automatic) = &mut self.automatic {
            automatic.record_edit(self.current.cells().memory());
        }
        match self.current.cells_mut().set(cell, alive) {
            Err(_) if self.is_small() => {
                self.leave_small(rule, settings)?;
                self.current.cells_mut().set(cell, alive)
            }
            result => result,
        }
    }

    /// Must come before the stints of each call of `advance`, which is to end at the generation `end`.
    pub(super) fn begin_call(&mut self, end: &Count, settings: &Settings) {
        let later = self.planned_end.as_ref().and_then(|planned| planned.checked_sub(end));
        if settings.engine == Engine::Auto {
            let automatic = self.automatic.get_or_insert_with(|| Box::new(Automatic::new(settings)));
            automatic.begin_call(later.map(|later| later.to_f64()));
        }
    }

    /// Advances by at most `most` generations, or changes the engine.
    pub(super) fn stint(&mut self, most: &Count, call: &mut Call<'_, '_>, stint: &mut Stint) -> Result<()> {
        if let Some(reason) = self.first_reason.take() {
            stint.reason = Some(reason.into());
            return Ok(());
        }
        self.current.cells_mut().set_parity(call.odd);
        match self.automatic.as_mut().filter(|_| call.settings.engine == Engine::Auto) {
            Some(automatic) => automatic.stint(&mut self.current, most, call, stint),
            None => self.current.advance(most, u32::MAX, |_| u64::MAX, call.meter, stint),
        }
    }
}
