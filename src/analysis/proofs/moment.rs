//! A copy of the input at some generation, and recognising it when it comes again, perhaps in another place.
//! Running a copy counts the same work every time, so the analysis always gives up at the same point.

use std::cell::RefCell;

use super::lifespan::Board;
use crate::{
    analysis::lists::{along_open_axes, is_odd, live_cells, population},
    base::{Budget, Cell, Engine, MemoryLimit, Rect, Result, Share, prime_factors},
    cell_set::Combine,
    engine::Core,
};

/// The first copy starts on tiles if it has no more cells than this, and otherwise as a tree.
const FEW_CELLS: u64 = 20_000;

/// About what tiles take for each occupied leaf of a tree.
const TILE_BYTES_PER_LEAF: f64 = 600.0;

/// A tree that is this many times smaller than its tiles is so regular that even its single steps are faster.
const MOST_INFLATION: f64 = 64.0;

/// Counting the cells of tiles passes over this many of their bytes for each unit of work.
const BYTES_COUNTED_PER_WORK: usize = 32;

#[derive(Clone)]
pub(crate) struct Moment {
    pub(crate) core: Core,
    pub(crate) budget: Budget,
    /// The generations since the input.
    pub(crate) generation: u64,
}

impl Board for Moment {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn population(&self) -> u64 {
        population(&self.core)
    }

    fn get(&self, cell: Cell) -> bool {
        self.core.get(cell)
    }
}

fn repeatable(budget: &Budget) -> Budget {
    Budget { engine: Engine::Auto, is_repeatable: true, ..budget.clone() }
}

impl Moment {
    /// A copy of `input` in a form that depends on its cells alone, and not on their engine.
    pub(crate) fn of(input: &Core, budget: &Budget) -> Result<Self> {
        if input.population() <= FEW_CELLS {
            return Self::of_cells(input, 0, live_cells(input, budget)?, budget);
        }
        let budget = repeatable(budget);
        Ok(Self { core: input.copy_as_tree(&budget)?, budget, generation: 0 })
    }

    /// The board that `input` has become after `generation` generations, given its `cells`.
    pub(crate) fn of_cells(
        input: &Core,
        generation: u64,
        cells: impl IntoIterator<Item = Cell>,
        budget: &Budget,
    ) -> Result<Self> {
        let budget = repeatable(budget);
        let mut core = Core::from_cells(input.rule().clone(), &budget, cells)?;
        core.set_generation(input.generation() + &generation.into())?;
        Ok(Self { core: core.copy(&budget)?, budget, generation })
    }

    /// A clone that has advanced by `generations`.
    pub(crate) fn later(&self, generations: u64) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations).map(|_| later)
    }

    /// Advances, and returns the work that the engine has counted for that.
    pub(crate) fn advance(&mut self, generations: u64) -> Result<u64> {
        let before = self.core.work();
        self.core.advance(generations.into(), &self.budget)?;
        self.generation += generations;
        Ok(self.core.work() - before)
    }

    /// A copy without what the engine has learned.
    pub(crate) fn copy(&self) -> Result<Self> {
        self.copy_within(self.budget.memory)
    }

    pub(crate) fn copy_within(&self, memory: MemoryLimit) -> Result<Self> {
        let budget = self.budget.within(memory);
        Ok(Self { core: self.core.copy(&budget)?, budget, generation: self.generation })
    }

    /// Moves a tree to tiles, if they fit and suit single steps better.
    pub(crate) fn prefer_tiles(&mut self) -> Result<()> {
        let (core, room) = (&self.core, self.budget.memory.share(Share::ONE_OF_TWO).0 as f64);
        let bytes = core.source().as_tree().map(|tree| tree.occupied_leaves().to_f64() * TILE_BYTES_PER_LEAF);
        if bytes.is_some_and(|bytes| bytes <= room.min(MOST_INFLATION * core.memory() as f64)) {
            self.core =
                core.with_blocks(core.rule(), &self.budget, |visit| core.source().blocks(Rect::ALL, visit))?;
        }
        Ok(())
    }

    /// Takes one step, and returns about the work of that and of counting the cells after it.
    pub(crate) fn counted_step(&mut self) -> Result<u64> {
        let (work, bytes) = (self.advance(1)?, self.core.cells().memory());
        // A tree is counted only where it has changed.
        Ok(if self.core.is_tree() { 3 * work } else { work + (bytes / BYTES_COUNTED_PER_WORK) as u64 })
    }
}

