//! Rules with B0, under which empty space comes to life.
//!
//! As in Golly, a board stores the cells that differ from the background, so that it stays finite under any rule.

use super::{Edges, Grid, Rule};
use crate::base::{Error, ErrorKind, Result};

/// What becomes of the empty space around a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Background {
    Dead,
    /// Empty space comes to life (B0) and stays alive (S8). It counts as alive from generation 0.
    Alive,
    /// Empty space comes to life and dies again: it is alive in the odd generations.
    Alternating,
}

impl Background {
    pub(super) fn is_alive(self, odd: bool) -> bool {
        self == Self::Alive || self == Self::Alternating && odd
    }
}

impl Rule {
    /// Whether the background is alive in the `odd` generations, or in the even ones.
    pub(crate) fn background_is_alive(&self, odd: bool) -> bool {
        self.background.is_alive(odd)
    }

    /// Whether the stored cells follow one rule in even generations and another in odd ones, as they do with B0
    /// and without S8. Equal cells then have equal futures only if they are an even number of generations apart.
    pub(crate) fn alternates(&self) -> bool {
        self.background == Background::Alternating
    }

    /// The rule with [`lives`](Self::lives) applying to the true cells instead of the stored ones. With B0 it fills
    /// empty space, so it can step a bitmap in the kernel but not a board.
    pub(crate) fn on_true_cells(&self) -> Self {
        Self { table: self.true_table(), background: Background::Dead, ..*self }
    }

    /// The rule without B0 that the stored cells follow in the step from an `odd` generation, or an even one.
    pub(crate) fn phase(&self, odd: bool) -> Self {
        let table = if odd && self.alternates() { self.table.inverted(true, true) } else { self.table };
        Self { table, background: Background::Dead, ..*self }
    }

    /// Refuses to start from an m×n board of this size if the run would not be that of its true cells.
    ///
    /// The engines take everything outside a board to be background. That is exact unless the board has dead
    /// edges, or lies in a background that is alive from the start.
    pub(crate) fn check_board(&self, (width, height): (u64, u64)) -> Result<()> {
        let why = if self.edges() == Edges::Dead && self.background != Background::Dead {
            "the cells outside the board would come to life, so its edges cannot stay dead"
        } else if self.background == Background::Alive
            && (self.grid.width(), self.grid.height()) != (width, height)
        {
            "all the space around the board would count as alive"
        } else {
            return Ok(());
        };
        let message = format!("the rule {} has B0: {why}; give it wrapping edges", self.on(Grid::PLANE));
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// Whether the true cells of an m×n board are the inverse of the stored ones, in an `odd` or even generation.
    ///
    /// It fails if they are and the grid is unbounded, since no board holds infinitely many live cells.
    pub(crate) fn board_is_inverted(&self, odd: bool) -> Result<bool> {
        if self.background_is_alive(odd) && !self.grid.is_finite() {
            let message = format!(
                "under the rule {self}, which has B0, all of empty space is alive now, and no m×n board holds that: \
                 use RLE, or a bounded grid"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(self.background_is_alive(odd))
    }
}
