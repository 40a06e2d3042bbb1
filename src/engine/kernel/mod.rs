//! Generations of a small bitmap, a vector of rows at a time. Both fast engines step their cells here.
//!
//! A *pad* is a stack of rows of 64 cells. It is cut into as many horizontal strips as the processor's vectors
//! have lanes (2, 4 or 8), and each lane holds one row of one strip. For 64 rows and four lanes:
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
//!
//! Under a rule that alternates, a board stores the dead cells in odd generations. The circuit runs on the true
//! cells, so the pad is inverted before it starts from an odd generation, and after it ends at one.

mod counts;
mod letters;
mod rows;
mod shapes;
mod stack;
#[cfg(test)]
mod tests;

pub(crate) use stack::Stack;

use std::cell::{Cell, RefCell};

use fearless_simd::{Level, dispatch, prelude::*, u64x2, u64x4, u64x8};

use crate::rule::Rule;
use counts::Choices;
use rows::{PadRows, Rows};

/// The cells that a [`Kernel`] works on: bit x of `rows[y]`.
///
/// Unrelated bitmaps may be stacked in one pad, since each spoils only the rows that it loses anyway.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Pad {
    pub(crate) rows: [u64; Self::HEIGHT],
    /// The rows as pairs of vectors, and a spare pair for those that continue in the next lane.
    strips: [u64; Self::HEIGHT + 2 * MOST_LANES],
}

const MOST_LANES: usize = 8;

impl Default for Pad {
    fn default() -> Self {
        Self { rows: [0; _], strips: [0; _] }
    }
}

impl Pad {
    pub(crate) const HEIGHT: usize = 64 * MOST_LANES;

    /// Lends `work` this thread's pad, which is several times the size of a small board.
    #[inline]
    pub(crate) fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static SPARE: Cell<Option<Box<Pad>>> = const { Cell::new(None) });
        let mut pad = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        work(&mut pad);
        // A thread that is ending has no more use for it.
        let _ = SPARE.try_with(|spare| spare.set(Some(pad)));
    }
}

/// What to do with a pad.
#[derive(Clone, Copy)]
struct Sweep {
    height: usize,
    generations: u32,
    /// Whether each strip is a bitmap of its own, so that the rows which it has lost need no more work.
    separate_strips: bool,
}

/// A rule as operations on whole rows of bits.
trait Circuit: Copy {
    /// What is worked out once for a row, and used for all three rows that it touches.
    type Row<V: Rows>: Copy;

    fn prepare<V: Rows>(cells: V) -> Self::Row<V>;

    /// The next generation of the middle two of four rows. Their first and last bits may be anything.
    fn next<V: Rows>(&self, rows: [&Self::Row<V>; 4], choices: &mut Choices<V>) -> [V; 2];
}

#[derive(Clone)]
enum AnyCircuit {
    Life,
    Counts(counts::Counts),
    FewerCounts(counts::FewerCounts),
    Letters(Box<letters::Letters>),
    Shapes(Box<shapes::Shapes>),
}

/// A rule, ready to run on this processor's vector instructions.
#[derive(Clone)]
pub(crate) struct Kernel {
    level: Level,
    circuit: AnyCircuit,
    alternates: bool,
    /// Whether the rule alternates and the next pad holds an odd generation.
    inverted: bool,
}

impl Kernel {
    /// A search makes millions of universes under one rule, so each thread keeps the last kernel that it made.
    pub(crate) fn new(rule: &Rule) -> Self {
        thread_local!(static LAST: RefCell<Option<(Rule, Kernel)>> = const { RefCell::new(None) });
        let make = || Self::at_level(rule, Level::new());
        let reuse = |last: &RefCell<Option<(Rule, Self)>>| {
            let mut last = last.borrow_mut();
            last.take_if(|(made_for, _)| made_for != rule);
            last.get_or_insert_with(|| (rule.clone(), make())).1.clone()
        };
        LAST.try_with(reuse).unwrap_or_else(|_| make())
    }

