//! `sparselife combine`: one pattern made of two.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Context, Result};
use sparselife::{Cell, Combine};

use super::{input, output, report, units};

const EXAMPLES: &str = "\
Examples:
  sparselife combine gosper-gun gosper-gun --at 0,40 -o two-guns.rle
  sparselife combine before.mc after.mc --op xor -o changes.mc";

/// Lay one pattern over another, or find their differences
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "A", help = input::PATTERN_HELP)]
    first: PathBuf,

    /// The second pattern; the rule, the generation and the comments are those of the first
    #[arg(value_name = "B")]
    second: PathBuf,

    /// Keep the cells of either, of both, of exactly one, or of A alone
    #[arg(long, default_value = "or", ignore_case = true, value_parser = input::named(Combine::ALL, Combine::name))]
    op: Combine,

    /// Move B to the right and down first, as in 10,-3
    #[arg(long, value_name = "DX,DY", allow_hyphen_values = true, value_parser = units::offset)]
    at: Option<Cell>,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(args: Args) -> Result<ExitCode> {
    input::check_standard_input([&args.first, &args.second])?;
    let output = args.output.open()?;
    let first = args.input.load(&args.first)?;
    let (limit, name) = (args.input.resources.memory_limit(), input::name(&args.second));
    let builder = args.input.builder().memory_limit(limit.saturating_sub(first.memory()));
    let mut second =
        input::load(builder, &args.second).map_err(|error| match report::is_out_of_memory(&error) {
            true => error.context("the second pattern gets what the first leaves of --memory"),
            false => error,
        })?;
    output.check(&first).and(output.check(&second))?;
    if let Some((dx, dy)) = args.at {
        second = second.translated(dx, dy).with_context(|| format!("cannot move {name}"))?;
    }
    let combined = first.combined(&second, args.op)?;
    if second.rule() != combined.rule() {
        report::warning(format_args!(
            "{name} has the rule {}, but the result has {}",
            second.rule(),
            combined.rule()
        ));
    }
    drop((first, second));
    output.save(&combined)?;
    output::abandon(combined);
    Ok(ExitCode::SUCCESS)
}
