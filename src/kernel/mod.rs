//! Generations of a small bitmap, 256 cells at a time. Both fast engines step their cells here.
//!
//! A window is up to 64 rows of 64 cells. It is cut into four horizontal strips, and each lane of a vector
//! holds one row of one strip:
//!
//! ```text
//!             lane 0   lane 1   lane 2   lane 3
//! vector 0    row 0    row 16   row 32   row 48
//! vector 1    row 1    row 17   row 33   row 49
//! ...
//! vector 15   row 15   row 31   row 47   row 63
//! ```
//!
//! The rows above and below are then simply the previous and the next vector, and the cells to the left and
//! right are a shift away. The rule is a [`Circuit`] over those bits, chosen once for a run.

mod counts;
mod shapes;

use fearless_simd::{Level, dispatch, prelude::*, u64x2, u64x4};

use crate::rule::Rule;

/// The cells that a [`Kernel`] works on: bit x of `rows[y]`.
#[repr(align(64))]
pub(crate) struct Window {
    pub(crate) rows: [u64; 64],
    /// The rows as pairs of vectors, and a spare pair for those that continue in the next lane.
    strips: [[[u64; 4]; 2]; 9],
}

impl Window {
    pub(crate) fn new() -> Self {
        Self { rows: [0; 64], strips: [[[0; 4]; 2]; 9] }
    }
}

/// A rule as operations on whole rows of bits.
trait Circuit {
    /// What is worked out once for a row, and used for all three rows that it touches.
    type Row<S: Simd>: Copy;

    fn prepare<S: Simd>(cells: u64x4<S>) -> Self::Row<S>;

    /// The next generation of `middle`. Its first and last bits may be anything.
    fn next<S: Simd>(&self, above: &Self::Row<S>, middle: &Self::Row<S>, below: &Self::Row<S>) -> u64x4<S>;
}

#[derive(Clone)]
enum AnyCircuit {
    Life,
    Counts(counts::Counts),
    Shapes(shapes::Shapes),
}

/// A rule, ready to run on this processor's vector instructions.
#[derive(Clone)]
pub(crate) struct Kernel {
    level: Level,
    circuit: AnyCircuit,
}

impl Kernel {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self::at_level(rule, Level::new())
    }

    pub(crate) fn at_level(rule: &Rule, level: Level) -> Self {
        let circuit = if rule.is_life() {
            AnyCircuit::Life
        } else {
            counts::Counts::new(rule)
                .map_or_else(|| AnyCircuit::Shapes(shapes::Shapes::new(rule)), AnyCircuit::Counts)
        };
        Self { level, circuit }
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// The work of [`advance`](Self::advance) on `rows` rows, counted over all its generations.
    pub(crate) fn work(&self, rows: u64) -> u64 {
        rows * match self.circuit {
            AnyCircuit::Life => 4,
            AnyCircuit::Counts(_) => 7,
            AnyCircuit::Shapes(_) => 28,
        } / 8
    }

    /// Advances the first `height` rows, a multiple of 8, by `generations`.
    ///
    /// Each generation loses a cell on every side, and moves the rest up by a row. So afterwards `rows[y]` is
    /// the future of row `y + generations`, for all but the last `2 * generations` rows, and is right in all
    /// but its first and last `generations` bits.
    #[inline]
    pub(crate) fn advance(&self, window: &mut Window, height: usize, generations: u32) {
        match &self.circuit {
            AnyCircuit::Life => {
                dispatch!(self.level, simd => advance(simd, &counts::Life, window, height, generations))
            }
            AnyCircuit::Counts(rule) => {
                dispatch!(self.level, simd => advance(simd, rule, window, height, generations))
            }
            AnyCircuit::Shapes(rule) => {
                dispatch!(self.level, simd => advance(simd, rule, window, height, generations))
            }
        }
    }
}

#[inline(always)]
fn advance<S: Simd, C: Circuit>(simd: S, circuit: &C, window: &mut Window, height: usize, generations: u32) {
    debug_assert!(height.is_multiple_of(8) && (8..=64).contains(&height));
    // Rows move in twos, and a strip has `pairs` of those.
    let pairs = (height / 8).clamp(1, 8);
    let rows: &mut [[u64; 2]] = window.rows.as_chunks_mut().0;
    let strips = &mut window.strips;
    for i in 0..pairs {
        let two = |strip: usize| u64x2::load_array_ref(simd, &rows[(i + strip * pairs) % 32]);
        let (even, odd) = (two(0).combine(two(2)), two(1).combine(two(3)));
        let (first, second) = transpose(even, odd);
        strips[i] = [first.to_array(), second.to_array()];
    }
    for _ in 0..generations {
        let [first, second] = [u64x4::load_array(simd, strips[0][0]), u64x4::load_array(simd, strips[0][1])];
        strips[pairs] =
            [first.rotate_elements_left::<1>().to_array(), second.rotate_elements_left::<1>().to_array()];
        let (mut a, mut b) = (C::prepare(first), C::prepare(second));
        for i in 0..pairs {
            let c = C::prepare(u64x4::load_array(simd, strips[i + 1][0]));
            strips[i][0] = circuit.next(&a, &b, &c).to_array();
            let d = C::prepare(u64x4::load_array(simd, strips[i + 1][1]));
            strips[i][1] = circuit.next(&b, &c, &d).to_array();
            (a, b) = (c, d);
        }
    }
    for i in 0..pairs {
        let (even, odd) =
            transpose(u64x4::load_array(simd, strips[i][0]), u64x4::load_array(simd, strips[i][1]));
        let ((first, third), (second, fourth)) = (even.split(), odd.split());
        for (strip, two) in [first, second, third, fourth].into_iter().enumerate() {
            rows[(i + strip * pairs) % 32] = two.to_array();
        }
    }
}

/// Transposes the 2×2 matrix in each half of two vectors.
#[inline(always)]
fn transpose<S: Simd>(a: u64x4<S>, b: u64x4<S>) -> (u64x4<S>, u64x4<S>) {
    (u64x4::load_array(a.simd, [a[0], b[0], a[2], b[2]]), u64x4::load_array(a.simd, [a[1], b[1], a[3], b[3]]))
}

/// Every set of vector instructions that this processor has.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser: [Option<Level>; 0] = [];
    let mut levels: Vec<Level> = [best].into_iter().chain(lesser.into_iter().flatten()).collect();
    levels.push(Level::baseline());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
