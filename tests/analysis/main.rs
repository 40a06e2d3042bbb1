//! Analysis and composition, through the public API.

mod bounded;
mod compose;
mod each;
mod growth;
mod guns;
mod limits;
mod measures;
mod objects;
mod oracle;
mod soups;

use proptest::test_runner::{Config, RngSeed};
use sparselife::{Analysis, CellSet, Census, Rule, Universe};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const LWSS: &str = "bo2bo$o$o3bo$4o!";
const R_PENTOMINO: &str = "b2o$2o$bo!";
const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

/// The cells of an RLE, with its top left at `(x, y)`.
fn at(rle: &str, x: i64, y: i64) -> CellSet {
    rle.parse::<CellSet>().unwrap().translated(x, y).unwrap()
}

fn universe(rule: &str, cells: &CellSet) -> Universe {
    Universe::builder().rule(rule.parse::<Rule>().unwrap()).build_from(cells).unwrap()
}

fn analyze(cells: CellSet) -> Analysis {
    Universe::from(cells).analyze().unwrap()
}

/// A census as `apgcode:count`, the commonest first.
fn listed(census: Option<&Census>) -> String {
    census.unwrap().iter().map(|(code, count)| format!("{code}:{count}")).collect::<Vec<_>>().join(" ")
}

/// The same `cases` on every run. `PROPTEST_CASES` asks for more.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}
