//! `sparselife soup`: a rectangle of random cells, or one of Catagolue's soups.

use std::{
    hash::{BuildHasher, RandomState},
    process::ExitCode,
};

use anyhow::{Context, Result};
use sparselife::{Count, Edges, Format, Rule, SoupSymmetry};

use super::{input, output, quoting, report};

const EXAMPLES: &str = "\
Examples:
  sparselife soup 1024x1024 --seed 7 -o soup.rle
  sparselife soup 64x32 --density 0.3 --edges wrap | sparselife run - -n 100
  sparselife soup --id k_example7 --symmetry D8_1 | sparselife analyze -";

/// Make a random pattern
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("rule", |rule| rule.help("The rule, as in B36/S23 or B3/S23:T64,64 [default: B3/S23]")))]
#[command(mut_arg("edges", |edges| edges.help("Put the soup on a grid of its own size, with these edges")))]
pub struct Args {
    /// Width and height, as in 1024x768; one number gives a square
    #[arg(value_parser = size, required_unless_present = "id")]
    size: Option<(u64, u64)>,

    /// Make the soup with this id, as `search` and Catagolue name it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["size", "seed", "density"])]
    id: Option<String>,

    #[arg(long, value_name = "NAME", conflicts_with = "size", help = input::SYMMETRY_HELP)]
    symmetry: Option<SoupSymmetry>,

    /// A seed always gives the same cells [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The chance that a cell is alive, from 0 to 1
    #[arg(long, default_value = "0.5", value_parser = density, allow_negative_numbers = true)]
    density: f64,

    #[command(flatten)]
    output: output::Options,

    #[command(flatten)]
    input: input::Options,
}

fn size(text: &str) -> Result<(u64, u64), &'static str> {
    let side = |text: &str| text.parse::<Count>().ok()?.to_u64().filter(|&side| side > 0);
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    side(width).zip(side(height)).ok_or("write a width and a height above zero, such as 1024x768")
}

fn density(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|density| (0.0..=1.0).contains(density)).ok_or("write a number from 0 to 1")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let output = args.output.open()?;
    let as_board = output.format.is_some_and(output::is_board);
    let builder = |size| rule(&args, size, as_board).map(|rule| args.input.builder().rule(rule));
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let (mut soup, flags) = match (&args.id, args.size) {
        (Some(id), _) => {
            let symmetry = args.symmetry.unwrap_or_default();
            let cells = symmetry.soup_in(&args.input.rule.clone().unwrap_or_default(), id);
            let soup = builder(symmetry.size())?.build_from(cells)?;
            (soup, format!("--id {} --symmetry {symmetry}", quoting::word(id)))
        }
        (None, size) => {
            let ((width, height), density) = (size.context("a size or --id is needed")?, args.density);
            let soup = builder((width, height))?.soup(width, height, density, seed)?;
            (soup, format!("{width}x{height} --seed {seed} --density {density}"))
        }
    };
    if !as_board && output.format != Some(Format::Life106) {
        soup.set_comments([format!("sparselife soup {flags}")]);
    }
    output.save(&soup)?;
    if args.seed.is_none() && args.id.is_none() {
        report::note(format_args!("seed {seed}"));
    }
    output::abandon(soup);
    Ok(ExitCode::SUCCESS)
}

/// The rule with its grid. A soup that is saved as a board has one, so that it keeps any dead margin.
fn rule(args: &Args, (width, height): (u64, u64), as_board: bool) -> sparselife::Result<Rule> {
    let rule = args.input.rule.clone().unwrap_or_default();
    // An unbounded axis spans more than a `u64` holds, and is written as 0.
    let side = |cells: u128| u64::try_from(cells).unwrap_or(0);
    match (rule.area(), args.input.edges) {
        (Some(grid), Some(edges)) => rule.with_grid(side(grid.width()), side(grid.height()), edges),
        (None, Some(edges)) => rule.with_grid(width, height, edges),
        (None, None) if as_board => rule.with_grid(width, height, Edges::Dead),
        (_, None) => Ok(rule),
    }
}
