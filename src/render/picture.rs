//! The choices for a picture, the calls that draw it, and what they report.

use std::io;

use super::{
    animation::{self, Animation, Scene},
    camera::Camera,
    encode::{self, Gif},
    framing::{self, Framing, Live, Size},
    paint::{Painter, Theme},
    region,
};
use crate::{
    base::{Count, Error, Rect, Result},
    universe::Universe,
};

// The longest side of a picture whose size is not set.
const PNG_SIDE: usize = 1200;
const GIF_SIDE: usize = 800;
// The images that are held at once. A GIF has a frame, the one before, their difference and its compressed form.
const PNG_IMAGES: usize = 1;
const GIF_IMAGES: usize = 4;
const MOST_FRAMES: u64 = 100_000;

impl Universe {
    /// A PNG file of the [default window](super::default_window). A [`Picture`] offers choices.
    ///
    /// # Errors
    /// As [`Picture::write_png`].
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new().write_png(self, &mut file).map(|_| file)
    }

    /// A GIF file that shows one loop of the pattern, or else its next 100 generations.
    ///
    /// # Errors
    /// As [`Picture::write_gif`].
    pub fn to_gif(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        Picture::new().write_gif(self, &mut file).map(|_| file)
    }
}

/// How to draw a universe. Every choice has a default, and a PNG ignores those that concern frames.
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    framing: Framing,
    theme: Theme,
    grid_lines: bool,
    history: Option<Universe>,
    animation: animation::Options,
    frames_per_second: f64,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            framing: Framing::default(),
            theme: Theme::default(),
            grid_lines: true,
            history: None,
            animation: animation::Options { frames: None, step: 1.into(), follow: false },
            frames_per_second: 10.0,
        }
    }
}

impl Picture {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cells to draw, in place of the [default window](super::default_window).
    pub fn window(mut self, cells: Rect) -> Self {
        self.framing.window = Some(cells.into());
        self
    }

    /// Whether to draw the [whole window](super::whole_window), with the spaceships that have flown far away.
    pub fn show_all(mut self, all: bool) -> Self {
        self.framing.shows_all = all;
        self
    }

    /// The exact size in pixels, in place of a [`cell_size`](Self::cell_size). The window is centred in it.
    ///
    /// By default no side is longer than 1200 pixels, or 800 for a GIF.
    ///
    /// # Errors
    /// If a side is 0 or above 16,384, or there would be more than 2^26 pixels.
    pub fn size(mut self, width: usize, height: usize) -> Result<Self> {
        self.framing.size = Size::Exact(framing::allowed([width as u128, height as u128])?);
        Ok(self)
    }

    /// The side of a cell in pixels, in place of a [`size`](Self::size). The default is the most that fit, up to 24.
    ///
    /// # Errors
    /// If it is 0 or above 16,384.
    pub fn cell_size(mut self, pixels: u32) -> Result<Self> {
        framing::allowed([pixels.into(), 1])?;
        self.framing.size = Size::OfCell(pixels);
        Ok(self)
    }

