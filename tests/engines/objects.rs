//! `has_object`, held to its definition on every engine and grid.

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Cell, CellSet, Engine, Universe};

use crate::{ENGINES, GLIDER, cells, on, pattern, seeded};

/// The cells of a grid that border `object` or belong to it. Under this rule they are what it becomes in one generation.
fn with_border(object: &CellSet, grid: &str) -> CellSet {
    let mut spread = on(Engine::Sparse, &format!("B12345678/S012345678{grid}")).build_from(object).unwrap();
    spread.step().unwrap();
    cells(&spread)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn an_object_is_whole_if_the_board_agrees_with_it_up_to_its_border(
        grid in select(vec!["", ":P80,80", ":T80,80", ":T80+7,80", ":K80*,80", ":C80,80", ":S80", ":T0,80"]),
        corner in (select(vec![0, 30, 77i64]), select(vec![0, 30, 77i64])),
        shape in prop_oneof![vec((0..6i64, 0..6i64), 1..9), vec((0..30i64, 0..40i64), 1..9), vec((0..75i64, 0..75i64), 1..9)],
        flips in vec((any::<prop::sample::Index>(), -2..3i64, -2..3i64), 0..3),
        rim in vec((select(vec![-40, 39i64]), -40..40i64, any::<bool>()), 0..40),
    ) {
        let wrapped = |(x, y): Cell| (x.rem_euclid(80) - 40, y.rem_euclid(80) - 40);
        let placed: Vec<Cell> = shape.iter().map(|&(x, y)| (corner.0 + x, corner.1 + y)).collect();
        let object: CellSet = placed.iter().map(|&cell| wrapped(cell)).collect();
        let mut board = object.clone();
        for (near, dx, dy) in flips {
            board.toggle(wrapped((near.get(&placed).0 + dx, near.get(&placed).1 + dy)));
        }
        board.extend(rim.into_iter().map(|(a, b, turned)| if turned { (a, b) } else { (b, a) }));
        let is_whole = &board & with_border(&object, grid) == object;
        for engine in ENGINES {
            let universe = on(engine, &format!("B3/S23{grid}")).build_from(&board).unwrap();
            prop_assert_eq!(universe.has_object(&object), is_whole, "{}", engine);
        }
    }
}

#[test]
fn an_object_is_followed_as_a_small_pattern_runs() {
    let eater = pattern("eater").translated(5, 5).unwrap();
    let (mut set, border) = (CellSet::from(GLIDER) | &eater, with_border(&eater, ""));
    let (mut universe, mut disturbed) = (Universe::from(&set), 0);
    for _ in 0..40 {
        set.step();
        universe.step().unwrap();
        assert_eq!(universe.has_object(&eater), &set & &border == eater);
        disturbed += u32::from(!universe.has_object(&eater));
    }
    assert!(disturbed > 0 && set == eater && universe.has_object(&CellSet::new()));
}

#[test]
fn an_object_off_the_grid_is_not_there() {
    let torus = on(Engine::Auto, "B3/S23:T8,8").build_from([(-4, 0)]).unwrap();
    assert!(torus.has_object(&CellSet::from([(-4, 0)])) && !torus.has_object(&CellSet::from([(4, 0)])));
}

#[test]
fn a_cell_beyond_i64_spoils_an_object_that_it_borders() {
    let upright = CellSet::from([(i64::MAX, -1), (i64::MAX, 0), (i64::MAX, 1)]);
    let mut blinker = Universe::from(&upright);
    assert!(blinker.has_object(&upright));
    blinker.step().unwrap();
    assert!(!blinker.has_object(&CellSet::from([(i64::MAX - 1, 0), (i64::MAX, 0)])));
}
