//! Analyzing a stream of patterns on the queue.

use std::ops::ControlFlow;

use super::{Builder, Universe};
use crate::{
    analysis::Analysis,
    base::{
        Budget, Cell, Error, ErrorKind, Monitor, Result,
        queue::{self, Job, Jobs},
    },
};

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
