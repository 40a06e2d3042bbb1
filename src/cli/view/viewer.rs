//! The viewer's state, and what can be done to it. It knows neither the keys nor the terminal.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Size};
use sparselife::{Cell, Count, Rect, render};

use super::{cells, saving, speed::Speed, timeline::Timeline, viewport::Viewport};
use crate::cli::report;

/// How long a step may keep the screen waiting, at first.
const SLICE: Duration = Duration::from_millis(100);

/// What has the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Focus {
    Board,
    /// The list of keys, scrolled by so many lines.
    Help(u16),
    /// A line being typed.
    Prompt(Question, String),
    /// A save that would replace this file.
    ConfirmReplace(String),
    /// A save to this file, which begins once the screen says so.
    Saving(String),
    ConfirmQuit,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    FileName,
    Generation,
}

/// A press of the mouse button, which becomes a click or a drag.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    pub from: Position,
    pub viewport: Viewport,
    pub dragged: bool,
}

pub struct Viewer {
    pub title: String,
    pub timeline: Timeline,
    pub viewport: Viewport,
    pub speed: Speed,
    pub playing: bool,
    /// Whether the view follows the pattern as it grows and moves.
    pub tracking: bool,
    /// The cell that the arrow keys move, while editing.
    pub cursor: Option<Cell>,
    pub grip: Option<Grip>,
    pub focus: Focus,
    /// Shown until the next key.
    pub message: Option<String>,
    /// Whether a cell has been edited since the last save.
    pub unsaved: bool,
    /// Whether a step has outlasted its slice, so that it is worth saying.
    pub lagging: bool,
    next_frame: Instant,
    slice: Duration,
}

impl Viewer {
    /// A paused viewer with the whole pattern in a board of `size` characters.
    pub fn new(title: String, timeline: Timeline, size: Size) -> Self {
        let mut viewer = Self {
            title,
            timeline,
            viewport: Viewport::new(size),
            speed: Speed::default(),
            playing: false,
            tracking: false,
            cursor: None,
            grip: None,
            focus: Focus::Board,
            message: None,
            unsaved: false,
            lagging: false,
            next_frame: Instant::now(),
            slice: SLICE,
        };
        viewer.fit();
        viewer
    }

    /// When [`tick`](Self::tick) next has work, if it has any to come.
    pub fn due(&self, now: Instant) -> Option<Instant> {
        let running = self.playing && self.focus == Focus::Board;
        self.timeline.target().map(|_| now).or(running.then_some(self.next_frame))
    }

    /// Starts the next frame if it is due, and works for a moment. Returns whether there was anything to do.
    pub fn tick(&mut self, now: Instant) -> bool {
        if self.due(now).is_none_or(|due| due > now) {
            return false;
        }
        if self.timeline.target().is_none() {
            self.timeline.seek(&self.timeline.destination() + &self.speed.stride());
            let next = self.next_frame + self.speed.interval();
            self.next_frame = if next > now { next } else { now + self.speed.interval() };
        }
        let (revision, started) = (self.timeline.revision(), Instant::now());
        if let Err(error) = self.timeline.work(self.slice) {
            self.playing = false;
            self.complain(&error.into());
        }
        self.lagging = self.timeline.target().is_some();
        if self.timeline.revision() != revision {
            self.slice = SLICE;
            if self.tracking {
                self.track();
            }
        } else if started.elapsed() >= self.slice {
            // There is nothing new to draw, and a stop may cost HashLife some of its work.
            self.slice *= 2;
        }
        true
    }

    pub fn play(&mut self, playing: bool) {
        self.playing = playing;
        self.halt();
        self.next_frame = Instant::now();
    }

    fn halt(&mut self) {
        self.timeline.stop();
        (self.lagging, self.slice) = (false, SLICE);
    }

    pub fn change_speed(&mut self, doublings: i32) {
        self.speed = self.speed.times(doublings);
        // A step that was too large to finish must not outlive its speed.
        if self.playing {
            self.play(true);
        }
    }

    /// Pauses, and moves by `generations`. Steps that are asked for faster than they are done add up.
    pub fn step(&mut self, generations: &Count, forwards: bool) {
        if self.playing {
            self.play(false);
        }
        let from = self.timeline.destination();
        if forwards {
            self.timeline.seek(&from + generations);
        } else if from == self.timeline.start() {
            self.message = Some("This is where the pattern starts".into());
        } else {
            self.timeline.seek(from.checked_sub(generations).unwrap_or_default());
        }
    }

    pub fn go_to(&mut self, generation: Count) {
        self.play(false);
        if generation < self.timeline.start() {
            self.message = Some(format!("The pattern starts at generation {}", self.timeline.start()));
        }
        self.timeline.seek(generation);
    }

    pub fn fit(&mut self) {
        if let Some(cells) = self.whole_pattern() {
            self.viewport.fit(cells);
        }
    }

    /// Fits again only once the pattern has left the view or become small in it, so that the view is steady.
    fn track(&mut self) {
        let Some(cells) = self.whole_pattern() else { return };
        let mut roomy = self.viewport;
        roomy.fit(cells::grown(cells, cells::longer_side(cells) / 4));
        let span = |viewport: &Viewport| cells::longer_side(viewport.camera().area());
        if !self.viewport.shows(cells) || span(&roomy) < span(&self.viewport) {
            self.viewport.fit(cells);
        }
    }

    fn whole_pattern(&mut self) -> Option<Rect> {
        if self.timeline.universe().bounds().is_err() {
            self.message = Some("Part of the pattern lies beyond 64-bit coordinates, out of sight".into());
        }
        render::default_window(self.timeline.universe()).map_err(|error| self.complain(&error.into())).ok()
    }

    /// Brings `cell` to life or kills it, and pauses so that it stays that way.
    pub fn toggle(&mut self, cell: Cell) {
        self.play(false);
        match self.timeline.toggle(cell) {
            Ok(()) => self.unsaved = true,
            Err(error) => self.complain(&error.into()),
        }
    }

    /// Carries out the save that has been asked for, if one has.
    pub fn save(&mut self, cancelled: impl FnMut() -> bool) {
        let Focus::Saving(name) = self.focus.clone() else { return };
        self.focus = Focus::Board;
        match saving::save(self.timeline.universe(), &saving::path(&name), cancelled) {
            Ok(loss) => {
                self.unsaved = false;
                self.message =
                    Some(loss.map_or(format!("Saved {name}"), |loss| format!("Saved {name}, but {loss}")));
            }
            Err(error) => self.complain(&error),
        }
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        self.message = Some(format!("Error: {}", report::describe(error)));
    }
}
