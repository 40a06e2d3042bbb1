//! Looks for places where an eater or a block changes the course of a Herschel, and recovers.
//!
//! Run it with `cargo run --release --example catalyst_search`.

use std::collections::HashSet;

use sparselife::{CellSet, Pattern, Result, Symmetry, Universe};

/// The generation by which `catalyst` has been disturbed and then whole for ten generations, if that is within 100.
fn recovery(start: &CellSet, catalyst: &CellSet) -> Result<Option<u64>> {
    // A set is for building the start. A universe is for stepping and looking.
    let mut universe = Universe::from(start);
    let mut last_disturbed = None;
    for generation in 1..=100 {
        universe.step()?;
        if !universe.has_object(catalyst) {
            last_disturbed = Some(generation);
        } else if last_disturbed.is_some_and(|last| generation == last + 10) {
            return Ok(Some(generation));
        }
    }
    Ok(None)
}

fn main() -> Result<()> {
    let herschel = Pattern::named("herschel")?.cells();
    let places = herschel.bounds().expect("it has cells").expanded(16)?;
    let (mut tried, mut found) = (HashSet::new(), 0);
    for name in ["eater", "block"] {
        for symmetry in Symmetry::ALL {
            let shape = Pattern::named(name)?.cells().transformed(symmetry)?.normalized()?;
            for y in places.top()..=places.bottom() {
                for x in places.left()..=places.right() {
                    let catalyst = shape.translated(x, y)?;
                    let start = &herschel | &catalyst;
                    // The two must begin apart: with no neighbour in common.
                    if start.components(2).len() < 2 || !tried.insert(catalyst.clone()) {
                        continue;
                    }
                    if let Some(generation) = recovery(&start, &catalyst)? {
                        println!(
                            "{name} at ({x}, {y}) has recovered by generation {generation}: {}",
                            start.to_rle()
                        );
                        found += 1;
                    }
                }
            }
        }
    }
    println!("{found} of {} placements are catalysts", tried.len());
    Ok(())
}
