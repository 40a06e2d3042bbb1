//! The bitmap against the set, and the quick verdict against that of the engines.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    analysis::{schedule::Schedule, task::Task},
    cell_set::CellSet,
};

/// Life, one with a replicator, a dense one, one with small ships of period 5, and one that explodes.
const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q", "B34/S34"];

fn soup(rule: &str, side: u64, seed: u64) -> Universe {
    Universe::builder().rule(rule.parse().unwrap()).soup(side, side, 0.5, seed).unwrap()
}

fn on_the_engines(start: &Universe) -> Analysis {
    let task = Task::new(start.clone(), Analysis::DEFAULT_LIMIT, start.memory_limit()).unwrap();
    Schedule::new(&task, true).run().unwrap().unwrap()
}

/// Whether the quick way gives a verdict. If it does, that must be the engines'.
fn is_quick(start: &Universe) -> bool {
    let Some(quick) = analyze(start, 20_000).unwrap() else { return false };
    assert_eq!(quick.after(0), on_the_engines(start).after(0));
    true
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_bitmap_and_its_ships_are_the_true_board(rule in 0..RULES.len(), side in 8..200u64, seed: u64) {
        let mut universe = soup(RULES[rule], side, seed);
        let (host, cells) = (universe.clone(), board::read(&universe).unwrap());
        let mut settler = Settler::new(&host, usize::MAX);
        let back = proven(settler.start(&cells)).unwrap().unwrap();
        while settler.now < 640 && proven(settler.round()).unwrap().is_some() {}
        prop_assert!(settler.now >= 64);
        universe.advance(settler.now as u64).unwrap();
        prop_assert_eq!(sorted(settler.cells(back)), board::read(&universe).unwrap());
    }

    #[test]
    fn a_quick_verdict_is_that_of_the_engines(rule in 0..RULES.len() - 1, seed: u64) {
        is_quick(&soup(RULES[rule], 16, seed));
    }
}

#[test]
fn nearly_every_soup_of_life_is_settled_quickly() {
    assert_eq!((0..100).filter(|&seed| is_quick(&soup("B3/S23", 16, seed))).count(), 100);
}

#[test]
fn a_ship_that_was_taken_off_still_collides() {
    let glider: CellSet = "bo$2bo$3o!".parse().unwrap();
    let oncoming = glider.transformed(crate::Symmetry::Rotate180).unwrap();
    let (block, pulsar) =
        ("2o$2o!".parse().unwrap(), "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401".parse().unwrap());
    let r_pentomino: CellSet = "b2o$2o$bo!".parse().unwrap();
    let host = Universe::new();
    let mut settler = Settler::new(&host, usize::MAX);
    for (target, lane) in [&oncoming, &block, &pulsar, &r_pentomino]
        .into_iter()
        .flat_map(|target| (-12..12).map(move |lane| (target, lane)))
    {
        let start = Universe::from(target.translated(150 + lane, 150).unwrap() | &glider);
        let cells = board::read(&start).unwrap();
        let settled = settler.settle(&cells, 20_000, 0).unwrap().expect("it settles on the bitmap");
        let expected = on_the_engines(&start);
        assert_eq!(
            settler.lifespan(&start, &cells, &settled).unwrap(),
            Some(expected.lifespan().unwrap_or(0))
        );
        let census = proven(Census::of(settler.stepper.unbounded(), &settled.ash.objects)).unwrap();
        assert_eq!(census.as_ref(), expected.census(), "lane {lane}");
    }
}

#[test]
fn growth_is_left_to_the_engines() {
    assert!(!is_quick(&Universe::from(crate::Pattern::named("gosper-gun").unwrap().cells())));
    assert!(!is_quick(&"6bo$4bob2o$4bobo$4bo$2bo$obo!".parse().unwrap()), "a switch engine");
}
