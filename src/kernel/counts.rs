//! Circuits for rules that only count their neighbours: adders, and then a test of the sum.

use fearless_simd::{prelude::*, u64x4};

use super::Circuit;
use crate::rule::{CENTRE, Neighbourhood, Rule};

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    ones: u64x4<S>,
    twos: u64x4<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of_two(a: u64x4<S>, b: u64x4<S>) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    /// Adds a third bit to a sum of two.
    #[inline(always)]
    fn plus(self, c: u64x4<S>) -> Self {
        Self { ones: self.ones ^ c, twos: self.twos | (self.ones & c) }
    }
}

/// A row with its horizontal sums.
#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd> {
    pub(super) cells: u64x4<S>,
    /// The cells to the left and right.
    sides: Sum<S>,
    /// Those and the cell itself.
    three: Sum<S>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn new(cells: u64x4<S>) -> Self {
        let sides = Sum::of_two(cells << 1, cells >> 1);
        Self { cells, sides, three: sides.plus(cells) }
    }
}

/// `B3/S23`, in 19 operations a row.
#[derive(Clone, Copy)]
pub(super) struct Life;

impl Circuit for Life {
    type Row<S: Simd> = Row<S>;

    #[inline(always)]
    fn prepare<S: Simd>(cells: u64x4<S>) -> Row<S> {
        Row::new(cells)
    }

    /// Both results need the sum of the two middle rows, so eight operations boil that down to three bits,
    /// and eight more for each result bring in its outer row. A search over equivalent circuits found these
    /// gates, which save by ignoring sums that cannot occur; a test tries them on every input.
    #[inline(always)]
    fn next<S: Simd>(&self, [above, upper, lower, below]: [&Row<S>; 4]) -> [u64x4<S>; 2] {
        let odd = (upper.three.ones ^ lower.three.ones) | (upper.sides.twos & lower.sides.twos);
        let carry = upper.three.ones & !odd;
        let twos = upper.three.twos ^ lower.three.twos ^ carry;
        let crowded = (carry | lower.three.twos) & !twos;
        let mut next = [upper.cells, lower.cells];
        for (cells, outer) in next.iter_mut().zip([above.three, below.three]) {
            let wrong_pairs = twos ^ outer.twos ^ (odd | outer.ones);
            *cells = ((odd ^ outer.ones) | *cells) & !(wrong_pairs | (crowded & outer.twos));
        }
        next
    }
}

/// Any B/S rule, as a polynomial over GF(2) in the bits of the neighbour count.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// Entry k multiplies the bits that are set in k.
    coefficients: [Coefficient; 9],
}

/// A function of the cell itself. Bit 0 is its value for a dead cell, and bit 1 for a live one.
#[derive(Clone, Copy)]
#[repr(usize)]
pub(super) enum Coefficient {
    Never,
    IfDead,
    IfAlive,
    Always,
}

impl Coefficient {
    pub(super) fn new(bits: u8) -> Self {
        [Self::Never, Self::IfDead, Self::IfAlive, Self::Always][usize::from(bits)]
    }

    /// All four for a row. Picking one is then a load, which costs less than the operations that would form it.
    #[inline(always)]
    pub(super) fn values<S: Simd>(cells: u64x4<S>) -> [u64x4<S>; 4] {
        let none = u64x4::splat(cells.simd, 0);
        [none, !cells, cells, !none]
    }
}

/// What becomes of a cell with these `neighbours`: bit 0 if it is dead, and bit 1 if it is alive.
pub(super) fn fate(rule: &Rule, neighbours: Neighbourhood) -> u8 {
    u8::from(rule.lives(neighbours)) | u8::from(rule.lives(neighbours | CENTRE)) << 1
}

/// The number of neighbours of each cell of `middle`, lowest bit first.
#[inline(always)]
pub(super) fn count<S: Simd>(above: &Row<S>, middle: &Row<S>, below: &Row<S>) -> [u64x4<S>; 4] {
    let low = Sum::of_two(above.three.ones, middle.sides.ones).plus(below.three.ones);
    let high = Sum::of_two(above.three.twos, middle.sides.twos).plus(below.three.twos);
    let carried = Sum::of_two(low.twos, high.ones);
    let top = Sum::of_two(carried.twos, high.twos);
    [low.ones, carried.ones, top.ones, top.twos]
}

impl Counts {
    /// `None` if the rule tells apart two neighbourhoods of the same count.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        let mut fates: [Option<u8>; 9] = [None; 9];
        for neighbours in (0..512).filter(|cells: &Neighbourhood| cells & CENTRE == 0) {
            let fate = fate(rule, neighbours);
            if *fates[neighbours.count_ones() as usize].get_or_insert(fate) != fate {
                return None;
            }
        }
        Some(Self::with_fates(fates.map(Option::unwrap_or_default)))
    }

    /// The rule with a [`fate`] for each count.
    pub(super) fn with_fates(fates: [u8; 9]) -> Self {
        let coefficient = |k: usize| (0..=k).filter(|j| j & k == *j).fold(0, |sum, j| sum ^ fates[j]);
        Self { coefficients: std::array::from_fn(|k| Coefficient::new(coefficient(k))) }
    }

    /// The next generation of a row, from its [`count`] and its [`Coefficient::values`].
    #[inline(always)]
    pub(super) fn apply<S: Simd>(
        &self,
        [ones, twos, fours, eights]: [u64x4<S>; 4],
        choices: &[u64x4<S>; 4],
    ) -> u64x4<S> {
        let mut c = [ones; 9];
        for (c, &choice) in c.iter_mut().zip(&self.coefficients) {
            *c = choices[choice as usize];
        }
        let below_four = c[0] ^ (ones & c[1]) ^ (twos & (c[2] ^ (ones & c[3])));
        let from_four = c[4] ^ (ones & c[5]) ^ (twos & (c[6] ^ (ones & c[7])));
        below_four ^ (fours & from_four) ^ (eights & c[8])
    }
}

impl Circuit for Counts {
    type Row<S: Simd> = Row<S>;

    #[inline(always)]
    fn prepare<S: Simd>(cells: u64x4<S>) -> Row<S> {
        Row::new(cells)
    }

    #[inline(always)]
    fn next<S: Simd>(&self, [a, b, c, d]: [&Row<S>; 4]) -> [u64x4<S>; 2] {
        [
            self.apply(count(a, b, c), &Coefficient::values(b.cells)),
            self.apply(count(b, c, d), &Coefficient::values(c.cells)),
        ]
    }
}
