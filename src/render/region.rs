//! Rectangles of pixels, or of cells that may reach past `i64` as the margin of a picture can. Live cells have a `Rect`.

use std::array;

use crate::{base::Rect, universe::Universe};

/// The x and y of a cell or a pixel.
pub(super) type Point = [i128; 2];

/// The cells or pixels from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    pub(super) min: Point,
    pub(super) max: Point,
}

impl Region {
    pub(super) fn size(self) -> Point {
        array::from_fn(|axis| self.max[axis] - self.min[axis] + 1)
    }

    pub(super) fn centre(self) -> Point {
        array::from_fn(|axis| (self.min[axis] + self.max[axis] + 1) >> 1)
    }

    pub(super) fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let min: Point = array::from_fn(|axis| self.min[axis].max(other.min[axis]));
        let max: Point = array::from_fn(|axis| self.max[axis].min(other.max[axis]));
        (min[0] <= max[0] && min[1] <= max[1]).then_some(Self { min, max })
    }

    pub(super) fn grown(self, margin: i128) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    pub(super) fn moved(self, by: Point) -> Self {
        Self { min: add(self.min, by), max: add(self.max, by) }
    }

    /// The part that has coordinates, if any has.
    pub(super) fn addressed(self) -> Option<Rect> {
        self.intersection(Rect::ALL.into()).map(Self::saturated)
    }

    /// The nearest rectangle that has coordinates.
    pub(super) fn saturated(self) -> Rect {
        Rect::saturating(self.min.into(), self.max.into())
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

pub(super) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// The cells of a bounded grid. An axis without bounds runs on far past `i64`, so that no edge is in sight.
pub(super) fn board(universe: &Universe) -> Option<Region> {
    let mut board = Region::from(universe.rule().area()?);
    for axis in 0..2 {
        if board.size()[axis] == Rect::ALL.width() as i128 {
            (board.min[axis], board.max[axis]) = (-1 << 90, 1 << 90);
        }
    }
    Some(board)
}
