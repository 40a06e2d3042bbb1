//! What a pattern is, how long it lives and what it leaves.
//!
//! The engines run the pattern, and its population suggests when a proof is worth trying. The suggestion
//! decides nothing: every verdict is checked on the cells. `docs/proofs.md` gives the arguments.
//!
//! ```text
//! When to try a proof
//!   quick                     settle a small pattern, such as a soup, on a bitmap
//!   schedule, task            share the work and the memory between a walk and leaps
//!   walk, leap, run           run the board a generation at a time, or in long strides
//!   rhythm, trend             periods and trends in the population
//! The proofs
//!   snapshot, cycle           a board that comes back as a whole
//!   ash, groups, lanes        a board of periodic objects, and their next collision
//!   settling, lifespan        the generation at which such ash took shape
//!   growth                    guns, puffers, rakes and wickstretchers
//! What is said about the result
//!   report, front, measures   the verdict and its figures
//!   census, split             the objects that a board is made of
//!   apgcode, names            what each is called
//! Parts of a board
//!   board, cells, orbit       sorted lists of cells, and the cycle of one
//!   stepper, allowance        step such lists, within a bound on the cost
//!   union_find                group cells that touch
//! ```

mod allowance;
mod apgcode;
mod ash;
mod board;
mod cells;
mod census;
mod cycle;
mod front;
mod groups;
mod growth;
mod lanes;
mod leap;
mod lifespan;
mod measures;
mod names;
mod orbit;
mod quick;
mod report;
mod rhythm;
mod run;
mod schedule;
mod settling;
mod snapshot;
mod split;
mod stepper;
mod task;
mod trend;
mod union_find;
mod walk;

pub use census::Census;
pub use front::Front;
#[cfg(feature = "search")]
pub(crate) use quick::Settler;
pub use report::{Analysis, PatternKind};
pub use trend::Trend;

use schedule::Schedule;
use task::Task;

use crate::{
    budget::MemoryLimit,
    error::{ErrorKind, Result},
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
        let memory = self.memory_limit();
        let start = self.copy_within(Task::share(memory));
        drop(self);
        let mut learned = Analysis::undecided(0, Trend::Other);
        match start.and_then(|start| decide(start, limit, memory, &mut learned)) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Ok(learned.stopped()),
            outcome => naming(memory, outcome),
        }
    }

    /// Analyzes a copy, in the memory that this universe leaves. Beside a full one that is an eighth of the limit.
    fn analyze_beside(&self, limit: Option<u64>) -> Result<Analysis> {
        let all = self.memory_limit();
        let memory = MemoryLimit(all.less(self.memory()).0.max(all.0 / 8));
        let mut learned = Analysis::undecided(0, Trend::Other);
        naming(
            all,
            self.copy_within(Task::share(memory))
                .and_then(|start| decide(start, limit, memory, &mut learned)),
        )
    }
}

/// Makes a lack of memory name the whole `limit`, and not the share of it that ran out.
fn naming(limit: MemoryLimit, outcome: Result<Analysis>) -> Result<Analysis> {
    outcome.map_err(|error| if error.kind() == ErrorKind::MemoryLimit { limit.exceeded() } else { error })
}

/// The verdict on `start`, within `memory` for everything. After an error, `learned` has what is known by then.
fn decide(
    start: Universe,
    limit: Option<u64>,
    memory: MemoryLimit,
    learned: &mut Analysis,
) -> Result<Analysis> {
    let task = Task::new(board::centred(start)?, limit.unwrap_or(u64::MAX), memory)?;
    if task.input.population == 0 {
        return Ok(Analysis::empty(task.rule()));
    }
    if let Some(analysis) = quick::analyze(task.start(), task.limit)? {
        return Ok(analysis);
    }
    let mut schedule = Schedule::new(&task, limit.is_some());
    match schedule.run() {
        Ok(Some(analysis)) => Ok(analysis),
        Ok(None) if task.lacked_memory.get() => Err(memory.exceeded()),
        Ok(None) => Ok(schedule.undecided()),
        Err(error) => {
            *learned = task.proven.take().unwrap_or_else(|| schedule.undecided());
            Err(error)
        }
    }
}
