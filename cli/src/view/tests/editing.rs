//! Drawing, selecting, the clipboard, undo, rules and analysis.

use crossterm::event::MouseButton::{Left, Right};
use sparselife::{CellSet, Count, Universe};

use super::{Driver, EMPTY, GLIDER, glider};

/// A block at the origin, and a blinker to its right.
const TWO_OBJECTS: &str = "#N Two\nx = 9, y = 2\n2o4b3o$2o!";

fn cells(rle: &str) -> CellSet {
    rle.parse().unwrap()
}

#[test]
fn a_drag_draws_an_unbroken_line_or_erases_one_and_is_one_undo() {
    let mut driver = Driver::new(EMPTY);
    let line: CellSet = (0..=10).map(|x| (x, 0)).collect();
    assert_eq!(driver.press("e").drag(Left, (40, 11), (60, 11)).cells(), line);
    assert_eq!(driver.drag(Left, (44, 11), (70, 11)).cells(), cells("2o!"));
    assert_eq!(driver.press("u").settle().cells(), line);
    let diagonal: CellSet = (0..5).map(|step| (-step, step)).collect();
    assert_eq!(driver.press("u").settle().drag(Left, (40, 11), (32, 15)).cells(), diagonal);
}

#[test]
fn a_stroke_stops_at_the_edge_of_a_board() {
    let mut driver = Driver::new("x = 0, y = 0, rule = B3/S23:P4,4\n!");
    driver.press("e").drag(Left, (40, 11), (70, 11)).says("pop 2 ");
}

#[test]
fn the_arrows_or_a_drag_select_and_delete_removes_those_cells_alone() {
    let mut driver = Driver::new(TWO_OBJECTS);
    let (x, y) = driver.first_live();
    driver.press("v↑→→→").says("selected 4,0,4,2");
    assert_eq!(driver.press("d").cells(), cells("2o6bo$2o!"));
    driver.press("\x1b").drag(Right, (x + 3, y + 1), (x, y)).says("selected 0,0,2,2");
    assert_eq!(driver.press("d").cells(), cells("8bo!"));
    driver.press("d").says("no live cell").press("\x1bd").says("nothing is selected");
}

#[test]
fn from_afar_a_selection_holds_every_cell_under_its_characters() {
    let mut driver = Driver::named("pulsar");
    let at = driver.press("------").first_live();
    assert!(driver.drag(Right, (at.0 + 1, at.1 + 1), at).press("d").cells().is_empty());
}

#[test]
fn a_cut_pasted_at_once_is_back_in_its_place_and_can_be_moved() {
    let mut driver = Driver::new(GLIDER);
    assert_eq!(driver.press("Ax").says("pop 0").press("p\n").cells(), glider());
    assert_eq!(driver.press("Axp→→↑\n").cells(), glider().translated(2, -1).unwrap());
    driver.press("p←←←←\n").says("pop 10");
}

#[test]
fn a_copy_goes_to_the_system_as_rle_with_its_rule() {
    let mut driver = Driver::new(&TWO_OBJECTS.replace("y = 2", "y = 2, rule = B36/S23"));
    let mut copy =
        |keys| Universe::read(&driver.press(keys).viewer.for_system_clipboard.take().unwrap()[..]).unwrap();
    let (whole, part) = (copy("c"), copy("v↑←←←←c"));
    assert_eq!((whole.name(), whole.population()), (Some("Two"), 7.into()));
    assert_eq!((part.name(), part.to_cell_set().unwrap()), (None, cells("2o$2o!")));
    assert_eq!(part.rule().to_string(), "B36/S23");
}

#[test]
fn undo_returns_to_the_generation_of_the_edit_and_redo_makes_it_again() {
    let mut driver = Driver::new(GLIDER);
    let before = driver.press("u").says("nothing to undo").press("g8\n").settle().cells();
    let after = driver.press("e↑↑↑\n").cells();
    assert_eq!(driver.press("g50\n").settle().press("u").settle().says("gen 8 ").cells(), before);
    assert_eq!(driver.press("nn").settle().press("U").settle().says("gen 8 ").cells(), after);
    driver.press("u").settle().press("→\nU").says("nothing to redo");
}

#[test]
fn a_new_rule_keeps_the_grid_and_can_be_undone() {
    let mut driver = Driver::new("x = 2, y = 2, rule = B3/S23:T8,8\n2o$2o!");
    driver.press("RSeeds\n").says("B2/S:T8,8").press("n").settle().says("pop 8");
    driver.press("u").settle().says("B3/S23:T8,8").press("n").settle().says("pop 4");
    driver.press("Rnonsense\n").says("Error: ").press("RB3/S23:P1,1\n").says("outside").says("B3/S23:T8,8");
    driver.press("RB3/S23:P0,0\n").says("B3/S23  ");
}

#[test]
fn the_analysis_is_of_the_selection_or_else_of_the_whole() {
    let mut driver = Driver::new(TWO_OBJECTS);
    driver.press("a").says("The pattern: oscillator, period 2").says("blinker");
    driver.press("v↑←←←←a").says("The selection: still life: block (xs4_33)");
    Driver::cancelling("bo$3bo$2o2b3o!", || true).press("a").says("Cancelled");
}

#[test]
fn a_huge_pattern_is_cut_turned_placed_and_undone() {
    let mut driver = Driver::named("gosper-gun");
    let original = driver.press("g2^40\n").settle().viewer.timeline.universe().clone();
    let population: Count = original.population();
    driver.press("fAc").says("too many for the system's clipboard").press("pT↓\n");
    assert_eq!(*driver.viewer.timeline.population(), &population + &population);
    driver.press("Ad").says("pop 0").press("uu").settle();
    assert!(driver.viewer.timeline.universe().same_cells(&original).unwrap());
}
