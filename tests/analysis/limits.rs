//! The generation limit, the memory limit, the monitor and the ends of `i64`.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use proptest::prelude::*;
use sparselife::{Analysis, CellSet, Engine, ErrorKind, PatternKind, Symmetry, Universe};

use crate::{
    BLOCK, GLIDER, GOSPER_GUN, R_PENTOMINO, analyze, at, growth::BLINKER_PUFFER, seeded, soups::soup,
    universe,
};

/// This soup makes HighLife's replicators, which go on colliding.
const REPLICATING_SOUP: &str = "bob5obo2bo2bo$2o5bobo4bo$2o2b2obo2bo3b2o$b3ob2o3b2ob2o$5bob2ob2obobo$2b4o4b3ob2o$\
                                ob3o2b5o2b2o$b2ob2o3b2o3bo$3bobob2obo4bo$bo2b5obobo2bo$ob3obo2b4o2bo$\
                                obo2b3o2bobo2bo$2o6b4o2bo$bob5ob2ob3o$bob4ob2obob2o$b3obo3b2ob2obo!";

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
fn oscillators_whose_population_swings_settle_long_before_their_common_period() {
    let oscillators = "2bo4bo$2ob4ob2o$2bo4bo28$3ob3o$o5bo$2bobo$b2ob2o$o5bo26$\
                       bobo2bo$b3obob2o$o6bo$bo5b2o2$2o5bo$bo6bo$2obob3o$2bo2bobo!";
    let board = Universe::from(at(oscillators, 0, 0) | at("o!", -9, -9));
    for limit in [256, 500, 800] {
        assert_eq!(board.analyze_within(limit).unwrap().kind(), PatternKind::Settles, "{limit}");
    }
}

#[test]
fn a_pattern_settles_exactly_if_its_lifespan_is_within_the_limit() {
    // On the bitmap, on the engines, and on a finite board.
    let wide = at(R_PENTOMINO, 0, 0) | at("3o!", 5000, 0);
    for board in [
        Universe::from(at(R_PENTOMINO, 0, 0)),
        wide.into(),
        universe("B3/S23:P60,60", &at(R_PENTOMINO, 0, 0)),
    ] {
        let lifespan = board.analyze().unwrap().lifespan().unwrap();
        let within = [lifespan - 1, lifespan].map(|limit| board.analyze_within(limit).unwrap().lifespan());
        assert_eq!(within, [None, Some(lifespan)], "{}", board.rule());
    }
}

/// All that a far block must not change about the verdict on `cells`, with `blocks` taken off the census.
fn essence(cells: CellSet, blocks: u64, memory: usize, limit: u64) -> impl PartialEq + std::fmt::Debug {
    let verdict =
        Universe::builder().memory_limit(memory).build_from(cells).unwrap().analyze_within(limit).unwrap();
    let others =
        |(code, count): (&str, u64)| (code.to_owned(), count - if code == "xs4_33" { blocks } else { 0 });
    let census = verdict
        .census()
        .map(|census| census.iter().map(others).filter(|item| item.1 > 0).collect::<BTreeMap<_, _>>());
    let is_undecided = verdict.kind() == PatternKind::Undecided;
    (is_undecided.then(|| verdict.generations()), verdict.lifespan().unwrap_or(0), census)
}

