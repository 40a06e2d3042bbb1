//! A fixed area of about 1000×1000 cells, stored as columns that the kernel can take without rearranging.
//!
//! A column is 48 cells wide. Each of its rows is one word, with 8 free bits on either side for the halo. A *band*
//! is 8 rows of a column: one cache line, and the unit in which changes are tracked.

use crate::{
    base::{Cell, Rect},
    tree::ones,
};

/// The rows of a band, the width of the halo, and so the most generations that one run of the kernel can make.
pub(super) const BAND: usize = 8;
/// The cells in a row of a column.
pub(super) const WIDTH: usize = 64 - 2 * BAND;
/// The bits of a word that hold them.
pub(super) const CORE: u64 = ((1 << WIDTH) - 1) << BAND;

pub(super) const COLUMNS: usize = 25;
pub(super) const BANDS: usize = u128::BITS as usize;

/// The middle of the area, which is also the middle of a column.
pub(super) const MIDDLE: Cell = ((COLUMNS * WIDTH / 2) as i64, (BANDS * BAND / 2) as i64);

/// The column, the number and the rows of a band.
pub(super) type Band = (usize, usize, [u64; BAND]);

/// The live cells of some bands.
pub(super) fn cells_of(bands: impl Iterator<Item = Band>) -> impl Iterator<Item = Cell> {
    bands.flat_map(|(column, band, rows)| {
        let in_row = move |(y, row): (usize, u64)| {
            ones(row >> BAND).map(move |x| ((column * WIDTH + x) as i64, y as i64))
        };
        (band * BAND..).zip(rows).flat_map(in_row)
    })
}

/// Whether `cell` is alive in `bands`, which are in order.
pub(super) fn is_alive_in(bands: &[Band], cell: Cell) -> bool {
    let (x, y) = (cell.0 as usize, cell.1 as usize);
    let found = bands.binary_search_by_key(&(x / WIDTH, y / BAND), |band| (band.0, band.1));
    Bitmap::area().contains(cell)
        && found.is_ok_and(|at| bands[at].2[y % BAND] >> (x % WIDTH + BAND) & 1 == 1)
}

/// A set of bands.
#[derive(Clone, Default, Hash)]
pub(super) struct Bands {
    /// A bit for each column that has any.
    columns: u32,
    in_column: [u128; COLUMNS],
}

impl Bands {
    pub(super) fn is_empty(&self) -> bool {
        self.columns == 0
    }

    #[inline(always)]
    pub(super) fn add(&mut self, column: usize, bands: u128) {
        self.columns |= u32::from(bands != 0) << column;
        self.in_column[column] |= bands;
    }

    /// Adds the bands that `area` overlaps.
    pub(super) fn add_area(&mut self, area: Rect) {
        let (first, last) = (area.top() as usize / BAND, area.bottom() as usize / BAND);
        for column in area.left() as usize / WIDTH..=area.right() as usize / WIDTH {
            self.add(column, (2 << last) - (1 << first));
        }
    }

    /// Each column that has bands, with a bit for each of them.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, u128)> {
        ones(self.columns.into()).map(|column| (column, self.in_column[column]))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        ones(std::mem::take(&mut self.columns).into()).for_each(|column| self.in_column[column] = 0);
    }

    /// The cells of the smallest rectangle of bands that holds these.
    pub(super) fn bounds(&self) -> Option<Rect> {
        let bands = self.iter().fold(0, |all, (_, bands)| all | bands);
        let corner = |column: u32, band: u32| (column as i64 * WIDTH as i64, band as i64 * BAND as i64);
        let (right, bottom) = corner(self.columns.checked_ilog2()? + 1, bands.ilog2() + 1);
        Some(Rect::new(
            corner(self.columns.trailing_zeros(), bands.trailing_zeros()),
            (right - 1, bottom - 1),
        ))
    }
}

/// The runs of consecutive bands, as the first of each and the one after its last.
#[inline(always)]
pub(super) fn runs(bands: u128) -> impl Iterator<Item = (usize, usize)> {
    let mut edges = bands ^ bands << 1;
    std::iter::from_fn(move || {
        (edges != 0).then(|| {
            let first = edges.trailing_zeros();
            edges &= edges - 1;
            let end = edges.trailing_zeros();
            edges &= edges.wrapping_sub(1);
            (first as usize, end as usize)
        })
    })
}

/// The rows of one column. The spare band at the end keeps neighbouring columns in different sets of the cache.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Column(pub(super) [[u64; BAND]; BANDS + 1]);

impl Column {
    fn rows(&self, area: Rect) -> &[u64] {
        &self.0.as_flattened()[area.top() as usize..=area.bottom() as usize]
    }
}

pub(super) struct Bitmap {
    pub(super) columns: Vec<Column>,
    /// Every live cell lies in one of these bands.
    pub(super) used: Bands,
}

impl Bitmap {
    pub(super) const BYTES: usize = COLUMNS * size_of::<Column>();

