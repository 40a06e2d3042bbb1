//! The quick way to settle a small pattern on the plane, which is all that nearly every soup needs.
//!
//! The pattern runs on a bitmap of fixed size, with nothing to allocate or look up. Spaceships are taken off it as
//! they leave, so the bitmap falls asleep once the ash is still. The ash is then cut into groups, each of which is
//! nearly always a shape that has been seen before. The result is the [`Ash`] that the staged run would find, and
//! the same test for a later collision makes it a proof. Whatever does not end so is left to the staged run.
//!
//! ```text
//! ships    spaceships that fly by formula       shapes   remembered orbits
//! rounds   stepping, eight generations a time   bitmap   the cells
//! ```

mod bitmap;
mod rounds;
mod shapes;
mod ships;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;

use bitmap::{Bitmap, MIDDLE, WIDTH, runs};
use rounds::{Rounds, STRIDE, has_room_for};
use rustc_hash::FxBuildHasher;
use shapes::{Shapes, moved};
use ships::{CLEARANCE, Ships};

use super::{
    allowance::{Attempt, Halt, proven, require},
    ash::Ash,
    board,
    cells::{CONTACT, bounds, shifted, sorted},
    census::{Apgcodes, Census},
    groups,
    lifespan::{self, Moment},
    orbit::{Object, Orbit},
    report::Analysis,
    stepper::Stepper,
};
use crate::{
    budget::{Meter, Work},
    error::Result,
    geometry::Cell,
    rule::{Grid, Rule},
    universe::Universe,
};

/// The longest run. A pattern that lives longer has nearly always outgrown the bitmap.
const MOST_GENERATIONS: u64 = 1 << 16;

/// The generations between looks for ships and for a cycle. A look costs about as much as two rounds.
const BETWEEN_LOOKS: i64 = 64;

/// The dead cells round a shape that is tried as a ship. With fewer it would be put back at once.
const ISOLATION: i64 = CLEARANCE + 4;

/// A shape no wider or taller than this is tried as a ship at first sight. Larger ones are mostly chaos that will
/// never be seen again, so they are tried only when they turn up in a second place.
const SMALL: usize = 7;

/// The longest periods that are looked for in small ships and in the others.
const SMALL_SHIP_PERIOD: u64 = 8;
const LARGE_SHIP_PERIOD: u64 = 128;

/// Most patterns have settled less than this many generations before the proof, which waits for their ships to leave.
const LOOK_BACK: i64 = 3 * BETWEEN_LOOKS;

/// A wider or taller input is more likely a machine than a soup, and running it here first would be wasted.
const WIDEST_INPUT: u128 = 64;

/// The steps of one cell that cutting up unusual ash, or looking for its next collision, may take.
const PROOF_STEPS: u64 = 2_000_000;

/// The most that is remembered between patterns. After a million soups of Life it is about a third of this.
const MOST_REMEMBERED_BYTES: usize = 64 << 20;

/// A pattern that is `ash` from `generation` on. Its lifespan is no more than that.
pub(crate) struct Settled {
    ash: Ash,
    pub(crate) generation: u64,
}

/// Settles one small pattern after another, and remembers the objects that it has seen.
pub(crate) struct Settler<'a> {
    host: &'a Universe,
    work: Work,
    stepper: Stepper<'a>,
    board: Rounds,
    ships: Ships,
    now: i64,
    envelope: Bitmap,
    /// The rows of the shape that is being looked up.
    shape: Vec<u64>,
    /// The hash, the place and the generation of each large isolated shape of this pattern.
    sightings: Vec<(u64, Cell, i64)>,
    /// The board's fingerprint at each look.
    fingerprints: Vec<u64>,
    still_or_blinking: Shapes,
    small_ships: Shapes,
    large_ships: Shapes,
    apgcodes: Apgcodes,
    most_remembered: usize,
}

