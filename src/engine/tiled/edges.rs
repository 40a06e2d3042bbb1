//! How tiles lie on a grid, and what a tile at its edge sees.

use std::ops::Range;

use super::{
    links::Place,
    sheet::{HALO, SIDE},
};
use crate::{
    base::{Cell, Rect},
    rule::{Grid, Piece},
};

const TILE: i64 = SIDE as i64;

/// One direction of the grid. Tile 0 starts at the grid's first cell, so only the last tile is ever partial.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    origin: i64,
    /// 0 if unbounded.
    size: i64,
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

    fn holds(self, tile: i64) -> bool {
        self.size == 0 || tile >= 0 && tile * TILE < self.size
    }

    /// The part of the tile and its halo that is on the grid.
    pub(super) fn on_grid(self, tile: i64) -> Range<usize> {
        match self.size {
            0 => 0..64,
            size => (if tile == 0 { HALO } else { 0 })..(size - tile * TILE + HALO as i64).min(64) as usize,
        }
    }

    /// The tiles that hold the coordinates from `first` to `last`, and all within `margin` of them. If the grid
    /// `wraps` and that reaches a seam, it is all of them. Near the end of `i64` there are none.
    pub(super) fn span(self, first: i64, last: i64, margin: u64, wraps: bool) -> Option<Span> {
        let is_central = |coordinate: i64| coordinate.unsigned_abs() < 1 << 60;
        if !is_central(first) || !is_central(last) {
            return None;
        }
        let (mut start, mut end) =
            (first - self.origin - margin as i64, last - self.origin + margin as i64 + 1);
        let wraps = wraps && self.size != 0 && (start < 0 || end > self.size);
        if self.size != 0 {
            (start, end) = if wraps { (0, self.size) } else { (start.max(0), end.min(self.size)) };
        }
        let tiles = start.div_euclid(TILE)..(end - 1).div_euclid(TILE) + 1;
        let end = if self.size == 0 { tiles.end * TILE } else { self.size.min(tiles.end * TILE) };
        Some(Span { cells: usize::try_from(end - tiles.start * TILE).ok()?, tiles, wraps })
    }

    /// The first and the last coordinate of the cells `wanted` of the tile and its halo. Cells more than a halo past
    /// the grid do not matter, and are left out.
    #[inline]
    fn ends(self, tile: i64, wanted: Range<usize>) -> Option<(i128, i128)> {
        let (first, end) = (self.start(tile) - HALO as i128, wanted.end.min(self.on_grid(tile).end + HALO));
        (wanted.start < end).then(|| (first + wanted.start as i128, first + end as i128 - 1))
    }

    /// The tiles that hold the coordinates from `first` to `last`, each with its own part of them.
    #[inline]
    fn cut(self, first: i64, last: i64) -> impl Iterator<Item = (i64, Range<usize>)> + Clone {
        let ((first, start), (last, end)) = (self.locate(first), self.locate(last));
        (first..last + 1).map(move |tile| {
            (tile, (if tile == first { start } else { 0 })..(if tile == last { end + 1 } else { SIDE }))
        })
    }
}

/// Some tiles in a row or a column.
pub(super) struct Span {
    pub(super) tiles: Range<i64>,
    /// Their cells along the axis, as far as those are on the grid.
    pub(super) cells: usize,
    /// Whether the first cell follows the last. Otherwise nothing lives beyond them.
    pub(super) wraps: bool,
}

impl Span {
    pub(super) fn len(&self) -> usize {
        self.cells.div_ceil(SIDE)
    }

    /// The bits of tile `i` and its halo in which cells may live.
    pub(super) fn inside(&self, i: usize) -> u64 {
        if self.wraps {
            u64::MAX
        } else {
            bits((if i == 0 { HALO } else { 0 })..(self.cells - i * SIDE + HALO).min(64))
        }
    }
}

/// Cells of one tile that another tile sees across a seam.
pub(super) struct AcrossSeam {
    pub(super) tile: Place,
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    /// Where they are seen.
    pub(super) piece: Piece,
}

/// The grid, in terms of tiles.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) grid: Grid,
}

impl Layout {
    pub(super) fn new(grid: Grid) -> Self {
        let axis =
            |first: i64, size: u64| Axis { origin: if size == 0 { 0 } else { first }, size: size as i64 };
        let area = grid.area();
        Self { x: axis(area.left(), grid.width()), y: axis(area.top(), grid.height()), grid }
    }

    /// Whether a tile at `place` would be on the grid.
    pub(super) fn holds(self, place: Place) -> bool {
        self.x.holds(place.0) && self.y.holds(place.1)
    }

    /// Whether the halo of the tile at `place` reaches past the grid.
    pub(super) fn is_edge(self, place: Place) -> bool {
        self.x.on_grid(place.0) != (0..64) || self.y.on_grid(place.1) != (0..64)
    }

    /// The top-left cell of the tile at `place`, which is not at the end of `i64`.
    #[inline]
    pub(super) fn corner(self, place: Place) -> Cell {
        (self.x.start(place.0) as i64, self.y.start(place.1) as i64)
    }

    /// Visits what the halo around some `bands` of the tile at `place` shows from across the seams.
    #[inline]
    pub(super) fn across_seams(&self, place: Place, bands: Range<usize>, visit: &mut impl FnMut(AcrossSeam)) {
        let rows = self.y.ends(place.1, 4 * bands.start..4 * bands.end + 2 * HALO);
        let Some(((left, right), (top, bottom))) = self.x.ends(place.0, 0..64).zip(rows) else { return };
        for strip in self.grid.off_board(Rect::saturating((left, top), (right, bottom))) {
            self.grid.for_each_piece(strip, &mut |piece| {
                let across = self.x.cut(piece.source.left(), piece.source.right());
                for (y, rows) in self.y.cut(piece.source.top(), piece.source.bottom()) {
                    for (x, columns) in across.clone() {
                        visit(AcrossSeam { tile: (x, y), columns, rows: rows.clone(), piece });
                    }
                }
            });
        }
    }
}

/// A word with the bits of `range`, which is not empty.
pub(super) fn bits(range: Range<usize>) -> u64 {
    u64::MAX >> (64 - range.len()) << range.start
}
