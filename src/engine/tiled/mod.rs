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
//! empty on both sheets. Two strides are an even number of generations, so this holds too under a rule that
//! alternates between even and odd ones.
//!
//! A board on which most tiles are awake gains nothing from that, and is stepped as one bitmap, a [`slab`].

mod awake;
mod busy;
mod cells;
mod edges;
mod links;
mod sheet;
mod slab;
mod threads;
mod tile_map;
mod visit;

use busy::Lease;
use cells::QueryWork;
use edges::Layout;
use sheet::{Bands, Change, Sheet};
use tile_map::TileMap;
use visit::{Round, Share, Visit};

use crate::{
    budget::{MemoryLimit, Meter},
    error::{Error, ErrorKind, Result},
    kernel::{Kernel, Window},
    raw::Grow,
    rule::Rule,
    threads::Threads,
};

/// The most generations in a round, and the width of the halo.
const FULL_STRIDE: u32 = 4;

/// The halo runs on by itself during a stride. Across a seam that the rule notices, it would go wrong.
fn longest_stride(rule: &Rule) -> u32 {
    if rule.is_blind_to_seams() { FULL_STRIDE } else { 1 }
}

#[derive(Clone)]
pub(crate) struct Tiled {
    map: TileMap,
    kernel: Kernel,
    window: Box<Window>,
    threads: Threads,
    /// The longest stride that the rule allows.
    longest_stride: u32,
    /// The generations in a round, or `None` if the invariant must be established first.
    stride: Option<u32>,
    /// The visits of the last round. The allocation is reused.
    visits: Vec<Visit>,
    visits_since_restart: usize,
    visits_since_sweep: usize,
    lease: Lease,
    query_work: QueryWork,
}

impl Tiled {
    /// An empty board. `threads` of 0 allows all cores.
    pub(crate) fn new(rule: &Rule, limit: MemoryLimit, threads: usize) -> Self {
        Self::with_kernel(Kernel::new(rule), rule, limit, threads)
    }

    pub(crate) fn with_kernel(kernel: Kernel, rule: &Rule, limit: MemoryLimit, threads: usize) -> Self {
        Self {
            map: TileMap::new(rule.grid(), limit),
            kernel,
            window: Window::new(),
            threads: Threads(threads),
            longest_stride: longest_stride(rule),
            stride: None,
            visits: Vec::new(),
            visits_since_restart: 0,
            visits_since_sweep: 0,
            lease: Lease::default(),
            query_work: QueryWork::default(),
        }
    }

    /// Changes the rule, unless it has another grid, on which the tiles would lie differently.
    pub(crate) fn try_set_rule(&mut self, rule: &Rule) -> bool {
        let same_grid = self.map.layout == Layout::new(rule.grid());
        if same_grid {
            (self.kernel, self.longest_stride, self.stride) = (Kernel::new(rule), longest_stride(rule), None);
        }
        same_grid
    }

    pub(crate) fn set_limits(&mut self, memory: MemoryLimit, threads: usize) {
        (self.map.limit, self.threads) = (memory, Threads(threads));
    }

    pub(crate) fn tiles(&self) -> usize {
        self.map.len()
    }

    /// A period of the whole board, if every tile is asleep.
    pub(crate) fn period(&self) -> Option<u64> {
        self.stride.filter(|_| self.map.awake.is_empty()).map(|stride| 2 * u64::from(stride))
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
        let before = *done;
        match self.rounds(generations, until, meter, done) {
            Err(error) if error.kind() != ErrorKind::Cancelled && self.shrink() => {
                if *done > before {
                    Ok(())
                } else {
                    self.rounds(generations, until, meter, done)
                }
            }
            result => result,
        }
    }

    /// Gives back all memory but that of the present cells, and tells whether that freed any tiles.
    pub(crate) fn shrink(&mut self) -> bool {
        let tiles = self.tiles();
        (self.stride, self.lease) = (None, Lease::default());
        self.visits.clear();
        self.map.drop_other_sheets();
        self.tiles() < tiles
    }

