//! `sparselife view`.

use std::process::ExitCode;

/// Watch and edit a pattern in the terminal
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("`view` is not built yet")
}
