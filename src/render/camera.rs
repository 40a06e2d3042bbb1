//! Which cells fall under which pixel, for pictures and for screens.

use std::array;

use super::{
    region::{Point, Region, add, subtract},
    scale::{MAX_ZOOM, Scale},
};
use crate::{
    base::{Cell, Error, ErrorKind, Grow, MemoryLimit, Rect, Result, Share, set_aside},
    universe::Universe,
};

/// A picture is taken in bands of at most this many squares, so that its rasters take little memory.
const SQUARES_PER_BAND: usize = 1 << 20;

/// A rectangle of pixels that looks at the plane of cells, at any zoom.
///
/// A pixel holds whole cells or a cell whole pixels, so nothing is blurred and nothing shimmers in a pan.
///
/// ```
/// use sparselife::{CellSet, Rect, Universe, render::Camera};
///
/// let universe = Universe::from(CellSet::from([(3, 0)]));
/// let camera = Camera::new((0, 0), -2, 64, 48); // four pixels to a cell
/// assert_eq!(camera.pixels_of(Rect::new((3, 0), (3, 0))), Rect::new((44, 24), (47, 27)));
/// assert_eq!(camera.expose(&universe)?.density(44, 24), 1.0);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Camera {
    pub(super) scale: Scale,
    /// The top-left pixel.
    pub(super) corner: Point,
    pub(super) size: [usize; 2],
}

impl Camera {
    /// A camera of `width` by `height` pixels, with the cell `centre` in its middle. A side of 0 counts as 1.
    ///
    /// A pixel is 2^`zoom` cells wide, so a `zoom` below 0 magnifies. It is held to the range from -14 to 63.
    pub fn new(centre: Cell, zoom: i32, width: u16, height: u16) -> Self {
        let scale = match zoom.clamp(-14, MAX_ZOOM as i32) {
            zoom @ ..=0 => Scale::magnified(1 << -zoom),
            zoom => Scale::reduced(1, zoom as u32),
        };
        let size = [width, height].map(|side| usize::from(side.max(1)));
        let middle = scale.pixels_of(Rect::new(centre, centre).into()).min;
        Self { scale, corner: array::from_fn(|axis| middle[axis] - size[axis] as i128 / 2), size }
    }

    /// The camera of `size` pixels with `cells` in its middle.
    pub(super) fn centred(cells: Region, scale: Scale, size: [usize; 2]) -> Self {
        let pixels = scale.pixels_of(cells);
        let corner =
            array::from_fn(|axis| pixels.min[axis] - ((size[axis] as i128 - pixels.size()[axis]) >> 1));
        Self { scale, corner, size }
    }

    /// This camera, moved up and left onto a fixed lattice of `across` by `down` pixels.
    ///
    /// On a screen of characters, that makes a large cell fill whole ones.
    #[must_use]
    pub fn aligned(self, across: u16, down: u16) -> Self {
        let past = |axis: usize| self.corner[axis].rem_euclid([across, down][axis].max(1).into());
        Self { corner: subtract(self.corner, array::from_fn(past)), ..self }
    }

    /// The number of pixels across.
    pub fn width(&self) -> usize {
        self.size[0]
    }

    /// The number of pixels down.
    pub fn height(&self) -> usize {
        self.size[1]
    }

    /// The side of a cell in pixels, or 1 if a pixel holds many cells.
    pub fn pixels_per_cell(&self) -> u32 {
        self.scale.pixels
    }

    /// The side of a pixel in cells, or 1 if a cell holds many pixels.
    pub fn cells_per_pixel(&self) -> u128 {
        self.scale.cells_per_pixel().unsigned_abs()
    }

    /// The cells in sight, wholly or in part, as far as `i64` reaches.
    pub fn area(&self) -> Rect {
        self.cells().saturated()
    }

    /// The columns and rows of the pixels that show `cells`. They may be outside the picture.
    pub fn pixels_of(&self, cells: Rect) -> Rect {
        self.place(cells.into()).saturated()
    }

    /// The cells under a pixel, unless it is outside the picture or they all lie beyond `i64`.
    pub fn cells_at(&self, column: usize, row: usize) -> Option<Rect> {
        let pixel = add(self.corner, [column as i128, row as i128]);
        self.pixels()
            .contains(pixel)
            .then(|| self.scale.cells_of(Region { min: pixel, max: pixel }))?
            .addressed()
    }

    fn pixels(&self) -> Region {
        Region { min: self.corner, max: add(self.corner, self.size.map(|side| side as i128 - 1)) }
    }

    pub(super) fn cells(&self) -> Region {
        self.scale.cells_of(self.pixels())
    }

    /// The cells in sight, less any that an edge of the picture cuts through.
    pub(super) fn whole_cells(&self) -> Region {
        let inner = self.scale.cells_of(self.pixels().grown(1)).grown(-self.scale.cells_per_pixel());
        inner.intersection(self.cells()).unwrap_or(self.cells())
    }

    /// Where `cells` are in the picture, counted from its top left. They may be outside it.
    pub(super) fn place(&self, cells: Region) -> Region {
        self.scale.pixels_of(cells).moved(self.corner.map(|pixel| -pixel))
    }