    pub(crate) fn at_level(rule: &Rule, level: Level) -> Self {
        let alternates = rule.alternates();
        let rule = &if alternates { rule.on_true_cells() } else { rule.clone() };
        let circuit = if rule.is_life() {
            AnyCircuit::Life
        } else if let Some(counts) = counts::Counts::new(rule) {
            AnyCircuit::Counts(counts)
        } else if let Some(counts) = counts::FewerCounts::new(rule) {
            AnyCircuit::FewerCounts(counts)
        } else if let Some(letters) = letters::Letters::new(rule) {
            AnyCircuit::Letters(Box::new(letters))
        } else {
            AnyCircuit::Shapes(Box::new(shapes::Shapes::new(rule)))
        };
        Self { level, circuit, alternates, inverted: false }
    }

    /// Says whether the pads to come hold an `odd` generation, and tells whether that changes their futures.
    pub(crate) fn set_parity(&mut self, odd: bool) -> bool {
        std::mem::replace(&mut self.inverted, odd && self.alternates) != self.inverted
    }

    /// Says that the pads to come are `generations` later than those so far.
    pub(crate) fn pass(&mut self, generations: u64) {
        self.inverted ^= self.alternates && generations % 2 == 1;
    }

    /// Whether the rule alternates and the pads to come hold an odd generation.
    pub(crate) fn is_in_odd_phase(&self) -> bool {
        self.inverted
    }

