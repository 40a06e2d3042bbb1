//! Many boards of one size, taken straight to the kernel for a few generations.
//!
//! Each board is cut into columns of 56 cells, each column gets a halo of one cell, and all the columns of several boards
//! are stacked into one tall bitmap.

use std::cell::Cell;

use fearless_simd::dispatch;

use super::{Kernel, Stack};
use crate::{
    array::{CellValue, pack, unpack},
    base::{Meter, Result},
    rule::Rule,
};

/// The cells across a column: the most whole bytes that leave room in a word for the halo.
const COLUMN: usize = 56;

/// A batch of this many words, and its copy in the stack, stay in the first-level cache.
const WORDS_IN_BATCH: usize = 1024;

/// The work of fetching a word's halo and copying it to the kernel and back.
const WORK_PER_WORD: u64 = 3;

/// Some boards as bits. Bit 0 of a word is halo, and so are the first and the last word of a column.
pub(crate) struct Batch {
    stack: Stack,
    wraps: bool,
    width: usize,
    height: usize,
    /// How many boards are stepped together.
    pub(crate) boards: usize,
    /// Board after board, and each column after column.
    words: Vec<u64>,
}

impl Batch {
    pub(crate) fn new(rule: &Rule, width: usize, height: usize) -> Self {
        let (stack, wraps) = (Stack::new(Kernel::new(rule)), rule.grid().wraps());
        let boards = WORDS_IN_BATCH.div_ceil(width.div_ceil(COLUMN) * (height + 2));
        Self { stack, wraps, width, height, boards, words: Vec::new() }
    }

    /// The one column that may be narrower than the others.
    fn last_column(&self) -> usize {
        (self.width - 1) / COLUMN
    }

    fn words_per_board(&self) -> usize {
        self.width.div_ceil(COLUMN) * (self.height + 2)
    }

    pub(crate) fn memory(&self) -> usize {
        2 * self.boards * self.words_per_board() * size_of::<u64>()
    }

    /// Replaces the boards by at most [`boards`](Self::boards) others.
    pub(crate) fn load<'a, T: CellValue + 'a>(&mut self, boards: impl ExactSizeIterator<Item = &'a [T]>) {
        let (per_board, tall, start) = (self.words_per_board(), self.height + 2, self.last_column() * COLUMN);
        self.words.resize(boards.len() * per_board, 0);
        for (board, words) in boards.zip(self.words.chunks_mut(per_board)) {
            let (whole, last) = words.split_at_mut(per_board - tall);
            // Row by row, since going down a column of a wide board would miss the cache at every step.
            for (y, row) in (1..tall).zip(board.chunks(self.width)).take(whole.len()) {
                let columns = row.as_chunks::<COLUMN>().0.iter().zip(whole.chunks_mut(tall));
                columns.for_each(|(cells, words)| words[y] = pack(cells) << 1);
            }
            board
                .chunks(self.width)
                .zip(&mut last[1..])
                .for_each(|(row, word)| *word = pack(&row[start..]) << 1);
        }
    }

    /// Writes out board `i`.
    pub(crate) fn store<T: CellValue>(&self, i: usize, board: &mut [T]) {
        let (per_board, tall, start) = (self.words_per_board(), self.height + 2, self.last_column() * COLUMN);
        let (whole, last) = self.words[i * per_board..][..per_board].split_at(per_board - tall);
        for (y, row) in (1..tall).zip(board.chunks_mut(self.width)).take(whole.len()) {
            let columns = row.as_chunks_mut::<COLUMN>().0.iter_mut().zip(whole.chunks(tall));
            columns.for_each(|(cells, words)| unpack(words[y] >> 1, cells));
        }
        board
            .chunks_mut(self.width)
            .zip(&last[1..])
            .for_each(|(row, word)| unpack(word >> 1, &mut row[start..]));
    }

    /// The number of live cells on board `i`.
    pub(crate) fn population(&self, i: usize) -> u64 {
        let words = &self.words[i * self.words_per_board()..][..self.words_per_board()];
        let mut total = 0;
        dispatch!(self.stack.kernel.level(), _ => {
            for (column, words) in words.chunks(self.height + 2).enumerate() {
                let own: u64 = ((1 << (self.width - column * COLUMN).min(COLUMN)) - 1) << 1;
                total += words[1..=self.height].iter().map(|word| u64::from((word & own).count_ones())).sum::<u64>();
            }
        });
        total
    }

    /// Replaces whatever lies around each column of the first `count` boards by the cells that border it, or by dead ones.
    fn fill_halos(&mut self, count: usize) {
        let (height, tall, per_board) = (self.height, self.height + 2, self.words_per_board());
        let last = self.last_column();
        let breadth = |column: usize| if column == last { self.width - last * COLUMN } else { COLUMN };
        let seam = u64::from(self.wraps);
        for words in self.words.chunks_mut(per_board).take(count) {
            // A column can be its own neighbour, so the words are shared. Zipping them spares a check for each.
            let words = Cell::from_mut(words).as_slice_of_cells();
            let rows = |column: usize| &words[column * tall + 1..][..height];
            for column in 0..=last {
                let (west, from_west) = if column == 0 { (last, seam) } else { (column - 1, 1) };
                let (east, from_east) = if column == last { (0, seam) } else { (column + 1, 1) };
                let (own, first) = (((1 << breadth(column)) - 1) << 1, column * tall);
                for ((word, left), right) in rows(column).iter().zip(rows(west)).zip(rows(east)) {
                    let halo = left.get() >> breadth(west) & from_west
                        | (right.get() >> 1 & from_east) << (breadth(column) + 1);
                    word.set(word.get() & own | halo);
                }
                words[first].set(words[first + height].get() * seam);
                words[first + height + 1].set(words[first + 1].get() * seam);
            }
        }
    }

    /// Advances the first `count` boards by one generation.
    pub(crate) fn step(&mut self, count: usize, meter: &Meter<'_>) -> Result<()> {
        let words = count * self.words_per_board();
        self.fill_halos(count);
        self.stack.fill(&self.words[..words]);
        let work = self.stack.advance(1) + WORK_PER_WORD * words as u64;
        self.stack.copy_to(&mut self.words[1..words]);
        meter.spend(work, self.memory())
    }
}
