//! `sparselife analyze`: what each of many patterns is, worked out side by side and printed in order.

mod fields;
mod text;

use std::{
    io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use fields::Fields;
use sparselife::{Analysis, Builder, Count, Universe};

use super::{
    input, json, output,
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
    let mut printer = Printer { args: &args, status: Ok(Status::Done) };
    // A pattern that does not fit in a thread's share of the memory is read again. A stream cannot be, so it has a
    // turn of its own.
    for patterns in args.patterns.chunk_by(|one, next| !is_stream(one) && !is_stream(next)) {
        let builder =
            Watch::new(watch::Options { quiet: true, ..Default::default() }).attach(args.input.builder());
        let outcome = builder.analyze_each(
            patterns.iter().map(|pattern| (pattern, None)),
            args.limit,
            |(pattern, watch), builder| args.load(pattern, builder, watch),
            |(pattern, watch), verdict| printer.print(pattern, watch, verdict),
        );
        if outcome.is_err() {
            break;
        }
    }
    let status = printer.status?;
    Ok(if signals::interrupted() { Status::Interrupted } else { status }.into())
}

/// Whether `pattern` is standard input or a pipe, which can be read only once.
fn is_stream(pattern: &Path) -> bool {
    pattern == Path::new("-") || pattern.exists() && !pattern.is_file()
}

impl Args {
    /// Reads `pattern` under a new `watch`, which keeps its time limit.
    fn load(
        &self,
        pattern: &Path,
        builder: Builder,
        watch: &mut Option<Watch>,
    ) -> sparselife::Result<Universe> {
        let (is_first_try, quiet) = (watch.is_none(), self.patterns.len() > 1);
        let watch = watch.insert(Watch::new(watch::Options {
            time_limit: self.time_limit,
            quiet,
            ..Default::default()
        }));
        let read = || {
            let text =
                input::open(pattern).map_err(|error| io::Error::other(error.root_cause().to_string()))?;
            watch.attach(builder).read(text)
        };
        // A silent stream never calls the monitor, and the only way to stop waiting for it is to end the process.
        let universe = match is_stream(pattern) {
            true => watch.or_exit(&format!("reading {}", input::name(pattern)), &[], read),
            false => read(),
        }?;
        if is_first_try {
            input::warn(pattern, universe.warnings());
        }
        let first = universe.generation();
        watch.start(&first, &(&first + &self.limit.unwrap_or(Analysis::DEFAULT_LIMIT).into()));
        Ok(universe)
    }
}

struct Printer<'a> {
    args: &'a Args,
    /// The gravest status so far, or why nothing more can be printed.
    status: Result<Status>,
}

impl Printer<'_> {
    /// Prints what is known about `pattern`, and then the error that cut that short.
    fn print(
        &mut self,
        pattern: &Path,
        watch: Option<Watch>,
        verdict: sparselife::Result<Analysis>,
    ) -> ControlFlow<()> {
        let (analysis, error) = match (verdict, watch) {
            (Ok(analysis), Some(watch)) if analysis.was_stopped() => {
                (Some(analysis), watch.check(&Count::default()).err())
            }
            (Ok(analysis), _) => (Some(analysis), None),
            (Err(error), Some(watch)) => (None, Some(watch.explain(error))),
            (Err(error), None) => (None, Some(error.into())),
        };
        let printed = match analysis {
            Some(analysis) if self.args.json => output::print(json::line(&Fields::new(pattern, &analysis))),
            Some(analysis) => output::print(text::report(&input::name(pattern), &analysis)),
            None => Ok(()),
        };
        if let Err(error) = printed {
            self.status = Err(error);
            return ControlFlow::Break(());
        }
        if let (Ok(status), Some(error)) = (&mut self.status, error) {
            *status = report::error(&error.context(input::name(pattern))).max(*status);
        }
        ControlFlow::Continue(())
    }
}
