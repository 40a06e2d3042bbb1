//! Vectors of 2, 4 and 8 rows, and how they are taken from a pad and put back.

use fearless_simd::{i8x16, i8x32, i8x64, prelude::*, u64x2, u64x4, u64x8};

use super::Pad;

pub(super) type PadRows = [u64; Pad::HEIGHT];

/// A vector with a row of 64 cells in each lane.
pub(super) trait Rows: SimdInt<<Self as Rows>::Simd, Element = u64> {
    type Simd: Simd;
    /// The same bits, eight cells to a lane.
    type Octets: SimdInt<
            Self::Simd,
            Element = i8,
            ByteVector = Self::ByteVector,
            Mask: SimdMask<Self::Simd, Ints = Self::Octets>,
        >;

    /// Fills the lanes with the pairs of rows `first`, `first + step`, and so on.
    fn load_pairs(simd: Self::Simd, rows: &PadRows, first: usize, step: usize) -> Self;

    fn store_pairs(self, rows: &mut PadRows, first: usize, step: usize);

    /// The upper and the lower row of pair `i` of every strip, where a strip has `pairs` pairs.
    #[inline(always)]
    fn gather(simd: Self::Simd, rows: &PadRows, i: usize, pairs: usize) -> [Self; 2] {
        let first_half = Self::load_pairs(simd, rows, i, pairs);
        first_half.deinterleave(Self::load_pairs(simd, rows, i + Self::LEN / 2 * pairs, pairs)).into()
    }

    /// The reverse of [`gather`](Self::gather).
    #[inline(always)]
    fn scatter([upper, lower]: [Self; 2], rows: &mut PadRows, i: usize, pairs: usize) {
        let (first_half, second_half) = upper.interleave(lower);
        first_half.store_pairs(rows, i, pairs);
        second_half.store_pairs(rows, i + Self::LEN / 2 * pairs, pairs);
    }
}

/// No index of a pair reaches this. Taking the remainder by it is cheaper than the check that it saves.
const PAIRS: usize = Pad::HEIGHT / 2;

impl<S: Simd> Rows for u64x2<S> {
    type Simd = S;
    type Octets = i8x16<S>;

    #[inline(always)]
    fn load_pairs(simd: S, rows: &PadRows, first: usize, _: usize) -> Self {
        Self::load_array_ref(simd, &rows.as_chunks().0[first % PAIRS])
    }

    #[inline(always)]
    fn store_pairs(self, rows: &mut PadRows, first: usize, _: usize) {
        self.store_array(&mut rows.as_chunks_mut().0[first % PAIRS]);
    }
}

macro_rules! rows_from_halves {
    ($whole:ident, $half:ident, $octets:ident) => {
        impl<S: Simd> Rows for $whole<S> {
            type Simd = S;
            type Octets = $octets<S>;

            #[inline(always)]
            fn load_pairs(simd: S, rows: &PadRows, first: usize, step: usize) -> Self {
                let low = $half::load_pairs(simd, rows, first, step);
                low.combine($half::load_pairs(simd, rows, first + Self::LEN / 4 * step, step))
            }

            #[inline(always)]
            fn store_pairs(self, rows: &mut PadRows, first: usize, step: usize) {
                let (low, high) = self.split();
                low.store_pairs(rows, first, step);
                high.store_pairs(rows, first + Self::LEN / 4 * step, step);
            }
        }
    };
}

rows_from_halves!(u64x4, u64x2, i8x32);
rows_from_halves!(u64x8, u64x4, i8x64);
