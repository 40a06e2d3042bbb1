//! Flat arrays in and out, batches of boards, and the other ways to get at the cells.

use std::{
    collections::HashSet,
    ops::{Bound, RangeBounds},
};

use proptest::{prelude::*, sample::select};
use sparselife::{Cell, CellSet, Combine, Edges, Error, ErrorKind, Rect, Result, Rule, Symmetry, Universe};

use super::{ENGINES, cells, clouds, coordinate, pattern, seeded, universe};

/// One generation of a board under the rule with these counts for birth and survival.
fn naive_step(board: &[u8], width: usize, (birth, survival): (&str, &str), edges: Edges) -> Vec<u8> {
    let (width, height) = (width as i64, (board.len() / width) as i64);
    let at = |x: i64, y: i64| {
        let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
        u8::from(is_inside || edges == Edges::Wrap)
            * board[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
    };
    let next = |x: i64, y: i64| {
        let neighbours = (0..9).map(|i| at(x + i % 3 - 1, y + i / 3 - 1)).sum::<u8>() - at(x, y);
        u8::from([birth, survival][usize::from(at(x, y))].contains(char::from(b'0' + neighbours)))
    };
    (0..width * height).map(|i| next(i % width, i / width)).collect()
}

/// A width, a height, and some boards of that size.
fn boards() -> impl Strategy<Value = (usize, usize, Vec<u8>)> {
    let size = prop_oneof![
        (1..130usize, 1..8usize, 1..4usize),
        (1..5usize, 1..600usize, 1..3usize),
        (3..5usize, 3..5usize, 400..500usize)
    ];
    size.prop_flat_map(|(width, height, count)| {
        (Just(width), Just(height), prop::collection::vec(0..2u8, width * height * count))
    })
}

/// A range that may be empty, and open at either end.
fn range() -> impl Strategy<Value = (Bound<i64>, Bound<i64>)> {
    let end = || {
        prop_oneof![
            Just(Bound::Unbounded),
            coordinate().prop_map(Bound::Included),
            coordinate().prop_map(Bound::Excluded)
        ]
    };
    (end(), end())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_batch_equals_each_board_stepped_alone(
        (width, height, start) in boards(),
        counts in select(&[("3", "23"), ("36", "23"), ("1", "1")][..]),
        edges in select(&[Edges::Dead, Edges::Wrap][..]),
        generations in prop_oneof![4 => 0..6u64, 1 => 99..102u64],
    ) {
        let step = |board: &[u8]| (0..generations).fold(board.to_vec(), |board, _| naive_step(&board, width, counts, edges));
        let expected: Vec<u8> = start.chunks(width * height).flat_map(step).collect();
        let builder = Universe::builder().rule(format!("B{}/S{}", counts.0, counts.1).parse().unwrap()).edges(edges);
        let (mut bools, mut wide): (Vec<bool>, Vec<i64>) = start.iter().map(|&cell| (cell == 1, i64::from(cell))).unzip();
        prop_assert_eq!(builder.step_boards(&mut bools, width, height, generations).unwrap(), 0);
        prop_assert_eq!(builder.step_boards(&mut wide, width, height, generations).unwrap(), 0);
        prop_assert!(bools.iter().map(|&cell| u8::from(cell)).eq(expected.iter().copied()));
        prop_assert!(wide.iter().map(|&cell| cell as u8).eq(expected));
    }

    #[test]
    fn each_board_has_its_own_generations_and_a_run_has_every_frame(
        (width, height, start) in boards(),
        lengths in prop::collection::vec(prop_oneof![30 => 0..6u64, 1 => 99..102u64], 500),
        edges in select(Edges::ALL),
    ) {
        let (builder, size) = (Universe::builder().edges(edges), width * height);
        let (lengths, mut each, mut alone) = (&lengths[..start.len() / size], start.clone(), start.clone());
        let boards = alone.chunks_mut(size).zip(lengths);
        let outside: usize = boards.map(|(board, &length)| builder.step_boards(board, width, height, length).unwrap()).sum();
        prop_assert_eq!(builder.step_each_board(&mut each, width, height, lengths).unwrap(), outside);
        prop_assert_eq!(each, alone);

        let (start, every) = (&start[..start.len().min(250 * size)], lengths[0]);
        let mut frames = vec![7; 3 * start.len()];
        builder.record_boards(start, width, height, every, &mut frames).unwrap();
        for (i, frame) in (0..).zip(frames.chunks(start.len())) {
            let mut expected = start.to_vec();
            builder.step_boards(&mut expected, width, height, i * every).unwrap();
            prop_assert_eq!(frame, expected);
        }
    }

    #[test]
    fn a_slice_has_the_cells_of_its_ranges(start in clouds(), columns in range(), rows in range()) {
        let expected: CellSet = start.iter().filter(|(x, y)| columns.contains(x) && rows.contains(y)).collect();
        for engine in ENGINES {
            prop_assert_eq!(&cells(&universe(engine, "Life", &start).sliced(columns, rows).unwrap()), &expected);
        }
    }

    #[test]
    fn densities_are_counted_from_the_corner_of_the_area(
        start in prop::collection::vec((-60..60i64, -60..60i64), 0..900),
        corners in [(-70..70i64, -70..70i64), (-70..70i64, -70..70i64)],
        zoom in prop_oneof![5 => 0..8u32, 1 => 40..63u32],
    ) {
        let (start, area) = (CellSet::from_iter(start), Rect::new(corners[0], corners[1]));
        let square = |(x, y): Cell| (((x - area.left()) >> zoom) as usize, ((y - area.top()) >> zoom) as usize);
        let last = square((area.right(), area.bottom()));
        let mut expected = vec![0.0; (last.0 + 1) * (last.1 + 1)];
        for (column, row) in start.iter().filter(|&cell| area.contains(cell)).map(square) {
            expected[row * (last.0 + 1) + column] += 0.25f64.powi(zoom as i32);
        }
        for engine in ENGINES {
            prop_assert_eq!(&universe(engine, "Life", &start).to_densities(area, zoom).unwrap(), &expected);
        }
    }

    #[test]
    fn a_flat_array_is_its_rows((width, _, flat) in boards()) {
        let rows: Vec<&[u8]> = flat.chunks(width).collect();
        let set = CellSet::from_flat(&flat, width).unwrap();
        prop_assert_eq!(&set, &CellSet::from_grid(&rows).unwrap());
        let window = Rect::new((0, 0), (width as i64 - 1, rows.len() as i64 - 1));
        prop_assert_eq!(&set.to_flat::<u8>(window).unwrap(), &flat);
        for (engine, &edges) in ENGINES.into_iter().zip(Edges::ALL.iter().cycle()) {
            let board = Universe::builder().engine(engine).edges(edges).build_from_flat(&flat, width).unwrap();
            let by_rows = Universe::from_grid(&rows, edges).unwrap();
            prop_assert_eq!((board.rule(), cells(&board)), (by_rows.rule(), cells(&by_rows)));
            prop_assert_eq!(&board.to_flat::<u8>(board.rule().area().unwrap_or(window)).unwrap(), &flat);
        }
    }

    #[test]
    fn cells_are_visited_in_reading_order(start in clouds()) {
        let mut expected: Vec<Cell> = start.iter().collect();
        expected.sort_by_key(|&(x, y)| (y, x));
        for engine in ENGINES {
            let mut visited = Vec::new();
            universe(engine, "Life", &start).for_each_cell(|cell| visited.push(cell)).unwrap();
            prop_assert_eq!(&visited, &expected);
        }
    }

    #[test]
    fn a_set_advances_as_it_steps(start in prop::collection::vec((0..12i64, 0..12i64), 0..70), generations in 0..200u64) {
        let (mut advanced, mut stepped) = (CellSet::from_iter(start.clone()), CellSet::from_iter(start));
        advanced.advance(generations).unwrap();
        (0..generations).for_each(|_| stepped.step());
        prop_assert_eq!(advanced, stepped);
    }
}

#[test]
fn a_batch_may_hold_its_cells_as_bool() -> Result<()> {
    let mut blinker = [0, 1, 0, 0, 1, 0, 0, 1, 0].map(|cell| cell == 1);
    Universe::builder().step_boards(&mut blinker, 3, 3, 1)?;
    assert_eq!(blinker.map(u8::from), [0, 0, 0, 1, 1, 1, 0, 0, 0]);
    Ok(())
}

#[test]
fn a_bad_batch_is_refused_whole() {
    let mut boards = [0, 1, 0, 0, 1, 0, 0, 1, 0].repeat(3);
    boards[23] = -1;
    let before = boards.clone();
    let mut message = |rule: &str, width, height| {
        let builder = Universe::builder().rule(rule.parse().unwrap());
        builder.step_boards(&mut boards[..], width, height, 1).unwrap_err().to_string()
    };
    assert_eq!(message("Life", 3, 3), "board 2, row 1, column 2 holds -1, but a cell is 0 or 1");
    assert_eq!(message("Life", 2, 3), "27 cells are not a whole number of boards of 3 rows and 2 columns");
    assert_eq!(message("Life", 0, 3), "27 cells are not a whole number of boards of 3 rows and 0 columns");
    assert_eq!(boards, before);
    let torus = Universe::builder().rule(Rule::LIFE.with_grid(4, 3, Edges::Wrap).unwrap());
    assert!(
        torus.step_boards(&mut [0; 9], 3, 3, 1).unwrap_err().to_string().contains("not the size of the grid")
    );
    assert_eq!(CellSet::from_flat(&[0; 4], 3).unwrap_err().kind(), ErrorKind::Invalid);
    assert!(CellSet::from_flat::<u8>(&[], 0).unwrap().is_empty());
}

#[test]
fn counts_and_frames_must_suit_the_boards() {
    let (builder, mut boards) = (Universe::builder(), [0; 18]);
    let message = builder.step_each_board(&mut boards, 3, 3, &[1]).unwrap_err().to_string();
    assert_eq!(message, "2 boards cannot have 1 numbers of generations");
    for cells in [0, 9, 27] {
        let error = builder.record_boards(&boards, 3, 3, 1, &mut vec![0; cells]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
    }
}

#[test]
fn an_open_end_of_a_slice_goes_on_beyond_i64() -> Result<()> {
    // A glider flies to each corner, and a spaceship along each axis.
    let mut fleet = CellSet::new();
    for symmetry in
        [Symmetry::Identity, Symmetry::RotateClockwise, Symmetry::Rotate180, Symmetry::RotateCounterClockwise]
    {
        let ships = pattern("glider").translated(40, 40)?
            | &"o2bo$4bo$o3bo$b4o!".parse::<CellSet>()?.translated(40, 0)?;
        fleet.extend(&ships.transformed(symmetry)?);
    }
    for generation in ["1e20", "1e21", "1e40", "1e599"] {
        let mut far = Universe::from(&fleet);
        far.advance_to(&generation.parse()?)?;
        let ends = [Bound::Unbounded, Bound::Included(20), Bound::Included(-20)];
        let ranges = || ends.into_iter().flat_map(|first| ends.map(|last| (first, last)));
        for (columns, rows) in ranges().flat_map(|columns| ranges().map(move |rows| (columns, rows))) {
            let expected = fleet.iter().filter(|(x, y)| columns.contains(x) && rows.contains(y)).count();
            let slice = far.sliced(columns, rows)?;
            assert_eq!(slice.population(), expected as u64, "{generation}: {columns:?}, {rows:?}");
            assert_eq!(slice.combined(&far, Combine::Minus)?.population(), 0);
        }
    }
    Ok(())
}

#[test]
fn cells_that_leave_an_open_board_come_back_or_are_reported() -> Result<()> {
    let (open, mut rows) = (Universe::builder().edges(Edges::Open), [1, 1, 1, 0, 0, 0]);
    assert_eq!((open.step_boards(&mut rows, 3, 1, 2)?, rows), (0, [1, 1, 1, 0, 0, 0]));
    assert_eq!((open.step_boards(&mut rows, 3, 1, 1)?, rows), (1, [0, 1, 0, 0, 0, 0]));
    Ok(())
}

#[test]
fn a_visitor_stops_a_walk_that_would_never_end() -> Result<()> {
    let mut gun = Universe::from(pattern("gosper-gun"));
    gun.advance(1 << 40)?;
    let stopped =
        gun.try_for_each_cell(
            |(_, y)| if y < 100 { Ok(()) } else { Err(Error::from(std::io::Error::other("far"))) },
        );
    assert_eq!(stopped.unwrap_err().to_string(), "far");
    assert_eq!(gun.to_flat::<u8>(gun.bounds()?.unwrap()).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert!(gun.to_string().parse::<Universe>()?.same_cells(&gun)?);
    Ok(())
}

#[test]
fn a_set_that_cannot_advance_is_left_as_it_was() {
    let mut glider = pattern("glider").translated(i64::MAX - 10, 0).unwrap();
    let before = glider.clone();
    assert_eq!((glider.advance(100).unwrap_err().kind(), glider), (ErrorKind::OutOfRange, before));
}

#[test]
fn sets_hash_by_their_cells_and_have_one_canonical_form() -> Result<()> {
    let square = |bits: u32| (0..16).filter(move |i| bits >> i & 1 == 1).map(|i| (i % 4, i / 4));
    let hasher = std::hash::RandomState::new();
    let hash = |cells: CellSet| std::hash::BuildHasher::hash_one(&hasher, cells);
    assert_eq!((0..1 << 16).map(|bits| hash(square(bits).collect())).collect::<HashSet<_>>().len(), 1 << 16);
    let mut roomy: CellSet = (0..999).map(|x| (x, 9)).chain(square(0xbeef).rev()).collect();
    roomy.retain(|(_, y)| y != 9);
    assert_eq!(hash(roomy), hash(square(0xbeef).collect()));

    let glider = pattern("glider").translated(-7, 9)?;
    for symmetry in Symmetry::ALL {
        assert_eq!(glider.transformed(symmetry)?.canonical()?.to_rle(), "3o$o$bo!");
    }
    assert_eq!(CellSet::new().canonical()?.to_rle().parse::<CellSet>()?, CellSet::new());
    Ok(())
}

#[test]
fn populations_are_those_of_the_frames_and_the_boards_end_at_the_last() -> sparselife::Result<()> {
    let start: Vec<u8> = (0..3 * 60 * 7).map(|i| u8::from(i * i % 11 < 4)).collect();
    for (edges, every) in [(Edges::Dead, 1), (Edges::Wrap, 3), (Edges::Wrap, 101), (Edges::Open, 5)] {
        let (builder, mut frames) = (Universe::builder().edges(edges), start.repeat(6));
        let (mut boards, mut populations) = (start.clone(), [0; 3 * 6]);
        let overflowed = builder.record_boards(&start, 60, 7, every, &mut frames)?;
        assert_eq!(builder.record_populations(&mut boards, 60, 7, every, &mut populations)?, overflowed);
        let sums = frames.chunks(60 * 7).map(|board| board.iter().map(|&cell| u64::from(cell)).sum::<u64>());
        assert!(sums.eq(populations) && frames.ends_with(&boards), "{edges:?}");
        assert!(builder.record_populations(&mut boards, 60, 7, every, &mut [0; 4]).is_err());
    }
    Ok(())
}
