//! `sparselife render`: the flags for the library's pictures.

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use sparselife::{
    Count, ErrorKind, Rect, Universe,
    render::{Drawing, Picture, Theme},
};

use super::{
    file::{self, File},
    input, output,
    report::{self, Status},
    units,
    watch::{self, Watch},
};

const EXAMPLES: &str = "\
Examples:
  sparselife render acorn -n 5206 -o acorn.png
  sparselife render r-pentomino -n 1103 --history -o r.png
  sparselife render gosper-gun -o gun.gif
  sparselife render r-pentomino --frames 200 --step 5 --theme dark -o r.gif
  sparselife render big.mc --window -500,-500,1000,1000 --size 2000 -o part.png";

fn themes() -> impl TypedValueParser<Value = Theme> {
    input::named(&[Theme::Light, Theme::Dark], |theme| if theme == Theme::Dark { "dark" } else { "light" })
}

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

    /// Draw these cells, from the top-left one [default: all but the spaceships that have flown far away]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = units::rectangle, allow_hyphen_values = true)]
    window: Option<Rect>,

    /// Draw all the live cells, however far apart
    #[arg(long, conflicts_with = "window")]
    all: bool,

    /// The picture's size in pixels, as in 800x600, or 800 for a square
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, conflicts_with = "cell_size")]
    size: Option<(usize, usize)>,

    /// The side of a cell in pixels
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<u32>,

    /// Dark cells on white, or bright cells on near black
    #[arg(long, ignore_case = true, default_value = "light", value_parser = themes())]
    theme: Theme,

    /// Also draw the cells that have been alive, in a quiet colour under the live ones
    #[arg(long)]
    history: bool,

    /// Draw no lines between large cells
    #[arg(long)]
    no_grid: bool,

    /// Give up after this long, as in 30s or 5m, and write nothing
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    input: input::Options,

    /// The number of frames [default: one period of an oscillator, spaceship or gun, or else 100]
    #[arg(long, value_name = "COUNT", help_heading = "Animation")]
    frames: Option<Count>,

    /// The generations from one frame to the next [default: 1]
    #[arg(long, value_name = "COUNT", help_heading = "Animation")]
    step: Option<Count>,

    /// Frames a second, from 0.01 to 50 [default: 10]
    #[arg(long, value_name = "RATE", help_heading = "Animation")]
    fps: Option<f64>,

    /// Move the window with the pattern, as for a spaceship
    #[arg(long, help_heading = "Animation")]
    follow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    Png,
    Gif,
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().map_err(|_| "write a size above zero, such as 800x600");
    Ok((side(width)?, side(height)?))
}

impl Args {
    fn kind(&self, file: &File) -> Result<Kind> {
        let extension = self.output.extension().map(|text| text.to_string_lossy());
        let named = self.to.or_else(|| clap::ValueEnum::from_str(&extension?, true).ok());
        let is_animated = self.frames.is_some() || self.step.is_some() || self.fps.is_some() || self.follow;
        let complaint = match (named, is_animated) {
            (Some(Kind::Png), true) => {
                "a PNG is one picture: --frames, --step, --fps and --follow need a .gif"
            }
            (Some(kind), _) => return Ok(kind),
            (None, _) if file.is_ordinary() => "end the name in .png or .gif, or add --to FORMAT",
            (None, _) => return Ok(if is_animated { Kind::Gif } else { Kind::Png }),
        };
        Err(Status::Usage.because(format!("{}: {complaint}", self.output.display())))
    }

    /// The picture that the flags describe. A value that the library refuses is a usage error.
    fn picture(&self) -> Result<Picture> {
        let wrong = |flag| move |error| Status::Usage.because(format!("{flag}: {error}"));
        let mut picture =
            Picture::new().theme(self.theme).grid_lines(!self.no_grid).follow(self.follow).show_all(self.all);
        if let Some(window) = self.window {
            picture = picture.window(window);
        }
        if let Some((width, height)) = self.size {
            picture = picture.size(width, height).map_err(wrong("--size"))?;
        }
        if let Some(pixels) = self.cell_size {
            picture = picture.cell_size(pixels).map_err(wrong("--cell-size"))?;
        }
        if let Some(frames) = &self.frames {
            let advised =
                |error| Status::Usage.because(format!("--frames: {error}; --step skips generations"));
            picture = picture.frames(frames.to_u64().unwrap_or(u64::MAX)).map_err(advised)?;
        }
        if let Some(step) = &self.step {
            picture = picture.step(step).map_err(wrong("--step"))?;
        }
        if let Some(rate) = self.fps {
            picture = picture.frames_per_second(rate).map_err(wrong("--fps"))?;
        }
        Ok(picture)
    }

