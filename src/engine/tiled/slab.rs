//! Stepping a busy board as one bitmap.
//!
//! Where nearly every tile is awake, visits waste their time on gathering halos and noting changes. So for a *burst*
//! of generations the cells are copied to a *slab*: a rectangle of whole tiles that holds all that can come alive.
//! Each column of tiles becomes one tall stack of rows, laid out as the kernel wants it, and is stepped where it lies.
//!
//! ```text
//! +--+--------+--+  +--+--------+--+    Every four generations, neighbouring columns are *stitched*: each
//! |  | column |->|  |<-| column |  |    gets its halo from the other. The rows of a column form a ring,
//! |  |        |->|  |<-|        |  |    in which they move up by one in each generation. Two spare rows
//! +--+--------+--+  +--+--------+--+    of the ring show what lies above and below the slab.
//! ```
//!
//! A slab takes no memory of its own: it lies in the other sheets, and so breaks the invariant of the tiles.

use std::ops::Range;

use fearless_simd::dispatch;

use super::{
    FULL_HOP, TileMap,
    edges::{Span, bits},
    sheet::{CORE, HALO, SIDE, Sheet},
    threads,
};
use crate::{
    base::{Meter, Rect, Result, Share, Threads},
    cell_set::Key,
    engine::Kernel,
    rule::Edges,
};

/// A burst polls only between stitches. On this many tiles those are some tens of milliseconds apart.
const MOST_TILES: usize = 1 << 18;

pub(super) struct Slab {
    across: Span,
    down: Span,
    lanes: usize,
    /// The rows in a column's ring.
    ring: usize,
}

impl Slab {
    /// The slab in which the cells within `bounds` stay for `generations`, unless it would be too large or the grid's
    /// seams are twisted.
    pub(super) fn around(bounds: Rect, generations: u64, map: &TileMap, kernel: &Kernel) -> Option<Self> {
        let (layout, lanes) = (map.layout, kernel.lanes());
        let wraps = layout.grid.wraps();
        let across = layout.x.span(bounds.left(), bounds.right(), generations, wraps)?;
        let down = layout.y.span(bounds.top(), bounds.bottom(), generations, wraps)?;
        let tiles = across.len().checked_mul(down.len() + 1)?;
        let fits =
            tiles <= MOST_TILES.min(map.limit.share(Share::ONE_OF_TWO).room_for(TileMap::BYTES_PER_TILE));
        let is_twisted = layout.grid.edges() == Edges::Twisted && (across.wraps || down.wraps);
        if !fits || is_twisted || across.len() < 2 {
            return None;
        }
        Some(Self { ring: (down.cells + 2).next_multiple_of(2 * lanes), across, down, lanes })
    }

    /// The work of a generation. Like the memory, it is the same for every width of vector.
    pub(super) fn work(&self, kernel: &Kernel) -> u64 {
        const WORK_PER_COLUMN: u64 = 10;
        self.across.len() as u64 * (WORK_PER_COLUMN + kernel.work((self.down.cells + 2 * HALO) as u64))
    }

    /// The words of a column: its ring, and the kernel's spare pair of vectors.
    fn column_words(&self) -> usize {
        self.ring + 2 * self.lanes
    }

    /// Makes every tile of the slab, and enough sheets to hold it. After that a burst needs no more memory.
    pub(super) fn make_room(&self, map: &mut TileMap) -> Result<()> {
        for down in self.down.tiles.clone() {
            for across in self.across.tiles.clone() {
                let tile = map.find_or_add((across, down))?;
                map.edit(tile);
            }
        }
        // A column's spare rows are fewer than those of a sheet.
        map.make_spare_tiles(self.across.len() * (self.down.len() + 1))
    }

    /// Advances by `generations`, or until the monitor stops the burst, and returns how many were done.
    pub(super) fn burst(
        &self,
        map: &mut TileMap,
        (kernel, threads): (&Kernel, Threads),
        generations: u64,
        meter: &Meter<'_>,
    ) -> (u64, Result<()>) {
        let (memory, mut done, mut result) = (map.memory(), 0, Ok(()));
        let background = kernel.background(0);
        self.pair_rows(map, 0, |row, word| *word = *row ^ background);
        while done < generations && result.is_ok() {
            let end = generations.min(done + u64::from(FULL_HOP));
            let work = self.work(kernel) * (end - done);
            self.advance(self.words(&mut map.other), done..end, kernel, threads, work);
            (done, result) = (end, meter.spend(work, memory));
        }
        let (background, last) = (kernel.background(done), self.across.len() - 1);
        // Across a seam the last column has seen cells that are not its own.
        let own = bits(HALO..HALO + self.breadth(last));
        let words = &mut self.words(&mut map.other)[last * self.column_words()..];
        words.iter_mut().for_each(|word| *word = *word & own | background & !own);
        self.pair_rows(map, done, |row, word| *row = (*word ^ background) & CORE);
        (done, result)
    }

