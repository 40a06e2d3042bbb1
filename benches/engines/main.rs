//! Gliders, guns, methuselahs, soups and m×n boards, on every engine that suits them.

mod textbook;

use std::{collections::HashSet, hint::black_box, time::Duration};

use criterion::{
    BatchSize, BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group,
    criterion_main, measurement::WallTime,
};
use sparselife::{Cell, CellSet, Edges, Engine, Pattern, Rect, Universe, game_of_life};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    group
}

fn pattern(name: &str) -> CellSet {
    Pattern::named(name).expect("a built-in pattern").cells()
}

/// A well-mixed number for each `index`.
fn scramble(index: i64) -> u64 {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(mix(mix(index as u64 + 1))) >> 32
}

fn soup(side: i64) -> CellSet {
    (0..side * side).filter(|&i| scramble(i) % 2 == 1).map(|i| (i % side, i / side)).collect()
}

/// Gliders that fly the same way, one at a random place in each 40×40 square.
fn fleet(gliders: i64) -> CellSet {
    let (glider, across) = (pattern("glider"), gliders.isqrt());
    let place = |i: i64| {
        (i % across * 40 + (scramble(i) % 30) as i64, i / across * 40 + (scramble(-i - 2) % 30) as i64)
    };
    (0..gliders).map(place).flat_map(|(dx, dy)| glider.iter().map(move |(x, y)| (x + dx, y + dy))).collect()
}

/// The textbook set and [`CellSet`].
fn on_sets(group: &mut Group<'_>, case: &str, start: &CellSet, generations: u64) {
    let standard: HashSet<Cell> = start.iter().collect();
    group.bench_function(BenchmarkId::new("textbook", case), |bencher| {
        bencher.iter(|| (1..generations).fold(textbook::step(&standard), |live, _| textbook::step(&live)));
    });
    group.bench_function(BenchmarkId::new("cell-set", case), |bencher| {
        let run = |cells: &mut CellSet| (0..generations).for_each(|_| cells.step());
        bencher.iter_batched_ref(|| start.clone(), run, BatchSize::PerIteration);
    });
}

/// [`Universe`] on one thread with each of `engines`, from a cold start.
fn on_engines(group: &mut Group<'_>, case: &str, start: &CellSet, generations: u64, engines: &[Engine]) {
    for &engine in engines {
        group.bench_function(BenchmarkId::new(engine.to_string(), case), |bencher| {
            let build = || Universe::builder().engine(engine).threads(1).build_from(start).expect("room");
            bencher.iter_batched_ref(
                build,
                |universe| universe.advance(generations).expect("room"),
                BatchSize::PerIteration,
            );
        });
    }
}

const FAST: [Engine; 3] = [Engine::Tiled, Engine::HashLife, Engine::Auto];

/// Throughput is in glider-generations.
fn gliders(criterion: &mut Criterion) {
    let mut group = group(criterion, "gliders");
    for (gliders, generations) in [(1, 10_000), (100, 256), (1_000, 256), (10_000, 256), (100_000, 256)] {
        let (case, start) = (gliders.to_string(), fleet(gliders));
        group.throughput(Throughput::Elements(gliders as u64 * generations));
        on_engines(&mut group, &case, &start, generations, &FAST);
        let generations = generations.min(100_000 / gliders as u64);
        group.throughput(Throughput::Elements(gliders as u64 * generations));
        on_sets(&mut group, &case, &start, generations);
    }
}

/// Throughput is in generations.
fn guns(criterion: &mut Criterion) {
    let mut group = group(criterion, "guns");
    for name in ["gosper-gun", "simkin-gun"] {
        for (generations, engines) in [(1_000, &FAST[..]), (30_000, &FAST), (1_000_000_000, &FAST[1..])] {
            let case = format!("{name}/{generations}");
            group.throughput(Throughput::Elements(generations));
            if generations <= 1_000 {
                on_sets(&mut group, &case, &pattern(name), generations);
            }
            on_engines(&mut group, &case, &pattern(name), generations, engines);
        }
    }
}

/// Throughput is in generations.
fn methuselahs(criterion: &mut Criterion) {
    let mut group = group(criterion, "methuselahs");
    for (name, lifespan) in [("r-pentomino", 1103), ("acorn", 5206), ("lidka", 29_055)] {
        group.throughput(Throughput::Elements(lifespan));
        if lifespan < 10_000 {
            on_sets(&mut group, name, &pattern(name), lifespan);
        }
        on_engines(&mut group, name, &pattern(name), lifespan, &FAST);
    }
}

/// Throughput is in cell updates of the starting square. Each size has ten times the area of the last.
fn soups(criterion: &mut Criterion) {
    const GENERATIONS: u64 = 256;
    let mut group = group(criterion, "soups");
    for side in [128, 405, 1280, 4048] {
        let (case, start) = (side.to_string(), soup(side));
        group.throughput(Throughput::Elements((side * side) as u64 * GENERATIONS));
        if side <= 128 {
            on_sets(&mut group, &case, &start, GENERATIONS);
        }
        on_engines(&mut group, &case, &start, GENERATIONS, &FAST);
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

criterion_group!(benches, gliders, guns, methuselahs, soups, boards);
criterion_main!(benches);
