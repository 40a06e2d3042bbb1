//! The first form of the tile engine: all the cells of a small pattern in one bitmap, so that a step is one call of the kernel.
//!
//! The live parts of the board are cut out with a margin, and stacked. Each lies in a *slot* of 64 columns:
//!
//! ```text
//!  the board               the stack
//!  . . . . . . O           +-------+
//!  . . . . . . .           |  OOO  |  a slot for the middle
//!  . O O O . . .     ->    |  O O  |
//!  . O . O . . .           +-------+
//!  . . . . . . .           |   O   |  and one for the glider that has left it
//!                          +-------+
//! ```
//!
//! The margin is as wide as a cell can spread in [`REACH`] generations. For that long nothing needs watching, and then
//! the cells are laid out again. A part that is too wide for one slot takes several, which overlap by twice the margin.
//! So the cost grows row by row with the pattern, wherever its parts lie. But nothing sleeps and nothing is remembered,
//! and edges are not known: large patterns, long runs and steps near an edge are left to tiles.

mod pile;

pub(crate) use pile::Pile;

use fearless_simd::dispatch;
use pile::{REACH, Slot, shifted};

use crate::{
    base::{Cell, Count, Meter, Rect, Result},
    engine::{Cells, Kernel, Stack, hash},
    rule::Rule,
    tree::{Block, Sink, Source, Visitor},
};

/// The work of laying the cells out, and of each row in that.
const WORK_PER_LAYOUT: u64 = 40;
const WORK_PER_ROW: u64 = 1;

/// About the least work of a call on tiles. The bitmap is the faster form while its calls take less.
const WORK_PER_CALL: u64 = 600;

/// The cells move to tiles once calls have exceeded that by this much in all, which is more than making tiles costs.
const MOST_EXCESS_WORK: u64 = 100_000;

#[derive(Clone)]
pub(crate) struct Small {
    stack: Stack,
    /// Column after column from the left, and in each from the top.
    slots: Vec<Slot>,
    /// The generations that are left until the cells must be laid out again.
    reach: u32,
    /// The cells of the grid.
    board: Rect,
    /// Whether the rule alternates, so that the kernel spoils the ends of the rows.
    alternates: bool,
    /// The work of calls beyond [`WORK_PER_CALL`] each.
    excess_work: u64,
}

impl Small {
    /// The most rows in the stack. From about here tiles take single steps faster, since most of them sleep.
    pub(crate) const MOST_ROWS: usize = pile::MOST_ROWS;

    /// The cells of `pile`, unless they take too many rows or lie near the end of `i64`. The pile keeps them.
    pub(crate) fn new(pile: &mut Pile, rule: &Rule) -> Option<Self> {
        pile.lay_out(rule.alternates()).then(|| {
            let stack = Stack::new(Kernel::new(rule));
            let mut small = Self {
                stack,
                slots: Vec::new(),
                reach: 0,
                board: rule.grid().area(),
                alternates: rule.alternates(),
                excess_work: 0,
            };
            small.take_layout(pile);
            small
        })
    }

    /// The same cells under another rule, if they fit.
    pub(crate) fn under(&self, rule: &Rule) -> Option<Self> {
        Pile::with(|pile| {
            pile.add_slots(&self.slots, &self.stack);
            Self::new(pile, rule)
        })
    }

    fn take_layout(&mut self, pile: &Pile) {
        self.stack.fill(&pile.rows);
        self.slots.clear();
        self.slots.reserve_exact(pile.slots.len());
        self.slots.extend_from_slice(&pile.slots);
        let is_clear =
            |bounds: Rect| bounds.expanded(REACH as u64).is_ok_and(|reached| self.board.covers(reached));
        self.reach = if pile.bounds().is_none_or(is_clear) { REACH as u32 } else { 0 };
    }

