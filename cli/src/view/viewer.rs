//! The viewer's state, and what can be done to it. It knows neither the keys nor the terminal.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::Result;
use ratatui::layout::{Position, Size};
use sparselife::{Builder, Cell, Count, Rect, Universe, render};

use super::{cells, mode::Mode, saving, speed::Speed, timeline::Timeline, viewport::Viewport};
use crate::report;

/// A deadline for work that only the user may stop.
const NEVER: Duration = Duration::from_secs(1 << 25);
/// How long a step may keep the screen waiting, at first.
const SLICE: Duration = Duration::from_millis(100);

/// What has the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Focus {
    Cells,
    /// The list of keys, scrolled by so many lines.
    Help(u16),
    /// A line being typed.
    Prompt(Question, String),
    /// A save that would replace this file.
    ConfirmReplace(String),
    /// A job that begins once the screen says so.
    Busy(Job),
    ConfirmQuit,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    FileName,
    Generation,
    Rule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    /// To the file of this name.
    Save(String),
    Analyze,
}

/// What the mouse does while its button is down.
#[derive(Clone, Copy, Debug)]
pub enum Drag {
    /// Moves the view from how it was at the press. If it never `has_moved`, the press is a click.
    Pan {
        from: Position,
        viewport: Viewport,
        has_moved: bool,
    },
    /// Draws or erases.
    Stroke {
        last: Cell,
        alive: bool,
    },
    Select,
    /// Moves the floating pattern.
    Carry {
        last: Cell,
    },
}

pub struct Viewer {
    pub title: String,
    pub timeline: Timeline,
    pub viewport: Viewport,
    pub speed: Speed,
    pub playing: bool,
    /// Whether the view follows the pattern as it grows and moves.
    pub tracking: bool,
    pub mode: Mode,
    pub drag: Option<Drag>,
    /// The last copy.
    pub clipboard: Option<Universe>,
    /// RLE that is yet to be sent to the terminal.
    pub for_system_clipboard: Option<Vec<u8>>,
    /// Reads pasted text, within the same limits as the pattern.
    pub builder: Builder,
    pub focus: Focus,
    /// Shown until the next key.
    pub message: Option<String>,
    /// Whether anything has been edited since the last save.
    pub unsaved: bool,
    /// Whether a step has taken longer than its slice. The status line then says "working".
    pub lagging: bool,
    next_frame: Instant,
    slice: Duration,
    /// Whether the user has called off the work in hand.
    is_cancelled: fn() -> bool,
}

