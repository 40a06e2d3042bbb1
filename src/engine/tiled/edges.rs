//! How tiles lie on a grid, and what a tile at its edge sees.

use std::ops::Range;

use super::sheet::{HALO, SIDE};
use crate::{
    geometry::Rect,
    rule::{Edges, Grid},
};

const TILE: i64 = SIDE as i64;

/// One direction of the grid. Tile 0 starts at the grid's first cell, so only the last tile is ever partial.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Axis {
    origin: i64,
    /// 0 if unbounded.
    size: i64,
}

/// A stretch of a window that comes from one tile.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) tile: i64,
    pub(super) in_tile: usize,
    pub(super) in_window: usize,
    pub(super) length: usize,
}

impl Axis {
    /// The tile that holds a coordinate, and the coordinate's offset in it.
    #[inline]
    pub(super) fn locate(self, coordinate: i64) -> (i64, usize) {
        let offset = coordinate - self.origin;
        (offset.div_euclid(TILE), offset.rem_euclid(TILE) as usize)
    }

    /// The coordinate of the tile's first cell.
    pub(super) fn start(self, tile: i64) -> i128 {
        i128::from(self.origin) + i128::from(tile) * i128::from(TILE)
    }

    pub(super) fn holds(self, tile: i64) -> bool {
        self.size == 0 || tile >= 0 && tile * TILE < self.size
    }

    /// The part of the tile's 64-cell window that is on the grid.
    pub(super) fn on_grid(self, tile: i64) -> Range<usize> {
        match self.size {
            0 => 0..64,
            size => (if tile == 0 { HALO } else { 0 })..(size - tile * TILE + HALO as i64).min(64) as usize,
        }
    }

    /// Where each cell of the tile's window comes from if the axis wraps. A tiny torus repeats many times.
    ///
    /// These are also the tiles that see this one, since being near is mutual.
    pub(super) fn pieces(self, tile: i64) -> impl Iterator<Item = Piece> {
        let end = (self.on_grid(tile).end + HALO).min(64);
        let mut in_window = 0;
        std::iter::from_fn(move || {
            let wanted = end.checked_sub(in_window).filter(|&wanted| wanted > 0)?;
            let from_tile = in_window as i64 - HALO as i64;
            let (tile, in_tile, left) = if self.size == 0 {
                (tile + from_tile.div_euclid(TILE), from_tile.rem_euclid(TILE), TILE)
            } else {
                let offset = (tile * TILE + from_tile).rem_euclid(self.size);
                (offset / TILE, offset % TILE, self.size - offset)
            };
            let length = wanted.min((TILE - in_tile).min(left) as usize);
            in_window += length;
            Some(Piece { tile, in_tile: in_tile as usize, in_window: in_window - length, length })
        })
    }
}

/// The grid, in terms of tiles.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) area: Rect,
    pub(super) wraps: bool,
}

impl Layout {
    pub(super) fn new(grid: Grid) -> Self {
        let axis =
            |first: i64, size: u64| Axis { origin: if size == 0 { 0 } else { first }, size: size as i64 };
        let area = grid.area();
        Self {
            x: axis(area.left(), grid.width()),
            y: axis(area.top(), grid.height()),
            area,
            wraps: grid.edges() == Edges::Wrap,
        }
    }

    /// Whether the window of the tile at `place` reaches past the grid.
    pub(super) fn is_edge(self, place: (i64, i64)) -> bool {
        self.x.on_grid(place.0) != (0..64) || self.y.on_grid(place.1) != (0..64)
    }
}

/// A word with the bits of `range`, which is not empty.
pub(super) fn bits(range: Range<usize>) -> u64 {
    u64::MAX >> (64 - range.len()) << range.start
}
