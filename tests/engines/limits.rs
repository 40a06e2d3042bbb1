//! The ends of coordinates, of time and of memory.

use std::ops::ControlFlow;

use sparselife::{CellSet, Engine, ErrorKind, Rect, Universe};

use crate::{ENGINES, GLIDER, cells, count, on, pattern, soup};

#[test]
fn a_glider_flies_past_i64_and_only_its_coordinates_are_lost() {
    let mut glider = Universe::from(CellSet::from(GLIDER));
    glider.advance_to(&count("2^100")).unwrap();
    assert_eq!((glider.generation(), glider.population()), (count("2^100"), 5.into()));
    assert_eq!(glider.bounds().unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(glider.to_cell_set().unwrap_err().kind(), ErrorKind::OutOfRange);
    glider.set((7, 7), true).unwrap();
    assert!(glider.get((7, 7)) && glider.population() == 6);
}

#[test]
fn the_largest_generation_fits_the_stack_of_a_thread() {
    let mut glider = Universe::from(CellSet::from(GLIDER));
    let largest = count(&"9".repeat(600));
    glider.advance_to(&largest).unwrap();
    assert_eq!(glider.population(), 5);
    assert_eq!(glider.advance(1).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn every_engine_holds_the_corners_of_i64() {
    let corners = CellSet::from([
        (i64::MIN, i64::MIN),
        (i64::MAX, i64::MIN),
        (i64::MIN, i64::MAX),
        (i64::MAX, i64::MAX),
    ]);
    for engine in ENGINES {
        let universe = on(engine, "B3/S23").build_from(&corners).unwrap();
        assert_eq!(
            (cells(&universe), universe.bounds().unwrap()),
            (corners.clone(), corners.bounds()),
            "{engine}"
        );
        assert!(corners.iter().all(|cell| universe.get(cell)), "{engine}");
    }
}

#[test]
fn nothing_wraps_at_the_end_of_i64() {
    let start = i64::MAX - 500;
    for engine in ENGINES {
        let mut glider = on(engine, "B3/S23").build_from(GLIDER.map(|(x, y)| (x + start, y))).unwrap();
        let result = glider.advance(4000);
        assert_eq!(glider.population(), 5);
        if matches!(engine, Engine::Sparse | Engine::Tiled) {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::OutOfRange);
            let moved = glider.generation().to_u64().unwrap() as i64 / 4;
            assert!((glider.bounds().unwrap().unwrap().left() - start - moved).abs() <= 1);
        } else {
            assert!(result.is_ok() && glider.bounds().is_err());
        }
    }
}

#[test]
fn time_does_not_run_backwards() {
    let mut universe = Universe::new();
    universe.advance(5).unwrap();
    assert_eq!(universe.advance_to(&4.into()).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_huge_pattern_is_refused_as_a_set_but_answers_for_its_parts() {
    let mut gun = Universe::from(pattern("gosper-gun"));
    gun.advance(30 << 50).unwrap();
    assert_eq!(gun.to_cell_set().unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(gun.cells_in(gun.bounds().unwrap().unwrap()).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(gun.cells_in(pattern("gosper-gun").bounds().unwrap()).unwrap(), pattern("gosper-gun"));
    assert!(gun.cells_in(Rect::new((1 << 40, 0), (1 << 50, 1 << 30))).unwrap().is_empty());
}

#[test]
fn stopping_one_huge_step_leaves_real_progress() {
    let mut polls = 0;
    let monitor = move |_: &sparselife::Progress<'_>| {
        polls += 1;
        if polls < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut universe = on(Engine::HashLife, "B3/S23").monitor(monitor).build_from(soup(600, 600, 4)).unwrap();
    assert_eq!(universe.advance(1 << 60).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(universe.generation() > 100);
}

#[test]
fn a_regular_pattern_that_outgrows_tiles_moves_to_a_tree() {
    let blinkers = || (0..30_000).map(|i| (i / 3 % 100 * 256 + i % 3, i / 300 * 256));
    let limited = |engine| on(engine, "B3/S23").memory_limit(1 << 20).build_from(blinkers());
    assert_eq!(limited(Engine::Tiled).unwrap_err().kind(), ErrorKind::MemoryLimit);
    let mut universe = limited(Engine::Auto).unwrap();
    universe.advance(1001).unwrap();
    assert!(universe.population() == 30_000 && universe.get((257, 257)));
}

#[test]
fn a_tube_stops_with_the_right_cells_at_the_end_of_i64() {
    for (engine, rule) in
        ENGINES.into_iter().flat_map(|engine| [(engine, "B3/S23:T0,8"), (engine, "B1/S:P0,8")])
    {
        for room in [2, 3, 20, 300] {
            let at = |left: i64| on(engine, rule).build_from(GLIDER.map(|(x, y)| (left + x, y - 4))).unwrap();
            let (mut far, mut near) = (at(i64::MAX - room), at(0));
            assert_eq!(far.advance(2000).unwrap_err().kind(), ErrorKind::OutOfRange, "{engine} {rule}");
            near.advance_to(&far.generation()).unwrap();
            assert_eq!(far.population(), near.population(), "{engine} {rule} {room}");
        }
    }
}

#[test]
fn emptied_tiles_are_reclaimed_before_memory_runs_out() {
    let mut universe = on(Engine::Tiled, "B3/S23").memory_limit(100_000).build().unwrap();
    for (turn, x) in (0..1000).map(|i| 100 * i).chain([i64::MAX]).enumerate() {
        universe.set((x, 0), true).unwrap();
        universe.set((x, 0), false).unwrap();
        if turn % 250 == 0 {
            universe.advance(1).unwrap();
        }
    }
    assert_eq!((universe.generation(), universe.population()), (5.into(), 0.into()));
}

#[test]
fn hashlife_gives_up_soon_when_one_generation_does_not_fit() {
    for blinkers in (150..700).step_by(90) {
        let mut polls = 0;
        let impatient = move |_: &sparselife::Progress<'_>| {
            polls += 1;
            if polls < 500 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let on_the_seam = (0..3 * blinkers).map(|i: i64| ((i / 3).pow(3) * 1237 + i % 3, -32));
        let builder =
            on(Engine::HashLife, "B3/S23:T1099511627776,64").memory_limit(2 << 20).monitor(impatient);
        let mut universe = builder.build_from(on_the_seam).unwrap();
        assert!(universe.advance(1).err().is_none_or(|error| error.kind() == ErrorKind::MemoryLimit));
        assert_eq!(universe.population(), 3 * blinkers as u64);
    }
}
