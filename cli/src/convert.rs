//! `sparselife convert`: the same pattern in another format.

use std::{path::PathBuf, process::ExitCode};

use sparselife::{Engine, Format};

use super::{input, output, room::Room, transform};

const EXAMPLES: &str = "\
Examples:
  sparselife convert gun.rle -o gun.mc.gz
  sparselife convert glider --to plaintext
  sparselife convert far.mc --crop 0,0,100,100 --rotate cw -o corner.rle";

/// Save a pattern in another format, and crop, turn or move it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = input::PATTERN_HELP)]
    pattern: PathBuf,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    transform: transform::Options,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    let output = args.output.open()?;
    // Macrocell is written from a tree, so cells that were read into tiles would be held twice.
    if output.format == Some(Format::Macrocell) {
        args.input.resources.engine.get_or_insert(Engine::HashLife);
    }
    let room = Room::new(args.input.resources.memory_limit());
    let universe = args.input.load(&args.pattern)?;
    output.check(&universe)?;
    let universe = args.transform.apply(universe, room)?;
    output.save(&universe)?;
    output::abandon(universe);
    Ok(ExitCode::SUCCESS)
}
