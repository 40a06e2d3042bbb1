//! The set, the m×n forms and every engine, held to one another and to a naive array.

mod agreement;
mod busy;
mod cell_set;
mod choice;
mod cycles;
mod games;
mod limits;
mod naive;
mod objects;
mod queries;
mod refusals;
mod rules;
mod small;
#[cfg(feature = "threads")]
mod threads;

use proptest::test_runner::{Config, RngSeed};
use sparselife::{Builder, Cell, CellSet, Count, Engine, Format, Universe};

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::Sparse, Engine::Tiled, Engine::HashLife];

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// The same `cases` on every run, unless `PROPTEST_CASES` gives another number.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

fn on(engine: Engine, rule: &str) -> Builder {
    Universe::builder().engine(engine).rule(rule.parse().unwrap())
}

fn count(text: &str) -> Count {
    text.parse().unwrap()
}

fn pattern(name: &str) -> CellSet {
    sparselife::Pattern::named(name).unwrap().cells()
}

/// About half of the cells of a rectangle that is centred as a grid is.
fn soup(width: i64, height: i64, seed: u64) -> CellSet {
    let mut state = seed;
    let mut coin = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> 63 == 1
    };
    (0..width * height).map(|i| (i % width - width / 2, i / width - height / 2)).filter(|_| coin()).collect()
}

fn cells(universe: &Universe) -> CellSet {
    universe.to_cell_set().unwrap()
}

/// For comparing universes that are too large to list quickly.
fn saved(universe: &Universe) -> Vec<u8> {
    let mut file = Vec::new();
    universe.write(&mut file, Format::Macrocell).unwrap();
    file
}
