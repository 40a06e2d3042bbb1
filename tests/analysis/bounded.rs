//! Finite boards and tubes.

use proptest::prelude::*;
use sparselife::{Edges, PatternKind, Trend, Universe};

use crate::{BLOCK, GLIDER, LWSS, at, listed, oracle, seeded, soups::soup, universe};

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_cycle_of_a_finite_board_agrees_with_brute_force(
        cells in soup(5),
        (width, height) in (5..10u32, 5..10u32),
        rule in prop::sample::select(vec!["B3/S23", "B36/S125", "B2-a/S12", "B2/S34H", "B013568/S01"]),
        grid in prop::sample::select(vec!["Pw,h", "Tw,h", "Tw+2,h", "Kw*,h", "Kw,h*", "Cw,h", "Sw"]),
    ) {
        let grid = grid.replace('w', &width.to_string()).replace('h', &height.to_string());
        let board = universe(&format!("{rule}:{grid}"), &cells.translated(-2, -2).unwrap());
        let analysis = board.analyze().unwrap();
        oracle::confirm_objects(board.clone(), &analysis);
        prop_assert_eq!((analysis.lifespan().unwrap_or(0), analysis.period().unwrap()), oracle::cycle(board));
    }

    #[test]
    fn a_tube_agrees_with_brute_force(
        cells in soup(5),
        grid in prop::sample::select(vec!["P7,0", "P0,5", "T0,6", "T9,0"]),
    ) {
        let board = universe(&format!("B3/S23:{grid}"), &cells.translated(-2, -2).unwrap());
        let analysis = board.analyze_within(5000).unwrap();
        // What is still near the middle after this long has come to rest, and anything else is on its way.
        let mut later = board.clone();
        later.advance(1 << 12).unwrap();
        let rests = later.bounds().unwrap().is_none_or(|area| area.left().min(area.top()) > -300 && area.right().max(area.bottom()) < 300);
        if rests {
            prop_assert_eq!((analysis.lifespan().unwrap_or(0), analysis.period().unwrap()), oracle::cycle(board));
        } else {
            // Narrow tubes have replicators, which nothing proves.
            prop_assert_ne!(analysis.trend(), Some(Trend::Bounded));
            prop_assert!(analysis.period().is_none() || analysis.speed().is_some() || analysis.growth().is_some());
        }
    }
}

#[test]
fn a_glider_on_a_torus_is_an_oscillator() {
    let analysis = universe("B3/S23:T10,15", &at(GLIDER, 0, 0)).analyze().unwrap();
    assert_eq!((analysis.kind(), analysis.period()), (PatternKind::Oscillator, Some(120)));
    assert_eq!((analysis.apgcode(), analysis.census()), (None, None));
}

#[test]
fn a_board_has_a_census_where_its_edges_make_no_difference() {
    let glider = Universe::from_grid(&[[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]], Edges::Dead).unwrap();
    let analysis = glider.analyze().unwrap();
    assert_eq!((analysis.kind(), analysis.period()), (PatternKind::Settles, Some(1)));
    assert_eq!(listed(analysis.census()), "xs4_33:1");

    // On the plane, cells would be born beside this one.
    let mut leaning = Universe::from_grid(&[[1, 1, 1], [1, 0, 1]], Edges::Dead).unwrap();
    leaning.set_rule("B3/S2345:P3,2".parse().unwrap()).unwrap();
    let analysis = leaning.analyze().unwrap();
    assert_eq!(
        (analysis.kind(), analysis.apgcode(), analysis.census()),
        (PatternKind::StillLife, None, None)
    );
}

#[test]
fn ships_travel_along_a_tube() {
    let spiral = universe("B3/S23:T0,10", &at(GLIDER, 0, 0)).analyze().unwrap();
    assert_eq!((spiral.period(), spiral.displacement()), (Some(40), Some((10, 0))));

    let leaving = universe("B3/S23:P0,20", &(at(LWSS, 0, 0) | at(BLOCK, 30, 0))).analyze().unwrap();
    assert_eq!((leaving.kind(), leaving.lifespan(), leaving.period()), (PatternKind::Settles, Some(0), None));
}

#[test]
fn a_glider_that_spirals_round_a_tube_hits_what_it_would_miss_on_the_plane() {
    let cells = at(GLIDER, 0, 0) | at(BLOCK, 100, 0);
    assert_eq!(universe("B3/S23", &cells).analyze().unwrap().lifespan(), Some(0));
    assert_eq!(universe("B3/S23:T0,20", &cells).analyze().unwrap().lifespan(), Some(390));
}

#[test]
fn moving_a_board_round_its_torus_changes_only_the_places_of_its_objects() {
    let mut counted = 0;
    for seed in 0..100 {
        let mut board =
            Universe::builder().rule("B3/S23:T128,128".parse().unwrap()).soup(128, 128, 0.5, seed).unwrap();
        let analysis = board.analyze().unwrap();
        counted += u32::from(analysis.census().is_some());
        if seed < 10 {
            oracle::confirm_objects(board.clone(), &analysis);
            assert_eq!(board.translated(37, -50).unwrap().analyze().unwrap(), analysis);
            board.advance(analysis.lifespan().unwrap()).unwrap();
            assert_eq!(board.translated(64, 3).unwrap().analyze().unwrap(), board.analyze().unwrap());
        }
    }
    assert!(counted >= 95, "{counted}");
}

#[test]
fn objects_are_counted_at_every_place_of_a_small_torus() {
    // A beacon, a table with its block, blocks in contact all the way round, and a line that closes on itself.
    for (rle, grid, census) in [
        ("xp2_318c", "T7,8", Some("xp2_318c:1")),
        ("xs10_32qr", "T8,8", Some("xs10_32qr:1")),
        ("2ob2o$2ob2o!", "T6,5", Some("xs4_33:2")),
        ("6o2$6o!", "T6,4", None),
    ] {
        let board = universe(&format!("B3/S23:{grid}"), &at(rle, -3, -2));
        let analysis = board.analyze().unwrap();
        assert_eq!(analysis.census().map(|census| listed(Some(census))).as_deref(), census);
        for moved in (0..64).map(|n| board.translated(n % 8, n / 8).unwrap()) {
            let there = moved.analyze().unwrap();
            assert_eq!(there, analysis, "{rle}");
            oracle::confirm_objects(moved, &there);
        }
    }
}
