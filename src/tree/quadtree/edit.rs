//! Changes to a tree's cells. Each rebuilds only the paths to the leaves that it changes.

use super::{Full, LEAF_LEVEL, Leaf, ORIGIN, Quadtree, Quarters};
use crate::base::Cell;

/// New cells for the leaf at a place, which counts in leaves from the [`ORIGIN`].
pub(crate) type Patch = (Cell, Leaf);

/// The place of the leaf that holds the cell `(x, y)`, and the cell's column and row in it.
pub(crate) fn locate(x: i128, y: i128) -> (Cell, u32, usize) {
    let (x, y) = (x - i128::from(ORIGIN.0), y - i128::from(ORIGIN.1));
    (((x >> LEAF_LEVEL) as i64, (y >> LEAF_LEVEL) as i64), x as u32 % 32, y as usize % 32)
}

impl Quadtree {
    pub(crate) fn set(&mut self, cell: Cell, alive: bool) -> Result<(), Full> {
        let (place, x, y) = locate(cell.0.into(), cell.1.into());
        let mut cells: Leaf = [0; 32];
        cells[y] = 1 << x;
        self.patch(&[(place, cells)], if alive { |old, new| old | new } else { |old, new| old & !new })
    }

    /// Replaces each row of the patched leaves by `combine(old, new)`. On an error nothing has changed.
    pub(crate) fn patch(&mut self, patches: &[Patch], combine: fn(u32, u32) -> u32) -> Result<(), Full> {
        let reach = patches.iter().fold(0, |reach, &((x, y), _)| reach | (x ^ x >> 63) | (y ^ y >> 63));
        while self.level <= LEAF_LEVEL + (64 - reach.leading_zeros()) {
            self.expand()?;
        }
        let mut order: Vec<&Patch> = patches.iter().collect();
        self.root = self.patch_quarters(self.root, self.level - 1, true, &mut order, combine)?;
        Ok(())
    }

    /// Deals `patches` out to quarters of `level`. In the root the sign decides, and below it one bit does.
    fn patch_quarters(
        &mut self,
        mut quarters: Quarters,
        level: u32,
        is_root: bool,
        patches: &mut [&Patch],
        combine: fn(u32, u32) -> u32,
    ) -> Result<Quarters, Full> {
        let half = |place: i64| usize::from((place >> (level - LEAF_LEVEL).min(63) & 1 == 1) != is_root);
        let quarter_of = |patch: &&Patch| half(patch.0.0) + 2 * half(patch.0.1);
        patches.sort_unstable_by_key(quarter_of);
        for share in patches.chunk_by_mut(|a, b| quarter_of(a) == quarter_of(b)) {
            let quarter = &mut quarters[quarter_of(&share[0])];
            *quarter = if level == LEAF_LEVEL {
                let mut cells = self.store.cells(*quarter);
                for (_, new) in share {
                    cells.iter_mut().zip(new).for_each(|(old, &new)| *old = combine(*old, new));
                }
                self.store.leaf(&cells)?
            } else {
                let inner =
                    self.patch_quarters(self.store.quarters(*quarter), level - 1, false, share, combine)?;
                self.store.join(inner)?
            };
        }
        Ok(quarters)
    }
}
