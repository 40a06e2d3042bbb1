//! What is worth looking at: the live cells, and the board if they are not lost on it.

use super::{
    camera::Camera,
    leavers::without_leavers,
    region::{self, Region},
    scale::Scale,
};
use crate::{
    base::{ErrorKind, Rect, Result},
    universe::Universe,
};

/// A side of a board that is no longer than this is always shown whole.
const SMALL_BOARD: i128 = 256;
/// A longer side is shown whole if it is at most this many times as long as the pattern.
const SPARSE_BOARD: i128 = 4;
/// What is shown of an empty plane.
const EMPTY: Region = Region { min: [-8, -8], max: [7, 7] };
/// The margin is a side of the pattern divided by this, and at least a cell or two.
const MARGIN_DIVISOR: i128 = 40;

/// The cells that a picture of `universe` shows by default, as far as `i64` reaches.
///
/// That is the [whole window](whole_window), less any spaceships that are far from the other cells and flying away.
///
/// # Errors
/// If memory runs out, or the monitor stops the work.
pub fn default_window(universe: &Universe) -> Result<Rect> {
    Ok(framed(staying_cells(universe)?.cells, region::board(universe)).saturated())
}

/// All the live cells and a margin, as far as `i64` reaches.
///
/// A side of a bounded board is included whole, unless it is over 256 cells and over four times the length of the
/// pattern.
///
/// # Errors
/// If memory runs out.
pub fn whole_window(universe: &Universe) -> Result<Rect> {
    Ok(framed(live_cells(universe)?.cells, region::board(universe)).saturated())
}

/// Where the live cells are.
#[derive(Clone, Copy, Default)]
pub(super) struct Live {
    /// A box around those that have coordinates.
    pub(super) cells: Option<Region>,
    /// Whether any others lie beyond `i64`.
    pub(super) is_cut_off: bool,
    /// Whether the box leaves out spaceships that have flown away.
    pub(super) omits_ships: bool,
}

/// As [`live_cells`], but without the spaceships that have left.
pub(super) fn staying_cells(universe: &Universe) -> Result<Live> {
    let live = live_cells(universe)?;
    match live.cells.map(|all| without_leavers(universe, all)).transpose() {
        // The box of a pattern that is cut off is not exact, so it may shrink though no ship is left out.
        Ok(cells) => Ok(Live { cells, omits_ships: cells != live.cells && !live.is_cut_off, ..live }),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        // A pattern that cannot be sorted into objects can still be drawn.
        Err(_) => Ok(live),
    }
}

pub(super) fn live_cells(universe: &Universe) -> Result<Live> {
    match universe.bounds() {
        Ok(bounds) => Ok(Live { cells: bounds.map(Region::from), ..Live::default() }),
        Err(error) if error.kind() == ErrorKind::OutOfRange => {
            Ok(Live { cells: close_in(universe)?, is_cut_off: true, omits_ships: false })
        }
        Err(error) => Err(error),
    }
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
            .map(|pixel| camera.under(pixel.map(|index| index as i128)))
            .reduce(Region::union);
        match lit.map(camera_on) {
            Some(closer) if closer.scale.cells_per_pixel() < camera.scale.cells_per_pixel() => {
                camera = closer
            }
            _ => return Ok(lit),
        }
    }
}

/// The cells to fit a picture to, margin included.
pub(super) fn framed(live: Option<Region>, board: Option<Region>) -> Region {
    let mut cells = live.unwrap_or(EMPTY);
    let longest_whole = SMALL_BOARD.max(SPARSE_BOARD * cells.longer_side());
    let mut whole_axes = 0;
    if let Some(board) = board {
        for axis in (0..2).filter(|&axis| board.size()[axis] <= longest_whole) {
            (cells.min[axis], cells.max[axis]) = (board.min[axis], board.max[axis]);
            whole_axes += 1;
        }
    }
    cells.grown((cells.longer_side() / MARGIN_DIVISOR).max(if whole_axes == 2 { 1 } else { 2 }))
}
