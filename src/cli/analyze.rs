//! `sparselife analyze`: what each of many patterns is, worked out side by side and printed in order.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use sparselife::{Analysis, Census, Count, PatternKind};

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

    /// Call a pattern undecided after this many generations
    #[arg(long, value_name = "COUNT", default_value_t = Analysis::DEFAULT_LIMIT, value_parser = generations)]
    limit: u64,

    /// Give up on a pattern after this long, as in 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    input: input::Options,
}

fn generations(text: &str) -> Result<u64> {
    text.parse::<Count>()?.to_u64().context("the limit must be below 2^64")
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    if args.patterns.iter().filter(|pattern| *pattern == Path::new("-")).count() > 1 {
        return Err(Status::Usage.because("standard input can be read only once"));
    }
    // The patterns that are at work together share the threads and the memory.
    let resources = &mut args.input.resources;
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let threads = resources.threads.filter(|&threads| threads > 0).unwrap_or_else(cores);
    let workers = threads.min(args.patterns.len());
    resources.threads = Some(threads / workers);
    resources.memory = resources.memory.map(|bytes| bytes.div_ceil(workers));

    let (args, taken) = (&args, &AtomicUsize::new(0));
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..workers {
            let sender = sender.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                loop {
                    let index = taken.fetch_add(1, Relaxed);
                    let Some(pattern) = args.patterns.get(index) else { break };
                    if sender.send((index, args.analyze(pattern))).is_err() || signals::interrupted() {
                        break;
                    }
                }
            })?;
        }
        drop(sender);
        args.print_in_order(results).map(ExitCode::from)
    })
}

impl Args {
    fn analyze(&self, pattern: &Path) -> Result<Analysis> {
        let quiet = self.patterns.len() > 1;
        let watch = Watch::new(watch::Options { time_limit: self.time_limit, quiet, ..Default::default() });
        let universe = input::load(watch.attach(self.input.builder()), pattern)?;
        watch.start(&universe.generation(), &(&universe.generation() + &self.limit.into()));
        universe
            .analyze_within(self.limit)
            .map_err(|error| watch.explain(error).context(input::name(pattern)))
    }

    /// Prints each result once those before it are out, and returns the gravest status.
    fn print_in_order(&self, results: mpsc::Receiver<(usize, Result<Analysis>)>) -> Result<Status> {
        let mut status = Status::Done;
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                let pattern = &self.patterns[next];
                match result {
                    Ok(analysis) if self.json => output::print(format!("{}\n", as_json(pattern, &analysis)))?,
                    Ok(analysis) => output::print(as_text(pattern, &analysis, self.limit))?,
                    Err(error) => status = status.max(report::error(&error)),
                }
                next += 1;
            }
        }
        Ok(if signals::interrupted() { Status::Interrupted } else { status })
    }
}

fn as_text(pattern: &Path, analysis: &Analysis, limit: u64) -> String {
    let mut text = format!("{}: {analysis}", input::name(pattern));
    if let Some((dx, dy)) = analysis.displacement().filter(|&shift| shift != (0, 0)) {
        text += &format!(", moves ({dx}, {dy})");
    }
    if analysis.kind() == PatternKind::Undecided {
        let why = if analysis.generations() < limit { ", and still growing" } else { "" };
        text += &format!("{why}; a higher --limit looks further");
    }
    text.push('\n');
    // One object is not listed a second time as its own census.
    let is_itself = |census: &&Census| analysis.apgcode().is_some_and(|code| census.count(code) == 1);
    if let Some(census) = analysis.census().filter(|census| !is_itself(census)) {
        let names = census.iter().filter_map(|(code, _)| census.name(code));
        let width = names.map(|name| name.chars().count() + 2).max().unwrap_or(0);
        for (code, count) in census.iter() {
            text += &format!("{count:>7}  {:width$}{code}\n", census.name(code).unwrap_or(""));
        }
    }
    text
}

fn as_json(pattern: &Path, analysis: &Analysis) -> Value {
    let counts = |census: &Census| {
        census.iter().map(|(code, count)| (code.into(), count.into())).collect::<Map<_, _>>()
    };
    let mut object = json!({
        "pattern": pattern.to_string_lossy(),
        "kind": analysis.kind().to_string().replace(' ', "_"),
        "period": analysis.period(),
        "dx": analysis.displacement().map(|shift| shift.0),
        "dy": analysis.displacement().map(|shift| shift.1),
        "speed": analysis.speed(),
        "apgcode": analysis.apgcode(),
        "name": analysis.name(),
        "lifespan": analysis.lifespan(),
        "final_population": analysis.final_population(),
        "census": analysis.census().map(counts),
        "emits": analysis.emits().map(counts),
        "generations": (analysis.kind() == PatternKind::Undecided).then(|| analysis.generations()),
    });
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
