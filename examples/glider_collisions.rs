//! Crashes two gliders, head on and at a right angle, on every lane and timing, and prints what each makes.
//!
//! Run it with `cargo run --release --example glider_collisions`.

use sparselife::{CellSet, Result, Symmetry, Universe};

fn main() -> Result<()> {
    let south_east = CellSet::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    let first = south_east.translated(-12, -12)?;

    for (angle, turn, leads) in
        [("head on", Symmetry::Rotate180, 8), ("right angle", Symmetry::FlipLeftRight, 24)]
    {
        let mut second = first.transformed(turn)?;
        for lead in 0..leads {
            for lane in -8..=8 {
                let analysis = Universe::from(&first | second.translated(lane, 0)?).analyze()?;
                // Gliders that miss each other are settled from the start.
                if let (Some(lifespan @ 1..), Some(census)) = (analysis.lifespan(), analysis.census()) {
                    println!("{angle}, lane {lane}, {lead} ahead: {census} at generation {lifespan}");
                }
            }
            second.step();
        }
    }
    Ok(())
}
