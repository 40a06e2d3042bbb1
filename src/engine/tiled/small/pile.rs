//! Scraps of bitmap in any order, and their layout as slots of a stack.

use std::{cell::Cell, ops::Range};

use crate::{
    base::{Error, ErrorKind, Grow, Rect, Result},
    engine::Stack,
    tree::{Block, Sink},
};

/// The generations between layouts, and the width of the margin.
pub(super) const REACH: i64 = 8;

pub(super) const MOST_ROWS: usize = 1024;

/// The most words that a pile takes in. Cells may come one to a word, so this is more than a stack has rows.
const MOST_WORDS: usize = 2 * MOST_ROWS;

/// Some rows of the stack, and the place on the board that they show.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The cell that is bit 0 of the first row. The kernel moves rows up, so `y` grows by one each generation.
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) first: usize,
    pub(super) height: usize,
    /// The columns whose cells are read from this slot. The others are copies from its neighbours, and go stale as it runs.
    pub(super) owned: u64,
}

/// A bitmap whose first and last rows have live cells.
struct Scrap {
    /// The x of bit 0.
    x: i64,
    /// The box of the live cells.
    bounds: Rect,
    words: Range<usize>,
}

/// The rows of a scrap that have live cells in one column of slots.
struct Strip {
    top: i64,
    /// How far the scrap lies to the right of the column.
    shift: i64,
    words: Range<usize>,
}

/// Cells on their way into a stack. Each thread reuses one pile, so that a layout allocates nothing.
pub(crate) struct Pile {
    words: Vec<u64>,
    scraps: Vec<Scrap>,
    strips: Vec<Strip>,
    /// The last layout.
    pub(super) rows: Vec<u64>,
    pub(super) slots: Vec<Slot>,
}

thread_local!(static SPARE: Cell<Option<Box<Pile>>> = const { Cell::new(None) });

/// The error for cells that need a larger engine.
pub(super) fn full() -> Error {
    Error::new(ErrorKind::MemoryLimit, "the pattern does not fit in one bitmap")
}

/// `row` moved to the right by `columns`, which lies between -63 and 63.
#[inline]
pub(super) fn shifted(row: u64, columns: i64) -> u64 {
    row << columns.max(0) >> (-columns).max(0)
}

impl Pile {
    /// An empty pile, to be [given back](Self::give_back).
    pub(crate) fn borrow() -> Box<Self> {
        SPARE.try_with(Cell::take).ok().flatten().unwrap_or_else(Self::new)
    }

    /// A pile with room for the cells of any stack, which therefore go in without fail.
    #[cold]
    fn new() -> Box<Self> {
        let (words, rows) = (Vec::with_capacity(MOST_ROWS + 1), Vec::with_capacity(MOST_ROWS));
        let scraps = Vec::with_capacity(MOST_ROWS / REACH as usize + 1);
        Box::new(Self { words, scraps, strips: Vec::new(), rows, slots: Vec::new() })
    }

    pub(crate) fn give_back(mut self: Box<Self>) {
        self.words.clear();
        self.scraps.clear();
        // A thread that is ending has no more use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(self)));
    }

