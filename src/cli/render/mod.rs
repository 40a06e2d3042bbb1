//! `sparselife render`.

use std::process::ExitCode;

/// Draw a pattern as a picture or an animation
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("`render` is not built yet")
}
