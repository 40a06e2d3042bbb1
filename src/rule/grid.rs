//! The extent of a board, and what lies past its edges.

use crate::{
    error::{Error, ErrorKind, Result},
    geometry::{Cell, Rect},
};

/// What lies past the edges of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// Cells outside stay dead for ever.
    Dead,
    /// Opposite edges are joined, as on a torus.
    Wrap,
    /// There are no edges: the board is part of the unbounded plane.
    Open,
}

/// A board centred on the origin. A side of 0 is unbounded, and with two of them the edges are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    width: u64,
    height: u64,
    edges: Edges,
}

impl Grid {
    pub(crate) const PLANE: Self = Self { width: 0, height: 0, edges: Edges::Open };

    pub(crate) fn new(width: u64, height: u64, edges: Edges) -> Result<Self> {
        if edges == Edges::Open || (width, height) == (0, 0) {
            Ok(Self::PLANE)
        } else if width.max(height) > 1 << 62 {
            Err(Error::new(ErrorKind::TooLarge, "a side of the rule's grid is past the limit of 2^62 cells"))
        } else {
            Ok(Self { width, height, edges })
        }
    }

    pub(crate) fn width(self) -> u64 {
        self.width
    }

    pub(crate) fn height(self) -> u64 {
        self.height
    }

    pub(crate) fn edges(self) -> Edges {
        self.edges
    }

    /// Whether both axes are bounded.
    pub(crate) fn is_finite(self) -> bool {
        self.width != 0 && self.height != 0
    }

    /// The cells of the board. An unbounded axis spans all of `i64`.
    pub(crate) fn area(self) -> Rect {
        let span = |side: u64| match side as i64 {
            0 => (i64::MIN, i64::MAX),
            side => (-(side / 2), side - side / 2 - 1),
        };
        let ((left, right), (top, bottom)) = (span(self.width), span(self.height));
        Rect::new((left, top), (right, bottom))
    }

    /// The cell of the board that `cell` stands for, or `None` past a dead edge.
    pub(crate) fn fold(self, cell: Cell) -> Option<Cell> {
        let area = self.area();
        if area.contains(cell) {
            return Some(cell);
        }
        let wrap = |value: i64, first: i64, side: u64| match side {
            0 => value,
            _ => first + (value - first).rem_euclid(side as i64),
        };
        (self.edges == Edges::Wrap)
            .then(|| (wrap(cell.0, area.left(), self.width), wrap(cell.1, area.top(), self.height)))
    }

    /// Refuses live cells whose box, `bounds`, is not wholly on the board.
    pub(crate) fn check(self, bounds: Rect) -> Result<()> {
        let area = self.area();
        if area.union(bounds) == area {
            return Ok(());
        }
        let (axis, first, last, low, high) = if bounds.left() < area.left() || bounds.right() > area.right() {
            ('x', area.left(), area.right(), bounds.left(), bounds.right())
        } else {
            ('y', area.top(), area.bottom(), bounds.top(), bounds.bottom())
        };
        let (stray, Self { width, height, .. }) = (if low < first { low } else { high }, self);
        Err(Error::new(
            ErrorKind::OutOfRange,
            format!(
                "a live cell at {axis} = {stray} is outside the {width}×{height} grid, \
                 where {axis} runs from {first} to {last}"
            ),
        ))
    }
}
