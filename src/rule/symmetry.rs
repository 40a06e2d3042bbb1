//! Which turns and mirrors a rule is blind to, and what the others make of it.

use super::{Neighbourhood, Rule, table::Table};
use crate::{base::Result, cell_set::Symmetry};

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
