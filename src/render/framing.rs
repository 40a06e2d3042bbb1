//! What a picture shows, and from that and its size to a camera.
//!
//! By default it shows the live cells and their history, and the whole board unless that is far larger than they are.

use super::{
    camera::Camera,
    leavers::{reach, without_leavers},
    region::{self, Region},
    scale::Scale,
};
use crate::{
    base::{Error, ErrorKind, Rect, Result},
    universe::Universe,
};

/// A side of a board that is no longer than this is always shown whole.
const SMALL_BOARD: i128 = 256;
/// A longer side is shown whole if it is at most this many times as long as the pattern.
const SPARSE_BOARD: i128 = 4;
/// What is shown of an empty plane.
const EMPTY: Region = Region { min: [-8, -8], max: [7, 7] };
/// The margin is the longer side of the pattern divided by this, and at least one or two cells.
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
    pub(super) cells: Option<Rect>,
    /// Whether any others lie beyond `i64`.
    pub(super) is_cut_off: bool,
    /// Whether the box leaves out spaceships that have flown away.
    pub(super) omits_ships: bool,
}

impl Live {
    /// These cells and the `other` ones.
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            cells: self.cells.into_iter().chain(other.cells).reduce(Rect::union),
            is_cut_off: self.is_cut_off || other.is_cut_off,
            omits_ships: self.omits_ships || other.omits_ships,
        }
    }

    /// These cells and their `history`. If spaceships are left out, so are the far ends of their tracks.
    pub(super) fn with_history(self, history: &Universe) -> Result<Self> {
        let mut past = live_cells(history)?;
        if let Some(stays) = self.cells.filter(|_| self.omits_ships) {
            past.cells = past.cells.and_then(|all| all.intersection(stays.grown(reach(stays))));
        }
        Ok(self.union(past))
    }
}

/// As [`live_cells`], but without the spaceships that have left.
pub(super) fn staying_cells(universe: &Universe) -> Result<Live> {
    let live = live_cells(universe)?;
    match live.cells.map(|all| without_leavers(universe, all)).transpose() {
        Ok(cells) => Ok(Live { cells, omits_ships: cells != live.cells, ..live }),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        // A pattern that cannot be sorted into objects can still be drawn.
        Err(_) => Ok(live),
    }
}

pub(super) fn live_cells(universe: &Universe) -> Result<Live> {
    let (cells, is_cut_off) = match universe.bounds() {
        Err(error) if error.kind() == ErrorKind::OutOfRange => (universe.cropped(Rect::ALL)?.bounds()?, true),
        bounds => (bounds?, false),
    };
    Ok(Live { cells, is_cut_off, omits_ships: false })
}

/// The cells to fit a picture to, margin included.
pub(super) fn framed(live: Option<Rect>, board: Option<Region>) -> Region {
    let mut cells = live.map_or(EMPTY, Region::from);
    let longer_side = |cells: Region| cells.size()[0].max(cells.size()[1]);
    let longest_whole = SMALL_BOARD.max(SPARSE_BOARD * longer_side(cells));
    let mut whole_axes = 0;
    if let Some(board) = board {
        for axis in (0..2).filter(|&axis| board.size()[axis] <= longest_whole) {
            (cells.min[axis], cells.max[axis]) = (board.min[axis], board.max[axis]);
            whole_axes += 1;
        }
    }
    cells.grown((longer_side(cells) / MARGIN_DIVISOR).max(if whole_axes == 2 { 1 } else { 2 }))
}

const LONGEST_SIDE: u128 = 16_384;
const MOST_PIXELS: u128 = 1 << 26;
/// The largest cell, in pixels, of a picture whose size is not given.
const LARGEST_AUTOMATIC_CELL: u32 = 24;

/// What a picture shows, and how large it is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Framing {
    pub(super) window: Option<Region>,
    /// Whether the default window takes in the spaceships that have flown away.
    pub(super) shows_all: bool,
    pub(super) size: Size,
}

/// In pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Size {
    #[default]
    Automatic,
    Exact([usize; 2]),
    OfCell(u32),
}

impl Framing {
    /// The cells to fit the picture to. With a window they need not be found.
    pub(super) fn subject(&self, universe: &Universe, history: Option<&Universe>) -> Result<Live> {
        let live = match self.window {
            Some(_) => return Ok(Live::default()),
            None if self.shows_all => live_cells(universe)?,
            None => staying_cells(universe)?,
        };
        history.map_or(Ok(live), |history| live.with_history(history))
    }

    /// The camera for the window, or else for `cells`. An automatic size has no side above `longest` pixels.
    pub(super) fn camera(&self, cells: Region, longest: usize) -> Result<Camera> {
        let cells = self.window.unwrap_or(cells);
        let scale = match self.size {
            Size::Exact(size) => {
                return Ok(Camera::centred(cells, Scale::fitting(cells, size, &[1, 3, 5]), size));
            }
            Size::OfCell(pixels) => Scale::magnified(pixels),
            // Large patterns often repeat at powers of two, so any other scale would show moiré.
            Size::Automatic => match Scale::fitting(cells, [longest; 2], &[1]) {
                scale if scale.pixels > LARGEST_AUTOMATIC_CELL => Scale::magnified(LARGEST_AUTOMATIC_CELL),
                scale => scale,
            },
        };
        Ok(Camera::centred(cells, scale, allowed(scale.pixels_of(cells).size().map(i128::unsigned_abs))?))
    }
}

/// The size of a picture, if it is within the limits.
pub(super) fn allowed([width, height]: [u128; 2]) -> Result<[usize; 2]> {
    if width.min(height) == 0 {
        return Err(Error::invalid("a size in pixels must be above zero"));
    }
    if width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS {
        let square = MOST_PIXELS.isqrt();
        let message = format!(
            "a picture of {width}×{height} pixels is past the limit of {LONGEST_SIDE} on a side and {square}×{square} in all"
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok([width as usize, height as usize])
}
