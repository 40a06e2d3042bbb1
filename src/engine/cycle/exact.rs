//! The search for a board that comes back as it was.
//!
//! Brent's method runs on the engine's fingerprints. A match is only a suspicion: the cells are then copied,
//! and compared one suspected period later.

use std::convert::Infallible;

use super::{Brent, Look};
use crate::base::{Cell, Count, Rect, Result};

/// The generations between fingerprints, for engines that take short steps.
pub(super) const INTERVAL: u64 = 64;

/// Fingerprints are [`INTERVAL`] apart, so a period of 1,000 shows only after 8,000 generations, the first multiple of
/// both. Once a search has taken this many samples, it keeps a fingerprint for every [`SHORT_INTERVAL`] of one interval,
/// so that a later sample matches one of them sooner.
const LONG_SEARCH: u64 = 256;

/// The generations that tiles take at a time.
const SHORT_INTERVAL: u64 = 4;

/// The blocks of a board. Equal blocks mean equal cells.
#[derive(Clone, Default, PartialEq)]
struct Blocks {
    corners: Vec<(Cell, usize)>,
    rows: Vec<u64>,
}

impl Blocks {
    fn of(board: &Look<'_>) -> Result<Self> {
        let (source, limit) = (board.cells.source(), board.room_for_copy());
        let mut copy = Self::default();
        source.blocks(source.bounds()?.unwrap_or(Rect::ALL), &mut |block| {
            copy.corners.push(((block.x, block.y), block.rows.len()));
            copy.rows.extend_from_slice(block.rows);
            limit.check(size_of_val(copy.corners.as_slice()) + size_of_val(copy.rows.as_slice()))
        })?;
        Ok(copy)
    }
}

/// A period that the fingerprints suggest, and the board when it was noticed.
#[derive(Clone)]
struct Suspicion {
    period: Count,
    copy: Blocks,
}

#[derive(Clone, Default)]
pub(super) struct ExactSearch {
    /// Fingerprints, each with its generation.
    brent: Brent<Vec<(u64, Count)>>,
    suspicion: Option<Suspicion>,
    /// The generation of the next fingerprint, or at which the suspicion is tested.
    due: Count,
}

impl ExactSearch {
    /// The generation at which the board must be seen, if it must.
    pub(super) fn next_look(&self, leaps: bool) -> Option<&Count> {
        (!leaps || self.suspicion.is_some()).then_some(&self.due)
    }

    /// Looks at the board, and returns a period once it is proved.
    pub(super) fn observe(&mut self, board: &Look<'_>) -> Option<Count> {
        if self.next_look(board.leaps).is_some_and(|due| board.generation < due) {
            return None;
        }
        let suspicion = self.suspicion.take().filter(|_| *board.generation == self.due);
        if let Some(Suspicion { period, copy }) = suspicion
            && Blocks::of(board).is_ok_and(|now| now == copy)
        {
            return Some(period);
        }
        let wait = self.compare(board);
        self.due = board.generation + &wait;
        None
    }

    /// Compares the board's fingerprint with the kept ones, and returns the generations until the next look.
    fn compare(&mut self, board: &Look<'_>) -> Count {
        let fingerprint = board.cells.fingerprint();
        let samples = self.brent.samples();
        let is_gathering = |samples: u64| !board.leaps && samples >= LONG_SEARCH && samples.is_power_of_two();
        if let Some(kept) = &mut self.brent.kept {
            if let Some((_, then)) = kept.iter().find(|(kept, _)| *kept == fingerprint) {
                let period = board.since(then);
                self.brent.kept = None;
                self.suspicion =
                    Blocks::of(board).ok().map(|copy| Suspicion { period: period.clone(), copy });
                return period;
            }
            if is_gathering(samples) && (kept.len() as u64) < INTERVAL / SHORT_INTERVAL {
                kept.push((fingerprint, board.generation.clone()));
                return SHORT_INTERVAL.into();
            }
        }
        let Ok(()) = self.brent.offer(|| Ok::<_, Infallible>(vec![(fingerprint, board.generation.clone())]));
        if is_gathering(self.brent.samples()) { SHORT_INTERVAL } else { INTERVAL }.into()
    }
}
