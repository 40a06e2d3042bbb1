//! `sparselife analyze`: what each of many patterns is, worked out side by side and printed in order.

mod print;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        Mutex, MutexGuard, PoisonError, RwLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use sparselife::{Analysis, Builder};

use super::{
    input, output,
    report::{self, Status},
    signals, units,
    watch::{self, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife analyze r-pentomino
  sparselife analyze soups/*.rle --json
  sparselife analyze slow.rle --limit 1e6";

/// Say what a pattern is, how long it lives and what it leaves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(required = true, value_name = "PATTERN", help = input::PATTERN_HELP)]
    patterns: Vec<PathBuf>,

    /// Print one line of JSON for each pattern
    #[arg(long)]
    json: bool,

    /// Call a pattern undecided after this many generations [default: after some seconds of work]
    #[arg(long, value_name = "COUNT", value_parser = units::number)]
    limit: Option<u64>,

    /// Give up on a pattern after this long, as in 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    input::check_standard_input(&args.patterns)?;
    let resources = &args.input.resources;
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = resources.threads.filter(|&threads| threads > 0).unwrap_or_else(cores);
    let queue = &Queue {
        args: &args,
        threads,
        workers: threads.min(args.patterns.len()),
        memory: resources.memory.unwrap_or_else(Builder::default_memory_limit),
        turns: RwLock::default(),
        taken: AtomicUsize::new(0),
        printer: Mutex::new(Printer { early: BTreeMap::new(), next: 0, status: Ok(Status::Done) }),
    };
    thread::scope(|scope| {
        // This thread is a worker too, and does the share of any that cannot be started.
        let _ = (1..queue.workers)
            .try_for_each(|_| thread::Builder::new().spawn_scoped(scope, || queue.take_part()).map(drop));
        queue.take_part();
    });
    let status = std::mem::replace(&mut queue.printer().status, Ok(Status::Done))?;
    Ok(if signals::interrupted() { Status::Interrupted } else { status }.into())
}

/// Whether `pattern` is standard input or a pipe, which can be read only once.
fn is_stream(pattern: &Path) -> bool {
    pattern == Path::new("-") || pattern.exists() && !pattern.is_file()
}

/// What is known about a pattern, and the error that cut that short.
type Outcome = (Option<Analysis>, Option<anyhow::Error>);

/// The patterns, and what their workers share.
struct Queue<'a> {
    args: &'a Args,
    threads: usize,
    workers: usize,
    memory: usize,
    /// Held for reading by each pattern that has a worker's share of the memory, and for writing by one that has all.
    turns: RwLock<()>,
    /// The patterns that workers have begun.
    taken: AtomicUsize,
    printer: Mutex<Printer>,
}

/// Holds back each outcome until those before it are out.
struct Printer {
    early: BTreeMap<usize, Outcome>,
    next: usize,
    /// The gravest status so far, or why nothing more can be printed.
    status: Result<Status>,
}

impl Queue<'_> {
    fn printer(&self) -> MutexGuard<'_, Printer> {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_part(&self) {
        while !signals::interrupted() && self.printer().status.is_ok() {
            let index = self.taken.fetch_add(1, Relaxed);
            let Some(pattern) = self.args.patterns.get(index) else { break };
            let outcome = self.analyze(pattern);
            self.printer().add(self.args, index, outcome);
        }
    }

    /// A pattern that does not fit in a worker's share of the memory is tried again alone, with all of it. One
    /// that can be read only once is alone from the start.
    fn analyze(&self, pattern: &Path) -> Outcome {
        let mut time_limit = self.args.time_limit;
        if self.workers > 1 && !is_stream(pattern) {
            let (_shared, started) = (self.turns.read(), Instant::now());
            let outcome = self.analyze_with(pattern, self.workers, time_limit);
            if !outcome.1.as_ref().is_some_and(report::is_out_of_memory) {
                return outcome;
            }
            time_limit = time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
        }
        let _alone = self.turns.write();
        self.analyze_with(pattern, 1, time_limit)
    }

    /// Analyzes `pattern` with the threads and the memory of one out of so many `sharers`.
    fn analyze_with(&self, pattern: &Path, sharers: usize, time_limit: Option<Duration>) -> Outcome {
        let quiet = self.args.patterns.len() > 1;
        let watch = Watch::new(watch::Options { time_limit, quiet, ..Default::default() });
        // Workers that wait are threads too, so a pattern that is alone gets no more than its share of those.
        let builder = self
            .args
            .input
            .builder()
            .threads(self.threads / self.workers)
            .memory_limit(self.memory / sharers);
        // A silent stream never calls the monitor, and the only way to stop waiting for it is to end the process.
        let loaded = if is_stream(pattern) {
            input::load_watched(builder, pattern, &watch)
        } else {
            input::load(watch.attach(builder), pattern)
        };
        let universe = match loaded {
            Ok(universe) => universe,
            Err(error) if report::is_cancelled(&error) => {
                return (None, Some(watch.explain(error).context(input::name(pattern))));
            }
            Err(error) => return (None, Some(error)),
        };
        let (first, generations) =
            (universe.generation(), self.args.limit.unwrap_or(Analysis::DEFAULT_LIMIT));
        watch.start(&first, &(&first + &generations.into()));
        let (analysis, error) = match universe.into_analysis(self.args.limit) {
            Ok(analysis) if analysis.was_stopped() => (Some(analysis), watch.check(&first).err()),
            Ok(analysis) => (Some(analysis), None),
            Err(error) => (None, Some(error.into())),
        };
        (analysis, error.map(|error| error.context(input::name(pattern))))
    }
}

impl Printer {
    fn add(&mut self, args: &Args, index: usize, outcome: Outcome) {
        self.early.insert(index, outcome);
        while let Ok(status) = self.status
            && let Some((analysis, error)) = self.early.remove(&self.next)
        {
            let pattern = &args.patterns[self.next];
            let printed = match analysis {
                Some(analysis) if args.json => {
                    output::print(format!("{}\n", print::as_json(pattern, &analysis)))
                }
                Some(analysis) => output::print(print::as_text(pattern, &analysis)),
                None => Ok(()),
            };
            self.status = printed.map(|()| error.map_or(status, |error| status.max(report::error(&error))));
            self.next += 1;
        }
    }
}
