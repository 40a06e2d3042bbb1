//! What a universe is, and where a small pattern occurs in it; analyzing a stream of patterns on the queue.

use std::ops::ControlFlow;

use super::{Builder, Universe};
use crate::{
    analysis::{self, Analysis},
    base::{
        Budget, Cell, Count, Error, ErrorKind, Monitor, Result,
        queue::{self, Job, Jobs},
    },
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

/// The least memory that is worth a thread. With less, too many patterns would have to be run again alone.
const LEAST_BYTES_PER_THREAD: usize = 24 << 20;

/// About what a verdict holds, and what it holds for each object of its census beside the cells.
const BYTES_PER_VERDICT: usize = 1024;
const BYTES_PER_OBJECT: usize = 256;

struct Pending<T> {
    input: T,
    /// The memory of its universe, which stands for that of the input.
    input_bytes: usize,
    analysis: Option<Analysis>,
}

impl<T: Send> Job for Pending<T> {
    fn bytes(&self) -> usize {
        let Some(analysis) = &self.analysis else { return BYTES_PER_VERDICT };
        let objects: u64 = analysis.census().map_or(0, |census| census.iter().map(|(_, count)| count).sum());
        let cells = analysis.final_population().unwrap_or(0);
        self.input_bytes
            + BYTES_PER_VERDICT
            + objects as usize * BYTES_PER_OBJECT
            + cells as usize * size_of::<Cell>()
    }
}

impl Builder {
    /// Analyzes a stream of patterns side by side, and reports their verdicts in the order of `inputs`.
    ///
    /// The threads, the memory limit and the monitor of this builder hold for all the work together. `make` turns
    /// an input into a universe, and is given this builder with one thread's share of the memory. The universe then
    /// goes to [`into_analysis(limit)`](Universe::into_analysis) within that share. If the share is too small, the
    /// input is made and analyzed a second time, alone and with all the memory.
    ///
    /// `report` gets each input back with its verdict or its error, as soon as the earlier ones are reported. An
    /// error ends nothing but its own input, and so does a monitor that `make` gives to the universe. Inputs are
    /// taken only as they are needed, so there may be no end of them. Both closures are called on any of the threads.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use sparselife::Universe;
    ///
    /// let mut periods = Vec::new();
    /// Universe::builder().analyze_each(
    ///     ["3o!", "no pattern", "bo$2bo$3o!"],
    ///     None,
    ///     |text, builder| builder.read(text.as_bytes()),
    ///     |_text, verdict| {
    ///         periods.push(verdict.ok().and_then(|analysis| analysis.period()));
    ///         ControlFlow::Continue(())
    ///     },
    /// )?;
    /// assert_eq!(periods, [Some(2), None, Some(4)]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Cancelled`] if `report` or this builder's monitor breaks. After the monitor, the inputs that
    /// were begun are still reported, with [what was learned](Analysis::was_stopped).
    pub fn analyze_each<T: Send>(
        self,
        inputs: impl IntoIterator<Item = T, IntoIter: Send>,
        limit: Option<u64>,
        make: impl Fn(&mut T, Builder) -> Result<Universe> + Sync,
        mut report: impl FnMut(T, Result<Analysis>) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let jobs = inputs.into_iter().map(|input| Pending { input, input_bytes: 0, analysis: None });
        let thread = |share: &Budget, jobs: Jobs<'_, Pending<T>>| {
            jobs(&mut |job| {
                let universe =
                    govern(make(&mut job.input, Self { budget: share.clone(), ..self.clone() })?, share)?;
                job.input_bytes = universe.memory();
                let analysis = job.analysis.insert(universe.into_analysis(limit)?);
                // The details that were left out may fit in all the memory.
                if analysis.lacked_memory { Err(share.memory.exceeded()) } else { Ok(()) }
            });
            Ok(())
        };
        queue::run(self.budget.clone(), LEAST_BYTES_PER_THREAD, jobs, thread, |job, outcome| {
            let verdict =
                job.analysis.ok_or_else(|| outcome.expect_err("a job without a verdict has failed"));
            let stopped = || Error::new(ErrorKind::Cancelled, "the report stopped the analyses");
            report(job.input, verdict).continue_value().ok_or_else(stopped)
        })
    }
}

/// Puts `universe` under the threads and the memory of `share`, and under its monitor as well as its own.
fn govern(mut universe: Universe, share: &Budget) -> Result<Universe> {
    let monitors = [share.monitor.clone(), universe.budget.monitor.take()];
    let both =
        Monitor::new(move |progress| monitors.iter().flatten().try_for_each(|monitor| monitor.ask(progress)));
    (universe.budget.monitor, universe.budget.threads) = (Some(both), share.threads);
    universe.set_memory_limit(share.memory.0).map(|()| universe)
}
