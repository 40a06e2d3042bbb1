//! What part of the plane the terminal shows.
//!
//! The camera's pixels are Braille dots, two across and four down a character, which makes them about square.

use std::array;

use ratatui::layout::{Position, Size};
use sparselife::Cell;

use crate::cli::render::{
    camera::{Camera, MAX_ZOOM, Scale},
    region::{Point, Region, add, subtract},
};

/// The dots of a character.
pub const DOTS: [usize; 2] = [2, 4];

/// The level at which a cell is two whole characters, and so can be pointed at.
const EDITING: i32 = 2;
const CLOSEST: i32 = 3;
const FURTHEST: i32 = -(MAX_ZOOM as i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    /// The cell in the middle. Zooming out and in again comes back to it.
    centre: Point,
    /// A cell is 2^`level` dots wide.
    level: i32,
    /// In characters.
    pub size: Size,
}

impl Viewport {
    pub fn new(size: Size) -> Self {
        Self { centre: [0, 0], level: EDITING, size }
    }

    pub fn camera(&self) -> Camera {
        let scale = match self.level {
            0.. => Scale::magnified(1 << self.level),
            _ => Scale::reduced(1, self.level.unsigned_abs()),
        };
        let characters = [self.size.width, self.size.height];
        let size: [usize; 2] = array::from_fn(|axis| usize::from(characters[axis].max(1)) * DOTS[axis]);
        let middle = scale.pixels_of(Region::at(self.centre)).min;
        // Characters keep to a fixed lattice, so that a large cell fills whole ones.
        let corner = array::from_fn(|axis| (middle[axis] - size[axis] as i128 / 2) & -(DOTS[axis] as i128));
        Camera { scale, corner, size }
    }

    pub fn centre(&self) -> Point {
        self.centre
    }

    /// Whether cells are large enough to be edited one by one.
    pub fn is_close(&self) -> bool {
        self.level >= EDITING
    }

    /// The cell in the middle of a character.
    pub fn point_at(&self, position: Position) -> Point {
        self.camera().cells_at(first_dot(position)).centre()
    }

    /// Takes the closest view of all of `cells`, short of the very largest cells.
    pub fn fit(&mut self, cells: Region) {
        self.look_at(cells.centre());
        self.level = EDITING;
        while self.level > FURTHEST && !self.shows(cells) {
            self.level -= 1;
        }
    }

    pub fn shows(&self, cells: Region) -> bool {
        let seen = self.camera().cells();
        seen.union(cells) == seen
    }

    /// Zooms in by a factor of 2^`levels`, and keeps `fixed` where it is on the screen.
    pub fn zoom(&mut self, levels: i32, fixed: Point) {
        let level = (self.level + levels).clamp(FURTHEST, CLOSEST);
        self.look_at(add(
            fixed,
            subtract(self.centre, fixed).map(|offset| scaled(offset, self.level - level)),
        ));
        self.level = level;
    }

    /// Zooms in until cells can be edited.
    pub fn come_close(&mut self) {
        self.level = self.level.max(EDITING);
    }

    /// Moves the view right and down by so many characters.
    pub fn pan(&mut self, characters: Point) {
        let cells = array::from_fn(|axis| scaled(characters[axis] * DOTS[axis] as i128, -self.level));
        self.look_at(add(self.centre, cells));
    }

    /// Moves the view by about an eighth of itself.
    pub fn nudge(&mut self, direction: Point) {
        let rows = i128::from(self.size.height / 8).max(2);
        self.pan([direction[0] * rows * 4, direction[1] * rows]);
    }

    pub fn look_at(&mut self, centre: Point) {
        self.centre = addressable(centre);
    }
}

/// `value` × 2^`power`, rounded towards zero.
fn scaled(value: i128, power: i32) -> i128 {
    if power >= 0 { value << power } else { value / (1 << -power) }
}

/// The top-left dot of a character.
pub fn first_dot(position: Position) -> Point {
    [i128::from(position.x) * DOTS[0] as i128, i128::from(position.y) * DOTS[1] as i128]
}

/// The nearest point that has coordinates.
pub fn addressable(point: Point) -> Point {
    point.map(|value| value.clamp(i64::MIN.into(), i64::MAX.into()))
}

/// The cell at `point`, if it has coordinates.
pub fn cell_at(point: Point) -> Option<Cell> {
    Some((point[0].try_into().ok()?, point[1].try_into().ok()?))
}
