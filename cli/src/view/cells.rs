//! Arithmetic on cells and rectangles, which stops at the ends of `i64`.

use sparselife::{Cell, Rect};

/// A distance right and down. That between two cells may not fit in an `i64`.
pub type Offset = [i128; 2];

pub fn moved(cell: Cell, by: Offset) -> Cell {
    let sum = |value: i64, by: i128| (i128::from(value) + by).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    (sum(cell.0, by[0]), sum(cell.1, by[1]))
}

pub fn offset(from: Cell, to: Cell) -> Offset {
    [i128::from(to.0) - i128::from(from.0), i128::from(to.1) - i128::from(from.1)]
}

/// The rectangle of one cell.
pub fn only(cell: Cell) -> Rect {
    Rect::new(cell, cell)
}

pub fn corners(area: Rect) -> [Cell; 2] {
    [(area.left(), area.top()), (area.right(), area.bottom())]
}

pub fn centre(area: Rect) -> Cell {
    moved((area.left(), area.top()), [area.width(), area.height()].map(|side| (side / 2) as i128))
}

pub fn area_moved(area: Rect, by: Offset) -> Rect {
    let [first, last] = corners(area);
    Rect::new(moved(first, by), moved(last, by))
}

/// The cells of a straight line, each touching the one before. Both ends are included.
pub fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let span = offset(from, to);
    let steps = span[0].abs().max(span[1].abs());
    let nearest = move |length: i128, step: i128| (2 * length * step + steps).div_euclid(2 * steps.max(1));
    (0..=steps).map(move |step| moved(from, span.map(|length| nearest(length, step))))
}