    /// A row of the true cells in which nothing is stored, `elapsed` generations from now.
    pub(crate) fn background(&self, elapsed: u64) -> u64 {
        if self.inverted ^ (self.alternates && elapsed % 2 == 1) { u64::MAX } else { 0 }
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// The work of [`advance`](Self::advance) on `rows` rows, counted over all its generations.
    pub(crate) fn work(&self, rows: u64) -> u64 {
        rows * match &self.circuit {
            AnyCircuit::Life => 4,
            AnyCircuit::Counts(_) | AnyCircuit::FewerCounts(_) => 7,
            AnyCircuit::Letters(rule) => 8 + 5 * rule.exceptions(),
            AnyCircuit::Shapes(_) => 28,
        } / 8
    }

    /// The rows that the processor steps at once.
    #[inline]
    pub(crate) fn lanes(&self) -> usize {
        fn lanes<S: Simd>(_: S) -> usize {
            S::u64s::LEN
        }
        dispatch!(self.level, simd => lanes(simd))
    }

    /// Advances the first `height` rows by `generations`. Those after them, up to a multiple of 16, are spoiled.
    ///
    /// Each generation loses a cell on every side, and moves the rest up by a row. So afterwards `rows[y]` is
    /// the future of row `y + generations`, for all but the last `2 * generations` rows, and is right in all
    /// but its first and last `generations` bits.
    #[inline]
    pub(crate) fn advance(&self, pad: &mut Pad, height: usize, generations: u32) {
        self.run(pad, Sweep { height, generations, separate_strips: false }, self.inverted);
    }

    /// As [`advance`](Self::advance) by one generation, for a pad that is already `elapsed` ahead.
    #[inline]
    pub(crate) fn advance_one_after(&self, pad: &mut Pad, height: usize, elapsed: u32) {
        let inverted = self.background(elapsed.into()) != 0;
        self.run(pad, Sweep { height, generations: 1, separate_strips: false }, inverted);
    }

    /// As [`advance`](Self::advance), for a stack of `count` unrelated bitmaps of one even `height`. It is
    /// fastest with one for each of the [`lanes`](Self::lanes).
    #[inline]
    pub(crate) fn advance_stack(&self, pad: &mut Pad, count: usize, height: usize, generations: u32) {
        let separate_strips = count == self.lanes();
        self.run(pad, Sweep { height: count * height, generations, separate_strips }, self.inverted);
    }

    /// Advances by one generation a ring of true cells that is cut into strips already, and followed by the spare pair.
    #[inline]
    pub(crate) fn advance_ring(&self, strips: &mut [u64]) {
        let height = strips.len() - 2 * self.lanes();
        self.run_circuit(None, strips, Sweep { height, generations: 1, separate_strips: false });
    }

    #[inline]
    fn run(&self, pad: &mut Pad, sweep: Sweep, inverted: bool) {
        let invert = |pad: &mut Pad| pad.rows[..sweep.height].iter_mut().for_each(|row| *row = !*row);
        if inverted {
            invert(pad);
        }
        self.run_circuit(Some(&mut pad.rows), &mut pad.strips, sweep);
        if inverted != (self.alternates && sweep.generations % 2 == 1) {
            invert(pad);
        }
    }

    /// Steps `rows` by way of `strips`, or without `rows` the strips as they are.
    ///
    /// Inlined, every circuit would be compiled again for each caller, which takes minutes.
    #[inline(never)]
    fn run_circuit(&self, rows: Option<&mut PadRows>, strips: &mut [u64], sweep: Sweep) {
        match &self.circuit {
            AnyCircuit::Life => {
                dispatch!(self.level, simd => at_full_width(simd, &counts::Life, rows, strips, sweep))
            }
            AnyCircuit::Counts(rule) => {
                dispatch!(self.level, simd => at_full_width(simd, rule, rows, strips, sweep))
            }
            AnyCircuit::FewerCounts(rule) => {
                dispatch!(self.level, simd => at_full_width(simd, rule, rows, strips, sweep))
            }
            AnyCircuit::Letters(rule) => {
                dispatch!(self.level, simd => at_full_width(simd, rule.as_ref(), rows, strips, sweep))
            }
            AnyCircuit::Shapes(rule) => {
                dispatch!(self.level, simd => at_full_width(simd, rule.as_ref(), rows, strips, sweep))
            }
        }
    }
}

#[inline(always)]
fn at_full_width<S: Simd, C: Circuit>(
    simd: S,
    circuit: &C,
    rows: Option<&mut PadRows>,
    strips: &mut [u64],
    sweep: Sweep,
) {
    if const { S::u64s::LEN == 2 } {
        advance::<u64x2<S>, C, 2>(simd, circuit, rows, strips, sweep);
    } else if const { S::u64s::LEN == 4 } {
        advance::<u64x4<S>, C, 4>(simd, circuit, rows, strips, sweep);
    } else {
        advance::<u64x8<S>, C, 8>(simd, circuit, rows, strips, sweep);
    }
}

#[inline(always)]
fn advance<V: Rows<Array = [u64; LANES]>, C: Circuit, const LANES: usize>(
    simd: V::Simd,
    circuit: &C,
    rows: Option<&mut PadRows>,
    strips: &mut [u64],
    sweep: Sweep,
) {
    // The copy lets the compiler keep the rule in registers.
    let (circuit, mut choices) = (*circuit, Choices::new(simd));
    // Rows move in twos, and a strip has `pairs` of those.
    let pairs = sweep.height.div_ceil(2 * LANES);
    let strips: &mut [[[u64; LANES]; 2]] = &mut strips.as_chunks_mut().0.as_chunks_mut().0[..pairs + 1];
    if let Some(rows) = &rows {
        for (i, pair) in strips[..pairs].iter_mut().enumerate() {
            let [upper, lower] = V::gather(simd, rows, i, pairs);
            *pair = [upper.to_array(), lower.to_array()];
        }
    }
    let mut valid = pairs;
    for _ in 0..sweep.generations {
        let [a, b] = [V::load_array(simd, strips[0][0]), V::load_array(simd, strips[0][1])];
        if sweep.separate_strips {
            valid = valid.saturating_sub(1);
        } else {
            strips[pairs] = [a.slide::<1>(a).to_array(), b.slide::<1>(b).to_array()];
        }
        let (mut a, mut b) = (C::prepare(a), C::prepare(b));
        for i in 0..valid.min(pairs) {
            let c = C::prepare(V::load_array(simd, strips[i + 1][0]));
            let d = C::prepare(V::load_array(simd, strips[i + 1][1]));
            let [upper, lower] = circuit.next([&a, &b, &c, &d], &mut choices);
            strips[i] = [upper.to_array(), lower.to_array()];
            (a, b) = (c, d);
        }
    }
    let Some(rows) = rows else { return };
    for (i, &[upper, lower]) in strips[..valid].iter().enumerate() {
        V::scatter([V::load_array(simd, upper), V::load_array(simd, lower)], rows, i, pairs);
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
