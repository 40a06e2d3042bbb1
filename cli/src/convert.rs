//! `sparselife convert`: the same pattern in another format, cropped, turned or moved.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;
use sparselife::{Cell, Engine, Format, Rect, Symmetry};

use super::{input, output, report, units};

const EXAMPLES: &str = "\
Examples:
  sparselife convert gun.rle -o gun.mc.gz
  sparselife convert glider --to plaintext
  sparselife convert far.mc --crop 0,0,100,100 --rotate cw -o corner.rle";

const ROTATIONS: [Symmetry; 3] =
    [Symmetry::RotateClockwise, Symmetry::RotateCounterClockwise, Symmetry::Rotate180];

const FLIPS: [Symmetry; 4] =
    [Symmetry::FlipLeftRight, Symmetry::FlipTopBottom, Symmetry::FlipDiagonal, Symmetry::FlipAntiDiagonal];

/// Save a pattern in another format, and crop, turn or move it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = input::PATTERN_HELP)]
    pattern: PathBuf,

    #[command(flatten)]
    output: output::Options,

    /// Keep only the cells of this rectangle, before any turn or move
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = units::rectangle)]
    crop: Option<Rect>,

    /// Turn a quarter clockwise or counter-clockwise, or a half; the top left corner stays where it is
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = input::named(&ROTATIONS, Symmetry::name))]
    rotate: Option<Symmetry>,

    /// Mirror, after any --rotate
    #[arg(long, value_name = "MIRROR", ignore_case = true, value_parser = input::named(&FLIPS, Symmetry::name))]
    flip: Option<Symmetry>,

    /// Move to the right and down, after any --rotate and --flip, as in 10,-3
    #[arg(long = "move", value_name = "DX,DY", allow_hyphen_values = true, value_parser = units::offset)]
    offset: Option<Cell>,

    #[command(flatten)]
    input: input::Options,
}

pub fn run(mut args: Args) -> anyhow::Result<ExitCode> {
    let output = args.output.open()?;
    // Macrocell is written from a tree, so cells that were read into tiles would be held twice.
    if output.format == Some(Format::Macrocell) {
        args.input.resources.engine.get_or_insert(Engine::HashLife);
    }
    let mut universe = args.input.load(&args.pattern)?;
    output.check(&universe)?;
    if let Some(area) = args.crop {
        universe = universe.cropped(area).context("cannot crop the pattern")?;
    }
    for symmetry in args.rotate.into_iter().chain(args.flip) {
        let old = universe.rule().clone();
        universe = universe.reoriented(symmetry).context("cannot turn the pattern")?;
        if !old.has_symmetry(symmetry) {
            let new = universe.rule();
            report::warning(format_args!(
                "{old} is not symmetric that way, so the rule is turned too, to {new}"
            ));
        }
    }
    if let Some((dx, dy)) = args.offset {
        universe = universe.translated(dx, dy).context("cannot move the pattern")?;
    }
    output.save(&universe)?;
    output::abandon(universe);
    Ok(ExitCode::SUCCESS)
}