#[test]
fn a_wait_that_is_longer_than_the_run_so_far_does_not_count() {
    let collision = |distance| at(GLIDER, 0, 0) | at(BLOCK, distance, distance + 2);
    let lifespan = |cells: CellSet| Universe::from(cells).analyze_within(100).unwrap().lifespan();
    assert_eq!([39, 30].map(|distance| lifespan(collision(distance)).is_some()), [true, false]);
    assert_eq!(lifespan(collision(39) | at(BLOCK, 0, 101)), analyze(collision(39)).lifespan());
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_verdict_on_a_small_pattern_depends_on_neither_the_memory_nor_a_far_still_life(
        target in prop_oneof![soup(4), soup(10), Just(at(BLOCK, 0, 0)), Just(at("xp15_4r4z4r4", 0, 0))],
        (distance, lane) in (20..50i64, -3..4i64),
        limit in prop_oneof![0..400u64, 0..3000u64],
        // No glider or other common ship of the pattern comes this way.
        far in prop::sample::select(vec![(-90, 250), (-300, 700), (1 << 30, -(1 << 32))]),
    ) {
        let cells = at(GLIDER, 0, 0) | target.translated(distance + lane, distance).unwrap();
        let expected = essence(cells.clone(), 0, 1 << 30, limit);
        prop_assert_eq!(&essence(cells.clone(), 0, 1 << 20, limit), &expected);
        prop_assert_eq!(&essence(cells | at(BLOCK, far.0, far.1), 1, 2 << 20, limit), &expected);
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
fn how_far_an_undecided_pattern_got_depends_on_neither_the_engine_nor_the_threads() {
    let verdict = |(engine, threads)| {
        let builder = Universe::builder().rule("B36/S23".parse().unwrap()).engine(engine).threads(threads);
        builder.build_from(at(REPLICATING_SOUP, 0, 0)).unwrap().analyze().unwrap()
    };
    let [first, others @ ..] =
        [(Engine::Auto, 1), (Engine::Sparse, 1), (Engine::Tiled, 3), (Engine::HashLife, 2)].map(verdict);
    assert_eq!(first.kind(), PatternKind::Undecided);
    assert!(others.iter().all(|other| *other == first), "{first} {others:?}");
}

#[test]
fn a_replicator_is_given_up_at_the_default_limit() {
    // Alone, from a soup that leaves it clean, and from one in whose ash it goes on colliding.
    let clean = "2o2bobo2bo$3o2bo7bo$2ob3obo4b3o$2ob6o3bobo$5bo3b2obob2o$5o6bob2o$2o5b2o4bobo$3obo2b3o2bob2o$\
                 bo4bo2b2o3bo$bo3b2obobobo2bo$2ob4ob6obo$b3o3b2obob3o$bob2ob2o3bob2o$2obo2b2obob2o$\
                 obobo2b2o2bo3bo$bo2b4o4bobo!";
    for rle in ["2b3o$bo2bo$o3bo$o2bo$3o!", clean, REPLICATING_SOUP] {
        let analysis = universe("B36/S23", &at(rle, 0, 0)).analyze().unwrap();
        assert_eq!(
            (analysis.kind(), analysis.generations()),
            (PatternKind::Undecided, Analysis::DEFAULT_LIMIT)
        );
    }
}

#[test]
fn a_machine_whose_population_swings_is_not_taken_for_a_replicator() {
    // The growth is even only once the R-pentomino has settled, and the pentadecathlons swell in step.
    let mut cells = at(GOSPER_GUN, 1000, 1000) | at(BLINKER_PUFFER, -1000, 300) | at(R_PENTOMINO, 5000, 0);
    cells.extend((0..100).flat_map(|n| at("2bo4bo$2ob4ob2o$2bo4bo!", 32 * (n % 10), 32 * (n / 10))));
    let analysis = Universe::from(cells).analyze_within(5000).unwrap();
    assert_eq!((analysis.period(), analysis.growth()), (Some(120), Some(4 * 5 + 15 * 3)));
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

#[test]
fn a_long_period_is_found_without_a_limit_and_a_high_one_adds_no_work_on_its_details() {
    let board = universe("B36/S125", &at("72o$72o!", 0, 0));
    let analysis = board.analyze().unwrap();
    assert_eq!((analysis.kind(), analysis.period()), (PatternKind::Oscillator, Some(174_762)));
    assert_eq!((analysis.population_range(), analysis.apgcode()), (Some(144..=1368), None));
    assert_eq!(board.analyze_within(1 << 50).unwrap(), analysis);
}

#[test]
fn leaps_find_the_least_period_of_a_glider_on_a_huge_torus() {
    // No walk could go once round. The period is 2^30 times 3.
    let board = universe("B3/S23:T268435456,805306368", &at(GLIDER, 0, 0));
    assert_eq!(board.analyze().unwrap().period(), Some(3 << 30));
}

/// The verdict, and how often the monitor was called on the way, which measures the work.
fn with_polls(rule: &str, cells: &CellSet, limit: u64) -> (Analysis, u64) {
    let (mut board, polls) = (universe(rule, cells), Arc::new(AtomicU64::new(0)));
    let counter = Arc::clone(&polls);
    board.set_monitor(move |_| {
        counter.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    });
    (board.analyze_within(limit).unwrap(), polls.load(Relaxed))
}

#[test]
fn two_fleets_that_fly_apart_cost_in_proportion_to_their_ships() {
    let polls = |ships: i64| {
        let fleet: CellSet =
            (0..ships).flat_map(|n| at(GLIDER, 20 + n % 50 * 12, 20 + n / 50 * 12)).collect();
        let (analysis, polls) =
            with_polls("B3/S23", &(&fleet | &fleet.transformed(Symmetry::Rotate180).unwrap()), 1000);
        assert_eq!(analysis.census().unwrap().count("xq4_153"), 2 * ships as u64);
        polls
    };
    let (few, many) = (polls(2500), polls(10_000));
    assert!(many < 8 * few, "{few} {many}");
}

/// Gliders in single file, and as many blocks that lie `offset` columns beside their lane.
fn convoy(ships: i64, offset: i64) -> CellSet {
    (0..ships)
        .flat_map(|n| at(GLIDER, -12 * n, -12 * n) | at(BLOCK, 12 * n + 20 + offset, 12 * n + 20))
        .collect()
}

#[test]
fn ships_that_pass_close_to_still_lifes_cost_in_proportion_to_their_number() {
    let polls = |ships: i64| {
        let (analysis, polls) = with_polls("B3/S23", &convoy(ships, 6), 1000);
        assert_eq!(
            (analysis.lifespan(), analysis.census().unwrap().count("xq4_153")),
            (Some(0), ships as u64)
        );
        polls
    };
    let (few, many) = (polls(2500), polls(10_000));
    assert!(many < 8 * few, "{few} {many}");
}

#[test]
fn a_block_in_the_lane_of_a_convoy_is_hit_by_the_ship_behind_it() {
    // The glider and the block destroy each other, wherever in the convoy that is.
    for gap in [-1, 0, 17, 38] {
        let mut cells = convoy(40, 6);
        cells = (cells - at(GLIDER, -12 * gap, -12 * gap)) | at(BLOCK, -12 * gap, -12 * gap);
        let analysis = analyze(cells);
        assert_eq!(analysis.lifespan(), Some(4 * 12 - 10), "{gap}");
    }
}

#[test]
fn one_ship_of_a_large_fleet_finds_its_block() {
    let fleet: CellSet = (0..300).flat_map(|n| at(GLIDER, 40 * n, 0)).collect();
    let blocks: CellSet = (0..300).flat_map(|n| at(BLOCK, 1_000_020 + 40 * n, 1_000_000)).collect();
    assert_eq!(analyze(&fleet | &blocks).lifespan(), Some(0));
    let target = at(BLOCK, 40 * 217 + 2_000_000, 2_000_000);
    assert_eq!(analyze(fleet | blocks | target).lifespan(), Some(8_000_000 - 10));
}

#[test]
fn a_stop_keeps_a_verdict_whose_details_are_missing() {
    let mut board = universe("B36/S125", &at("44o$44o!", 0, 0));
    let period = board.analyze().unwrap().period().unwrap();
    // The details are worked out on the input, so the monitor sees generation 0 again, time after time.
    let (mut has_run, mut returns) = (false, 0);
    board.set_monitor(move |progress| {
        has_run |= progress.generation() > 0;
        returns = if has_run && progress.generation() == 0 { returns + 1 } else { 0 };
        if returns > 10 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let analysis = board.into_analysis(None).unwrap();
    assert_eq!((analysis.was_stopped(), analysis.period(), analysis.census()), (true, Some(period), None));
}
