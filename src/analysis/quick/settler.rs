//! Running one small pattern after another until it is ash, and going back to where it became that.

use super::{
    active::{ActiveBitmap, PASS, has_room_for},
    bitmap::{Band, Bitmap, MIDDLE},
    departures::Departures,
    ships::Ships,
    still::StillAsh,
};
#[cfg(feature = "search")]
use crate::{analysis::report::PlacedObject, base::Result};
use crate::{
    analysis::{
        lists::{Attempt, Halt, Stepper, live_cells, moved, proven, require, sorted},
        proofs::{Ash, Details, lifespan},
        report::{Analysis, Catalogue},
    },
    base::{Budget, Cell, Meter, Rect},
    engine::Core,
    rule::{Grid, Rule},
};

/// The longest run. A pattern that lives longer has nearly always outgrown the bitmap.
const MOST_GENERATIONS: u64 = 1 << 16;

/// The proof waits for ships to leave, so a run goes on to this many times its limit to see if it had settled by then.
const OVERRUN: u64 = 8;

/// The generations between looks for ships and for a cycle. A look costs about as much as two passes.
const BETWEEN_LOOKS: i64 = 64;

/// Even on a full bitmap, this many generations take only milliseconds.
const BETWEEN_POLLS: i64 = 1024;

/// The lifespan is searched for from the input, or from the board at one of the last few looks.
const KEPT_BOARDS: usize = 8;

/// The steps of one cell that cutting up unusual ash, or looking for its next collision, may take.
const PROOF_STEPS: u64 = 2_000_000;

/// The most that is remembered between patterns. Beyond it, all is forgotten and soon learned again.
const MOST_REMEMBERED_BYTES: usize = 64 << 20;

/// What a search learns of a soup.
#[cfg(feature = "search")]
pub(crate) enum Fate {
    /// It leaves these objects. The lifespan is given as 0 if it is too short to be asked for.
    Settles(Vec<PlacedObject>, u64),
    /// It is still alive at the limit.
    Outlives,
}

/// The board at an earlier generation.
struct Kept {
    now: i64,
    bands: Vec<Band>,
    ships: Ships,
}

/// Settles one small pattern after another, and remembers the shapes that it has seen.
pub(crate) struct Settler {
    pub(super) rule: Rule,
    pub(super) most_remembered: usize,
    pub(super) board: ActiveBitmap,
    pub(super) ships: Ships,
    pub(super) now: i64,
    /// The generation by which the pattern must have settled. Long waits for a collision put it off.
    limit: u64,
    /// The board's fingerprint at each look.
    fingerprints: Vec<u64>,
    kept: Vec<Kept>,
    departures: Departures,
    still: StillAsh,
    catalogue: Catalogue,
}

impl Settler {
    /// The memory that one needs, apart from what it remembers.
    pub(crate) const BYTES: usize = ActiveBitmap::BYTES + Bitmap::BYTES;

    /// Whether patterns of this rule can be settled here.
    pub(crate) fn suits(rule: &Rule) -> bool {
        rule.grid() == Grid::PLANE && !rule.alternates()
    }

    /// A settler that remembers up to about `bytes`.
    pub(crate) fn new(rule: &Rule, bytes: usize) -> Self {
        Self {
            rule: rule.clone(),
            most_remembered: bytes.min(MOST_REMEMBERED_BYTES),
            board: ActiveBitmap::new(rule),
            ships: Ships::default(),
            now: 0,
            limit: 0,
            fingerprints: Vec::new(),
            kept: Vec::new(),
            departures: Departures::new(),
            still: StillAsh::new(),
            catalogue: Catalogue::default(),
        }
    }

    /// Works out the `verdict` on `input`, if it settles within `limit` generations.
    pub(super) fn analyze(
        &mut self,
        input: &Core,
        limit: u64,
        budget: &Budget,
        verdict: &mut Analysis,
    ) -> Attempt<()> {
        let stepper = &mut Stepper::new(input, budget);
        let back = self.start(&live_cells(input, budget)?, limit)?;
        let (ash, now) = self.run(input, stepper, 0)?;
        let lifespan = self.lifespan(stepper, &ash, now)?;
        require(lifespan <= self.limit)?;
        let ash = Ash { groups: ash.groups.into_iter().map(|group| group.moved(back)).collect() };
        let (stepper, catalogue) = (stepper.allow(u64::MAX), &mut self.catalogue);
        proven(Details { stepper, catalogue, verdict }.of_ash(input, &ash, now, lifespan))?;
        Ok(())
    }