    pub(super) fn new() -> Self {
        Self { columns: vec![Column([[0; _]; _]); COLUMNS], used: Bands::default() }
    }

    /// Every cell that there is room for.
    pub(super) fn area() -> Rect {
        Rect::new((0, 0), ((COLUMNS * WIDTH - 1) as i64, (BANDS * BAND - 1) as i64))
    }

    pub(super) fn clear(&mut self) {
        for (column, bands) in self.used.iter() {
            runs(bands).for_each(|(first, end)| self.columns[column].0[first..end].fill([0; _]));
        }
        self.used.clear();
    }

    /// Brings `cells` to life. They lie in `area`, which lies in the bitmap.
    pub(super) fn draw(&mut self, cells: impl Iterator<Item = Cell>, area: Rect) {
        for (x, y) in cells {
            let (x, y) = (x as usize, y as usize);
            self.columns[x / WIDTH].0.as_flattened_mut()[y] |= 1 << (x % WIDTH + BAND);
        }
        self.used.add_area(area);
    }

    /// Kills the cells of `area`, which lies in the bitmap.
    pub(super) fn erase(&mut self, area: Rect) {
        for (column, mask) in slices(area) {
            let rows = self.columns[column].0.as_flattened_mut();
            rows[area.top() as usize..=area.bottom() as usize].iter_mut().for_each(|row| *row &= !mask);
        }
    }

    /// The bands that have live cells, in order.
    pub(super) fn bands(&self) -> impl Iterator<Item = Band> {
        let of_column = move |(column, bands)| {
            let rows: &Column = &self.columns[column];
            runs(bands).flat_map(|(first, end)| first..end).map(move |band| (column, band, rows.0[band]))
        };
        self.used.iter().flat_map(of_column).filter(|band| band.2.iter().fold(0, |all, row| all | row) != 0)
    }

    /// The topmost live cell in the bands `first..end` of a column.
    #[inline(always)]
    pub(super) fn first_cell_in(&self, column: usize, first: usize, end: usize) -> Option<Cell> {
        let rows = self.columns[column].0[first..end].as_flattened();
        let y = rows.iter().position(|&row| row != 0)?;
        let x = rows[y].trailing_zeros() as usize - BAND;
        Some(((column * WIDTH + x) as i64, (first * BAND + y) as i64))
    }

    /// The smallest rectangle around the live cells of `area`.
    #[inline(always)]
    pub(super) fn bounds_in(&self, area: Rect) -> Option<Rect> {
        let area = area.intersection(Self::area())?;
        let mut found: Option<Rect> = None;
        for (column, mask) in slices(area) {
            let rows = self.columns[column].rows(area);
            let all = rows.iter().fold(0, |all, row| all | row) & mask;
            if all != 0 {
                let x = |bit: u32| (column * WIDTH + bit as usize - BAND) as i64;
                let is_empty = |row: &&u64| *row & mask == 0;
                let top = area.top() + rows.iter().take_while(is_empty).count() as i64;
                let bottom = area.bottom() - rows.iter().rev().take_while(is_empty).count() as i64;
                let part = Rect::new((x(all.trailing_zeros()), top), (x(all.ilog2()), bottom));
                found = Some(found.map_or(part, |found| found.union(part)));
            }
        }
        found
    }

    /// The smallest rectangle around the live cell `seed` that has no live cell within `margin` of it on the outside,
    /// unless that is wider or taller than `most`.
    #[inline(always)]
    pub(super) fn isolate(&self, seed: Cell, margin: i64, most: usize) -> Option<Rect> {
        let mut area = Rect::new(seed, seed);
        loop {
            let wider = self.bounds_in(area.grown(margin))?;
            if wider == area {
                return Some(area);
            }
            if wider.longer_side() > most as u128 {
                return None;
            }
            area = wider;
        }
    }

    /// The rows of `area`, which is no wider than a column, with its left edge at bit 0.
    #[inline(always)]
    pub(super) fn rows(&self, area: Rect) -> impl Iterator<Item = u64> {
        let (column, offset) = (area.left() as usize / WIDTH, area.left() as usize % WIDTH);
        let mask = (1 << area.width()) - 1;
        let both = self.columns[column].rows(area).iter().zip(self.columns[column + 1].rows(area));
        both.map(move |(west, east)| (west >> (BAND + offset) | east >> BAND << (WIDTH - offset)) & mask)
    }
}

/// Each column that `area` overlaps, with the bits of its words that lie in the area.
#[inline(always)]
fn slices(area: Rect) -> impl Iterator<Item = (usize, u64)> {
    let (left, end) = (area.left() as usize, area.right() as usize + 1);
    (left / WIDTH..end.div_ceil(WIDTH)).map(move |column| {
        let before = |x: usize| (1 << (x.saturating_sub(column * WIDTH).min(WIDTH) + BAND)) - 1;
        (column, before(end) & !before(left))
    })
}
