//! Cells drawn as text, and the steady window that `--show` draws.

use anyhow::Result;
use sparselife::{Count, Rect, Universe};

use crate::{report::Status, units, watch::Watch};

/// The widest and the tallest window that `--show` chooses. A larger one would be hard to read.
const LARGEST_CHOSEN: (u128, u128) = (200, 100);
/// The most cells in a window that is asked for, which makes ten megabytes a drawing.
const MOST_CELLS: u128 = 10_000_000;
/// The most drawings that the window is fitted to, so that the first one is not kept waiting by a long run.
const MOST_FITTED: usize = 1000;

/// A line of `.` and `O` for each row of `area`.
pub fn draw(universe: &Universe, area: Rect) -> String {
    let mut text = String::new();
    for y in area.top()..=area.bottom() {
        text.extend((area.left()..=area.right()).map(|x| if universe.get((x, y)) { 'O' } else { '.' }));
        text.push('\n');
    }
    text
}

/// Parses `--window`.
pub fn window(text: &str) -> Result<Rect, String> {
    let area = units::rectangle(text)?;
    match area.width().saturating_mul(area.height()) {
        ..=MOST_CELLS => Ok(area),
        _ => Err(format!("a drawing has at most {MOST_CELLS} cells; `sparselife render` takes any window")),
    }
}

/// Whether `area` is no wider and no taller than `largest`.
pub fn fits(area: Rect, largest: (u128, u128)) -> bool {
    area.width() <= largest.0 && area.height() <= largest.1
}

/// A small board, or else the box that holds the cells at each of `generations`, for as long as it stays small.
pub fn steady_window(
    universe: &Universe,
    generations: impl Iterator<Item = Count>,
    watch: &Watch,
) -> Result<Rect> {
    if let Some(board) = universe.rule().area().filter(|&board| fits(board, LARGEST_CHOSEN)) {
        return Ok(board);
    }
    let first = universe.bounds()?.unwrap_or(Rect::new((0, 0), (0, 0)));
    if !fits(first, LARGEST_CHOSEN) {
        let whole = units::exact_rectangle(first);
        return Err(Status::Usage
            .because(format!("the pattern is too large to show: choose a part of --window {whole}")));
    }
    let (mut window, mut ahead) = (first, universe.clone());
    for generation in generations.take(MOST_FITTED) {
        ahead.advance_to(&generation).map_err(|error| watch.explain(error))?;
        match ahead.bounds().map(|live| live.map_or(window, |live| live.union(window))) {
            Ok(larger) if fits(larger, LARGEST_CHOSEN) => window = larger,
            _ => break,
        }
    }
    Ok(window)
}
