//! The cells in one engine or another, and one stretch of their run.

use super::{Cells, HashLife, Sparse, Tiled};
use crate::{
    base::{Budget, Cell, Count, Engine, Meter, Result},
    rule::Rule,
};

/// One short stretch of a run: what it works with, how far it may go, and how far it has got.
pub(super) struct Stint<'a> {
    pub(super) rule: &'a Rule,
    pub(super) budget: &'a Budget,
    pub(super) meter: Meter<'a>,
    /// Whether the cells start at an odd generation.
    pub(super) odd: bool,
    /// The generations until the end of the call, and fewer if the stint must stop sooner.
    pub(super) remaining: &'a Count,
    pub(super) most: Option<Count>,
    pub(super) step_limit: Option<StepLimit>,
    /// The generations that were done. It is right after an error too.
    pub(super) done: Count,
}

impl Stint<'_> {
    pub(super) fn most(&self) -> &Count {
        self.most.as_ref().unwrap_or(self.remaining)
    }
}

/// What a step of HashLife may cost while tiles might be faster.
#[derive(Clone, Copy)]
pub(super) struct StepLimit {
    /// The exponent of the longest step.
    pub(super) longest: u32,
    /// A step is given up after this much work, and this much more for each of its generations.
    pub(super) work: f64,
    pub(super) work_per_generation: f64,
}

#[derive(Clone)]
pub(super) enum AnyEngine {
    Sparse(Sparse),
    Tiled(Tiled),
    HashLife(Box<HashLife>),
}

impl AnyEngine {
    pub(super) fn cells(&self) -> &dyn Cells {
        match self {
            Self::Sparse(sparse) => sparse,
            Self::Tiled(tiled) => tiled.cells(),
            Self::HashLife(hashlife) => hashlife.as_ref(),
        }
    }

    pub(super) fn name(&self) -> Engine {
        match self {
            Self::Sparse(_) => Engine::Sparse,
            Self::Tiled(_) => Engine::Tiled,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    /// Does a `stint`. Only HashLife under a [`StepLimit`] can come back with neither a generation nor an error.
    pub(super) fn advance(&mut self, stint: &mut Stint<'_>) -> Result<()> {
        let Stint { rule, budget, meter, odd, remaining, most, step_limit, done } = stint;
        let most = most.as_ref().unwrap_or(remaining);
        match self {
            Self::Sparse(sparse) => {
                sparse.set_parity(*odd);
                sparse.keep_to(budget).step(meter).map(|()| *done = 1.into())
            }
            Self::Tiled(tiled) => {
                let (most, mut generations) = (most.to_u64().unwrap_or(1 << 63), 0);
                let outcome = tiled.advance(most, (rule, *odd), budget, meter, &mut generations);
                *done = generations.into();
                outcome
            }
            Self::HashLife(hashlife) => {
                let allowance = |exponent: u32| {
                    let generations = 2f64.powi(exponent.min(1000) as i32);
                    step_limit.map_or(u64::MAX, |limit| {
                        (limit.work + limit.work_per_generation * generations) as u64
                    })
                };
                let longest = step_limit.map_or(u32::MAX, |limit| limit.longest);
                hashlife.set_parity(*odd);
                hashlife.keep_to(budget).step(most, longest, allowance, meter).map(|length| *done = length)
            }
        }
    }

    /// Changes a cell of the rule's grid. On an error nothing has changed.
    pub(super) fn set(&mut self, cell: Cell, alive: bool, rule: &Rule, budget: &Budget) -> Result<()> {
        match self {
            Self::Sparse(sparse) => sparse.keep_to(budget).set(cell, alive),
            Self::Tiled(tiled) => tiled.set(cell, alive, rule, budget),
            Self::HashLife(hashlife) => hashlife.keep_to(budget).set(cell, alive),
        }
    }

    /// Changes the rule, unless the cells would have to be laid out anew for it.
    pub(super) fn try_set_rule(&mut self, rule: &Rule) -> bool {
        match self {
            Self::Sparse(sparse) => sparse.set_rule(rule),
            Self::Tiled(tiled) => return tiled.try_set_rule(rule),
            Self::HashLife(hashlife) => hashlife.set_rule(rule),
        }
        true
    }

    /// Gives back the memory that only makes later steps faster.
    pub(super) fn shrink(&mut self) {
        match self {
            Self::Tiled(Tiled::Tiles(tiles)) => _ = tiles.shrink(),
            Self::HashLife(hashlife) => hashlife.shed_memos(),
            Self::Sparse(_) | Self::Tiled(Tiled::Small(_)) => {}
        }
    }
}