    fn rounds(&mut self, generations: u64, until: u64, meter: &mut Meter<'_>, done: &mut u64) -> Result<()> {
        /// What a round costs with no tile awake: a little for itself, and a scan of the tiles, 16 to a unit.
        const WORK_PER_ROUND: u64 = 30;
        if let Some(result) = self.try_burst(generations, meter, done) {
            return result;
        }
        let stride = self.stride_for(generations);
        for _ in 0..generations / u64::from(stride) {
            meter.spend(WORK_PER_ROUND + self.tiles() as u64 / 16, self.map.memory())?;
            // The present sheets survive a failure, but the others may be half written.
            if self.stride.take() != Some(stride) {
                self.visits_since_restart = 0;
                self.lease.restart();
                self.map.restart(meter)?;
            }
            self.round(stride, meter)?;
            self.stride = Some(stride);
            self.kernel.pass(stride.into());
            *done += u64::from(stride);
            if self.renew_lease(stride, generations) || self.visits.is_empty() || meter.spent() >= until {
                break;
            }
        }
        Ok(())
    }

    /// The stride for a call that asks for `generations`.
    ///
    /// A change of stride wakes every tile. So a short call takes a stride that divides it, such as 3 for 6,
    /// and the next call of that length need not change. A longer stride replaces the present one only when the
    /// visits that have been and will be made are many beside the cost of that waking.
    fn stride_for(&self, generations: u64) -> u32 {
        /// Waking costs a few visits of each tile. This many make that a small share.
        const VISITS_PER_TILE: u64 = 16;
        let tiles = self.tiles() as u64;
        let awake = if self.stride.is_some() { self.visits.len().max(1) as u64 } else { tiles };
        let pays = |stride: u32, earlier: usize| {
            (generations / u64::from(stride)).saturating_mul(awake).saturating_add(earlier as u64)
                >= VISITS_PER_TILE * tiles
        };
        let fits = |stride: &u32| u64::from(*stride) <= generations;
        let suits = |stride: &u32| pays(FULL_STRIDE, 0) || generations.is_multiple_of((*stride).into());
        let best = (1..=self.longest_stride).filter(fits).rfind(suits).unwrap_or(1);
        match self.stride.filter(fits) {
            Some(stride) if stride >= best || !pays(stride, self.visits_since_restart) => stride,
            _ => best,
        }
    }

    fn round(&mut self, stride: u32, meter: &mut Meter<'_>) -> Result<()> {
        /// Some tens of milliseconds of visits, between which a huge round can be cancelled.
        const BATCH: usize = 1 << 18;
        self.visits.clear();
        // A sweep looks at every tile, which is a small share of the time after 16 visits for each.
        if self.visits_since_sweep > 16 * self.tiles() + 64 {
            self.visits_since_sweep = 0;
            self.map.sweep();
        }
        if self.map.touches_rim() {
            return Err(Error::beyond_i64());
        }
        self.visits.make_room(self.tiles())?;
        self.map.take_awake(|tile, bands| self.visits.push(Visit::new(tile, bands)));
        for (number, batch) in self.visits.chunks_mut(BATCH).enumerate() {
            if number > 0 {
                meter.spend(0, self.map.memory())?;
            }
            let work = visit::work(batch, &self.kernel, stride);
            meter.charge(work);
            let TileMap { layout, index, links, present, other, awake, .. } = &mut self.map;
            let round = Round { layout: *layout, index, links, present, kernel: &self.kernel, stride };
            let mut all = Share { visits: batch, sheets: other, first_tile: 0 };
            if let count @ 2.. = threads::worthwhile(work, self.threads) {
                threads::visit(&round, all, awake, &mut self.window, self.threads, count);
                continue;
            }
            round.visit(&mut all, &mut self.window);
            round.wake_neighbours(all.visits, awake);
        }
        self.map.wake_unlinked()?;
        self.map.flip();
        self.visits_since_restart += self.visits.len();
        self.visits_since_sweep += self.visits.len();
        Ok(())
    }
}
