//! What `run` says about its result, to people and to programs.

use std::fmt::Write;

use anyhow::Result;
use sparselife::{Edges, Rect, Universe};

use super::drawing;

/// The widest and the tallest result that is drawn.
const DRAWN: (u128, u128) = (80, 40);

/// One line of JSON. `bounds` is null if there are no cells, and absent if they lie beyond `i64`.
/// `background` is there only while it is alive.
pub fn json(universe: &Universe) -> String {
    let (generation, population) = (universe.generation(), universe.population());
    let rule = serde_json::Value::from(universe.rule().to_string());
    // A side may be 2^64, which JSON allows and `serde_json` does not.
    let bounds = match universe.bounds() {
        Ok(Some(area)) => {
            let (x, y, width, height) = (area.left(), area.top(), area.width(), area.height());
            format!(r#", "bounds": {{"x": {x}, "y": {y}, "width": {width}, "height": {height}}}"#)
        }
        Ok(None) => r#", "bounds": null"#.into(),
        Err(_) => String::new(),
    };
    let background = if universe.background_is_alive() { r#", "background": "alive""# } else { "" };
    format!(
        r#"{{"generation": "{generation}", "population": "{population}", "rule": {rule}{background}{bounds}}}"#
    ) + "\n"
}

/// A few lines, and a drawing if the result is small: of the whole board where it is bounded.
pub fn text(universe: &Universe) -> Result<String> {
    let mut text = String::new();
    writeln!(text, "generation  {}", universe.generation())?;
    writeln!(text, "population  {}", universe.population())?;
    writeln!(text, "rule        {}", universe.rule())?;
    if let Some(board) = universe.rule().area() {
        writeln!(text, "board       {}", describe_board(board, universe.rule().edges()))?;
    }
    if universe.background_is_alive() {
        writeln!(text, "background  alive, so the cells that are counted and drawn are the dead ones")?;
    }
    let bounds = universe.bounds();
    match bounds {
        Ok(Some(area)) => {
            writeln!(
                text,
                "bounds      {}x{} at ({}, {})",
                area.width(),
                area.height(),
                area.left(),
                area.top()
            )?;
        }
        Ok(None) => {}
        Err(_) => writeln!(text, "bounds      beyond 64-bit coordinates")?,
    }
    let small = |area: &Rect| drawing::fits(*area, DRAWN);
    if let Some(area) = universe.rule().area().filter(small).or(bounds.ok().flatten().filter(small)) {
        text.push('\n');
        text += &drawing::draw(universe, area);
    }
    Ok(text)
}

/// A grid in words, for those who do not read `:P3,4`.
fn describe_board(board: Rect, edges: Edges) -> String {
    // An axis without bounds spans more than a `u64` holds.
    let counted = |count: u128, noun: &str| match u64::try_from(count) {
        Ok(1) => format!("1 {noun}"),
        Ok(count) => format!("{count} {noun}s"),
        Err(_) => format!("endless {noun}s"),
    };
    let edges = match edges {
        Edges::Dead => "dead edges",
        Edges::Wrap => "edges that wrap around",
        _ => "edges joined as the rule says",
    };
    format!("{}, {}, {edges}", counted(board.height(), "row"), counted(board.width(), "column"))
}