    /// The slab's place in the other sheets. That of tile 0 must stay empty.
    fn words<'a>(&self, other: &'a mut [Sheet]) -> &'a mut [u64] {
        &mut Sheet::words(&mut other[1..])[..self.across.len() * self.column_words()]
    }

    /// The cells across a column.
    fn breadth(&self, column: usize) -> usize {
        SIDE.min(self.across.cells - column * SIDE)
    }

    /// Where row `y` is in a column after `elapsed` generations.
    fn position(&self, y: usize, elapsed: u64) -> usize {
        let (row, strip) =
            ((y + self.ring - elapsed as usize % self.ring) % self.ring, self.ring / self.lanes);
        row % strip * self.lanes + row / strip
    }

    /// Visits each row of the present sheets with its word in the slab after `elapsed` generations.
    fn pair_rows(&self, map: &mut TileMap, elapsed: u64, visit: impl Fn(&mut u64, &mut u64)) {
        let (lanes, ring) = (self.lanes, self.ring);
        let columns = self.words(&mut map.other).chunks_mut(self.column_words());
        for (across, words) in self.across.tiles.clone().zip(columns) {
            let mut position = self.position(0, elapsed);
            for (down, top) in self.down.tiles.clone().zip((0..).step_by(SIDE)) {
                let sheet = &mut map.present[map.index[&Key((across, down))] as usize];
                for row in sheet.rows_mut().iter_mut().take(self.down.cells - top) {
                    visit(row, &mut words[position]);
                    position =
                        if position + lanes < ring { position + lanes } else { (position + 1) % lanes };
                }
            }
        }
    }

    /// Takes the slab through `generations`, of which there are no more than the halo is wide.
    fn advance(
        &self,
        words: &mut [u64],
        generations: Range<u64>,
        kernel: &Kernel,
        threads: Threads,
        work: u64,
    ) {
        let (columns, count) = (self.across.len(), threads::worthwhile(work, threads));
        // With several shares for each thread, one that wakes late delays nobody.
        let per_share = if count == 1 { columns } else { columns.div_ceil(4 * count) };
        // A last column that is narrower than the halo passes on what it gets from either side.
        let narrow = (self.breadth(columns - 1) < HALO).then_some(columns - 2);
        let seam = narrow.into_iter().chain([columns - 1]).filter(|_| self.across.wraps);
        for west in seam.chain((per_share - 1..columns - 1).step_by(per_share)) {
            let column = |i: usize| i * self.column_words()..(i + 1) * self.column_words();
            if let Ok([a, b]) = words.get_disjoint_mut([column(west), column((west + 1) % columns)]) {
                dispatch!(kernel.level(), _ => stitch(a, b, self.breadth(west)));
            }
        }
        let height = self.down.cells;
        let rims: [[usize; 4]; FULL_HOP as usize] = std::array::from_fn(|i| {
            [self.ring - 1, 0, height - 1, height].map(|y| self.position(y, generations.start + i as u64))
        });
        let shares = words.chunks_mut(per_share * self.column_words()).zip((0..).step_by(per_share));
        threads.for_each(count, shares, |(words, first)| {
            dispatch!(kernel.level(), _ => self.advance_share(words, first, &generations, &rims, kernel));
        });
    }

    /// Advances the columns from `first` on, whose outermost halos are there already. For each generation, `rims` has the
    /// positions of the row above the slab, its first row, its last, and the row below it.
    #[inline(always)]
    fn advance_share(
        &self,
        words: &mut [u64],
        first: usize,
        generations: &Range<u64>,
        rims: &[[usize; 4]],
        kernel: &Kernel,
    ) {
        let mut columns = (first..).zip(words.chunks_mut(self.column_words())).peekable();
        while let Some((column, words)) = columns.next() {
            if let Some((_, east)) = columns.peek_mut() {
                stitch(words, east, SIDE);
            }
            let inside = self.across.inside(column);
            for (elapsed, &[above, top, bottom, below]) in generations.clone().zip(rims) {
                let background = kernel.background(elapsed);
                if inside != u64::MAX {
                    words.iter_mut().for_each(|word| *word = *word & inside | background & !inside);
                }
                (words[above], words[below]) =
                    if self.down.wraps { (words[bottom], words[top]) } else { (background, background) };
                kernel.advance_ring(words);
            }
        }
    }
}

/// Gives two neighbouring columns their halos from each other. The western one is `breadth` cells across.
#[inline(always)]
fn stitch(west: &mut [u64], east: &mut [u64], breadth: usize) {
    const LOW: u64 = (1 << HALO) - 1;
    for (west, east) in west.iter_mut().zip(east) {
        let differs = *west >> breadth ^ *east;
        *east ^= differs & LOW;
        *west ^= (differs & LOW << HALO) << breadth;
    }
}
