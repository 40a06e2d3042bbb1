//! The engines, the choice among them, and the [`Core`] in front of them.
//!
//! ```text
//! core                      cells, a rule and a generation, and all that is done with them
//! choice, cycle             which engine should have the cells; whether a bounded board repeats
//! loader, any               fill an engine; call whichever has the cells
//! sparse, tiled, hashlife   the engines, of which none knows another
//! batch                     small boards by the thousand, with no engine to set up
//! kernel                    the rule on bitmaps
//! ```

mod any;
mod batch;
mod choice;
mod core;
mod cycle;
mod hashlife;
mod kernel;
mod loader;
mod sparse;
#[cfg(test)]
mod tests;
mod tiled;

pub use self::core::Changes;

pub(crate) use self::core::Core;
pub(crate) use batch::Batch;
pub(crate) use cycle::Brent;
pub(crate) use kernel::*;

use hashlife::HashLife;
use sparse::Sparse;
use tiled::{Pile, Small, Tiled, Tiles};

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use crate::{
    base::{Cell, Rect, Result},
    tree::{Source, Visitor},
};

/// What every engine offers apart from time, which each takes in steps of its own kind.
pub(crate) trait Cells {
    fn source(&self) -> &dyn Source;

    fn get(&self, cell: Cell) -> bool;

    /// Adds the cells of `area`, which is at most 64 wide, to `rows`. Its top left cell is bit 0 of the first.
    fn read(&self, area: Rect, rows: &mut [u64]) {
        let _cannot_fail = self.source().blocks(area, &mut |block| {
            let rows = rows[(block.y - area.top()) as usize..].iter_mut();
            rows.zip(block.rows).for_each(|(row, cells)| *row |= cells << (block.x - area.left()));
            Ok(())
        });
    }

    /// After a step of one generation, visits at least those live cells that were dead two generations ago.
    /// The blocks come in any order, and may be empty.
    fn new_blocks(&self, visit: Visitor<'_>) -> Result<()> {
        self.source().blocks(Rect::ALL, visit)
    }

    /// Changes a cell of the rule's grid. On an error nothing has changed.
    fn set(&mut self, cell: Cell, alive: bool) -> Result<()>;

    /// Says whether the cells are at an `odd` generation, which matters under a rule that alternates.
    ///
    /// An engine starts out even, is even again after a change of rule, and keeps count as it advances.
    fn set_parity(&mut self, odd: bool);

    /// The bytes held.
    fn memory(&self) -> usize;

    /// A cheap hint for finding cycles: it recurs when the board does, and seldom otherwise.
    fn fingerprint(&self) -> u64;
}

fn hash(value: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value);
    // Fingerprints are sums of hashes, which must not be linear in the values.
    (hash ^ hash >> 29).wrapping_mul(hash | 1)
}
