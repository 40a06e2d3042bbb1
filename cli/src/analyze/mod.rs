//! `sparselife analyze`: what each of many patterns is, worked out side by side and printed in order.

mod fields;
mod subject;
mod text;

use std::{
    iter,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result};
use fields::Fields;
use sparselife::{Analysis, PatternEntries};
use subject::Subject;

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
  sparselife analyze acorn --objects
  sparselife analyze --each starts.txt --json
  sparselife analyze slow.rle --limit 1e6";

/// The text of a file of many patterns is taken in pieces of this fraction of the memory limit, since all of a piece
/// may have to wait for one slow pattern.
const TEXT_SHARE: usize = 16;

/// Say what a pattern is, how long it lives and what it leaves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(required = true, value_name = "PATTERN", help = input::PATTERN_HELP)]
    patterns: Vec<PathBuf>,

    /// Give a verdict for every pattern in each file, with its line and its label
    #[arg(long)]
    each: bool,

    /// Also list each object of the census, with its place and its motion
    #[arg(long)]
    objects: bool,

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
    let mut printer = Printer { args: &args, status: Status::Done, is_over: false };
    if args.each {
        for file in &args.patterns {
            let mut work = || printer.analyze_entries(file).with_context(|| input::name(file));
            // Only the end of the process can stop a wait for a silent stream.
            let outcome = if subject::is_stream(file) { signals::at_once(work) } else { work() };
            outcome.unwrap_or_else(|error| printer.fail(&error));
        }
    } else {
        // A pattern that does not fit in a thread's share of the memory is read again. A stream cannot be, so it has
        // a turn of its own.
        let are_files = |one: &PathBuf, next: &PathBuf| !subject::is_stream(one) && !subject::is_stream(next);
        for patterns in args.patterns.chunk_by(are_files) {
            printer.analyze(patterns.iter().map(|pattern| Subject::new(pattern, None)));
        }
    }
    Ok(if signals::interrupted() { Status::Interrupted } else { printer.status }.into())
}

struct Printer<'a> {
    args: &'a Args,
    /// The gravest status so far.
    status: Status,
    /// Whether a signal has come, or nothing more can be printed.
    is_over: bool,
}

impl Printer<'_> {
    /// Analyzes all the patterns in `file`. The error is that of the file as a whole.
    fn analyze_entries(&mut self, file: &Path) -> Result<()> {
        if self.is_over {
            return Ok(());
        }
        let mut outcome = Ok(());
        let entries = PatternEntries::new(input::open(file)?)?;
        let mut entries =
            entries.map_while(|entry| entry.map_err(|error| outcome = Err(error)).ok()).peekable();
        while !self.is_over && entries.peek().is_some() {
            let mut room = Some(self.args.input.resources.memory_limit() / TEXT_SHARE);
            self.analyze(iter::from_fn(|| {
                let (left, entry) = (room?, entries.next()?);
                room = left.checked_sub(entry.text().len());
                Some(Subject::new(file, Some(entry)))
            }));
        }
        Ok(outcome?)
    }

    fn analyze<'a>(&mut self, subjects: impl Iterator<Item = Subject<'a>> + Send) {
        if self.is_over {
            return;
        }
        let Args { limit, time_limit, each, ref patterns, ref input, .. } = *self.args;
        let quiet = each || patterns.len() > 1;
        let signal_watch = Watch::new(watch::Options { quiet: true, ..Default::default() });
        let outcome = signal_watch.attach(input.builder()).analyze_each(
            subjects,
            limit,
            |subject, builder| {
                let watch = Watch::new(watch::Options { time_limit, quiet, ..Default::default() });
                subject.load(builder, watch, limit.unwrap_or(Analysis::DEFAULT_LIMIT))
            },
            |subject, verdict| self.print(subject, verdict),
        );
        self.is_over = outcome.is_err();
    }

    /// Prints what is known about `subject`, and then the error that cut that short.
    fn print(&mut self, subject: Subject<'_>, verdict: sparselife::Result<Analysis>) -> ControlFlow<()> {
        subject.warn();
        if let Ok(analysis) = &verdict {
            let objects = self.args.objects.then(|| analysis.objects()).flatten();
            let input::Options { rule, edges, .. } = &self.args.input;
            let names_walls = edges.is_some() || rule.as_ref().is_some_and(|rule| rule.area().is_some());
            let board = subject.board.filter(|_| !names_walls);
            let text = match self.args.json {
                true => json::line(&Fields(&subject, analysis, objects.as_deref())),
                false => text::report(&subject.name(), analysis, board, objects.as_deref()),
            };
            if let Err(error) = output::print(text) {
                self.fail(&error);
                return ControlFlow::Break(());
            }
        }
        if let Some(error) = subject.failure(verdict) {
            self.fail(&error);
        }
        ControlFlow::Continue(())
    }

    fn fail(&mut self, error: &anyhow::Error) {
        self.status = self.status.max(report::error(error));
    }
}
