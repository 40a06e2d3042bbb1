//! How fast soups are searched, on one core and on two.

use std::ops::ControlFlow;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparselife::{SoupCensus, Universe};

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.sample_size(10);
    for (rule, symmetry, soups, threads) in [
        ("B3/S23", "C1", 20_000, 1),
        ("B3/S23", "C1", 20_000, 2),
        ("B3/S23", "D8_1", 5000, 1),
        ("B3678/S34678", "C1", 20_000, 1),
    ] {
        let empty = SoupCensus::new(rule.parse().unwrap(), symmetry.parse().unwrap());
        group.throughput(Throughput::Elements(soups));
        group.bench_function(format!("{rule} {symmetry}, threads {threads}"), |bencher| {
            bencher.iter(|| {
                let (mut census, builder) = (empty.clone(), Universe::builder().threads(threads));
                census.search_with("k_bench", 0..soups, builder, |_| ControlFlow::Continue(())).unwrap();
                census
            });
        });
    }
}

criterion_group!(benches, search);
criterion_main!(benches);
