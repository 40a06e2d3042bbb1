//! The eight symmetries of the square, and motions: a symmetry followed by a shift.

use crate::base::{Cell, Point, Rect, Result, by_name, moved_too_far};

/// One of the eight ways to turn or mirror the plane about the cell `(0, 0)`.
///
/// The names describe the board as it is drawn, with y growing downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// `(x, y)` stays where it is.
    #[default]
    Identity,
    /// A quarter turn that takes right to down: `(x, y)` goes to `(-y, x)`.
    RotateClockwise,
    /// A half turn: `(x, y)` goes to `(-x, -y)`.
    Rotate180,
    /// A quarter turn that takes right to up: `(x, y)` goes to `(y, -x)`.
    RotateCounterClockwise,
    /// Left and right change places: `(x, y)` goes to `(-x, y)`.
    FlipLeftRight,
    /// Top and bottom change places: `(x, y)` goes to `(x, -y)`.
    FlipTopBottom,
    /// Rows become columns: `(x, y)` goes to `(y, x)`.
    FlipDiagonal,
    /// The mirror runs from bottom left to top right: `(x, y)` goes to `(-y, -x)`.
    FlipAntiDiagonal,
}

by_name!(Symmetry, "a symmetry");

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::RotateClockwise,
        Self::Rotate180,
        Self::RotateCounterClockwise,
        Self::FlipLeftRight,
        Self::FlipTopBottom,
        Self::FlipDiagonal,
        Self::FlipAntiDiagonal,
    ];

    /// The name that the command uses: `identity`, `cw`, `180`, `ccw`, `left-right`, `top-bottom`, `diagonal` or
    /// `anti-diagonal`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::RotateClockwise => "cw",
            Self::Rotate180 => "180",
            Self::RotateCounterClockwise => "ccw",
            Self::FlipLeftRight => "left-right",
            Self::FlipTopBottom => "top-bottom",
            Self::FlipDiagonal => "diagonal",
            Self::FlipAntiDiagonal => "anti-diagonal",
        }
    }

    /// Where `cell` goes, or `None` if that takes the negative of `i64::MIN`.
    ///
    /// ```
    /// assert_eq!(sparselife::Symmetry::RotateClockwise.apply((3, 1)), Some((-1, 3)));
    /// ```
    #[inline]
    pub fn apply(self, cell: Cell) -> Option<Cell> {
        Motion::from(self).apply(cell)
    }

    /// The symmetry that undoes this one.
    #[inline]
    pub(crate) fn inverse(self) -> Self {
        match self {
            Self::RotateClockwise => Self::RotateCounterClockwise,
            Self::RotateCounterClockwise => Self::RotateClockwise,
            own_inverse => own_inverse,
        }
    }

    /// Whether rows become columns.
    #[inline]
    pub(crate) fn swaps_axes(self) -> bool {
        use Symmetry::*;
        matches!(self, RotateClockwise | RotateCounterClockwise | FlipDiagonal | FlipAntiDiagonal)
    }

    /// Whether x and whether y changes its sign, after any swap of the axes.
    #[inline]
    pub(crate) fn reverses(self) -> (bool, bool) {
        use Symmetry::*;
        (
            matches!(self, RotateClockwise | Rotate180 | FlipLeftRight | FlipAntiDiagonal),
            matches!(self, RotateCounterClockwise | Rotate180 | FlipTopBottom | FlipAntiDiagonal),
        )
    }

    /// Turns a square bitmap within its own outline. Its side is `rows.len()`, a power of two up to 64.
    pub(crate) fn turn_bitmap(self, rows: &mut [u64]) {
        let side = rows.len();
        if self.swaps_axes() {
            transpose(rows);
        }
        let (reverses_x, reverses_y) = self.reverses();
        if reverses_x {
            rows.iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - side));
        }
        if reverses_y {
            rows.reverse();
        }
    }
}

/// Exchanges the north-east and south-west quarters of a square bitmap, then those of each quarter, and so on.
fn transpose(rows: &mut [u64]) {
    let mut half = rows.len() / 2;
    while half > 0 {
        // Runs of `half` ones and `half` zeros: the western half of every square of this size.
        let west = u64::MAX / ((1 << half) + 1);
        for band in rows.chunks_exact_mut(2 * half) {
            let (north, south) = band.split_at_mut(half);
            for (upper, lower) in north.iter_mut().zip(south) {
                let differences = (*upper >> half ^ *lower) & west;
                *upper ^= differences << half;
                *lower ^= differences;
            }
        }
        half /= 2;
    }
}

/// A symmetry and then a shift. The shift may be too long for `i64`, as from one end of its range to the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub(crate) symmetry: Symmetry,
    pub(crate) shift: (i128, i128),
}

impl From<Symmetry> for Motion {
    fn from(symmetry: Symmetry) -> Self {
        Self { symmetry, shift: (0, 0) }
    }
}

impl Motion {
    pub(crate) fn shift(dx: i128, dy: i128) -> Self {
        Self { symmetry: Symmetry::Identity, shift: (dx, dy) }
    }

    /// The motion that turns `area` by `symmetry`, and puts the top left corner of the result at `corner`.
    pub(crate) fn placing(area: Rect, symmetry: Symmetry, corner: Cell) -> Self {
        let turned = |x: i64, y: i64| Self::from(symmetry).apply_wide((x.into(), y.into()));
        let (one, other) = (turned(area.left(), area.top()), turned(area.right(), area.bottom()));
        let (left, top) = (one.0.min(other.0), one.1.min(other.1));
        Self { symmetry, shift: (i128::from(corner.0) - left, i128::from(corner.1) - top) }
    }

    /// Where a position goes, within `i64` or beyond.
    #[inline]
    pub(crate) fn apply_wide(self, (x, y): Point) -> Point {
        let (x, y) = if self.symmetry.swaps_axes() { (y, x) } else { (x, y) };
        let (reverses_x, reverses_y) = self.symmetry.reverses();
        (self.shift.0 + if reverses_x { -x } else { x }, self.shift.1 + if reverses_y { -y } else { y })
    }

    /// Where `cell` goes, or `None` if that is beyond `i64`.
    #[inline]
    pub(crate) fn apply(self, (x, y): Cell) -> Option<Cell> {
        let (x, y) = self.apply_wide((x.into(), y.into()));
        Some((x.try_into().ok()?, y.try_into().ok()?))
    }

    /// Where `area` goes, or an error if any of it goes beyond `i64`.
    pub(crate) fn apply_to_area(self, area: Rect) -> Result<Rect> {
        let corners = self.apply((area.left(), area.top())).zip(self.apply((area.right(), area.bottom())));
        corners.map(|(corner, opposite)| Rect::new(corner, opposite)).ok_or_else(moved_too_far)
    }
}
