//! Running a bitmap in passes of eight generations, each of which visits only the bands near a change.
//!
//! If no cell within 8 of a cell differs from 8 generations ago, that cell will be the same in 8 more. So still
//! lifes and blinkers cost nothing. The bands that are visited are stacked in the kernel's pads as *strips*:
//! runs of bands from one column, with one more at each end as the halo.

use std::hash::{Hash, Hasher};

use fearless_simd::{dispatch, prelude::*, u8x64, u64x8};
use rustc_hash::FxHasher;

use super::bitmap::{BAND, Band, Bands, Bitmap, COLUMNS, CORE, WIDTH, runs};
use crate::{
    analysis::lists::{Attempt, require},
    base::{Cell, Rect},
    engine::{Kernel, Pad},
    rule::Rule,
};

/// The generations in a pass.
pub(super) const PASS: i64 = BAND as i64;

const BANDS_IN_PAD: usize = Pad::HEIGHT / BAND;

/// A bit for each byte of a band: those that the columns to the west and to the east see as their halo.
const WEST_EDGE: u64 = 0x0202_0202_0202_0202;
const EAST_EDGE: u64 = 0x4040_4040_4040_4040;

/// The bands `first..end` of a column, whose futures are worked out from band `place` of a pad.
struct Strip {
    column: usize,
    first: usize,
    end: usize,
    pad: usize,
    place: usize,
}

/// The kernel, and the strips that it last ran.
struct Stack {
    kernel: Kernel,
    pads: Vec<Box<Pad>>,
    strips: Vec<Strip>,
    generations: usize,
}

impl Stack {
    /// Works out the future of `bands` and of those just above and below them.
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, cells: &Bitmap, bands: &Bands, generations: usize) {
        self.strips.clear();
        self.generations = generations;
        let (mut pad, mut filled) = (0, 0);
        for (column, bands) in bands.iter() {
            let [west, middle, east] =
                [column - 1, column, column + 1].map(|column| &cells.columns[column].0);
            let wanted = bands << 1 | bands | bands >> 1;
            for (mut top, end) in runs(wanted << 1 | wanted | wanted >> 1) {
                // A run that does not fit goes on in the next pad, with a halo of its own.
                while top + 2 < end {
                    if filled + 2 >= BANDS_IN_PAD {
                        self.kernel.advance(&mut self.pads[pad], filled * BAND, generations as u32);
                        (pad, filled) = (pad + 1, 0);
                        if pad == self.pads.len() {
                            self.pads.push(Box::default());
                        }
                    }
                    let bottom = end.min(top + BANDS_IN_PAD - filled);
                    let places = &mut self.pads[pad].rows.as_chunks_mut::<BAND>().0[filled..];
                    let sides = west[top..bottom].iter().zip(&east[top..bottom]);
                    for ((place, middle), (west, east)) in
                        places.iter_mut().zip(&middle[top..bottom]).zip(sides)
                    {
                        let halo = (u64x8::load_array_ref(simd, west) >> WIDTH as u32)
                            | (u64x8::load_array_ref(simd, east) << WIDTH as u32);
                        *place = (u64x8::load_array_ref(simd, middle) | halo).to_array();
                    }
                    self.strips.push(Strip {
                        column,
                        first: top + 1,
                        end: bottom - 1,
                        pad,
                        place: filled + 1,
                    });
                    filled += bottom - top;
                    top = bottom - 2;
                }
            }
        }
        if filled > 0 {
            self.kernel.advance(&mut self.pads[pad], filled * BAND, generations as u32);
        }
    }

    /// The future of the bands of `strip`. Only the bits of [`CORE`] are right.
    #[inline(always)]
    fn future(&self, strip: &Strip) -> &[[u64; BAND]] {
        let rows = &self.pads[strip.pad].rows[strip.place * BAND - self.generations..];
        &rows.as_chunks().0[..strip.end - strip.first]
    }
}

/// A bitmap that is being run.
pub(super) struct ActiveBitmap {
    pub(super) cells: Bitmap,
    /// The bands that changed in the last pass, or whose halo did to the west or the east.
    changed: Bands,
    stack: Stack,
}

impl ActiveBitmap {
    /// The most memory that this takes: the bitmap, and pads for all of it.
    pub(super) const BYTES: usize = Bitmap::BYTES + COLUMNS * 3 * size_of::<Pad>();

    pub(super) fn new(rule: &Rule) -> Self {
        let pads = vec![Box::default()];
        let stack = Stack { kernel: Kernel::new(rule), pads, strips: Vec::new(), generations: 0 };
        Self { cells: Bitmap::new(), changed: Bands::default(), stack }
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.changed.clear();
    }

    /// Whether the last pass changed nothing, so that no later one will.
    pub(super) fn is_asleep(&self) -> bool {
        self.changed.is_empty()
    }

    /// Brings `cells` to life, if there is room for them.
    pub(super) fn insert(&mut self, cells: impl Iterator<Item = Cell> + Clone) -> Attempt<()> {
        let Some(area) = Rect::around(cells.clone()) else { return Ok(()) };
        require(has_room_for(area))?;
        self.cells.draw(cells, area);
        self.wake(area);
        Ok(())
    }

