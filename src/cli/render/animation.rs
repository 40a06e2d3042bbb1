//! Which generations an animation shows, and where its window is in each.

use std::{array, sync::Once};

use anyhow::Result;
use sparselife::{Analysis, Count, ErrorKind, Universe};

use super::{
    camera::{Camera, Scale},
    region::{Point, Region, add, subtract},
    subject,
};
use crate::cli::{report, watch::Watch};

const MOST_FRAMES: u64 = 100_000;
/// For a pattern that does not loop.
const DEFAULT_FRAMES: u64 = 100;
/// A longer loop is drawn only if `--frames` asks for it.
const LONGEST_LOOP: u64 = 1000;
/// The most cells in which to look for a cycle, since an analysis lists them all.
const LARGEST_CYCLE: u64 = 1_000_000;
/// The most cells times generations to spend on that search, which most patterns fail.
const SEARCH: u64 = 100_000_000;

/// The flags of a GIF.
#[derive(clap::Args)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The number of frames [default: one period of an oscillator or spaceship, or else 100]
    #[arg(long, value_name = "COUNT", value_parser = frames, help_heading = "Animation")]
    frames: Option<u64>,

    /// The generations from one frame to the next [default: 1]
    #[arg(long, value_name = "COUNT", value_parser = step, help_heading = "Animation")]
    step: Option<Count>,

    /// Frames a second, from 0.01 to 50 [default: 10]
    #[arg(long, value_name = "RATE", value_parser = rate, help_heading = "Animation")]
    fps: Option<f64>,

    /// Move the window with the pattern, as for a spaceship
    #[arg(long, help_heading = "Animation")]
    follow: bool,
}

impl Options {
    pub fn is_given(&self) -> bool {
        self.frames.is_some() || self.step.is_some() || self.fps.is_some() || self.follow
    }

    pub fn frames_a_second(&self) -> f64 {
        self.fps.unwrap_or(10.0)
    }
}

fn frames(text: &str) -> Result<u64> {
    let frames = text.parse::<Count>()?.to_u64().filter(|frames| (1..=MOST_FRAMES).contains(frames));
    frames.ok_or_else(|| {
        anyhow::anyhow!("an animation has from 1 to {MOST_FRAMES} frames; --step skips generations")
    })
}

fn step(text: &str) -> Result<Count> {
    let step: Count = text.parse()?;
    anyhow::ensure!(step != 0, "a step is at least 1 generation");
    Ok(step)
}

/// Browsers slow down any GIF that is faster than 50 frames a second.
fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.01..=50.0).contains(rate)).ok_or("write a rate from 0.01 to 50")
}

/// How the window moves.
#[derive(Clone, Copy)]
enum Motion {
    Still,
    /// By `cells` in every `frames`. A spaceship's box wobbles, so that following it would shake the picture.
    Steady {
        cells: Point,
        frames: i128,
    },
    /// With the middle of the live cells' box, which began here.
    Centred(Point),
}

pub struct Animation<'a> {
    frames: u64,
    step: Count,
    motion: Motion,
    watch: &'a Watch,
}

