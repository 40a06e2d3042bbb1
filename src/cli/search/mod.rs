//! `sparselife search`: the census of many soups, which can be saved, resumed and merged.

mod advice;
mod saved;
mod text;

use std::{
    hash::{BuildHasher, RandomState},
    ops::{ControlFlow, Range},
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use advice::LimitAdvice;
use anyhow::{Context, Result, anyhow};
use sparselife::{Count, ErrorKind, Rule, SoupCensus, SoupSymmetry};

use super::{
    bar, file, input, output, quoting,
    report::{self, Status},
    signals, units,
    watch::{self, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife search --soups 1e5
  sparselife search --symmetry D8_1 --time-limit 8h -o night.json
  sparselife search --resume -o night.json --time-limit 8h
  sparselife search --prefix k_team --first 5e9 --soups 1e9 -o part-5.json
  sparselife search --merge part-*.json -o all.json";

/// The soups of a search that is given neither a count nor a time: less than a minute's work.
const DEFAULT_SOUPS: u64 = 1_000_000;

/// The most work that a crash can lose.
const BETWEEN_SAVES: Duration = Duration::from_secs(120);

/// Run many random soups, and count what they leave
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("engine", |engine| engine.hide(true)))]
pub struct Args {
    /// How many soups to run [default: 1e6, or with --time-limit as many as fit]
    #[arg(long, value_name = "COUNT", value_parser = units::number)]
    soups: Option<u64>,

    /// A soup's id is this text and its number [default: a new one, which is printed]
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,

    /// The number of the first soup [default: 0]
    #[arg(long, value_name = "NUMBER", value_parser = units::number)]
    first: Option<u64>,

    #[arg(long, value_name = "NAME", help = input::SYMMETRY_HELP)]
    symmetry: Option<SoupSymmetry>,

    /// The rule, as in B36/S23 [default: B3/S23]
    #[arg(long)]
    rule: Option<Rule>,

    /// Call a soup undecided after this many generations
    #[arg(long, value_name = "COUNT", value_parser = units::number)]
    limit: Option<u64>,

    /// Stop after this long, as in 30s or 8h, and report the soups that are done
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    /// Print the whole census as one line of JSON
    #[arg(long)]
    json: bool,

    /// Save that JSON to FILE, every two minutes and at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// If the file of -o exists, add to its census, and skip the soups that it has
    #[arg(long, requires = "output")]
    resume: bool,

    /// Run no soups, and add up these saved censuses; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "prefix", "first", "symmetry", "rule", "limit", "time_limit", "resume"])]
    merge: Vec<PathBuf>,

    #[command(flatten)]
    resources: input::Resources,
}

/// The soups that the flags ask for.
struct Plan {
    prefix: String,
    numbers: Range<u64>,
}

impl Plan {
    /// The soups from the first that `census` lacks.
    fn remaining(&self, census: &SoupCensus) -> Range<u64> {
        let Range { start, end } = self.numbers;
        let done = census.ranges().find(|(prefix, done)| *prefix == self.prefix && done.contains(&start));
        done.map_or(start, |(_, done)| done.end.min(end))..end
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    // A path that cannot be written fails now, and not after the work.
    let is_kept =
        args.output.as_deref().map(file::File::create).transpose()?.is_some_and(|file| file.is_ordinary());
    if !args.merge.is_empty() {
        return args.deliver(&saved::merge(&args.merge)?).map(|()| ExitCode::SUCCESS);
    }
    let mut census = args.starting_census(is_kept)?;
    signals::defer();
    let (plan, before) = (args.plan(&census)?, census.soups());
    let stop = match args.search(&mut census, &plan, is_kept) {
        Ok(()) => None,
        Err(error) if Status::of(&error) == Status::Error && census.soups() == before => return Err(error),
        Err(error) => Some(error),
    };
    let delivered = args.deliver(&census);
    let Some(stop) = stop else { return delivered.map(|()| ExitCode::SUCCESS) };
    let failed = delivered.err().map_or(Status::Done, |error| report::error(&error));
    let status = report::error(&stop);
    if !plan.remaining(&census).is_empty() && status != Status::Error {
        let out_of_memory = report::is_out_of_memory(&stop);
        report::note(if out_of_memory { "To go on, give this a larger --memory:" } else { "To go on:" });
        report::note(format_args!(
            "  {}",
            args.next_command(&census, &plan, is_kept && failed == Status::Done)
        ));
    }
    Ok(if failed == Status::Done { status } else { failed }.into())
}

impl Args {
    /// An empty census, or with `--resume` the saved one.
    fn starting_census(&self, is_kept: bool) -> Result<SoupCensus> {
        let existing =
            self.output.as_ref().filter(|path| is_kept && path.metadata().is_ok_and(|file| file.len() > 0));
        let resumed = match existing {
            Some(path) if self.resume => Some((path, saved::merge(std::slice::from_ref(path))?)),
            Some(path) => {
                report::warning(format_args!("{} will be replaced; --resume adds to it", path.display()));
                None
            }
            None => None,
        };
        let earlier = resumed.as_ref().map(|(_, census)| census);
        let rule = self.rule.as_ref().or(earlier.map(SoupCensus::rule)).cloned().unwrap_or_default();
        let symmetry = self.symmetry.or(earlier.map(SoupCensus::symmetry)).unwrap_or_default();
        let mut census = match self.limit.or(earlier.and_then(SoupCensus::limit)) {
            Some(limit) => SoupCensus::with_limit(rule, symmetry, limit),
            None => SoupCensus::new(rule, symmetry),
        };
        if let Some((path, earlier)) = resumed {
            census.merge(earlier).with_context(|| format!("the flags do not fit {}", path.display()))?;
        }
        Ok(census)
    }

    /// What the flags leave open is taken from the last range of a resumed census.
    fn plan(&self, census: &SoupCensus) -> Result<Plan> {
        let last = census
            .ranges()
            .filter(|range| self.prefix.as_ref().is_none_or(|prefix| prefix == range.0))
            .last();
        let prefix =
            self.prefix.clone().or(last.as_ref().map(|range| range.0.into())).unwrap_or_else(new_prefix);
        let first = self.first.or(last.as_ref().map(|range| range.1.start)).unwrap_or(0);
        let mut plan = Plan { prefix, numbers: first..u64::MAX };
        let end = match (self.soups, self.time_limit) {
            (Some(soups), _) => first.checked_add(soups),
            (None, None) => plan.remaining(census).start.checked_add(DEFAULT_SOUPS),
            (None, Some(_)) => Some(u64::MAX),
        };
        plan.numbers.end =
            end.ok_or_else(|| Status::Usage.because("the soups' numbers must stay below 2^64"))?;
        if self.prefix.is_none() && last.is_none() {
            report::note(format_args!("prefix {}", plan.prefix));
        }
        Ok(plan)
    }

    fn search(&self, census: &mut SoupCensus, plan: &Plan, is_kept: bool) -> Result<()> {
        let watch =
            Watch::new(watch::Options { time_limit: self.time_limit, quiet: true, ..Default::default() });
        watch.start(&Count::default(), &Count::default());
        let (numbers, before) = (plan.remaining(census), census.soups());
        let (wanted, started) = (numbers.end - numbers.start, Instant::now());
        let (mut drawn, mut saved, mut advice) = (started, started, LimitAdvice::for_search_of(census));
        let observer = |census: &SoupCensus| {
            if drawn.elapsed() >= watch::REDRAW {
                drawn = Instant::now();
                self.show_bar(census.soups() - before, wanted, started.elapsed());
            }
            advice.consider(census);
            if let Some(path) = self.output.as_ref().filter(|_| is_kept && saved.elapsed() >= BETWEEN_SAVES) {
                // The disk may have room again by the next time, so the search goes on.
                saved::write(census, path).unwrap_or_else(|error| report::warning(report::describe(&error)));
                saved = Instant::now();
            }
            if watch.check(&Count::default()).is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let outcome =
            census.search_with(&plan.prefix, numbers, watch.attach(self.resources.builder()), observer);
        bar::clear();
        if bar::is_possible() && census.soups() > before {
            report::note(speed(census.soups() - before, started.elapsed()));
        }
        outcome.map_err(|error| match error.kind() {
            ErrorKind::Unsupported => {
                anyhow!("{error}; with --limit COUNT each soup is run that far all the same")
            }
            _ => watch.explain(error),
        })
    }

    fn show_bar(&self, done: u64, wanted: u64, elapsed: Duration) {
        let of_time = self.time_limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        bar::show(Some(of_time.max(done as f64 / wanted as f64)), &speed(done, elapsed));
    }

    /// Saves and prints the census. If saving fails it is printed all the same, in full.
    fn deliver(&self, census: &SoupCensus) -> Result<()> {
        let saving = self.output.as_ref().map_or(Ok(()), |path| saved::write(census, path));
        if self.output.as_deref().is_some_and(file::is_standard_output) {
            return saving;
        }
        let text = if self.json || saving.is_err() { format!("{census}\n") } else { text::report(census) };
        saving.and(output::print(text))
    }

    /// The command that runs the rest of `plan`. If the census `is_saved`, it adds to that.
    fn next_command(&self, census: &SoupCensus, plan: &Plan, is_saved: bool) -> String {
        let numbers = if is_saved { plan.numbers.clone() } else { plan.remaining(census) };
        let is_open = self.soups.is_none() && self.time_limit.is_some();
        let flags = [
            ("--first", (numbers.start > 0).then(|| numbers.start.to_string())),
            ("--soups", (!is_open).then(|| (numbers.end - numbers.start).to_string())),
            ("--limit", census.limit().map(|limit| limit.to_string())),
            ("--threads", self.resources.threads.map(|threads| threads.to_string())),
            ("--memory", self.resources.memory.map(units::exact_bytes)),
            ("--time-limit", self.time_limit.map(|limit| format!("{}s", limit.as_secs_f64()))),
            ("--resume -o", self.output.as_deref().filter(|_| is_saved).map(quoting::path)),
        ];
        let mut command = format!("sparselife search {}", text::soup_flags(census, "--prefix", &plan.prefix));
        command.extend(flags.into_iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", value?))));
        command + if self.json { " --json" } else { "" }
    }
}

fn speed(soups: u64, elapsed: Duration) -> String {
    let rate = units::rounded(soups as f64 / elapsed.as_secs_f64());
    format!("{} soups, {rate} a second, {}s", units::with_commas(&soups.to_string()), elapsed.as_secs())
}

/// A prefix that nobody has used, in the style of Catagolue's. It has no digit, to keep it apart from the number.
fn new_prefix() -> String {
    const LETTERS: &[u8] = b"abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
    let random = RandomState::new();
    let letter = |place: u8| char::from(LETTERS[(random.hash_one(place) % LETTERS.len() as u64) as usize]);
    "k_".chars().chain((0..10).map(letter)).collect()
}
