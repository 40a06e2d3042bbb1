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
/// The end of the camera's range.
const FURTHEST: i32 = -63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The cell in the middle. Zooming out and in again comes back to it.
    pub centre: Cell,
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

    /// Whether cells are large enough to be edited one by one.
    pub fn is_close(&self) -> bool {
        self.level >= EDITING
    }

    /// The cells under a character, unless it is off the board or they lie beyond `i64`.
    pub fn cells_at(&self, position: Position) -> Option<Rect> {
        let camera = self.camera();
        let [first, last] =
            cells::corners(dots_of(position)).map(|(x, y)| camera.cells_at(x as usize, y as usize));
        first.into_iter().chain(last).reduce(Rect::union)
    }

    /// The cell in the middle of a character.
    pub fn cell_at(&self, position: Position) -> Option<Cell> {
        self.cells_at(position).map(cells::centre)
    }

    /// The fewest cells that make a move of a whole character across, or of a whole cell.
    pub fn step(&self) -> i128 {
        scaled(DOTS[0].into(), -self.level).max(1)
    }

    /// A camera for cells that are drawn `offset` away from their own coordinates, and the dot of its picture that
    /// is at the top left of the screen.
    pub fn camera_behind(&self, offset: Offset) -> (Camera, [usize; 2]) {
        let (front, centre) = (self.camera(), cells::moved(self.centre, offset.map(|cells| -cells)));
        // The margin makes up for the front camera's alignment, which is less than a character.
        let [width, height] =
            [front.width(), front.height()].map(|dots| (dots as u16).saturating_add(2 * DOTS[1]));
        let behind = Camera::new(centre, -self.level, width, height);
        let first_dot = |camera: &Camera, cell| cells::corners(camera.pixels_of(cells::only(cell)))[0];
        (
            behind,
            cells::offset(first_dot(&front, self.centre), first_dot(&behind, centre))
                .map(|dots| dots as usize),
        )
    }

    /// Takes the closest view that shows all of `area`, but no closer than the editing level.
    pub fn fit(&mut self, area: Rect) {
        self.level = EDITING;
        self.zoom_out_to(area);
    }

    /// Looks at the middle of `area`, and zooms out until all of it is in sight.
    pub fn zoom_out_to(&mut self, area: Rect) {
        self.centre = cells::centre(area);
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
        self.centre = cells::moved(
            fixed,
            cells::offset(fixed, self.centre).map(|offset| scaled(offset, self.level - level)),
        );
        self.level = level;
    }

    /// Zooms in until cells can be edited.
    pub fn come_close(&mut self) {
        self.level = self.level.max(EDITING);
    }

    /// Moves the view right and down by so many characters.
    pub fn pan(&mut self, characters: Offset) {
        let by = array::from_fn(|axis| scaled(characters[axis] * i128::from(DOTS[axis]), -self.level));
        self.centre = cells::moved(self.centre, by);
    }

    /// Moves the view by about an eighth of itself.
    pub fn nudge(&mut self, direction: Offset) {
        let rows = i128::from(self.size.height / 8).max(2);
        self.pan([direction[0] * rows * 4, direction[1] * rows]);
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
