//! Moving, turning, combining and comparing sets of cells.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::{CellSet, Motion, Symmetry};
use crate::base::{Cell, Error, ErrorKind, Result, by_name};

/// A way to make one pattern of two, cell by cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// The cells that live in either.
    #[default]
    Or,
    /// The cells that live in both.
    And,
    /// The cells that live in exactly one: the differences.
    Xor,
    /// The cells that live in the first alone.
    Minus,
}

by_name!(Combine, "a way to combine");

impl Combine {
    /// Every way.
    pub const ALL: &[Self] = &[Self::Or, Self::And, Self::Xor, Self::Minus];

    /// `or`, `and`, `xor` or `minus`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Xor => "xor",
            Self::Minus => "minus",
        }
    }

    /// Combines two bitmaps of the same place.
    pub(crate) fn rows<const N: usize>(self, first: &[u32; N], second: &[u32; N]) -> [u32; N] {
        std::array::from_fn(|y| match self {
            Self::Or => first[y] | second[y],
            Self::And => first[y] & second[y],
            Self::Xor => first[y] ^ second[y],
            Self::Minus => first[y] & !second[y],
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

    /// The same cells, moved so that the top left corner of their box is `(0, 0)`.
    ///
    /// # Errors
    /// If the box is more than 2^63 cells wide or high.
    pub fn normalized(&self) -> Result<Self> {
        self.normalized_after(Symmetry::Identity)
    }

    /// One [normalized](Self::normalized) form for all eight orientations of the cells, wherever they lie.
    ///
    /// It is the orientation whose cells, listed in reading order, come first.
    ///
    /// ```
    /// use std::collections::HashSet;
    /// use sparselife::{CellSet, Symmetry};
    ///
    /// let glider: CellSet = "bo$2bo$3o!".parse()?;
    /// let mut shapes = HashSet::new();
    /// for symmetry in Symmetry::ALL {
    ///     shapes.insert(glider.transformed(symmetry)?.canonical()?);
    /// }
    /// assert_eq!(shapes.len(), 1);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the box is more than 2^63 cells wide or high.
    pub fn canonical(&self) -> Result<Self> {
        let mut first: Option<Vec<Cell>> = None;
        for symmetry in Symmetry::ALL {
            let cells = self.normalized_after(symmetry)?.sorted();
            let comes_before =
                |other: &Vec<Cell>| cells.iter().map(|&(x, y)| (y, x)).lt(other.iter().map(|&(x, y)| (y, x)));
            if first.as_ref().is_none_or(comes_before) {
                first = Some(cells);
            }
        }
        Ok(first.into_iter().flatten().collect())
    }

    /// Whether every live cell lives in `other` too.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.live.is_subset(&other.live)
    }

    /// Whether every live cell of `other` lives here too.
    pub fn is_superset(&self, other: &Self) -> bool {
        other.is_subset(self)
    }

    /// Whether no cell lives in both.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.live.is_disjoint(&other.live)
    }

    /// The cells turned by `symmetry`, with the top left corner of their box at `(0, 0)`.
    pub(crate) fn normalized_after(&self, symmetry: Symmetry) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(Self::new()) };
        let motion = Motion::placing(bounds, symmetry, (0, 0));
        self.mapped(|cell| motion.apply(cell))
    }

    fn mapped(&self, map: impl Fn(Cell) -> Option<Cell>) -> Result<Self> {
        if let Some((x, y)) = self.iter().filter(|&cell| map(cell).is_none()).min() {
            let message = format!("the cell ({x}, {y}) would move beyond 64-bit coordinates");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let mut moved = Self::with_capacity(self.len());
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
