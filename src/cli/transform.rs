//! The flags of `convert` that move and turn a pattern.

use anyhow::{Context, Result};
use sparselife::{Cell, CellSet, Edges, Rect, Rule, Symmetry, Universe};

use super::input::one_of;

const ROTATIONS: [(&str, Symmetry); 3] = [
    ("cw", Symmetry::RotateClockwise),
    ("ccw", Symmetry::RotateCounterClockwise),
    ("180", Symmetry::Rotate180),
];

const FLIPS: [(&str, Symmetry); 4] = [
    ("left-right", Symmetry::FlipLeftRight),
    ("top-bottom", Symmetry::FlipTopBottom),
    ("diagonal", Symmetry::FlipDiagonal),
    ("anti-diagonal", Symmetry::FlipAntiDiagonal),
];

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Turn a quarter clockwise or counter-clockwise, or a half; the top left corner stays where it is
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = one_of(&ROTATIONS))]
    rotate: Option<Symmetry>,

    /// Mirror, after any --rotate
    #[arg(long, value_name = "MIRROR", ignore_case = true, value_parser = one_of(&FLIPS))]
    flip: Option<Symmetry>,

    /// Move to the right and down, after any --rotate and --flip, as in 10,-3
    #[arg(long = "move", value_name = "DX,DY", allow_hyphen_values = true, value_parser = offset)]
    offset: Option<Cell>,
}

fn offset(text: &str) -> Result<Cell, &'static str> {
    let pair =
        text.split_once(',').and_then(|(dx, dy)| Some((dx.trim().parse().ok()?, dy.trim().parse().ok()?)));
    pair.ok_or("write two 64-bit integers with a comma between them, such as 10,-3")
}

impl Options {
    /// `universe` with the flags applied.
    pub fn apply(&self, mut universe: Universe) -> Result<Universe> {
        if (self.rotate, self.flip, self.offset) == (None, None, None) {
            return Ok(universe);
        }
        let old = universe.to_cell_set().context("cannot list the cells to move them")?;
        let (mut cells, mut rule) = (old.clone(), universe.rule().clone());
        for symmetry in self.rotate.into_iter().chain(self.flip) {
            (cells, rule) = turned(&cells, &rule, symmetry)?;
        }
        if let Some(offset) = self.offset {
            cells = moved(&cells, &rule, offset)?;
        }
        // Editing the universe keeps all that it holds besides its cells.
        old.iter().filter(|&cell| !cells.contains(cell)).try_for_each(|cell| universe.set(cell, false))?;
        if rule != *universe.rule() {
            universe.set_rule(rule)?;
        }
        cells.iter().try_for_each(|cell| universe.set(cell, true)).context("cannot move the pattern")?;
        Ok(universe)
    }
}

/// The first cell and the length of each axis of the grid, or `None` where it is unbounded.
fn sides(rule: &Rule) -> [Option<(i64, u64)>; 2] {
    let side = |first, length: u128| Some((first, u64::try_from(length).ok()?));
    rule.area().map_or([None; 2], |area| [side(area.left(), area.width()), side(area.top(), area.height())])
}

/// Turns the cells within their box. A bounded grid is their box, and turns with them.
fn turned(cells: &CellSet, rule: &Rule, symmetry: Symmetry) -> Result<(CellSet, Rule)> {
    let bounds = cells.bounds().unwrap_or(Rect::new((0, 0), (0, 0)));
    let span = |side: Option<(i64, u64)>, open| {
        side.map_or(open, |(first, length)| (first, first + length as i64 - 1))
    };
    let [across, down] = sides(rule);
    let (left, right) = span(across, (bounds.left(), bounds.right()));
    let (top, bottom) = span(down, (bounds.top(), bounds.bottom()));

    let swaps_axes = CellSet::from([(1, 0)]).transformed(symmetry)?.iter().all(|(x, _)| x == 0);
    let (rule, corner) = if swaps_axes && rule.area().is_some() {
        let length = |side: Option<(i64, u64)>| side.map_or(0, |(_, length)| length);
        (rule.with_grid(length(down), length(across), rule.edges())?, (top, left))
    } else {
        (rule.clone(), (left, top))
    };

    // About the middle of the box nothing can leave the range of i64 that would not end outside it.
    let middle = (i128::from(left.midpoint(right)), i128::from(top.midpoint(bottom)));
    let turn = |cells: &CellSet| shifted(cells.clone(), -middle.0, -middle.1)?.transformed(symmetry);
    let frame = turn(&CellSet::from([(left, top), (right, bottom)]))?.bounds().unwrap_or(bounds);
    let back = |to: i64, from: i64| i128::from(to) - i128::from(from);
    Ok((shifted(turn(cells)?, back(corner.0, frame.left()), back(corner.1, frame.top()))?, rule))
}

/// Moves the cells by a distance that may itself be too long for `i64`.
fn shifted(mut cells: CellSet, mut dx: i128, mut dy: i128) -> sparselife::Result<CellSet> {
    while (dx, dy) != (0, 0) {
        let [x, y] = [dx, dy].map(|rest| rest.clamp(i64::MIN.into(), i64::MAX.into()));
        cells = cells.translated(x as i64, y as i64)?;
        (dx, dy) = (dx - x, dy - y);
    }
    Ok(cells)
}

/// Moves the cells, round the grid if it wraps.
fn moved(cells: &CellSet, rule: &Rule, (dx, dy): Cell) -> Result<CellSet> {
    let [across, down] = sides(rule).map(|side| side.filter(|_| rule.edges() == Edges::Wrap));
    let wrap = |value: i64, side: Option<(i64, u64)>| {
        side.map_or(value, |(first, length)| first + (value - first).rem_euclid(length as i64))
    };
    let shorten = |step: i64, side: Option<(i64, u64)>| side.map_or(step, |(_, length)| step % length as i64);
    let cells = cells.translated(shorten(dx, across), shorten(dy, down))?;
    Ok(cells.into_iter().map(|(x, y)| (wrap(x, across), wrap(y, down))).collect())
}
