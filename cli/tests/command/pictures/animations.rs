//! GIF animations.

use sparselife::CellSet;

use super::{Picture, WHITE, evolved, listed, render, reported, shape};

/// The frames as a player shows them, and their delays in hundredths of a second.
fn play(bytes: &[u8]) -> (Vec<Picture>, Vec<u16>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let mut canvas = Picture { width, height, pixels: vec![[255, 0, 255]; width * height] };
    let (mut frames, mut delays) = (Vec::new(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if alpha != 0 {
                canvas.pixels[(top + index / across) * width + left + index % across] = [red, green, blue];
            }
        }
        frames.push(canvas.clone());
        delays.push(frame.delay);
    }
    (frames, delays)
}

pub fn frames(line: &str) -> Vec<Picture> {
    play(&render(&format!("{line} --to gif"), "")).0
}

#[test]
fn one_steady_window_holds_every_cell_of_every_frame() {
    let frames = frames("r-pentomino -n 10 --frames 25 --step 7 --cell-size 3");
    assert_eq!(frames.len(), 25);
    let (drawn, real) = (frames[0].cells(3).bounds().unwrap(), evolved("r-pentomino", 10).bounds().unwrap());
    for (index, frame) in frames.iter().enumerate() {
        let moved = |(x, y)| (x - drawn.left() + real.left(), y - drawn.top() + real.top());
        assert_eq!(
            frame.cells(3).iter().map(moved).collect::<CellSet>(),
            evolved("r-pentomino", 10 + 7 * index)
        );
    }
}

#[test]
fn a_frame_is_the_still_picture_of_its_generation() {
    let flags = "gosper-gun --window -3,-3,30,20 --cell-size 7 --theme dark";
    assert!(frames(&format!("{flags} --frames 12"))[11] == Picture::png(&format!("{flags} -n 11"), ""));
}

#[test]
fn with_no_frame_count_a_cycle_loops_once() {
    for (line, count) in [
        ("block", 1),
        ("pulsar", 3),
        ("glider", 4),
        ("pentadecathlon --step 6", 5),
        ("pentadecathlon --step 1e30", 3),
        ("glider --rule B3/S23:T8,8", 32),
        ("diehard", 100),
        ("gosper-gun", 30),
        ("gosper-gun --step 4", 15),
        ("gosper-gun --follow", 100),
    ] {
        assert_eq!(frames(&format!("{line} --cell-size 1")).len(), count, "{line}");
    }
}

#[test]
fn a_gun_loops_without_a_jump_and_its_stream_crosses_the_edge() {
    for (gun, period) in [("gosper-gun", 30), ("gosper-gun -n 17", 30), ("simkin-gun", 120)] {
        let line = format!("{gun} --cell-size 1 --to gif");
        let (first, window) = (reported(&line, "generations"), reported(&line, "--window"));
        let name = gun.split(' ').next().unwrap();
        let longer =
            frames(&format!("{name} -n {first} --window {window} --cell-size 1 --frames {}", period + 1));
        assert!(
            frames(&format!("{gun} --cell-size 1")) == longer[..period] && longer[period] == longer[0],
            "{gun}"
        );
        let at_edge = |frame: &Picture| {
            let (right, bottom) = (frame.width as i64 - 1, frame.height as i64 - 1);
            frame.cells(1).iter().any(|(x, y)| x == 0 || y == 0 || x == right || y == bottom)
        };
        assert!(longer.iter().any(at_edge), "{gun}");
    }
}

#[test]
fn a_gun_that_is_yet_to_form_is_drawn_from_its_start() {
    // Far more cells than the gun has die at once, so the start is nothing like the loop.
    let sparks = (0..100).map(|x| (3 * x, -50));
    let file =
        render("- --cell-size 1 --to gif", &listed(evolved("gosper-gun", 0).into_iter().chain(sparks)));
    let frames = play(&file).0;
    assert_eq!((frames.len(), frames[0].cells(1).len()), (100, 136));
}

#[test]
fn a_followed_spaceship_comes_back_to_the_same_pixels() {
    for name in ["glider", "lwss"] {
        let followed = frames(&format!("{name} --follow --frames 41 --cell-size 8"));
        assert!(followed[0] != followed[1] && followed[0] == followed[4] && followed[0] == followed[40]);
        assert!(followed[..4] == frames(&format!("{name} --cell-size 8")));
    }
}

#[test]
fn following_holds_any_pattern_at_any_step() {
    for (index, frame) in frames("r-pentomino --follow --frames 9 --step 20 --cell-size 1").iter().enumerate()
    {
        assert_eq!(shape(&frame.cells(1)), shape(&evolved("r-pentomino", 20 * index)));
    }
    for step in ["2^60", "2^64"] {
        let far = frames(&format!("glider --follow --frames 2 --step {step}"));
        assert!(far[0] == far[1]);
    }
}

#[test]
fn an_animation_goes_on_after_its_pattern_dies_or_leaves() {
    for line in [
        "diehard --step 65",
        "diehard --step 65 --follow",
        "glider --step 2^64 --follow",
        "glider --step 2^200",
    ] {
        let frames = frames(&format!("{line} --frames 4 --no-grid"));
        assert!(
            !frames[0].cells(1).is_empty() && frames[3].pixels.iter().all(|&colour| colour == WHITE),
            "{line}"
        );
    }
}

#[test]
fn the_frame_rate_holds_on_average() {
    let delays = |flags: &str| play(&render(&format!("block --size 8 --frames 30 {flags}"), "")).1;
    assert_eq!(delays(""), [10; 30]);
    assert_eq!(delays("--fps 0.5"), [200; 30]);
    assert_eq!(delays("--fps 30").iter().sum::<u16>(), 100);
}
