//! A plane of pixels laid over the plane of cells.

use std::array;

use super::region::{Point, Region, subtract};
use crate::tree::ORIGIN;

/// The highest zoom of [`Universe::raster`](crate::Universe::raster).
pub(super) const MAX_ZOOM: u32 = 63;

/// So many pixels to a cell, or so many cells to a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Scale {
    /// The side of a cell in pixels, or 1 when zoomed out.
    pub(super) pixels: u32,
    /// The side of a pixel in squares of the raster, each 2^`zoom` cells wide.
    pub(super) squares: u32,
    pub(super) zoom: u32,
    /// A cell at the top left of such a square.
    anchor: Point,
}

impl Scale {
    pub(super) fn magnified(pixels: u32) -> Self {
        Self { pixels, squares: 1, zoom: 0, anchor: [0, 0] }
    }

    /// `squares` × 2^`zoom` cells to the side of a pixel.
    pub(super) fn reduced(squares: u32, zoom: u32) -> Self {
        Self { pixels: 1, squares, zoom, anchor: [ORIGIN.0.into(), ORIGIN.1.into()] }
    }

    /// This scale, shifted so that a pixel begins with the square that holds `cell`.
    fn starting_at(self, cell: Point) -> Self {
        let whole_squares = |axis: usize| (cell[axis] - self.anchor[axis]) >> self.zoom << self.zoom;
        Self { anchor: array::from_fn(|axis| self.anchor[axis] + whole_squares(axis)), ..self }
    }

    /// The largest scale at which `cells` fit in `size` pixels, or else the smallest scale there is.
    ///
    /// A pixel is 2^n cells wide times one of `multiples`. A multiple m can fit more closely, but is m² times the work.
    pub(super) fn fitting(cells: Region, size: [usize; 2], multiples: &[u32]) -> Self {
        let pixels = (size[0] as i128 / cells.size()[0]).min(size[1] as i128 / cells.size()[1]);
        if pixels > 0 {
            return Self::magnified(pixels as u32);
        }
        let fits =
            |scale: &Self| (0..2).all(|axis| scale.pixels_of(cells).size()[axis] <= size[axis] as i128);
        multiples
            .iter()
            .filter_map(|&squares| {
                (0..=MAX_ZOOM).map(|zoom| Self::reduced(squares, zoom).starting_at(cells.min)).find(fits)
            })
            .min_by_key(|scale| scale.cells_per_pixel())
            .unwrap_or_else(|| Self::reduced(1, MAX_ZOOM))
    }

    pub(super) fn cells_per_pixel(self) -> i128 {
        i128::from(self.squares) << self.zoom
    }

    /// The pixels that show any of `cells`.
    pub(super) fn pixels_of(self, cells: Region) -> Region {
        let (pixels, cells_per_pixel) = (i128::from(self.pixels), self.cells_per_pixel());
        Region {
            min: subtract(cells.min, self.anchor).map(|cell| (cell * pixels).div_euclid(cells_per_pixel)),
            max: subtract(cells.max, self.anchor)
                .map(|cell| ((cell + 1) * pixels - 1).div_euclid(cells_per_pixel)),
        }
    }

    /// The cells that any of `pixels` shows.
    pub(super) fn cells_of(self, region: Region) -> Region {
        let (pixels, cells_per_pixel) = (i128::from(self.pixels), self.cells_per_pixel());
        let min = region.min.map(|pixel| (pixel * cells_per_pixel).div_euclid(pixels));
        let max = region.max.map(|pixel| ((pixel + 1) * cells_per_pixel - 1).div_euclid(pixels));
        Region { min, max }.moved(self.anchor)
    }
}
