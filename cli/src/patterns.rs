//! `sparselife patterns`: the list of built-in patterns.

use std::process::ExitCode;

use sparselife::Pattern;

use super::output;

const EXAMPLES: &str = "\
Examples:
  sparselife patterns
  sparselife run pulsar -n 0    Draw one of them";

/// List the built-in patterns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let width = Pattern::all().iter().map(|pattern| pattern.name().len()).max().unwrap_or(0);
    let line = |pattern: &Pattern| format!("{:width$}  {}\n", pattern.name(), pattern.description());
    output::print(Pattern::all().iter().map(line).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
