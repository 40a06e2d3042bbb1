//! Where a tile is, and which tiles surround it.

/// The position of a tile, counted in tiles.
pub(super) type Place = (i64, i64);

/// Tile 0 stands in for every missing one. It is always empty, and never visited.
pub(super) const MISSING: u32 = 0;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Links {
    /// The nine tiles around this one, itself included, in reading order. No link crosses a seam.
    pub(super) around: [u32; 9],
    /// Whether the tile's halo reaches past the grid.
    pub(super) is_edge: bool,
    pub(super) place: Place,
}

/// The place of entry `i` of [`Links::around`].
pub(super) fn beside((x, y): Place, i: usize) -> Place {
    (x + i as i64 % 3 - 1, y + i as i64 / 3 - 1)
}
