//! The bare kernel on one pad in the first-level cache: the machine's limit for the tiled engine.
//!
//! The kernel is private, so its source is compiled into this benchmark with the modules that it imports.

#![allow(dead_code, unused_imports, unreachable_pub, missing_debug_implementations)]

#[path = "../src/base/mod.rs"]
mod base;
#[path = "../src/cell_set/mod.rs"]
mod cell_set;
#[path = "../src/engine/kernel/mod.rs"]
mod kernel;
#[path = "../src/rule/mod.rs"]
mod rule;

use std::{hint::black_box, time::Duration};

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use kernel::{Kernel, Pad};

/// A rule for each circuit.
const RULES: [(&str, &str); 4] = [
    ("life", "B3/S23"),
    ("counts", "B36/S23"),
    ("letters", "B3/S2-i34q"),
    ("shapes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
];

/// Throughput is in cell updates. The kernel has no branch on the cells, so their values do not matter.
fn bare_kernel(criterion: &mut Criterion) {
    const GENERATIONS: u32 = 256;
    let mut group = criterion.benchmark_group("bare-kernel");
    group.throughput(Throughput::Elements(64 * 64 * u64::from(GENERATIONS)));
    for (name, rule) in RULES {
        let (kernel, mut pad) = (Kernel::new(&rule.parse().expect("a rule")), Box::<Pad>::default());
        group.bench_function(name, |bencher| {
            bencher.iter(|| kernel.advance(black_box(&mut pad), 64, GENERATIONS))
        });
    }
}

/// The whole tiled engine on a young soup, in which every tile is busy. Throughput is in cell updates.
fn dense_board(criterion: &mut Criterion) {
    const SIDE: u64 = 4096;
    const GENERATIONS: u64 = 128;
    let mut group = criterion.benchmark_group("dense-board");
    group.sample_size(10).throughput(Throughput::Elements(SIDE * SIDE * GENERATIONS));
    for (name, rule) in RULES {
        let builder = sparselife::Universe::builder().rule(rule.parse().expect("a rule"));
        let mut soup =
            builder.engine(sparselife::Engine::Tiled).threads(1).soup(SIDE, SIDE, 0.5, 1).expect("room");
        soup.advance(4).expect("room");
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                || soup.clone(),
                |soup| soup.advance(GENERATIONS),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = bare_kernel, dense_board
}
criterion_main!(benches);
