//! The hash set on the unbounded plane.

use std::{
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Cell, CellSet, Count, Engine, ErrorKind, Rect};

use crate::{GLIDER, cells, count, on, pattern, seeded, soup};

#[test]
fn a_glider_moves_one_cell_diagonally_in_four_generations_wherever_it_is() {
    for far in [0, -1, 1 << 16, 1 << 32, -1 << 48, i64::MAX - 5, i64::MIN + 1] {
        let mut glider = CellSet::from(GLIDER.map(|(x, y)| (x + far, y + far)));
        (0..4).for_each(|_| glider.step());
        assert_eq!(glider, CellSet::from(GLIDER.map(|(x, y)| (x + far + 1, y + far + 1))));
    }
}

#[test]
fn acorn_ends_with_633_cells() {
    let mut acorn = pattern("acorn");
    (0..5206).for_each(|_| acorn.step());
    assert_eq!(acorn.len(), 633);
}

#[test]
fn a_step_at_the_end_of_i64_panics_and_changes_nothing() {
    for rim in [(i64::MAX, 0), (i64::MIN, 0), (0, i64::MAX), (0, i64::MIN)] {
        let mut cells: CellSet = GLIDER.into_iter().chain([rim]).collect();
        let before = cells.clone();
        assert!(catch_unwind(AssertUnwindSafe(|| cells.step())).is_err());
        assert_eq!(cells, before);
    }
}

#[test]
fn a_bounded_step_works_at_the_end_of_i64() {
    let end = i64::MAX;
    let mut corner = CellSet::from([(end, end), (end - 1, end), (end, end - 1)]);
    corner.step_within(Rect::new((0, 0), (end, end)));
    assert_eq!(corner, CellSet::from([(end, end), (end - 1, end), (end, end - 1), (end - 1, end - 1)]));
}

#[test]
fn cells_outside_a_bounded_step_are_nobodys_neighbours() {
    let mut outside = CellSet::from([(-1, 0), (-1, 1), (-1, 2)]);
    outside.step_within(Rect::new((0, 0), (2, 2)));
    assert!(outside.is_empty());
}

#[test]
fn the_set_behaves_as_a_collection() {
    let mut cells = CellSet::new();
    assert_eq!(cells.bounds(), None);
    assert!(cells.insert((3, -2)) && !cells.insert((3, -2)));
    cells.extend([(-1, 5), (0, 0)]);
    assert!(cells.remove((0, 0)) && !cells.contains((0, 0)));
    assert_eq!(cells.bounds(), Some(Rect::new((-1, -2), (3, 5))));
    assert_eq!(format!("{cells:?}"), "{(3, -2), (-1, 5)}");
    assert_eq!(cells.clone().into_iter().collect::<CellSet>(), cells);
}

#[test]
fn sets_compare_and_convert() {
    let (glider, mut part) = (CellSet::from(GLIDER), CellSet::with_capacity(9));
    assert!(part.toggle((1, 0)) && part.toggle((7, 7)) && !part.toggle((7, 7)));
    assert!(part.is_subset(&glider) && glider.is_superset(&part) && !glider.is_subset(&part));
    assert!(part.is_disjoint(&(&glider - &part)) && !part.is_disjoint(&glider));
    assert_eq!(HashSet::from(glider.clone()), HashSet::from(GLIDER));
    assert_eq!(CellSet::from(HashSet::from(GLIDER)), glider);
}

#[test]
fn rectangles_and_counts_refuse_what_does_not_fit() {
    assert_eq!(
        Rect::from_size((i64::MIN, 3), u64::MAX, 1).unwrap(),
        Rect::new((i64::MIN, 3), (i64::MAX - 1, 3))
    );
    assert_eq!(Rect::from_size((0, 0), 0, 1).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(Rect::from_size((0, i64::MAX), 1, 2).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(Rect::new((0, 0), (0, 0)).expanded(1 << 63).unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(u64::try_from(Count::from(u64::MAX)).unwrap(), u64::MAX);
    assert_eq!(usize::try_from(&count("2^64")).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_set_advances_in_another_rule_as_a_universe_does() {
    for rule in ["B36/S23", "B2/S34H", "B3/S23:T20,20", "B03/S23", "B0123478/S34678"] {
        let (mut set, mut universe) =
            (soup(20, 20, 5), on(Engine::Sparse, rule).build_from(soup(20, 20, 5)).unwrap());
        (0..2).for_each(|_| set.advance_in(&rule.parse().unwrap(), 6).unwrap());
        universe.advance(12).unwrap();
        assert_eq!(set, cells(&universe), "{rule}");
    }
    for (rule, kind) in [("B03/S23", ErrorKind::Unsupported), ("B3/S23:T4,4", ErrorKind::OutOfRange)] {
        let mut set = CellSet::from(GLIDER);
        assert_eq!(set.advance_in(&rule.parse().unwrap(), 1).unwrap_err().kind(), kind);
        assert_eq!(set, CellSet::from(GLIDER));
    }
}

/// Compares every pair of cells.
fn naive_components(cells: &CellSet, distance: u64) -> Vec<CellSet> {
    let (mut rest, mut components) = (cells.clone(), Vec::new());
    while let Some(first) = rest.iter().min_by_key(|&(x, y)| (y, x)) {
        let is_near = |a: Cell, b: Cell| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) <= distance;
        let mut component = CellSet::from([first]);
        rest.remove(first);
        while let Some(next) = rest.iter().find(|&a| component.iter().any(|b| is_near(a, b))) {
            component.insert(next);
            rest.remove(next);
        }
        components.push(component);
    }
    components
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn components_are_the_cells_that_chains_of_short_moves_join(
        points in vec((-20..20i64, -20..20i64), 0..40),
        (scale, distance) in prop_oneof![
            (Just(1), 0..12u64),
            (Just(i64::MAX / 20), (0..40u64).prop_map(|steps| steps * (i64::MAX / 20) as u64)),
            (select(vec![1, i64::MAX / 20]), Just(u64::MAX)),
        ],
    ) {
        let cells: CellSet = points.iter().map(|&(x, y)| (x * scale, y * scale)).collect();
        prop_assert_eq!(cells.components(distance), naive_components(&cells, distance));
    }
}
