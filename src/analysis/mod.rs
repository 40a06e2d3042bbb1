//! What a pattern is, how long it lives and what it leaves.
//!
//! The pattern is run, and its population suggests when a proof is worth trying. The suggestion decides nothing:
//! every verdict is checked on the cells. `docs/proofs.md` gives the arguments.
//!
//! Each folder imports only from those above it:
//!
//! ```text
//! lists      parts of a board as sorted lists of cells, and how to step them
//! report     the verdict, its figures and its objects
//! proofs     that a board has come back, is ash, or grows evenly
//! quick      the fast path, which settles a small pattern such as a soup on a bitmap
//! schedule   the loop that runs any other pattern, tries the proofs and gives up
//! ```

mod each;
mod lists;
mod proofs;
mod quick;
mod report;
mod schedule;

#[cfg(feature = "search")]
pub(crate) use quick::{Fate, Settler};
pub use report::{Analysis, Census, Front, Object, PatternKind, Trend};

use std::borrow::Cow;

use crate::{
    base::{ErrorKind, MemoryLimit, Result},
    cell_set::CellSet,
    universe::Universe,
};

impl Universe {
    /// Finds out what the pattern is, how long it lives and what it leaves. The universe does not change.
    ///
    /// Every verdict is proven. Without a proof after some seconds of work the kind is
    /// [`PatternKind::Undecided`], and [`analyze_within`](Self::analyze_within) can look further. The universe and
    /// all that the analysis holds share the memory limit.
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
        self.analyze_beside(None)
    }

    /// As [`analyze`](Self::analyze), but gives up after running `generations`.
    ///
    /// A proof takes some generations more than the lifespan, to see the ash repeat. Long stretches in which
    /// spaceships provably do nothing but travel are skipped, and do not count.
    ///
    /// # Errors
    /// As [`analyze`](Self::analyze).
    pub fn analyze_within(&self, generations: u64) -> Result<Analysis> {
        self.analyze_beside(Some(generations))
    }

    /// As [`analyze`](Self::analyze), or with a `limit` as [`analyze_within`](Self::analyze_within), but makes the
    /// most of scarce memory and time.
    ///
    /// The memory of the universe is free for the analysis. If the monitor stops the work, the result is what has
    /// been learned by then, and says that it [was stopped](Analysis::was_stopped).
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sparselife::{PatternKind, Universe};
    ///
    /// let mut acorn: Universe = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.set_monitor(|_| ControlFlow::Break(()));
    /// let analysis = acorn.into_analysis(None)?;
    /// assert!(analysis.was_stopped() && analysis.kind() == PatternKind::Undecided);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out, or the live cells lie beyond `i64` or span more than 2^62 cells.
    pub fn into_analysis(self, limit: Option<u64>) -> Result<Analysis> {
        let (memory, mut verdict) = (self.memory_limit(), Analysis::undecided());
        match decide(Cow::Owned(self), limit, memory, &mut verdict) {
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                Ok(Analysis { was_stopped: true, ..verdict })
            }
            outcome => outcome.map(|()| verdict),
        }
    }

    /// Analyzes in the memory that this universe leaves. Beside a full one that is an eighth of the limit.
    fn analyze_beside(&self, limit: Option<u64>) -> Result<Analysis> {
        let (all, mut verdict) = (self.memory_limit(), Analysis::undecided());
        let memory = MemoryLimit(all.less(self.memory()).0.max(all.0 / 8));
        decide(Cow::Borrowed(self), limit, memory, &mut verdict).map(|()| verdict)
    }
}

impl CellSet {
    /// Finds out what the cells are in Life, as [`Universe::analyze`] does.
    ///
    /// ```
    /// let glider: sparselife::CellSet = "bo$2bo$3o!".parse()?;
    /// assert_eq!(glider.analyze()?.name(), Some("glider"));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out, or the cells span more than 2^62 rows or columns.
    pub fn analyze(&self) -> Result<Analysis> {
        Universe::from(self).analyze()
    }
}

/// Works out the `verdict` on `input`, within `memory` for everything. After an error it has what is known by then.
fn decide(
    input: Cow<Universe>,
    limit: Option<u64>,
    memory: MemoryLimit,
    verdict: &mut Analysis,
) -> Result<()> {
    let whole_limit = input.memory_limit();
    let Some(area) = input.bounds()? else {
        let rule = input.rule();
        verdict.settle(0, 0, rule.area().map(|_| 1 + u64::from(rule.alternates())));
        verdict.census = Some(Census::of(rule, &[]));
        return Ok(());
    };
    let outcome = lists::centred(input, area).and_then(|(input, offset)| {
        verdict.objects.offset = offset;
        if !quick::analyze(&input, area, limit.unwrap_or(u64::MAX), verdict)? {
            schedule::analyze(input, limit, memory, verdict)?;
        }
        Ok(())
    });
    // A lack of memory names the whole limit, and not the share of it that ran out.
    outcome.map_err(|error| whole_limit.restate(error))
}
