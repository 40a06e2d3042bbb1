//! Moving, turning and combining sets of cells.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::CellSet;
use crate::{
    error::{Error, ErrorKind, Result},
    geometry::Cell,
};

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

    /// Where `cell` goes, or `None` if that takes the negative of `i64::MIN`.
    pub(crate) fn apply(self, (x, y): Cell) -> Option<Cell> {
        Some(match self {
            Self::Identity => (x, y),
            Self::RotateClockwise => (y.checked_neg()?, x),
            Self::Rotate180 => (x.checked_neg()?, y.checked_neg()?),
            Self::RotateCounterClockwise => (y, x.checked_neg()?),
            Self::FlipLeftRight => (x.checked_neg()?, y),
            Self::FlipTopBottom => (x, y.checked_neg()?),
            Self::FlipDiagonal => (y, x),
            Self::FlipAntiDiagonal => (y.checked_neg()?, x.checked_neg()?),
        })
    }
}

impl CellSet {
    /// The same cells, `dx` to the right and `dy` down.
    ///
    /// Sets combine with `|`, `&`, `-` and `^`, owned or borrowed:
    ///
    /// ```
    /// use sparselife::CellSet;
    ///
    /// let blinker = CellSet::from([(0, 1), (1, 1), (2, 1)]);
    /// let before = blinker.translated(10, 0)? | &blinker;
    /// let mut after = before.clone();
    /// after.step();
    /// let births = &after - &before;
    /// assert_eq!(births, CellSet::from([(1, 0), (1, 2), (11, 0), (11, 2)]));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave the range of `i64`.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Self> {
        self.mapped(|(x, y)| Some((x.checked_add(dx)?, y.checked_add(dy)?)))
    }

    /// The same cells, turned or mirrored about `(0, 0)`.
    ///
    /// ```
    /// use sparselife::{CellSet, Symmetry};
    ///
    /// let to_the_right = CellSet::from([(0, 0), (1, 0), (2, 0)]);
    /// let downwards = to_the_right.transformed(Symmetry::RotateClockwise)?;
    /// assert_eq!(downwards, CellSet::from([(0, 0), (0, 1), (0, 2)]));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a cell would leave the range of `i64`, which only a coordinate of `i64::MIN` can.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.mapped(|cell| symmetry.apply(cell))
    }

    fn mapped(&self, map: impl Fn(Cell) -> Option<Cell>) -> Result<Self> {
        if let Some((x, y)) = self.iter().filter(|&cell| map(cell).is_none()).min() {
            let message = format!("the cell ({x}, {y}) would move beyond 64-bit coordinates");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let mut moved = Self::new();
        moved.live.reserve(self.len());
        moved.extend(self.iter().filter_map(map));
        Ok(moved)
    }
}

/// One operator, for every mix of owned and borrowed sets.
macro_rules! set_operator {
    ($doc:literal, $Operator:ident::$operate:ident, $Assign:ident::$assign:ident) => {
        #[doc = $doc]
        impl $Operator<&CellSet> for &CellSet {
            type Output = CellSet;

            fn $operate(self, other: &CellSet) -> CellSet {
                CellSet { live: $Operator::$operate(&self.live, &other.live), ..CellSet::new() }
            }
        }

        impl $Operator<CellSet> for &CellSet {
            type Output = CellSet;

            fn $operate(self, other: CellSet) -> CellSet {
                self.$operate(&other)
            }
        }

        impl $Operator<&CellSet> for CellSet {
            type Output = CellSet;

            fn $operate(mut self, other: &CellSet) -> CellSet {
                self.$assign(other);
                self
            }
        }

        impl $Operator for CellSet {
            type Output = CellSet;

            fn $operate(self, other: CellSet) -> CellSet {
                self.$operate(&other)
            }
        }

        impl $Assign<&CellSet> for CellSet {
            fn $assign(&mut self, other: &CellSet) {
                self.live.$assign(&other.live);
            }
        }

        impl $Assign for CellSet {
            fn $assign(&mut self, other: CellSet) {
                self.$assign(&other);
            }
        }
    };
}

set_operator!("The cells that live in either set.", BitOr::bitor, BitOrAssign::bitor_assign);
set_operator!("The cells that live in both sets.", BitAnd::bitand, BitAndAssign::bitand_assign);
set_operator!("The cells that live in the first set alone.", Sub::sub, SubAssign::sub_assign);
set_operator!("The cells that live in exactly one of the sets.", BitXor::bitxor, BitXorAssign::bitxor_assign);
