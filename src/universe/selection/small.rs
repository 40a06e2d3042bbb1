//! When the cells lie in the one bitmap of [`Small`], and where they go from there.
//!
//! Any other engine has a cost for each call, which is all that a small pattern takes here. But here nothing sleeps and
//! nothing is remembered. So the cells stay while they fit, and until calls have done [`TRIAL_WORK`] beyond that cost.

use super::{AnyEngine, Engine, Engines, Loader};
use crate::{
    base::Result,
    cell_set::CellSet,
    engine::{Cells, Pile, Small},
    rule::Rule,
    tree::{Block, Sink},
    universe::Settings,
};

/// About the least work of a call on tiles.
const WORK_PER_CALL: u64 = 600;

/// Beside this much work, making tiles is cheap.
const TRIAL_WORK: u64 = 100_000;

/// Under a smaller limit, tiles might not hold what the bitmap does.
const LEAST_MEMORY: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct SmallRun {
    /// The work of calls beyond [`WORK_PER_CALL`] each.
    excess: u64,
    /// Whether the cells came as a set. If edits make them too many, they are one again.
    is_set: bool,
}

impl Settings {
    pub(super) fn allows_small(&self) -> bool {
        self.engine == Engine::Auto && self.memory.0 >= LEAST_MEMORY
    }
}

impl Engines {
    pub(super) fn from_small_set(cells: &CellSet, settings: &Settings) -> Option<Self> {
        if !settings.allows_small() {
            return None;
        }
        let small = Pile::with(|pile| {
            cells.iter().try_for_each(|(x, y)| pile.block(Block { x, y, rows: &[1] })).ok()?;
            Small::new(pile, &Rule::LIFE)
        })?;
        let small_run = SmallRun { excess: 0, is_set: true };
        Some(Self { small_run, ..Self::new(AnyEngine::Small(small), None) })
    }

    #[inline]
    pub(in crate::universe) fn is_small(&self) -> bool {
        matches!(self.current, AnyEngine::Small(_))
    }

    /// Whether the cells are a set, or came as one and are still few.
    pub(in crate::universe) fn is_set(&self) -> bool {
        self.engine() == Engine::Sparse || self.is_small() && self.small_run.is_set
    }

    /// Advances cells that are at an `odd` generation by as many of `generations` as suit the bitmap, if they lie in it.
    /// Returns the generations and the work that were done.
    #[inline]
    pub(in crate::universe) fn advance_small(&mut self, generations: u64, odd: bool) -> (u64, u64) {
        let AnyEngine::Small(small) = &mut self.current else { return (0, 0) };
        small.set_parity(odd);
        let (done, work) = small.advance(generations, TRIAL_WORK.saturating_sub(self.small_run.excess));
        self.small_run.excess += work.saturating_sub(WORK_PER_CALL);
        (done, work)
    }

    /// Moves the cells to an engine that takes any number of them, anywhere on the grid of `rule`.
    pub(super) fn leave_small(&mut self, rule: &Rule, settings: &Settings) -> Result<()> {
        let engine = if self.small_run.is_set { Engine::Sparse } else { Engine::Tiled };
        let mut loader = Loader::new(engine, rule, settings);
        self.cells().source().pour(&mut loader)?;
        self.current = loader.finish(rule)?;
        Ok(())
    }
}
