//! Guns, and things that grow like guns. The shapes are from the Life Lexicon (Stephen Silver and others).

use sparselife::{PatternKind, Symmetry, Universe};

use crate::{BLOCK, GLIDER, GOSPER_GUN, LWSS, analyze, at, listed, oracle, universe};

const MWSS_GUN: &str = "6bo$6b3o$9bo$8b2o$5bo$3b3o$2bo$2b2o2$2b2o7bobo2bobo$2bobo6bo2bo3bo$3bo5b2o3bobobo$3o7b3o\
                        bo$o6b2o5b2o8b3o$7b2o4b2o8bo3bo$7b2o3bo9bo5bo$7b2obobo8bo3bo3bo$7b2obobo8bo7bo5b2o$21bob\
                        o3bobo5b2o$17b2o3b2o3b2o$10b2o4bobo$6b2o2b2o4bo19b2o$5bobo7b2o19bo$5bo13b2o16b3o$4b2o14b\
                        o4bo13bo$20bobobobo$21b2ob2obo$27bo$27b2o!";

fn gun(cells: sparselife::CellSet) -> (u64, String) {
    let analysis = analyze(cells.clone());
    assert_eq!(analysis.kind(), PatternKind::Gun);
    oracle::confirm_gun(cells.into(), &analysis);
    (analysis.period().unwrap(), listed(analysis.emits()))
}

#[test]
fn a_gun_has_its_period_in_every_orientation() {
    for symmetry in Symmetry::ALL {
        assert_eq!(gun(at(GOSPER_GUN, 7, -3).transformed(symmetry).unwrap()), (30, "xq4_153:1".into()));
    }
}

#[test]
fn the_period_is_that_of_the_gun_and_not_of_its_population() {
    let two_barrels = "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo!";
    assert_eq!(gun(at(two_barrels, 0, 0)), (120, "xq4_153:2".into()));
}

#[test]
fn a_gun_may_emit_ships_whose_population_varies() {
    assert_eq!(gun(at(MWSS_GUN, 0, 0)), (46, "xq4_27dee6:1".into()));
}

#[test]
fn debris_and_stray_ships_do_not_hide_a_gun() {
    let strays = at(BLOCK, 300, -50) | at(LWSS, -20, 30) | at(GLIDER, 61, 47);
    assert_eq!(gun(at(GOSPER_GUN, 0, 0) | strays), (30, "xq4_153:1".into()));
}

#[test]
fn streams_that_meet_are_followed_to_the_end() {
    let mirrored = at(GOSPER_GUN, 0, 0).transformed(Symmetry::FlipLeftRight).unwrap();
    let mut kinds = Vec::new();
    for dy in 0..8 {
        let cells = at(GOSPER_GUN, 0, 0) | mirrored.translated(200, dy).unwrap();
        let analysis = Universe::from(cells.clone()).analyze_within(4000).unwrap();
        match analysis.kind() {
            PatternKind::Gun => oracle::confirm_gun(cells.into(), &analysis),
            PatternKind::LinearGrowth => oracle::confirm_growth(cells.into(), &analysis),
            PatternKind::Settles => assert!(analysis.lifespan().unwrap() > 250),
            kind => assert_eq!(kind, PatternKind::Undecided),
        }
        kinds.push(analysis.kind());
    }
    assert!(kinds.contains(&PatternKind::Settles), "{kinds:?}");
}

#[test]
fn a_stream_that_will_hit_something_is_no_gun_yet() {
    let cells = at(GOSPER_GUN, 0, 0) | at(BLOCK, 1_000_014, 1_000_000);
    assert_eq!(Universe::from(cells).analyze_within(2000).unwrap().kind(), PatternKind::Undecided);
}

#[test]
fn a_gun_in_a_tube_has_no_census() {
    let analysis = universe("B3/S23:T0,100", &at(MWSS_GUN, 0, 0)).analyze().unwrap();
    assert_eq!((analysis.kind(), analysis.period(), analysis.emits()), (PatternKind::Gun, Some(46), None));
}
