//! `sparselife search`: the census of many soups, which can be saved, resumed and merged.

mod saved;
mod text;

use std::{
    hash::{BuildHasher, RandomState},
    ops::{ControlFlow, Range},
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use sparselife::{Count, ErrorKind, Rule, SoupCensus, SoupSymmetry};

use super::{
    bar,
    file::{self, File},
    input, output, quoting,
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

    /// Replace the file of -o, even if it has soups that the new census lacks
    #[arg(long, requires = "output", conflicts_with = "resume")]
    overwrite: bool,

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
    /// The ranges of those soups that `census` lacks, in order.
    fn gaps(&self, census: &SoupCensus) -> Vec<Range<u64>> {
        let Range { mut start, end } = self.numbers;
        let mut gaps = Vec::new();
        for (_, done) in census.ranges().filter(|(prefix, _)| *prefix == self.prefix) {
            gaps.push(start..done.start.min(end));
            start = start.max(done.end);
        }
        gaps.into_iter().chain(std::iter::once(start..end)).filter(|gap| !gap.is_empty()).collect()
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    // A path that cannot be written fails now, and not after the work.
    let output = args.output.as_deref().map(File::create).transpose()?;
    let is_kept = output.as_ref().is_some_and(File::is_ordinary);
    let existing =
        args.output.as_deref().filter(|path| is_kept && path.metadata().is_ok_and(|file| file.len() > 0));
    let (memory, protected) = (args.resources.memory_limit(), existing.filter(|_| !args.overwrite));
    let read = |path| saved::merge(&[path], memory).with_context(|| refusal(path)).map(|old| (path, old));
    if !args.merge.is_empty() {
        let sum = saved::merge(&args.merge, memory)?;
        if let Some((path, old)) = protected.map(read).transpose()? {
            ensure!(includes(&sum, &sum.ranges().collect::<Vec<_>>(), &old), refusal(path));
        }
        return args.deliver(&sum, output).map(|()| ExitCode::SUCCESS);
    }
    let earlier = protected.map(read).transpose()?;
    signals::defer();
    let (mut census, plan) = args.start(earlier)?;
    let before = census.soups();
    let stop = match args.search(&mut census, &plan, is_kept) {
        Ok(()) => None,
        Err(error) if Status::of(&error) == Status::Error && census.soups() == before => return Err(error),
        Err(error) => Some(error),
    };
    let done = census.soups() - before;
    let spared = existing.filter(|_| done == 0);
    let delivered = args.deliver(&census, output.filter(|_| spared.is_none()));
    if let Some(path) = spared {
        report::note(format_args!("No soup was run, so {} is left as it was.", path.display()));
    }
    let Some(stop) = stop else { return delivered.map(|()| ExitCode::SUCCESS) };
    let failed = delivered.err().map_or(Status::Done, |error| report::error(&error));
    let (status, out_of_memory) = (Status::of(&stop), report::is_out_of_memory(&stop));
    if status == Status::Error || out_of_memory {
        report::error(&stop);
    } else {
        report::note(format_args!("stopped after {}: {stop}", text::counted(done, "soup")));
    }
    let gaps = plan.gaps(&census);
    if !gaps.is_empty() && status != Status::Error {
        report::note(if out_of_memory { "To go on, give this a larger --memory:" } else { "To go on:" });
        let replaces = spared.is_some() && args.overwrite;
        let (output, ranges) = match args.output.as_ref().filter(|_| is_kept && failed == Status::Done) {
            Some(path) if replaces => (format!(" --overwrite -o {}", quoting::path(path)), gaps),
            Some(path) => (format!(" --resume -o {}", quoting::path(path)), vec![plan.numbers]),
            None => (String::new(), gaps),
        };
        for numbers in ranges {
            report::note(format_args!("  {}", args.next_command(&census, &plan.prefix, numbers, &output)));
        }
    }
    Ok(if failed == Status::Done { status } else { failed }.into())
}

/// Whether `new` would have all the soups of `old`, run in the same way, if it had these `ranges`.
fn includes(new: &SoupCensus, ranges: &[(&str, Range<u64>)], old: &SoupCensus) -> bool {
    let has = |(prefix, soups): (&str, Range<u64>)| {
        ranges.iter().any(|new| new.0 == prefix && new.1.start <= soups.start && soups.end <= new.1.end)
    };
    let [new_way, old_way] = [new, old].map(|census| (census.rule(), census.symmetry(), census.limit()));
    new_way == old_way && old.ranges().all(has)
}

fn refusal(path: &Path) -> String {
    let advice = "add to it with --resume or by merging it too, or replace it with --overwrite";
    format!("{} would lose what it holds ({advice})", path.display())
}

impl Args {
    /// The census to add to, and the soups to run.
    ///
    /// Without `--resume` the flags must ask for all the soups of the `earlier` census in the output. Those are not
    /// run again, so that a search which is stopped has them too.
    fn start(&self, earlier: Option<(&Path, SoupCensus)>) -> Result<(SoupCensus, Plan)> {
        let resumed = earlier.as_ref().map(|(_, census)| census).filter(|_| self.resume);
        let rule = self.rule.as_ref().or(resumed.map(SoupCensus::rule)).cloned().unwrap_or_default();
        let symmetry = self.symmetry.or(resumed.map(SoupCensus::symmetry)).unwrap_or_default();
        let mut census = match self.limit.or(resumed.and_then(SoupCensus::limit)) {
            Some(limit) => SoupCensus::with_limit(rule, symmetry, limit),
            None => SoupCensus::new(rule, symmetry),
        };
        let plan = self.plan(resumed.unwrap_or(&census))?;
        if let Some((path, earlier)) = earlier {
            let planned = [(&*plan.prefix, plan.numbers.clone())];
            ensure!(self.resume || includes(&census, &planned, &earlier), refusal(path));
            census.merge(earlier).with_context(|| format!("the flags do not fit {}", path.display()))?;
        }
        if self.prefix.is_none() && census.soups() == 0 {
            report::note(format_args!("prefix {}", plan.prefix));
        }
        Ok((census, plan))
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
            (None, None) => plan.gaps(census).first().and_then(|gap| gap.start.checked_add(DEFAULT_SOUPS)),
            (None, Some(_)) => Some(u64::MAX),
        };
        plan.numbers.end =
            end.ok_or_else(|| Status::Usage.because("the soups' numbers must stay below 2^64"))?;
        Ok(plan)
    }

    fn search(&self, census: &mut SoupCensus, plan: &Plan, is_kept: bool) -> Result<()> {
        let watch =
            Watch::new(watch::Options { time_limit: self.time_limit, quiet: true, ..Default::default() });
        watch.start(&Count::default(), &Count::default());
        let (gaps, before) = (plan.gaps(census), census.soups());
        let (wanted, started): (u64, _) = (gaps.iter().map(|gap| gap.end - gap.start).sum(), Instant::now());
        let (mut drawn, mut saved) = (started, started);
        let mut observer = |census: &SoupCensus| {
            if drawn.elapsed() >= watch::REDRAW {
                drawn = Instant::now();
                let (done, elapsed) = (census.soups() - before, started.elapsed());
                let of_time = self.time_limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
                bar::show(Some(of_time.max(done as f64 / wanted as f64)), &speed(done, elapsed));
            }
            if let Some(path) = self.output.as_ref().filter(|_| is_kept && saved.elapsed() >= BETWEEN_SAVES) {
                // The disk may have room again by the next time, so the search goes on.
                let written = File::create(path).and_then(|file| saved::write(census, file));
                written.unwrap_or_else(|error| report::warning(report::describe(&error)));
                saved = Instant::now();
            }
            watch.check(&Count::default()).map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        let builder = watch.attach(self.resources.builder());
        let outcome = gaps
            .into_iter()
            .try_for_each(|gap| census.search_with(&plan.prefix, gap, builder.clone(), &mut observer));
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

    /// Prints the census, and saves it in `output`. If saving fails it is printed in full.
    fn deliver(&self, census: &SoupCensus, output: Option<File>) -> Result<()> {
        let saving = output.map_or(Ok(()), |file| saved::write(census, file));
        if self.output.as_deref().is_some_and(file::is_standard_output) {
            return saving;
        }
        let text = if self.json || saving.is_err() { format!("{census}\n") } else { text::report(census) };
        saving.and(output::print(text))
    }

    /// The command that runs the soups with these `numbers`, and has the flags `output`.
    fn next_command(&self, census: &SoupCensus, prefix: &str, numbers: Range<u64>, output: &str) -> String {
        let is_open = numbers.end == u64::MAX && self.time_limit.is_some();
        let flags = [
            ("--first", Some(numbers.start.to_string())),
            ("--soups", (!is_open).then(|| (numbers.end - numbers.start).to_string())),
            ("--limit", census.limit().map(|limit| limit.to_string())),
            ("--threads", self.resources.threads.map(|threads| threads.to_string())),
            ("--memory", self.resources.memory.map(units::exact_bytes)),
            ("--time-limit", self.time_limit.map(|limit| format!("{}s", limit.as_secs_f64()))),
        ];
        let mut command = format!("sparselife search {}", text::soup_flags(census, "--prefix", prefix));
        command.extend(flags.into_iter().filter_map(|(flag, value)| Some(format!(" {flag} {}", value?))));
        command + output + if self.json { " --json" } else { "" }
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
