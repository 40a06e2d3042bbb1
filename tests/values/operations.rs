//! Moving, turning, cropping, combining and comparing.

use proptest::{prelude::*, sample::select};
use sparselife::{CellSet, Combine, Engine, ErrorKind, Rect, Result, Symmetry, Universe};

use super::{ENGINES, area, board, cells, clouds, pattern, place, seeded, universe, wrapped};

fn outcome(result: Result<Universe>) -> Result<CellSet, ErrorKind> {
    result.map(|universe| cells(&universe)).map_err(|error| error.kind())
}

/// The cells, or the error that is due if one of them lies outside `area`.
fn within(area: Rect, cells: CellSet) -> Result<CellSet, ErrorKind> {
    if cells.iter().all(|cell| area.contains(cell)) { Ok(cells) } else { Err(ErrorKind::OutOfRange) }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn moving_and_turning_equal_the_set(start in clouds(), (dx, dy) in place()) {
        for engine in ENGINES {
            let universe = universe(engine, "Life", &start);
            let moved = start.translated(dx, dy).map_err(|error| error.kind());
            prop_assert_eq!(outcome(universe.translated(dx, dy)), moved, "{}", engine);
            for symmetry in Symmetry::ALL {
                let turned = start.transformed(symmetry).map_err(|error| error.kind());
                prop_assert_eq!(outcome(universe.transformed(symmetry)), turned, "{} {:?}", engine, symmetry);
            }
        }
    }

    #[test]
    fn cropping_and_clearing_split_the_cells(start in clouds(), area in area()) {
        let inside: CellSet = start.iter().filter(|&cell| area.contains(cell)).collect();
        for engine in ENGINES {
            let mut universe = universe(engine, "Life", &start);
            prop_assert_eq!(&cells(&universe.cropped(area).unwrap()), &inside, "{}", engine);
            universe.clear(area).unwrap();
            prop_assert_eq!(cells(&universe), &start - &inside, "{}", engine);
        }
    }

    #[test]
    fn combining_equals_the_set_between_any_two_engines(
        a in clouds(), b in clouds(), shared in clouds(), other_engine in select(&ENGINES[..]),
    ) {
        let (a, b) = (a | &shared, b | &shared);
        let second = universe(other_engine, "Life", &b);
        for engine in ENGINES {
            let mut first = universe(engine, "Life", &a);
            let expected =
                [(Combine::Or, &a | &b), (Combine::And, &a & &b), (Combine::Xor, &a ^ &b), (Combine::Minus, &a - &b)];
            for (how, expected) in expected {
                let combined = first.combined(&second, how).unwrap();
                prop_assert_eq!(cells(&combined), expected, "{} {:?}", engine, how);
                prop_assert!(engine == Engine::Auto || combined.engine() == engine);
            }
            first.paste(&b).unwrap();
            prop_assert_eq!(cells(&first), &a | &b, "{}", engine);
        }
    }

    #[test]
    fn one_moved_cell_makes_two_patterns_differ(start in clouds(), here in place(), there in place()) {
        let (a, b) = (&start | CellSet::from([here]), &start | CellSet::from([there]));
        for (engine, other_engine) in ENGINES.into_iter().flat_map(|engine| ENGINES.map(|other| (engine, other))) {
            let first = universe(engine, "Life", &a);
            prop_assert!(first.same_cells(&universe(other_engine, "HighLife", &a)).unwrap());
            prop_assert_eq!(first.same_cells(&universe(other_engine, "Life", &b)).unwrap(), a == b);
        }
    }

    #[test]
    fn cells_go_round_a_torus((size, start) in board(), (dx, dy) in place(), symmetry in select(&Symmetry::ALL[..])) {
        let wrap = |cells: &CellSet, dx: i64, dy: i64| -> CellSet {
            let sum = |a: i64, b: i64| i128::from(a) + i128::from(b);
            cells.iter().map(|(x, y)| wrapped((sum(x, dx), sum(y, dy)), size)).collect()
        };
        for engine in ENGINES {
            let torus = universe(engine, &format!("Life:T{},{}", size.0, size.1), &start);
            prop_assert_eq!(cells(&torus.translated(dx, dy).unwrap()), wrap(&start, dx, dy), "{}", engine);
            let turned = start.transformed(symmetry).unwrap();
            let keeps_the_torus = size.0 == size.1 || symmetry.apply((1, 0)).unwrap().1 == 0;
            let area = torus.rule().area().unwrap();
            let expected = if keeps_the_torus { Ok(wrap(&turned, 0, 0)) } else { within(area, turned) };
            prop_assert_eq!(outcome(torus.transformed(symmetry)), expected, "{}", engine);
        }
    }

    #[test]
    fn no_cell_leaves_a_board_with_dead_edges((size, start) in board(), dx in -2..=2i64, dy in -2..=2i64) {
        for engine in ENGINES {
            let mut board = universe(engine, &format!("Life:P{},{}", size.0, size.1), &start);
            let expected = within(board.rule().area().unwrap(), start.translated(dx, dy).unwrap());
            prop_assert_eq!(&outcome(board.translated(dx, dy)), &expected);
            prop_assert_eq!(board.paste(&start.translated(dx, dy).unwrap()).is_ok(), expected.is_ok());
            prop_assert_eq!(cells(&board), &start | expected.unwrap_or_default());
        }
    }
}

#[test]
fn all_but_the_cells_carries_over() -> Result<()> {
    for engine in ENGINES {
        let mut start = universe(engine, "HighLife:T50,50", &pattern("glider"));
        start.advance(7)?;
        start.set_name("Name");
        start.set_comments(["Comment"]);
        for derived in [
            start.translated(30, 1)?,
            start.transformed(Symmetry::Rotate180)?,
            start.reoriented(Symmetry::FlipDiagonal)?,
            start.cropped(Rect::new((0, 0), (2, 2)))?,
            start.combined(&universe(Engine::HashLife, "Life:T50,50", &pattern("block")), Combine::Xor)?,
        ] {
            assert_eq!((derived.rule(), derived.generation()), (start.rule(), 7.into()));
            assert_eq!((derived.name(), derived.comments()), (Some("Name"), start.comments()));
        }
    }
    Ok(())
}

#[test]
fn different_grids_are_not_combined() {
    let block = |rule| universe(Engine::Auto, rule, &pattern("block"));
    for other in ["Life", "Life:P9,9", "Life:T9,10"] {
        let error = block("Life:T9,9").combined(&block(other), Combine::Or).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.to_string().contains("different grids: B3/S23:T9,9 and"), "{error}");
    }
}
