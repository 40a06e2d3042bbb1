//! The first calls that a program makes, each beside what its author would otherwise write: an array's step, making a
//! universe, and the frames of a game.

use std::{hint::black_box, time::Duration};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use sparselife::{CellSet, Edges, Engine, Pattern, Rect, Symmetry, Universe, advance_grid, game_of_life};

fn soup(width: u64, height: u64) -> Universe {
    Universe::builder().threads(1).soup(width, height, 0.35, 1).expect("room")
}

/// Gliders of every heading, one in each square of 90 cells on a side.
fn swarm(side: i64) -> CellSet {
    let glider = Pattern::named("glider").expect("a built-in pattern").cells();
    let place = |i: i64| {
        let turned = glider.transformed(Symmetry::ALL[(i * i % 1009 % 8) as usize]).expect("room");
        turned.translated(i % side * 90 + i * i % 83, i / side * 90 + i * i % 79).expect("room")
    };
    (0..side * side).flat_map(place).collect()
}

/// One generation from `now` into `next`. Both have a dead border, and rows of `width` with it.
fn two_arrays(now: &[u8], next: &mut [u8], width: usize) {
    for y in 1..now.len() / width - 1 {
        let [above, level, below] = [y - 1, y, y + 1].map(|y| &now[y * width..][..width]);
        for (x, cell) in next[y * width + 1..][..width - 2].iter_mut().enumerate() {
            let three = |row: &[u8]| row[x] + row[x + 1] + row[x + 2];
            *cell = u8::from((three(above) + level[x] + level[x + 2] + three(below)) | level[x + 1] == 3);
        }
    }
}

fn arrays(criterion: &mut Criterion) {
    for side in [25, 1000] {
        let mut group = criterion.benchmark_group(format!("array/{side}"));
        let start = soup(side, side);
        let mut board: Vec<Vec<u8>> = start.to_grid().expect("room");
        let bordered = start.bounds().expect("bounds").expect("cells").expanded(1).expect("room");
        let now: Vec<u8> = start.to_flat(bordered).expect("room");
        let (mut next, width) = (now.clone(), bordered.width() as usize);
        group.bench_function("two-arrays", |bencher| {
            bencher.iter(|| two_arrays(black_box(&now), &mut next, width))
        });
        group.bench_function("game_of_life", |bencher| bencher.iter(|| game_of_life(black_box(&mut board))));
        group.bench_function("advance_grid-50", |bencher| {
            let fresh = || start.to_grid::<u8>().expect("room");
            bencher.iter_batched_ref(
                fresh,
                |board| advance_grid(board, Edges::Dead, 50),
                BatchSize::LargeInput,
            )
        });
    }
}

fn constructors(criterion: &mut Criterion) {
    let (cells, mut group) =
        (soup(500, 500).to_cell_set().expect("room"), criterion.benchmark_group("make-and-step"));
    group.bench_function("from", |bencher| bencher.iter(|| Universe::from(&cells).step()));
    group.bench_function("build_from", |bencher| {
        bencher.iter(|| Universe::builder().build_from(&cells)?.step())
    });
}

/// 200 single steps, with the automatic choice of engine and on pinned tiles.
fn frames(criterion: &mut Criterion) {
    for (name, cells) in [("gliders", swarm(100)), ("soup", soup(1000, 1000).to_cell_set().expect("room"))] {
        let mut group = criterion.benchmark_group(format!("frames/{name}"));
        for engine in [Engine::Auto, Engine::Tiled] {
            let start = Universe::builder().threads(1).engine(engine).build_from(&cells).expect("room");
            let play = |game: &mut Universe| (0..200).try_for_each(|_| game.step());
            group.bench_function(engine.name(), |bencher| {
                bencher.iter_batched_ref(|| start.clone(), play, BatchSize::LargeInput)
            });
        }
    }
}

/// One frame of a soup at generation 500, on a screen of 1920×1080 cells.
fn views(criterion: &mut Criterion) {
    let (mut start, view) = (soup(1920, 1080), Rect::from_size((-960, -540), 1920, 1080).expect("a view"));
    start.advance(500).expect("room");
    start.step().expect("room");
    let (drawn, mut group) = (start.cells_in(view).expect("room"), criterion.benchmark_group("view"));
    let mut frame = |name: &str, draw: &dyn Fn(&mut Universe) -> sparselife::Result<usize>| {
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(|| start.clone(), draw, BatchSize::LargeInput)
        });
    };
    frame("step-alone", &|game| game.step().map(|()| 0));
    frame("advance_with_changes", &|game| Ok(game.advance_with_changes(1, view)?.born().len()));
    frame("differences-of-sets", &|game| {
        let cells = game.step().and_then(|()| game.cells_in(view))?;
        Ok((&cells - &drawn).len() + (&drawn - &cells).len())
    });
    frame("to_flat", &|game| Ok(game.to_flat::<u8>(view)?.len()));
    frame("raster", &|game| Ok(game.raster(view, 0)?.width()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    targets = arrays, constructors, frames, views
}
criterion_main!(benches);