    /// The memory that is left beside `universe`, `other` bytes, an exposure, and `images` of a byte for each pixel.
    pub(super) fn memory_left(
        &self,
        universe: &Universe,
        other: usize,
        images: usize,
    ) -> Result<MemoryLimit> {
        /// This much comes out of the 16 MiB beyond the limit, so that a picture of the default size always fits.
        const UNCOUNTED: usize = 8 << 20;
        let ([width, height], beside) = (self.size, universe.budget.memory.beside(universe.memory() + other));
        let samples = width * height / (self.scale.pixels as usize).pow(2);
        let bytes = samples * size_of::<f32>() + images * width * height;
        if bytes > beside.0.saturating_add(UNCOUNTED) {
            let (needed, limit) = (MemoryLimit(bytes), universe.budget.memory);
            let message = format!(
                "a picture of {width}×{height} pixels takes {needed}, which does not fit beside the pattern in the memory limit of {limit}"
            );
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        // The images are made by code that cannot fail, so the system is asked for their memory beforehand.
        drop(set_aside(bytes)?);
        Ok(beside.less(bytes.saturating_sub(UNCOUNTED)))
    }

    /// Takes the picture. For a huge regular pattern the cost follows the pixels, not the cells.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn expose(&self, universe: &Universe) -> Result<Exposure> {
        let Scale { pixels, squares, zoom, .. } = self.scale;
        let (cells, side) = (self.cells(), self.scale.cells_per_pixel());
        let [width, height] = cells.size().map(|cells| (cells / side) as usize);
        let mut samples = Vec::new();
        samples.make_room(width * height)?;
        samples.resize(width * height, 0.0);
        let squares_per_sample = (squares * squares) as usize;
        let squares_per_band =
            SQUARES_PER_BAND.min(universe.budget.memory.share(Share::BAND).room_for(size_of::<f64>()));
        let band_height = (squares_per_band / (width * squares_per_sample).max(1)).max(1) as i128 * side;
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
                                (density / squares_per_sample as f64) as f32;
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

/// The share of live cells under each pixel of a [`Camera`].
#[derive(Clone, Debug, PartialEq)]
pub struct Exposure {
    /// One for each cell when zoomed in, or for each pixel when zoomed out, in rows of `width`.
    samples: Vec<f32>,
    width: usize,
    /// The column and the row of samples for each column and row of pixels.
    columns: Vec<usize>,
    rows: Vec<usize>,
}

impl Exposure {
    /// From 0 to 1: above 0 if any cell under the pixel is alive, and 0 outside the picture.
    pub fn density(&self, column: usize, row: usize) -> f32 {
        let sample = self.columns.get(column).zip(self.rows.get(row));
        sample.map_or(0.0, |(column, row)| self.samples[row * self.width + column])
    }

    /// The highest density.
    pub fn peak(&self) -> f32 {
        self.samples.iter().copied().fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::CellSet;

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
                let under = camera.cells_at(x, y);
                let live = cells.iter().filter(|&cell| under.is_some_and(|under| under.contains(cell))).count();
                let counted = f64::from(exposure.density(x, y)) * (scale.cells_per_pixel() as f64).powi(2);
                prop_assert_eq!(counted.round() as usize, live);
            }
        }

        #[test]
        fn the_whole_cells_are_those_with_every_pixel_in_sight(
            scale in scales(),
            corner in [-40..40i128, -40..40i128],
            size in [16..40usize, 16..40usize],
        ) {
            let camera = Camera { scale, corner, size };
            let (whole, sight) = (camera.whole_cells(), camera.pixels());
            prop_assert_eq!(scale.pixels_of(whole).intersection(sight), Some(scale.pixels_of(whole)));
            let around = scale.pixels_of(whole.grown(1));
            prop_assert!((0..2).all(|axis| around.min[axis] < sight.min[axis] && around.max[axis] > sight.max[axis]));
        }

        #[test]
        fn a_fitted_camera_sees_every_cell_and_little_else(
            corners in any::<[i64; 4]>(),
            shift in 0..64u32,
            size in prop_oneof![[1..4usize, 1..4usize], [1..900usize, 1..900usize]],
        ) {
            let [left, top, right, bottom] = corners.map(|value| value >> shift);
            let cells = Region::from(Rect::new((left, top), (right, bottom)));
            let camera = Camera::centred(cells, Scale::fitting(cells, size, &[1, 3, 5]), size);
            prop_assert_eq!(camera.cells().intersection(cells), Some(cells));
            prop_assert!((0..2).any(|axis| 3 * cells.size()[axis] >= camera.cells().size()[axis]));
        }
    }

    #[test]
    fn a_picture_taken_in_bands_has_no_seams() {
        let column: CellSet = (-6000..6000).map(|y| (0, y)).collect();
        let camera = Camera::centred(Rect::new((0, 0), (0, 0)).into(), Scale::reduced(5, 1), [300, 1000]);
        let exposure = camera.expose(&column.into()).unwrap();
        assert!((0..1000).all(|y| (exposure.density(149, y) - 0.1).abs() < 1e-6));
    }
}
