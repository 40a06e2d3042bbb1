//! The turns and mirrors that leave a rule unchanged, and the rule that each of the others turns it into.

use super::{Neighbourhood, Neighbours, Rule, table::Table};
use crate::{
    base::{Cell, Result},
    cell_set::Symmetry,
};

/// A way to lay an object: a symmetry of the square, and then some turns by 60° on a hexagonal grid.
#[derive(Clone, Copy)]
pub(crate) struct Orientation(Symmetry, u8);

impl Orientation {
    pub(crate) fn apply(self, cell: Cell) -> Option<Cell> {
        self.0.apply(cell).map(|cell| turned_by_sixths(cell, self.1))
    }

    pub(crate) fn undo(self, cell: Cell) -> Option<Cell> {
        self.0.inverse().apply(turned_by_sixths(cell, (6 - self.1) % 6))
    }
}

/// Each sixth of a turn takes the hexagonal neighbour in the east to the south-east, and that one to the south.
fn turned_by_sixths(cell: Cell, sixths: u8) -> Cell {
    (0..sixths).fold(cell, |(x, y), _| (x - y, x))
}

/// `cells` with each bit moved to the place that `moves` gives for it.
fn turned(cells: Neighbourhood, moves: &[u16; 9]) -> Neighbourhood {
    (0..9).map(|bit| (cells >> bit & 1) << moves[bit]).sum()
}

/// The table that treats a turned neighbourhood as `table` treats the original.
fn turned_table(table: &Table, symmetry: Symmetry) -> Table {
    let mut back = [0; 9];
    for bit in 0..9 {
        let (x, y) = symmetry.apply((bit % 3 - 1, bit / 3 - 1)).unwrap_or_default();
        back[(3 * y + x + 4) as usize] = bit as u16;
    }
    Table::from_fn(|cells| table.lives(turned(cells, &back)))
}

/// A bit for each symmetry of `table`, in the order in which they are declared.
pub(super) fn symmetries_of(table: &Table) -> u8 {
    let kept = Symmetry::ALL.into_iter().filter(|&symmetry| turned_table(table, symmetry) == *table);
    kept.map(|symmetry| 1 << symmetry as u8).sum()
}

impl Rule {
    /// Whether a pattern on the plane that is turned by `symmetry` evolves as the original does, turned.
    ///
    /// Life and all rules of counts or Hensel's letters have all eight symmetries. The grid plays no part.
    ///
    /// ```
    /// use sparselife::{Rule, Symmetry};
    ///
    /// let hexagonal: Rule = "B2/S34H".parse()?;
    /// assert!(hexagonal.has_symmetry(Symmetry::Rotate180));
    /// assert!(!hexagonal.has_symmetry(Symmetry::FlipLeftRight));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        self.symmetries >> symmetry as u8 & 1 == 1
    }

    /// Every symmetry that the rule [has](Self::has_symmetry), the identity first.
    pub(crate) fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        Symmetry::ALL.into_iter().filter(|&symmetry| self.has_symmetry(symmetry))
    }

    /// Whether the rule has all eight symmetries.
    pub(crate) fn is_isotropic(&self) -> bool {
        self.symmetries().count() == Symmetry::ALL.len()
    }

    /// Whether the rule is one of a hexagonal grid: it looks at those six neighbours, and a turn by 60° leaves it unchanged.
    pub(crate) fn is_hexagonal(&self) -> bool {
        // Where that turn takes each bit. The two corners that are no neighbours stay.
        const MOVES: [u16; 9] = [1, 5, 2, 0, 4, 8, 6, 3, 7];
        !self.is_isotropic()
            && Neighbours::Hexagonal.suffice_for(&self.table)
            && Table::from_fn(|cells| self.table.lives(turned(cells, &MOVES))) == self.table
    }

    /// Every orientation in which an object behaves the same: up to eight, or twelve on a hexagonal grid.
    pub(crate) fn orientations(&self) -> Vec<Orientation> {
        // Three sixths are a half turn, which is among the symmetries of the square.
        let sixths = 0..if self.is_hexagonal() { 3 } else { 1 };
        sixths.flat_map(|sixths| self.symmetries().map(move |square| Orientation(square, sixths))).collect()
    }

    /// Whether the copies of the board beyond its seams evolve as the board does.
    ///
    /// They do unless a seam mirrors or turns the cells in a way that the rule notices. Then the cells across
    /// a seam must be fetched afresh in every generation.
    pub(crate) fn is_blind_to_seams(&self) -> bool {
        self.grid.turns().iter().all(|&turn| self.has_symmetry(turn))
    }

    /// The rule under which a board that is turned by `symmetry`, grid and all, evolves as the original does.
    ///
    /// It fails if the turned grid has no notation, as a sphere after a quarter turn.
    pub(crate) fn turned(&self, symmetry: Symmetry) -> Result<Self> {
        let grid = self.grid.turned(symmetry)?;
        Ok(Self::from_table(turned_table(&self.true_table(), symmetry)).on(grid))
    }
}
