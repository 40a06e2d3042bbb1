//! The bitmap against the engines, and the quick verdict against theirs.

use std::borrow::Cow;

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::{
    analysis::{lists::*, schedule},
    cell_set::CellSet,
    universe::Universe,
};

/// Life, one with a replicator, a dense one, one with small ships of period 5, and one that explodes.
const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q", "B34/S34"];

fn soup(rule: &str, side: u64, seed: u64) -> Universe {
    Universe::builder().rule(rule.parse().unwrap()).soup(side, side, 0.5, seed).unwrap()
}

/// Whether the quick way gives a verdict. If it does, that must be the engines', with its objects in the same places.
fn is_quick(input: &Universe) -> bool {
    let (mut quick, mut slow) = (Analysis::undecided(), Analysis::undecided());
    let is_quick = Settler::new(input.rule(), usize::MAX)
        .analyze(&input.core, 20_000, &input.budget, &mut quick)
        .is_ok();
    if is_quick {
        schedule::analyze(Cow::Borrowed(&input.core), None, &input.budget, &mut slow).unwrap();
        assert_eq!((&quick, quick.objects().unwrap()), (&slow, slow.objects().unwrap()));
    }
    is_quick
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
        let start = soup(RULES[rule], side, seed);
        let (mut settler, stepper) = (Settler::new(start.rule(), usize::MAX), &mut Stepper::new(&start.core, &start.budget));
        let back = proven(settler.start(&live_cells(&start.core, &start.budget).unwrap(), 0)).unwrap().unwrap();
        while settler.now < 640 && settler.pass(stepper).is_ok() {}
        prop_assert!(settler.now >= 64);
        let mut later = start.clone();
        later.advance(settler.now as u64).unwrap();
        let cells = settler.board.cells.cells().chain(settler.ships.cells_at(settler.now));
        prop_assert_eq!(sorted(cells.map(|cell| moved(cell, back, 1))), live_cells(&later.core, &later.budget).unwrap());
    }
}

#[test]
fn nearly_every_soup_has_a_quick_verdict_which_is_that_of_the_engines() {
    for (rule, soups, least) in
        [(RULES[0], 100, 100), (RULES[1], 20, 19), (RULES[2], 20, 19), (RULES[3], 20, 18)]
    {
        let quick = (0..soups).filter(|&seed| is_quick(&soup(rule, 16, seed))).count();
        assert!(quick >= least, "{quick} in {rule}");
    }
}

#[test]
fn a_ship_that_was_taken_off_still_collides() {
    let glider: CellSet = "bo$2bo$3o!".parse().unwrap();
    // An oncoming glider, a block, a pulsar and the R-pentomino.
    for target in ["3o$o$bo!", "2o$2o!", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "b2o$2o$bo!"] {
        for lane in -12..12 {
            let cells = target.parse::<CellSet>().unwrap().translated(150 + lane, 150).unwrap() | &glider;
            assert!(is_quick(&cells.into()), "{target} on lane {lane}");
        }
    }
}

#[test]
fn growth_is_left_to_the_engines() {
    assert!(!is_quick(&Universe::from(crate::Pattern::named("gosper-gun").unwrap().cells())));
    assert!(!is_quick(&"6bo$4bob2o$4bobo$4bo$2bo$obo!".parse().unwrap()), "a switch engine");
}
