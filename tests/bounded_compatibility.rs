//! Bounded-mode compatibility: on an m×n board, the in-place `game_of_life`, `advance_grid`, the set through its
//! adapter with `step_within`, and a `Universe` on each engine all give what a naive array gives.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use sparselife::{CellSet, Edges, Engine, ErrorKind, Rect, Universe, advance_grid, game_of_life};

type Board = Vec<Vec<u8>>;

#[test]
fn the_first_example_of_the_exercise() {
    let mut board = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
    check(&board, Edges::Dead, &[1]);
    game_of_life(&mut board).unwrap();
    assert_eq!(board, [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]);
}

#[test]
fn the_second_example_of_the_exercise() {
    let mut board = vec![vec![1, 1], vec![1, 0]];
    check(&board, Edges::Dead, &[1]);
    game_of_life(&mut board).unwrap();
    assert_eq!(board, [[1, 1], [1, 1]]);
}

/// The rules as the exercise states them, from one array into another.
fn naive(board: &Board, edges: Edges) -> Board {
    let (m, n) = (board.len() as i64, board[0].len() as i64);
    let at = |x: i64, y: i64| match edges {
        Edges::Dead if x < 0 || y < 0 || x >= n || y >= m => 0,
        _ => board[y.rem_euclid(m) as usize][x.rem_euclid(n) as usize],
    };
    let next = |x, y| {
        let neighbours = (0..9).filter(|&i| i != 4).map(|i| at(x + i % 3 - 1, y + i / 3 - 1)).sum();
        u8::from(matches!((at(x, y), neighbours), (1, 2) | (_, 3)))
    };
    (0..m).map(|y| (0..n).map(|x| next(x, y)).collect()).collect()
}

/// Checks every form after each of `legs`, which are numbers of generations.
fn check(start: &Board, edges: Edges, legs: &[u64]) {
    let (m, n) = (start.len(), start[0].len());
    let universe = Universe::from_grid(start, edges).unwrap();
    let pinned = |engine| {
        Universe::builder()
            .engine(engine)
            .rule(universe.rule().clone())
            .build_from(universe.to_cell_set().unwrap())
    };
    let mut universes: Vec<Universe> =
        [Engine::Sparse, Engine::Tiled, Engine::HashLife].map(|engine| pinned(engine).unwrap()).into();
    universes.push(universe);
    let (mut expected, mut in_place, mut set) =
        (start.clone(), start.clone(), CellSet::from_grid(start).unwrap());
    let (mut nested, mut flat): (_, Vec<bool>) =
        (start.clone(), start.concat().iter().map(|&cell| cell == 1).collect());
    for &generations in legs {
        for _ in 0..generations {
            expected = naive(&expected, edges);
            if edges == Edges::Dead {
                game_of_life(&mut in_place).unwrap();
                set.step_within(Rect::new((0, 0), (n as i64 - 1, m as i64 - 1)));
                assert_eq!(in_place, expected, "in place, from {start:?}");
                assert_eq!(set.to_grid::<u8>(m, n).unwrap(), expected, "the set, from {start:?}");
            }
        }
        advance_grid(&mut nested, edges, generations).unwrap();
        advance_grid(flat.chunks_mut(n), edges, generations).unwrap();
        assert_eq!(nested, expected, "advance_grid, from {start:?}");
        assert!(flat.iter().map(|&alive| u8::from(alive)).eq(expected.concat()), "flat, from {start:?}");
        for universe in &mut universes {
            universe.advance(generations).unwrap();
            assert_eq!(universe.to_grid::<u8>().unwrap(), expected, "{}, from {start:?}", universe.engine());
        }
    }
}

fn every_board(m: usize, n: usize) -> impl Iterator<Item = Board> {
    (0..1u32 << (m * n))
        .map(move |bits| (0..m).map(|y| (0..n).map(|x| (bits >> (y * n + x) & 1) as u8).collect()).collect())
}

#[test]
fn all_forms_agree_on_every_board_up_to_four_by_four() {
    for (m, n) in (1..=4).flat_map(|m| (1..=4).map(move |n| (m, n))) {
        every_board(m, n).for_each(|board| check(&board, Edges::Dead, &[1]));
    }
}

#[test]
fn all_engines_agree_on_every_tiny_torus() {
    for (m, n) in (1..=3).flat_map(|m| (1..=3).map(move |n| (m, n))) {
        every_board(m, n).for_each(|board| check(&board, Edges::Wrap, &[1, 4]));
    }
}

/// The sides lie around those of a word and of a tile.
fn side() -> impl Strategy<Value = usize> {
    select(vec![
        1, 2, 3, 5, 31, 32, 33, 52, 55, 56, 57, 58, 59, 60, 61, 63, 64, 65, 111, 112, 113, 115, 116, 117, 170,
    ])
}

