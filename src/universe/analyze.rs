//! What a universe is, and where a small pattern occurs in it.

use super::Universe;
use crate::{
    analysis::{self, Analysis},
    base::{Count, Result},
    cell_set::CellSet,
    find::{self, Match},
};

impl Universe {
    /// Finds out what the pattern is, how long it lives and what it leaves. The universe does not change.
    ///
    /// Every verdict is proven. Without a proof after some seconds of work the kind is
    /// [`Undecided`](crate::PatternKind::Undecided), and [`analyze_within`](Self::analyze_within) can look further. The universe and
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
        analysis::analyze(&self.core, None, &self.budget)
    }

    /// As [`analyze`](Self::analyze), but gives up after running `generations`.
    ///
    /// A pattern settles only if its lifespan is within the limit. A wait for a collision does not count if it is longer
    /// than the run before it. The work is bounded too, in proportion to the limit.
    ///
    /// # Errors
    /// As [`analyze`](Self::analyze).
    pub fn analyze_within(&self, generations: u64) -> Result<Analysis> {
        analysis::analyze(&self.core, Some(generations), &self.budget)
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
        analysis::analyze_owned(self.core, limit, &self.budget)
    }

    /// Every copy of `needle` whose cells are alive and whose bordering cells are dead, in reading order.
    ///
    /// The needle is sought in every orientation that the rule cannot tell apart, and if it is an oscillator or
    /// a spaceship under that rule, in every phase. One set of cells is one match.
    ///
    /// A needle counts as periodic if it comes back within 4,096 generations, without growing by more than 512
    /// cells in width or height on the way. Above 4,096 cells, it gets 2^24 generations divided by its population.
    ///
    /// ```
    /// use sparselife::{Pattern, Universe};
    ///
    /// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
    /// gun.advance(90)?;
    /// let gliders = gun.find(&Pattern::named("glider")?.cells())?;
    /// assert_eq!(gliders.len(), 3);
    /// assert!(gun.cropped(gliders[2].bounds())?.population() == 5);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the needle is empty or more than 2^62 cells across, a match lies beyond `i64`, the matches do not fit in
    /// the memory limit, or the monitor stops the work. [`count_matches`](Self::count_matches) needs no list.
    pub fn find(&self, needle: &CellSet) -> Result<Vec<Match>> {
        find::all(&self.core, needle, &self.budget)
    }

    /// The number of matches that [`find`](Self::find) gives. For a huge regular pattern it costs the distinct
    /// squares, not the matches.
    ///
    /// ```
    /// use sparselife::{Pattern, Universe};
    ///
    /// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
    /// gun.advance(30_000_000_000)?;
    /// assert_eq!(gun.count_matches(&Pattern::named("glider")?.cells())?, 1_000_000_000);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the needle is empty or more than 2^62 cells across, memory runs out, or the monitor stops the work.
    pub fn count_matches(&self, needle: &CellSet) -> Result<Count> {
        find::count(&self.core, needle, &self.budget)
    }
}
