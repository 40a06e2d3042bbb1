//! The visit of a tile: gather its halo, run the kernel, and note what changed.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::{
    Bands, Change, Sheet,
    alarm::Alarm,
    atlas::{Links, MISSING},
    edges::{Layout, bits},
    sheet::{BANDS, CORE, HALO, SIDE},
};
use crate::{
    cell_set::{Key, KeyMap},
    hints::prefetch,
    kernel::{Kernel, Window},
};

/// A tile to visit, and afterwards the outcome.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) tile: u32,
    /// The bands to work out: all from the first awake one to the last.
    first: u8,
    count: u8,
    pub(super) change: Change,
}

impl Visit {
    #[inline(always)]
    pub(super) fn new(tile: u32, awake: Bands) -> Self {
        let first = awake.trailing_zeros();
        let count = Bands::BITS - awake.leading_zeros() - first;
        Self { tile, first: first as u8, count: count as u8, change: Change::default() }
    }

    #[inline(always)]
    fn bands(&self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }

    /// The rows that the visit takes in a window.
    #[inline(always)]
    fn height(&self) -> usize {
        4 * usize::from(self.count) + 2 * HALO
    }
}

/// The work of these visits, with the waking that follows them.
pub(super) fn work(visits: &[Visit], kernel: &Kernel, stride: u32) -> u64 {
    let bands: u64 = visits.iter().map(|visit| u64::from(visit.count) + 2).sum();
    30 * visits.len() as u64 + 2 * bands + kernel.work(4 * bands * u64::from(stride))
}

/// Some visits in the order of their tiles, and the stretch of other sheets that they alone may write.
pub(super) struct Share<'a> {
    pub(super) visits: &'a mut [Visit],
    pub(super) sheets: &'a mut [Sheet],
    pub(super) first_tile: usize,
}

/// What the visits of a round read.
pub(super) struct Round<'a> {
    pub(super) layout: Layout,
    pub(super) index: &'a KeyMap<u32>,
    pub(super) links: &'a [Links],
    pub(super) present: &'a [Sheet],
    pub(super) kernel: &'a Kernel,
    pub(super) stride: u32,
}

