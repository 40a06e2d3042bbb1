//! The soups of Catagolue, the public census: an id and a symmetry name each one.

use std::{fmt, str::FromStr};

use sha2::{Digest, Sha256};

use crate::{
    base::{Cell, Error, Result, quoted},
    cell_set::CellSet,
    rule::Rule,
};

/// The side of the square that the 256 bits of a hash fill.
const SIDE: i64 = 16;

/// One of the sixteen symmetries that Catagolue's square soups come in. It parses from and displays as its name.
///
/// A name begins with the group: `C1` has no symmetry, `C2` and `C4` a half and a quarter turn, and `D2`, `D4` and
/// `D8` one, two and four mirrors, which are upright (`+`) or diagonal (`x`). The last digit says what the centre
/// lies on: 1 cell, the edge between 2, or the corner between 4.
///
/// ```
/// use sparselife::{SoupSymmetry, Universe};
///
/// let soup = "D8_1".parse::<SoupSymmetry>()?.soup("k_example7");
/// assert_eq!(Universe::from(soup).bounds()?.unwrap().width(), 31);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SoupSymmetry {
    name: &'static str,
    group: Group,
    /// Whether the centre lies between two columns, and between two rows.
    between: (bool, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    None,
    HalfTurn,
    QuarterTurn,
    UprightMirror,
    DiagonalMirror,
    UprightMirrors,
    DiagonalMirrors,
    AllMirrors,
}

impl SoupSymmetry {
    /// No symmetry: a 16×16 square. This is the default.
    pub const C1: Self = Self::ALL[0];

    /// Every symmetry, `C1` first.
    pub const ALL: &[Self] = &[
        Self::new("C1", Group::None, (false, false)),
        Self::new("C2_1", Group::HalfTurn, (false, false)),
        Self::new("C2_2", Group::HalfTurn, (true, false)),
        Self::new("C2_4", Group::HalfTurn, (true, true)),
        Self::new("C4_1", Group::QuarterTurn, (false, false)),
        Self::new("C4_4", Group::QuarterTurn, (true, true)),
        Self::new("D2_+1", Group::UprightMirror, (false, false)),
        Self::new("D2_+2", Group::UprightMirror, (false, true)),
        Self::new("D2_x", Group::DiagonalMirror, (false, false)),
        Self::new("D4_+1", Group::UprightMirrors, (false, false)),
        Self::new("D4_+2", Group::UprightMirrors, (true, false)),
        Self::new("D4_+4", Group::UprightMirrors, (true, true)),
        Self::new("D4_x1", Group::DiagonalMirrors, (false, false)),
        Self::new("D4_x4", Group::DiagonalMirrors, (true, true)),
        Self::new("D8_1", Group::AllMirrors, (false, false)),
        Self::new("D8_4", Group::AllMirrors, (true, true)),
    ];

    const fn new(name: &'static str, group: Group, between: (bool, bool)) -> Self {
        Self { name, group, between }
    }

    /// The width and the height of the rectangle that a soup fills.
    pub fn size(self) -> (u64, u64) {
        let (side, doubled) = (SIDE as u64, |is_between| 2 * SIDE as u64 - 1 + u64::from(is_between));
        match self.group {
            Group::None | Group::DiagonalMirror => (side, side),
            Group::UprightMirror => (side, doubled(self.between.1)),
            _ => (doubled(self.between.0), doubled(self.between.1)),
        }
    }

    /// The soup that Catagolue knows by `id` in this symmetry, centred on the origin as a bounded grid is.
    ///
    /// The bits of the id's SHA-256 fill a 16×16 square, and the symmetry makes the rest.
    /// For a hexagonal rule, use [`soup_in`](Self::soup_in).
    pub fn soup(self, id: &str) -> CellSet {
        self.soup_in(&Rule::LIFE, id)
    }

    /// The soup that a search in `rule` runs for `id`.
    ///
    /// Catagolue lays [`soup`](Self::soup) with left and right exchanged. That changes what it leaves on a hexagonal
    /// grid, so there this soup is mirrored too. In every other rule it is the same as `soup`.
    pub fn soup_in(self, rule: &Rule, id: &str) -> CellSet {
        let mut cells = Vec::new();
        self.draw(id, rule.is_hexagonal(), &mut cells);
        cells.into_iter().collect()
    }

    /// Replaces `cells` with the live cells of a soup, some of them more than once.
    pub(super) fn draw(self, id: &str, is_hexagonal: bool, cells: &mut Vec<Cell>) {
        cells.clear();
        // Catagolue transposes the square in this one symmetry, except for the ids that begin with `l_`.
        let is_transposed = self.name == "C2_2" && !id.starts_with("l_");
        for (y, row) in (0..).zip(Sha256::digest(id).as_chunks().0) {
            let mut row = u16::from_be_bytes(*row).reverse_bits();
            while row != 0 {
                let x = row.trailing_zeros().into();
                row &= row - 1;
                self.add_images(if is_transposed { (y, x) } else { (x, y) }, cells);
            }
        }
        if is_hexagonal {
            let has_even_width = self.size().0.is_multiple_of(2);
            cells.iter_mut().for_each(|(x, _)| *x = -*x - i64::from(has_even_width));
        }
    }

    /// Adds the cells that one live cell of the square stands for.
    #[inline]
    fn add_images(self, (x, y): Cell, cells: &mut Vec<Cell>) {
        let across = |x: i64| -x - i64::from(self.between.0);
        let down = |y: i64| -y - i64::from(self.between.1);
        let with_half_turn = |(x, y): Cell| [(x, y), (across(x), down(y))];
        let in_other_corners = |(x, y): Cell| [(across(x), y), (x, down(y))];
        let with_diagonal = [(x, y), (y, x)];
        match self.group {
            Group::None => cells.push((x - SIDE / 2, y - SIDE / 2)),
            Group::HalfTurn => cells.extend(with_half_turn((x, y))),
            Group::QuarterTurn => {
                cells.extend([with_half_turn((x, y)), in_other_corners((y, x))].as_flattened())
            }
            Group::UprightMirror => cells.extend([(x - SIDE / 2, y), (x - SIDE / 2, down(y))]),
            Group::UprightMirrors => {
                cells.extend([with_half_turn((x, y)), in_other_corners((x, y))].as_flattened())
            }
            // With a diagonal mirror, the triangle on and above the diagonal makes a whole square.
            Group::DiagonalMirror if x >= y => {
                cells.extend(with_diagonal.map(|(x, y)| (x - SIDE / 2, y - SIDE / 2)))
            }
            Group::AllMirrors if x >= y => {
                cells.extend(with_diagonal.map(with_half_turn).as_flattened());
                cells.extend(with_diagonal.map(in_other_corners).as_flattened());
            }
            Group::DiagonalMirror | Group::AllMirrors => {}
            // The other triangle makes the squares in the other two corners.
            Group::DiagonalMirrors => {
                if x >= y {
                    cells.extend(with_diagonal.map(with_half_turn).as_flattened());
                }
                if x <= y {
                    cells.extend(with_diagonal.map(in_other_corners).as_flattened());
                }
            }
        }
    }
}

impl Default for SoupSymmetry {
    fn default() -> Self {
        Self::C1
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    /// Reads a name such as `D2_+1`, in either case.
    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|symmetry| symmetry.name).collect();
            Error::invalid(format!(
                "{} is no symmetry of soups: use one of {}",
                quoted(name),
                names.join(", ")
            ))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