impl<'a> Settler<'a> {
    /// The memory that one needs, apart from what it remembers.
    pub(crate) const BYTES: usize = Rounds::BYTES + Bitmap::BYTES;

    /// Whether patterns of this rule can be settled here.
    pub(crate) fn suits(rule: &Rule) -> bool {
        rule.grid() == Grid::PLANE && !rule.alternates()
    }

    /// A settler with the rule and the monitor of `host`, which remembers up to about `bytes`.
    pub(crate) fn new(host: &'a Universe, bytes: usize) -> Self {
        Self {
            host,
            work: Work::default(),
            stepper: Stepper::new(host),
            board: Rounds::new(host.rule()),
            ships: Ships::default(),
            now: 0,
            envelope: Bitmap::new(),
            shape: Vec::new(),
            sightings: Vec::new(),
            fingerprints: Vec::new(),
            still_or_blinking: Shapes::new(|stepper, cells| groups::periodic(stepper, &cells, 2)),
            small_ships: Shapes::new(|stepper, cells| ship(stepper, cells, SMALL_SHIP_PERIOD)),
            large_ships: Shapes::new(|stepper, cells| ship(stepper, cells, LARGE_SHIP_PERIOD)),
            apgcodes: Apgcodes::default(),
            most_remembered: bytes.min(MOST_REMEMBERED_BYTES),
        }
    }

    /// The ash of `cells`, if it is proven within `limit` generations. `None` says nothing about the pattern.
    pub(crate) fn settle(&mut self, cells: &[Cell], limit: u64) -> Result<Option<Settled>> {
        let shapes = [&mut self.still_or_blinking, &mut self.small_ships, &mut self.large_ships];
        if shapes.iter().map(|shapes| shapes.bytes()).sum::<usize>() + self.apgcodes.bytes()
            > self.most_remembered
        {
            shapes.into_iter().for_each(Shapes::forget);
            self.apgcodes = Apgcodes::default();
        }
        proven(self.run(cells, limit.min(MOST_GENERATIONS) as i64))
    }

    /// Adds the apgcode of each object of the ash to `codes`.
    #[cfg(feature = "search")]
    pub(crate) fn list(
        &mut self,
        settled: &Settled,
        codes: &mut Vec<std::rc::Rc<str>>,
    ) -> Result<Option<()>> {
        let stepper = self.stepper.allow(u64::MAX);
        proven(settled.ash.objects.iter().try_for_each(|object| {
            codes.extend_from_slice(self.apgcodes.of(stepper, &object.orbit)?);
            Ok(())
        }))
    }

    fn run(&mut self, cells: &[Cell], limit: i64) -> Attempt<Settled> {
        let back = self.start(cells)?;
        // No proof is tried before this generation: the last one foresaw a collision, or failed.
        let mut next_proof = 0;
        while self.now + STRIDE <= limit {
            let cycle = self.round()?;
            if let Some(horizon) = cycle.filter(|_| self.now >= next_proof) {
                match proven(self.ash(horizon))? {
                    Some((ash, None)) => {
                        let objects = ash.objects.into_iter().map(|object| moved(object, back)).collect();
                        return Ok(Settled { ash: Ash { objects }, generation: self.now as u64 });
                    }
                    Some((_, Some(wait))) => next_proof = self.now + wait + 1,
                    None => next_proof = 2 * self.now,
                }
            }
        }
        Err(Halt::Unproven)
    }

    /// Puts `cells` in the middle of an empty bitmap, and returns the shift that would move them back.
    fn start(&mut self, cells: &[Cell]) -> Attempt<Cell> {
        self.board.clear();
        self.ships.clear();
        self.sightings.clear();
        self.fingerprints.clear();
        self.now = 0;
        let area = bounds(cells.iter().copied()).ok_or(Halt::Unproven)?;
        let centre = (area.left().midpoint(area.right() + 1), area.top().midpoint(area.bottom() + 1));
        let offset = (MIDDLE.0 - centre.0, MIDDLE.1 - centre.1);
        self.board.insert(cells.iter().map(|(x, y)| (x + offset.0, y + offset.1)))?;
        Ok((-offset.0, -offset.1))
    }

