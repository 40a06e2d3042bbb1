//! What a pattern is, how long it lives and what it leaves.
//!
//! The engines run the pattern, and its population suggests when a proof is worth trying. The suggestion
//! decides nothing: every verdict is checked on the cells. `docs/analysis.md` gives the arguments.
//!
//! ```text
//! quick                settle a small pattern, such as a soup, on a bitmap
//! stages, cycle        run a board with open space, or a finite one, until there is a verdict
//! gun, lifespan        prove a gun; find the generation at which the ash took shape
//! census, split        count the objects of the ash by apgcode
//! ash, groups, orbit   cut a board into periodic groups, and find their next collision
//! stepper, allowance   step small lists of cells; bound what an attempt at a proof may cost
//! board, cells         read a universe as a sorted list of cells
//! ```

mod allowance;
mod apgcode;
mod ash;
mod board;
mod cells;
mod census;
mod cycle;
mod groups;
mod gun;
mod lifespan;
mod names;
mod orbit;
mod quick;
mod report;
mod rhythm;
mod split;
mod stages;
mod stepper;
mod union_find;

pub use census::Census;
#[cfg(feature = "search")]
pub(crate) use quick::Settler;
pub use report::{Analysis, PatternKind};

use crate::{error::Result, universe::Universe};

impl Universe {
    /// Finds out what the pattern is, how long it lives and what it leaves. The universe does not change.
    ///
    /// Every verdict is proven. Without a proof in [`Analysis::DEFAULT_LIMIT`] generations the kind is
    /// [`PatternKind::Undecided`], and [`analyze_within`](Self::analyze_within) can look further.
    ///
    /// ```
    /// use sparselife::{CellSet, PatternKind, Universe};
    ///
    /// let r_pentomino = CellSet::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
    /// let analysis = Universe::from(r_pentomino).analyze()?;
    /// assert_eq!(analysis.kind(), PatternKind::Settles);
    /// assert_eq!(analysis.lifespan(), Some(1103));
    /// assert_eq!(analysis.census().unwrap().count("xq4_153"), 6); // gliders
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the monitor stops the work, memory runs out, or the live cells lie beyond `i64` or span more than
    /// 2^62 cells.
    pub fn analyze(&self) -> Result<Analysis> {
        self.analyze_within(Analysis::DEFAULT_LIMIT)
    }

    /// As [`analyze`](Self::analyze), but gives up after running `generations`.
    ///
    /// A proof takes some generations more than the lifespan, to see the ash repeat. Long stretches in which
    /// spaceships provably do nothing but travel are skipped, and do not count.
    ///
    /// # Errors
    /// As [`analyze`](Self::analyze).
    pub fn analyze_within(&self, generations: u64) -> Result<Analysis> {
        let start = board::centred(self)?;
        if start.population() == 0 {
            Ok(Analysis::empty(start.rule()))
        } else if start.rule().grid().is_finite() {
            cycle::find(&start, generations)
        } else if let Some(analysis) = quick::analyze(&start, generations)? {
            Ok(analysis)
        } else {
            stages::run(&start, generations)
        }
    }
}
