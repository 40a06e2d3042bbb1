//! The automatic choice, judged by counted work: in these tests no clock runs.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::{Builder, Pattern, Universe, engine::any::Stint, tree::Block};

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// Parallel gliders, each a little off its place in a square of `side` by `side`.
fn fleet(side: i64) -> CellSet {
    let corner = |i: i64| (14 * (i % side) + i * i % 1009 % 5, 14 * (i / side) + i * i % 997 % 5);
    (0..side * side).map(corner).flat_map(|(left, top)| GLIDER.map(|(x, y)| (left + x, top + y))).collect()
}

fn without_clock() -> Builder {
    let mut builder = Universe::builder().threads(1);
    builder.budget.is_repeatable = true;
    builder
}

fn named(name: &str) -> CellSet {
    Pattern::named(name).unwrap().cells()
}

fn with_rule(builder: Builder, rule: &str) -> Builder {
    builder.rule(rule.parse().unwrap())
}

/// Makes `calls` calls of `generations` each, automatically and in the `better` engine. Checks that the first
/// takes at most `factor` times the work of the second, give or take a moment, and returns it.
fn assert_keeps_up(
    start: impl Fn(Builder) -> Result<Universe>,
    (calls, generations): (u64, &str),
    better: Engine,
    factor: f64,
) -> Universe {
    const MOMENT: f64 = 5e6;
    let [automatic, pinned] = [Engine::Auto, better].map(|engine| {
        let mut universe = start(without_clock().engine(engine)).unwrap();
        for _ in 0..calls {
            universe.advance_to(&universe.generation().plus(&generations.parse().unwrap())).unwrap();
        }
        universe
    });
    assert_eq!(automatic.population(), pinned.population());
    let (work, least) = (automatic.core.work() as f64, pinned.core.work() as f64);
    assert!(work <= factor * least + MOMENT, "{work:e} against {least:e} in {better}");
    automatic
}

#[test]
fn a_gun_run_in_short_calls_ends_up_in_hashlife_and_sooner_with_a_plan() {
    let gun = |builder: Builder| builder.build_from(named("gosper-gun"));
    let planned = |builder| {
        let mut gun = gun(builder)?;
        gun.plan_until(&200_000.into());
        Ok(gun)
    };
    for calls in [(200, "1000"), (1000, "100"), (2000, "37")] {
        assert_eq!(assert_keeps_up(planned, calls, Engine::HashLife, 1.5).engine(), Engine::HashLife);
    }
    for (calls, factor) in [((200, "1000"), 1.5), ((1000, "100"), 4.0)] {
        assert_eq!(assert_keeps_up(gun, calls, Engine::HashLife, factor).engine(), Engine::HashLife);
    }
}

#[test]
fn no_call_without_a_plan_takes_a_millisecond_more_than_twice_the_longest_on_tiles() {
    let soup = Universe::builder().soup(500, 500, 0.4, 3).unwrap().to_cell_set().unwrap();
    for cells in [fleet(70), soup] {
        for (calls, generations) in [(1500, 1), (300, 8), (40, 100), (8, 700)] {
            let [automatic, pinned] = [Engine::Auto, Engine::Tiled].map(|engine| {
                let mut universe = without_clock().engine(engine).build_from(&cells).unwrap();
                let work_of_call = |_| {
                    let before = universe.core.work();
                    universe.advance(generations).unwrap();
                    universe.core.work() - before
                };
                (0..calls).map(work_of_call).max().unwrap()
            });
            assert!(
                automatic < 2 * pinned + 1_000_000,
                "calls of {generations}: {automatic} against {pinned}"
            );
        }
    }
}

#[test]
fn a_set_starts_on_tiles_unless_nearly_every_cell_would_need_its_own() {
    let scattered: CellSet = (0..50_000).map(|i| (100 * i, 0)).collect();
    for (cells, engine) in [(fleet(100), Engine::Tiled), (scattered, Engine::Sparse)] {
        let (whole, mut pasted) = (Universe::from(&cells), Universe::new());
        pasted.paste(&cells).unwrap();
        let combined = Universe::new().combined(&whole, crate::Combine::Or).unwrap();
        for universe in [whole, pasted, combined] {
            assert_eq!((universe.engine(), universe.to_cell_set().unwrap()), (engine, cells.clone()));
        }
    }
}

#[test]
fn a_fleet_ends_up_in_hashlife() {
    for calls in [(1, "1e6"), (100, "1024")] {
        let fleet = assert_keeps_up(|builder| builder.build_from(fleet(60)), calls, Engine::HashLife, 2.5);
        assert_eq!(fleet.engine(), Engine::HashLife);
    }
}

#[test]
fn a_cooling_soup_stays_on_tiles() {
    let soup = |builder: Builder| builder.soup(800, 800, 0.5, 1);
    assert_eq!(assert_keeps_up(soup, (1, "2000"), Engine::Tiled, 1.1).engine(), Engine::Tiled);
}

#[test]
fn a_soup_that_never_cools_stays_on_tiles() {
    let soup = |builder| with_rule(builder, "B34/S34:T400,400").soup(400, 400, 0.5, 1);
    assert_eq!(assert_keeps_up(soup, (1, "20000"), Engine::Tiled, 1.3).engine(), Engine::Tiled);
    assert_keeps_up(soup, (200, "100"), Engine::Tiled, 1.6);
}