    /// Advances by one round. Returns a multiple of the bitmap's period, if it seems to have one.
    fn round(&mut self) -> Attempt<Option<u64>> {
        let extent = self.ships.put_back_the_near(&mut self.board, self.now)?;
        require(extent.is_some_and(has_room_for))?;
        let mut poll = |memory| renumbered(self.host, self.now)?.poll(memory);
        Meter::new(&mut self.work, &mut poll).spend(self.board.advance(), Self::BYTES)?;
        self.now += STRIDE;
        if self.board.is_asleep() {
            return Ok(Some(STRIDE as u64));
        }
        if self.now % BETWEEN_LOOKS != 0 {
            return Ok(None);
        }
        self.take_off_ships()?;
        let fingerprint = self.board.fingerprint();
        let looks_ago = self.fingerprints.iter().rev().position(|&earlier| earlier == fingerprint);
        self.fingerprints.push(fingerprint);
        Ok(looks_ago.map(|looks| (looks as u64 + 1) * BETWEEN_LOOKS as u64))
    }

    fn take_off_ships(&mut self) -> Attempt<()> {
        let seeds: Vec<Cell> = self.board.active_cells().collect();
        let mut found = Vec::new();
        for seed in seeds {
            let Some(area) = self.board.cells.isolate(seed, ISOLATION, WIDTH) else { continue };
            let corner = (area.left(), area.top());
            self.shape.clear();
            self.shape.extend(self.board.cells.rows(area));
            let is_small = area.width().max(area.height()) <= SMALL as u128;
            if !(is_small && self.small_ships.identify(&mut self.stepper, &self.shape, corner, &mut found)?)
                && self.record_sighting(corner)
            {
                self.large_ships.identify(&mut self.stepper, &self.shape, corner, &mut found)?;
            }
            if let Some(ship) = found.pop()
                && self.ships.add(&mut self.stepper, &ship, self.now)?
            {
                self.board.remove(area);
            }
        }
        Ok(())
    }

    /// Notes that the present shape is at `corner`, and returns whether it was somewhere else at an earlier look.
    fn record_sighting(&mut self, corner: Cell) -> bool {
        let hash = FxBuildHasher.hash_one(&self.shape);
        match self.sightings.iter().find(|sighting| sighting.0 == hash) {
            Some(&(_, place, generation)) => place != corner && generation < self.now,
            None => {
                self.sightings.push((hash, corner, self.now));
                false
            }
        }
    }

    /// The whole board as periodic objects, and the generations until they next collide.
    fn ash(&mut self, horizon: u64) -> Attempt<(Ash, Option<i64>)> {
        let common = if self.board.is_asleep() { proven(self.still_or_blinking())? } else { None };
        let mut objects = match common {
            Some(objects) => objects,
            None => {
                Ash::separate(self.stepper.allow(PROOF_STEPS), &sorted(self.board.cells.cells()), horizon)?
                    .objects
            }
        };
        // A ship on the bitmap has not been shown to keep clear of those that fly beside it.
        require(objects.iter().all(|object| !object.orbit.moves()))?;
        for ship in self.ships.objects(&mut self.stepper, self.now) {
            objects.push(ship?);
        }
        objects.sort_by_key(|object| object.orbit.velocity);
        let ash = Ash { objects };
        let clash = ash.next_clash(self.stepper.allow(PROOF_STEPS))?;
        Ok((ash, clash))
    }

