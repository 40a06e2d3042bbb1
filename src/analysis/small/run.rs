//! A small pattern on its way: the bitmap, the objects beside it, and some earlier boards to go back to.

use super::{
    active::{ActiveBitmap, PASS, has_room_for},
    aside::Aside,
    bitmap::{Band, Bitmap, MIDDLE, cells_of, is_alive_in},
    departures::Departures,
    shapes::StillAsh,
};
use crate::{
    analysis::{
        lists::{
            Attempt, Group, Orbit, Stepper, clusters, live_cells, moved, proven, require, shifted, sorted,
        },
        proofs::{Ash, Board, Outlook, lifespan},
    },
    base::{Budget, Cell, Meter, Rect},
    engine::Core,
    rule::{Grid, Rule},
};

/// A pattern is small if all but its separate still lifes fit in a square of this side, and it has no more cells than this.
const LONGEST_SIDE: u128 = 64;
const MOST_CELLS: u64 = 8192;

/// The longest run. A pattern that lives longer has nearly always outgrown the bitmap.
const MOST_GENERATIONS: i64 = 1 << 16;

/// The generations between looks for ships and for a cycle. A look costs about as much as two passes.
const BETWEEN_LOOKS: i64 = 64;

/// Even on a full bitmap, this many generations take only milliseconds.
const BETWEEN_POLLS: i64 = 1024;

/// The steps of one cell that cutting up unusual ash, or looking for its next collision, may take.
const PROOF_STEPS: u64 = 2_000_000;

/// A copy of the board at one generation.
pub(crate) struct Kept {
    now: i64,
    bands: Vec<Band>,
    aside: Aside,
    /// The shift from the bitmap to the coordinates of the input.
    back: Cell,
}

impl Kept {
    /// The live cells, in the coordinates of the input.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells = cells_of(self.bands.iter().copied()).chain(self.aside.cells_at(self.now));
        cells.map(|cell| moved(cell, self.back, 1))
    }
}

impl Board for Kept {
    fn generation(&self) -> u64 {
        self.now as u64
    }

    fn population(&self) -> u64 {
        let on_bitmap: u64 =
            self.bands.iter().flat_map(|band| band.2).map(|row| u64::from(row.count_ones())).sum();
        on_bitmap + self.aside.cells_at(self.now).count() as u64
    }

    fn get(&self, cell: Cell) -> bool {
        let cell = moved(cell, self.back, -1);
        is_alive_in(&self.bands, cell) || self.aside.cells_at(self.now).any(|other| other == cell)
    }
}

pub(crate) struct SmallRun {
    bitmap: ActiveBitmap,
    aside: Aside,
    now: i64,
    back: Cell,
    /// No proof is tried before this generation, because the last one foresaw a collision or failed.
    next_proof: i64,
    /// The bitmap's fingerprint at each look.
    fingerprints: Vec<u64>,
    /// The input, and later boards in order, each about a third further on than the last.
    pub(crate) kept: Vec<Kept>,
    departures: Departures,
    still: StillAsh,
}

impl SmallRun {
    /// The memory that one needs, apart from the shapes that it remembers.
    pub(crate) const BYTES: usize = ActiveBitmap::BYTES + Bitmap::BYTES;

