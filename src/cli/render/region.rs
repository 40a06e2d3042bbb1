//! Rectangles that may reach past `i64`, as the margin of a picture can.

use std::array;

use sparselife::{Rect, Universe};

/// The x and y of a cell or a pixel.
pub type Point = [i128; 2];

/// The cells or pixels from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub min: Point,
    pub max: Point,
}

impl Region {
    /// Every cell that has coordinates.
    pub const ADDRESSED: Self = Self { min: [i64::MIN as i128; 2], max: [i64::MAX as i128; 2] };

    pub fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub fn size(self) -> Point {
        array::from_fn(|axis| self.max[axis] - self.min[axis] + 1)
    }

    pub fn longer_side(self) -> i128 {
        self.size()[0].max(self.size()[1])
    }

    pub fn centre(self) -> Point {
        array::from_fn(|axis| (self.min[axis] + self.max[axis] + 1) >> 1)
    }

    pub fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: array::from_fn(|axis| self.min[axis].min(other.min[axis])),
            max: array::from_fn(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub fn grown(self, margin: i128) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { min: add(self.min, by), max: add(self.max, by) }
    }

    /// The part that has coordinates, if any has.
    pub fn addressed(self) -> Option<Rect> {
        let low = |axis: usize| i64::try_from(self.min[axis].max(i64::MIN.into())).ok();
        let high = |axis: usize| i64::try_from(self.max[axis].min(i64::MAX.into())).ok();
        Some(Rect::new((low(0)?, low(1)?), (high(0)?, high(1)?)))
    }
}

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Self {
            min: [rect.left(), rect.top()].map(i128::from),
            max: [rect.right(), rect.bottom()].map(i128::from),
        }
    }
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// The cells of a bounded grid. An axis without bounds runs on far past `i64`, so that no edge is in sight.
pub fn board(universe: &Universe) -> Option<Region> {
    let mut board = Region::from(universe.rule().area()?);
    for axis in 0..2 {
        if board.size()[axis] == Region::ADDRESSED.size()[axis] {
            (board.min[axis], board.max[axis]) = (-1 << 90, 1 << 90);
        }
    }
    Some(board)
}
