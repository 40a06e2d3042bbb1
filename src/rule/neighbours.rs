//! The three sets of neighbours that a rule's notation can speak of.

use super::{
    CENTRE, Neighbourhood, Rule,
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
    pub(super) fn count(self, cells: Neighbourhood) -> usize {
        (cells & self.mask()).count_ones() as usize
    }

    /// Whether `table` looks at no other neighbours.
    pub(super) fn suffice_for(self, table: &Table) -> bool {
        (0..=FULL).all(|cells| table.lives(cells) == table.lives(cells & (self.mask() | CENTRE)))
    }
}

impl Rule {
    /// What becomes of a cell with these `neighbours`: bit 0 if it is dead, and bit 1 if it is alive.
    pub(crate) fn fate(&self, neighbours: Neighbourhood) -> u8 {
        u8::from(self.lives(neighbours)) | u8::from(self.lives(neighbours | CENTRE)) << 1
    }

    /// The [`fate`](Self::fate) for each count of `counted` cells, or `None` if the count does not decide it.
    pub(crate) fn fates(&self, counted: Neighbours) -> Option<[u8; 9]> {
        let mut fates: [Option<u8>; 9] = [None; 9];
        for neighbours in (0..=FULL).filter(|cells| cells & CENTRE == 0) {
            let fate = self.fate(neighbours);
            if *fates[counted.count(neighbours)].get_or_insert(fate) != fate {
                return None;
            }
        }
        Some(fates.map(Option::unwrap_or_default))
    }
}
