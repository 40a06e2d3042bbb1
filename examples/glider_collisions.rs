//! Crashes two gliders in every way that they can meet, and prints one recipe for each thing that they make.
//!
//! Run it with `cargo run --release --example glider_collisions`.

use std::collections::{BTreeMap, HashSet};

use sparselife::{Pattern, Result, Symmetry, Universe};

fn main() -> Result<()> {
    let first = Pattern::named("glider")?.cells().translated(-12, -12)?;
    let (mut tried, mut recipes) = (HashSet::new(), BTreeMap::new());

    // The second glider comes head on or from the side, on each lane and with each lead.
    for (turn, leads) in [(Symmetry::Rotate180, 8), (Symmetry::FlipLeftRight, 24)] {
        for lead in 0..leads {
            let mut second = first.transformed(turn)?;
            second.advance(lead)?;
            for lane in -8..=8 {
                let start = &first | second.translated(lane, 0)?;
                if !tried.insert(start.canonical()?) {
                    continue;
                }
                let analysis = Universe::from(&start).analyze()?;
                // Gliders that miss each other are settled from the start.
                if let (Some(1..), Some(census)) = (analysis.lifespan(), analysis.census()) {
                    recipes.entry(census.to_string()).or_insert(start);
                }
            }
        }
    }
    for (product, start) in &recipes {
        println!("{product}\n    {}", start.to_rle());
    }
    println!("{} starts make {} different things", tried.len(), recipes.len());
    Ok(())
}
