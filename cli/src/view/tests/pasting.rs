//! Text from the terminal, with brackets and without.

use crossterm::event::MouseButton::Left;
use sparselife::{CellSet, Symmetry};

use super::{Driver, EMPTY, GLIDER, glider, shape};
use crate::view::viewer::Focus;

#[test]
fn a_paste_in_any_format_floats_until_enter_places_it() {
    for text in [
        "#N Gosper glider gun\rx = 3, y = 3\rbo$2bo$3o!\r",
        ".O.\n..O\nOOO",
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "#Life 1.06\n101 0\n102 1\n100 2\n101 2\n102 2",
        "[M2]\n.*$..*$***$\n",
        "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "glider",
    ] {
        for as_keys in [false, true].into_iter().filter(|as_keys| !as_keys || text != "glider") {
            let mut driver = Driver::new(EMPTY);
            if as_keys {
                driver.burst(&text.replace('\r', "\n"))
            } else {
                driver.paste(text)
            };
            let floating = driver.says("pop 0").says("paste -1,-1,3,3").dots();
            assert_eq!(shape(&floating, 1), shape(&glider(), 4), "{text}");
            assert_eq!(driver.press("\n").cells(), glider().translated(-1, -1).unwrap(), "{text}");
            assert_eq!(driver.dots(), floating);
        }
    }
}

#[test]
fn a_floating_pattern_is_drawn_where_it_will_land_after_any_move_or_turn() {
    let turned = glider().transformed(Symmetry::RotateClockwise).unwrap();
    let flipped = turned.transformed(Symmetry::FlipLeftRight).unwrap();
    for (keys, expected) in
        [("→↓↓", glider()), ("-T←↑", turned.clone()), ("--T↓→F", flipped), ("+TTTTT↑", turned)]
    {
        let mut driver = Driver::new(EMPTY);
        let floating = driver.paste(GLIDER).press(keys).dots();
        assert_eq!(driver.press("\n").dots(), floating, "{keys}");
        assert_eq!(shape(&driver.cells(), 1), shape(&expected, 1), "{keys}");
    }
}

#[test]
fn the_mouse_carries_a_floating_pattern_and_esc_drops_it() {
    let mut driver = Driver::new(EMPTY);
    driver.paste(GLIDER).drag(Left, (38, 10), (44, 12)).says("paste 2,1,3,3");
    driver.click((20, 5)).says("paste -11,-7,3,3");
    assert!(driver.press("\x1b").dots().is_empty());
    assert_eq!(driver.press("q").viewer.focus, Focus::Done);
}

#[test]
fn undoing_a_paste_keeps_the_cells_that_it_covered() {
    let mut driver = Driver::new(GLIDER);
    driver.paste("3o$3o$3o!").press("\n").says("pop 9");
    assert_eq!(driver.press("u").settle().cells(), glider());
}

#[test]
fn a_paste_that_leaves_the_board_goes_on_floating() {
    let mut driver = Driver::new("x = 0, y = 0, rule = B3/S23:P4,4\n!");
    driver.paste(GLIDER).press("→→\n").says("outside the 4×4 grid").says("pop 0");
    driver.press("←←\n").says("pop 5");
}

#[test]
fn an_empty_board_takes_the_rule_of_a_paste_and_another_is_told_of_it() {
    let replicator = "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!";
    Driver::new(EMPTY).paste(replicator).press("\n").says("16 gen/s  B36/S23");
    Driver::new(GLIDER).paste(replicator).press("\n").says("16 gen/s  B3/S23").says("meant for B36/S23");
}

#[test]
fn text_that_is_no_pattern_gets_a_message_and_changes_nothing() {
    let mut driver = Driver::new(GLIDER);
    driver
        .paste("sq")
        .says("nothing was pasted")
        .burst("Dear reader, do not quit.\n")
        .says("nothing was pasted");
    driver.paste(EMPTY).says("no live cell").says("gen 0  pop 5  paused");
    assert_eq!((&driver.viewer.focus, driver.cells()), (&Focus::Cells, glider()));
}

#[test]
fn no_burst_or_paste_saves_a_file_until_enter_is_pressed() {
    let folder = tempfile::tempdir().unwrap();
    let [name, bare] = ["a.rle", "a note"].map(|name| folder.path().join(name).display().to_string());
    let is_empty = || folder.path().read_dir().unwrap().next().is_none();
    for text in [
        format!("s{name}\n"),
        format!("#N Gos{name}\n3o!"),
        format!("nns{name}\ny\n"),
        format!("\x1bs{name}\n\n"),
    ] {
        Driver::new(GLIDER).burst(&text).burst("\ny");
        assert!(is_empty(), "{text}");
    }
    Driver::new(GLIDER).press("s").burst(&format!("{bare}\n")).says("Save as");
    Driver::new(GLIDER).press("s").burst(&format!("{name}\n3o!\n"));
    let mut driver = Driver::new(GLIDER);
    driver.press("s").paste(&format!("{name}\n"));
    assert!(is_empty());
    driver.press("\n").says("Saved");
}

#[test]
fn a_burst_of_commands_still_acts_as_keys() {
    let mut driver = Driver::new(EMPTY);
    assert_eq!(driver.burst("ex→x→x").cells(), CellSet::from([(0, 0), (1, 0), (2, 0)]));
    driver.burst("]]g100\nnn").settle().says("gen 102  pop 3  paused   64 gen/s");
    let folder = tempfile::tempdir().unwrap();
    driver.press("s").burst(&format!("{}\n", folder.path().join("a.rle").display())).says("Saved");
}
