//! Stepping many arrays of one size, in place.
//!
//! A universe for each board costs more to set up than a few generations take. So a short run goes straight to the
//! kernel: each board is cut into columns of 56 cells, each column gets a halo of one cell, and all the columns of
//! several boards are stacked into one tall bitmap.

use super::Builder;
use crate::{
    bounded::{CellValue, check_boards, pack, unpack},
    budget::Meter,
    error::Result,
    geometry::Rect,
    kernel::{Kernel, Stack},
    rule::{Edges, Rule},
};

/// The cells across a column: the most whole bytes that leave room in a word for the halo.
const COLUMN: usize = 56;

/// From here a universe is faster, since it takes four generations at a time and skips what has settled.
const LONG_RUN: u64 = 100;

/// A batch of this many words, and its copy in the stack, stay in the first-level cache.
const WORDS_IN_BATCH: usize = 1024;

/// The work of fetching a word's halo and copying it to the kernel and back.
const WORK_PER_WORD: u64 = 3;

impl Builder {
    /// Advances each of any number of boards by `generations`, in place.
    ///
    /// `boards` holds board after board, and each board row after row. The rule and the edges are as for
    /// [`build_from_flat`](Self::build_from_flat). With open edges a board is a window on the plane: cells that
    /// leave it live on until the last generation. The result is the number of boards that then have cells outside,
    /// which with any other edges is 0.
    ///
    /// ```
    /// use sparselife::{Edges, Universe};
    ///
    /// let mut boards = [0, 1, 0, 0, 1, 0, 0, 1, 0].repeat(1000);
    /// Universe::builder().edges(Edges::Dead).step_boards(&mut boards, 3, 3, 1)?;
    /// assert_eq!(boards, [0, 0, 0, 1, 1, 1, 0, 0, 0].repeat(1000));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`build_from_flat`](Self::build_from_flat), and nothing has then changed. If memory runs out or the monitor
    /// stops the work, the first boards may be finished while the others are as they were.
    pub fn step_boards<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        generations: u64,
    ) -> Result<usize> {
        check_boards(boards, width, height)?;
        let rule = self.rule_for_board(width, height)?;
        if boards.is_empty() || generations == 0 {
            return Ok(0);
        }
        let is_plain = matches!(rule.edges(), Edges::Dead | Edges::Wrap) && !rule.background_is_alive(true);
        let watcher = self.clone().rule(rule.clone()).build()?;
        if is_plain && generations < LONG_RUN {
            let mut batch = Batch::new(&rule, width, height);
            self.settings.memory.check(batch.memory())?;
            let cells = batch.boards * width * height;
            watcher.metered(|meter| {
                boards.chunks_mut(cells).try_for_each(|boards| batch.advance(boards, generations, meter))
            })?;
            return Ok(0);
        }
        let area = rule.area().unwrap_or(Rect::new((0, 0), (width as i64 - 1, height as i64 - 1)));
        let mut overflowed = 0;
        for board in boards.chunks_mut(width * height) {
            watcher.poll(0)?;
            let mut universe = self.clone().build_from_flat(board, width)?;
            universe.advance(generations)?;
            board.copy_from_slice(&universe.to_flat(area)?);
            let is_inside =
                universe.bounds().is_ok_and(|bounds| bounds.is_none_or(|bounds| area.union(bounds) == area));
            overflowed += usize::from(!is_inside);
        }
        Ok(overflowed)
    }
}

/// Some boards as bits. Bit 0 of a word is halo, and so are the first and the last word of a column.
struct Batch {
    stack: Stack,
    wraps: bool,
    width: usize,
    height: usize,
    /// How many boards are stepped together.
    boards: usize,
    /// Board after board, and each column after column.
    words: Vec<u64>,
}

impl Batch {
    fn new(rule: &Rule, width: usize, height: usize) -> Self {
        let (stack, wraps) = (Stack::new(Kernel::new(rule)), rule.grid().wraps());
        let boards = WORDS_IN_BATCH.div_ceil(width.div_ceil(COLUMN) * (height + 2));
        Self { stack, wraps, width, height, boards, words: Vec::new() }
    }

    fn words_per_board(&self) -> usize {
        self.width.div_ceil(COLUMN) * (self.height + 2)
    }

    fn memory(&self) -> usize {
        2 * self.boards * self.words_per_board() * size_of::<u64>()
    }

    /// Advances at most [`boards`](Self::boards) boards. After an error they are as they were.
    fn advance<T: CellValue>(
        &mut self,
        boards: &mut [T],
        generations: u64,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (width, tall, per_board) = (self.width, self.height + 2, self.words_per_board());
        let size = width * self.height;
        self.words.resize(boards.len() / size * per_board, 0);
        let columns = || (0..width).step_by(COLUMN).map(|start| start..width.min(start + COLUMN));
        for (board, words) in boards.chunks(size).zip(self.words.chunks_mut(per_board)) {
            for (cells, words) in columns().zip(words.chunks_mut(tall)) {
                board
                    .chunks(width)
                    .zip(&mut words[1..])
                    .for_each(|(row, word)| *word = pack(&row[cells.clone()]) << 1);
            }
        }
        for _ in 0..generations {
            self.fill_halos();
            self.step(meter)?;
        }
        for (board, words) in boards.chunks_mut(size).zip(self.words.chunks(per_board)) {
            for (cells, words) in columns().zip(words.chunks(tall)) {
                board
                    .chunks_mut(width)
                    .zip(&words[1..])
                    .for_each(|(row, word)| unpack(word >> 1, &mut row[cells.clone()]));
            }
        }
        Ok(())
    }

    /// Replaces whatever lies around each column by the cells that border it, or by dead ones.
    fn fill_halos(&mut self) {
        let (height, tall, per_board) = (self.height, self.height + 2, self.words_per_board());
        let last = self.width.div_ceil(COLUMN) - 1;
        let breadth = |column: usize| if column == last { self.width - last * COLUMN } else { COLUMN };
        let seam = u64::from(self.wraps);
        for words in self.words.chunks_mut(per_board) {
            for column in 0..=last {
                let (west, from_west) = if column == 0 { (last, seam) } else { (column - 1, 1) };
                let (east, from_east) = if column == last { (0, seam) } else { (column + 1, 1) };
                let (own, first) = (((1 << breadth(column)) - 1) << 1, column * tall);
                for y in 1..=height {
                    words[first + y] = words[first + y] & own
                        | words[west * tall + y] >> breadth(west) & from_west
                        | (words[east * tall + y] >> 1 & from_east) << (breadth(column) + 1);
                }
                words[first] = words[first + height] * seam;
                words[first + height + 1] = words[first + 1] * seam;
            }
        }
    }

    /// Gives every word but the first and the last its future.
    fn step(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        self.stack.fill(&self.words);
        let work = self.stack.advance(1) + WORK_PER_WORD * self.words.len() as u64;
        self.stack.copy_to(&mut self.words[1..]);
        meter.spend(work, self.memory())
    }
}
