//! `sparselife analyze`.

use std::process::ExitCode;

/// Say what a pattern is
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("`analyze` is not built yet")
}
