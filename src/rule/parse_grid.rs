//! Reading the grid that follows a rule, such as `:T40,30` or `:K40*+1,30`.

use super::{
    Grid, Rule,
    grid::{Pair, Surface},
    parse::{is_number, squeezed},
};
use crate::base::{Error, Result, quoted};

/// A width or a height, with what it says of the edges of that length.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    twisted: bool,
    /// Whole laps are taken off it.
    shift: i64,
}

impl Side {
    /// Reads `40`, `40*`, `40-3` or `40*+1`.
    fn parse(text: &str) -> Option<Self> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (digits, twisted) = size.strip_suffix('*').map_or((size, false), |digits| (digits, true));
        // Digits that overflow are past the limit of a grid's size, and get that error.
        let length = is_number(digits).then(|| digits.parse().unwrap_or(u64::MAX))?;
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let shift = i128::from(shift).checked_rem(length.into()).map_or(shift, |rest| rest as i64);
        Some(Self { length, twisted, shift })
    }
}

impl Rule {
    /// Reads a grid with its colon. No text is the plane.
    pub(crate) fn parse_grid(text: &str) -> Result<Grid> {
        let lower = squeezed(text);
        let Some(shape) = lower.strip_prefix(':') else { return Ok(Grid::PLANE) };
        let invalid = |why| Error::invalid(format!("the rule's grid {} is not valid: {why}", quoted(text)));
        let (letter, across, down) = split(shape).ok_or_else(|| invalid(FORMS))?;
        Grid::with_surface(across.length, down.length, surface(letter, across, down).map_err(invalid)?)
    }
}

const FORMS: &str = "write :P40,30 for dead edges, :T40,30 for a torus, :K40*,30 for a Klein bottle, \
                     :C40,30 for a cross-surface or :S40 for a sphere";

/// The letter, the width and the height. One size alone is both.
fn split(shape: &str) -> Option<(&str, Side, Side)> {
    let (letter, size) = shape.split_at_checked(1)?;
    Some(match size.split_once(',') {
        Some((width, height)) => (letter, Side::parse(width)?, Side::parse(height)?),
        None => {
            let across = Side::parse(size)?;
            (letter, across, Side { twisted: false, shift: 0, ..across })
        }
    })
}

fn surface(letter: &str, across: Side, down: Side) -> Result<Surface, &'static str> {
    let shift = match (across.shift, down.shift) {
        (0, 0) => None,
        (shift, 0) => Some((Pair::TopBottom, shift)),
        (0, shift) => Some((Pair::LeftRight, shift)),
        _ => return Err("only one pair of edges can be shifted"),
    };
    let surface = match (letter, shift) {
        ("k", _) if across.twisted && down.twisted => {
            return Err("twisting both pairs of edges is written :C");
        }
        ("k", _) => {
            // As in Golly, the height is twisted by default, every shift is one cell, and an odd side has none.
            let (pair, side) =
                if across.twisted { (Pair::TopBottom, across) } else { (Pair::LeftRight, down) };
            if shift.is_some_and(|(shifted, _)| shifted != pair) {
                return Err("a Klein bottle can be shifted only on its twisted edges");
            }
            Surface::Klein(pair, shift.is_some() && side.length % 2 == 0)
        }
        ("p" | "t" | "c" | "s", _) if across.twisted || down.twisted => {
            return Err("only a Klein bottle (:K) takes a *");
        }
        ("t", Some((pair, shift))) => Surface::ShiftedTorus(pair, shift),
        ("p" | "c" | "s", Some(_)) => return Err("only a torus or a Klein bottle can be shifted"),
        ("p", None) => return Ok(Surface::Plane),
        ("t", None) => return Ok(Surface::Torus),
        ("c", None) => Surface::Cross,
        ("s", None) if across.length != down.length => return Err("a sphere is as high as it is wide"),
        ("s", None) => Surface::Sphere,
        _ => return Err(FORMS),
    };
    if across.length == 0 || down.length == 0 {
        return Err("only a plane (:P) and a torus without a shift (:T) may have an unbounded side of 0");
    }
    Ok(surface)
}
