//! The quick way to settle a small pattern on the plane, which is all that nearly every soup needs.
//!
//! The pattern runs on a bitmap of fixed size, with nothing to allocate or look up. Spaceships are taken off it as
//! they leave, so the bitmap falls asleep once the ash is still. The ash is then cut into groups, each of which is
//! nearly always a shape that has been seen before. The result is the [`Ash`] that a run on the engines would find,
//! and the same test for a later collision makes it a proof. Whatever does not end so is left to the engines.
//!
//! ```text
//! departures, ships   recognise spaceships; fly them by formula
//! still, shapes       cut up the ash; remember what a shape is
//! active, bitmap      step eight generations at a time; hold the cells
//! ```

mod active;
mod bitmap;
mod departures;
mod shapes;
mod ships;
mod still;
#[cfg(test)]
mod tests;

use active::{ActiveBitmap, STRIDE, has_room_for};
use bitmap::{Bitmap, MIDDLE};
use departures::Departures;
use shapes::{KnownShapes, moved};
use ships::Ships;
use still::StillAsh;

use super::{
    allowance::{Attempt, Halt, proven, require},
    ash::Ash,
    board,
    cells::{bounds, sorted},
    census::{Apgcodes, Census},
    lifespan::{self, Moment},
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

/// The lifespan is searched for from one of the last few boards that were kept. Most patterns have settled less than
/// one such gap before the proof, which waits for their ships to leave.
const BETWEEN_KEPT_BOARDS: i64 = 128;
const KEPT_BOARDS: usize = 4;

/// A wider or taller input is more likely a machine than a soup, and running it here first would be wasted.
const WIDEST_INPUT: u128 = 64;

/// The steps of one cell that cutting up unusual ash, or looking for its next collision, may take.
const PROOF_STEPS: u64 = 2_000_000;

/// The most that is remembered between patterns. Beyond it, all is forgotten and soon learned again.
const MOST_REMEMBERED_BYTES: usize = 64 << 20;

/// A pattern that is `ash` from `generation` on. Its lifespan is no more than that.
pub(crate) struct Settled {
    ash: Ash,
    pub(crate) generation: u64,
    /// Some of the last generations before that, in order, each with its live cells.
    earlier: Vec<(i64, Vec<Cell>)>,
}

/// Settles one small pattern after another, and remembers the objects that it has seen.
pub(crate) struct Settler<'a> {
    host: &'a Universe,
    work: Work,
    stepper: Stepper<'a>,
    board: ActiveBitmap,
    ships: Ships,
    now: i64,
    /// The board's fingerprint at each look.
    fingerprints: Vec<u64>,
    departures: Departures,
    still: StillAsh,
    apgcodes: Apgcodes,
    most_remembered: usize,
}