    /// Cuts the bitmap into groups that stay out of contact for two generations, and recur within them.
    fn still_or_blinking(&mut self) -> Attempt<Vec<Object>> {
        require(self.board.extent().is_some_and(has_room_for))?;
        self.board.envelope(&mut self.envelope);
        let mut objects = Vec::with_capacity(32);
        for (column, bands) in self.envelope.used.clone().iter() {
            for (mut first, end) in runs(bands) {
                while let Some(seed) = { self.envelope.cells_in(column, first, end).next() } {
                    first = seed.1 as usize / bitmap::BAND;
                    let area = self.envelope.isolate(seed, CONTACT, WIDTH).ok_or(Halt::Unproven)?;
                    // The area may enclose an earlier group, which has left the envelope.
                    let rows = self.board.cells.rows(area).zip(self.envelope.rows(area));
                    self.shape.clear();
                    self.shape.extend(rows.map(|(cells, envelope)| cells & envelope));
                    self.envelope.erase(area);
                    let corner = (area.left(), area.top());
                    require(self.still_or_blinking.identify(
                        &mut self.stepper,
                        &self.shape,
                        corner,
                        &mut objects,
                    )?)?;
                }
            }
        }
        Ok(objects)
    }

    /// The live cells, those of the ships included.
    fn cells(&self) -> Vec<Cell> {
        self.board.cells.cells().chain(self.ships.cells_at(self.now)).collect()
    }

    /// The exact lifespan of `start`, whose live cells are `cells`.
    pub(crate) fn lifespan(
        &mut self,
        start: &Universe,
        cells: &[Cell],
        settled: &Settled,
    ) -> Result<Option<u64>> {
        let mut find = || {
            // The run is made again as far as a little before its end, and the engines take it from there.
            let back = self.start(cells)?;
            while self.now + LOOK_BACK <= settled.generation as i64 {
                self.round()?;
            }
            let mut landmark = Moment { universe: renumbered(start, self.now)?, generation: self.now as u64 };
            board::replace(&mut landmark.universe, cells, shifted(&self.cells(), back))?;
            landmark.universe.poll(Self::BYTES)?;
            lifespan::of(
                self.stepper.allow(u64::MAX),
                &settled.ash,
                settled.generation,
                start,
                vec![landmark],
            )
        };
        proven(find())
    }
}

/// A copy of `start` that tells the monitor of a generation which is `later`.
fn renumbered(start: &Universe, later: i64) -> Result<Universe> {
    let mut copy = start.clone();
    copy.set_generation(&(&start.generation() + &(later as u64).into()))?;
    Ok(copy)
}

/// `cells` as one spaceship, if they come back in another place within `horizon` generations.
fn ship(stepper: &mut Stepper, cells: Vec<Cell>, horizon: u64) -> Attempt<Vec<Object>> {
    let orbit = Orbit::find(stepper, cells, horizon)?;
    require(orbit.moves())?;
    Ok(vec![Object { orbit: orbit.into(), origin: (0, 0) }])
}

/// The verdict on `start`, if it is small and settles within `limit` generations without being periodic already.
pub(super) fn analyze(start: &Universe, limit: u64) -> Result<Option<Analysis>> {
    let is_small = start.bounds()?.is_some_and(|area| area.width().max(area.height()) <= WIDEST_INPUT);
    if !is_small || !Settler::suits(start.rule()) || start.memory_limit().check(4 * Settler::BYTES).is_err() {
        return Ok(None);
    }
    let (cells, mut settler) = (board::read(start)?, Settler::new(start, usize::MAX));
    let Some(settled) = settler.settle(&cells, limit)? else { return Ok(None) };
    let Some(lifespan @ 1..) = settler.lifespan(start, &cells, &settled)? else { return Ok(None) };
    let population = settled.ash.population_at(lifespan as i64 - settled.generation as i64);
    let census = proven(Census::of(settler.stepper.allow(u64::MAX), &settled.ash.objects))?;
    // How far the bitmap ran depends on how the pattern lay on it, and the verdict must not.
    let seen_twice =
        lifespan + settled.ash.objects.iter().map(|object| object.orbit.period()).max().unwrap_or(1);
    Ok(Some(Analysis::settles(lifespan, population, None).with_census(census).after(seen_twice)))
}
