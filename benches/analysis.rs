//! How fast patterns are settled and counted, on one core.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sparselife::{PatternKind, Universe};

const SOUPS: u64 = 1000;

fn soups(criterion: &mut Criterion) {
    let soups: Vec<Universe> =
        (0..SOUPS).map(|seed| Universe::builder().threads(1).soup(16, 16, 0.5, seed).unwrap()).collect();
    let mut group = criterion.benchmark_group("analyze");
    group.sample_size(10).throughput(Throughput::Elements(SOUPS));
    group.bench_function("16x16 soups", |bencher| {
        bencher.iter(|| soups.iter().for_each(|soup| assert!(soup.analyze().unwrap().census().is_some())));
    });
}

fn patterns(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analyze");
    group.sample_size(10);
    for (name, rle) in [
        ("R-pentomino", "b2o$2o$bo!"),
        ("acorn", "bo$3bo$2o2b3o!"),
        ("Lidka", "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
    ] {
        let universe = Universe::builder().threads(1).read(rle.as_bytes()).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(universe.analyze().unwrap().kind(), PatternKind::Settles));
        });
    }
}

fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analyze");
    group.sample_size(10);
    for (name, rle) in [
        ("switch engine", "6bo$4bob2o$4bobo$4bo$2bo$obo!"),
        ("puffer train", "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!"),
    ] {
        let universe = Universe::builder().threads(1).read(rle.as_bytes()).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(universe.analyze().unwrap().kind(), PatternKind::LinearGrowth));
        });
    }
}

criterion_group!(benches, soups, patterns, growth);
criterion_main!(benches);
