//! `--history`: the cells that have been alive, under the live ones.

use sparselife::CellSet;

use super::{Picture, WHITE, animations::frames, evolved, report, shape};

/// The cells that are not blank, in a picture with one pixel to a cell.
fn touched(picture: &Picture) -> CellSet {
    let pixels = (0..picture.width).flat_map(|x| (0..picture.height).map(move |y| (x, y)));
    pixels.filter(|&(x, y)| picture.at(x, y) != WHITE).map(|(x, y)| (x as i64, y as i64)).collect()
}

/// The cells of a built-in pattern in all generations up to `last`.
fn gathered(name: &str, last: usize) -> CellSet {
    let (mut cells, mut all) = (evolved(name, 0), CellSet::new());
    for _ in 0..=last {
        all.extend(cells.iter());
        cells.step();
    }
    all
}

#[test]
fn the_picture_has_every_cell_that_has_lived_and_the_live_ones_on_top() {
    for (name, generations) in [("r-pentomino", 150), ("gosper-gun", 70), ("diehard", 129)] {
        let picture = Picture::png(&format!("{name} -n {generations} --history --cell-size 1"), "");
        assert_eq!(shape(&touched(&picture)), shape(&gathered(name, generations)), "{name}");
        assert_eq!(shape(&picture.cells(1)), shape(&evolved(name, generations)), "{name}");
    }
}

#[test]
fn each_frame_has_the_generations_that_were_skipped_too() {
    let frames = frames("r-pentomino -n 10 --frames 6 --step 7 --history --cell-size 1");
    assert_eq!(frames.len(), 6);
    for (index, frame) in frames.iter().enumerate() {
        assert_eq!(shape(&touched(frame)), shape(&gathered("r-pentomino", 10 + 7 * index)));
    }
}

#[test]
fn a_frame_is_the_still_picture_also_under_b0() {
    let flags = "glider --rule B03/S23 --window -20,-20,40,40 --cell-size 2 --history";
    assert!(frames(&format!("{flags} --frames 4"))[3] == Picture::png(&format!("{flags} -n 3"), ""));
}

#[test]
fn a_gun_loops_over_its_whole_history_and_a_spaceship_leaves_a_track() {
    let gun = frames("gosper-gun --history --cell-size 1");
    assert!(gun.len() == 30 && gun.iter().all(|frame| touched(frame) == touched(&gun[0])));
    let glider = frames("glider --history --cell-size 1");
    assert_eq!(shape(&touched(&glider[99])), shape(&gathered("glider", 99)));
}

#[test]
fn the_far_ends_of_tracks_are_left_out_unless_all_is_asked_for() {
    let line = "r-pentomino -n 1103 --history --cell-size 1";
    assert!(report(line).contains("--all") && Picture::png(line, "").width < 250);
    let all = Picture::png(&format!("{line} --all"), "");
    assert_eq!(shape(&touched(&all)), shape(&gathered("r-pentomino", 1103)));
}