    /// Makes `bands`, which this bitmap had earlier, its only cells.
    pub(super) fn restore(&mut self, bands: &[Band]) {
        self.clear();
        for &(column, band, rows) in bands {
            self.cells.columns[column].0[band] = rows;
            let all = rows.iter().fold(0, |all, row| all | row) >> BAND;
            let corner = |x: u32| ((column * WIDTH) as i64 + i64::from(x), (band * BAND) as i64);
            self.wake(Rect::new(corner(all.trailing_zeros()), corner(all.ilog2())));
        }
    }

    /// Kills the cells of `area`.
    pub(super) fn remove(&mut self, area: Rect) {
        self.cells.erase(area);
        self.wake(area);
    }

    fn wake(&mut self, area: Rect) {
        let beside = Rect::new((area.left() - PASS, area.top()), (area.right() + PASS, area.bottom()));
        self.changed.add_area(beside);
        self.cells.used.add_area(beside);
    }

    /// A box around every cell that has lived. A pass must not begin unless it [has room](has_room_for).
    pub(super) fn extent(&self) -> Option<Rect> {
        self.cells.used.bounds()
    }

    /// Advances by one pass. After fewer `generations` than that, the bitmap must be restored before it goes on.
    pub(super) fn advance(&mut self, generations: i64) {
        if generations < PASS {
            self.changed.clone_from(&self.cells.used);
        }
        dispatch!(self.stack.kernel.level(), simd => self.advance_with(simd, generations as usize));
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, generations: usize) {
        self.stack.run(simd, &self.cells, &self.changed, generations);
        self.changed.clear();
        for strip in &self.stack.strips {
            let present = &mut self.cells.columns[strip.column].0[strip.first..strip.end];
            // A bit for each band of the strip, by the column that its change matters to.
            let (mut west, mut here, mut east) = (0, 0, 0);
            for (old, new) in present.iter_mut().zip(self.stack.future(strip)).rev() {
                let new = u64x8::load_array_ref(simd, new) & CORE;
                let before: u8x64<S> = u64x8::load_array_ref(simd, old).to_bytes();
                let differing = !before.simd_eq(new.to_bytes()).to_bitmask();
                *old = new.to_array();
                west = 2 * west + u64::from(differing & WEST_EDGE != 0);
                here = 2 * here + u64::from(differing != 0);
                east = 2 * east + u64::from(differing & EAST_EDGE != 0);
            }
            for (column, bands) in (strip.column - 1..).zip([west, here, east]) {
                let bands = u128::from(bands) << strip.first;
                self.changed.add(column, bands);
                self.cells.used.add(column, bands);
            }
        }
    }

    /// Makes `envelope` the cells that live now or in the next generation.
    pub(super) fn envelope(&mut self, envelope: &mut Bitmap) {
        envelope.clear();
        dispatch!(self.stack.kernel.level(), simd => self.envelope_with(simd, envelope));
    }

    #[inline(always)]
    fn envelope_with<S: Simd>(&mut self, simd: S, envelope: &mut Bitmap) {
        self.stack.run(simd, &self.cells, &self.cells.used, 1);
        for strip in &self.stack.strips {
            let present = &self.cells.columns[strip.column].0[strip.first..strip.end];
            let places = &mut envelope.columns[strip.column].0[strip.first..strip.end];
            let mut occupied = 0;
            for ((place, now), next) in places.iter_mut().zip(present).zip(self.stack.future(strip)).rev() {
                let either = u64x8::load_array_ref(simd, now) | (u64x8::load_array_ref(simd, next) & CORE);
                *place = either.to_array();
                occupied = 2 * occupied + u64::from(either.simd_eq(0).any_false());
            }
            envelope.used.add(strip.column, u128::from(occupied) << strip.first);
        }
    }

    /// Makes `cells` one live cell from each run of changed bands that a ship of this `height` could have made alone.
    pub(super) fn list_active_cells(&self, height: usize, cells: &mut Vec<Cell>) {
        // The ship has moved by up to a band, and need not begin at the top of one.
        let most_bands = height.div_ceil(BAND) + 2;
        cells.clear();
        for (column, bands) in self.changed.iter() {
            let short = runs(bands).filter(|(first, end)| end - first <= most_bands);
            cells.extend(short.filter_map(|(first, end)| self.cells.first_cell_in(column, first, end)));
        }
    }

    /// A hash of the changed bands. It suggests that the board has come back, and proves nothing.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        for (column, bands) in self.changed.iter() {
            (column, bands).hash(&mut hasher);
            for (first, end) in runs(bands) {
                self.cells.columns[column].0[first..end].as_flattened().hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

/// Whether the bitmap has a column to either side of `area` and two bands above and below it, as a pass needs.
pub(super) fn has_room_for(area: Rect) -> bool {
    let (across, down) = (WIDTH as i64, 2 * PASS);
    Bitmap::area().contains((area.left() - across, area.top() - down))
        && Bitmap::area().contains((area.right() + across, area.bottom() + down))
}
