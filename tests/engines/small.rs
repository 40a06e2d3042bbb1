//! Small patterns, which lie in one bitmap until they outgrow it, held to the set.

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Cell, CellSet, Engine, ErrorKind, Rect, Universe};

use crate::{GLIDER, cells, on, pattern, seeded, soup};

#[derive(Clone, Debug)]
enum Action {
    Steps(u64),
    Advance(u64),
    Toggle(Cell),
    Glider(Cell),
    Clear(Cell, u64),
    Clone,
}

fn action() -> impl Strategy<Value = Action> {
    let place = || prop_oneof![(-12..12i64, -12..12i64), (-90..90i64, -90..90i64)];
    prop_oneof![
        (1..20u64).prop_map(Action::Steps),
        (0..70u64).prop_map(Action::Advance),
        place().prop_map(Action::Toggle),
        place().prop_map(Action::Glider),
        (place(), 1..30u64).prop_map(|(corner, side)| Action::Clear(corner, side)),
        Just(Action::Clone),
    ]
}

/// A few blobs of cells: near enough to meet, side by side past 64 columns, or far apart.
fn blobs() -> impl Strategy<Value = Vec<Cell>> {
    let corner = prop_oneof![4 => (-40..40i64, -25..25i64), 1 => (-3000..3000i64, -3000..3000i64)];
    vec((corner, vec((0..9i64, 0..7i64), 0..30)), 0..6).prop_map(|blobs| {
        let placed = |((left, top), cells): (Cell, Vec<Cell>)| {
            cells.into_iter().map(move |(x, y)| (left + x, top + y))
        };
        blobs.into_iter().flat_map(placed).collect()
    })
}

fn assert_same(found: &Universe, expected: &Universe) {
    let wanted = cells(expected);
    assert_eq!((cells(found), found.generation()), (wanted.clone(), expected.generation()));
    assert_eq!((found.population(), found.bounds().unwrap()), (expected.population(), wanted.bounds()));
    assert!(wanted.iter().all(|cell| found.get(cell)));
    assert_eq!(found.to_vec().unwrap(), expected.to_vec().unwrap());
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_small_pattern_is_the_set_through_growth_drift_and_edits(
        start in blobs(),
        (x, y) in select(vec![(0, 0), (-1 << 40, 1 << 33), (i64::MAX - 9000, i64::MIN + 9000)]),
        actions in vec(action(), 1..10),
    ) {
        let mut set: CellSet = start.iter().map(|cell| (x + cell.0, y + cell.1)).collect();
        let mut universe = Universe::from(&set);
        for action in actions {
            match action {
                Action::Steps(count) => for _ in 0..count {
                    set.step();
                    universe.step().unwrap();
                    prop_assert_eq!(&cells(&universe), &set);
                },
                Action::Advance(count) => {
                    (0..count).for_each(|_| set.step());
                    universe.advance(count).unwrap();
                }
                Action::Toggle((dx, dy)) => universe.set((x + dx, y + dy), set.toggle((x + dx, y + dy))).unwrap(),
                Action::Glider((dx, dy)) => {
                    let glider = CellSet::from(GLIDER).translated(x + dx, y + dy).unwrap();
                    universe.paste(&glider).unwrap();
                    set |= glider;
                }
                Action::Clear((dx, dy), side) => {
                    let area = Rect::from_size((x + dx, y + dy), side, side).unwrap();
                    universe.clear(area).unwrap();
                    set.retain(|cell| !area.contains(cell));
                }
                Action::Clone => universe = universe.clone(),
            }
            prop_assert_eq!(&cells(&universe), &set);
            prop_assert_eq!((universe.population(), universe.bounds().unwrap()), ((set.len() as u64).into(), set.bounds()));
        }
    }

    #[test]
    fn every_family_of_rules_and_grids_gives_the_cells_of_the_set(
        rule in select(vec![
            "B36/S23", "B1/S", "B2/S", "B2-a/S12", "B2ce3-a5y/S01e4tw6n8", "B2/S34H", "B13/S01V", "W110",
            "B03/S23", "B017/S1", "B0123478/S34678", "B3/S23:P7000,7000", "B2/S:T6100,6100",
        ]),
        start in blobs(),
        calls in vec(prop_oneof![1..4u64, 1..12u64], 1..6),
    ) {
        let [mut small, mut set] = [Engine::Auto, Engine::Sparse].map(|engine| on(engine, rule).build_from(start.clone()).unwrap());
        for (call, generations) in (0..).zip(calls) {
            for universe in [&mut small, &mut set] {
                universe.advance(generations).unwrap();
                if call == 2 {
                    universe.set((3, 3), true).unwrap();
                    universe.set_generation(&1001.into()).unwrap();
                }
            }
            assert_same(&small, &set);
        }
    }
}

