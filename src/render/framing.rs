//! From a window and a size to a camera.

use super::{
    camera::Camera,
    region::Region,
    scale::Scale,
    subject::{self, Live},
};
use crate::{
    base::{Error, ErrorKind, Result},
    universe::Universe,
};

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
            None if self.shows_all => subject::live_cells(universe)?,
            None => subject::staying_cells(universe)?,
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
