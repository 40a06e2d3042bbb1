//! `sparselife render`: a generation as a PNG, or many as a GIF.

// Shared with the viewer. A module imports only from those above it.
pub mod region;

pub mod camera;
pub mod subject;

mod animation;
mod framing;
mod paint;

mod encode;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use sparselife::{Count, Universe};

use self::{
    animation::Animation,
    camera::Camera,
    encode::Gif,
    framing::Framing,
    paint::{Painter, Theme},
};
use super::{
    file::{self, File},
    input, output,
    report::{self, Status},
    units,
    watch::Watch,
};

const EXAMPLES: &str = "\
Examples:
  sparselife render acorn -n 5206 -o acorn.png
  sparselife render gosper-gun --frames 30 -o gun.gif
  sparselife render glider --theme dark -o glider.gif
  sparselife render big.mc --window -500,-500,1000,1000 --size 2000 -o part.png";

// The longest side of a picture whose size no flag sets.
const PNG_SIDE: usize = 1200;
const GIF_SIDE: usize = 800;

/// Draw a pattern as a PNG picture or a GIF animation
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(help = input::PATTERN_HELP)]
    pattern: PathBuf,

    /// The .png or .gif file to write, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Write this format whatever the extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Kind>,

    /// Advance by this many generations first, as in 1000, 1e9 or 2^100 [default: 0]
    #[arg(short = 'n', long, value_name = "COUNT", allow_negative_numbers = true)]
    generations: Option<Count>,

    /// Advance to this generation first
    #[arg(long, value_name = "GENERATION", conflicts_with = "generations", allow_negative_numbers = true)]
    until: Option<Count>,

    #[command(flatten)]
    framing: Framing,

    /// Dark cells on white, or bright cells on near black
    #[arg(long, ignore_case = true, default_value = "light")]
    theme: Theme,

    /// Draw no lines between large cells
    #[arg(long)]
    no_grid: bool,

    #[command(flatten)]
    input: input::Options,

    #[command(flatten)]
    animation: animation::Options,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    Png,
    Gif,
}

impl Args {
    fn kind(&self, file: &File) -> Result<Kind> {
        let extension = self.output.extension().map(|text| text.to_string_lossy());
        let named = self.to.or_else(|| clap::ValueEnum::from_str(&extension?, true).ok());
        let complaint = match (named, self.animation.is_given()) {
            (Some(Kind::Png), true) => {
                "a PNG is one picture: --frames, --step, --fps and --follow need a .gif"
            }
            (Some(kind), _) => return Ok(kind),
            (None, _) if file.is_ordinary() => "end the name in .png or .gif, or add --to FORMAT",
            (None, animated) => return Ok(if animated { Kind::Gif } else { Kind::Png }),
        };
        Err(Status::Usage.because(format!("{}: {complaint}", self.output.display())))
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    refuse_terminal(&args.output)?;
    let mut file = File::create(&args.output)?;
    let kind = args.kind(&file)?;
    let watch = Watch::new(Default::default());
    let mut universe = input::load(watch.attach(args.input.builder()), &args.pattern)?;

    let start = universe.generation();
    let first = args.until.clone().unwrap_or_else(|| &start + &args.generations.clone().unwrap_or_default());
    watch.start(&start, &first);
    universe.advance_to(&first).map_err(|error| watch.explain(error))?;
    let (camera, shown) = match kind {
        Kind::Png => (picture(&args, &universe, &mut file)?, format!("generation {first}")),
        Kind::Gif => {
            let animation = Animation::plan(&args.animation, &universe, &watch)?;
            let camera = film(&args, &animation, &mut universe, &mut file)?;
            let shown = match animation.frames() {
                1 => format!("1 frame, generation {first}"),
                frames => format!("{frames} frames, generations {first} to {}", universe.generation()),
            };
            (camera, shown)
        }
    };
    watch.check(&universe.generation())?;
    watch.finish();

    let ordinary = file.is_ordinary();
    file.commit()?;
    if ordinary {
        report::note(format_args!("Wrote {}: {shown}, {}", args.output.display(), describe(&camera)));
    }
    output::abandon(universe);
    Ok(ExitCode::SUCCESS)
}

fn refuse_terminal(output: &Path) -> Result<()> {
    if file::is_standard_output(output) && io::stdout().is_terminal() {
        let complaint = "a picture cannot be printed on a terminal: name a file, or try `sparselife view`";
        return Err(Status::Usage.because(complaint));
    }
    Ok(())
}

fn picture(args: &Args, universe: &Universe, file: &mut File) -> Result<Camera> {
    let live = if args.framing.window.is_some() { None } else { animation::live_cells(universe)? };
    let camera = args.framing.camera(live, region::board(universe), PNG_SIDE)?;
    let image = Painter::new(!args.no_grid).paint(universe, &camera)?;
    file.write_all(&encode::png(&image, args.theme)?).with_context(|| file::cannot_write(&args.output))?;
    Ok(camera)
}

fn film(args: &Args, animation: &Animation<'_>, universe: &mut Universe, file: &mut File) -> Result<Camera> {
    let live = if args.framing.window.is_some() { None } else { animation.survey(universe)? };
    let board = region::board(universe).filter(|_| !animation.moves());
    let camera = args.framing.camera(live, board, GIF_SIDE)?;
    let cannot_write = || file::cannot_write(&args.output);
    let mut gif = Gif::new(camera.size, args.theme, args.animation.frames_a_second(), file)
        .with_context(cannot_write)?;
    let mut painter = Painter::new(!args.no_grid);
    animation.film(universe, camera, |universe, camera| {
        gif.push(painter.paint(universe, camera)?).with_context(cannot_write)
    })?;
    gif.finish().with_context(cannot_write)?;
    Ok(camera)
}

fn describe(camera: &Camera) -> String {
    let [width, height] = camera.size;
    match (camera.scale.pixels_a_cell(), camera.scale.cells_a_pixel()) {
        (pixels, 1) => format!("{width}×{height} pixels, {pixels} to a cell"),
        (_, cells) => format!("{width}×{height} pixels, each {} cells wide", units::rounded(cells as f64)),
    }
}
