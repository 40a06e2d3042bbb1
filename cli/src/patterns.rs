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

/// Lists each pattern with its description. Those that share one follow in columns.
pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    let (mut described, mut others) = (String::new(), String::new());
    for group in Pattern::all().chunk_by(|a, b| a.description() == b.description()) {
        if let [only] = group {
            described += &format!("{:16}{}\n", only.name(), only.description());
            continue;
        }
        others += &format!("\nEach of these is {}:\n", group[0].description().to_lowercase());
        for row in group.chunks(3) {
            let names: String = row.iter().map(|pattern| format!("  {:22}", pattern.name())).collect();
            others += &format!("{}\n", names.trim_end());
        }
    }
    output::print(described + &others)?;
    Ok(ExitCode::SUCCESS)
}
