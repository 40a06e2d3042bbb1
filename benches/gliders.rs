//! How the cost of gliders grows with time, with the distance between them and with their number.
//!
//! A set pays for the five cells of each glider, and an array for all the space that the gliders span.
//! `common` lists the boards that are compared.

mod common;

use common::{compare, group, pattern};
use criterion::{Criterion, criterion_group, criterion_main};
use sparselife::{Cell, CellSet};

/// The generations of a case that varies something else.
const GENERATIONS: u64 = 100;

fn gliders_at(places: impl IntoIterator<Item = Cell>) -> CellSet {
    let glider = pattern("glider");
    places.into_iter().flat_map(|(dx, dy)| glider.iter().map(move |(x, y)| (x + dx, y + dy))).collect()
}

/// One glider, for more and more generations.
fn time(criterion: &mut Criterion) {
    let mut group = group(criterion, "gliders/time");
    for generations in [100, 1_000, 10_000, 1_000_000_000] {
        compare(&mut group, generations, &pattern("glider"), generations);
    }
}

/// Two gliders, further and further apart on both axes.
fn distance(criterion: &mut Criterion) {
    let mut group = group(criterion, "gliders/distance");
    for distance in [10, 100, 1_000, 1_000_000_000] {
        compare(&mut group, distance, &gliders_at([(0, 0), (distance, distance)]), GENERATIONS);
    }
}

/// More and more gliders that fly the same way, one at a random place in each 40×40 square.
fn number(criterion: &mut Criterion) {
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let offset = |seed: i64| (mix(mix(mix(seed as u64 + 1))) >> 32) as i64 % 30;
    let mut group = group(criterion, "gliders/number");
    for gliders in [10i64, 100, 1_000, 10_000, 100_000] {
        let across = gliders.isqrt();
        let place = |i| (i % across * 40 + offset(2 * i), i / across * 40 + offset(2 * i + 1));
        compare(&mut group, gliders, &gliders_at((0..gliders).map(place)), GENERATIONS);
    }
}

criterion_group!(benches, time, distance, number);
criterion_main!(benches);
