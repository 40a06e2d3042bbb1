//! Linear growth, and what only looks like it. The shapes are from the Life Lexicon (Stephen Silver and others).

use base64::prelude::*;
use proptest::prelude::*;
use sparselife::{Analysis, CellSet, PatternKind, Symmetry, Trend, Universe};

use crate::{BLOCK, GLIDER, GOSPER_GUN, LWSS, at, listed, oracle, seeded, universe};

/// It flies up at c/2, and settles into period 140 after thousands of generations.
const PUFFER_TRAIN: &str = "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!";
/// It flies left, and leaves blinkers in the rows 6 to 8.
pub const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";
/// It flies right, and its gliders go ahead of it and up.
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$\
                          11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";
const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";
const TUBSTRETCHER: &str = "7b3o$7bo$8bo$10b2o$11bo2$8b2o3bo$3o5b2o2bobo$o6bobo3bo$bo4b2o$3b4obo$4b2o!";
const TUMBLER: &str = "xp14_j9d0d9j";
const SPACEFILLER: &str = "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo4bobo3b2o$4o5bobo\
                           4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$7bobobobobobo5b4o$bo2b2obo2bo2bo2b\
                           2obob2o3bo$o5b2o3bobobo3b2o5bo$o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bob2o\
                           2bo$13bo5b2o5bo$b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5bobo2\
                           bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!";

/// The verdict on `cells`. If it is linear growth, it has been confirmed by brute force.
fn confirmed(board: Universe, limit: u64) -> Analysis {
    let analysis = board.analyze_within(limit).unwrap();
    if analysis.kind() == PatternKind::LinearGrowth {
        oracle::confirm_growth(board, &analysis);
    }
    analysis
}

fn growth(cells: CellSet) -> Analysis {
    let analysis = confirmed(cells.into(), 30_000);
    assert_eq!(analysis.kind(), PatternKind::LinearGrowth);
    analysis
}

fn fronts(analysis: &Analysis) -> Vec<((i64, i64), u64)> {
    analysis.fronts().iter().map(|front| (front.displacement(), front.period())).collect()
}

#[test]
fn a_puffer_is_the_same_in_every_orientation() {
    for symmetry in Symmetry::ALL {
        let analysis = growth(at(BLINKER_PUFFER, 5, -9).transformed(symmetry).unwrap());
        assert_eq!((analysis.period(), analysis.growth()), (Some(8), Some(3)));
        assert_eq!(fronts(&analysis), [(symmetry.apply((-4, 0)).unwrap(), 8)]);
        assert_eq!((listed(analysis.leaves()), listed(analysis.emits())), ("xp2_7:1".into(), "".into()));
    }
}

#[test]
fn a_rake_emits_and_a_switch_engine_leaves() {
    let rake = growth(at(SPACE_RAKE, 0, 0));
    assert_eq!((rake.growth(), fronts(&rake)), (Some(5), vec![((10, 0), 20)]));
    assert_eq!((listed(rake.leaves()), listed(rake.emits())), ("".into(), "xq4_153:1".into()));

    let engine = growth(at(SWITCH_ENGINE, 0, 0));
    assert_eq!(engine.to_string(), "linear growth, period 288, gains 32 cells a period, c/12 diagonal");
    assert_eq!(listed(engine.leaves()), "xs4_33:8");
}

#[test]
fn dirty_debris_is_counted_object_by_object() {
    let train = growth(at(PUFFER_TRAIN, 0, 0));
    assert_eq!((train.period(), train.growth()), (Some(140), Some(440)));
    let cells = |(code, count): (&str, u64)| count * code.parse::<CellSet>().unwrap().len() as u64;
    assert_eq!(
        train.leaves().unwrap().iter().chain(train.emits().unwrap().iter()).map(cells).sum::<u64>(),
        440
    );
}

