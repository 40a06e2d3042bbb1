//! The monitor is asked during long reads, and can stop them. It never stops a write.

use std::ops::ControlFlow;

use sparselife::{Builder, Engine, ErrorKind, Format, Universe};

use crate::{FORMATS, written};

/// A monitor that lets `calls` pass, and stops at every later one.
fn stopping_after(mut calls: u32) -> Builder {
    Universe::builder().monitor(move |_| {
        let Some(left) = calls.checked_sub(1) else { return ControlFlow::Break(()) };
        calls = left;
        ControlFlow::Continue(())
    })
}

fn soup() -> Universe {
    Universe::builder().soup(2400, 2400, 0.1, 1).unwrap()
}

#[test]
fn a_long_read_stops_in_every_format() {
    let soup = soup();
    for format in FORMATS {
        let error = stopping_after(0).read(written(&soup, format).as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "reading {format}");
    }
}

#[test]
fn a_short_file_that_stands_for_many_cells_can_be_stopped() {
    let tree: String = (1..11).map(|node| format!("{} {node} {node} {node} {node}\n", node + 3)).collect();
    for text in ["9000000o!", "1k@!\n9000000O", &format!("[M2]\n**$**$\n{tree}")] {
        let error = stopping_after(1).engine(Engine::Tiled).read(text.as_bytes()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{text}");
    }
    assert_eq!(stopping_after(0).read("3o!".as_bytes()).unwrap().population(), 3);
}

#[test]
fn the_save_after_a_stopped_run_is_finished() {
    let mut universe = soup();
    universe.set_monitor(|_| ControlFlow::Break(()));
    assert_eq!(universe.advance(1000).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(crate::read(written(&universe, Format::Rle)).population(), universe.population());
}