    /// Lays the cells out again, with a `newborn` one if there is one. If they do not fit, nothing has changed.
    fn lay_out(&mut self, newborn: Option<Cell>) -> Result<()> {
        Pile::with(|pile| {
            if let Some((x, y)) = newborn {
                pile.block(Block { x, y, rows: &[1] })?;
            }
            pile.add_slots(&self.slots, &self.stack);
            if !pile.lay_out(self.alternates) {
                return Err(pile::full());
            }
            self.take_layout(pile);
            Ok(())
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Advances by as many of `generations` as suit the bitmap, and returns those. It stops when the cells no longer fit,
    /// come near an edge, or have taken long enough to pay for tiles.
    #[inline]
    pub(super) fn advance(&mut self, generations: u64, meter: &Meter<'_>) -> u64 {
        let (mut done, mut work) = (0, 0);
        while done < generations && self.excess_work + work < MOST_EXCESS_WORK {
            if self.is_empty() {
                return generations;
            }
            if self.reach == 0 {
                work += WORK_PER_LAYOUT + WORK_PER_ROW * self.stack.height() as u64;
                if self.lay_out(None).is_err() || self.reach == 0 {
                    break;
                }
            }
            let now = (generations - done).min(self.reach.into()) as u32;
            work += self.stack.advance(now);
            self.slots.iter_mut().for_each(|slot| slot.y += i64::from(now));
            self.reach -= now;
            done += u64::from(now);
        }
        meter.charge(work);
        // Once a call has stopped early, the cells are due for tiles.
        self.excess_work +=
            if done < generations { MOST_EXCESS_WORK } else { work.saturating_sub(WORK_PER_CALL) };
        done
    }

    /// The row of the stack and the bit in it that hold `cell`, if a slot has it.
    fn locate(&self, (x, y): Cell) -> Option<(usize, u64)> {
        self.slots.iter().find_map(|slot| {
            let (column, row) = (x.wrapping_sub(slot.x) as u64, y.wrapping_sub(slot.y) as u64);
            (column < 64 && row < slot.height as u64 && slot.owned >> column & 1 == 1)
                .then(|| (slot.first + row as usize, 1 << column))
        })
    }

    /// The cells that `slot` owns, row by row.
    fn rows(&self, slot: &Slot) -> impl Iterator<Item = u64> {
        self.stack.rows_from(slot.first).take(slot.height).map(move |row| row & slot.owned)
    }

    /// Adds the cells of `slot` to `rows`, whose first bit is the cell `(left, top)`.
    #[inline]
    fn read_slot(&self, slot: &Slot, (left, top): Cell, rows: &mut [u64]) {
        let (across, down) = (slot.x.saturating_sub(left), slot.y.saturating_sub(top));
        if (-63..64).contains(&across) && (1 - slot.height as i64..rows.len() as i64).contains(&down) {
            let (skipped, start) = ((-down).max(0) as usize, down.max(0) as usize);
            let end = rows.len().min(start + slot.height - skipped);
            for (row, cells) in rows[start..end].iter_mut().zip(self.stack.rows_from(slot.first + skipped)) {
                *row |= shifted(cells & slot.owned, across);
            }
        }
    }
}

impl Cells for Small {
    fn source(&self) -> &dyn Source {
        self
    }

    fn get(&self, cell: Cell) -> bool {
        self.locate(cell).is_some_and(|(y, bit)| self.stack.rows_from(y).take(1).any(|row| row & bit != 0))
    }

    /// Cells to the right of `area` may be added too.
    #[inline]
    fn read(&self, area: Rect, rows: &mut [u64]) {
        self.slots.iter().for_each(|slot| self.read_slot(slot, (area.left(), area.top()), rows));
    }

    fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        match self.locate(cell) {
            Some((y, bit)) => {
                let row = self.stack.row_mut(y);
                *row = if alive { *row | bit } else { *row & !bit };
                self.reach = 0;
                Ok(())
            }
            None if alive => self.lay_out(Some(cell)),
            None => Ok(()),
        }
    }

    #[inline]
    fn set_parity(&mut self, odd: bool) {
        self.stack.kernel.set_parity(odd);
    }

    fn memory(&self) -> usize {
        self.stack.memory() + self.slots.capacity() * size_of::<Slot>()
    }

    fn fingerprint(&self) -> u64 {
        hash(self.population())
    }
}

impl Source for Small {
    fn population(&self) -> Count {
        let mut total = 0;
        dispatch!(self.stack.kernel.level(), _ => for slot in &self.slots {
            total += self.rows(slot).map(|row| u64::from(row.count_ones())).sum::<u64>();
        });
        total.into()
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(Pile::with(|pile| {
            pile.add_slots(&self.slots, &self.stack);
            pile.bounds()
        }))
    }

    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()> {
        let band_from = |y: i64| {
            let unfinished = self.slots.iter().filter(|slot| slot.y + slot.height as i64 > y);
            unfinished.map(|slot| slot.y.max(y)).min().filter(|&top| top <= area.bottom())
        };
        let mut band = band_from(area.top());
        while let Some(top) = band {
            for column in self.slots.chunk_by(|a, b| (a.x, a.owned) == (b.x, b.owned)) {
                let (left, mut rows) = (column[0].x, [0; 64]);
                column.iter().for_each(|slot| self.read_slot(slot, (left, top), &mut rows));
                Block::visit_clipped((left.into(), top.into()), &rows, area, visit)?;
            }
            band = band_from(top + 64);
        }
        Ok(())
    }
}
