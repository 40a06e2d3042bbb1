//! How the cost of a glider gun grows with time.
//!
//! The gliders that it has fired grow with the generations, and the space that they span with their square. So ten
//! times the generations take a set towards a hundred times as long, and an array towards a thousand times. HashLife
//! pays for their logarithm. `common` lists the boards that are compared.

mod common;

use common::{compare, group, pattern};
use criterion::{Criterion, criterion_group, criterion_main};

fn guns(criterion: &mut Criterion) {
    for name in ["gosper-gun", "simkin-gun"] {
        let mut group = group(criterion, &format!("guns/{name}"));
        for generations in [100, 1_000, 3_000, 30_000, 1_000_000_000] {
            compare(&mut group, generations, &pattern(name), generations);
        }
    }
}

criterion_group!(benches, guns);
criterion_main!(benches);
