//! From densities to colours: cells, grid lines, shades and the border of a board.

use super::{
    camera::{Camera, Exposure},
    region::{self, Region},
};
use crate::{base::Result, universe::Universe};

// A pixel is an index into the palette, which suits both formats and keeps their files small.
const DEAD: u8 = 0;
const GRID: u8 = 1;
const OUTSIDE: u8 = 2;
const BORDER: u8 = 3;
const HISTORY: u8 = 4;
const HALO: u8 = 5;
/// Never painted: an animation uses it for a pixel that is as it was.
pub(super) const UNCHANGED: u8 = 6;
/// The shades run from here, for the least density above 0, to a live cell.
const FAINTEST: u8 = 7;
const LIVE: u8 = 31;

/// The smallest cell, in pixels, that has grid lines.
const SMALLEST_RULED_CELL: u32 = 6;
// The dashes of a border and the gaps between them, in pixels.
const DASH: i128 = 7;
const GAP: i128 = 5;

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Bright cells on near black.
    Dark,
}

impl Theme {
    /// The red, green and blue of each index.
    pub(super) fn palette(self) -> Vec<u8> {
        // The colours of the indices before `UNCHANGED`, and the faintest, the middle and the strongest shade.
        let fixed = match self {
            Self::Light => [0xffffff, 0xe9edf2, 0xdde2e9, 0x66758a, 0xf6dcb4, 0x6b9fdb],
            Self::Dark => [0x0d1117, 0x1b222c, 0x262d38, 0x8391a5, 0x4a3a24, 0x2b86a0],
        };
        let shades = match self {
            Self::Light => [0x86b1e3, 0x2a66b8, 0x10233f],
            Self::Dark => [0x23638c, 0x3cbfc4, 0xd8fff0],
        };
        let channels = |colour: u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
        let ramp = (0..=LIVE - FAINTEST).map(|step| {
            let along = 2.0 * f32::from(step) / f32::from(LIVE - FAINTEST);
            let leg = (along as usize).min(1);
            let (from, to) = (channels(shades[leg]).map(f32::from), channels(shades[leg + 1]).map(f32::from));
            [0, 1, 2].map(|channel| {
                (from[channel] + (to[channel] - from[channel]) * (along - leg as f32)).round() as u8
            })
        });
        fixed.into_iter().chain([fixed[0]]).map(channels).chain(ramp).flatten().collect()
    }
}

/// Palette indices in rows.
pub(super) struct Image {
    pub(super) size: [usize; 2],
    pub(super) pixels: Vec<u8>,
}

/// Paints one picture, or the frames of one animation.
pub(super) struct Painter {
    pub(super) grid_lines: bool,
    /// The highest density so far, which gets the strongest shade. It never falls, so an animation does not flicker.
    pub(super) peak: f32,
}

impl Painter {
    pub(super) fn paint(
        &mut self,
        universe: &Universe,
        history: Option<&Universe>,
        camera: &Camera,
    ) -> Result<Image> {
        let mut image = Image { size: camera.size, pixels: vec![DEAD; camera.size[0] * camera.size[1]] };
        if let Some(history) = history {
            image.cover(&camera.expose(history)?, |_| HISTORY);
        }
        let exposure = camera.expose(universe)?;
        self.peak = self.peak.max(exposure.peak());
        // The square root spreads out the low densities, which are the common ones.
        let shade = |density: f32| f32::from(LIVE - FAINTEST) * (density / self.peak).sqrt();
        image.cover(&exposure, |density| FAINTEST + (shade(density) + 0.5) as u8);
        if camera.scale.cells_per_pixel() > 1 {
            image.highlight_specks();
        } else if self.grid_lines && camera.scale.pixels >= SMALLEST_RULED_CELL {
            image.draw_grid(camera);
        }
        if let Some(board) = region::board(universe) {
            let thickness = (camera.scale.pixels / 2).clamp(1, 2).into();
            image.enclose(camera.place(board), thickness, universe.rule().grid().wraps());
        }
        Ok(image)
    }
}

impl Image {
    /// Gives each pixel that has a live cell the `colour` of its density.
    fn cover(&mut self, exposure: &Exposure, colour: impl Fn(f32) -> u8) {
        for (y, row) in self.pixels.chunks_mut(self.size[0]).enumerate() {
            let densities = row.iter_mut().enumerate().map(|(x, pixel)| (pixel, exposure.density(x, y)));
            densities
                .filter(|&(_, density)| density > 0.0)
                .for_each(|(pixel, density)| *pixel = colour(density));
        }
    }

    /// The indices of the pixels that are at most `reach` from the one at `index`.
    fn around(&self, index: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let [width, height] = self.size;
        let span = move |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        span(index / width, height).flat_map(move |y| span(index % width, width).map(move |x| y * width + x))
    }

    /// Gives full strength and a halo to anything small and alone, since one faint pixel cannot be seen.
    fn highlight_specks(&mut self) {
        // The pixels of empty space that a speck has around it.
        const CLEARING: usize = 12;
        // A glider may straddle four pixels.
        const LARGEST_SPECK: usize = 4;
        for index in 0..self.pixels.len() {
            let lit = |&index: &usize| self.pixels[index] >= FAINTEST;
            let alone = |reach| self.around(index, reach).filter(lit).nth(LARGEST_SPECK).is_none();
            if lit(&index) && alone(2) && alone(CLEARING) {
                self.pixels[index] = LIVE;
                for near in self.around(index, 1) {
                    self.pixels[near] = self.pixels[near].max(HALO);
                }
            }
        }
    }

    /// Draws a line along the right and the bottom of every cell.
    fn draw_grid(&mut self, camera: &Camera) {
        let side = camera.scale.pixels as usize;
        let [first_x, first_y] = camera.corner.map(|pixel| (-1 - pixel).rem_euclid(side as i128) as usize);
        for (y, row) in self.pixels.chunks_mut(self.size[0]).enumerate() {
            if y % side == first_y {
                row.fill(GRID);
            } else {
                row.iter_mut().skip(first_x).step_by(side).for_each(|pixel| *pixel = GRID);
            }
        }
    }

    /// Greys what is off the board, and draws a line just outside it: dashed if cells can pass.
    fn enclose(&mut self, board: Region, thickness: i128, dashed: bool) {
        let border = board.grown(thickness);
        for (y, row) in (0..).zip(self.pixels.chunks_mut(self.size[0])) {
            for (x, pixel) in (0..).zip(row).filter(|&(x, _)| !board.contains([x, y])) {
                let gap = dashed && (x + y) % (DASH + GAP) >= DASH;
                *pixel = if border.contains([x, y]) && !gap { BORDER } else { OUTSIDE };
            }
        }
    }
}
