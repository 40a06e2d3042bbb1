//! The three sets of neighbours that a rule's notation can speak of.

use super::{
    CENTRE, Neighbourhood,
    table::{FULL, Table},
};

/// The cells around a cell that count as its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Neighbours {
    /// The four orthogonal ones.
    VonNeumann,
    /// All but the north-east and the south-west, which makes the square grid a sheared hexagonal one.
    Hexagonal,
    /// All eight.
    Moore,
}

impl Neighbours {
    /// From the fewest to the most.
    pub(super) const ALL: [Self; 3] = [Self::VonNeumann, Self::Hexagonal, Self::Moore];

    pub(crate) fn mask(self) -> Neighbourhood {
        match self {
            Self::VonNeumann => 0b010_101_010,
            Self::Hexagonal => 0b110_101_011,
            Self::Moore => 0b111_101_111,
        }
    }

    /// What ends a rule's notation, as in `B2/S34H`.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::VonNeumann => "V",
            Self::Hexagonal => "H",
            Self::Moore => "",
        }
    }

    /// How many of them are alive in `cells`.
    pub(crate) fn count(self, cells: Neighbourhood) -> usize {
        (cells & self.mask()).count_ones() as usize
    }

    /// Whether `table` looks at no other neighbours.
    pub(super) fn suffice_for(self, table: &Table) -> bool {
        (0..=FULL).all(|cells| table.lives(cells) == table.lives(cells & (self.mask() | CENTRE)))
    }

    /// The counts at which a cell whose own bit is `centre` lives, or `None` if the count does not decide that.
    pub(super) fn living_counts(self, table: &Table, centre: Neighbourhood) -> Option<Vec<usize>> {
        let mut fates = [None; 9];
        for cells in (0..=FULL).filter(|cells| cells & CENTRE == centre) {
            if *fates[self.count(cells)].get_or_insert(table.lives(cells)) != table.lives(cells) {
                return None;
            }
        }
        Some((0..9).filter(|&count| fates[count] == Some(true)).collect())
    }
}
