//! Cells and rectangles.

use crate::base::{Error, ErrorKind, Result};

/// The position `(x, y)` of a cell: x grows to the right and y downwards.
pub type Cell = (i64, i64);

/// A position that may lie beyond `i64`.
pub(crate) type Point = (i128, i128);

/// A rectangle of one or more cells.
///
/// ```
/// use sparselife::Rect;
///
/// let area = Rect::new((0, 0), (2, 3));
/// assert_eq!((area.width(), area.height()), (3, 4));
/// assert!(area.contains((2, 3)));
/// assert_eq!(area.expanded(1)?, Rect::from_size((-1, -1), 5, 6)?);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

impl Rect {
    /// Every cell that has coordinates.
    pub(crate) const ALL: Self = Self { left: i64::MIN, top: i64::MIN, right: i64::MAX, bottom: i64::MAX };

    /// The rectangle between two opposite corners, both included.
    pub fn new(corner: Cell, opposite: Cell) -> Self {
        Self {
            left: corner.0.min(opposite.0),
            top: corner.1.min(opposite.1),
            right: corner.0.max(opposite.0),
            bottom: corner.1.max(opposite.1),
        }
    }

    /// The rectangle of `width` by `height` cells whose top left cell is `top_left`.
    ///
    /// # Errors
    /// If a side is 0, or the rectangle would leave the range of `i64`.
    pub fn from_size(top_left: Cell, width: u64, height: u64) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::invalid(format!("a rectangle of {width}×{height} has no cells")));
        }
        let corner =
            top_left.0.checked_add_unsigned(width - 1).zip(top_left.1.checked_add_unsigned(height - 1));
        Ok(Self::new(top_left, corner.ok_or_else(too_large)?))
    }

    /// The x of the first column.
    pub fn left(&self) -> i64 {
        self.left
    }

    /// The y of the first row.
    pub fn top(&self) -> i64 {
        self.top
    }

    /// The x of the last column.
    pub fn right(&self) -> i64 {
        self.right
    }

    /// The y of the last row.
    pub fn bottom(&self) -> i64 {
        self.bottom
    }

    /// The number of columns. The widest rectangle has 2^64, one more than a `u64` holds.
    pub fn width(&self) -> u128 {
        u128::from(self.right.abs_diff(self.left)) + 1
    }

    /// The number of rows.
    pub fn height(&self) -> u128 {
        u128::from(self.bottom.abs_diff(self.top)) + 1
    }

    /// Whether `cell` lies inside.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.left..=self.right).contains(&cell.0) && (self.top..=self.bottom).contains(&cell.1)
    }

    /// Whether all of `other` lies inside.
    #[inline]
    pub(crate) fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The cells that lie in both, if there are any.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    /// The same rectangle, `dx` to the right and `dy` down.
    ///
    /// # Errors
    /// If it would leave the range of `i64`.
    pub fn translated(self, dx: i64, dy: i64) -> Result<Self> {
        let moved = |(x, y): Cell| x.checked_add(dx).zip(y.checked_add(dy)).ok_or_else(moved_too_far);
        Ok(Self::new(moved((self.left, self.top))?, moved((self.right, self.bottom))?))
    }

    /// The same rectangle with `margin` more cells on every side.
    ///
    /// # Errors
    /// If it would leave the range of `i64`.
    #[inline]
    pub fn expanded(self, margin: u64) -> Result<Self> {
        let expanded = || {
            let (left, top) =
                (self.left.checked_sub_unsigned(margin)?, self.top.checked_sub_unsigned(margin)?);
            let (right, bottom) =
                (self.right.checked_add_unsigned(margin)?, self.bottom.checked_add_unsigned(margin)?);
            Some(Self { left, top, right, bottom })
        };
        expanded().ok_or_else(too_large)
    }

    /// The smallest rectangle that holds `cells`, if there are any.
    pub(crate) fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        cells.into_iter().map(|cell| Self::new(cell, cell)).reduce(Self::union)
    }

    pub(crate) fn longer_side(self) -> u128 {
        self.width().max(self.height())
    }

    /// As [`translated`](Self::translated), for a rectangle that is known to stay within `i64`.
    pub(crate) fn shifted(self, (dx, dy): Cell) -> Self {
        Self::new((self.left + dx, self.top + dy), (self.right + dx, self.bottom + dy))
    }

    /// As [`expanded`](Self::expanded), but cut off at the ends of `i64`.
    pub(crate) fn grown(self, margin: i64) -> Self {
        Self::new(
            (self.left.saturating_sub(margin), self.top.saturating_sub(margin)),
            (self.right.saturating_add(margin), self.bottom.saturating_add(margin)),
        )
    }

    /// The rectangle between two corners that may lie beyond `i64`, cut off there.
    pub(crate) fn saturating(corner: Point, opposite: Point) -> Self {
        let cut = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Self::new((cut(corner.0), cut(corner.1)), (cut(opposite.0), cut(opposite.1)))
    }
}

/// The error for a move whose result has no coordinates.
pub(crate) fn moved_too_far() -> Error {
    Error::new(ErrorKind::OutOfRange, "a cell would move beyond 64-bit coordinates")
}

fn too_large() -> Error {
    Error::new(ErrorKind::OutOfRange, "the rectangle would reach beyond 64-bit coordinates")
}
