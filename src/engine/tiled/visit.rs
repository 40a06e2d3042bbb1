//! The visit of a tile: gather its halo, run the kernel, and note what changed.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::{
    Bands, Change, Sheet,
    awake::AwakeBands,
    edges::{AcrossSeam, Layout, bits},
    links::{Links, MISSING},
    sheet::{BANDS, CORE, HALO, SIDE, shifted, span},
};
use crate::{
    base::prefetch,
    cell_set::{Key, KeyMap, Symmetry},
    engine::{Kernel, Pad},
    tree::Block,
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
        let Range { start, end } = span(awake);
        Self { tile, first: start as u8, count: (end - start) as u8, change: Change::default() }
    }

    #[inline(always)]
    fn bands(&self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }

    /// The rows that the visit takes in a pad.
    #[inline(always)]
    fn height(&self) -> usize {
        4 * usize::from(self.count) + 2 * HALO
    }

    /// The first band of a short visit, once it is lengthened to fill a shelf.
    #[inline(always)]
    fn first_on_shelf(&self) -> usize {
        usize::from(self.first).min(BANDS - SHORT)
    }

    /// The seat of a visit that has its rows of the pad to itself.
    #[inline(always)]
    fn seat(&self, top: usize, columns: u64) -> Seat {
        Seat { top: top as u16, first: self.first, count: self.count, shift: 0, columns }
    }
}

/// The work of these visits, with the waking that follows them.
pub(super) fn work(visits: &[Visit], kernel: &Kernel, hop: u32) -> u64 {
    /// Finding a tile's neighbours, and waking them.
    const WORK_PER_VISIT: u64 = 30;
    /// Gathering a band, and storing it.
    const WORK_PER_BAND: u64 = 2;
    // The halo adds a band above and one below.
    let bands: u64 = visits.iter().map(|visit| u64::from(visit.count) + 2).sum();
    WORK_PER_VISIT * visits.len() as u64 + WORK_PER_BAND * bands + kernel.work(4 * bands * u64::from(hop))
}

/// A visit of no more bands than this, as that of a glider is, lies on a [`Shelf`].
const SHORT: usize = 4;

/// The rows of a shelf, and the most visits in a pad.
const SHELF_ROWS: usize = 4 * SHORT + 2 * HALO;
const SEATS: usize = 64;

/// Rows of a pad in which short visits lie side by side. Each takes only the columns that its cells can reach in a hop.
struct Shelf {
    top: usize,
    /// The first column that is free.
    free: u32,
}

/// Where a visit lies in the pad.
#[derive(Clone, Copy, Default)]
struct Seat {
    top: u16,
    /// The bands of the tile that are worked out, which may be more than are awake.
    first: u8,
    count: u8,
    /// How far its cells were moved to the right, and the columns of the tile that they can reach.
    shift: i32,
    columns: u64,
}

/// Some visits in the order of their tiles, and the stretch of other sheets that they alone may write.
pub(super) struct Share<'a> {
    pub(super) visits: &'a mut [Visit],
    pub(super) sheets: &'a mut [Sheet],
    pub(super) first_tile: usize,
}

/// What the visits of a wave read.
pub(super) struct Wave<'a> {
    pub(super) layout: Layout,
    pub(super) index: &'a KeyMap<u32>,
    pub(super) links: &'a [Links],
    pub(super) present: &'a [Sheet],
    pub(super) kernel: &'a Kernel,
    pub(super) hop: u32,
}