    #[inline]
    pub(crate) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut pile = Self::borrow();
        let result = work(&mut pile);
        pile.give_back();
        result
    }

    /// Adds the cells that `slots` own in `stack`.
    pub(super) fn add_slots(&mut self, slots: &[Slot], stack: &Stack) {
        let start = self.words.len();
        self.words.resize(start + stack.height(), 0);
        stack.copy_to(&mut self.words[start..]);
        for slot in slots {
            let words = start + slot.first..start + slot.first + slot.height;
            self.words[words.clone()].iter_mut().for_each(|row| *row &= slot.owned);
            self.add_scraps(slot.x, slot.y, words);
        }
    }

    /// Makes scraps of some `words`, which begin at the cell `(x, y)`. Long stretches of empty rows are left out.
    #[inline]
    fn add_scraps(&mut self, x: i64, y: i64, words: Range<usize>) {
        let rows = &self.words[words.clone()];
        let mut end = 0;
        while let Some(empty) = rows[end..].iter().position(|&row| row != 0) {
            let (start, mut columns) = (end + empty, 0);
            end = start;
            for chunk in rows[start..].chunks(REACH as usize) {
                match chunk.iter().fold(0, |columns, row| columns | row) {
                    0 => break,
                    some => (columns, end) = (columns | some, end + chunk.len()),
                }
            }
            let last = rows[..end].iter().rposition(|&row| row != 0).unwrap_or(start);
            let corner = |column: u32, row: usize| (x + i64::from(column), y + row as i64);
            let bounds = Rect::new(corner(columns.trailing_zeros(), start), corner(columns.ilog2(), last));
            self.scraps.push(Scrap { x, bounds, words: words.start + start..words.start + last + 1 });
        }
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.scraps.iter().map(|scrap| scrap.bounds).reduce(Rect::union)
    }

    /// Gives every cell to `sink`.
    pub(crate) fn pour(&self, sink: &mut dyn Sink) -> Result<()> {
        self.scraps.iter().try_for_each(|scrap| {
            let chunks = self.words[scrap.words.clone()].chunks(64);
            chunks.zip(0..).try_for_each(|(rows, n)| {
                sink.block(Block { x: scrap.x, y: scrap.bounds.top() + 64 * n, rows })
            })
        })
    }

    /// Fills [`rows`](Self::rows) and [`slots`](Self::slots), and tells whether the cells fit.
    /// If the rule `alternates`, no slot owns the ends of its rows.
    pub(super) fn lay_out(&mut self, alternates: bool) -> bool {
        self.rows.clear();
        self.slots.clear();
        self.strips.clear();
        let Some(bounds) = self.bounds() else { return true };
        // This far from the end of `i64`, no sum of a coordinate and a slot's size overflows.
        if bounds.expanded(2 * MOST_ROWS as u64).is_err() || self.strips.make_room(self.scraps.len()).is_err()
        {
            return false;
        }
        let spoiled = if alternates { REACH } else { 0 };
        self.scraps.sort_unstable_by_key(|scrap| scrap.bounds.left());
        let mut first = 0;
        while let Some(leftmost) = self.scraps.get(first) {
            // A group is the scraps whose margins overlap, as seen from above.
            let (left, mut right) = (leftmost.bounds.left() - REACH, leftmost.bounds.right() + REACH);
            let mut end = first + 1;
            while let Some(next) = self.scraps.get(end).filter(|next| next.bounds.left() - REACH <= right) {
                (right, end) = (right.max(next.bounds.right() + REACH), end + 1);
            }
            let (mut x, mut from) = (left - spoiled, left);
            while from <= right {
                let to = if right <= x + 63 - spoiled { right } else { x + 63 - REACH };
                let owned = u64::MAX >> (63 - (to - from)) << (from - x);
                if !self.add_column(first..end, x, owned) {
                    return false;
                }
                (x, from) = (to + 1 - REACH, to + 1);
            }
            first = end;
        }
        true
    }

    /// Adds slots for what a `group` of scraps has in the 64 columns from `x`, and tells whether they fit.
    #[inline]
    fn add_column(&mut self, group: Range<usize>, x: i64, owned: u64) -> bool {
        self.strips.clear();
        for scrap in self.scraps[group].iter().filter(|scrap| (-63..64).contains(&(scrap.x - x))) {
            let (rows, shift) = (&self.words[scrap.words.clone()], scrap.x - x);
            let is_seen = |row: &u64| shifted(*row, shift) != 0;
            if let Some((first, last)) = rows.iter().position(is_seen).zip(rows.iter().rposition(is_seen)) {
                let words = scrap.words.start + first..scrap.words.start + last + 1;
                self.strips.push(Strip { top: scrap.bounds.top() + first as i64, shift, words });
            }
        }
        self.strips.sort_unstable_by_key(|strip| strip.top);
        let mut strips = self.strips.iter().peekable();
        while let Some(highest) = strips.peek() {
            // The rows move up as fast as the cells can spread down, so the whole margin goes above them.
            let (y, first) = (highest.top - 2 * REACH, self.rows.len());
            let mut end = highest.top;
            while let Some(strip) = strips.next_if(|strip| strip.top - 2 * REACH < end) {
                end = end.max(strip.top + strip.words.len() as i64);
                if first + (end - y) as usize > MOST_ROWS {
                    return false;
                }
                self.rows.resize(first + (end - y) as usize, 0);
                let rows = self.rows[first + (strip.top - y) as usize..].iter_mut();
                rows.zip(&self.words[strip.words.clone()])
                    .for_each(|(row, &cells)| *row |= shifted(cells, strip.shift));
            }
            self.slots.push(Slot { x, y, first, height: (end - y) as usize, owned });
        }
        true
    }
}

impl Sink for Pile {
    #[inline]
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        let start = self.words.len();
        if start + block.rows.len() > MOST_WORDS {
            return Err(full());
        }
        self.words.make_room(block.rows.len())?;
        self.scraps.make_room(block.rows.len().div_ceil(REACH as usize))?;
        self.words.extend_from_slice(block.rows);
        self.add_scraps(block.x, block.y, start..self.words.len());
        Ok(())
    }
}