#[test]
fn chaos_in_short_calls_loses_less_when_the_end_is_known() {
    let soup = |builder| {
        let mut soup = with_rule(builder, "B34/S34:T400,400").soup(400, 400, 0.5, 1)?;
        soup.plan_until(&20_000.into());
        Ok(soup)
    };
    assert_eq!(assert_keeps_up(soup, (200, "100"), Engine::Tiled, 1.3).engine(), Engine::Tiled);
}

#[test]
fn a_count_costs_about_the_same_whatever_its_bits() {
    let acorn = |builder: Builder| builder.build_from(named("acorn"));
    let work = |count| assert_keeps_up(acorn, (1, count), Engine::HashLife, 1.5).core.work();
    assert!(work("3^631") < 2 * work("2^1000"));
}

#[test]
fn a_sample_of_a_tree_holds_the_share_of_its_leaves_that_it_states() {
    for side in [0, 20, 300] {
        let universe = Universe::builder().engine(Engine::HashLife).build_from(fleet(side)).unwrap();
        let tree = universe.core.source().as_tree().unwrap();
        let (sample, mut corners) = (tree.sample(16, 64), std::collections::HashSet::new());
        for &area in &sample.areas {
            let mut note = |block: Block<'_>| {
                assert!(corners.insert((block.x, block.y)));
                Ok(())
            };
            tree.blocks(area, &mut note).unwrap();
        }
        assert_eq!(sample.all_leaves, tree.occupied_leaves().to_f64());
        assert_eq!(corners.len() as f64, sample.all_leaves.min(1024.0));
        assert_eq!(corners.len() as f64, (sample.share * sample.all_leaves).round());
    }
}

#[test]
fn a_series_costs_about_the_same_whatever_the_bits_of_its_step() {
    let [uneven, even] = [1000, 1024].map(|length| {
        let mut gun = without_clock().engine(Engine::HashLife).build_from(named("gosper-gun")).unwrap();
        (0..2000).for_each(|_| gun.advance(length).unwrap());
        gun.core.work()
    });
    assert!(uneven < 5 * even, "{uneven} against {even}");
}

#[test]
fn the_engine_follows_a_pattern_from_order_to_chaos_and_back() {
    let mut universe = without_clock().build_from(named("gosper-gun")).unwrap();
    let soup = Universe::builder().soup(600, 600, 0.5, 1).unwrap().translated(-100_000, 0).unwrap();
    let mut engines = vec![universe.engine()];
    let mut run = |universe: &mut Universe, calls, generations| {
        for _ in 0..calls {
            universe.advance(generations).unwrap();
            engines.push(universe.engine());
        }
    };
    run(&mut universe, 4, 1024);
    soup.to_cell_set().unwrap().iter().for_each(|cell| universe.set(cell, true).unwrap());
    run(&mut universe, 20, 64);
    run(&mut universe, 20, 4096);
    assert_eq!([0, 4, 24, 44].map(|call| engines[call]), [Engine::Tiled, Engine::HashLife].repeat(2)[..]);
}

#[test]
fn hashlife_keeps_its_futures_while_the_cells_are_on_tiles() {
    let mut universe = Universe::builder().engine(Engine::HashLife).build_from(fleet(20)).unwrap();
    let mut work_of = |generations| {
        let before = universe.core.work();
        universe.advance(generations).unwrap();
        let work = universe.core.work() - before;
        [Engine::Tiled, Engine::HashLife].into_iter().for_each(|engine| force(&mut universe, engine));
        work
    };
    let (first, second) = (work_of(1024), work_of(1024));
    assert!(second < first / 4, "{second} after {first}");
}

/// Moves the cells at a moment that the policy would never choose.
fn force(universe: &mut Universe, engine: Engine) {
    let Universe { core: Core { cells, rule, chooser, .. }, budget, .. } = universe;
    let (meter, remaining, done) = (Meter::default(), Count::ZERO, Count::default());
    let mut stint = Stint { rule, budget, meter, odd: false, remaining, most: None, step_limit: None, done };
    chooser.get_or_insert_with(|| Chooser::new(budget)).move_to(cells, engine, &mut stint).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn forced_switches_change_no_cell(
        rule in select(vec!["B3/S23", "B36/S23:T61,70", "B3/S2-i34q:P64,57", "B3/S23:T0,50", "B017/S1:T64,60"]),
        cells in vec((-24..24i64, -24..24i64), 0..1200),
        legs in vec((select(vec![Engine::Sparse, Engine::Tiled, Engine::HashLife]), 0..40u64), 1..8),
    ) {
        let build = || with_rule(Universe::builder(), rule).engine(Engine::Sparse).build_from(cells.clone()).unwrap();
        let (mut expected, mut switched) = (build(), build());
        for (engine, generations) in legs {
            force(&mut switched, engine);
            switched.advance(generations).unwrap();
            expected.advance(generations).unwrap();
            prop_assert_eq!(switched.engine(), engine);
            prop_assert_eq!(switched.to_cell_set().unwrap(), expected.to_cell_set().unwrap());
        }
    }
}
