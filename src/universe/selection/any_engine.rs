//! The cells in one engine or another.

use super::{Engine, Loader, STINT_WORK, Stint};
use crate::{
    base::{Count, MemoryLimit, Meter, Refused, Result},
    engine::{Cells, HashLife, Small, Sparse, Tiled},
    rule::Rule,
    tree::Sink,
};

/// The work of taking a block of cells from one engine and giving it to another.
pub(super) const WORK_PER_BLOCK: u64 = 300;

#[derive(Clone)]
pub(super) enum AnyEngine {
    Small(Small),
    Sparse(Sparse),
    Tiled(Box<Tiled>),
    HashLife(Box<HashLife>),
}

impl AnyEngine {
    pub(super) fn cells(&self) -> &dyn Cells {
        match self {
            Self::Small(engine) => engine,
            Self::Sparse(engine) => engine,
            Self::Tiled(engine) => engine.as_ref(),
            Self::HashLife(engine) => engine.as_ref(),
        }
    }

    pub(super) fn cells_mut(&mut self) -> &mut dyn Cells {
        match self {
            Self::Small(engine) => engine,
            Self::Sparse(engine) => engine,
            Self::Tiled(engine) => engine.as_mut(),
            Self::HashLife(engine) => engine.as_mut(),
        }
    }

    pub(super) fn engine(&self) -> Engine {
        match self {
            Self::Sparse(_) => Engine::Sparse,
            Self::Small(_) | Self::Tiled(_) => Engine::Tiled,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    /// Advances by at most `most` generations, which must not be 0.
    ///
    /// HashLife takes one step, whose exponent is at most `longest`. It gains no generation if the step takes more
    /// work than `allowance` gives for its exponent.
    pub(super) fn advance(
        &mut self,
        most: &Count,
        longest: u32,
        allowance: impl Fn(u32) -> u64,
        meter: &mut Meter<'_>,
        stint: &mut Stint,
    ) -> Result<()> {
        match self {
            // A small pattern runs without stints, and comes here only if the system had no memory for its tiles.
            Self::Small(_) => return Err(Refused.into()),
            Self::Sparse(sparse) => {
                sparse.step(meter)?;
                stint.generations = 1.into();
            }
            Self::Tiled(tiles) => {
                let (most, until) = (most.to_u64().unwrap_or(1 << 63), meter.spent() + STINT_WORK);
                let mut done = 0;
                let result = tiles.advance(most, until, meter, &mut done);
                (stint.generations, stint.period) = (done.into(), tiles.period());
                result?;
            }
            Self::HashLife(hashlife) => stint.generations = hashlife.step(most, longest, allowance, meter)?,
        }
        Ok(())
    }

    /// Pours the cells into `new`. The two engines together may take `room` bytes more than `limit`.
    pub(super) fn copy_into(
        &self,
        mut new: Loader,
        rule: &Rule,
        (limit, room): (MemoryLimit, usize),
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let old = self.cells();
        if let Some(tree) = old.source().as_tree() {
            new.expect_tree(tree)?;
        }
        if let Some(bounds) = old.source().bounds()? {
            old.source().blocks(bounds, &mut |block| {
                new.block(block)?;
                let memory = old.memory() + new.memory();
                limit.check(memory.saturating_sub(room))?;
                meter.spend(WORK_PER_BLOCK, memory)
            })?;
        }
        new.finish(rule)
    }
}
