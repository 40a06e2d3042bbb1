//! A small bitmap with its place on the board.

use crate::{
    base::{Cell, Point, Rect, Result},
    cell_set::{Motion, Symmetry},
};

/// Up to 64 rows of up to 64 cells: bit i of `rows[j]` is the cell `(x + i, y + j)`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<'a> {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) rows: &'a [u64],
}

/// What is called on each block. An error ends the walk.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(Block<'_>) -> Result<()>;

impl Block<'_> {
    /// Visits the part of a bitmap that lies in `area`, unless that part is empty.
    pub(crate) fn visit_clipped(corner: Point, rows: &[u64], area: Rect, visit: Visitor<'_>) -> Result<()> {
        let (left, top) = corner;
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

    /// Visits the block as it is after `motion`, which must keep its live cells within `i64`.
    pub(crate) fn visit_moved(self, motion: Motion, visit: Visitor<'_>) -> Result<()> {
        let corner = (i128::from(self.x), i128::from(self.y));
        if motion.symmetry == Symmetry::Identity {
            return Self::visit_clipped(motion.apply_wide(corner), self.rows, Rect::ALL, visit);
        }
        // The smallest square that holds the block is the quickest to turn.
        let columns = 64 - self.rows.iter().fold(0, |columns, row| columns | row).leading_zeros();
        let side = self.rows.len().max(columns as usize).next_power_of_two();
        let square = &mut [0; 64][..side];
        square[..self.rows.len()].copy_from_slice(self.rows);
        motion.symmetry.turn_bitmap(square);
        let last = side as i128 - 1;
        let (one, other) = (motion.apply_wide(corner), motion.apply_wide((corner.0 + last, corner.1 + last)));
        Self::visit_clipped((one.0.min(other.0), one.1.min(other.1)), square, Rect::ALL, visit)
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
        let row =
            move |(j, &row): (usize, &u64)| ones(row).map(move |i| (self.x + i as i64, self.y + j as i64));
        self.rows.iter().enumerate().flat_map(row)
    }
}

/// The places of the set bits, from the lowest. The iterator knows its length, so `extend` reserves room once.
#[inline]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let place = mask.trailing_zeros() as usize % 64;
        mask &= mask.wrapping_sub(1);
        place
    })
}
