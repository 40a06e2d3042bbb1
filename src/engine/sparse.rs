//! The hash set as an engine.
//!
//! Life with open or dead edges is [`CellSet::step_within`] itself. Other rules and wrapping edges take the
//! same walk over the live cells, but record which neighbours are alive instead of how many:
//!
//! ```text
//! . O .      each live cell sets one bit      1   2   4
//! . . O  ->  in the entry of each of the  ->  8  16  32  ->  the rule's table
//! O O O      nine cells around it            64 128 256
//! ```
//!
//! A cell on a seam does so again from where it is seen, just outside the grid.

use super::Cells;
use crate::{
    base::{Budget, Cell, Error, Grow, MemoryLimit, Meter, Rect, Result, set_aside},
    cell_set::{CellSet, Key, KeyMap},
    rule::{Neighbourhood, Rule},
    tree::{SetSink, Source},
};

/// The work of stepping one live cell.
const WORK_PER_CELL: u64 = 60;

/// A set of this size takes a few milliseconds a step. Larger ones must poll as they go.
const UNWATCHED: usize = 1 << 16;

/// A step holds up to nine entries of the map for each live cell.
const STEP_BYTES_PER_CELL: usize = 10 * SetSink::BYTES_PER_CELL;

#[derive(Clone)]
pub(crate) struct Sparse {
    cells: CellSet,
    rule: Rule,
    /// Whether the cells are at an odd generation.
    odd: bool,
    limit: MemoryLimit,
}

impl Sparse {
    pub(crate) fn new(cells: CellSet, rule: &Rule, limit: MemoryLimit) -> Self {
        Self { cells, rule: rule.clone(), odd: false, limit }
    }

    pub(crate) fn set_rule(&mut self, rule: &Rule) {
        (self.rule, self.odd) = (rule.clone(), false);
    }

    pub(crate) fn keep_to(&mut self, budget: &Budget) -> &mut Self {
        self.limit = budget.memory;
        self
    }

    /// The work of a generation.
    pub(crate) fn step_work(&self) -> u64 {
        WORK_PER_CELL * (self.len() as u64 + 1)
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Advances one generation, or on an error none.
    pub(crate) fn step(&mut self, meter: &Meter<'_>) -> Result<()> {
        self.limit.check(self.len().saturating_mul(STEP_BYTES_PER_CELL))?;
        if self.cells.touches_rim() {
            return Err(Error::beyond_i64());
        }
        meter.spend(0, self.memory())?;
        meter.charge(self.step_work());
        if self.rule.is_life() && !self.rule.grid().wraps() && self.len() <= UNWATCHED {
            // The set's own step cannot fail, so the system is asked for its memory beforehand.
            drop(set_aside(self.len() * STEP_BYTES_PER_CELL)?);
            self.cells.step_within(self.rule.grid().area());
        } else {
            self.cells = self.next_by_table(meter)?;
        }
        self.odd = !self.odd;
        Ok(())
    }

    fn next_by_table(&self, meter: &Meter<'_>) -> Result<CellSet> {
        let (rule, grid) = (self.rule.phase(self.odd), self.rule.grid());
        let mut seen: KeyMap<Neighbourhood> = KeyMap::default();
        seen.make_room(4 * self.len())?;
        let (area, seams) = (grid.area(), grid.seams(1));
        let mut mark = |(x, y): Cell| -> Result<()> {
            seen.make_room(9)?;
            for bit in 0..9 {
                let neighbour = (x + 1 - bit % 3, y + 1 - bit / 3);
                if area.contains(neighbour) {
                    *seen.entry(Key(neighbour)).or_default() |= 1 << bit;
                }
            }
            Ok(())
        };
        for (done, cell) in (1usize..).zip(&self.cells) {
            if done.is_multiple_of(UNWATCHED) {
                meter.spend(WORK_PER_CELL * UNWATCHED as u64, self.memory())?;
            }
            mark(cell)?;
            seams
                .iter()
                .filter(|seam| seam.source.contains(cell))
                .try_for_each(|seam| mark(seam.image_of(cell)))?;
        }
        let mut next = CellSet::new();
        for (done, (Key(cell), cells)) in (1usize..).zip(seen) {
            if done.is_multiple_of(UNWATCHED) {
                meter.spend(WORK_PER_CELL * UNWATCHED as u64 / 8, self.memory())?;
            }
            if rule.lives(cells) {
                next.make_room(1)?;
                next.insert(cell);
            }
        }
        Ok(next)
    }
}

impl Cells for Sparse {
    fn source(&self) -> &dyn Source {
        &self.cells
    }

    fn get(&self, cell: Cell) -> bool {
        self.cells.contains(cell)
    }

    fn read(&self, area: Rect, rows: &mut [u64]) {
        for (y, row) in (area.top()..=area.bottom()).zip(rows) {
            let live = (area.left()..=area.right()).filter(|&x| self.get((x, y)));
            live.for_each(|x| *row |= 1 << (x - area.left()));
        }
    }

    fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        if alive {
            self.limit.check(self.memory())?;
            self.cells.make_room(1)?;
            self.cells.insert(cell);
        } else {
            self.cells.remove(cell);
        }
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn memory(&self) -> usize {
        self.len() * SetSink::BYTES_PER_CELL
    }

    fn fingerprint(&self) -> u64 {
        self.cells.iter().map(|cell| super::hash(Key(cell))).fold(0, u64::wrapping_add)
    }
}
