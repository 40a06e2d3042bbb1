//! A board on its way from the input, with what is remembered of that way.

use super::{
    ash::Ash,
    board::{self, population},
    lifespan::Moment,
    trend::History,
};
use crate::{
    error::{ErrorKind, Result},
    geometry::Cell,
    universe::Universe,
};

/// The cells of the last few stages shorten the search for the lifespan. They are kept of boards this small.
const LANDMARKS: usize = 4;
const LANDMARK_CELLS: u64 = 5000;

pub(super) struct Run {
    pub(super) now: Moment,
    /// The generations in which spaceships provably did nothing but travel, and which were not run.
    pub(super) skipped: u64,
    pub(super) history: History,
    /// Earlier generations with their cells, in order.
    pub(super) landmarks: Vec<(u64, Vec<Cell>)>,
    /// Whether the board was pinned to tiles here, and not by the user.
    is_pinned: bool,
    is_released: bool,
}

impl Run {
    pub(super) fn new(start: &Universe) -> Self {
        let (now, history) = (Moment::first(start), History::default());
        let mut run =
            Self { now, skipped: 0, history, landmarks: Vec::new(), is_pinned: false, is_released: false };
        run.record();
        run
    }

    /// A run that goes on from here by itself. It leaves behind what HashLife remembers.
    pub(super) fn fork(&self) -> Result<Self> {
        let mut universe = self.now.universe.copy_within(self.now.universe.memory_limit())?;
        if self.is_pinned {
            universe.unpin();
        }
        let now = Moment { universe, generation: self.now.generation };
        Ok(Self {
            now,
            history: self.history.clone(),
            landmarks: self.landmarks.clone(),
            is_pinned: false,
            ..*self
        })
    }

    /// The generations that were run, not skipped.
    pub(super) fn counted(&self) -> u64 {
        self.now.generation - self.skipped
    }

    pub(super) fn memory(&self) -> usize {
        let landmarks = self.landmarks.iter().map(|(_, cells)| size_of_val(cells.as_slice()));
        self.now.universe.memory() + landmarks.sum::<usize>()
    }

    /// Keeps the board on tiles, if they suit single steps, for as long as it fits there.
    pub(super) fn prefer_tiles(&mut self) -> Result<()> {
        match self.now.universe.pinned_to_tiles() {
            Ok(Some(universe)) => (self.now.universe, self.is_pinned) = (universe, true),
            Err(error) if error.kind() != ErrorKind::MemoryLimit => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// Advances, and returns the work that the engine has counted for that.
    pub(super) fn advance(&mut self, generations: u64) -> Result<u64> {
        let before = self.now.universe.work();
        match self.now.advance(generations) {
            // Only single steps are pinned, and a step that fails has changed nothing.
            Err(error) if self.is_pinned && error.kind() == ErrorKind::MemoryLimit => {
                self.is_pinned = false;
                self.now.universe.unpin();
                self.now.advance(generations)?;
            }
            outcome => outcome?,
        }
        Ok(self.now.universe.work() - before)
    }

    /// Adds the present population to the history.
    pub(super) fn record(&mut self) {
        if !self.history.has(self.counted()) {
            self.history.record(self.counted(), self.now.universe.population().to_f64());
        }
    }

    /// Whether the second half of the run has added a quarter to the population, and more than a few objects.
    pub(super) fn is_growing(&self) -> bool {
        let (halfway, now) = (self.history.at(self.counted() / 2), self.history.at(self.counted()));
        now > 1.25 * halfway + self.counted() as f64 / 64.0
    }

    pub(super) fn leave_landmark(&mut self) -> Result<()> {
        let cells = population(&self.now.universe);
        let fits =
            |cells| self.now.universe.memory_limit().check(2 * LANDMARKS * cells * size_of::<Cell>()).is_ok();
        if cells <= LANDMARK_CELLS && fits(cells as usize) {
            if self.landmarks.len() == LANDMARKS {
                // The first stays: it may lie just past a skip, which is not to be run again.
                self.landmarks.remove(1);
            }
            self.landmarks.push((self.now.generation, board::read(&self.now.universe)?));
        }
        Ok(())
    }

    /// Goes forward by `time` without running, where the board, whose live cells are `cells`, is `ash` so long.
    pub(super) fn skip(&mut self, cells: &[Cell], ash: &Ash, time: i64) -> Result<()> {
        let later: Vec<Cell> = ash.cells_at(time).collect();
        self.now.jump(cells, &later, time as u64)?;
        self.skipped += time as u64;
        self.landmarks = vec![(self.now.generation, later)];
        Ok(())
    }

    /// Gives back the memory of the board, which is no longer needed.
    pub(super) fn release(&mut self) {
        (self.now.universe, self.is_released) = (Universe::new(), true);
    }

    pub(super) fn is_released(&self) -> bool {
        self.is_released
    }
}
