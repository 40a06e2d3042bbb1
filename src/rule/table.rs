//! What becomes of a cell in each of its 512 neighbourhoods.

/// A cell and its eight neighbours as nine bits in reading order: bit 0 is north-west and bit 8 south-east.
pub(crate) type Neighbourhood = u16;

/// The bit of a [`Neighbourhood`] that is the cell itself.
pub(crate) const CENTRE: Neighbourhood = 1 << 4;

/// The [`Neighbourhood`] in which all nine cells are alive.
pub(super) const FULL: Neighbourhood = 511;

/// A bit for each [`Neighbourhood`], set if its centre is alive one generation later.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Table([u64; 8]);

impl Table {
    /// `B3/S23`.
    pub(super) const LIFE: Self = {
        let mut words = [0; 8];
        let mut cells: usize = 0;
        while cells < 512 {
            if cells.count_ones() == 3 || cells.count_ones() == 4 && cells & CENTRE as usize != 0 {
                words[cells / 64] |= 1 << (cells % 64);
            }
            cells += 1;
        }
        Self(words)
    };

    pub(super) fn from_fn(lives: impl Fn(Neighbourhood) -> bool) -> Self {
        let mut words = [0; 8];
        for cells in 0..=FULL {
            words[usize::from(cells) / 64] |= u64::from(lives(cells)) << (cells % 64);
        }
        Self(words)
    }

    #[inline]
    pub(super) fn lives(&self, cells: Neighbourhood) -> bool {
        self.0[usize::from(cells) / 64] >> (cells % 64) & 1 == 1
    }

    /// The table for a board that holds the dead cells instead of the live ones `before` a generation, `after`
    /// it, or both.
    pub(super) fn inverted(&self, before: bool, after: bool) -> Self {
        Self::from_fn(|cells| self.lives(if before { cells ^ FULL } else { cells }) != after)
    }
}
