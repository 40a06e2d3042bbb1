//! The hash set again, with a bit tile in place of a cell: the engine for chaos and bounded boards.
//!
//! A tile is 56×56 cells. With a halo of 4 cells from its eight neighbours it fills the kernel's 64×64 window,
//! which is enough for a *stride* of up to 4 generations:
//!
//! ```text
//! +--+--------+--+    Each tile has two sheets. A round reads the present one of every tile and
//! |NW|   N    |NE|    writes the other, which still holds the cells of one stride ago.
//! +--+--------+--+
//! |W | 56×56  |E |    Where the new cells equal those that they replace, the neighbourhood is as
//! +--+--------+--+    it was two strides ago, and so its future is already on the other sheet.
//! |SW|   S    |SE|    Only the rows near a difference are woken for the next round.
//! +--+--------+--+
//! ```
//!
//! So still lifes and blinkers cost nothing at any stride, and a glider costs a few rows. The invariant is:
//! *in every row that is not awake, the other sheet holds the future of the present one*. A missing tile is
//! empty on both sheets.

mod atlas;
mod cells;
mod edges;
mod sheet;
mod visit;

use atlas::Atlas;
use sheet::{Bands, Change, Sheet};
use visit::Visit;

use crate::{
    budget::{MemoryLimit, Meter},
    error::{Error, Result},
    kernel::{Kernel, Window},
    rule::Rule,
};

/// The most generations in a round, and the width of the halo.
const FULL_STRIDE: u32 = 4;

#[derive(Clone)]
pub(crate) struct Tiled {
    atlas: Atlas,
    kernel: Kernel,
    window: Box<Window>,
    threads: usize,
    /// The generations in a round, or 0 if the invariant must be established first.
    stride: u32,
    /// The visits of the last round. The allocation is reused.
    visits: Vec<Visit>,
    visits_since_restart: usize,
    visits_since_sweep: usize,
}

impl Tiled {
    /// An empty board. `threads` of 0 allows all cores.
    pub(crate) fn new(rule: &Rule, limit: MemoryLimit, threads: usize) -> Self {
        Self::with_kernel(Kernel::new(rule), rule, limit, threads)
    }

    pub(crate) fn with_kernel(kernel: Kernel, rule: &Rule, limit: MemoryLimit, threads: usize) -> Self {
        Self {
            atlas: Atlas::new(rule.grid(), limit),
            kernel,
            window: Window::new(),
            threads,
            stride: 0,
            visits: Vec::new(),
            visits_since_restart: 0,
            visits_since_sweep: 0,
        }
    }

    pub(crate) fn tiles(&self) -> usize {
        self.atlas.len()
    }

    /// A period of the whole board, if every tile is asleep.
    pub(crate) fn period(&self) -> Option<u64> {
        (self.stride != 0 && self.atlas.is_asleep()).then_some(2 * u64::from(self.stride))
    }

    /// Advances by up to `generations`, and by at least one. It stops early once the meter has passed `until`,
    /// or the board has a [`period`](Self::period). `done` counts the generations, after an error too.
    pub(crate) fn advance(
        &mut self,
        generations: u64,
        until: u64,
        meter: &mut Meter<'_>,
        done: &mut u64,
    ) -> Result<()> {
        let stride = self.stride_for(generations);
        for _ in 0..generations / u64::from(stride) {
            meter.spend(30 + self.tiles() as u64 / 16, self.atlas.memory())?;
            // The present sheets survive a failure, but the others may be half written.
            if std::mem::take(&mut self.stride) != stride {
                self.visits_since_restart = 0;
                self.atlas.restart(meter)?;
            }
            self.round(stride, meter)?;
            self.stride = stride;
            *done += u64::from(stride);
            if self.visits.is_empty() || meter.spent() >= until {
                break;
            }
        }
        Ok(())
    }

    /// A change of stride wakes every tile. So a short call takes a stride that divides it, which the next
    /// call of the same length can keep, and a longer stride is taken up only once it pays for the waking.
    fn stride_for(&self, generations: u64) -> u32 {
        let (tiles, awake) = (self.tiles() as u64, self.visits.len().max(1) as u64);
        let long = generations.saturating_mul(if self.stride == 0 { tiles } else { awake }) >= 64 * tiles;
        let suits = |stride: &u64| *stride <= generations && (long || generations.is_multiple_of(*stride));
        let best = (1..=FULL_STRIDE.into()).rfind(suits).unwrap_or(1) as u32;
        if self.stride == 0 || u64::from(self.stride) > generations {
            return best;
        }
        let visits = (generations / u64::from(self.stride)).saturating_mul(awake);
        let pays = visits.saturating_add(self.visits_since_restart as u64) >= 16 * tiles;
        if pays { best.max(self.stride) } else { self.stride }
    }

    fn round(&mut self, stride: u32, meter: &mut Meter<'_>) -> Result<()> {
        /// A few milliseconds of visits, between which a huge round can be cancelled.
        const BATCH: usize = 1 << 15;
        self.visits.clear();
        if self.visits_since_sweep > 16 * self.tiles() + 64 {
            self.visits_since_sweep = 0;
            self.atlas.sweep();
        }
        if self.atlas.touches_rim() {
            return Err(Error::beyond_i64());
        }
        self.atlas.take_awake(|tile, bands| self.visits.push(Visit::new(tile, bands)));
        for (number, batch) in self.visits.chunks_mut(BATCH).enumerate() {
            if number > 0 {
                meter.spend(0, self.atlas.memory())?;
            }
            let work = visit::work(batch, &self.kernel, stride);
            meter.charge(work);
            let threads = visit::threads_for(work, self.threads);
            visit::visit_all(&mut self.atlas, batch, &self.kernel, stride, threads, &mut self.window);
        }
        for visit in &self.visits {
            self.atlas.wake_around(visit.tile, visit.change)?;
        }
        self.atlas.flip();
        self.visits_since_restart += self.visits.len();
        self.visits_since_sweep += self.visits.len();
        Ok(())
    }
}