impl Round<'_> {
    /// Writes the future of each visited tile to its other sheet.
    pub(super) fn visit(&self, share: &mut Share<'_>, window: &mut Window) {
        dispatch!(self.kernel.level(), simd => self.visit_with(simd, share, window));
    }

    /// Wakes what the changes of finished `visits` can reach.
    pub(super) fn ring(&self, visits: &[Visit], alarm: &mut Alarm) {
        for visit in visits {
            alarm.ring(visit.tile, &self.links[visit.tile as usize], visit.change);
        }
    }

    /// Visits are stacked in the window, so that the kernel runs in long loops whatever their heights.
    #[inline(always)]
    fn visit_with<S: Simd>(&self, simd: S, share: &mut Share<'_>, window: &mut Window) {
        let (mut visits, sheets, first_tile) = (&mut *share.visits, &mut *share.sheets, share.first_tile);
        /// On a board that is too large for the cache, sheets are fetched this many visits early.
        const AHEAD: usize = 8;
        let large = size_of_val(self.present) > 512 << 10;
        while let Some(first) = visits.first() {
            let links = &self.links[first.tile as usize];
            let (mut stacked, mut height, mut columns) = (0, 0, CORE);
            if links.is_edge {
                self.gather(simd, links, first.bands(), &mut window.rows[..first.height()]);
                (stacked, columns) = (1, self.advance_at_edge(links, first, window));
            } else {
                for visit in &*visits {
                    if large && let Some(later) = visits.get(stacked + AHEAD) {
                        self.prefetch(later, &sheets[later.tile as usize - first_tile]);
                    }
                    let links = &self.links[visit.tile as usize];
                    let Some(rows) =
                        window.rows.get_mut(height..height + visit.height()).filter(|_| !links.is_edge)
                    else {
                        break;
                    };
                    self.gather(simd, links, visit.bands(), rows);
                    (stacked, height) = (stacked + 1, height + visit.height());
                }
                self.kernel.advance(window, height.next_multiple_of(8), self.stride);
            }
            let (done, rest) = visits.split_at_mut(stacked);
            let mut top = HALO - self.stride as usize;
            for visit in done {
                let future = window.rows[top..][..4 * usize::from(visit.count)].as_chunks().0;
                visit.change = sheets[visit.tile as usize - first_tile].replace(
                    simd,
                    visit.first.into(),
                    future,
                    columns,
                );
                top += visit.height();
            }
            visits = rest;
        }
    }

    /// Starts to fetch what a later visit needs and the ones before it did not, if tiles lie in reading order.
    #[inline(always)]
    fn prefetch(&self, visit: &Visit, other: &Sheet) {
        let [_, _, _, _, _, east, _, _, south_east] = self.links[visit.tile as usize].around;
        prefetch(self.present, east as usize);
        prefetch(std::slice::from_ref(other), 0);
        prefetch(&self.present[south_east as usize].0, 0);
    }

    /// Fills `rows` with some `bands` of a tile, and the halo around them.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, links: &Links, bands: Range<usize>, rows: &mut [u64]) {
        let [top, middle @ .., bottom] = rows.as_chunks_mut::<4>().0 else { return };
        let tiles = links.around.as_chunks::<3>().0;
        // Counted from the top of the tiles to the north, so that no branch is needed.
        let (above, below) = (BANDS + bands.start - 1, BANDS + bands.end);
        *top = self.band(simd, &tiles[above / BANDS], above % BANDS);
        *bottom = self.band(simd, &tiles[below / BANDS], below % BANDS);
        let level = tiles[1];
        for (band, cells) in (bands.start..BANDS).zip(middle) {
            *cells = self.band(simd, &level, band);
        }
    }

    /// A band of the middle one of three tiles, with its halo from the other two.
    #[inline(always)]
    fn band<S: Simd>(&self, simd: S, &[west, middle, east]: &[u32; 3], band: usize) -> [u64; 4] {
        let west = u64x4::load_array_ref(simd, &self.present[west as usize].0[band]);
        let middle = u64x4::load_array_ref(simd, &self.present[middle as usize].0[band]);
        let east = u64x4::load_array_ref(simd, &self.present[east as usize].0[band]);
        ((west >> SIDE as u32) | middle | (east << SIDE as u32)).to_array()
    }

    /// Advances a gathered window that reaches past the grid, and returns the tile's columns that are on it.
    #[inline(never)]
    fn advance_at_edge(&self, links: &Links, visit: &Visit, window: &mut Window) -> u64 {
        let (columns, rows) =
            (bits(self.layout.x.on_grid(links.place.0)), self.layout.y.on_grid(links.place.1));
        let (first, height) = (usize::from(visit.first), visit.height().next_multiple_of(8));
        let crop = |window: &mut Window, generations: u32| {
            for (y, row) in (4 * first + generations as usize..).zip(&mut window.rows[..height]) {
                *row &= if rows.contains(&y) { columns } else { 0 };
            }
        };
        if self.layout.wraps {
            self.gather_across_seams(links, window);
            window.rows.copy_within(4 * first..64, 0);
            self.kernel.advance(window, height, self.stride);
            crop(window, self.stride);
        } else {
            for generation in 1..=self.stride {
                self.kernel.advance(window, height, 1);
                crop(window, generation);
            }
        }
        columns & CORE
    }

    /// Fills the whole window, piece by piece.
    fn gather_across_seams(&self, links: &Links, window: &mut Window) {
        window.rows[..64].fill(0);
        for down in self.layout.y.pieces(links.place.1) {
            for across in self.layout.x.pieces(links.place.0) {
                let tile = self.index.get(&Key((across.tile, down.tile))).copied().unwrap_or(MISSING);
                let source = &self.present[tile as usize].rows()[down.in_tile..][..down.length];
                let mask = bits(0..across.length);
                for (row, cells) in window.rows[down.in_window..].iter_mut().zip(source) {
                    *row |= (cells >> (HALO + across.in_tile) & mask) << across.in_window;
                }
            }
        }
    }
}