    /// There is none for a bounded grid, or for a rule that has another table in odd generations.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        (rule.grid() == Grid::PLANE && !rule.alternates()).then(|| Self {
            bitmap: ActiveBitmap::new(rule),
            aside: Aside::default(),
            now: 0,
            back: (0, 0),
            next_proof: 0,
            fingerprints: Vec::new(),
            kept: Vec::new(),
            departures: Departures::new(),
            still: StillAsh::new(),
        })
    }

    pub(crate) fn remembered_bytes(&self) -> usize {
        self.still.shapes.bytes + self.departures.small_ships.bytes + self.departures.large_ships.bytes
    }

    /// Starts on `input`, if it is small. Separate still lifes are set aside, so a far one changes nothing about the run.
    pub(crate) fn start(&mut self, input: &Core, budget: &Budget) -> Attempt<()> {
        require(input.population() <= MOST_CELLS)?;
        let (stepper, cells) = (&mut Stepper::new(input, budget), live_cells(input, budget)?);
        let (mut changing, mut still) = (Vec::new(), Vec::new());
        for cluster in clusters(&cells, &stepper.meter)?.group(cells.iter().copied().enumerate()) {
            if stepper.step(&cluster, 0)? == cluster { still.push(cluster) } else { changing.extend(cluster) }
        }
        self.start_with_soup(&changing)?;
        for cells in still {
            let shape = Orbit::find(stepper, shifted(&cells, (-cells[0].0, -cells[0].1)).collect(), 1)?;
            self.aside.add_still(Group::new(shape.into(), moved(cells[0], self.back, -1)))?;
        }
        self.kept[0] = self.board();
        Ok(())
    }

    /// Starts with `cells` in the middle of the bitmap, if they are close enough together.
    pub(crate) fn start_with_soup(&mut self, cells: &[Cell]) -> Attempt<()> {
        let area = Rect::around(cells.iter().copied()).unwrap_or(Rect::new((0, 0), (0, 0)));
        require(area.longer_side() <= LONGEST_SIDE)?;
        self.bitmap.clear();
        self.aside = Aside::default();
        self.departures.restart();
        self.fingerprints.clear();
        self.kept.clear();
        let centre = (area.left().midpoint(area.right() + 1), area.top().midpoint(area.bottom() + 1));
        (self.now, self.next_proof, self.back) = (0, 0, moved(centre, MIDDLE, -1));
        self.bitmap.insert(cells.iter().map(|&cell| moved(cell, self.back, -1)))?;
        self.kept.push(self.board());
        Ok(())
    }

    pub(crate) fn generation(&self) -> u64 {
        self.now as u64
    }

    pub(crate) fn board(&self) -> Kept {
        let bands = self.bitmap.cells.bands().collect();
        Kept { now: self.now, bands, aside: self.aside.clone(), back: self.back }
    }

    /// Runs until the board is periodic groups. It fails at generation `end`, or when the pattern has outgrown the bitmap.
    ///
    /// No board is kept before generation `keep_from`.
    pub(crate) fn run(
        &mut self,
        host: &Core,
        stepper: &mut Stepper,
        keep_from: u64,
        end: u64,
    ) -> Attempt<Outlook> {
        loop {
            require(self.generation() < end && self.now < MOST_GENERATIONS)?;
            if self.now % BETWEEN_POLLS == 0 && stepper.budget.monitor.is_some() {
                let generation = host.generation() + &self.generation().into();
                Meter::new(stepper.budget, &generation, host.engine()).poll(Self::BYTES)?;
            }
            let period = self.pass(stepper)?;
            let last_kept = self.kept[self.kept.len() - 1].now;
            if self.generation() >= keep_from
                && self.now >= last_kept + (last_kept / 3).max(BETWEEN_LOOKS / 2)
            {
                self.kept.push(self.board());
            }
            if let Some(period) = period.filter(|_| self.now >= self.next_proof) {
                self.next_proof = 2 * self.now;
                if let Some(outlook) = proven(self.outlook(stepper, period))? {
                    self.next_proof = self.now + outlook.wait.unwrap_or(0) as i64 + 1;
                    return Ok(outlook);
                }
            }
        }
    }

    /// Advances by one pass. Returns a multiple of the bitmap's period, if it seems to have one.
    fn pass(&mut self, stepper: &mut Stepper) -> Attempt<Option<u64>> {
        self.advance(PASS)?;
        if self.bitmap.is_asleep() {
            return Ok(Some(PASS as u64));
        }
        if self.now % BETWEEN_LOOKS != 0 {
            return Ok(None);
        }
        self.departures.look(stepper, &mut self.bitmap, &mut self.aside, self.now)?;
        let fingerprint = self.bitmap.fingerprint();
        let looks_ago = self.fingerprints.iter().rev().position(|&earlier| earlier == fingerprint);
        self.fingerprints.push(fingerprint);
        Ok(looks_ago.map(|looks| (looks as u64 + 1) * BETWEEN_LOOKS as u64))
    }

    #[inline(always)]
    fn advance(&mut self, generations: i64) -> Attempt<()> {
        let extent = self.aside.put_back_the_near(&mut self.bitmap, self.now)?;
        require(extent.is_none_or(has_room_for))?;
        self.bitmap.advance(generations);
        self.now += generations;
        Ok(())
    }

    /// Cuts the whole board into groups that recur within `horizon` generations, and looks for their next collision.
    fn outlook(&mut self, stepper: &mut Stepper, horizon: u64) -> Attempt<Outlook> {
        let still = self.bitmap.is_asleep().then(|| proven(self.still.groups(stepper, &mut self.bitmap)));
        let groups = match still.transpose()?.flatten() {
            Some(groups) => groups,
            None => {
                Ash::separate(
                    stepper.allow(PROOF_STEPS),
                    &sorted(cells_of(self.bitmap.cells.bands())),
                    horizon,
                )?
                .groups
            }
        };
        // A ship on the bitmap has not been shown to keep clear of those that fly beside it.
        require(groups.iter().all(|group| !group.orbit.moves()))?;
        let groups =
            groups.into_iter().chain(self.aside.groups(self.now)).map(|group| group.moved(self.back));
        Ash::new(groups.collect()).outlook(stepper.allow(PROOF_STEPS), self.generation())
    }

    /// The [`lifespan`] of the pattern, from the boards that were kept. The run cannot go on after this.
    pub(crate) fn lifespan(&mut self, stepper: &mut Stepper, outlook: &Outlook, last: u64) -> Attempt<u64> {
        lifespan(stepper, outlook, last, std::mem::take(&mut self.kept), |stepper, board, generations| {
            self.bitmap.restore(&board.bands);
            (self.now, self.aside) = (board.now, board.aside.clone());
            for _ in 0..generations as i64 / PASS {
                // A look for ships sets an allowance of its own, which `within` takes back.
                stepper.within(u64::MAX, |stepper| self.pass(stepper))?;
            }
            if generations as i64 % PASS != 0 {
                self.advance(generations as i64 % PASS)?;
            }
            Ok(self.board())
        })
    }
}
