//! Which cells fall under which pixel, for pictures and for the viewer.
//!
//! A [`Scale`] lays a plane of pixels over the plane of cells, and a [`Camera`] is a rectangle of those pixels.
//! A pixel holds whole cells or a cell whole pixels, so nothing is blurred and nothing shimmers in a pan.

use std::array;

use sparselife::{Rect, Result, Universe};

use super::region::{Point, Region, add, subtract};

/// The highest zoom of [`Universe::raster`].
pub const MAX_ZOOM: u32 = 63;

/// The most squares to ask of one raster, which keeps the memory of a large picture near that of its pixels.
const SQUARES_A_BAND: usize = 1 << 20;

/// So many pixels to a cell, or so many cells to a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// The side of a cell in pixels, or 1 when zoomed out.
    pixels: u32,
    /// The side of a pixel in squares of the raster, each 2^`zoom` cells wide.
    squares: u32,
    zoom: u32,
    /// A cell at the top left of such a square.
    anchor: Point,
}

impl Scale {
    pub fn magnified(pixels: u32) -> Self {
        Self { pixels, squares: 1, zoom: 0, anchor: [0, 0] }
    }

    /// `squares` × 2^`zoom` cells to the side of a pixel.
    pub fn reduced(squares: u32, zoom: u32) -> Self {
        let square = Universe::new().raster(Rect::new((0, 0), (0, 0)), zoom);
        let anchor = square.map_or([0, 0], |square| Region::from(square.area()).min);
        Self { pixels: 1, squares, zoom, anchor }
    }

    /// The largest scale at which `cells` fit in `size` pixels, or else the smallest scale there is.
    ///
    /// A pixel is 2^n cells wide times one of `multiples`. Each multiple gives a closer fit, and costs its square.
    pub fn fitting(cells: Region, size: [usize; 2], multiples: &[u32]) -> Self {
        let pixels = (size[0] as i128 / cells.size()[0]).min(size[1] as i128 / cells.size()[1]);
        if pixels > 0 {
            return Self::magnified(pixels as u32);
        }
        let fits =
            |scale: &Self| (0..2).all(|axis| scale.pixels_of(cells).size()[axis] <= size[axis] as i128);
        multiples
            .iter()
            .filter_map(|&squares| (0..=MAX_ZOOM).map(|zoom| Self::reduced(squares, zoom)).find(fits))
            .min_by_key(|scale| scale.cells_a_pixel())
            .unwrap_or_else(|| Self::reduced(1, MAX_ZOOM))
    }

    pub fn pixels_a_cell(self) -> u32 {
        self.pixels
    }

    pub fn cells_a_pixel(self) -> i128 {
        i128::from(self.squares) << self.zoom
    }

    /// The pixels that show any of `cells`.
    pub fn pixels_of(self, cells: Region) -> Region {
        let (pixels, cells_a_pixel) = (i128::from(self.pixels), self.cells_a_pixel());
        Region {
            min: subtract(cells.min, self.anchor).map(|cell| (cell * pixels).div_euclid(cells_a_pixel)),
            max: subtract(cells.max, self.anchor)
                .map(|cell| ((cell + 1) * pixels - 1).div_euclid(cells_a_pixel)),
        }
    }

    /// The cells that any of `pixels` shows.
    pub fn cells_of(self, region: Region) -> Region {
        let (pixels, cells_a_pixel) = (i128::from(self.pixels), self.cells_a_pixel());
        let min = region.min.map(|pixel| (pixel * cells_a_pixel).div_euclid(pixels));
        let max = region.max.map(|pixel| ((pixel + 1) * cells_a_pixel - 1).div_euclid(pixels));
        Region { min, max }.moved(self.anchor)
    }
}

/// A rectangle of pixels at some scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub scale: Scale,
    /// The top-left pixel.
    pub corner: Point,
    pub size: [usize; 2],
}

impl Camera {
    /// The camera of `size` pixels with `cells` in its middle.
    pub fn centred(cells: Region, scale: Scale, size: [usize; 2]) -> Self {
        let pixels = scale.pixels_of(cells);
        let corner =
            array::from_fn(|axis| pixels.min[axis] - ((size[axis] as i128 - pixels.size()[axis]) >> 1));
        Self { scale, corner, size }
    }

    /// The cells in sight, wholly or in part.
    pub fn cells(&self) -> Region {
        let max = add(self.corner, self.size.map(|side| side as i128 - 1));
        self.scale.cells_of(Region { min: self.corner, max })
    }

    /// Where `cells` are in the picture, counted from its top left. They may be outside it.
    pub fn place(&self, cells: Region) -> Region {
        self.scale.pixels_of(cells).moved(self.corner.map(|pixel| -pixel))
    }

    /// The cells under a pixel, which is counted from the top left of the picture.
    pub fn cells_at(&self, pixel: Point) -> Region {
        self.scale.cells_of(Region::at(add(self.corner, pixel)))
    }