/// A return is not looked into after more generations than this, since they have to be factorised.
const LONGEST_PERIOD: u64 = 1 << 44;

/// One generation, kept to be compared with later ones.
pub(crate) struct Snapshot {
    pub(crate) moment: Moment,
    pub(crate) population: u64,
    pub(crate) bounds: Option<Rect>,
    /// Live cells that later boards were found to lack, the most recently useful first. The next boards are
    /// likely to lack them too, which costs far less to check than a whole comparison.
    witnesses: RefCell<Vec<Cell>>,
}

impl Snapshot {
    pub(crate) fn new(moment: Moment) -> Result<Self> {
        let (population, bounds) = (population(&moment.core), moment.core.bounds()?);
        Ok(Self { moment, population, bounds, witnesses: RefCell::default() })
    }

    /// How far the cells have moved, if `later`, which has `population` cells, holds exactly them and will go on
    /// as they did.
    pub(crate) fn shift_in(&self, later: &Core, population: u64) -> Result<Option<Cell>> {
        if population != self.population || is_odd(later) != is_odd(&self.moment.core) {
            return Ok(None);
        }
        let grid = later.rule().grid();
        let (mut dx, mut dy) = (0, 0);
        if !grid.is_finite()
            && let (Some(then), Some(now)) = (self.bounds, later.bounds()?)
        {
            if (then.width(), then.height()) != (now.width(), now.height()) {
                return Ok(None);
            }
            (dx, dy) = along_open_axes(grid, (now.left() - then.left(), now.top() - then.top()));
        }
        let mut witnesses = self.witnesses.borrow_mut();
        if let Some(index) = witnesses.iter().position(|&(x, y)| !later.get((x + dx, y + dy))) {
            witnesses[..=index].rotate_right(1);
            return Ok(None);
        }

        // The populations are equal, so a board that has all these cells has no others.
        let budget = &self.moment.budget;
        let moved =
            if (dx, dy) == (0, 0) { None } else { Some(self.moment.core.translated(dx, dy, budget)?) };
        let missing = moved.as_ref().unwrap_or(&self.moment.core).combined(later, Combine::Minus, budget)?;
        let Some((x, y)) = some_cell(&missing, budget)? else { return Ok(Some((dx, dy))) };
        witnesses.insert(0, (x - dx, y - dy));
        Ok(None)
    }

    /// The least period and its shift, if `now`, which has `cells` cells, is this board again.
    ///
    /// `is_first` says that every earlier generation is already known not to be.
    pub(crate) fn least_period(
        &self,
        now: &mut Moment,
        cells: u64,
        is_first: bool,
    ) -> Result<Option<(u64, Cell)>> {
        let mut period = now.generation - self.moment.generation;
        let Some(mut shift) = self.shift_in(&now.core, cells)?.filter(|_| period <= LONGEST_PERIOD) else {
            return Ok(None);
        };
        for prime in prime_factors(period).into_iter().filter(|_| !is_first) {
            let part = period / prime;
            if shift.0 % prime as i64 != 0 || shift.1 % prime as i64 != 0 {
                continue;
            }
            // The board runs on, to make use of the futures that HashLife remembers.
            now.core.advance(part.into(), &now.budget)?;
            if self.shift_in(&now.core, population(&now.core))?.is_some() {
                (period, shift) = (part, (shift.0 / prime as i64, shift.1 / prime as i64));
            } else {
                now.core.advance((period - part).into(), &now.budget)?;
            }
        }
        Ok(Some((period, shift)))
    }
}

/// A live cell, if there is one, at a cost that does not grow with the population.
fn some_cell(core: &Core, budget: &Budget) -> Result<Option<Cell>> {
    let Some(area) = core.bounds()? else { return Ok(None) };
    let top_row = core.cropped(Rect::new((area.left(), area.top()), (area.right(), area.top())), budget)?;
    Ok(top_row.bounds()?.map(|row| (row.left(), row.top())))
}
