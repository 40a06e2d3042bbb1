//! `sparselife run`: advance a pattern, then describe or save the result.

mod drawing;
mod resume;
mod saved;
mod series;
mod summary;

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use saved::Saved;
use series::Series;
use sparselife::{Count, PatternKind, Rect, Universe};

use super::{
    file, input, output,
    report::{self, Status},
    units,
    watch::{self, FirstGeneration, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife run acorn -n 5206
  sparselife run r-pentomino --until stable -o ash.rle
  sparselife run gosper-gun -n 2^40 -o far.mc --time-limit 10m
  sparselife run glider -n 4 --every 1 --show
  sparselife run r-pentomino -n 1200 --every 10 --plot population.svg
  sparselife run '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' -o -";

/// Advance a pattern, and describe or save the result
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = input::PATTERN_HELP)]
    pattern: PathBuf,

    /// Advance by COUNT generations, as in 1000, 1e9 or 2^100 [default: 1]
    #[arg(short = 'n', long, value_name = "COUNT", allow_negative_numbers = true)]
    generations: Option<Count>,

    /// Advance to this generation, or with `stable` to the one at which the pattern settles or begins its cycle
    #[arg(long, value_name = "GENERATION", conflicts_with = "generations", allow_negative_numbers = true)]
    #[arg(value_parser = until)]
    until: Option<Until>,

    #[command(flatten)]
    output: output::Options,

    /// Print the summary as JSON; with --every, one object a line
    #[arg(long)]
    json: bool,

    /// Print a CSV row of generation and population every COUNT generations
    #[arg(long, value_name = "COUNT", value_parser = interval, allow_negative_numbers = true)]
    #[arg(default_value_if("show", "true", "1"))]
    every: Option<Count>,

    /// Print a drawing in place of each row of --every, which is then 1 by default
    #[arg(long, conflicts_with = "json")]
    show: bool,

    /// The cells that --show draws, from the top-left one [default: one window that holds every drawing]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", requires = "show", value_parser = drawing::window, allow_hyphen_values = true)]
    window: Option<Rect>,

    /// Also draw the rows of --every as an SVG plot
    #[arg(long, value_name = "FILE", requires = "every")]
    plot: Option<PathBuf>,

    /// Stop after this long, as in 30s or 2h, and save the state reached
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    /// Say which engine is chosen, and why
    #[arg(short, long)]
    verbose: bool,

    #[command(flatten)]
    input: input::Options,
}

#[derive(Clone)]
enum Until {
    Generation(Count),
    Stable,
}

fn until(text: &str) -> Result<Until> {
    match text.parse() {
        Ok(generation) => Ok(Until::Generation(generation)),
        Err(_) if text.trim().eq_ignore_ascii_case("stable") => Ok(Until::Stable),
        Err(error) => bail!("{error}, or the word stable"),
    }
}

fn interval(text: &str) -> Result<Count> {
    Some(text.parse()?).filter(|count: &Count| *count != 0).ok_or_else(|| anyhow::anyhow!("write 1 or more"))
}

impl Args {
    fn prints_pattern(&self) -> bool {
        self.output.is_given() && file::is_standard_output(self.output.path())
    }

    /// Refuses flags that would mix two things in one output.
    fn check(&self) -> Result<()> {
        let plot = self.plot.as_deref();
        let clash = if self.prints_pattern() && self.json {
            "--json prints a summary, but standard output holds the pattern alone; a JSON board is --to json"
        } else if self.prints_pattern() && self.show {
            "--show prints drawings, but standard output holds the pattern alone; save it with -o FILE"
        } else if self.prints_pattern() && self.every.is_some() {
            "--every prints rows, but standard output holds the pattern alone; save it with -o FILE"
        } else if plot.is_some_and(|plot| file::is_standard_output(plot) || plot == self.output.path()) {
            "--plot needs a file of its own"
        } else if plot.and_then(|plot| plot.extension()).is_some_and(|end| !end.eq_ignore_ascii_case("svg")) {
            "--plot draws SVG: give it a name that ends in .svg"
        } else {
            return Ok(());
        };
        Err(Status::Usage.because(clash))
    }

    /// The generation that `universe` is to reach.
    fn goal(&self, universe: &Universe, watch: &Watch) -> Result<Count> {
        let (start, name) = (universe.generation(), input::name(&self.pattern));
        match &self.until {
            Some(Until::Generation(goal)) if *goal < start => {
                bail!("{name} is already at generation {start}, past --until {goal}")
            }
            Some(Until::Generation(goal)) => Ok(goal.clone()),
            Some(Until::Stable) => Ok(&start + &lifespan(universe, watch).context(name)?.into()),
            None => Ok(&start + self.generations.as_ref().unwrap_or(&1.into())),
        }
    }
}

