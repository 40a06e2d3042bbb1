//! Every engine against the set, cell for cell, through runs, edits, cancellations and scarce memory.

use std::ops::ControlFlow;

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Cell, Engine, ErrorKind, Universe};

use crate::{ENGINES, cells, on, pattern, seeded, soup};

/// Life, any other B/S rule, or a rule with letters, on any kind of grid.
fn rule() -> impl Strategy<Value = String> {
    let digits = |bits: u16| (0..9).filter(|i| bits >> i & 1 == 1).map(|i| i.to_string()).collect::<String>();
    let cells = prop_oneof![
        3 => Just("B3/S23".to_string()),
        2 => (0..512u16, 0..512u16).prop_map(move |(b, s)| format!("B{}/S{}", digits(b & !1), digits(s))),
        2 => select(vec!["B3/S2-i34q", "B2-a/S12", "B1e2n3-jr5k7c/S02ik4tz6-a8", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"])
            .prop_map(String::from),
    ];
    let grid = select(vec![
        "",
        "",
        "",
        ":T60,114",
        ":P113,70",
        ":T0,57",
        ":T58,0",
        ":P0,64",
        ":P61,0",
        ":T4000000000,90",
    ]);
    (cells, grid).prop_map(|(cells, grid)| cells + grid)
}

#[derive(Clone, Debug)]
enum Action {
    Advance(u64),
    Set(Cell, bool),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        (0..6u64).prop_map(Action::Advance),
        (0..36u64).prop_map(Action::Advance),
        ((-28..28i64, -28..28i64), any::<bool>()).prop_map(|(cell, alive)| Action::Set(cell, alive)),
    ]
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn engines_agree_through_runs_and_edits(
        rule in rule(),
        (width, height, seed) in (1..56i64, 1..56i64, any::<u64>()),
        actions in vec(action(), 1..14),
    ) {
        let mut universes = ENGINES.map(|engine| on(engine, &rule).build_from(soup(width, height, seed)).unwrap());
        for action in actions {
            for universe in &mut universes {
                match action {
                    Action::Advance(generations) => universe.advance(generations).unwrap(),
                    Action::Set(cell, alive) => universe.set(cell, alive).unwrap(),
                }
            }
            let expected = cells(&universes[1]);
            for universe in &universes {
                prop_assert_eq!(&cells(universe), &expected, "{}", universe.engine());
                prop_assert_eq!(universe.population(), expected.len() as u64);
                prop_assert_eq!(universe.bounds().unwrap(), expected.bounds());
            }
        }
    }

    /// Small soups settle, so that tiles sleep, are freed, and are woken again by the edits.
    #[test]
    fn engines_agree_with_cell_set_as_ash_is_disturbed(
        seed in any::<u64>(),
        (dx, dy) in (-60..60i64, -60..60i64),
        legs in vec((1..6u64, 1..40u64, any::<prop::sample::Index>()), 1..6),
    ) {
        let mut expected: sparselife::CellSet = soup(7, 7, seed).iter().map(|(x, y)| (x + dx, y + dy)).collect();
        let mut universes = [Engine::Tiled, Engine::HashLife].map(|engine| on(engine, "B3/S23").build_from(&expected).unwrap());
        for (at_a_time, times, victim) in legs {
            (0..at_a_time * times).for_each(|_| expected.step());
            let mut live: Vec<Cell> = expected.iter().collect();
            live.sort();
            let (x, y) = if live.is_empty() { (0, 0) } else { *victim.get(&live) };
            expected.insert((x + 1, y));
            for universe in &mut universes {
                (0..times).for_each(|_| universe.advance(at_a_time).unwrap());
                universe.set((x + 1, y), true).unwrap();
                prop_assert_eq!(&cells(universe), &expected, "{}", universe.engine());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// From the third call on, HashLife takes each length in one step, and meets what it remembers of the other.
    #[test]
    fn a_series_of_uneven_steps_gives_the_cells_of_the_set(
        rule in select(vec!["B3/S23", "B36/S23", "B3/S2-i34q", "B017/S1", "B3/S23:T41,37", "B3/S23:P700,900"]),
        (seed, lengths) in (any::<u64>(), [3..150u64, 3..20u64]),
        order in vec(0..2usize, 4..10),
        kibibytes in select(vec![200, 1 << 20]),
    ) {
        let mut set = on(Engine::Sparse, rule).build_from(soup(12, 12, seed)).unwrap();
        let mut tree = on(Engine::HashLife, rule).memory_limit(kibibytes << 10).build_from(cells(&set)).unwrap();
        for length in order.into_iter().map(|which| lengths[which]) {
            set.advance(length).unwrap();
            tree.advance(length).unwrap();
            prop_assert_eq!(cells(&tree), cells(&set));
        }
    }
}

/// The cells of `start` at the generation that `universe` reports, by the unhindered tiled engine.
fn assert_right_so_far(universe: &Universe, rule: &str, start: &sparselife::CellSet) {
    let mut expected = on(Engine::Tiled, rule).build_from(start).unwrap();
    expected.advance_to(&universe.generation()).unwrap();
    let mut roomy = Vec::new();
    universe.write(&mut roomy, sparselife::Format::Rle).unwrap();
    assert_eq!(cells(&Universe::read(roomy.as_slice()).unwrap()), cells(&expected), "{}", universe.engine());
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_run_that_is_cancelled_again_and_again_stays_right_and_ends(
        rule in select(vec!["B3/S23", "B3/S23:T400,300", "B36/S23:P300,300"]),
        (seed, patience) in (any::<u64>(), 2..6u32),
    ) {
        let start = soup(300, 300, seed);
        for (engine, end) in [(Engine::Auto, 20_000), (Engine::Tiled, 20_000), (Engine::HashLife, 1500), (Engine::Sparse, 40)] {
            let mut polls = 0;
            let monitor = move |_: &sparselife::Progress<'_>| {
                polls += 1;
                if polls % patience == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let mut universe = on(engine, rule).monitor(monitor).build_from(&start).unwrap();
            let mut stops = 0;
            while let Err(error) = universe.advance_to(&end.into()) {
                prop_assert_eq!(error.kind(), ErrorKind::Cancelled);
                stops += 1;
                prop_assert!(stops < 10_000, "{} makes no progress", engine);
                if stops < 3 {
                    assert_right_so_far(&universe, rule, &start);
                }
            }
            prop_assert!(stops > 0, "{} was never stopped", engine);
            prop_assert_eq!(universe.generation(), end);
            assert_right_so_far(&universe, rule, &start);
        }
    }

    #[test]
    fn scarce_memory_gives_the_right_cells_or_a_clear_stop(
        rule in select(vec!["B3/S23", "B2/S", "B3/S23:T90,70"]),
        (seed, kibibytes) in (any::<u64>(), 200..300usize),
    ) {
        let start = soup(24, 24, seed);
        for engine in ENGINES {
            let mut universe = on(engine, rule).memory_limit(kibibytes << 10).build_from(&start).unwrap();
            match universe.advance(700) {
                Ok(()) => prop_assert_eq!(universe.generation(), 700),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::MemoryLimit),
            }
            // Seeds grows until it fills any memory, and the set takes the most of it for a cell.
            let least = if engine == Engine::Sparse || rule == "B2/S" { 5 } else { 700 };
            prop_assert!(universe.generation() >= least, "{} stopped at {}", engine, universe.generation());
            prop_assert!(rule != "B2/S" || universe.generation() < 700, "{} ignored the limit", engine);
            assert_right_so_far(&universe, rule, &start);
        }
    }
}

#[test]
fn hashlife_collects_garbage_and_goes_on() {
    let mut universe =
        on(Engine::HashLife, "B3/S23").memory_limit(250_000).build_from(pattern("acorn")).unwrap();
    universe.advance(1 << 20).unwrap();
    assert_eq!(universe.population(), 633);
}

#[test]
fn the_number_of_threads_changes_no_cell() {
    let start = soup(2200, 2200, 5);
    let [one, two, all] = [1, 2, 0].map(|threads| {
        let mut universe =
            on(Engine::Tiled, "B3/S23:T2210,2300").threads(threads).build_from(&start).unwrap();
        universe.advance(60).unwrap();
        universe.to_grid::<bool>().unwrap()
    });
    assert!(one == two && one == all);
}
