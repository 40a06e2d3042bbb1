//! `sparselife find`: where a small pattern occurs in a large one.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use sparselife::{ErrorKind, Match};

use super::{file::cannot_write, input, output, units};

const EXAMPLES: &str = "\
A match has the needle's cells alive and their neighbours dead, in any orientation and any phase.

Examples:
  sparselife find eater machine.rle
  sparselife run gosper-gun -n 1e12 --to macrocell | sparselife find glider - --count";

/// List or count the copies of a small pattern in a large one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to look for, given as PATTERN is; it runs under the rule of PATTERN
    needle: PathBuf,

    #[arg(help = input::PATTERN_HELP)]
    pattern: PathBuf,

    /// Print only the number of matches, which works for far more than can be listed
    #[arg(long)]
    count: bool,

    /// Print one JSON object, with the count and the matches
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    input::check_standard_input([&args.needle, &args.pattern])?;
    let needle = input::load(args.input.resources.builder(), &args.needle)?;
    let needle = needle.to_cell_set().with_context(|| input::name(&args.needle))?;
    let haystack = args.input.load(&args.pattern)?;
    if args.count {
        let count = haystack.count_matches(&needle)?;
        output::print(if args.json { format!("{{\"count\":{count}}}\n") } else { format!("{count}\n") })?;
    } else {
        let matches = haystack.find(&needle).map_err(|error| match error.kind() {
            ErrorKind::MemoryLimit | ErrorKind::OutOfRange => {
                anyhow::Error::from(error).context("cannot list the matches (try --count)")
            }
            _ => error.into(),
        })?;
        let mut out = BufWriter::new(io::stdout().lock());
        let written =
            if args.json { write_json(&mut out, &matches) } else { write_lines(&mut out, &matches) };
        written.and_then(|()| out.flush()).with_context(|| cannot_write(Path::new("-")))?;
    }
    output::abandon(haystack);
    Ok(ExitCode::SUCCESS)
}

/// A line for each match. It starts with the box, as `--crop` and `--window` take it.
fn write_lines(out: &mut impl Write, matches: &[Match]) -> io::Result<()> {
    matches.iter().try_for_each(|found| {
        let area = units::exact_rectangle(found.bounds());
        writeln!(out, "{area} {} phase {}", found.symmetry(), found.phase())
    })
}

fn write_json(out: &mut impl Write, matches: &[Match]) -> io::Result<()> {
    write!(out, r#"{{"count":{},"matches":["#, matches.len())?;
    for (index, found) in matches.iter().enumerate() {
        let (comma, (x, y), area) = (if index == 0 { "" } else { "," }, found.position(), found.bounds());
        let (width, height, orientation, phase) =
            (area.width(), area.height(), found.symmetry(), found.phase());
        write!(out, r#"{comma}{{"x":{x},"y":{y},"width":{width},"height":{height},"#)?;
        write!(out, r#""orientation":"{orientation}","phase":{phase}}}"#)?;
    }
    writeln!(out, "]}}")
}
