//! The cells that are alive at any time during a run.

use super::Core;
use crate::{
    base::{Budget, Engine, Rect, Result, Share},
    cell_set::Combine,
    tree::{Quadtree, Sink},
};

/// The generations between two checks of whether the board repeats. Most periods divide this, and so are found soon.
const BETWEEN_CHECKS: u64 = 840;

impl Core {
    /// This generation, with every cell that is alive now or in the next `generations`.
    pub(crate) fn envelope(&self, generations: u64, budget: &Budget) -> Result<Self> {
        let part = budget.share(Share::ENVELOPE);
        // The generations at which the cells are a tree are gathered in a tree, so that they are never listed.
        let mut trees: Option<Quadtree> = None;
        let gather = |sink: &mut dyn Sink| {
            // Tiles know where they have changed, and the small bitmap does not.
            let is_small = self.engine() == Engine::Tiled && self.memory() < 1 << 16;
            let engine = if is_small { Engine::Tiled } else { part.engine };
            let (mut run, mut earlier) = (self.copy(&Budget { engine, ..part.clone() })?, None);
            for done in 0..=generations {
                match (run.source().as_tree(), &mut trees) {
                    (Some(tree), Some(all)) => *all = all.combined(tree, Combine::Or, &run.meter(&part))?,
                    (Some(tree), None) => trees = Some(tree.clone()),
                    _ if done == 0 => run.blocks(Rect::ALL, &part, &mut |block| sink.block(block))?,
                    _ => run.cells().new_blocks(&mut |block| sink.block(block))?,
                }
                // A board that repeats reaches no new cell. The one to compare with is renewed ever more seldom.
                if done > 0 && done.is_multiple_of(BETWEEN_CHECKS) {
                    if run.same_cells(earlier.as_ref().unwrap_or(self), &part)? {
                        break;
                    } else if (done / BETWEEN_CHECKS).is_power_of_two() {
                        earlier = Some(run.copy(&part)?);
                    }
                }
                run.advance(u64::from(done < generations).into(), &part)?;
            }
            Ok(())
        };
        let flat = self.hand_on_to(Self::load(self.rule.clone(), &part, gather)?.0);
        let Some(trees) = trees else { return Ok(flat) };
        flat.combined(&self.with_tree(&self.rule, &part, trees)?, Combine::Or, &part)
    }
}
