//! Rules: which cells live on, and on what grid.
//!
//! ```text
//! table, neighbours             what becomes of a cell in each neighbourhood
//! symmetry, background, range   what follows from that table
//! grid, seams                   the extent of the board, and how its edges are joined
//! parse, parse_grid, display    the notation, with the parts that hensel, map and names supply
//! ```

mod background;
mod display;
mod grid;
pub(crate) mod hensel;
mod map;
mod names;
mod neighbours;
mod parse;
mod parse_grid;
mod range;
mod seams;
mod symmetry;
mod table;

pub use grid::Edges;
pub(crate) use grid::Grid;
pub(crate) use neighbours::Neighbours;
pub(crate) use seams::Piece;
pub(crate) use symmetry::Orientation;
pub(crate) use table::{CENTRE, Neighbourhood};

use background::Background;
use table::{FULL, Table};

use crate::base::{Rect, Result};

/// A two-state rule on the 3×3 neighbourhood, and the grid that it runs on.
///
/// The default is Conway's Life, `B3/S23`, on the unbounded plane.
///
/// | A rule parses from | Example |
/// | --- | --- |
/// | Counts of neighbours | `B36/S23`, `b36s23`, `S23/B36`, or survival first as `23/36` |
/// | Hensel's isotropic letters | `B2-a/S12` |
/// | Counts of von Neumann or hexagonal neighbours | `B2/S013V`, `B2/S34H`, `B2o/S2m34H` |
/// | A table of 32, 128 or 512 bits | `MAPaW3Qqg` |
/// | One of Wolfram's even numbers | `W110` |
/// | A name | `HighLife` |
///
/// A grid may follow: `:P40,30` has dead edges, `:T40,30` is a torus, `:T40+5,30` a shifted one, `:K40*,30` a Klein
/// bottle, `:C40,30` a cross-surface and `:S40` a sphere. For rules with B0, see
/// [`Universe::background_is_alive`](crate::Universe::background_is_alive).
///
/// Rules that do the same are equal, and display in the simplest notation that has them.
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
    /// What becomes of the stored cells in the step from an even generation. Empty space stays empty.
    table: Table,
    background: Background,
    /// A bit for each symmetry of the table.
    symmetries: u8,
    grid: Grid,
}

impl Rule {
    /// Conway's Life, `B3/S23`, on the unbounded plane.
    pub const LIFE: Self =
        Self { table: Table::LIFE, background: Background::Dead, symmetries: u8::MAX, grid: Grid::PLANE };

    /// The rule on the plane under which the true cells follow `table`.
    fn from_table(table: Table) -> Self {
        let background = match (table.lives(0), table.lives(FULL)) {
            (false, _) => Background::Dead,
            (true, true) => Background::Alive,
            (true, false) => Background::Alternating,
        };
        let stored = table.inverted(background.is_alive(false), background.is_alive(true));
        Self { table: stored, background, symmetries: symmetry::symmetries_of(&table), grid: Grid::PLANE }
    }

    /// The table that the rule's notation describes.
    fn true_table(&self) -> Table {
        self.table.inverted(self.background.is_alive(false), self.background.is_alive(true))
    }

    /// The same rule on a grid of `width` by `height` cells, centred on the origin.
    ///
    /// A size of 0 leaves that axis unbounded, and [`Edges::Open`] gives the whole plane.
    ///
    /// # Errors
    /// If a side is longer than 2^62, or the edges are [`Edges::Twisted`].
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
        Self { grid, ..*self }
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    /// Whether the centre of `cells` is stored one generation later. If the rule [alternates](Self::alternates),
    /// this holds for the step from an even generation only.
    #[inline]
    pub(crate) fn lives(&self, cells: Neighbourhood) -> bool {
        self.table.lives(cells)
    }

    /// Whether the stored cells follow `B3/S23` in every generation, on any grid. Under Life's negative,
    /// `B0123478/S01234678`, they do too.
    pub(crate) fn is_life(&self) -> bool {
        self.table == Table::LIFE && !self.alternates()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