impl<'a> Settler<'a> {
    /// The memory that one needs, apart from what it remembers.
    pub(crate) const BYTES: usize = ActiveBitmap::BYTES + Bitmap::BYTES;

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
            board: ActiveBitmap::new(host.rule()),
            ships: Ships::default(),
            now: 0,
            fingerprints: Vec::new(),
            departures: Departures::new(),
            still: StillAsh::new(),
            apgcodes: Apgcodes::default(),
            most_remembered: bytes.min(MOST_REMEMBERED_BYTES),
        }
    }

    /// The ash of `cells`, if it is proven within `limit` generations. `None` says nothing about the pattern.
    ///
    /// Its [`lifespan`](Self::lifespan) will be quick to find if that is at least `long_lived`.
    pub(crate) fn settle(&mut self, cells: &[Cell], limit: u64, long_lived: u64) -> Result<Option<Settled>> {
        let shapes =
            [&mut self.still.shapes, &mut self.departures.small_ships, &mut self.departures.large_ships];
        if shapes.iter().map(|shapes| shapes.bytes()).sum::<usize>() + self.apgcodes.bytes()
            > self.most_remembered
        {
            shapes.into_iter().for_each(KnownShapes::forget);
            self.apgcodes = Apgcodes::default();
        }
        proven(self.run(cells, limit.min(MOST_GENERATIONS) as i64, long_lived))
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
            codes.extend_from_slice(&self.apgcodes.of(stepper, &object.orbit)?);
            Ok(())
        }))
    }

    fn run(&mut self, cells: &[Cell], limit: i64, long_lived: u64) -> Attempt<Settled> {
        let back = self.start(cells)?;
        // No proof is tried before this generation: the last one foresaw a collision, or failed.
        let mut next_proof = 0;
        let mut earlier = Vec::new();
        while self.now + STRIDE <= limit {
            let cycle = self.round()?;
            if self.now % BETWEEN_KEPT_BOARDS == 0 && (self.now + BETWEEN_KEPT_BOARDS) as u64 >= long_lived {
                earlier.drain(..earlier.len().saturating_sub(KEPT_BOARDS - 1));
                earlier.push((self.now, self.cells(back)));
            }
            if let Some(horizon) = cycle.filter(|_| self.now >= next_proof) {
                match proven(self.ash(horizon))? {
                    Some((ash, None)) => {
                        let objects = ash.objects.into_iter().map(|object| moved(object, back)).collect();
                        return Ok(Settled { ash: Ash { objects }, generation: self.now as u64, earlier });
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
        self.departures.restart();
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
        self.departures.look(&mut self.stepper, &mut self.board, &mut self.ships, self.now)?;
        let fingerprint = self.board.fingerprint();
        let looks_ago = self.fingerprints.iter().rev().position(|&earlier| earlier == fingerprint);
        self.fingerprints.push(fingerprint);
        Ok(looks_ago.map(|looks| (looks as u64 + 1) * BETWEEN_LOOKS as u64))
    }

    /// The whole board as periodic objects, and the generations until they next collide.
    fn ash(&mut self, horizon: u64) -> Attempt<(Ash, Option<i64>)> {
        let mut still = None;
        if self.board.is_asleep() {
            still = proven(self.still.objects(&mut self.stepper, &mut self.board))?;
        }
        let mut objects = match still {
            Some(objects) => objects,
            None => {
                let mut cells = Vec::new();
                self.board.cells.for_each_cell(|cell| cells.push(cell));
                Ash::separate(self.stepper.allow(PROOF_STEPS), &sorted(cells), horizon)?.objects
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

    /// The live cells, those of the ships included, moved by `shift`.
    fn cells(&self, (dx, dy): Cell) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.ships.cells_at(self.now).map(|(x, y)| (x + dx, y + dy)).collect();
        self.board.cells.for_each_cell(|(x, y)| cells.push((x + dx, y + dy)));
        cells
    }

    /// The exact lifespan of `start`, whose live cells are `cells`.
    pub(crate) fn lifespan(
        &mut self,
        start: &Universe,
        cells: &[Cell],
        settled: &Settled,
    ) -> Result<Option<u64>> {
        let Settled { ash, generation, earlier } = settled;
        let mut landmark = None;
        let is_not_ash = |(then, board): &&(i64, Vec<Cell>)| {
            board.len() as u64 != ash.population_at(then - *generation as i64)
        };
        if let Some((then, board)) = earlier.iter().rfind(is_not_ash).or(earlier.first()) {
            let mut universe = renumbered(start, *then)?;
            universe.poll(Self::BYTES)?;
            board::replace(&mut universe, cells, board.iter().copied())?;
            landmark = Some(Moment { universe, generation: *then as u64 });
        }
        proven(lifespan::of(self.stepper.allow(u64::MAX), ash, *generation, start, landmark))
    }
}

/// A copy of `start` that tells the monitor of a generation which is `later`.
fn renumbered(start: &Universe, later: i64) -> Result<Universe> {
    let mut copy = start.clone();
    copy.set_generation(&(&start.generation() + &(later as u64).into()))?;
    Ok(copy)
}

/// The verdict on `start`, if it is small and settles within `limit` generations without being periodic already.
pub(super) fn analyze(start: &Universe, limit: u64) -> Result<Option<Analysis>> {
    let is_small = start.bounds()?.is_some_and(|area| area.width().max(area.height()) <= WIDEST_INPUT);
    if !is_small || !Settler::suits(start.rule()) || start.memory_limit().check(4 * Settler::BYTES).is_err() {
        return Ok(None);
    }
    let (cells, mut settler) = (board::read(start)?, Settler::new(start, usize::MAX));
    let Some(settled) = settler.settle(&cells, limit, 0)? else { return Ok(None) };
    let Some(lifespan @ 1..) = settler.lifespan(start, &cells, &settled)? else { return Ok(None) };
    let population = settled.ash.population_at(lifespan as i64 - settled.generation as i64);
    let census = proven(Census::of(settler.stepper.allow(u64::MAX), &settled.ash.objects))?;
    // How far the bitmap ran depends on how the pattern lay on it, and the verdict must not.
    let seen_twice =
        lifespan + settled.ash.objects.iter().map(|object| object.orbit.period()).max().unwrap_or(1);
    Ok(Some(Analysis::settles(lifespan, population, None).with_census(census).after(seen_twice)))
}
