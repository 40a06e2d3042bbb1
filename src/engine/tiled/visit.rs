//! The visit of a tile: gather its halo, run the kernel, and note what changed.

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::{
    Atlas, Bands, Change, Sheet,
    atlas::{Links, MISSING},
    edges::{Layout, bits},
    sheet::{BANDS, CORE, HALO, SIDE},
};
use crate::{
    cell_set::{Key, KeyMap},
    kernel::{Kernel, Window},
};

/// A tile to visit, and afterwards the outcome.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) tile: u32,
    /// The bands to work out: all from the first awake one to the last, and an even number of them.
    first: u8,
    count: u8,
    pub(super) change: Change,
}

impl Visit {
    #[inline(always)]
    pub(super) fn new(tile: u32, awake: Bands) -> Self {
        let first = awake.trailing_zeros();
        let count = (Bands::BITS - awake.leading_zeros() - first + 1) & !1;
        Self {
            tile,
            first: first.min(BANDS as u32 - count) as u8,
            count: count as u8,
            change: Change::default(),
        }
    }
}

/// The work of these visits, with the waking that follows them.
pub(super) fn work(visits: &[Visit], kernel: &Kernel, stride: u32) -> u64 {
    let bands: u64 = visits.iter().map(|visit| u64::from(visit.count) + 2).sum();
    30 * visits.len() as u64 + 2 * bands + kernel.work(4 * bands * u64::from(stride))
}

/// How many threads are worth waking for `work`, up to `allowed`, where 0 allows all cores.
pub(super) fn threads_for(work: u64, allowed: usize) -> usize {
    const WORK_A_THREAD: u64 = 60_000;
    match (work / WORK_A_THREAD) as usize {
        #[cfg(feature = "threads")]
        worthwhile @ 2.. if allowed != 1 => {
            worthwhile.min(rayon::current_num_threads()).min(if allowed == 0 { usize::MAX } else { allowed })
        }
        _ => allowed.clamp(1, 1),
    }
}

/// Writes the future of each of `visits`, which are in the order of their tiles, to its other sheet.
pub(super) fn visit_all(
    atlas: &mut Atlas,
    visits: &mut [Visit],
    kernel: &Kernel,
    stride: u32,
    threads: usize,
) {
    let Atlas { layout, index, links, present, other, .. } = atlas;
    let round = Round { layout: *layout, index, links, present, kernel, stride };
    let all = Share { visits, sheets: other, first_tile: 0 };
    match threads {
        #[cfg(feature = "threads")]
        2.. => round.visit_on_threads(all, threads),
        _ => round.visit(all),
    }
}

/// Some visits, and the stretch of sheets that they alone may write.
struct Share<'a> {
    visits: &'a mut [Visit],
    sheets: &'a mut [Sheet],
    first_tile: usize,
}

/// What the visits of a round read.
struct Round<'a> {
    layout: Layout,
    index: &'a KeyMap<u32>,
    links: &'a [Links],
    present: &'a [Sheet],
    kernel: &'a Kernel,
    stride: u32,
}

impl Round<'_> {
    /// The threads take small shares in turn, so that one that wakes late delays nobody.
    #[cfg(feature = "threads")]
    fn visit_on_threads(&self, all: Share<'_>, threads: usize) {
        let Share { visits, mut sheets, mut first_tile } = all;
        let shares = std::sync::Mutex::new(visits.chunks_mut(64).filter_map(move |visits| {
            let end = visits.last()?.tile as usize + 1;
            let sheets = sheets.split_off_mut(..end - first_tile)?;
            Some(Share { visits, sheets, first_tile: std::mem::replace(&mut first_tile, end) })
        }));
        let next = || shares.lock().ok()?.next();
        let work = || std::iter::from_fn(next).for_each(|share| self.visit(share));
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }

    fn visit(&self, share: Share<'_>) {
        dispatch!(self.kernel.level(), simd => self.visit_with(simd, share));
    }

    #[inline(always)]
    fn visit_with<S: Simd>(&self, simd: S, share: Share<'_>) {
        let mut window = Window::new();
        for visit in share.visits {
            let links = &self.links[visit.tile as usize];
            let (first, count) = (usize::from(visit.first), usize::from(visit.count));
            self.gather(simd, links, first, count, &mut window);
            let columns = if links.is_edge {
                self.advance_at_edge(links, first, count, &mut window)
            } else {
                self.kernel.advance(&mut window, 4 * count + 2 * HALO, self.stride);
                CORE
            };
            let future = window.rows[HALO - self.stride as usize..][..4 * count].as_chunks().0;
            visit.change =
                share.sheets[visit.tile as usize - share.first_tile].replace(simd, first, future, columns);
        }
    }

    /// Fills the window with `count` bands from `first` on, and the halo around them.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, links: &Links, first: usize, count: usize, window: &mut Window) {
        let tiles = links.around.as_chunks::<3>().0;
        let (above, level, below) = (0, 1, 2);
        let bands = window.rows.as_chunks_mut::<4>().0;
        let (top, bottom) = (first == 0, first + count == BANDS);
        bands[0] =
            self.band(simd, &tiles[if top { above } else { level }], if top { BANDS - 1 } else { first - 1 });
        for (band, cells) in (first..BANDS).zip(&mut bands[1..=count]) {
            *cells = self.band(simd, &tiles[level], band);
        }
        bands[count + 1] = self.band(
            simd,
            &tiles[if bottom { below } else { level }],
            if bottom { 0 } else { first + count },
        );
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
    fn advance_at_edge(&self, links: &Links, first: usize, count: usize, window: &mut Window) -> u64 {
        let (columns, rows) =
            (bits(self.layout.x.on_grid(links.place.0)), self.layout.y.on_grid(links.place.1));
        let height = 4 * count + 2 * HALO;
        let crop = |window: &mut Window, generations: u32| {
            for (y, row) in (4 * first + generations as usize..).zip(&mut window.rows[..height]) {
                *row &= if rows.contains(&y) { columns } else { 0 };
            }
        };
        if self.layout.wraps {
            self.gather_across_seams(links, window);
            window.rows.copy_within(4 * first.., 0);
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
        window.rows.fill(0);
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