fn random_board() -> impl Strategy<Value = Board> {
    (side(), side()).prop_flat_map(|(m, n)| vec(vec(0..=1u8, n), m))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn all_forms_agree_on_random_boards_around_tile_sizes(
        board in random_board(),
        edges in select(vec![Edges::Dead, Edges::Wrap]),
        legs in vec(1..24u64, 1..5),
    ) {
        check(&board, edges, &legs);
    }

    #[test]
    fn open_edges_give_the_plane_or_an_error_that_changes_nothing(
        seed in vec(vec(0..=1u8, 4), 4),
        margin in 0..12usize,
        generations in 0..130u64,
    ) {
        let framed = |margin: usize| -> Board {
            let cell = |x: usize, y: usize| seed.get(y.wrapping_sub(margin))?.get(x.wrapping_sub(margin)).copied();
            (0..4 + 2 * margin).map(|y| (0..4 + 2 * margin).map(|x| cell(x, y).unwrap_or(0)).collect()).collect()
        };
        // Nothing in Life is faster than half the speed of light, so no cell comes near the edges of this plane.
        let (start, far) = (framed(margin), generations as usize / 2 + 2);
        let plane = (0..generations).fold(framed(margin + far), |board, _| naive(&board, Edges::Dead));
        let window: Board = plane[far..][..start.len()].iter().map(|row| row[far..][..start.len()].into()).collect();
        let population = |board: &Board| board.concat().iter().filter(|&&cell| cell == 1).count();
        let mut board = start.clone();
        let outcome = advance_grid(&mut board, Edges::Open, generations).map_err(|error| error.kind());
        let has_left = population(&window) < population(&plane);
        prop_assert_eq!((outcome, board), if has_left { (Err(ErrorKind::OutOfRange), start) } else { (Ok(()), window) });
    }
}

#[test]
fn all_forms_agree_on_rows_around_the_length_of_a_stretch_and_in_long_runs() {
    for (width, edges) in
        [255, 256, 257, 258, 513].into_iter().flat_map(|width| [(width, Edges::Dead), (width, Edges::Wrap)])
    {
        let board = (0..7)
            .map(|y| (0..width).map(|x: usize| u8::from((x * x + 31 * x * y + y) % 7 < 3)).collect())
            .collect();
        check(&board, edges, &[1, 2, 120]);
    }
}

#[test]
fn a_board_steps_in_place_in_any_integer_type() {
    let (mut signed, mut wide) = ([[1i32, 1], [1, 0]], [[1u64, 1], [1, 0]]);
    game_of_life(&mut signed).unwrap();
    game_of_life(&mut wide).unwrap();
    assert_eq!((signed, wide), ([[1, 1], [1, 1]], [[1, 1], [1, 1]]));
}

#[test]
fn an_array_that_is_not_borrowed_is_an_error_since_its_result_would_be_lost() {
    let error = advance_grid([[0, 1, 0]; 3], Edges::Dead, 1).unwrap_err();
    assert!(error.to_string().contains("&mut"), "{error}");
}

#[test]
fn empty_boards_are_left_alone() {
    for start in [vec![], vec![vec![]], vec![vec![], vec![]]] {
        let mut board: Board = start.clone();
        game_of_life(&mut board).unwrap();
        advance_grid(&mut board, Edges::Wrap, 3).unwrap();
        assert_eq!(board, start);
        assert!(CellSet::from_grid(&start).unwrap().is_empty());
        assert_eq!(Universe::from_grid(&start, Edges::Wrap).unwrap().population(), 0);
    }
}

#[test]
fn a_bad_board_is_an_error_that_names_the_row_and_changes_nothing() {
    for last_row in [vec![1, 1], vec![1, 1, 1, 1], vec![1, 2, 1], vec![1, -1, 1], vec![1, 257, 1]] {
        let start = vec![vec![1, 1, 1], vec![0, 0, 0], last_row];
        let mut board = start.clone();
        let errors = [
            game_of_life(&mut board).unwrap_err(),
            advance_grid(&mut board, Edges::Wrap, 1).unwrap_err(),
            CellSet::from_grid(&start).unwrap_err(),
            Universe::from_grid(&start, Edges::Dead).unwrap_err(),
        ];
        for error in errors {
            assert_eq!(error.kind(), ErrorKind::Invalid);
            assert!(error.to_string().starts_with("row 2"), "{error}");
        }
        assert_eq!(board, start);
    }
}

#[test]
fn cropping_the_plane_differs_from_a_dead_edge_at_generation_four() {
    let start = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
    let (mut bounded, mut plane) = (start, CellSet::from_grid(&start).unwrap());
    for generation in 1..=4 {
        game_of_life(&mut bounded).unwrap();
        plane.step();
        let cropped = plane.window::<i32>(Rect::new((0, 0), (2, 3))).unwrap();
        assert_eq!(cropped == bounded, generation < 4, "generation {generation}");
    }
}

#[test]
fn no_cell_is_dropped_silently() {
    for stray in [(-1, 0), (0, -1), (3, 0), (0, 2)] {
        let error = CellSet::from([(0, 0), stray]).to_grid::<bool>(2, 3).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfRange);
    }
    let mut board = Universe::from_grid(&[[true, false]], Edges::Dead).unwrap();
    assert_eq!(board.set((1, 0), true).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(board.to_grid::<bool>().unwrap(), [[true, false]]);
}

#[test]
fn open_edges_give_back_the_box_of_the_live_cells() {
    let mut blinker = Universe::from_grid(&[[1, 1, 1]], Edges::Open).unwrap();
    blinker.advance(1).unwrap();
    assert_eq!(blinker.to_grid::<u8>().unwrap(), [[1], [1], [1]]);
    assert_eq!(blinker.bounds().unwrap(), Some(Rect::new((1, -1), (1, 1))));
}

#[test]
fn a_huge_array_is_an_error_and_not_an_abort() {
    let far = CellSet::from([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX)]);
    let errors = [
        far.window::<u128>(far.bounds().unwrap()).unwrap_err(),
        CellSet::new().to_grid::<u8>(usize::MAX, 0).unwrap_err(),
        Universe::from(far).to_grid::<u8>().unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::MemoryLimit));
}
