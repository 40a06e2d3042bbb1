//! A small bitmap with its place on the board.

use crate::{
    error::Result,
    geometry::{Cell, Rect},
};

/// Up to 64 rows of up to 64 cells: bit i of `rows[j]` is the cell `(x + i, y + j)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<'a> {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) rows: &'a [u64],
}

impl Block<'_> {
    /// Visits the part of a bitmap that lies in `area`, unless that part is empty.
    pub(crate) fn visit_clipped(
        (left, top): (i128, i128),
        rows: &[u64],
        area: Rect,
        visit: &mut dyn FnMut(Block<'_>) -> Result<()>,
    ) -> Result<()> {
        let (x, y) = (left.max(area.left().into()), top.max(area.top().into()));
        let width = (left + 64).min(i128::from(area.right()) + 1) - x;
        let height = (top + rows.len() as i128).min(i128::from(area.bottom()) + 1) - y;
        if width <= 0 || height <= 0 {
            return Ok(());
        }
        let mut buffer = [0u64; 64];
        let clipped = &mut buffer[..height as usize];
        let (shift, mask) = ((x - left) as u32, u64::MAX >> (64 - width));
        let mut any = 0;
        for (kept, row) in clipped.iter_mut().zip(&rows[(y - top) as usize..]) {
            *kept = row >> shift & mask;
            any |= *kept;
        }
        if any == 0 { Ok(()) } else { visit(Block { x: x as i64, y: y as i64, rows: clipped }) }
    }

    pub(crate) fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// The box of the live cells, if there are any.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let first = self.rows.iter().position(|&row| row != 0)? as i64;
        let last = self.rows.iter().rposition(|&row| row != 0)? as i64;
        let columns = self.rows.iter().fold(0, |columns, row| columns | row);
        let (left, right) = (i64::from(columns.trailing_zeros()), i64::from(columns.ilog2()));
        Some(Rect::new((self.x + left, self.y + first), (self.x + right, self.y + last)))
    }

    /// The live cells in reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.rows.iter().enumerate().flat_map(move |(j, &row)| {
            let mut rest = row;
            std::iter::from_fn(move || {
                let i = (rest != 0).then(|| rest.trailing_zeros())?;
                rest &= rest - 1;
                Some((self.x + i64::from(i), self.y + j as i64))
            })
        })
    }
}
