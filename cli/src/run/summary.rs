//! What `run` says about its result, to people and to programs.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;
use sparselife::{Edges, Rect, Universe};

use super::drawing;
use crate::json;

/// The widest and the tallest result that is drawn.
const DRAWN: (u128, u128) = (80, 40);

#[derive(Serialize)]
struct Summary {
    generation: String,
    population: String,
    rule: String,
    /// Left out unless the background is alive.
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<&'static str>,
    /// It is null if there are no cells, and absent if they lie beyond `i64`.
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<Option<Bounds>>,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u128,
    height: u128,
}

/// One line of JSON.
pub fn json(universe: &Universe) -> String {
    let bounds =
        |area: Rect| Bounds { x: area.left(), y: area.top(), width: area.width(), height: area.height() };
    json::spaced_line(&Summary {
        generation: universe.generation().to_string(),
        population: universe.population().to_string(),
        rule: universe.rule().to_string(),
        background: universe.background_is_alive().then_some("alive"),
        bounds: universe.bounds().ok().map(|area| area.map(bounds)),
    })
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
            let (width, height) = (area.width(), area.height());
            writeln!(text, "bounds      {width}x{height} at ({}, {})", area.left(), area.top())?;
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
