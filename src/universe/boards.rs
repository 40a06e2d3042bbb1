//! Stepping many arrays of one size: in place, or into the frames of a run.
//!
//! A universe for each board costs more to set up than a few generations take. So a short run goes straight to the
//! kernel: each board is cut into columns of 56 cells, each column gets a halo of one cell, and all the columns of
//! several boards are stacked into one tall bitmap.

use std::{cmp::Reverse, ops::Range};

use super::Builder;
use crate::{
    array::{CellValue, check_boards, pack, unpack},
    base::{Error, Meter, Rect, Result},
    engine::{Kernel, Stack},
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
    /// stops the work, some boards may be finished while the others are as they were.
    pub fn step_boards<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        generations: u64,
    ) -> Result<usize> {
        let count = check_boards(boards, width, height)?;
        self.run_boards(boards, [count, height, width], 0..1, &|_| generations)
    }

    /// As [`step_boards`](Self::step_boards), with a number of `generations` for each board.
    ///
    /// # Errors
    /// As [`step_boards`](Self::step_boards), and if there are not as many numbers as boards.
    pub fn step_each_board<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        generations: &[u64],
    ) -> Result<usize> {
        let (count, given) = (check_boards(boards, width, height)?, generations.len());
        if count != given && width != 0 && height != 0 {
            return Err(Error::invalid(format!("{count} boards cannot have {given} numbers of generations")));
        }
        self.run_boards(boards, [count, height, width], 0..1, &|board| generations[board])
    }

    /// Fills `frames` with a run: `boards`, then all of them `every` generations later, and so on.
    ///
    /// The result is the number of boards that have cells outside their open edges in any frame.
    ///
    /// # Errors
    /// As [`step_boards`](Self::step_boards), or if `frames` is not whole frames. It may then be partly filled.
    pub fn record_boards<T: CellValue>(
        &self,
        boards: &[T],
        width: usize,
        height: usize,
        every: u64,
        frames: &mut [T],
    ) -> Result<usize> {
        let (count, all, one) = (check_boards(boards, width, height)?, frames.len(), boards.len());
        if all < one || !all.is_multiple_of(one) {
            return Err(Error::invalid(format!("{all} cells are not one or more frames of {one}")));
        }
        frames[..one].copy_from_slice(boards);
        self.run_boards(frames, [count, height, width], 1..all / one.max(1), &|_| every)
    }

    /// Starts from the first frame of `cells`, advances each board by its `generations` again and again, and writes it
    /// to the next of `frames` each time.
    fn run_boards<T: CellValue>(
        &self,
        cells: &mut [T],
        [count, height, width]: [usize; 3],
        frames: Range<usize>,
        generations: &dyn Fn(usize) -> u64,
    ) -> Result<usize> {
        let (rule, size) = (self.rule_for_board(width, height)?, width.saturating_mul(height));
        if count == 0 {
            return Ok(0);
        }
        let place = |frame, board| (frame * count + board) * size..(frame * count + board + 1) * size;
        let area = rule.area().unwrap_or(Rect::new((0, 0), (width as i64 - 1, height as i64 - 1)));
        let is_inside = |live| area.covers(live);
        let is_plain = matches!(rule.edges(), Edges::Dead | Edges::Wrap) && !rule.background_is_alive(true);
        let (meter, mut batch, mut overflowed) = (self.budget.meter(), Batch::new(&rule, width, height), 0);
        for first in (0..count).step_by(batch.boards) {
            let runs = (first..count.min(first + batch.boards)).map(|board| (board, generations(board)));
            let (mut short, long): (Vec<_>, Vec<_>) =
                runs.partition(|&(_, length)| is_plain && length < LONG_RUN);
            // The boards that finish first come last, where they can be left out.
            short.sort_by_key(|&(_, length)| Reverse(length));
            if let Some(&(_, longest)) = short.first() {
                meter.fit(batch.memory())?;
                batch.load(short.iter().map(|&(board, _)| &cells[place(0, board)]));
                for frame in frames.clone() {
                    for done in 0..longest {
                        batch.step(short.partition_point(|&(_, length)| length > done), &meter)?;
                    }
                    for (i, &(board, _)) in short.iter().enumerate() {
                        batch.store(i, &mut cells[place(frame, board)]);
                    }
                }
            }
            for (board, length) in long {
                let mut universe = self.clone().build_from_flat(&cells[place(0, board)], width)?;
                let mut has_left = false;
                universe.plan_until(&length.saturating_mul(frames.len() as u64).into());
                for frame in frames.clone() {
                    meter.poll(0)?;
                    universe.advance(length)?;
                    cells[place(frame, board)].copy_from_slice(&universe.to_flat(area)?);
                    has_left |= !universe.bounds().is_ok_and(|live| live.is_none_or(is_inside));
                }
                overflowed += usize::from(has_left);
            }
        }
        Ok(overflowed)
    }
}

/// The cells of each column in a row of a board.
fn columns(width: usize) -> impl Iterator<Item = Range<usize>> {
    (0..width).step_by(COLUMN).map(move |start| start..width.min(start + COLUMN))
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

    /// Replaces the boards by at most [`boards`](Self::boards) others.
    fn load<'a, T: CellValue + 'a>(&mut self, boards: impl ExactSizeIterator<Item = &'a [T]>) {
        let per_board = self.words_per_board();
        self.words.resize(boards.len() * per_board, 0);
        for (board, words) in boards.zip(self.words.chunks_mut(per_board)) {
            for (cells, words) in columns(self.width).zip(words.chunks_mut(self.height + 2)) {
                let rows = board.chunks(self.width).zip(&mut words[1..]);
                rows.for_each(|(row, word)| *word = pack(&row[cells.clone()]) << 1);
            }
        }
    }

    /// Writes out board `i`.
    fn store<T: CellValue>(&self, i: usize, board: &mut [T]) {
        let words = &self.words[i * self.words_per_board()..];
        for (cells, words) in columns(self.width).zip(words.chunks(self.height + 2)) {
            let rows = board.chunks_mut(self.width).zip(&words[1..]);
            rows.for_each(|(row, word)| unpack(word >> 1, &mut row[cells.clone()]));
        }
    }

    /// Replaces whatever lies around each column of the first `count` boards by the cells that border it, or by dead ones.
    fn fill_halos(&mut self, count: usize) {
        let (height, tall, per_board) = (self.height, self.height + 2, self.words_per_board());
        let last = self.width.div_ceil(COLUMN) - 1;
        let breadth = |column: usize| if column == last { self.width - last * COLUMN } else { COLUMN };
        let seam = u64::from(self.wraps);
        for words in self.words.chunks_mut(per_board).take(count) {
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

    /// Advances the first `count` boards by one generation.
    fn step(&mut self, count: usize, meter: &Meter<'_>) -> Result<()> {
        let words = count * self.words_per_board();
        self.fill_halos(count);
        self.stack.fill(&self.words[..words]);
        let work = self.stack.advance(1) + WORK_PER_WORD * words as u64;
        self.stack.copy_to(&mut self.words[1..words]);
        meter.spend(work, self.memory())
    }
}
