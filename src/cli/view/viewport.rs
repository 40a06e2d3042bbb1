//! What part of the plane the terminal shows.
//!
//! The camera's pixels are Braille dots, two across and four down a character, which makes them about square.

use std::array;

use ratatui::layout::{Position, Size};
use sparselife::{Cell, Rect, render::Camera};

use super::cells::{self, Offset};

/// The dots of a character.
const DOTS: [u16; 2] = [2, 4];

/// The level at which a cell is two whole characters, and so can be pointed at.
const EDITING: i32 = 2;
const CLOSEST: i32 = 3;
const FURTHEST: i32 = -63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The cell in the middle. Zooming out and in again comes back to it.
    centre: Cell,
    /// A cell is 2^`level` dots wide.
    level: i32,
    /// In characters.
    pub size: Size,
}

impl Viewport {
    pub fn new(size: Size) -> Self {
        Self { centre: (0, 0), level: EDITING, size }
    }

    pub fn camera(&self) -> Camera {
        let dots = |characters: u16, axis: usize| characters.max(1).saturating_mul(DOTS[axis]);
        Camera::new(self.centre, -self.level, dots(self.size.width, 0), dots(self.size.height, 1))
            .aligned(DOTS[0], DOTS[1])
    }

    pub fn centre(&self) -> Cell {
        self.centre
    }

    /// Whether cells are large enough to be edited one by one.
    pub fn is_close(&self) -> bool {
        self.level >= EDITING
    }

    /// The cell at the top left of a character, unless that is off the board or beyond `i64`.
    pub fn cell_at(&self, position: Position) -> Option<Cell> {
        let dots = dots_of(position);
        self.camera().cells_at(dots.left() as usize, dots.top() as usize).map(cells::centre)
    }

    /// Takes the closest view of all of `area`, short of the very largest cells.
    pub fn fit(&mut self, area: Rect) {
        self.look_at(cells::centre(area));
        self.level = EDITING;
        while self.level > FURTHEST && !self.shows(area) {
            self.level -= 1;
        }
    }

    pub fn shows(&self, area: Rect) -> bool {
        let seen = self.camera().area();
        seen.union(area) == seen
    }

    /// Zooms in by a factor of 2^`levels`, and keeps `fixed` where it is on the screen.
    pub fn zoom(&mut self, levels: i32, fixed: Cell) {
        let level = (self.level + levels).clamp(FURTHEST, CLOSEST);
        self.look_at(cells::moved(
            fixed,
            cells::offset(fixed, self.centre).map(|offset| scaled(offset, self.level - level)),
        ));
        self.level = level;
    }

    /// Zooms in until cells can be edited.
    pub fn come_close(&mut self) {
        self.level = self.level.max(EDITING);
    }

    /// Moves the view right and down by so many characters.
    pub fn pan(&mut self, characters: Offset) {
        let by = array::from_fn(|axis| scaled(characters[axis] * i128::from(DOTS[axis]), -self.level));
        self.look_at(cells::moved(self.centre, by));
    }

    /// Moves the view by about an eighth of itself.
    pub fn nudge(&mut self, direction: Offset) {
        let rows = i128::from(self.size.height / 8).max(2);
        self.pan([direction[0] * rows * 4, direction[1] * rows]);
    }

    pub fn look_at(&mut self, centre: Cell) {
        self.centre = centre;
    }
}

/// `value` × 2^`power`, rounded towards zero.
fn scaled(value: i128, power: i32) -> i128 {
    if power >= 0 { value << power } else { value / (1 << -power) }
}

/// The dots of a character, counted from the top left of the screen.
pub fn dots_of(position: Position) -> Rect {
    let [across, down] = DOTS.map(i64::from);
    let (left, top) = (i64::from(position.x) * across, i64::from(position.y) * down);
    Rect::new((left, top), (left + across - 1, top + down - 1))
}
