//! The hash set again, with a bit tile in place of a cell: the engine for chaos and bounded boards.
//!
//! A tile is 56×56 cells. With a halo of 4 cells from its eight neighbours it is 64×64 cells of the kernel's pad,
//! which is enough for a *hop* of up to 4 generations:
//!
//! ```text
//! +--+--------+--+    Each tile has two sheets. A *wave* reads the present one of every tile and
//! |NW|   N    |NE|    writes the other, which still holds the cells of one hop ago.
//! +--+--------+--+
//! |W | 56×56  |E |    Where the new cells equal those that they replace, the neighbourhood is as
//! +--+--------+--+    it was two hops ago, and so its future is already on the other sheet.
//! |SW|   S    |SE|    Only the rows near a difference are woken for the next wave.
//! +--+--------+--+
//! ```
//!
//! So still lifes and blinkers cost nothing at any hop, and a glider costs a few rows. The invariant is:
//! *in every row that is not awake, the other sheet holds the future of the present one*. A missing tile is
//! empty on both sheets. Two hops are an even number of generations, so this holds too under a rule that
//! alternates between even and odd ones.
//!
//! Two kinds of board gain nothing from that. A small pattern starts out in one bitmap, [`small`], which has far less
//! cost for each call. And a board on which most tiles are awake is stepped as one large bitmap, a [`slab`].

mod awake;
mod busy;
mod cells;
mod edges;
mod forms;
mod links;
mod sheet;
mod slab;
mod small;
mod threads;
mod tile_map;
mod visit;

pub(crate) use forms::Tiled;
pub(crate) use small::{Pile, Small};

use busy::Lease;
use cells::QueryWork;
use sheet::{Bands, Change, Sheet};
use tile_map::TileMap;
use visit::{Share, Visit, Wave};

use crate::{
    base::{Budget, Error, ErrorKind, Grow, Meter, Result, Threads},
    engine::Kernel,
    rule::Rule,
};

/// The most generations in a wave, and the width of the halo.
const FULL_HOP: u32 = 4;

/// The halo runs on by itself during a hop. Across a seam that the rule notices, it would go wrong.
fn longest_hop(rule: &Rule) -> u32 {
    if rule.is_blind_to_seams() { FULL_HOP } else { 1 }
}

#[derive(Clone)]
pub(crate) struct Tiles {
    map: TileMap,
    pub(super) kernel: Kernel,
    threads: Threads,
    /// The longest hop that the rule allows.
    longest_hop: u32,
    /// The generations in a wave, or `None` if the invariant must be established first.
    hop: Option<u32>,
    /// The visits of the last wave. The allocation is reused.
    visits: Vec<Visit>,
    visits_since_restart: usize,
    visits_since_sweep: usize,
    lease: Lease,
    query_work: QueryWork,
}

impl Tiles {
    pub(crate) fn new(rule: &Rule, budget: &Budget) -> Self {
        Self {
            map: TileMap::new(rule.grid(), budget.memory),
            kernel: Kernel::new(rule),
            threads: budget.threads,
            longest_hop: longest_hop(rule),
            hop: None,
            visits: Vec::new(),
            visits_since_restart: 0,
            visits_since_sweep: 0,
            lease: Lease::default(),
            query_work: QueryWork::default(),
        }
    }

    /// Changes the rule, unless it has another grid, on which the tiles would lie differently.
    pub(crate) fn try_set_rule(&mut self, rule: &Rule) -> bool {
        let same_grid = self.map.layout.grid == rule.grid();
        if same_grid {
            (self.kernel, self.longest_hop, self.hop) = (Kernel::new(rule), longest_hop(rule), None);
        }
        same_grid
    }

    pub(crate) fn tiles(&self) -> usize {
        self.map.len()
    }

    /// A period of the whole board, if every tile is asleep.
    pub(crate) fn period(&self) -> Option<u64> {
        self.hop.filter(|_| self.map.awake.is_empty()).map(|hop| 2 * u64::from(hop))
    }

