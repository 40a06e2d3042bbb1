//! Dense boards of Life with dead edges, against a plain loop over an array of bits.
//!
//! The loop is the baseline: what a programmer writes who wants one rule on one board to be fast. It keeps 64 cells in
//! a word, adds them with bit operations, and is compiled for the same vector instructions as the library.

use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use fearless_simd::{Level, dispatch};
use sparselife::{Edges, Universe};

/// A soup is still busy everywhere after this long, so that skipping settled cells gains next to nothing.
const GENERATIONS: u64 = 256;

/// A square board with an empty row above and below it, and an empty word at each end of every row.
#[derive(Clone, PartialEq)]
struct PlainArray {
    stride: usize,
    words: Vec<u64>,
}

impl PlainArray {
    /// `side` is a multiple of 64.
    fn new(cells: &[bool], side: usize) -> Self {
        let stride = side / 64 + 2;
        let mut words = vec![0; stride * (side + 2)];
        for (i, _) in cells.iter().enumerate().filter(|(_, alive)| **alive) {
            words[(i / side + 1) * stride + 1 + i % side / 64] |= 1 << (i % 64);
        }
        Self { stride, words }
    }

    fn advance(&mut self, generations: u64) {
        let mut sums: [_; 3] = std::array::from_fn(|_| [vec![0; self.stride - 2], vec![0; self.stride - 2]]);
        dispatch!(Level::new(), _ => for _ in 0..generations {
            self.step(&mut sums);
        });
    }

    /// Steps in place. The sums of a row are made once, and serve the three rows that they touch.
    #[inline(always)]
    fn step(&mut self, sums: &mut [[Vec<u64>; 2]; 3]) {
        let [mut above, mut level, mut below] = sums.each_mut();
        let mut rows = self.words.chunks_mut(self.stride).peekable();
        add_across(rows.next().expect("a row"), above);
        add_across(rows.peek().expect("a row"), level);
        while let Some((row, next)) = rows.next().zip(rows.peek()) {
            add_across(next, below);
            let width = row.len() - 2;
            add_down(&mut row[1..=width], [above, level, below]);
            (above, level, below) = (level, below, above);
        }
    }
}

/// Adds each cell to its neighbours on the left and right.
#[inline(always)]
fn add_across(row: &[u64], [ones, twos]: &mut [Vec<u64>; 2]) {
    let words = row.iter().zip(&row[1..]).zip(&row[2..]);
    for (((before, cells), after), (ones, twos)) in words.zip(ones.iter_mut().zip(twos)) {
        (*ones, *twos) = add(cells << 1 | before >> 63, *cells, cells >> 1 | after << 63);
    }
}

/// A cell lives if there are three in its block of nine, or four and it is one of them.
#[inline(always)]
fn add_down(row: &mut [u64], [above, level, below]: [&[Vec<u64>; 2]; 3]) {
    let all_ones = above[0].iter().zip(&level[0]).zip(&below[0]);
    let all_twos = above[1].iter().zip(&level[1]).zip(&below[1]);
    for (cells, (((a, b), c), ((d, e), f))) in row.iter_mut().zip(all_ones.zip(all_twos)) {
        let ((ones, carry), (twos, fours)) = (add(*a, *b, *c), add(*d, *e, *f));
        let (twos, fours) = (twos ^ carry, fours ^ (twos & carry));
        *cells = (ones ^ fours) & (twos ^ fours) & (ones | *cells);
    }
}

#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

/// Throughput is in cell updates, on one thread and with the automatic choice of engine.
fn dense_boards(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("dense-boards");
    // Rows of fewer cells are too short for the compiler to give the plain loop its full speed.
    for side in [1024, 4096, 8192] {
        let soup = Universe::builder().soup(side as u64, side as u64, 0.5, 1).expect("room");
        let cells: Vec<bool> = soup.to_flat(soup.bounds().expect("bounds").expect("cells")).expect("room");
        let board =
            Universe::builder().threads(1).edges(Edges::Dead).build_from_flat(&cells, side).expect("room");
        let array = PlainArray::new(&cells, side);

        let (mut our_end, mut its_end) = (board.clone(), array.clone());
        our_end.advance(GENERATIONS).expect("room");
        its_end.advance(GENERATIONS);
        let our_cells = our_end.to_flat(our_end.rule().area().expect("a board")).expect("room");
        assert!(PlainArray::new(&our_cells, side) == its_end, "the two disagree at {side}");

        group.sample_size(10).throughput(Throughput::Elements((side * side) as u64 * GENERATIONS));
        group.bench_function(BenchmarkId::new("plain-array", side), |bencher| {
            bencher.iter_batched_ref(
                || array.clone(),
                |array| array.advance(GENERATIONS),
                BatchSize::PerIteration,
            );
        });
        group.bench_function(BenchmarkId::new("universe", side), |bencher| {
            bencher.iter_batched_ref(
                || board.clone(),
                |board| board.advance(GENERATIONS),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = dense_boards
}
criterion_main!(benches);
