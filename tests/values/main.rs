//! Patterns as values: each operation of `Universe`, on every engine, held to `CellSet`.

mod arrays;
mod envelope;
mod find;
mod huge;
mod operations;
mod rules;
#[cfg(feature = "serde")]
mod serialize;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use sparselife::{Cell, CellSet, Engine, Pattern, Rect, Universe};

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Sparse, Engine::Tiled, Engine::HashLife];

/// Few cases, since each runs on every engine, unless `PROPTEST_CASES` gives another number.
fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

fn universe(engine: Engine, rule: &str, cells: &CellSet) -> Universe {
    Universe::builder().engine(engine).rule(rule.parse().unwrap()).build_from(cells).unwrap()
}

fn cells(universe: &Universe) -> CellSet {
    universe.to_cell_set().unwrap()
}

fn pattern(name: &str) -> CellSet {
    Pattern::named(name).unwrap().cells()
}

/// Mostly near the origin, and otherwise near a power of two, at an end of `i64`, or anywhere.
fn coordinate() -> impl Strategy<Value = i64> {
    let near_a_power = (0..63u32, -2..=2i64, any::<bool>()).prop_map(|(power, offset, negative)| {
        if negative { offset - (1 << power) } else { offset + (1 << power) }
    });
    prop_oneof![
        6 => -100..100i64,
        2 => near_a_power,
        1 => any::<i64>(),
        1 => prop_oneof![i64::MIN..i64::MIN + 3, i64::MAX - 2..=i64::MAX],
    ]
}

fn place() -> impl Strategy<Value = Cell> {
    (coordinate(), coordinate())
}

fn area() -> impl Strategy<Value = Rect> {
    (place(), place()).prop_map(|(corner, opposite)| Rect::new(corner, opposite))
}

/// A few clouds of cells, each a little larger than a tile.
fn clouds() -> impl Strategy<Value = CellSet> {
    let cloud = (place(), prop::collection::vec((-40..40i64, -40..40i64), 0..150));
    prop::collection::vec(cloud, 0..4).prop_map(|clouds| {
        let spread = |((x, y), offsets): (Cell, Vec<Cell>)| {
            offsets.into_iter().map(move |(dx, dy)| (x.saturating_add(dx), y.saturating_add(dy)))
        };
        clouds.into_iter().flat_map(spread).collect()
    })
}

/// The size of a grid, and some of its cells.
fn board() -> impl Strategy<Value = ((i64, i64), CellSet)> {
    (1..90i64, 1..90i64).prop_flat_map(|(width, height)| {
        let cell = (-(width / 2)..width - width / 2, -(height / 2)..height - height / 2);
        (Just((width, height)), prop::collection::vec(cell, 0..120).prop_map(CellSet::from_iter))
    })
}

/// The cell of a torus that `(x, y)` stands for.
fn wrapped((x, y): (i128, i128), (width, height): (i64, i64)) -> Cell {
    let wrap =
        |value: i128, side: i64| (value + i128::from(side / 2)).rem_euclid(side.into()) as i64 - side / 2;
    (wrap(x, width), wrap(y, height))
}
