//! Random patterns: against brute force, and under every symmetry.

use proptest::prelude::*;
use sparselife::{CellSet, PatternKind, Symmetry, Universe};

use crate::{analyze, oracle, seeded, universe};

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