    /// Advances by up to `generations`, and by at least one. It stops early once the meter has passed `until`,
    /// or the board has a [`period`](Self::period). `done` counts the generations, after an error too.
    pub(crate) fn advance(
        &mut self,
        generations: u64,
        until: u64,
        meter: &Meter<'_>,
        done: &mut u64,
    ) -> Result<()> {
        let before = *done;
        let result = self.waves(generations, until, meter, done);
        if result.as_ref().is_err_and(|error| error.kind() != ErrorKind::Cancelled) && self.shrink() {
            return if *done > before { Ok(()) } else { self.waves(generations, until, meter, done) };
        }
        result
    }

    /// Gives back all memory but that of the present cells, and tells whether that freed any tiles.
    pub(crate) fn shrink(&mut self) -> bool {
        let tiles = self.tiles();
        (self.hop, self.lease) = (None, Lease::default());
        self.visits.clear();
        self.map.drop_other_sheets();
        self.tiles() < tiles
    }

    fn waves(&mut self, generations: u64, until: u64, meter: &Meter<'_>, done: &mut u64) -> Result<()> {
        /// What a wave costs with no tile awake: a little for itself, and a scan of the tiles, 16 to a unit.
        const WORK_PER_WAVE: u64 = 30;
        if let Some(result) = self.try_burst(generations, meter, done) {
            return result;
        }
        let hop = self.hop_for(generations);
        for _ in 0..generations / u64::from(hop) {
            meter.spend(WORK_PER_WAVE + self.tiles() as u64 / 16, self.map.memory())?;
            // The present sheets survive a failure, but the others may be half written.
            if self.hop.take() != Some(hop) {
                self.visits_since_restart = 0;
                self.lease.restart();
                self.map.restart(meter)?;
            }
            self.wave(hop, meter)?;
            self.hop = Some(hop);
            self.kernel.pass(hop.into());
            *done += u64::from(hop);
            if self.renew_lease(hop, generations) || self.visits.is_empty() || meter.spent() >= until {
                break;
            }
        }
        Ok(())
    }

    /// The hop for a call that asks for `generations`.
    ///
    /// A change of hop wakes every tile. So a short call takes a hop that divides it, such as 3 for 6,
    /// and the next call of that length need not change. A longer hop replaces the present one only when the
    /// visits that have been and will be made are many beside the cost of that waking.
    fn hop_for(&self, generations: u64) -> u32 {
        /// Waking costs a few visits of each tile. This many make that a small share.
        const VISITS_PER_TILE: u64 = 16;
        let tiles = self.tiles() as u64;
        let awake = if self.hop.is_some() { self.visits.len().max(1) as u64 } else { tiles };
        let pays = |hop: u32, earlier: usize| {
            (generations / u64::from(hop)).saturating_mul(awake).saturating_add(earlier as u64)
                >= VISITS_PER_TILE * tiles
        };
        let fits = |hop: &u32| u64::from(*hop) <= generations;
        let suits = |hop: &u32| pays(FULL_HOP, 0) || generations.is_multiple_of((*hop).into());
        let best = (1..=self.longest_hop).filter(fits).rfind(suits).unwrap_or(1);
        match self.hop.filter(fits) {
            Some(hop) if hop >= best || !pays(hop, self.visits_since_restart) => hop,
            _ => best,
        }
    }

    fn wave(&mut self, hop: u32, meter: &Meter<'_>) -> Result<()> {
        /// Some tens of milliseconds of visits, between which a huge wave can be cancelled.
        const BATCH: usize = 1 << 18;
        self.visits.clear();
        // A sweep looks at every tile, which is a small share of the time after eight visits for each.
        if self.visits_since_sweep > 8 * self.tiles() + 64 {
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
            let work = visit::work(batch, &self.kernel, hop);
            meter.charge(work);
            let TileMap { layout, index, links, present, other, awake, .. } = &mut self.map;
            let wave = Wave { layout: *layout, index, links, present, kernel: &self.kernel, hop };
            let mut all = Share { visits: batch, sheets: other, first_tile: 0 };
            if let count @ 2.. = threads::worthwhile(work, self.threads) {
                threads::visit(&wave, all, awake, self.threads, count);
                continue;
            }
            wave.visit(&mut all);
            wave.wake_neighbours(all.visits, awake);
        }
        self.map.wake_unlinked()?;
        self.map.flip();
        self.visits_since_restart += self.visits.len();
        self.visits_since_sweep += self.visits.len();
        Ok(())
    }
}
