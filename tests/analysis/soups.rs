//! Random patterns: against brute force, and under every symmetry.

use proptest::prelude::*;
use sparselife::{CellSet, Object, PatternKind, Symmetry, Universe};

use crate::{BLOCK, GLIDER, R_PENTOMINO, analyze, at, oracle, seeded, universe};

/// Rules whose soups settle, with all sorts of oscillators and ships.
const RULES: [&str; 7] =
    ["B36/S125", "B3678/S34678", "B368/S245", "B3/S2-i34q", "B2-a/S12", "B2in3/S123a", "B2ac3i/S1c2"];

/// More such rules: hexagonal, von Neumann, with a background that is alive, and with one that alternates.
const UNUSUAL_RULES: [&str; 5] = ["B2/S34H", "B2/S013V", "B0123478/S01234678", "B017/S01", "B01346/S023"];

pub fn soup(side: i64) -> impl Strategy<Value = CellSet> {
    proptest::collection::vec(any::<bool>(), (side * side) as usize).prop_map(move |bits| {
        (0..).zip(bits).filter(|&(_, alive)| alive).map(|(i, _)| (i % side, i / side)).collect()
    })
}

/// Checks any verdict but `Undecided` against the board itself.
fn check(board: Universe, limit: u64) -> PatternKind {
    let analysis = board.analyze_within(limit).unwrap();
    oracle::confirm_objects(board.clone(), &analysis);
    match analysis.kind() {
        PatternKind::Undecided => {}
        PatternKind::Gun => oracle::confirm_gun(board, &analysis),
        PatternKind::LinearGrowth => oracle::confirm_growth(board, &analysis),
        _ => {
            let (lifespan, population) = oracle::lifespan(board, analysis.generations());
            assert_eq!(analysis.lifespan().unwrap_or(0), lifespan);
            assert_eq!(analysis.final_population().unwrap_or(population), population);
        }
    }
    analysis.kind()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn lifespans_in_life_agree_with_brute_force(cells in soup(16)) {
        prop_assert_ne!(check(cells.into(), 100_000), PatternKind::Undecided);
    }

    #[test]
    fn verdicts_in_other_rules_agree_with_brute_force(cells in soup(8)) {
        let kinds = RULES.map(|rule| check(universe(rule, &cells), 500));
        prop_assert!(kinds.iter().any(|&kind| kind != PatternKind::Undecided));
    }

    #[test]
    fn verdicts_in_rules_with_b0_or_few_symmetries_agree_with_brute_force(cells in soup(6), first in 0..2u64) {
        for rule in UNUSUAL_RULES {
            let mut board = universe(rule, &cells);
            board.advance(first).unwrap();
            prop_assert_ne!(check(board, 5000), PatternKind::Undecided, "{}", rule);
        }
    }

    #[test]
    fn analysis_is_the_same_under_every_symmetry_and_translation(
        cells in soup(10),
        (dx, dy) in (i64::MIN + 16..i64::MAX - 16, -100..100i64),
        rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B2-a/S12"]),
    ) {
        let expected = universe(rule, &cells).analyze().unwrap();
        for symmetry in Symmetry::ALL {
            let moved = cells.translated(dy, dx).unwrap().transformed(symmetry).unwrap();
            prop_assert_eq!(&universe(rule, &moved).analyze().unwrap(), &expected);
        }
    }

    #[test]
    fn every_object_of_a_census_is_a_census_of_itself(cells in soup(16)) {
        for (apgcode, _) in analyze(cells).census().iter().flat_map(|census| census.iter()) {
            let alone = analyze(apgcode.parse().unwrap());
            prop_assert_eq!(alone.apgcode(), Some(apgcode));
            prop_assert_eq!(alone.census().unwrap().count(apgcode), 1);
        }
    }
}

/// The lifespan and the objects of `cells`, without a far blinker that they are given if they are to be `large`.
fn fate(rule: &str, cells: &CellSet, large: bool) -> (u64, Option<Vec<Object>>) {
    let blinker: CellSet = (0..3).map(|x| (x + (1 << 30), 1 << 33)).filter(|_| large).collect();
    let analysis = universe(rule, &(cells | &blinker)).analyze_within(20_000).unwrap();
    let is_near = |object: &Object| object.cells().iter().all(|(x, _)| x < 1 << 29);
    (
        analysis.lifespan().unwrap_or(0),
        analysis.objects().map(|all| all.into_iter().filter(is_near).collect()),
    )
}

#[test]
fn a_small_pattern_has_the_same_fate_on_the_bitmap_as_on_the_engines() {
    for (rule, soups) in [("B3/S23", 100), ("B36/S23", 20), ("B3678/S34678", 20), ("B3/S2-i34q", 20)] {
        for seed in 0..soups {
            let cells = Universe::builder().soup(16, 16, 0.5, seed).unwrap().to_cell_set().unwrap();
            assert_eq!(fate(rule, &cells, false), fate(rule, &cells, true), "{rule} {seed}");
        }
    }
}

#[test]
fn a_ship_that_has_left_the_bitmap_still_collides() {
    // An oncoming glider, a block, a pulsar and the R-pentomino. A still life may lie near, far or beyond the bitmap.
    let pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
    let targets =
        [("3o$o$bo!", 50), (BLOCK, 150), (BLOCK, 300), (BLOCK, 900), (pulsar, 40), (R_PENTOMINO, 50)];
    for (target, distance) in targets {
        for lane in -12..12 {
            let cells = at(GLIDER, 0, 0) | at(target, distance + lane, distance);
            assert_eq!(
                fate("B3/S23", &cells, false),
                fate("B3/S23", &cells, true),
                "{target} on lane {lane}"
            );
        }
    }
}
