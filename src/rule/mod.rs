//! Rules: which cells live on, and on what grid.

mod display;
mod grid;
mod hensel;
mod names;
mod parse;

pub use grid::Edges;
pub(crate) use grid::Grid;

use crate::{error::Result, geometry::Rect};

/// A cell and its eight neighbours as nine bits in reading order: bit 0 is north-west and bit 8 south-east.
pub(crate) type Neighbourhood = u16;

/// The bit of a [`Neighbourhood`] that is the cell itself.
pub(crate) const CENTRE: Neighbourhood = 1 << 4;

/// A two-state rule on the eight-cell neighbourhood, and the grid that it runs on.
///
/// The default is Conway's Life, `B3/S23`, on the unbounded plane.
///
/// A rule parses from counts of neighbours (`B36/S23`, `b36s23`, `S23/B36`, or survival first as `23/36`),
/// from Hensel's isotropic notation (`B2-a/S12`) and from names such as `HighLife`. `:P40,30` after it is a
/// grid with dead edges, and `:T40,30` a torus. It displays in canonical form.
///
/// ```
/// use sparselife::{ErrorKind, Rule};
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::LIFE);
/// assert_eq!("HighLife:T40".parse::<Rule>()?.to_string(), "B36/S23:T40,40");
/// assert_eq!("B2/S/C3".parse::<Rule>().unwrap_err().kind(), ErrorKind::Unsupported);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    /// A bit for each neighbourhood. The empty one never gives birth, and symmetric ones agree.
    table: [u64; 8],
    grid: Grid,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the unbounded plane.
    pub const LIFE: Self = {
        let mut table = [0; 8];
        let mut cells: usize = 0;
        while cells < 512 {
            if cells.count_ones() == 3 || cells.count_ones() == 4 && cells & CENTRE as usize != 0 {
                table[cells / 64] |= 1 << (cells % 64);
            }
            cells += 1;
        }
        Self { table, grid: Grid::PLANE }
    };

    /// The same rule on a grid of `width` by `height` cells, centred on the origin.
    ///
    /// A size of 0 leaves that axis unbounded, and [`Edges::Open`] gives the whole plane.
    ///
    /// # Errors
    /// If a side is longer than 2^62.
    pub fn with_grid(&self, width: u64, height: u64, edges: Edges) -> Result<Self> {
        Ok(self.on(Grid::new(width, height, edges)?))
    }

    /// What happens at the edges of the grid.
    pub fn edges(&self) -> Edges {
        self.grid.edges()
    }

    /// The cells of a bounded grid. An axis without bounds spans all of `i64`; the plane gives `None`.
    pub fn area(&self) -> Option<Rect> {
        (self.grid != Grid::PLANE).then(|| self.grid.area())
    }

    pub(crate) fn on(&self, grid: Grid) -> Self {
        Self { table: self.table, grid }
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    /// Whether the centre of `cells` is alive one generation later.
    pub(crate) fn lives(&self, cells: Neighbourhood) -> bool {
        self.table[usize::from(cells) / 64] >> (cells % 64) & 1 == 1
    }

    /// Whether this is `B3/S23`, on any grid.
    pub(crate) fn is_life(&self) -> bool {
        self.table == Self::LIFE.table
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