/// The generations until `universe` has settled or begun its cycle.
fn lifespan(universe: &Universe, watch: &Watch) -> Result<u64> {
    let analysis = universe
        .analyze()
        .map_err(|error| watch.explain(error))
        .context("stopped while finding its lifespan")?;
    match (analysis.kind(), analysis.lifespan()) {
        (_, Some(lifespan)) => Ok(lifespan),
        (PatternKind::StillLife | PatternKind::Oscillator | PatternKind::Spaceship, _) => Ok(0),
        (PatternKind::Gun | PatternKind::LinearGrowth, _) => {
            bail!("it grows for ever, and is never stable: {analysis}")
        }
        _ => {
            bail!("it is not known to become stable: {analysis}; `sparselife analyze --limit` looks further")
        }
    }
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    args.check()?;
    let output = args.output.is_given().then(|| args.output.open()).transpose()?;
    let mut series = args.every.as_ref().map(|every| Series::open(every, &args)).transpose()?;
    // Rows on the terminal show the progress themselves, and a bar would be drawn through them.
    let quiet = series.is_some() && io::stdout().is_terminal();
    let first_generation = match output.is_some() {
        true if resume::is_resumed(&args) => FirstGeneration::Awaited,
        true => FirstGeneration::AwaitedOnceRead,
        false => FirstGeneration::AwaitedBriefly,
    };
    let Args { time_limit, verbose, .. } = args;
    let watch = Watch::new(watch::Options { time_limit, first_generation, verbose, quiet });
    let mut universe = input::load_watched(args.input.builder(), &args.pattern, &watch)?;
    output.iter().try_for_each(|output| output.check(&universe))?;
    let start = universe.generation();
    let goal = args.goal(&universe, &watch)?;

    watch.start(&start, &goal);
    let outcome = match &mut series {
        Some(series) => series.run(&mut universe, &goal, &watch),
        None => universe.advance_to(&goal).map_err(|error| watch.explain(error)),
    };
    watch.finish();
    // A time limit or a signal that came during the save would lose the whole run.
    universe.remove_monitor();
    let stop = outcome.err().filter(|error| !report::is_closed_pipe(error));
    let has_moved = universe.generation() > start;
    let mut status = match stop {
        // A run that failed outright has nothing to keep, and must not replace the output with its input.
        Some(error) if !has_moved && matches!(Status::of(&error), Status::Error | Status::Usage) => {
            return Err(error);
        }
        Some(ref error) => report_stop(error, &universe),
        None => Status::Done,
    };

    // A run that was stopped before its first generation replaces no file, unless that is the one it resumes.
    let is_spared = |path: &Path| stop.is_some() && !has_moved && path.is_file();
    let spares_output = is_spared(args.output.path()) && !resume::is_resumed(&args);
    let (output, spares_plot) = (
        output.filter(|output| !spares_output || !output.file.is_ordinary()),
        args.plot.as_deref().is_some_and(is_spared),
    );

    // A macrocell file is written from a tree, which is made in the memory that tiles need only for stepping.
    if universe.engine() == sparselife::Engine::Tiled {
        universe.shrink_to_fit();
    }
    // Each of the steps below happens whatever became of the one before, and the worst status stands.
    let saved = output.map(|output| Saved::new(output, &universe, has_moved, stop.is_some()));
    if let Some(error) = saved.as_ref().and_then(|saved| saved.error.as_ref()) {
        status = status.max(report::error(error));
    }
    args.window = series.as_ref().and_then(Series::window);
    let advice = stop.map(|error| resume::advice(&args, saved.as_ref(), &goal, &error)).unwrap_or_default();
    let described = match series {
        Some(_) if spares_plot => Ok(()),
        Some(series) => series.finish(&input::name(&args.pattern)),
        None if args.prints_pattern() => Ok(()),
        None => {
            let summarize =
                || if args.json { Ok(summary::json(&universe)) } else { summary::text(&universe) };
            watch.or_exit("counting the cells", &advice, summarize).and_then(output::print)
        }
    };
    if let Err(error) = described {
        status = status.max(report::error(&error));
    }
    advice.iter().for_each(report::note);
    output::abandon(universe);
    Ok(status.into())
}

/// Says why the run ended early, and returns the status for that.
fn report_stop(error: &anyhow::Error, universe: &Universe) -> Status {
    let status = Status::of(error);
    let label = if status == Status::Error { "error: " } else { "" };
    let (generation, cause) = (universe.generation(), report::describe(error));
    report::note(format_args!("{label}stopped at generation {generation}: {cause}"));
    status
}
