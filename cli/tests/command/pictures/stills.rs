//! PNG pictures.

use sparselife::CellSet;

use super::{Picture, WHITE, brightness, command, evolved, listed, render, report, reported, shape};

#[test]
fn a_fitted_picture_has_every_cell_of_the_generation() {
    for side in [1, 3, 8] {
        let picture = Picture::png(&format!("r-pentomino -n 300 --cell-size {side}"), "");
        assert_eq!(shape(&picture.cells(side)), shape(&evolved("r-pentomino", 300)));
    }
}

#[test]
fn a_methuselah_is_framed_without_the_gliders_that_have_left() {
    let (all, later) = (evolved("r-pentomino", 2000), evolved("r-pentomino", 2100));
    let ash: CellSet = all.iter().filter(|&cell| later.contains(cell)).collect();
    assert_eq!((all.len(), ash.len()), (116, 86));
    for line in ["r-pentomino -n 2000", "r-pentomino -n 1e12", "r-pentomino -n 1e30"] {
        assert_eq!(
            shape(&Picture::png(&format!("{line} --cell-size 1"), "").cells(1)),
            shape(&ash),
            "{line}"
        );
    }
    assert_eq!(shape(&Picture::png("r-pentomino -n 2000 --cell-size 1 --all", "").cells(1)), shape(&all));
    assert!(
        report("r-pentomino -n 2000").contains("--all")
            && !report("r-pentomino -n 2000 --all").contains("--all")
    );
    let window = reported("r-pentomino -n 2000 --frames 2 --cell-size 1 --to gif", "--window");
    assert!(window.split(',').all(|number| number.parse::<i64>().unwrap().abs() < 120), "{window}");
}

#[test]
fn streams_fleets_and_approaching_ships_are_framed_whole() {
    let glider = |dx, dy| evolved("glider", 0).translated(dx, dy).unwrap();
    let (approaching, fleet) = (glider(-500, -500) | evolved("block", 0), glider(0, 0) | glider(900, 0));
    for cells in [evolved("gosper-gun", 3000), approaching, fleet] {
        assert_eq!(shape(&Picture::png("- --cell-size 1", &listed(cells.iter())).cells(1)), shape(&cells));
    }
}

#[test]
fn a_window_shows_exactly_its_cells_wherever_it_is() {
    for base in [-3, i64::MIN + 1, i64::MAX - 5] {
        let cells = [(-1, 0), (0, 0), (4, 1), (5, 1), (2, 2), (2, 3)].map(|(x, y)| (base + x, base + y));
        let picture = Picture::png(&format!("- --window {base},{base},5,3 --cell-size 4"), &listed(cells));
        assert_eq!((picture.width, picture.height), (20, 12));
        assert_eq!(picture.cells(4), CellSet::from([(0, 0), (4, 1), (2, 2)]));
    }
}

#[test]
fn a_size_is_kept_to_the_pixel() {
    for (size, expected) in [("333x77", (333, 77)), ("50", (50, 50)), ("1x1", (1, 1))] {
        let picture = Picture::png(&format!("acorn -n 500 --size {size}"), "");
        assert_eq!((picture.width, picture.height), expected);
        assert!(picture.pixels.iter().any(|&colour| colour != WHITE));
    }
}

#[test]
fn the_window_that_is_printed_draws_the_same_picture() {
    for line in ["acorn -n 100", "acorn -n 5206", "gosper-gun -n 2^40", "glider --rule B3/S23:T8,8"] {
        let window = reported(line, "--window");
        assert!(render(&format!("{line} --window {window}"), "") == render(line, ""), "{line}");
    }
    for line in ["pulsar --size 333x200", "acorn -n 5206 --size 300x200"] {
        let again = format!("{line} --window {}", reported(line, "--window"));
        assert_eq!(reported(&again, "pixels,"), reported(line, "pixels,"), "{line}");
    }
    assert_eq!(reported("glider --window -7,3,20,10", "--window"), "-7,3,20,10");
}

#[test]
fn a_window_without_a_live_cell_is_warned_of() {
    assert!(report("glider --window 100,100,5,5").starts_with("warning: the window holds no live cell\n"));
    assert!(!report("glider --window 5,5,5,5 --frames 30").contains("warning"));
}

#[test]
fn a_picture_of_one_pixel_is_little_wider_than_the_pattern() {
    for (pattern, side) in [("glider", 7), ("gosper-gun", 40), ("acorn -n 5206 --all", 2600)] {
        let cells: u64 = reported(&format!("{pattern} --size 1"), "each").parse().unwrap();
        assert!((side * 9 / 10..3 * side).contains(&cells), "{pattern}: {cells}");
    }
}

