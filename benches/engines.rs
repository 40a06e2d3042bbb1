//! Methuselahs, soups and m×n boards, on everything that suits them.

mod common;

use std::hint::black_box;

use common::{compare, group, pattern};
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use sparselife::{CellSet, Edges, Rect, Universe, game_of_life};

/// A random square with its top left at (0, 0).
fn soup(side: i64) -> CellSet {
    let centred = Universe::builder().soup(side as u64, side as u64, 0.5, 1);
    centred.and_then(|soup| soup.to_cell_set()?.normalized()).expect("room")
}

/// Throughput is in generations.
fn methuselahs(criterion: &mut Criterion) {
    let mut group = group(criterion, "methuselahs");
    for (name, lifespan) in [("r-pentomino", 1103), ("acorn", 5206), ("lidka", 29_055)] {
        group.throughput(Throughput::Elements(lifespan));
        compare(&mut group, name, &pattern(name), lifespan);
    }
}

/// Throughput is in cell updates of the starting square. Each size has ten times the area of the last.
fn soups(criterion: &mut Criterion) {
    const GENERATIONS: u64 = 256;
    let mut group = group(criterion, "soups");
    for side in [128, 405, 1280, 4048] {
        let start = soup(side);
        group.throughput(Throughput::Elements((side * side) as u64 * GENERATIONS));
        compare(&mut group, side, &start, GENERATIONS);
    }
}

/// One generation of an array, there and back. Throughput is in cells.
fn boards(criterion: &mut Criterion) {
    let mut group = group(criterion, "boards");
    for side in [16usize, 128, 1024] {
        let area = Rect::new((0, 0), (side as i64 - 1, side as i64 - 1));
        let board: Vec<Vec<u8>> = soup(side as i64).to_grid(side, side).expect("the soup fits");
        group.throughput(Throughput::Elements((side * side) as u64));
        group.bench_function(BenchmarkId::new("in-place", side), |bencher| {
            bencher.iter_batched_ref(|| board.clone(), |board| game_of_life(board), BatchSize::PerIteration);
        });
        group.bench_function(BenchmarkId::new("cell-set", side), |bencher| {
            bencher.iter(|| {
                let mut cells = CellSet::from_grid(black_box(&board))?;
                cells.step_within(area);
                cells.to_grid::<u8>(side, side)
            });
        });
        group.bench_function(BenchmarkId::new("universe", side), |bencher| {
            bencher.iter(|| {
                let mut universe = Universe::from_grid(black_box(&board), Edges::Dead)?;
                universe.advance(1)?;
                universe.to_grid::<u8>()
            });
        });
    }
}

criterion_group!(benches, methuselahs, soups, boards);
criterion_main!(benches);