    /// Takes the picture.
    pub fn expose(&self, universe: &Universe) -> Result<Exposure> {
        let Scale { pixels, squares, zoom, .. } = self.scale;
        let (cells, side) = (self.cells(), self.scale.cells_a_pixel());
        let [width, height] = cells.size().map(|cells| (cells / side) as usize);
        let mut samples = vec![0.0; width * height];
        let squares_a_sample = (squares * squares) as usize;
        let band_height = (SQUARES_A_BAND / (width * squares_a_sample).max(1)).max(1) as i128 * side;
        let mut band = cells;
        while band.min[1] <= cells.max[1] {
            band.max[1] = cells.max[1].min(band.min[1] + band_height - 1);
            if let Some(area) = band.addressed() {
                let raster = universe.raster(area, zoom)?;
                let [left, top] =
                    subtract(Region::from(area).min, cells.min).map(|cell| (cell >> zoom) as usize);
                for row in 0..raster.height() {
                    let line = &mut samples[(top + row) / squares as usize * width..][..width];
                    for column in 0..raster.width() {
                        let density = raster.density(column, row);
                        if density > 0.0 {
                            line[(left + column) / squares as usize] +=
                                (density / squares_a_sample as f64) as f32;
                        }
                    }
                }
            }
            band.min[1] += band_height;
        }
        let [columns, rows] = array::from_fn(|axis| {
            let hidden = self.corner[axis].rem_euclid(pixels.into()) as usize;
            (0..self.size[axis]).map(|pixel| (hidden + pixel) / pixels as usize).collect()
        });
        Ok(Exposure { samples, width, columns, rows })
    }
}

/// The share of live cells under each pixel of a camera.
#[derive(Debug)]
pub struct Exposure {
    /// One for each cell or each pixel, whichever is larger, in rows of `width`.
    samples: Vec<f32>,
    width: usize,
    /// The column and the row of samples for each column and row of pixels.
    columns: Vec<usize>,
    rows: Vec<usize>,
}

impl Exposure {
    /// From 0 to 1, and above 0 if any cell under the pixel is alive.
    pub fn density(&self, x: usize, y: usize) -> f32 {
        self.samples[self.rows[y] * self.width + self.columns[x]]
    }

    /// The highest density.
    pub fn peak(&self) -> f32 {
        self.samples.iter().copied().fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use sparselife::CellSet;

    use super::*;

    fn scales() -> impl Strategy<Value = Scale> {
        prop_oneof![
            (1..9u32).prop_map(Scale::magnified),
            (1..6u32, 0..4u32).prop_map(|(squares, zoom)| Scale::reduced(squares, zoom)),
            (1..6u32, 0..=MAX_ZOOM).prop_map(|(squares, zoom)| Scale::reduced(squares, zoom)),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_pixel_holds_the_share_of_its_cells_that_live(
            offsets in prop::collection::vec((0..60i64, 0..60i64), 1..80),
            base in prop::sample::select(vec![-30, 1 << 40, i64::MIN, i64::MAX - 59]),
            scale in scales(),
            size in [1..24usize, 1..24usize],
        ) {
            let cells: CellSet = offsets.iter().map(|(x, y)| (base + x, base + y)).collect();
            let camera = Camera::centred(cells.bounds().unwrap().into(), scale, size);
            let exposure = camera.expose(&Universe::from(cells.clone())).unwrap();
            for (x, y) in (0..size[0]).flat_map(|x| (0..size[1]).map(move |y| (x, y))) {
                let under = camera.cells_at([x as i128, y as i128]);
                let live = cells.iter().filter(|&(x, y)| under.contains([x.into(), y.into()])).count();
                let counted = f64::from(exposure.density(x, y)) * (scale.cells_a_pixel() as f64).powi(2);
                prop_assert_eq!(counted.round() as usize, live);
            }
        }

        #[test]
        fn a_fitted_camera_sees_every_cell_and_is_more_than_half_full(
            corners in any::<[i64; 4]>(),
            shift in 0..64u32,
            size in [50..900usize, 50..900usize],
        ) {
            let [left, top, right, bottom] = corners.map(|value| value >> shift);
            let cells = Region::from(Rect::new((left, top), (right, bottom)));
            let camera = Camera::centred(cells, Scale::fitting(cells, size, &[1, 3, 5]), size);
            prop_assert_eq!(camera.cells().union(cells), camera.cells());
            prop_assert!((0..2).any(|axis| 2 * camera.place(cells).size()[axis] >= size[axis] as i128));
        }
    }

    #[test]
    fn a_picture_taken_in_bands_has_no_seams() {
        let column: CellSet = (-6000..6000).map(|y| (0, y)).collect();
        let camera = Camera::centred(Region::at([0, 0]), Scale::reduced(5, 1), [300, 1000]);
        let exposure = camera.expose(&column.into()).unwrap();
        assert!((0..1000).all(|y| (exposure.density(149, y) - 0.1).abs() < 1e-6));
    }
}
