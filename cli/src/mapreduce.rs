//! `sparselife mapreduce`: the library's four filters on standard input and output.

use std::{
    fs,
    io::{self, Seek},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use sparselife::{Count, Format, mapreduce};

use super::{input, output, report};

const EXAMPLE: &str = "\
Example:
  sparselife mapreduce split board.rle --block 2048 |
    sparselife mapreduce map -n 64 | LC_ALL=C sort | sparselife mapreduce reduce -n 64 |
    sparselife mapreduce join -o later.rle

Repeat the middle line for more rounds.";

/// Run a board that is larger than memory, with sort, Hadoop or Spark
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(subcommand)]
    filter: Filter,
}

#[derive(clap::Subcommand)]
enum Filter {
    /// Cut a pattern into blocks, and print a record for each one with live cells
    #[command(after_help = EXAMPLE, mut_args(hide_engine))]
    Split {
        #[arg(help = input::PATTERN_HELP)]
        pattern: PathBuf,

        /// The side of a block, up to 65536
        #[arg(long, value_name = "B", default_value = "2048", value_parser = positive)]
        block: u32,

        #[command(flatten)]
        input: input::Options,
    },

    /// Send each block to itself, and its rims to its neighbours
    #[command(after_help = EXAMPLE)]
    Map(Round),

    /// Advance each block inside its halo; the input is that of map, sorted
    #[command(after_help = EXAMPLE)]
    Reduce {
        #[command(flatten)]
        round: Round,

        #[command(flatten)]
        resources: input::Resources,
    },

    /// Put sorted blocks together as a pattern
    #[command(after_help = EXAMPLE, mut_args(hide_engine))]
    Join {
        #[command(flatten)]
        output: output::Options,

        #[command(flatten)]
        resources: input::Resources,
    },
}

#[derive(clap::Args)]
struct Round {
    /// The generations in this round: at most the side of a block, and the same for map and reduce
    #[arg(short = 'n', long, value_name = "K", value_parser = positive)]
    generations: u32,
}

/// `split` and `join` advance nothing, so their help leaves out --engine and --threads, which they accept and ignore.
fn hide_engine(flag: clap::Arg) -> clap::Arg {
    let is_idle = ["engine", "threads"].contains(&flag.get_id().as_str());
    flag.hide(is_idle)
}

fn positive(text: &str) -> Result<u32> {
    let number = text.parse::<Count>()?.to_u64().and_then(|number| u32::try_from(number).ok());
    ensure!(number != Some(0), "write 1 or more");
    number.context("this is too large for any block")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (stdin, stdout) = (io::stdin(), io::stdout());
    match args.filter {
        Filter::Split { pattern, block, input } => {
            let warnings = mapreduce::split(input::open(&pattern)?, stdout, block, input.builder());
            input::warn(&pattern, &warnings.with_context(|| format!("split: {}", input::name(&pattern)))?);
        }
        Filter::Map(round) => mapreduce::map(stdin, stdout, round.generations).context("map")?,
        Filter::Reduce { round, resources } => {
            mapreduce::reduce(stdin, stdout, round.generations, resources.builder()).context("reduce")?;
        }
        Filter::Join { output, resources } => {
            let output::Output { mut file, format } = output.open()?;
            let format = format.unwrap_or(Format::Rle);
            let losses =
                mapreduce::join(spool(stdin)?, &mut file, format, resources.builder()).context("join")?;
            file.commit()?;
            output::loss_warning(format, &losses).into_iter().for_each(report::warning);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A copy of `input` that can be read twice. Its file has no name, so nothing is left behind.
fn spool(mut input: impl io::Read) -> Result<fs::File> {
    let folder = std::env::temp_dir();
    let mut copy = || {
        let mut file = tempfile::tempfile_in(&folder)?;
        io::copy(&mut input, &mut file)?;
        file.rewind().map(|()| file)
    };
    copy().with_context(|| {
        format!("join: cannot copy the records to the temporary folder {}", folder.display())
    })
}
