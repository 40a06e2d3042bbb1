//! When the board is busy enough for a [`Slab`].
//!
//! Only visits show how much of the board is awake. So their work is compared with a slab's now and then, and if the
//! slab is cheaper it gets a *lease* of some generations. Leases grow for as long as the board stays busy.

use super::{Tiles, slab::Slab, visit};
use crate::base::{Meter, Result};

/// A shorter call does not pay for copying the cells to a slab and back.
const SHORTEST_BURST: u64 = 12;

/// A slab has a margin as wide as its burst is long.
const LONGEST_BURST: u64 = 64;

/// A restart wakes everything for two waves, so the third is the first to show what is busy.
const WAVES_TO_SETTLE: u32 = 3;

/// Looking at a board that is not busy costs little beside this many waves.
const WAVES_BETWEEN_LOOKS: u32 = 64;

#[derive(Clone, Default)]
pub(super) struct Lease {
    /// The generations that are left of it.
    left: u64,
    /// The generations of all leases since the board became busy.
    total: u64,
    /// What visits took for a generation when it was granted.
    work_of_visits: u64,
    /// The waves until the next look.
    wait: u32,
}

impl Lease {
    pub(super) fn is_busy(&self) -> bool {
        self.total > 0
    }

    pub(super) fn restart(&mut self) {
        self.wait = WAVES_TO_SETTLE;
    }
}

impl Tiles {
    /// Counts a wave of `hop` in a call of `generations`, and tells whether a slab is to take over.
    pub(super) fn renew_lease(&mut self, hop: u32, generations: u64) -> bool {
        /// Cropping a tile at the edge, or gathering across a seam.
        const WORK_PER_EDGE: u64 = 150;
        self.lease.wait = self.lease.wait.saturating_sub(1);
        if self.lease.wait > 0 || generations < SHORTEST_BURST {
            return false;
        }
        let edges = self.visits.iter().filter(|visit| self.map.links[visit.tile as usize].is_edge).count();
        let work = visit::work(&self.visits, &self.kernel, hop) + WORK_PER_EDGE * edges as u64;
        let earlier = self.lease.total;
        self.lease =
            Lease { work_of_visits: work / u64::from(hop), wait: WAVES_BETWEEN_LOOKS, ..Lease::default() };
        let may_be_busy = self.visits.len() >= (self.tiles() / 2).max(4);
        if may_be_busy && self.cheaper_slab(LONGEST_BURST).is_some() {
            self.lease.left = LONGEST_BURST + earlier / 2;
            self.lease.total = earlier + self.lease.left;
        }
        self.lease.left > 0
    }

    /// The slab for a burst of `generations`, if it takes less work than visits.
    fn cheaper_slab(&self, generations: u64) -> Option<Slab> {
        Slab::around(self.live_bounds()?, generations, &self.map, &self.kernel)
            .filter(|slab| slab.work(&self.kernel) < self.lease.work_of_visits)
    }

    /// Advances by some of `generations` on a slab, if it has a lease. `done` counts them, after an error too.
    pub(super) fn try_burst(
        &mut self,
        generations: u64,
        meter: &Meter<'_>,
        done: &mut u64,
    ) -> Option<Result<()>> {
        // After a burst the tiles need a restart (`hop` is `None`), which costs more than even a short burst.
        if self.lease.left == 0 || generations < SHORTEST_BURST && self.hop.is_some() {
            return None;
        }
        let generations = generations.min(LONGEST_BURST);
        let Some(slab) = self.cheaper_slab(generations).filter(|slab| slab.make_room(&mut self.map).is_ok())
        else {
            self.lease.left = 0;
            return None;
        };
        self.hop = None;
        self.visits.clear();
        let (passed, result) = slab.burst(&mut self.map, (&self.kernel, self.threads), generations, meter);
        self.kernel.pass(passed);
        self.lease.left = self.lease.left.saturating_sub(passed);
        *done += passed;
        Some(result)
    }
}