impl Viewer {
    /// A paused viewer with the whole pattern in a board of `size` characters.
    pub fn new(
        title: String,
        timeline: Timeline,
        builder: Builder,
        is_cancelled: fn() -> bool,
        size: Size,
    ) -> Self {
        let mut viewer = Self {
            title,
            timeline,
            builder,
            is_cancelled,
            viewport: Viewport::new(size),
            speed: Speed::FIRST,
            playing: false,
            tracking: false,
            mode: Mode::Look,
            drag: None,
            clipboard: None,
            for_system_clipboard: None,
            focus: Focus::Cells,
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
        let running = self.playing && self.focus == Focus::Cells;
        self.timeline.target().map(|_| now).or(running.then_some(self.next_frame))
    }

    /// Starts the next frame if it is due, and works for a moment. Returns whether there was anything to do.
    pub fn tick(&mut self, now: Instant) -> bool {
        if self.due(now).is_none_or(|due| due > now) {
            return false;
        }
        if self.timeline.target().is_none() {
            self.timeline.seek(&self.timeline.destination() + &self.speed.per_frame());
            let next = self.next_frame + self.speed.interval();
            self.next_frame = if next > now { next } else { now + self.speed.interval() };
        }
        let (revision, started) = (self.timeline.revision, Instant::now());
        if let Err(error) = self.timeline.work(self.slice) {
            self.playing = false;
            self.complain(&error.into());
        }
        self.lagging = self.timeline.target().is_some();
        if self.timeline.revision != revision {
            self.slice = SLICE;
            if self.tracking {
                self.track();
            }
        } else if started.elapsed() >= self.slice {
            // The step needs longer slices: each interruption may make HashLife repeat some of its work.
            self.slice *= 2;
        }
        true
    }

    pub fn play(&mut self, playing: bool) {
        self.playing = playing;
        self.timeline.stop();
        (self.lagging, self.slice, self.next_frame) = (false, SLICE, Instant::now());
    }

    /// Pauses, and gives the keyboard to `focus`.
    pub fn pause_for(&mut self, focus: Focus) {
        self.play(false);
        self.focus = focus;
    }

    pub fn change_speed(&mut self, doublings: i32) {
        self.speed = self.speed.times(doublings);
        // This drops an unfinished step of the old speed, which might never end.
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

    /// Zooms in by 2^`levels` about `fixed`, or else about the mode's handle if that is in sight.
    pub fn zoom(&mut self, levels: i32, fixed: Option<Cell>) {
        let handle = self.mode.handle().filter(|&handle| self.viewport.shows(cells::only(handle)));
        self.tracking = false;
        self.viewport.zoom(levels, fixed.or(handle).unwrap_or(self.viewport.centre));
    }

    /// Drops the cursor if it is out of sight, so that it cannot toggle cells unseen.
    pub fn drop_hidden_cursor(&mut self) {
        if let Mode::Draw(cursor) = self.mode
            && !(self.viewport.is_close() && self.viewport.shows(cells::only(cursor)))
        {
            self.mode = Mode::Look;
        }
    }

    /// Fits the view to the default window. If that leaves spaceships out of sight, returns the window that has them.
    pub fn fit(&mut self) -> Option<Rect> {
        let cells = self.subject()?;
        self.viewport.fit(cells);
        let all = render::whole_window(self.timeline.universe()).ok();
        let hidden = all.filter(|&all| !self.tracking && !self.viewport.shows(all))?;
        self.message.get_or_insert("Spaceships have flown out of sight: f again shows them".into());
        Some(hidden)
    }

    /// Fits the default window, or the whole pattern if the view was fitted already.
    pub fn fit_in_turn(&mut self) {
        let before = self.viewport;
        if let Some(all) = self.fit().filter(|_| self.viewport == before) {
            self.viewport.fit(all);
            self.message = None;
        }
    }

    /// Fits again only once the pattern has left the view or become small in it, so that the view is steady.
    fn track(&mut self) {
        let Some(cells) = self.subject() else { return };
        let (mut roomy, side) = (self.viewport, |area: Rect| area.width().max(area.height()));
        roomy.fit(cells.expanded((side(cells) / 4) as u64).unwrap_or(cells));
        if !self.viewport.shows(cells) || side(roomy.camera().area()) < side(self.viewport.camera().area()) {
            self.viewport.fit(cells);
        }
    }

    fn subject(&mut self) -> Option<Rect> {
        if self.timeline.universe().bounds().is_err() {
            self.message = Some("Part of the pattern lies beyond 64-bit coordinates, out of sight".into());
        }
        render::default_window(self.timeline.universe()).map_err(|error| self.complain(&error.into())).ok()
    }

    /// Does `work` unless the user calls it off, and shows its error if it has one.
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        match Rc::clone(&self.timeline.watch).slice(Instant::now() + NEVER, self.is_cancelled, || work(self))
        {
            Err(_) if (self.is_cancelled)() => self.message = Some("Cancelled".into()),
            Err(error) => self.complain(&error),
            Ok(()) => {}
        }
    }

    pub fn save(&mut self, name: &str) -> Result<()> {
        let loss = saving::save(self.timeline.universe(), &saving::path(name), self.is_cancelled)?;
        self.unsaved = false;
        self.message = Some(loss.map_or(format!("Saved {name}"), |loss| format!("Saved {name}, but {loss}")));
        Ok(())
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        self.message = Some(format!("Error: {}", report::describe(error)));
    }
}