#[test]
fn a_wick_is_no_census_of_objects() {
    let analysis = growth(at(TUBSTRETCHER, 0, 0));
    assert_eq!((analysis.growth(), fronts(&analysis)), (Some(2), vec![((-1, -1), 4)]));
    assert_eq!((analysis.leaves(), analysis.emits()), (None, None));
}

#[test]
fn several_fronts_and_a_gun_share_one_period() {
    let analysis = growth(at(BLINKER_PUFFER, -100, 0) | at(SPACE_RAKE, 100, -300) | at(GOSPER_GUN, 0, 60));
    assert_eq!((analysis.period(), analysis.growth()), (Some(120), Some(15 * 3 + 6 * 5 + 4 * 5)));
    assert_eq!(fronts(&analysis), [((-4, 0), 8), ((10, 0), 20)]);
    assert_eq!(
        (listed(analysis.leaves()), listed(analysis.emits())),
        ("xp2_7:15".into(), "xq4_153:10".into())
    );
}

/// Tubstretchers side by side, far from the origin and flying away from it.
fn wicks(count: i64) -> CellSet {
    (0..count).flat_map(|n| at(TUBSTRETCHER, 60 * n - 20_000, -60 * n - 20_000)).collect()
}

#[test]
fn no_number_of_wicks_is_a_census_of_objects() {
    for cells in [wicks(10) | at(GOSPER_GUN, 0, 0), wicks(130)] {
        assert_eq!(Universe::from(cells).analyze().unwrap().leaves(), None);
    }
}

#[test]
fn an_unbroken_line_is_no_stream_of_ships() {
    // A diagonal pair stays, and all else moves to the right, so any piece of a row is a spaceship.
    let lives = |cells: u16| {
        let [north_west, west, centre, south, south_east] = [8, 5, 4, 1, 0].map(|bit| cells >> bit & 1 == 1);
        west && !south || centre && (north_west || south_east)
    };
    let byte = |n: u16| (0..8).fold(0, |bits, bit| 2 * bits + u8::from(lives(8 * n + bit)));
    let rule = &format!("MAP{}", BASE64_STANDARD_NO_PAD.encode((0..64).map(byte).collect::<Vec<_>>()));
    let analysis = confirmed(universe(rule, &at("o$bo!", 0, 0)), 2000);
    assert_eq!(
        (analysis.kind(), analysis.emits(), analysis.fronts().len()),
        (PatternKind::LinearGrowth, None, 1)
    );
}

#[test]
fn oscillators_beside_a_gun_and_ships_beside_a_front_keep_their_own_time() {
    let analysis = growth(at(BLINKER_PUFFER, -300, 100) | at(GOSPER_GUN, 100, 100) | at(TUMBLER, 0, 0));
    assert_eq!(analysis.period(), Some(120));
    // Here the wick lies along the gliders' line, and a part of their shift fits it too.
    let with_a_wick = at(BLINKER_PUFFER, -300, 100) | at(GOSPER_GUN, 100, 100) | at(TUMBLER, 0, 0) | wicks(1);
    assert_eq!(with_a_wick.analyze().unwrap().period(), Some(120));
    let schick_engines =
        Symmetry::ALL.map(|turn| at("xq12_fh1i0i1hfzw8sms8zxfjf", 0, 0).transformed(turn).unwrap());
    let escort = schick_engines.iter().find(|ship| ship.analyze().unwrap().displacement() == Some((-6, 0)));
    let analysis = growth(at(BLINKER_PUFFER, 0, 200) | escort.unwrap());
    assert_eq!((analysis.period(), fronts(&analysis)), (Some(8), vec![((-4, 0), 8)]));
}

/// A machine, a place from which it meets no other, its period, its growth, and what it leaves or emits.
type Machine = (&'static str, (i64, i64), u64, u64, (&'static str, u64));

