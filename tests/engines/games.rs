//! What a game does between its frames: ask what has changed, and edit a torus.

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{CellSet, Engine, ErrorKind, Rect, Symmetry, Universe};

use crate::{ENGINES, GLIDER, cells, on, pattern, seeded, soup};

const EVERYTHING: [(i64, i64); 2] = [(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)];

fn in_reading_order(cells: CellSet) -> Vec<(i64, i64)> {
    let mut list = Vec::from_iter(cells);
    list.sort_by_key(|&(x, y)| (y, x));
    list
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_changes_are_the_difference_of_the_views_in_reading_order(
        seed in any::<u64>(),
        rule in select(vec!["B3/S23", "B36/S23:T150,140", "B017/S1"]),
        corners in prop_oneof![[(-90..90i64, -90..90i64), (-90..90i64, -90..90i64)], Just(EVERYTHING)],
        calls in vec(0..6u64, 1..4),
    ) {
        let (start, view) = (soup(140, 90, seed), Rect::new(corners[0], corners[1]));
        let in_view = |universe: &Universe| cells(universe).iter().filter(|&cell| view.contains(cell)).collect::<CellSet>();
        for engine in ENGINES {
            let [mut game, mut oracle] = [engine, Engine::Sparse].map(|engine| on(engine, rule).build_from(&start).unwrap());
            for &generations in &calls {
                let (before, changes) = (in_view(&oracle), game.advance_with_changes(generations, view).unwrap());
                oracle.advance(generations).unwrap();
                let after = in_view(&oracle);
                prop_assert_eq!(changes.born(), in_reading_order(&after - &before), "{}", engine);
                prop_assert_eq!(changes.died(), in_reading_order(&before - &after), "{}", engine);
                prop_assert_eq!((game.generation(), cells(&game)), (oracle.generation(), cells(&oracle)));
            }
        }
    }

    /// Narrow visits share the rows of a pad, at every hop and under every kind of rule.
    #[test]
    fn scattered_ships_and_specks_run_on_tiles_as_in_the_set(
        rule in select(vec!["B3/S23", "B36/S23", "B2/S", "B1/S1", "B017/S1", "B0123478/S01234678", "B3/S2-i34q"]),
        places in vec((0..700i64, 0..400i64, 0..8usize, 0..3usize), 1..120),
        calls in vec(1..10u64, 1..5),
    ) {
        let shapes = [CellSet::from(GLIDER), pattern("lwss"), pattern("pentadecathlon")];
        let placed = |&(x, y, turn, shape): &(i64, i64, usize, usize)| shapes[shape].transformed(Symmetry::ALL[turn]).unwrap().translated(x, y).unwrap();
        let start: CellSet = places.iter().flat_map(placed).collect();
        let [mut tiles, mut set] = [Engine::Tiled, Engine::Sparse].map(|engine| on(engine, rule).build_from(&start).unwrap());
        for generations in calls {
            tiles.advance(generations).unwrap();
            set.advance(generations).unwrap();
            prop_assert_eq!(cells(&tiles), cells(&set));
        }
    }
}

#[test]
fn an_endless_view_finds_changes_at_the_ends_of_the_coordinates_and_keeps_to_the_memory_limit() {
    let (view, far) = (Rect::new(EVERYTHING[0], EVERYTHING[1]), i64::MAX - 1000);
    let mut blinkers =
        Universe::from(CellSet::from_iter((-1..=1).flat_map(|i| [(far + i, far), (-far + i, -far)])));
    let changes = blinkers.advance_with_changes(1, view).unwrap();
    assert_eq!(changes.born(), [(-far, -far - 1), (-far, -far + 1), (far, far - 1), (far, far + 1)]);

    let mut gun = Universe::builder().memory_limit(4 << 20).build_from(pattern("gosper-gun")).unwrap();
    assert_eq!(gun.advance_with_changes(1 << 40, view).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(gun.generation(), 1 << 40);
}

#[test]
fn set_and_paste_go_round_a_plain_torus_and_no_other_grid() {
    for (engine, shape) in
        ENGINES.into_iter().flat_map(|engine| [(engine, GLIDER.into()), (engine, soup(30, 20, 1))])
    {
        let shape: CellSet = shape;
        let (mut pasted, mut set) =
            (on(engine, "B3/S23:T40,30").build().unwrap(), on(engine, "B3/S23:T40,30").build().unwrap());
        let across = shape.translated(19 + 400, -16).unwrap();
        pasted.paste(&across).unwrap();
        across.iter().for_each(|cell| set.set(cell, true).unwrap());
        let folded: CellSet = across
            .iter()
            .map(|(x, y)| ((x + 20).rem_euclid(40) - 20, (y + 15).rem_euclid(30) - 15))
            .collect();
        assert_eq!((cells(&pasted), cells(&set)), (folded.clone(), folded));
        across.iter().for_each(|cell| set.set(cell, false).unwrap());
        assert_eq!(set.population(), 0);

        for grid in ["P40,30", "K40*,30", "T40+1,30"] {
            let mut board = on(engine, &format!("B3/S23:{grid}")).build().unwrap();
            let errors =
                [board.paste(&across), board.set((20, 0), true)].map(|outcome| outcome.unwrap_err().kind());
            assert_eq!((errors, board.population()), ([ErrorKind::OutOfRange; 2], 0.into()));
        }
    }
}
