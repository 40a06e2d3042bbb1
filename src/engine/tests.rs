//! The fast engines against the set, at every level of vector instructions that this processor has.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    CellSet, Rule,
    base::{Budget, MemoryLimit, Meter},
    engine::{Kernel, levels},
    tree::{Quadtree, SetSink},
};

fn cells_of(engine: &dyn Cells) -> CellSet {
    SetSink::collect(engine.source(), MemoryLimit::default()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_instruction_set_gives_the_cells_of_the_set(
        rule in prop::sample::select(vec!["B3/S23", "B36/S23", "B1357/S02468", "B3/S2-i34q", "B2ce3-a5y/S01e4tw6n8"]),
        cells in vec((-40..40i64, -40..40i64), 0..3000),
        generations in 1..40u64,
    ) {
        let (rule, limit): (Rule, _) = (rule.parse().unwrap(), MemoryLimit::default());
        let meter = &Meter::default();
        let mut set = Sparse::new(cells.iter().copied().collect(), &rule, limit);
        (0..generations).for_each(|_| set.step(meter).unwrap());
        for level in levels() {
            let kernel = Kernel::at_level(&rule, level);
            let mut tiled = Tiles::new(&rule, &Budget::default());
            let mut hashlife = HashLife::new(Quadtree::new(limit), &rule);
            (tiled.kernel, hashlife.kernel) = (kernel.clone(), kernel);
            for &cell in &cells {
                tiled.set(cell, true).unwrap();
                hashlife.set(cell, true).unwrap();
            }
            let mut done = 0;
            while done < generations {
                tiled.advance(generations - done, u64::MAX, meter, &mut done).unwrap();
            }
            while done > 0 {
                done -= hashlife.step(&done.into(), u32::MAX, |_| u64::MAX, meter).unwrap().to_u64().unwrap();
            }
            prop_assert_eq!(cells_of(&tiled), cells_of(&set), "tiles at {:?}", level);
            prop_assert_eq!(cells_of(&hashlife), cells_of(&set), "HashLife at {:?}", level);
        }
    }
}

/// Runs `cells` on tiles, and returns the engine and the work of the last `measured` generations.
fn run_on_tiles(cells: &CellSet, settle: u64, measured: u64, at_a_time: u64) -> (Tiles, u64) {
    let mut tiled = Tiles::new(&Rule::LIFE, &Budget::default());
    cells.pour(&mut tiled).unwrap();
    let meter = &Meter::default();
    let (mut done, mut start) = (0, 0);
    while done < settle + measured {
        if done <= settle {
            start = meter.spent();
        }
        tiled.advance(at_a_time, u64::MAX, meter, &mut done).unwrap();
    }
    (tiled, meter.spent() - start)
}

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

#[test]
fn a_lone_glider_stays_in_a_few_tiles() {
    let (tiled, _) = run_on_tiles(&CellSet::from(GLIDER), 0, 400_000, 1000);
    assert_eq!(tiled.source().population(), 5);
    assert!(tiled.memory() < 20_000, "{} bytes", tiled.memory());
}

#[test]
fn settled_ash_is_skipped_at_every_hop() {
    let blinkers = (0..300).map(|i| (-100 - 60 * (i / 3 % 10) + i % 3, 60 * (i / 30)));
    let with_ash: CellSet = blinkers.chain(GLIDER).collect();
    for at_a_time in 1..=4 {
        let alone = run_on_tiles(&CellSet::from(GLIDER), 24, 240, at_a_time).1;
        let beside_ash = run_on_tiles(&with_ash, 24, 240, at_a_time).1;
        assert!(beside_ash < alone * 5 / 4, "hop {at_a_time}: {beside_ash} against {alone}");
    }
}