impl Wave<'_> {
    /// Writes the future of each visited tile to its other sheet.
    pub(super) fn visit(&self, share: &mut Share<'_>) {
        Pad::with(|pad| dispatch!(self.kernel.level(), simd => self.visit_with(simd, share, pad)));
    }

    /// Wakes what the changes of finished `visits` can reach.
    pub(super) fn wake_neighbours(&self, visits: &[Visit], awake: &mut AwakeBands) {
        for visit in visits {
            awake.wake_neighbours(visit.tile, &self.links[visit.tile as usize], visit.change);
        }
    }

    /// Visits are stacked in the pad, so that the kernel runs in long loops whatever their heights.
    #[inline(always)]
    fn visit_with<S: Simd>(&self, simd: S, share: &mut Share<'_>, pad: &mut Pad) {
        let (mut visits, sheets, first_tile) = (&mut *share.visits, &mut *share.sheets, share.first_tile);
        /// On a board that is too large for the cache, sheets are fetched this many visits early.
        const AHEAD: usize = 8;
        /// About what the second-level cache holds, beside as many other sheets.
        const CACHED_BYTES: usize = 512 << 10;
        let large = size_of_val(self.present) > CACHED_BYTES;
        let mut seats = [Seat::default(); SEATS];
        while let Some(first) = visits.first() {
            let links = &self.links[first.tile as usize];
            let (mut seated, mut height, mut shelf) = (0, 0, Shelf { top: 0, free: 64 });
            if links.is_edge {
                self.gather(simd, links, first.bands(), &mut pad.rows[..first.height()]);
                (seated, seats[0]) = (1, first.seat(0, self.advance_at_edge(links, first, pad)));
            } else {
                for (visit, seat) in visits.iter().zip(&mut seats) {
                    if large && let Some([later, .., last]) = visits.get(seated + AHEAD..seated + 2 * AHEAD) {
                        prefetch(self.links, last.tile as usize);
                        self.prefetch(later, &sheets[later.tile as usize - first_tile]);
                    }
                    let links = &self.links[visit.tile as usize];
                    if links.is_edge || height + visit.height().max(SHELF_ROWS) > Pad::HEIGHT {
                        break;
                    } else if usize::from(visit.count) <= SHORT {
                        *seat = self.shelve(simd, links, visit, pad, &mut shelf, &mut height);
                    } else {
                        self.gather(simd, links, visit.bands(), &mut pad.rows[height..][..visit.height()]);
                        (*seat, height) = (visit.seat(height, CORE), height + visit.height());
                    }
                    seated += 1;
                }
                self.kernel.advance(pad, height.next_multiple_of(8), self.hop);
            }
            let (done, rest) = visits.split_at_mut(seated);
            for (visit, &Seat { top, first, count, shift, columns }) in done.iter_mut().zip(&seats) {
                let sheet = &mut sheets[visit.tile as usize - first_tile];
                let future = pad.rows[usize::from(top) + HALO - self.hop as usize..].as_chunks().0;
                // With constants for the length or the shift, the compiler makes each case a loop of its own.
                visit.change = match usize::from(count) {
                    SHORT => sheet.replace(simd, first.into(), &future[..SHORT], -shift, columns),
                    count => sheet.replace(simd, first.into(), &future[..count], 0, columns),
                };
            }
            visits = rest;
        }
    }

    /// Gathers a short visit onto `shelf`. If it does not fit there, a new shelf is added to the pad's `height`.
    #[inline(always)]
    fn shelve<S: Simd>(
        &self,
        simd: S,
        links: &Links,
        visit: &Visit,
        pad: &mut Pad,
        shelf: &mut Shelf,
        height: &mut usize,
    ) -> Seat {
        let (first, mut rows) = (visit.first_on_shelf(), [0; SHELF_ROWS]);
        self.gather(simd, links, first..first + SHORT, &mut rows);
        let bands = rows.as_chunks().0;
        let used = bands.iter().fold(u64x4::splat(simd, 0), |used, band| used | shifted(simd, band, 0));
        let used = used[0] | used[1] | used[2] | used[3];
        let (left, right) =
            (used.trailing_zeros().saturating_sub(self.hop), used.leading_zeros().saturating_sub(self.hop));
        let width = (64 - used.leading_zeros()).saturating_sub(used.trailing_zeros()) + 2 * self.hop;
        // The kernel may spoil the ends of a row, so a shelf has only the columns of a tile.
        if shelf.free + width > (HALO + SIDE) as u32 {
            pad.rows[*height..][..SHELF_ROWS].fill(0);
            (*shelf, *height) = (Shelf { top: *height, free: HALO as u32 }, *height + SHELF_ROWS);
        }
        let shift = if width > SIDE as u32 {
            0
        } else {
            (shelf.free + self.hop) as i32 - used.trailing_zeros() as i32
        };
        shelf.free += width;
        for (band, cells) in pad.rows[shelf.top..].as_chunks_mut().0.iter_mut().zip(bands) {
            *band = (u64x4::load_array_ref(simd, band) | shifted(simd, cells, shift)).to_array();
        }
        let columns = u64::MAX << left & u64::MAX >> right & CORE;
        Seat { top: shelf.top as u16, first: first as u8, count: SHORT as u8, shift, columns }
    }

    /// Starts to fetch what a later visit will read, and the `other` sheet that it will write.
    #[inline(always)]
    fn prefetch(&self, visit: &Visit, other: &Sheet) {
        let around = &self.links[visit.tile as usize].around;
        if usize::from(visit.count) > SHORT {
            // Busy tiles mostly lie in reading order, so earlier visits have brought in all but the east and south-east.
            prefetch(self.present, around[5] as usize);
            prefetch(std::slice::from_ref(other), 0);
            prefetch(&self.present[around[8] as usize].0, 0);
        }
        // A cache line holds two bands. They are counted as in `gather`.
        let first = visit.first_on_shelf();
        for band in [0, 2, 4, 5].map(|below| BANDS + first - 1 + below) {
            let tiles = around.as_chunks::<3>().0[band / BANDS];
            tiles.into_iter().for_each(|tile| prefetch(&self.present[tile as usize].0, band % BANDS));
        }
        [0, 2, 3].into_iter().for_each(|below| prefetch(&other.0, first + below));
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

    /// Advances a gathered pad that reaches past the grid, and returns the tile's columns that are on it.
    #[inline(never)]
    fn advance_at_edge(&self, links: &Links, visit: &Visit, pad: &mut Pad) -> u64 {
        let (columns, rows) =
            (bits(self.layout.x.on_grid(links.place.0)), self.layout.y.on_grid(links.place.1));
        let (first, height) = (usize::from(visit.first), visit.height().next_multiple_of(8));
        let crop = |pad: &mut Pad, generations: u32| {
            for (y, row) in (4 * first + generations as usize..).zip(&mut pad.rows[..height]) {
                *row &= if rows.contains(&y) { columns } else { 0 };
            }
        };
        if self.layout.grid.wraps() {
            self.gather_across_seams(links, visit, pad);
            self.kernel.advance(pad, height, self.hop);
            crop(pad, self.hop);
        } else {
            for generation in 0..self.hop {
                self.kernel.advance_one_after(pad, height, generation);
                crop(pad, generation + 1);
            }
        }
        columns & CORE
    }

    /// Fills the part of a gathered pad that lies past the grid, and so is still empty.
    fn gather_across_seams(&self, links: &Links, visit: &Visit, pad: &mut Pad) {
        let (left, top) = self.layout.corner(links.place);
        let (left, top) = (left - HALO as i64, top + 4 * i64::from(visit.first) - HALO as i64);
        let mut gather = |AcrossSeam { tile, columns, rows, piece }| {
            let sheet = &self.present[self.index.get(&Key(tile)).copied().unwrap_or(MISSING) as usize];
            let (x, y) = self.layout.corner(tile);
            let (x, y) = (x + columns.start as i64, y + rows.start as i64);
            let mask = bits(0..columns.len());
            let cells = sheet.rows()[rows].iter().map(|row| row >> (HALO + columns.start) & mask);
            let in_pad = |cell| {
                let (x, y) = piece.image_of(cell);
                ((x - left) as usize, (y - top) as usize)
            };
            if piece.turn == Symmetry::Identity {
                let (x, y) = in_pad((x, y));
                pad.rows[y..].iter_mut().zip(cells).for_each(|(row, cells)| *row |= cells << x);
            } else {
                for (y, cells) in (y..).zip(cells) {
                    for (x, y) in (Block { x, y, rows: &[cells] }).cells().map(in_pad) {
                        pad.rows[y] |= 1 << x;
                    }
                }
            }
        };
        self.layout.across_seams(links.place, visit.bands(), &mut gather);
    }
}