const MACHINES: [Machine; 3] = [
    (BLINKER_PUFFER, (-1000, 300), 8, 3, ("xp2_7", 1)),
    (SPACE_RAKE, (3000, -3000), 20, 5, ("xq4_153", 1)),
    (GOSPER_GUN, (1000, 1000), 30, 5, ("xq4_153", 1)),
];

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn machines_that_travel_apart_have_the_sum_of_their_verdicts(
        machines in prop::sample::subsequence(MACHINES.to_vec(), 2..=3),
        oscillators in prop::sample::subsequence(vec![TUMBLER, "xp15_4r4z4r4", "xp3_695qc8zx33", "3o!"], 0..=2),
        wick_count in prop::sample::select(vec![0, 0, 1, 6]),
        symmetry in prop::sample::select(Symmetry::ALL.to_vec()),
    ) {
        let mut cells = wicks(wick_count);
        cells.extend(machines.iter().flat_map(|&(rle, (x, y), ..)| at(rle, x, y)));
        cells.extend((0..).zip(oscillators).flat_map(|(n, oscillator)| at(oscillator, 40 * n, 0)));
        let board = Universe::from(cells.transformed(symmetry).unwrap());
        let analysis = board.analyze().unwrap();

        let period = (4..).step_by(4).find(|period| machines.iter().all(|machine| period % machine.2 == 0)).unwrap();
        let growth = machines.iter().map(|machine| machine.3 * period / machine.2).sum::<u64>() + wick_count as u64 * period / 2;
        prop_assert_eq!((analysis.period(), analysis.growth()), (Some(period), Some(growth)));
        prop_assert_eq!(analysis.leaves().is_some(), wick_count == 0);
        if let (Some(leaves), Some(emits)) = (analysis.leaves(), analysis.emits()) {
            for apgcode in ["xp2_7", "xq4_153"] {
                let makers = machines.iter().filter(|machine| machine.4.0 == apgcode);
                let expected: u64 = makers.map(|machine| machine.4.1 * period / machine.2).sum();
                prop_assert_eq!(leaves.count(apgcode) + emits.count(apgcode), expected);
            }
            oracle::confirm_growth(board, &analysis);
        }
    }
}

#[test]
fn a_puffer_grows_along_a_tube() {
    let analysis = confirmed(universe("B3/S23:T0,60", &at(BLINKER_PUFFER, 0, 0)), 2000);
    assert_eq!((analysis.growth(), analysis.period(), analysis.leaves()), (Some(3), Some(8), None));
}

#[test]
fn a_distant_block_hinders_a_puffer_only_if_it_lies_in_the_way() {
    let mut kinds = Vec::new();
    for row in (-12..30).step_by(3) {
        let cells = at(BLINKER_PUFFER, 0, 0) | at(BLOCK, -100_000, row);
        let kind = Universe::from(cells.clone()).analyze_within(400).unwrap().kind();
        // The same block, but near enough to be passed, shows whether it is hit.
        let after = |cells: CellSet| {
            let mut board = Universe::from(cells);
            board.advance(400).unwrap();
            board.to_cell_set().unwrap()
        };
        let near = at(BLOCK, -100, row);
        let is_missed =
            after(at(BLINKER_PUFFER, 0, 0) | near.clone()) == after(at(BLINKER_PUFFER, 0, 0)) | near;
        assert!(is_missed || kind == PatternKind::Undecided, "row {row}");
        kinds.push((kind, is_missed));
    }
    assert!(
        kinds.iter().filter(|&&outcome| outcome == (PatternKind::LinearGrowth, true)).count() >= 4,
        "{kinds:?}"
    );
    assert!(kinds.iter().filter(|outcome| !outcome.1).count() >= 6, "{kinds:?}");
}

