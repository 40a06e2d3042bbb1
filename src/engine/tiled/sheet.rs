//! The cells of one tile at one time, and the record of where they changed.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32, u64x4};

use super::FULL_HOP;
use crate::base::Vectors;

/// The width of the halo.
pub(super) const HALO: usize = FULL_HOP as usize;

/// The side of a tile.
pub(super) const SIDE: usize = 64 - 2 * HALO;

/// The number of bands in a tile. A band is four rows: one vector, and as high as the halo.
pub(super) const BANDS: usize = SIDE / 4;

/// The bits of a row that are the tile's own cells. The others are 0, ready for the halo.
pub(super) const CORE: u64 = u64::MAX >> (2 * HALO) << HALO;

/// A set of bands, a bit for each.
pub(super) type Bands = u16;

pub(super) const ALL_BANDS: Bands = (1 << BANDS) - 1;

/// All the bands from the first of `bands` to the last. There is at least one.
#[inline(always)]
pub(super) fn span(bands: Bands) -> Range<usize> {
    bands.trailing_zeros() as usize..(Bands::BITS - bands.leading_zeros()) as usize
}

/// The bands that hold `rows`, of which there is at least one.
pub(super) fn bands_of(rows: Range<usize>) -> Bands {
    (1 << rows.end.div_ceil(4)) - (1 << (rows.start / 4))
}

/// A `band` moved to the right by `columns`, which lies between -63 and 63.
#[inline(always)]
pub(super) fn shifted<S: Simd>(simd: S, band: &[u64; 4], columns: i32) -> u64x4<S> {
    u64x4::load_array_ref(simd, band) << columns.max(0) as u32 >> (-columns).max(0) as u32
}

/// The cell in column x of row y is bit `x + HALO` of that row.
pub(super) type Sheet = Vectors<BANDS>;

impl Sheet {
    pub(super) const EMPTY: Self = Self([[0; 4]; BANDS]);

    pub(super) fn rows(&self) -> &[u64] {
        self.0.as_flattened()
    }

    pub(super) fn rows_mut(&mut self) -> &mut [u64] {
        self.0.as_flattened_mut()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|band| *band == [0; 4])
    }

    /// Replaces the bands from `first` on by the `columns` of `new` after a `shift`, and tells where they differed.
    #[inline(always)]
    pub(super) fn replace<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        new: &[[u64; 4]],
        shift: i32,
        columns: u64,
    ) -> Change {
        // Each byte of a row that differs is marked with its band's bit. `Bands` has two bytes, so there are two
        // sets of marks: one for the bands 0 to 7, and one for the rest.
        const MARKS: [[u64; 2]; BANDS] = {
            let mut marks = [[0; 2]; BANDS];
            let mut band = 0;
            while band < BANDS {
                marks[band][band / 8] = 0x0101_0101_0101_0101 << (band % 8);
                band += 1;
            }
            marks
        };
        let (mut low, mut high) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
        for ((old, new), marks) in
            self.0[first..][..new.len()].iter_mut().zip(new).zip(&MARKS[first..][..new.len()])
        {
            let new = shifted(simd, new, shift) & columns;
            let same = new.to_bytes().simd_eq(u64x4::load_array_ref(simd, old).to_bytes());
            let differs: u64x4<S> = same.select(u8x32::splat(simd, 0), u8x32::splat(simd, !0)).bitcast();
            (low, high) = (low | (differs & marks[0]), high | (differs & marks[1]));
            *old = new.to_array();
        }
        // The first and last bytes of a row hold exactly the cells that the neighbours see.
        let (low, high) = (low[0] | low[1] | low[2] | low[3], high[0] | high[1] | high[2] | high[3]);
        let bands = |low: u64, high: u64| Bands::from_le_bytes([low as u8, high as u8]);
        let any_byte = |bytes: u64| [32, 16, 8].into_iter().fold(bytes, |bytes, half| bytes | bytes >> half);
        Change {
            anywhere: bands(any_byte(low), any_byte(high)),
            west: bands(low, high),
            east: bands(low >> 56, high >> 56),
        }
    }
}

/// The bands of a tile in which cells changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub(super) anywhere: Bands,
    /// Those in which the change is within the halo of the tiles to the west.
    pub(super) west: Bands,
    pub(super) east: Bands,
}

impl Change {
    /// A change of the `cells` in row `y`.
    pub(super) fn in_row(y: usize, cells: u64) -> Self {
        let band = |cells: u64| Bands::from(cells != 0) << (y / 4);
        Self { anywhere: band(cells), west: band(cells & 0xff), east: band(cells >> 56) }
    }

    /// The change from an empty sheet to `sheet`.
    pub(super) fn from_empty(sheet: &Sheet) -> Self {
        (0..).step_by(4).zip(&sheet.0).fold(Self::default(), |all, (y, [a, b, c, d])| {
            let band = Self::in_row(y, a | b | c | d);
            Self {
                anywhere: all.anywhere | band.anywhere,
                west: all.west | band.west,
                east: all.east | band.east,
            }
        })
    }

    /// Whether the change can reach no other tile in a wave.
    #[inline(always)]
    pub(super) fn stays_inside(self) -> bool {
        self.west | self.east | self.anywhere & (1 | 1 << (BANDS - 1)) == 0
    }

    /// The bands that the change can reach in a wave, for the nine tiles around it in reading order.
    #[inline(always)]
    pub(super) fn reach(self) -> [Bands; 9] {
        let above = |bands: Bands| (bands & 1) << (BANDS - 1);
        let level = |bands: Bands| (bands | bands << 1 | bands >> 1) & ALL_BANDS;
        let below = |bands: Bands| bands >> (BANDS - 1);
        let Self { anywhere, west, east } = self;
        [
            above(west),
            above(anywhere),
            above(east),
            level(west),
            level(anywhere),
            level(east),
            below(west),
            below(anywhere),
            below(east),
        ]
    }
}