    /// What becomes of `cells` within `limit` generations, under the rule of `host`. `None` says nothing.
    ///
    /// The lifespan takes more work, so it is found only if it may be `long_lived` or more.
    #[cfg(feature = "search")]
    pub(crate) fn fate(
        &mut self,
        (host, budget): (&Core, &Budget),
        cells: &[Cell],
        limit: u64,
        long_lived: u64,
    ) -> Result<Option<Fate>> {
        let (stepper, long_lived) = (&mut Stepper::new(host, budget), long_lived.min(limit));
        proven(self.start(cells, limit).and_then(|_| {
            let (ash, now) = self.run(host, stepper, long_lived)?;
            let lifespan = if now < long_lived { 0 } else { self.lifespan(stepper, &ash, now)? };
            if lifespan > self.limit {
                return Ok(Fate::Outlives);
            }
            Ok(Fate::Settles(self.catalogue.objects(stepper.allow(u64::MAX), &ash.groups)?, lifespan))
        }))
    }

    /// Puts `cells` in the middle of an empty bitmap, and returns the shift that would move them back.
    pub(super) fn start(&mut self, cells: &[Cell], limit: u64) -> Attempt<Cell> {
        let shapes = [&self.still.shapes, &self.departures.small_ships, &self.departures.large_ships];
        if shapes.iter().map(|shapes| shapes.bytes).sum::<usize>() + self.catalogue.bytes
            > self.most_remembered
        {
            *self = Self::new(&self.rule, self.most_remembered);
        }
        self.board.clear();
        self.ships.clear();
        self.departures.restart();
        self.fingerprints.clear();
        self.kept.clear();
        (self.now, self.limit) = (0, limit);
        let area = Rect::around(cells.iter().copied()).ok_or(Halt::Unproven)?;
        let centre = (area.left().midpoint(area.right() + 1), area.top().midpoint(area.bottom() + 1));
        self.board.insert(cells.iter().map(|&cell| moved(moved(cell, centre, -1), MIDDLE, 1)))?;
        self.kept.push(self.keep());
        Ok(moved(centre, MIDDLE, -1))
    }

    /// Runs until the board is ash, and returns that with its generation. Boards are kept from about `long_lived` on.
    fn run(&mut self, host: &Core, stepper: &mut Stepper, long_lived: u64) -> Attempt<(Ash, u64)> {
        // No proof is tried before this generation: the last one foresaw a collision, or failed.
        let mut next_proof = 0;
        while (self.now as u64) < self.limit.saturating_mul(OVERRUN).min(MOST_GENERATIONS) {
            if self.now % BETWEEN_POLLS == 0 && stepper.budget.monitor.is_some() {
                let generation = host.generation() + &(self.now as u64).into();
                Meter::new(stepper.budget, &generation, host.engine()).poll(Self::BYTES)?;
            }
            let cycle = self.pass(stepper)?;
            if let Some(horizon) = cycle.filter(|_| self.now >= next_proof) {
                match proven(self.ash(stepper, horizon))? {
                    Some((ash, None)) => return Ok((ash, self.now as u64)),
                    Some((_, Some(wait))) => {
                        next_proof = self.now + wait + 1;
                        let is_skipped = wait > self.now && self.now as u64 <= self.limit;
                        self.limit = self.limit.saturating_add(if is_skipped { wait as u64 } else { 0 });
                    }
                    None => next_proof = 2 * self.now,
                }
            }
            // One board past the limit is enough to show that the pattern has outlived it.
            let (last, next) = ((self.now - BETWEEN_LOOKS) as u64, (self.now + BETWEEN_LOOKS) as u64);
            if self.now % BETWEEN_LOOKS == 0 && next >= long_lived && last < self.limit {
                if self.kept.len() == KEPT_BOARDS {
                    self.kept.remove(1);
                }
                self.kept.push(self.keep());
            }
        }
        Err(Halt::Unproven)
    }

