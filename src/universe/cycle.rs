//! Finding that a bounded board has become periodic, so that whole periods can be skipped.
//!
//! Brent's method runs on the engine's fingerprints. A match is only a suspicion: the cells are then copied,
//! and compared one suspected period later.

use crate::{
    budget::MemoryLimit,
    count::Count,
    engine::Cells,
    error::Result,
    geometry::{Cell, Rect},
};

/// The generations between fingerprints, for engines that take short steps.
const INTERVAL: u64 = 64;

/// The blocks of a board. Equal pictures mean equal cells.
#[derive(Default, PartialEq)]
struct Picture {
    corners: Vec<(Cell, usize)>,
    rows: Vec<u64>,
}

impl Picture {
    /// Beside a full engine, a picture may take an eighth of the limit more.
    fn of(cells: &dyn Cells, limit: MemoryLimit) -> Result<Self> {
        let limit = MemoryLimit(limit.less(cells.memory()).0.saturating_add(limit.0 / 8) / 2);
        let mut picture = Self::default();
        cells.source().blocks(cells.source().bounds()?.unwrap_or(Rect::ALL), &mut |block| {
            picture.corners.push(((block.x, block.y), block.rows.len()));
            picture.rows.extend_from_slice(block.rows);
            limit.check(size_of_val(picture.corners.as_slice()) + size_of_val(picture.rows.as_slice()))
        })?;
        Ok(picture)
    }
}

/// A period that the fingerprints suggest, and the board when it was noticed.
struct Suspicion {
    period: Count,
    picture: Picture,
}

#[derive(Default)]
pub(super) struct CycleFinder {
    /// The fingerprint that later ones are compared with, and the generations since it was taken.
    mark: Option<u64>,
    since_mark: Count,
    /// The fingerprints since then, and how many to take before moving the mark.
    samples: u64,
    patience: u64,
    suspicion: Option<Suspicion>,
}

impl CycleFinder {
    /// The generations until the finder must see the board, if it must. Without a suspicion, an engine that
    /// `leaps` is looked at wherever it lands.
    pub(super) fn next_look(&self, leaps: bool) -> Option<Count> {
        match &self.suspicion {
            Some(suspicion) => suspicion.period.checked_sub(&self.since_mark),
            None => (!leaps).then(|| (INTERVAL - self.phase()).into()),
        }
    }

    fn phase(&self) -> u64 {
        self.since_mark.0.iter_u64_digits().next().unwrap_or(0) % INTERVAL
    }

    /// Looks at the board after `generations` more, and returns a period once it is proved.
    pub(super) fn observe(
        &mut self,
        cells: &dyn Cells,
        generations: &Count,
        leaps: bool,
        limit: MemoryLimit,
    ) -> Option<Count> {
        self.since_mark.0 += &generations.0;
        if let Some(suspicion) = self.suspicion.take_if(|suspicion| suspicion.period == self.since_mark) {
            self.mark = None;
            let proved = Picture::of(cells, limit).is_ok_and(|picture| picture == suspicion.picture);
            return proved.then_some(suspicion.period);
        }
        if self.suspicion.is_some() || !leaps && self.phase() != 0 {
            return None;
        }
        let fingerprint = cells.fingerprint();
        self.samples += 1;
        if self.mark == Some(fingerprint) {
            let period = std::mem::take(&mut self.since_mark);
            self.suspicion = Picture::of(cells, limit).ok().map(|picture| Suspicion { period, picture });
            self.mark = None;
        } else if self.samples > self.patience {
            *self = Self { mark: Some(fingerprint), patience: 2 * self.patience + 1, ..Self::default() };
        }
        None
    }
}
