//! Bounded boards that repeat, whose periods are skipped.

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Cell, CellSet, Engine, ErrorKind, Universe};

use crate::{ENGINES, GLIDER, cells, count, on, pattern, seeded};

/// A lightweight spaceship, which goes two cells west every four generations.
const LWSS: [Cell; 9] = [(1, 0), (4, 0), (0, 1), (0, 2), (4, 2), (0, 3), (1, 3), (2, 3), (3, 3)];

/// `cells` moved by `shift` on a torus.
fn round_the_torus(cells: &CellSet, shift: Cell, (width, height): Cell) -> CellSet {
    let wrap = |value: i64, side: i64| (value + side / 2).rem_euclid(side) - side / 2;
    cells.iter().map(|(x, y)| (wrap(x + shift.0, width), wrap(y + shift.1, height))).collect()
}

#[test]
fn a_periodic_bounded_board_reaches_any_generation() {
    for engine in ENGINES {
        // A glider goes round a 20×14 torus in 560 generations.
        let mut far = on(engine, "B3/S23:T20,14").build_from(GLIDER).unwrap();
        let mut near = far.clone();
        far.advance(1_000_000_000_001).unwrap();
        (0..1_000_000_000_001u64 % 560).for_each(|_| near.step().unwrap());
        assert_eq!((far.generation(), cells(&far)), (1_000_000_000_001.into(), cells(&near)), "{engine}");

        // A pulsar has period 3, which keeps tiles awake.
        let pulsar: CellSet = pattern("pulsar").iter().map(|(x, y)| (x - 6, y - 6)).collect();
        let mut far = on(engine, "B3/S23:P17,17").build_from(&pulsar).unwrap();
        far.advance_to(&count("3e50")).unwrap();
        assert_eq!(cells(&far), pulsar, "{engine}");
    }
}

#[test]
fn a_glider_crosses_the_seams_of_a_huge_torus() {
    let mut universe = on(Engine::Auto, "B3/S23:T2000000000,2000000000").build_from(GLIDER).unwrap();
    universe.advance(3 * 8_000_000_000).unwrap();
    assert_eq!(cells(&universe), CellSet::from(GLIDER));
}

/// These boards first come back as they were after 4×10^12 generations.
#[test]
fn ships_on_a_torus_are_skipped_long_before_they_come_back() {
    let fleet: CellSet = (0..40).flat_map(|i| GLIDER.map(|(x, y)| (x + 9 * i, y + i * i % 31))).collect();
    for (engine, ships) in
        ENGINES.into_iter().flat_map(|engine| [(engine, GLIDER.into()), (engine, fleet.clone())])
    {
        let mut universe = on(engine, "B3/S23:T1000001,1000003").build_from(&ships).unwrap();
        universe.advance(4 * 10u64.pow(17)).unwrap();
        let far = 10i64.pow(17);
        assert_eq!(cells(&universe), round_the_torus(&ships, (far, far), (1_000_001, 1_000_003)), "{engine}");
    }
}

#[test]
fn a_ship_on_a_narrow_tube_is_skipped_as_far_as_coordinates_go() {
    let ship = CellSet::from(LWSS.map(|(x, y)| (x, y - 2)));
    for (engine, rule) in
        ENGINES.into_iter().flat_map(|engine| [(engine, "B3/S23:T0,9"), (engine, "B3/S23:P0,9")])
    {
        let mut universe = on(engine, rule).build_from(&ship).unwrap();
        universe.advance(4_000_000_000_000).unwrap();
        assert_eq!(cells(&universe), ship.translated(-2_000_000_000_000, 0).unwrap(), "{engine} {rule}");

        assert_eq!(universe.advance_to(&count("1e30")).unwrap_err().kind(), ErrorKind::OutOfRange);
        // At half a cell a generation, the ship reaches -2^63 at about generation 2^64.
        let end = universe.generation();
        assert!(
            end.plus(&1000.into()) > count("2^64") && end < count("2^64").plus(&1000.into()),
            "{engine} {rule}"
        );
        assert!([9, 12].iter().any(|&cells| universe.population() == cells), "{engine} {rule}");
    }
}

#[test]
fn an_edit_ends_a_known_cycle() {
    let mut universe = on(Engine::Auto, "B3/S23:T40,30").build_from(GLIDER).unwrap();
    universe.advance(480_000_000).unwrap();
    [(-9, -9), (-9, -8), (-8, -9), (-8, -8)].into_iter().for_each(|cell| universe.set(cell, true).unwrap());
    let expected = in_short_calls(universe.clone(), 100_000);
    universe.advance(100_000).unwrap();
    assert!(cells(&universe) == expected && expected.len() != 9);
}

/// Calls this short look for no cycle.
fn in_short_calls(mut universe: Universe, generations: u64) -> CellSet {
    (0..generations / 100).for_each(|_| universe.advance(100).unwrap());
    universe.advance(generations % 100).unwrap();
    cells(&universe)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn skipping_changes_no_cell_on_any_grid(
        grid in select(vec!["T31,37", "T0,13", "P0,15", "T33+5,29", "T29,33-7", "K30*,23", "K31,24*+1", "C27,23", "S25", "P40,33"]),
        ships in vec((-8..4i64, -4..1i64, any::<bool>()), 1..3),
        calls in vec(1..30_000u64, 1..5),
        engine in select(vec![Engine::Auto, Engine::Tiled, Engine::HashLife]),
    ) {
        let ship = |&(left, top, is_glider): &(i64, i64, bool)| {
            (if is_glider { GLIDER.as_slice() } else { &LWSS }).iter().map(move |(x, y)| (left + x, top + y))
        };
        let build = |engine| on(engine, &format!("B3/S23:{grid}")).build_from(ships.iter().flat_map(ship)).unwrap();
        let mut universe = build(engine);
        calls.iter().for_each(|&generations| universe.advance(generations).unwrap());
        prop_assert_eq!(cells(&universe), in_short_calls(build(Engine::Tiled), calls.iter().sum()));
    }
}
