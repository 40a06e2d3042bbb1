//! The hash set on the unbounded plane.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sparselife::{CellSet, Rect};

use crate::{GLIDER, pattern};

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
