//! Recognising the spaceships on the bitmap, so that they can be taken off.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    active::ActiveBitmap,
    aside::{Aside, CLEARANCE},
    bitmap::WIDTH,
    shapes::KnownShapes,
};
use crate::{
    analysis::lists::{Attempt, Group, Orbit, Stepper, require},
    base::Cell,
};

/// The dead cells around a shape that is tried as a ship. With fewer it would be put back at once.
const ISOLATION: i64 = CLEARANCE + 4;

/// A shape no wider or taller than this is tried as a ship at first sight. Larger ones are mostly chaos that will
/// never be seen again, so they are tried only when they turn up in a second place.
const SMALL: usize = 7;

/// Only one look in this many is for large ships. They are rare, and it takes longer to rule out a large shape.
const LOOKS_FOR_EACH_WIDE_ONE: u32 = 3;

/// The longest periods that are looked for in small ships and in the others.
const SMALL_SHIP_PERIOD: u64 = 8;
const LARGE_SHIP_PERIOD: u64 = 128;

pub(super) struct Departures {
    pub(super) small_ships: KnownShapes,
    pub(super) large_ships: KnownShapes,
    looks: u32,
    /// The hash of each isolated shape of this pattern that is no small ship, with its first place and look.
    sightings: Vec<(u64, Cell, u32)>,
    // A cell of each active part, and the rows of the shape that is being tried. The allocations are reused.
    seeds: Vec<Cell>,
    shape: Vec<u64>,
}

impl Departures {
    pub(super) fn new() -> Self {
        Self {
            small_ships: KnownShapes::new(|stepper, cells| ship(stepper, cells, SMALL_SHIP_PERIOD)),
            large_ships: KnownShapes::new(|stepper, cells| ship(stepper, cells, LARGE_SHIP_PERIOD)),
            looks: 0,
            sightings: Vec::new(),
            seeds: Vec::new(),
            shape: Vec::new(),
        }
    }

    /// Starts on another pattern.
    pub(super) fn restart(&mut self) {
        self.looks = 0;
        self.sightings.clear();
    }

    /// Moves ships that have nothing near them from `board` to `aside`.
    pub(super) fn look(
        &mut self,
        stepper: &mut Stepper,
        board: &mut ActiveBitmap,
        aside: &mut Aside,
        now: i64,
    ) -> Attempt<()> {
        self.looks += 1;
        let widest = if self.looks.is_multiple_of(LOOKS_FOR_EACH_WIDE_ONE) { WIDTH } else { SMALL };
        board.list_active_cells(widest, &mut self.seeds);
        let mut found = Vec::new();
        while let Some(seed) = self.seeds.pop() {
            let Some(area) = board.cells.isolate(seed, ISOLATION, widest) else { continue };
            let corner = (area.left(), area.top());
            self.shape.clear();
            self.shape.extend(board.cells.rows(area));
            if area.longer_side() <= SMALL as u128 {
                self.small_ships.identify(stepper, &self.shape, corner, &mut found)?;
            }
            if found.is_empty() && self.record_sighting(corner) {
                self.large_ships.identify(stepper, &self.shape, corner, &mut found)?;
            }
            if let Some(ship) = found.pop()
                && aside.add_ship(ship, now)?
            {
                board.remove(area);
            }
        }
        Ok(())
    }

    /// Notes that the present shape is at `corner`, and returns whether it was somewhere else at an earlier look.
    fn record_sighting(&mut self, corner: Cell) -> bool {
        let hash = FxBuildHasher.hash_one(&self.shape);
        match self.sightings.iter().find(|sighting| sighting.0 == hash) {
            Some(&(_, place, look)) => place != corner && look < self.looks,
            None => {
                self.sightings.push((hash, corner, self.looks));
                false
            }
        }
    }
}

/// `cells` as one spaceship, if they come back in another place within `horizon` generations.
fn ship(stepper: &mut Stepper, cells: Vec<Cell>, horizon: u64) -> Attempt<Vec<Group>> {
    let orbit = Orbit::find(stepper, cells, horizon)?;
    require(orbit.moves())?;
    Ok(vec![Group::new(orbit.into(), (0, 0))])
}
