//! Playing, looking and saving.

use std::time::Instant;

use crossterm::event::{MouseButton, MouseEventKind};
use sparselife::{CellSet, Universe};

use super::{Driver, EMPTY, GLIDER, shape};
use crate::view::{keys, viewer::Focus};

#[test]
fn the_screen_shows_the_cells_from_large_blocks_to_braille() {
    let mut driver = Driver::named("pulsar");
    let cells = driver.cells();
    for (keys, side) in [("", 4), ("-", 2), ("-", 1)] {
        assert_eq!(shape(&driver.press(keys).dots(), 1), shape(&cells, side));
    }
    assert_eq!(shape(&Driver::new(GLIDER).press("+").dots(), 1), shape(&GLIDER.parse().unwrap(), 8));
}

#[test]
fn a_lone_glider_is_visible_at_every_zoom_and_zooming_back_finds_it() {
    let mut driver = Driver::new(GLIDER);
    let before = driver.dots();
    for _ in 0..70 {
        assert!(!driver.press("-").dots().is_empty());
    }
    assert_eq!(driver.says("zoom 1:2^63").press(&"+".repeat(65)).dots(), before);
}

#[test]
fn the_status_line_has_generation_population_speed_and_rule() {
    let mut driver = Driver::named("gosper-gun");
    driver.says("gen 0  pop 36  paused   16 gen/s  B3/S23  zoom 4:1  title");
    driver.press("g1200\n]").settle().says("gen 1,200  pop 236  paused   32 gen/s");
}

#[test]
fn play_keeps_the_speed_and_pause_holds_still() {
    let mut driver = Driver::new(GLIDER);
    driver.press(" ").wait(990).says("gen 16 ").says("playing");
    driver.press(" ").wait(990).says("gen 16 ").says("paused");
    driver.press("]]]] ").wait(990).says("gen 272 ").says("256 gen/s");
}

#[test]
fn steps_go_both_ways_and_stop_at_the_start() {
    let mut driver = Driver::new(&format!("#CXRLE Pos=0,0 Gen=5\n{GLIDER}"));
    let start = driver.cells();
    let next = driver.press("n").settle().says("gen 6 ").cells();
    assert_ne!(next, start);
    assert_eq!(driver.press("nnn").settle().says("gen 9 ").press("bbb").settle().cells(), next);
    assert_eq!(
        driver.press("]]]]N").settle().says("gen 14 ").press("BB").settle().says("gen 5 ").cells(),
        start
    );
    driver.press("b").says("where the pattern starts");
}

#[test]
fn the_speed_reaches_astronomical_steps_and_one_step_back_is_exact() {
    let mut driver = Driver::new(GLIDER);
    driver.press("}}}}]N").settle().says("2^45 gen/s").says("out of sight").press("bbbbf").settle();
    assert_eq!(driver.viewer.timeline.universe().generation(), (1 << 40) - 4);
    let distance = (1 << 38) - 1;
    let start: CellSet = GLIDER.parse().unwrap();
    assert_eq!(driver.cells(), start.iter().map(|(x, y)| (x + distance, y + distance)).collect());
    assert_eq!(shape(&driver.dots(), 1), shape(&start, 4));
}

#[test]
fn keys_answer_in_the_middle_of_a_step_that_would_never_end() {
    let mut driver = Driver::new("x = 3, y = 3, rule = B34/S34\n3o$obo$2o2bo$5o$b3obo!");
    driver.press("g1e30\n").viewer.tick(Instant::now());
    driver.says("working").press("-").says("zoom 2:1").press(" ").says("paused");
    assert!(driver.viewer.timeline.target().is_none());
    assert!(driver.viewer.timeline.universe().generation().to_u64().is_some());
}

#[test]
fn arrows_and_drags_pan_and_fit_comes_back() {
    let mut driver = Driver::new(GLIDER);
    let (x, y) = driver.first_live();
    assert_eq!(driver.press("→↓").first_live(), (x - 8, y - 2));
    driver.press("f").mouse(MouseEventKind::Down(MouseButton::Left), (10, 10));
    driver.mouse(MouseEventKind::Drag(MouseButton::Left), (16, 7));
    assert_eq!(driver.mouse(MouseEventKind::Up(MouseButton::Left), (16, 7)).first_live(), (x + 6, y - 3));
    driver.says("pop 5 ");
}

#[test]
fn fit_frames_what_stays_and_then_the_ship_that_has_left() {
    let mut driver = Driver::new("2o$2o5000$5001bo$5002bo$5000b3o!");
    driver.says("zoom 4:1").says("f again").press("f").says("zoom 1:").press("f").says("zoom 4:1");
}

#[test]
fn the_wheel_zooms_about_the_pointer() {
    let mut driver = Driver::named("gosper-gun");
    let at = driver.press("-").first_live();
    let (x, y) = driver.mouse(MouseEventKind::ScrollUp, at).says("zoom 4:1").first_live();
    assert!(x.abs_diff(at.0) <= 2 && y.abs_diff(at.1) <= 1, "{at:?} moved to {x}, {y}");
}

