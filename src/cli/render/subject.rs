//! What is worth looking at: the live cells, and the board if they are not lost on it.

use sparselife::{Result, Universe};

use super::{
    camera::{Camera, Scale},
    region::Region,
};

/// A side of a board that is no longer than this is always shown whole.
const SMALL_BOARD: i128 = 256;
/// A longer side is shown whole if it is at most this many times as long as the pattern.
const SPARSE_BOARD: i128 = 4;
/// What is shown of an empty plane.
const EMPTY: Region = Region { min: [-8, -8], max: [7, 7] };

/// What to tell the user when [`live_cells`] leaves some out.
pub const CUT_OFF: &str = "part of the pattern lies beyond 64-bit coordinates, and cannot be drawn";

/// A box around the live cells that have coordinates, and whether any others lie beyond `i64`.
pub fn live_cells(universe: &Universe) -> Result<(Option<Region>, bool)> {
    Ok(match universe.bounds() {
        Ok(bounds) => (bounds.map(Region::from), false),
        Err(_) => (close_in(universe)?, true),
    })
}

/// Finds the live cells that have coordinates, to about a hundredth of their span, by ever closer pictures.
fn close_in(universe: &Universe) -> Result<Option<Region>> {
    const SIDE: usize = 256;
    let camera_on = |cells| Camera::centred(cells, Scale::fitting(cells, [SIDE; 2], &[1]), [SIDE; 2]);
    let mut camera = camera_on(Region::ADDRESSED);
    loop {
        let exposure = camera.expose(universe)?;
        let lit = (0..SIDE * SIDE)
            .map(|index| [index % SIDE, index / SIDE])
            .filter(|&[x, y]| exposure.density(x, y) > 0.0)
            .map(|pixel| camera.cells_at(pixel.map(|index| index as i128)))
            .reduce(Region::union);
        match lit.map(camera_on) {
            Some(closer) if closer.scale.cells_a_pixel() < camera.scale.cells_a_pixel() => camera = closer,
            _ => return Ok(lit),
        }
    }
}

/// The cells to fit a picture to, margin included.
pub fn framed(live: Option<Region>, board: Option<Region>) -> Region {
    let mut cells = live.unwrap_or(EMPTY);
    let longest_whole = SMALL_BOARD.max(SPARSE_BOARD * cells.longer_side());
    let mut whole_axes = 0;
    if let Some(board) = board {
        for axis in (0..2).filter(|&axis| board.size()[axis] <= longest_whole) {
            (cells.min[axis], cells.max[axis]) = (board.min[axis], board.max[axis]);
            whole_axes += 1;
        }
    }
    cells.grown((cells.longer_side() / 40).max(if whole_axes == 2 { 1 } else { 2 }))
}
