//! Rules: which cells live on, and on what grid.

mod display;
mod grid;
mod hensel;
mod map;
mod names;
mod neighbours;
mod parse;
mod parse_grid;
mod seams;
mod symmetry;
mod table;

pub use grid::Edges;
pub(crate) use grid::Grid;
pub(crate) use neighbours::Neighbours;
pub(crate) use seams::Piece;
pub(crate) use table::{CENTRE, Neighbourhood};

use table::{FULL, Table};

use crate::{error::Result, geometry::Rect};

/// What becomes of the empty space around a pattern.
///
/// A board stores the cells that differ from this background, so that it stays finite under any rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Background {
    Dead,
    /// Empty space comes to life (B0) and stays alive (S8). It counts as alive from generation 0.
    Alive,
    /// Empty space comes to life and dies again: it is alive in the odd generations.
    Alternating,
}

impl Background {
    fn is_alive(self, odd: bool) -> bool {
        self == Self::Alive || self == Self::Alternating && odd
    }
}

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

    /// Whether the background is alive in the `odd` generations, or in the even ones.
    pub(crate) fn background_is_alive(&self, odd: bool) -> bool {
        self.background.is_alive(odd)
    }

    /// Whether the stored cells follow one rule in even generations and another in odd ones, as they do with B0
    /// and without S8. Equal cells then have equal futures only if they are an even number of generations apart.
    pub(crate) fn alternates(&self) -> bool {
        self.background == Background::Alternating
    }

    /// A rule whose [`lives`](Self::lives) speaks of the true cells, B0 and all. No board can hold what it does
    /// to empty space, but a window of the kernel can.
    pub(crate) fn on_true_cells(&self) -> Self {
        Self { table: self.true_table(), background: Background::Dead, ..*self }
    }

    /// The rule without B0 that the stored cells follow in the step from an `odd` generation, or an even one.
    pub(crate) fn phase(&self, odd: bool) -> Self {
        let table = if odd && self.alternates() { self.table.inverted(true, true) } else { self.table };
        Self { table, background: Background::Dead, ..*self }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