#[test]
fn only_large_cells_have_grid_lines() {
    let lines = |flags: &str| {
        let picture = Picture::png(&format!("glider --window 100,100,4,4 {flags}"), "");
        assert!(picture.pixels.iter().all(|&colour| brightness(colour) > 220), "the lines are faint");
        (0..picture.width).filter(|&x| picture.at(x, 0) != WHITE).collect::<Vec<_>>()
    };
    assert_eq!(lines("--cell-size 10"), [9, 19, 29, 39]);
    assert!(lines("--cell-size 3").is_empty() && lines("--cell-size 10 --no-grid").is_empty());
}

#[test]
fn the_dark_theme_is_the_same_picture_in_reverse() {
    let [light, dark] = ["light", "dark"].map(|theme| Picture::png(&format!("pulsar --theme {theme}"), ""));
    let bright =
        |picture: &Picture| picture.pixels.iter().map(|&colour| brightness(colour) > 128).collect::<Vec<_>>();
    assert_eq!(bright(&light), bright(&dark).iter().map(|bright| !bright).collect::<Vec<_>>());
}

#[test]
fn a_board_is_whole_inside_a_border_that_is_dashed_if_it_wraps() {
    let top_border = |edges: &str| {
        let picture =
            Picture::png(&format!("- --cell-size 10 --no-grid --edges {edges}"), "[[0,0,0,0],[0,0,0,1]]");
        assert_eq!((picture.width, picture.height, picture.cells(10)), (60, 40, CellSet::from([(4, 2)])));
        assert!(picture.at(10, 10) == WHITE && picture.at(2, 2) != WHITE);
        (10..50).filter(|&x| brightness(picture.at(x, 9)) < 160).count()
    };
    assert_eq!(top_border("dead"), 40);
    assert!((15..30).contains(&top_border("wrap")));
}

#[test]
fn a_pattern_is_not_lost_on_a_huge_board() {
    assert!(Picture::png("glider --rule B3/S23:T1000000000,1000000000", "") == Picture::png("glider", ""));
}

#[test]
fn an_empty_pattern_is_a_blank_picture() {
    let picture = Picture::png("diehard -n 130 --no-grid", "");
    assert!(picture.width > 100 && picture.pixels.iter().all(|&colour| colour == WHITE));
}

#[test]
fn from_afar_a_denser_place_is_darker() {
    // Three squares, with every cell, every fourth and every sixteenth.
    let square = |gap: usize, left: i64| {
        (0..64).step_by(gap).flat_map(move |x| (0..64).step_by(gap).map(move |y| (left + x, y)))
    };
    let cells = listed(square(1, 0).chain(square(2, 64)).chain(square(4, 128)));
    let picture = Picture::png("- --window 0,0,256,64 --size 32x9", &cells);
    let shades = [4, 12, 20, 28].map(|x| brightness(picture.at(x, 4)));
    assert!(shades.windows(2).all(|pair| pair[0] + 20 < pair[1]), "{shades:?}");
}

#[test]
fn a_lone_glider_stands_out_at_any_distance() {
    for distance in [100_000, 1 << 40, i64::MAX - 2] {
        let block = (0..900).map(|index| (index % 30 - distance, index / 30));
        let glider = evolved("glider", 0).into_iter().map(|(x, y)| (x + distance, y));
        let picture = Picture::png("-", &listed(block.chain(glider)));
        assert!(picture.width <= 1200);
        assert!(picture.cells(1).iter().any(|(x, _)| x as usize > picture.width * 9 / 10), "at {distance}");
    }
}

#[test]
fn a_pattern_beyond_i64_is_drawn_as_far_as_it_can_be_with_a_warning() {
    let picture = Picture::png("r-pentomino -n 2^100 --cell-size 2", "");
    // The six gliders have left, and the ash has not.
    assert_eq!(picture.cells(2).len(), 116 - 6 * 5);
    let done = command("render r-pentomino -n 2^100 -o -").assert();
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("beyond 64-bit coordinates"));
}

#[test]
fn no_byte_depends_on_the_engine() {
    for flags in ["--size 90", "--size 40 --frames 5"] {
        let pictures = ["sparse", "tiled", "hashlife"]
            .map(|engine| render(&format!("acorn -n 1500 {flags} --engine {engine}"), ""));
        assert!(pictures[0] == pictures[1] && pictures[1] == pictures[2]);
    }
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (output, magic) in [("a.png", &b"\x89PNG"[..]), ("a.GIF", b"GIF89a"), ("a.img --to gif", b"GIF89a")] {
        command(&format!("render blinker -o {output}"))
            .current_dir(folder.path())
            .assert()
            .success()
            .stdout_eq("");
        let name = output.split(' ').next().unwrap();
        assert!(std::fs::read(folder.path().join(name)).unwrap().starts_with(magic));
    }
}