#[test]
fn two_rakes_whose_streams_will_cross_are_not_proven() {
    let mirrored = at(SPACE_RAKE, 0, 0).transformed(Symmetry::FlipTopBottom).unwrap();
    let kind = |dy| {
        Universe::from(at(SPACE_RAKE, 0, 0) | mirrored.translated(0, dy).unwrap())
            .analyze_within(2000)
            .unwrap()
            .kind()
    };
    assert_eq!([kind(-100_000), kind(100_000)], [PatternKind::Undecided, PatternKind::LinearGrowth]);
}

#[test]
fn what_will_catch_up_with_a_trail_or_a_front_prevents_a_proof() {
    let kind =
        |other: CellSet| Universe::from(at(TUBSTRETCHER, 0, 0) | other).analyze_within(1000).unwrap().kind();
    // The front goes up and left at c/4, and the ship left at c/2: it meets the wick, or the front just misses it.
    assert_eq!(kind(at(LWSS, 50_000, -20_000)), PatternKind::Undecided);
    assert_eq!(kind(at(LWSS, 50_000, -51_000)), PatternKind::LinearGrowth);
    assert_eq!(kind(at(GLIDER, 50_000, 50_000)), PatternKind::LinearGrowth);
}

#[test]
fn a_fuse_that_burns_faster_than_it_is_laid_is_followed_to_its_end() {
    // Many lightings of a long row of blinkers make it burn at 2c/3, which is faster than the puffer.
    let mut laid = Universe::from(at(BLINKER_PUFFER, 0, 0));
    laid.advance(800).unwrap();
    let laid = laid.to_cell_set().unwrap();
    let end = laid.iter().max().unwrap();
    let mut caught = 0;
    for (dx, dy) in (1..=3).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))) {
        let board = Universe::from(&laid | &at("2o$o!", end.0 + dx, end.1 + dy));
        let population = |generations| {
            let mut later = board.clone();
            later.advance(generations).unwrap();
            later.population()
        };
        let is_burning = population(1000) < population(200);
        let early = confirmed(board.clone(), 1000);
        assert!(!is_burning || early.kind() == PatternKind::Undecided);
        caught += u32::from(is_burning);
    }
    assert!(caught > 0);
}

#[test]
fn what_is_not_proven_has_a_trend() {
    let trend = |cells: CellSet, limit| Universe::from(cells).analyze_within(limit).unwrap().trend();
    assert_eq!(trend(at(SPACEFILLER, 0, 0), 1000), Some(Trend::Quadratic));
    assert_eq!(trend(at(BLINKER_PUFFER, 0, 0) | at(BLOCK, -100_000, 8), 2000), Some(Trend::Linear));
    assert_eq!(trend(at(GLIDER, 0, 0) | at(BLOCK, 1 << 61, 1 << 61), 2000), Some(Trend::Bounded));
    assert_eq!(trend(at(BLINKER_PUFFER, 0, 0), 2000), None);
    let strip = Universe::read(&b"x = 5, y = 4, rule = B3/S23:T0,6\nb4o$bob2o$4o$5o!"[..]).unwrap();
    assert_eq!(strip.analyze_within(200).unwrap().trend(), Some(Trend::Other));
}

#[test]
fn a_spacefiller_is_given_up_at_the_default_limit() {
    let analysis = Universe::from(at(SPACEFILLER, 0, 0)).analyze().unwrap();
    assert_eq!((analysis.kind(), analysis.trend()), (PatternKind::Undecided, Some(Trend::Quadratic)));
    assert_eq!(analysis.generations(), Analysis::DEFAULT_LIMIT);
}

#[test]
fn a_pattern_that_comes_to_lay_oscillators_in_step_is_not_taken_for_a_replicator() {
    // Each seed grows both ways at the speed of light, and its population swings by a quarter. The growth is even only
    // after the inner fronts have met.
    let rle = "x = 3010, y = 4, rule = B3457/S01235:T0,4\n2bo3004bo$3bo3004bo$obo3002bobo$b3o3002b3o!";
    assert_eq!(rle.parse::<Universe>().unwrap().analyze().unwrap().kind(), PatternKind::LinearGrowth);
}