    /// The colours.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.theme = theme;
        self
    }

    /// Whether cells of 6 pixels or more have lines between them, as they do by default.
    pub fn grid_lines(mut self, drawn: bool) -> Self {
        self.grid_lines = drawn;
        self
    }

    /// Draws the cells of `past`, such as an [`envelope`](Universe::envelope), in a quiet colour under the live ones.
    /// An animation adds every generation that it passes, so for one that starts afresh give the universe itself.
    pub fn history(mut self, past: Universe) -> Self {
        self.history = Some(past);
        self
    }

    /// The number of frames.
    ///
    /// By default a still life, an oscillator, a spaceship or a gun gets the fewest that loop without a jump, if
    /// those are at most 1,000. Anything else gets 100.
    ///
    /// # Errors
    /// If it is 0 or above 100,000.
    pub fn frames(mut self, frames: u64) -> Result<Self> {
        if !(1..=MOST_FRAMES).contains(&frames) {
            return Err(Error::invalid(format!("an animation has from 1 to {MOST_FRAMES} frames")));
        }
        self.animation.frames = Some(frames);
        Ok(self)
    }

    /// The generations from one frame to the next. The default is 1.
    ///
    /// # Errors
    /// If it is 0.
    pub fn step(mut self, generations: &Count) -> Result<Self> {
        if *generations == 0 {
            return Err(Error::invalid("a step is at least 1 generation"));
        }
        self.animation.step = generations.clone();
        Ok(self)
    }

    /// The speed of the animation. The default is 10.
    ///
    /// # Errors
    /// If it is not from 0.01 to 50. Browsers slow down any GIF that is faster.
    pub fn frames_per_second(mut self, rate: f64) -> Result<Self> {
        if !(0.01..=50.0).contains(&rate) {
            return Err(Error::invalid("an animation has from 0.01 to 50 frames a second"));
        }
        self.frames_per_second = rate;
        Ok(self)
    }

    /// Whether the window moves with the pattern. By default it does so only for one loop of a spaceship.
    pub fn follow(mut self, follow: bool) -> Self {
        self.animation.follow = follow;
        self
    }

    /// Writes the present generation as a PNG, and flushes the output.
    ///
    /// # Errors
    /// If the cell size makes the picture too large, the pixels do not fit in the memory limit beside the
    /// universe, or the output fails.
    pub fn write_png(&self, universe: &Universe, mut output: impl io::Write) -> Result<Drawing> {
        let (history, mut painter) =
            (self.history.as_ref(), Painter { grid_lines: self.grid_lines, peak: 0.0 });
        let live = self.framing.subject(universe, history)?;
        let camera = self.framing.camera(framing::framed(live.cells, region::board(universe)), PNG_SIDE)?;
        camera.memory_left(universe, history.map_or(0, Universe::memory), PNG_IMAGES)?;
        output.write_all(&encode::png(&painter.paint(universe, history, &camera)?, self.theme)?)?;
        output.flush()?;
        Ok(self.drawing(camera, live, &painter, [universe.generation(), universe.generation()]))
    }

    /// Writes an animation as a GIF, a frame at a time, and flushes the output. The universe does not change.
    ///
    /// It starts at the present generation. A gun's loop starts some periods on, when its stream leaves the window.
    ///
    /// # Errors
    /// As [`write_png`](Self::write_png), and if the universe cannot be advanced or its monitor stops the work.
    pub fn write_gif(&self, universe: &Universe, output: impl io::Write) -> Result<Drawing> {
        let (history, mut painter) =
            (self.history.as_ref(), Painter { grid_lines: self.grid_lines, peak: 0.0 });
        let restate = |error| universe.budget.memory.restate(error);
        let animation = Animation::plan(&self.animation, universe, history.is_some())?;
        let live = match self.framing.window {
            Some(_) => Live::default(),
            None => animation.subject(universe, history, self.framing).map_err(restate)?,
        };
        let board = region::board(universe).filter(|_| animation.is_still());
        let camera = self.framing.camera(framing::framed(live.cells, board), GIF_SIDE)?;
        let memory = camera.memory_left(universe, history.map_or(0, Universe::memory), GIF_IMAGES)?;
        let mut gif = Gif::new(camera.size, self.theme, self.frames_per_second, output)?;
        let draw = |scene: &Scene, camera: &Camera| {
            gif.push(painter.paint(&scene.universe, scene.history.as_ref(), camera)?)
        };
        let generations = animation.film((universe, history), camera, memory, draw).map_err(restate)?;
        gif.finish()?;
        let still = self.drawing(camera, live, &painter, generations);
        Ok(Drawing { frames: animation.frames, loop_frames: animation.loop_frames, ..still })
    }

    /// The report on a picture of one frame.
    fn drawing(&self, camera: Camera, live: Live, painter: &Painter, generations: [Count; 2]) -> Drawing {
        let blank = match self.framing.window {
            Some(_) => "the window holds no live cell",
            None => "there is no live cell to draw",
        };
        let cut_off = "part of the pattern lies beyond 64-bit coordinates, and cannot be drawn";
        let warnings = [live.is_cut_off.then_some(cut_off), (painter.peak == 0.0).then_some(blank)];
        let warnings = warnings.into_iter().flatten().map(String::from).collect();
        Drawing { camera, frames: 1, loop_frames: None, generations, warnings, omits_ships: live.omits_ships }
    }
}

/// What a [`Picture`] drew.
#[derive(Clone, Debug)]
pub struct Drawing {
    camera: Camera,
    frames: u64,
    loop_frames: Option<u64>,
    generations: [Count; 2],
    warnings: Vec<String>,
    omits_ships: bool,
}

impl Drawing {
    /// The size and the scale of the picture, and where its first frame lies.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The cells that the first frame shows whole. As a [`Picture::window`] they give the same scale again.
    pub fn window(&self) -> Rect {
        self.camera.whole_cells().saturated()
    }

    /// The number of frames, which is 1 for a PNG.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The frames that one loop takes, if a period was looked for and found. They may be more than were drawn.
    pub fn loop_frames(&self) -> Option<u64> {
        self.loop_frames
    }

    /// The generation of the first frame.
    pub fn first_generation(&self) -> Count {
        self.generations[0].clone()
    }

    /// The generation of the last frame.
    pub fn last_generation(&self) -> Count {
        self.generations[1].clone()
    }

    /// Whether the window was fitted without spaceships that have flown away. [`Picture::show_all`] takes them in.
    pub fn omits_ships(&self) -> bool {
        self.omits_ships
    }

    /// What the person who looks at it should know: that it shows no live cell, or that some lie beyond `i64`.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