    /// Advances `universe` as the flags ask, and draws it.
    fn draw(
        &self,
        mut picture: Picture,
        kind: Kind,
        universe: &mut Universe,
        file: &mut File,
        watch: &Watch,
    ) -> Result<Drawing> {
        let start = universe.generation();
        let first =
            self.until.clone().unwrap_or_else(|| &start + &self.generations.clone().unwrap_or_default());
        // Where the library chooses the number of frames, the bar has no known end.
        let (frames, step) =
            (self.frames.as_ref().and_then(Count::to_u64), self.step.clone().unwrap_or(1.into()));
        watch.start(&start, &first.plus(&step.times(&(frames.unwrap_or(1) - 1).into())));
        if let Some(generations) = first.checked_sub(&start).filter(|_| self.history) {
            let past = universe.envelope(generations.to_u64().unwrap_or(u64::MAX))?;
            universe.set_memory_limit(self.input.resources.memory_limit().saturating_sub(past.memory()))?;
            picture = picture.history(past);
        }
        universe.advance_to(&first)?;
        if universe.memory() > self.input.resources.memory_limit() / 4 {
            universe.shrink_to_fit();
        }
        let drawn = match kind {
            Kind::Png => picture.write_png(universe, file),
            Kind::Gif => picture.write_gif(universe, file),
        };
        match drawn {
            Err(error) if error.kind() == ErrorKind::TooLarge && self.cell_size.is_some() => {
                anyhow::bail!("{error}: lower --cell-size, leave it out, or choose a smaller --window")
            }
            Err(error) if error.kind() == ErrorKind::Io => {
                Err(error).context(file::cannot_write(&self.output))
            }
            drawn => Ok(drawn?),
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let picture = args.picture()?;
    if file::is_standard_output(&args.output) && io::stdout().is_terminal() {
        let complaint = "a picture cannot be printed on a terminal: name a file, or try `sparselife view`";
        return Err(Status::Usage.because(complaint));
    }
    let mut file = File::create(&args.output)?;
    let kind = args.kind(&file)?;
    let watch = Watch::new(watch::Options { time_limit: args.time_limit, ..Default::default() });
    let mut universe = input::load_watched(args.input.builder(), &args.pattern, &watch)?;
    let drawing = watch
        .or_exit("drawing", &[], || args.draw(picture, kind, &mut universe, &mut file, &watch))
        .map_err(|error| watch.explain(error))?;
    watch.finish();
    file.commit()?;

    drawing.warnings().iter().for_each(report::warning);
    if drawing.omits_ships() {
        report::note("Spaceships that have flown far away are left out; --all shows them");
    }
    if let Some(frames) =
        drawing.loop_frames().filter(|&frames| args.frames.is_none() && frames > drawing.frames())
    {
        report::note(format_args!("A whole loop takes --frames {frames}"));
    }
    let name =
        if file::is_standard_output(&args.output) { Path::new("standard output") } else { &args.output };
    report::note(format_args!("Wrote {}: {}", name.display(), describe(&drawing, kind)));
    output::abandon(universe);
    Ok(ExitCode::SUCCESS)
}

fn describe(drawing: &Drawing, kind: Kind) -> String {
    let (first, camera, window) = (drawing.first_generation(), drawing.camera(), drawing.window());
    let generations = match (kind, drawing.frames()) {
        (Kind::Png, _) => format!("generation {first}"),
        (Kind::Gif, 1) => format!("1 frame, generation {first}"),
        (Kind::Gif, frames) => {
            format!("{frames} frames, generations {first} to {}", drawing.last_generation())
        }
    };
    let scale = match camera.cells_per_pixel() {
        1 => format!("{} to a cell", camera.pixels_per_cell()),
        cells => format!("each {} cells wide", units::rounded(cells as f64)),
    };
    let (width, height) = (camera.width(), camera.height());
    format!("{generations}, {width}×{height} pixels, {scale}, --window {}", units::exact_rectangle(window))
}
