//! The generation limit, the memory limit, the monitor and the ends of `i64`.

use std::ops::ControlFlow;

use sparselife::{Engine, ErrorKind, PatternKind, Universe};

use crate::{BLOCK, GLIDER, R_PENTOMINO, analyze, at, universe};

#[test]
fn the_limit_is_stated_and_can_be_raised() {
    for rule in ["B3/S23", "B3/S23:P400,400"] {
        let board = universe(rule, &at(R_PENTOMINO, 0, 0));
        for limit in [0, 1, 1000] {
            let analysis = board.analyze_within(limit).unwrap();
            assert_eq!((analysis.kind(), analysis.generations()), (PatternKind::Undecided, limit));
        }
        assert_eq!(board.analyze_within(u64::MAX).unwrap().kind(), PatternKind::Settles);
    }
}

#[test]
fn a_long_wait_is_skipped_whatever_the_limit() {
    let cells = at(GLIDER, 0, 0) | at(BLOCK, 1 << 40, 1 << 40);
    let board = Universe::builder().engine(Engine::Sparse).build_from(cells).unwrap();
    for limit in [100, u64::MAX] {
        assert_eq!(board.analyze_within(limit).unwrap().lifespan(), Some((4 << 40) - 10));
    }
}

#[test]
fn the_engine_makes_no_difference() {
    let cells = at("3o2$bo$bo$bo!", 0, 0) | at(GLIDER, -100_000, -100_000);
    let expected = analyze(cells.clone());
    for engine in [Engine::Sparse, Engine::Tiled, Engine::HashLife] {
        assert_eq!(
            Universe::builder().engine(engine).build_from(&cells).unwrap().analyze().unwrap(),
            expected
        );
    }
}

#[test]
fn the_monitor_stops_an_analysis() {
    let builder = Universe::builder().monitor(|progress| match progress.generation().to_u64() {
        Some(..100) => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let acorn = builder.build_from(at("bo$3bo$2o2b3o!", 0, 0)).unwrap();
    assert_eq!(acorn.analyze().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn an_explosion_stops_at_the_memory_limit() {
    let builder = Universe::builder().rule("B1/S1".parse().unwrap()).memory_limit(256 << 10);
    let error = builder.build_from(at(R_PENTOMINO, 0, 0)).unwrap().analyze().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}

#[test]
fn patterns_at_the_ends_of_i64_are_analyzed_or_refused() {
    assert_eq!(analyze(at(GLIDER, i64::MAX - 2, i64::MAX - 2)).displacement(), Some((1, 1)));
    assert_eq!(analyze(at(R_PENTOMINO, i64::MIN, i64::MIN)).lifespan(), Some(1103));
    let both_ends = Universe::from(at(BLOCK, i64::MIN, 0) | at(BLOCK, i64::MAX - 1, 0));
    assert_eq!(both_ends.analyze().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_collision_past_the_end_of_time_is_undecided() {
    let cells = at(GLIDER, 0, 0) | at(BLOCK, 1 << 61, 1 << 61);
    assert_eq!(Universe::from(cells).analyze_within(500).unwrap().kind(), PatternKind::Undecided);
}