impl<'a> Animation<'a> {
    /// The animation that starts at `universe`.
    pub fn plan(options: &Options, universe: &Universe, watch: &'a Watch) -> Result<Self> {
        let step = options.step.clone().unwrap_or(1.into());
        let cycle = match options.frames.is_none() || options.follow {
            true => cycle(universe, &step).map_err(|error| watch.explain(error))?,
            false => None,
        };
        let frames =
            options.frames.unwrap_or_else(|| match cycle.map(|(period, _)| loop_length(period, &step)) {
                Some(frames @ ..=LONGEST_LOOP) => frames,
                Some(frames) => {
                    report::note(format_args!(
                        "Drawing {DEFAULT_FRAMES} frames; a whole loop takes --frames {frames}"
                    ));
                    DEFAULT_FRAMES
                }
                None => DEFAULT_FRAMES,
            });
        let motion = match (cycle, step.to_u64()) {
            (Some((_, [0, 0])), _) => Motion::Still,
            (Some((period, shift)), Some(step)) => {
                Motion::Steady { cells: shift.map(|cells| cells * i128::from(step)), frames: period.into() }
            }
            _ if options.follow => {
                live_cells(universe)?.map_or(Motion::Still, |live| Motion::Centred(live.centre()))
            }
            _ => Motion::Still,
        };
        Ok(Self { frames, step, motion, watch })
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn moves(&self) -> bool {
        !matches!(self.motion, Motion::Still)
    }

    /// Runs through the animation for the box that holds every frame, where the first frame has it.
    pub fn survey(&self, universe: &Universe) -> Result<Option<Region>> {
        let mut whole = None;
        self.run(&mut universe.clone(), |frame, universe| {
            let back = self.offset(frame, universe, Scale::magnified(1))?.map(|cells| -cells);
            let live = live_cells(universe)?.map(|live| live.moved(back));
            whole = whole.into_iter().chain(live).reduce(Region::union);
            Ok(())
        })?;
        Ok(whole)
    }

    /// Calls `draw` for each frame, with `camera` moved along.
    pub fn film(
        &self,
        universe: &mut Universe,
        camera: Camera,
        mut draw: impl FnMut(&Universe, &Camera) -> Result<()>,
    ) -> Result<()> {
        self.run(universe, |frame, universe| {
            let corner = add(camera.corner, self.offset(frame, universe, camera.scale)?);
            draw(universe, &Camera { corner, ..camera })
        })
    }

    fn run(
        &self,
        universe: &mut Universe,
        mut visit: impl FnMut(u64, &Universe) -> Result<()>,
    ) -> Result<()> {
        let first = universe.generation();
        self.watch.start(&first, &(1..self.frames).fold(first.clone(), |last, _| &last + &self.step));
        visit(0, universe)?;
        for frame in 1..self.frames {
            let generation = &universe.generation() + &self.step;
            universe.advance_to(&generation).map_err(|error| self.watch.explain(error))?;
            self.watch.check(&generation)?;
            visit(frame, universe)?;
        }
        Ok(())
    }

    /// How many pixels the window has moved by `frame`.
    fn offset(&self, frame: u64, universe: &Universe, scale: Scale) -> Result<Point> {
        let (cells, parts) = match self.motion {
            Motion::Still => ([0, 0], 1),
            Motion::Steady { cells, frames } => (cells.map(|cells| cells * i128::from(frame)), frames),
            Motion::Centred(start) => {
                (live_cells(universe)?.map_or([0, 0], |live| subtract(live.centre(), start)), 1)
            }
        };
        let pixels = i128::from(scale.pixels_a_cell());
        Ok(array::from_fn(|axis| (cells[axis] * pixels).div_euclid(parts * scale.cells_a_pixel())))
    }
}

/// The box of the live cells, with one warning in the whole run if it leaves some out.
pub fn live_cells(universe: &Universe) -> Result<Option<Region>> {
    static WARNED: Once = Once::new();
    let (live, cut_off) = subject::live_cells(universe)?;
    if cut_off {
        WARNED.call_once(|| report::warning(subject::CUT_OFF));
    }
    Ok(live)
}

/// The fewest frames, `step` generations apart, that span a whole number of periods.
fn loop_length(period: u64, step: &Count) -> u64 {
    let remainder = |rest: u128, digit: u8| (rest * 10 + u128::from(digit - b'0')) % u128::from(period);
    let (mut divisor, mut rest) = (period, step.to_string().bytes().fold(0, remainder) as u64);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    period / divisor
}

/// The period of a still life, an oscillator or a spaceship, and how far it moves in that time.
fn cycle(universe: &Universe, step: &Count) -> sparselife::Result<Option<(u64, Point)>> {
    let Some(population @ 1..=LARGEST_CYCLE) = universe.population().to_u64() else { return Ok(None) };
    let longest_loop = step.to_u64().unwrap_or(u64::MAX).saturating_mul(LONGEST_LOOP);
    let generations = longest_loop.min(Analysis::DEFAULT_LIMIT).min(SEARCH / population);
    match universe.analyze_within(generations) {
        Ok(analysis) => {
            Ok(analysis.period().zip(analysis.displacement().map(|(dx, dy)| [dx.into(), dy.into()])))
        }
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        // A pattern that is too large to analyze can still be drawn.
        Err(_) => Ok(None),
    }
}
