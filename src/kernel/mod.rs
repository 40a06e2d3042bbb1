//! Generations of a small bitmap, 256 cells at a time. Both fast engines step their cells here.
//!
//! A window is a stack of rows of 64 cells. It is cut into four horizontal strips, and each lane of a vector
//! holds one row of one strip. For 64 rows:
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
mod letters;
mod shapes;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch, prelude::*, u64x2, u64x4};

use crate::rule::Rule;

/// The cells that a [`Kernel`] works on: bit x of `rows[y]`.
///
/// Unrelated bitmaps may be stacked in one window, since each spoils only the rows that it loses anyway.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Window {
    pub(crate) rows: [u64; Self::HEIGHT],
    /// The rows as pairs of vectors, and a spare pair for those that continue in the next lane.
    strips: [[[u64; 4]; 2]; Self::HEIGHT / 8 + 1],
}

impl Window {
    pub(crate) const HEIGHT: usize = 512;

    pub(crate) fn new() -> Box<Self> {
        Box::new(Self { rows: [0; _], strips: [[[0; 4]; 2]; _] })
    }
}

/// A rule as operations on whole rows of bits.
trait Circuit: Copy {
    /// What is worked out once for a row, and used for all three rows that it touches.
    type Row<S: Simd>: Copy;

    fn prepare<S: Simd>(cells: u64x4<S>) -> Self::Row<S>;

    /// The next generation of the middle two of four rows. Their first and last bits may be anything.
    fn next<S: Simd>(&self, rows: [&Self::Row<S>; 4]) -> [u64x4<S>; 2];
}

#[derive(Clone)]
enum AnyCircuit {
    Life,
    Counts(counts::Counts),
    Letters(Box<letters::Letters>),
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
        } else if let Some(counts) = counts::Counts::new(rule) {
            AnyCircuit::Counts(counts)
        } else if let Some(letters) = letters::Letters::new(rule) {
            AnyCircuit::Letters(Box::new(letters))
        } else {
            AnyCircuit::Shapes(shapes::Shapes::new(rule))
        };
        Self { level, circuit }
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// The work of [`advance`](Self::advance) on `rows` rows, counted over all its generations.
    pub(crate) fn work(&self, rows: u64) -> u64 {
        rows * match &self.circuit {
            AnyCircuit::Life => 4,
            AnyCircuit::Counts(_) => 7,
            AnyCircuit::Letters(rule) => 8 + 5 * rule.exceptions(),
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
            AnyCircuit::Letters(rule) => {
                dispatch!(self.level, simd => advance(simd, rule.as_ref(), window, height, generations))
            }
            AnyCircuit::Shapes(rule) => {
                dispatch!(self.level, simd => advance(simd, rule, window, height, generations))
            }
        }
    }
}

#[inline(always)]
fn advance<S: Simd, C: Circuit>(simd: S, circuit: &C, window: &mut Window, height: usize, generations: u32) {
    debug_assert!(height.is_multiple_of(8) && height > 0);
    // The copy lets the compiler keep the rule in registers.
    let circuit = *circuit;
    // Rows move in twos, and a strip has `pairs` of those.
    let pairs = height / 8;
    let rows: &mut [[u64; 2]] = window.rows[..height].as_chunks_mut().0;
    let (upper, lower) = rows.split_at_mut(2 * pairs);
    let ((first, second), (third, fourth)) = (upper.split_at_mut(pairs), lower.split_at_mut(pairs));
    let lanes = [first, &mut second[..pairs], third, &mut fourth[..pairs]];
    let strips = &mut window.strips[..pairs + 1];
    for i in 0..pairs {
        let even =
            u64x2::load_array_ref(simd, &lanes[0][i]).combine(u64x2::load_array_ref(simd, &lanes[2][i]));
        let odd =
            u64x2::load_array_ref(simd, &lanes[1][i]).combine(u64x2::load_array_ref(simd, &lanes[3][i]));
        strips[i][0] = u64x4::load_array(simd, [even[0], odd[0], even[2], odd[2]]).to_array();
        strips[i][1] = u64x4::load_array(simd, [even[1], odd[1], even[3], odd[3]]).to_array();
    }
    for _ in 0..generations {
        let [a, b] = [u64x4::load_array(simd, strips[0][0]), u64x4::load_array(simd, strips[0][1])];
        strips[pairs] = [a.rotate_elements_left::<1>().to_array(), b.rotate_elements_left::<1>().to_array()];
        let (mut a, mut b) = (C::prepare(a), C::prepare(b));
        for i in 0..pairs {
            let c = C::prepare(u64x4::load_array(simd, strips[i + 1][0]));
            let d = C::prepare(u64x4::load_array(simd, strips[i + 1][1]));
            let [upper, lower] = circuit.next([&a, &b, &c, &d]);
            strips[i] = [upper.to_array(), lower.to_array()];
            (a, b) = (c, d);
        }
    }
    for i in 0..pairs {
        let (upper, lower) =
            (u64x4::load_array(simd, strips[i][0]).split(), u64x4::load_array(simd, strips[i][1]).split());
        lanes[0][i] = upper.0.zip_low(lower.0).to_array();
        lanes[1][i] = upper.0.zip_high(lower.0).to_array();
        lanes[2][i] = upper.1.zip_low(lower.1).to_array();
        lanes[3][i] = upper.1.zip_high(lower.1).to_array();
    }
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