    /// Advances by one pass. Returns a multiple of the bitmap's period, if it seems to have one.
    pub(super) fn pass(&mut self, stepper: &mut Stepper) -> Attempt<Option<u64>> {
        self.advance(PASS)?;
        if self.board.is_asleep() {
            return Ok(Some(PASS as u64));
        }
        if self.now % BETWEEN_LOOKS != 0 {
            return Ok(None);
        }
        self.departures.look(stepper, &mut self.board, &mut self.ships, self.now)?;
        let fingerprint = self.board.fingerprint();
        let looks_ago = self.fingerprints.iter().rev().position(|&earlier| earlier == fingerprint);
        self.fingerprints.push(fingerprint);
        Ok(looks_ago.map(|looks| (looks as u64 + 1) * BETWEEN_LOOKS as u64))
    }

    #[inline(always)]
    fn advance(&mut self, generations: i64) -> Attempt<()> {
        let extent = self.ships.put_back_the_near(&mut self.board, self.now)?;
        require(extent.is_none_or(has_room_for))?;
        self.board.advance(generations);
        self.now += generations;
        Ok(())
    }

    /// The whole board as periodic groups, and the generations until they next collide.
    fn ash(&mut self, stepper: &mut Stepper, horizon: u64) -> Attempt<(Ash, Option<i64>)> {
        let still =
            if self.board.is_asleep() { proven(self.still.groups(stepper, &mut self.board))? } else { None };
        let mut groups = match still {
            Some(groups) => groups,
            None => {
                Ash::separate(stepper.allow(PROOF_STEPS), &sorted(self.board.cells.cells()), horizon)?.groups
            }
        };
        // A ship on the bitmap has not been shown to keep clear of those that fly beside it.
        require(groups.iter().all(|group| !group.orbit.moves()))?;
        groups.extend(self.ships.groups(self.now));
        let ash = Ash::new(groups);
        let clash = ash.next_clash(stepper.allow(PROOF_STEPS))?;
        Ok((ash, clash))
    }

    fn keep(&self) -> Kept {
        Kept { now: self.now, bands: self.board.cells.bands().collect(), ships: self.ships.clone() }
    }

    fn restore(&mut self, kept: &Kept) {
        self.board.restore(&kept.bands);
        (self.now, self.ships) = (kept.now, kept.ships.clone());
    }

    /// The lifespan of the pattern, which is `ash` from generation `now`. Past the limit it is only some later number.
    fn lifespan(&mut self, stepper: &mut Stepper, ash: &Ash, now: u64) -> Attempt<u64> {
        let kept = std::mem::take(&mut self.kept);
        lifespan(stepper.allow(u64::MAX), ash, now, |stepper, from| {
            let has_settled = |this: &Self| this.now as u64 >= from && this.is(ash, this.now - now as i64);
            let is_too_late = |board: &Kept| {
                self.restore(board);
                has_settled(self)
            };
            if kept.iter().rev().all(is_too_late) {
                return Ok(0);
            }
            if self.now as u64 >= self.limit {
                return Ok(now);
            }
            let before = loop {
                let before = self.keep();
                self.pass(stepper)?;
                if has_settled(self) {
                    break before;
                }
            };
            // The pass in which the board became the ash is run again, a generation at a time.
            self.restore(&before);
            while !has_settled(self) {
                self.advance(1)?;
            }
            // Looks for ships have bounded the stepper's work.
            stepper.unbounded();
            Ok(self.now as u64)
        })
    }

    /// Whether the live cells are those of `ash` at `time`.
    fn is(&self, ash: &Ash, time: i64) -> bool {
        let in_ships = || self.ships.cells_at(self.now);
        let on_bitmap = self.board.cells.bands().flat_map(|band| band.2).map(|row| row.count_ones() as usize);
        ash.cells_at(time).all(|cell| self.board.cells.get(cell) || in_ships().any(|other| other == cell))
            && (on_bitmap.sum::<usize>() + in_ships().count()) as u64 == ash.population_at(time)
    }
}