/// These grow past one slot's width, and send gliders through the columns where slots overlap.
#[test]
fn collisions_that_spread_give_the_cells_of_the_tiles() {
    for seed in 0..400 {
        let start = soup(12, 12, seed) | soup(12, 12, seed + 1000).translated(30, seed as i64 % 40).unwrap();
        let [mut small, mut tiles] =
            [Engine::Auto, Engine::Tiled].map(|engine| on(engine, "B3/S23").build_from(&start).unwrap());
        (0..300).for_each(|_| small.step().unwrap());
        tiles.advance(300).unwrap();
        assert_eq!(cells(&small), cells(&tiles), "seed {seed}");
    }
}

#[test]
fn a_glider_flies_from_the_bitmap_into_every_kind_of_edge() {
    for grid in ["P60,60", "T60,60", "K60*,60", "C60,60", "S60", "T0,60"] {
        let rule = format!("B3/S23:{grid}");
        let [mut small, mut set] =
            [Engine::Auto, Engine::Sparse].map(|engine| on(engine, &rule).build_from(GLIDER).unwrap());
        for _ in 0..160 {
            small.step().unwrap();
            set.step().unwrap();
            assert_same(&small, &set);
        }
    }
}

#[test]
fn a_glider_flies_from_the_bitmap_past_the_end_of_i64() {
    for (symmetry, corner) in [
        (sparselife::Symmetry::Identity, i64::MAX - 2200),
        (sparselife::Symmetry::Rotate180, i64::MIN + 2200),
    ] {
        let glider = CellSet::from(GLIDER).transformed(symmetry).unwrap();
        let mut set = glider.translated(corner, corner).unwrap();
        let mut universe = Universe::from(&set);
        for _ in 0..4 * 2190 {
            universe.step().unwrap();
            set.step();
        }
        assert_eq!(cells(&universe), set);
        universe.advance(400).unwrap();
        assert_eq!(
            (universe.population(), universe.bounds().unwrap_err().kind()),
            (5.into(), ErrorKind::OutOfRange)
        );
    }
}

#[test]
fn cells_at_opposite_ends_of_i64_do_not_meet() {
    let far = i64::MAX - 5000;
    let blinkers = [(-far, -far), (far, -far), (-far, far), (far, far)]
        .map(|(x, y)| pattern("blinker").translated(x, y).unwrap());
    let mut set: CellSet = blinkers.iter().flatten().collect();
    let mut universe = Universe::from(&set);
    assert!(blinkers.iter().all(|blinker| universe.has_object(blinker)));
    (0..9).for_each(|_| set.step());
    universe.advance(9).unwrap();
    assert_eq!(cells(&universe), set);
}

#[test]
fn scattered_edits_that_tiles_cannot_hold_go_to_a_set() {
    let mut universe = Universe::builder().memory_limit(2 << 20).build_from(GLIDER).unwrap();
    let specks: CellSet = (1..=20_000).map(|i| (1000 * i, -1000 * i)).collect();
    specks.iter().for_each(|cell| universe.set(cell, true).unwrap());
    assert_eq!((universe.engine(), cells(&universe)), (Engine::Sparse, specks | CellSet::from(GLIDER)));
}

#[test]
fn a_monitor_sees_and_stops_a_loop_of_small_steps() {
    let (sender, memory) = std::sync::mpsc::channel();
    let mut universe = Universe::from(pattern("pulsar"));
    universe.set_monitor(move |progress| {
        sender.send(progress.memory()).unwrap();
        std::ops::ControlFlow::Break(())
    });
    let error = (0..1_000_000).try_for_each(|_| universe.step()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
    assert!(size_of::<Universe>() + memory.recv().unwrap() <= 1024, "{}", size_of::<Universe>());
}