#[test]
fn tracking_keeps_a_spaceship_in_view() {
    let mut driver = Driver::new(GLIDER);
    driver.press("t]]]]] ").wait(2000).says("tracking");
    assert_eq!(driver.dots().len(), 5 * 16);
}

#[test]
fn a_click_toggles_the_cell_under_it_and_from_afar_zooms_in() {
    let mut driver = Driver::new(GLIDER);
    let (start, at) = (driver.cells(), driver.first_live());
    assert!(!driver.press(" ").click(at).says("pop 4  paused").cells().contains((1, 0)));
    assert_eq!(driver.click((at.0 + 1, at.1)).cells(), start);
    assert_eq!(driver.press("--").click((40, 11)).says("zoom 4:1").cells(), start);
}

#[test]
fn the_cursor_draws_and_a_rewind_keeps_the_drawing() {
    let mut driver = Driver::new(EMPTY);
    let blinker = CellSet::from([(0, 0), (1, 0), (2, 0)]);
    assert_eq!(driver.press("e\n→\n→x").says("cell 2,0").cells(), blinker);
    assert_eq!(driver.press("nnn").settle().press("↓↓\nr").settle().cells(), blinker);
    driver.press(&"←".repeat(100)).says("cell -98,2");
}

#[test]
fn a_board_shows_its_outside_and_refuses_a_cell_there() {
    let mut driver = Driver::new("x = 3, y = 3, rule = B3/S23:P4,4\nbo$2bo$3o!");
    let inside = driver.lines()[..22].concat().chars().filter(|&symbol| symbol != '░').count();
    assert_eq!(inside, 4 * 4 * 2);
    driver.click((0, 0)).says("outside the 4×4 grid").press("n").settle().says("pop 4");
}

#[test]
fn a_pattern_beyond_i64_shows_what_it_can() {
    let mut driver = Driver::named("r-pentomino");
    driver.press("g2^100\n").settle().says("gen 1.2676e30  pop 116");
    assert_eq!(driver.press("f").says("beyond 64-bit").press("\x1b").says("zoom 1:1").dots().len(), 86);
}

#[test]
fn saving_asks_before_it_replaces_and_quitting_before_it_loses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.rle");
    let save = format!("s{}x\x08\n", path.display());
    let saved = || Universe::read(std::fs::File::open(&path).unwrap()).unwrap();
    let mut driver = Driver::new(GLIDER);
    driver.press("n").settle().press(&save).says("Saved");
    assert_eq!((saved().generation(), saved().to_cell_set().unwrap()), (1.into(), driver.cells()));

    driver.press("e↑↑↑\nq").says("Quit without saving").press("n");
    driver.press(&save).says("Replace").press("n").says("Not saved");
    assert_eq!(saved().population(), 5);
    driver.press(&save).press("y");
    assert_eq!(saved().population(), 6);
    assert_eq!(driver.press("q").viewer.focus, Focus::Done);
}

#[test]
fn a_save_says_what_its_format_loses() {
    let folder = tempfile::tempdir().unwrap();
    let save = format!("s{}\n", folder.path().join("a.cells").display());
    let message = Driver::new(GLIDER).press("n").settle().press(&save).viewer.message.take().unwrap();
    assert!(message.contains("cannot keep") && message.contains("generation"), "{message}");
}

#[test]
fn a_cancelled_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "old").unwrap();
    Driver::cancelling(GLIDER, || true).press(&format!("s{}\ny", path.display())).says("Cancelled");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_bad_answer_is_explained_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver = Driver::new(GLIDER);
    driver.press("gsoon\n").says("is not a count").press("s-\n").says("not an ordinary file");
    driver.press(&format!("s{}\n", folder.path().join("no/such.rle").display())).says("Error: cannot write");
    driver.press("sname\x1b").says("gen 0  pop 5");
    assert_eq!(driver.viewer.focus, Focus::Cells);
}

#[test]
fn the_help_lists_every_key_and_scrolls_when_it_must() {
    let mut driver = Driver::new(GLIDER);
    driver.press("?");
    for (_, action) in keys::HELP {
        driver.says(action);
    }
    driver.terminal.backend_mut().resize(60, 6);
    driver.says("scroll").press(&"↓".repeat(30)).says("this list").press("↑q");
    assert_eq!(driver.viewer.focus, Focus::Cells);
}

#[test]
fn every_key_works_in_a_window_of_any_size() {
    for (width, height) in [(0, 0), (1, 1), (2, 1), (1, 30), (30, 1), (30, 2), (5, 8), (300, 90)] {
        let mut driver = Driver::new(GLIDER);
        driver.terminal.backend_mut().resize(width, height);
        for key in "?↓\x1bf+++--→↓tnbe→\n\nv→cpTF\nuuuAxua\x1bs界x\x1bg4\nf".chars() {
            driver.press(&key.to_string()).settle().lines();
        }
        driver.terminal.backend_mut().resize(80, 24);
        driver.says("gen 4  pop 5").press("f");
        assert_eq!(driver.dots().len(), 5 * 16);
    }
}

#[test]
fn a_title_cannot_command_the_terminal() {
    let mut driver = Driver::new(GLIDER);
    driver.viewer.title = "\x1b[2J".into();
    driver.says("\\u{1b}[2J");
}
