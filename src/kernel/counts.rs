//! Circuits for rules that only count their neighbours: adders, and then a test of the sum.

use super::{Circuit, Rows};
use crate::rule::{CENTRE, Neighbourhood, Neighbours, Rule};

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
struct Sum<V: Rows> {
    ones: V,
    twos: V,
}

impl<V: Rows> Sum<V> {
    #[inline(always)]
    fn of_two(a: V, b: V) -> Self {
        Self { ones: a ^ b, twos: a & b }
    }

    /// Adds a third bit to a sum of two.
    #[inline(always)]
    fn plus(self, c: V) -> Self {
        Self { ones: self.ones ^ c, twos: self.twos | (self.ones & c) }
    }
}

/// A row with its horizontal sums.
#[derive(Clone, Copy)]
pub(super) struct Row<V: Rows> {
    pub(super) cells: V,
    /// The cells to the left and right.
    sides: Sum<V>,
    /// Those and the cell itself.
    three: Sum<V>,
}

impl<V: Rows> Row<V> {
    #[inline(always)]
    fn new(cells: V) -> Self {
        let sides = Sum::of_two(cells << 1, cells >> 1);
        Self { cells, sides, three: sides.plus(cells) }
    }
}

/// `B3/S23`, in 19 operations a row.
#[derive(Clone, Copy)]
pub(super) struct Life;

impl Circuit for Life {
    type Row<V: Rows> = Row<V>;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> Row<V> {
        Row::new(cells)
    }

    /// Both results need the sum of the two middle rows, so eight operations boil that down to three bits,
    /// and eight more for each result bring in its outer row.
    ///
    /// A search over equivalent circuits found these gates, which save by ignoring sums that cannot occur, so
    /// they cannot be checked by reading. The two results depend on twelve cells, and
    /// `cargo test --lib life_and_each_count` compares all 4,096 cases with the rule's table.
    #[inline(always)]
    fn next<V: Rows>(&self, [above, upper, lower, below]: [&Row<V>; 4]) -> [V; 2] {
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
    pub(super) fn values<V: Rows>(cells: V) -> [V; 4] {
        let none = V::splat(cells.token(), 0);
        [none, !cells, cells, !none]
    }
}

/// What becomes of a cell with these `neighbours`: bit 0 if it is dead, and bit 1 if it is alive.
pub(super) fn fate(rule: &Rule, neighbours: Neighbourhood) -> u8 {
    u8::from(rule.lives(neighbours)) | u8::from(rule.lives(neighbours | CENTRE)) << 1
}

/// The number of neighbours of each cell of `middle`, lowest bit first.
#[inline(always)]
pub(super) fn count<V: Rows>(above: &Row<V>, middle: &Row<V>, below: &Row<V>) -> [V; 4] {
    let low = Sum::of_two(above.three.ones, middle.sides.ones).plus(below.three.ones);
    let high = Sum::of_two(above.three.twos, middle.sides.twos).plus(below.three.twos);
    let carried = Sum::of_two(low.twos, high.ones);
    let top = Sum::of_two(carried.twos, high.twos);
    [low.ones, carried.ones, top.ones, top.twos]
}

impl Counts {
    /// `None` if the rule tells apart two neighbourhoods with the same count of `counted` cells.
    pub(super) fn new(rule: &Rule, counted: Neighbours) -> Option<Self> {
        let mut fates: [Option<u8>; 9] = [None; 9];
        for neighbours in (0..512).filter(|cells: &Neighbourhood| cells & CENTRE == 0) {
            let fate = fate(rule, neighbours);
            if *fates[counted.count(neighbours)].get_or_insert(fate) != fate {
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
    pub(super) fn apply<V: Rows>(&self, [ones, twos, fours, eights]: [V; 4], choices: &[V; 4]) -> V {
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
    type Row<V: Rows> = Row<V>;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> Row<V> {
        Row::new(cells)
    }

    #[inline(always)]
    fn next<V: Rows>(&self, [a, b, c, d]: [&Row<V>; 4]) -> [V; 2] {
        [
            self.apply(count(a, b, c), &Coefficient::values(b.cells)),
            self.apply(count(b, c, d), &Coefficient::values(c.cells)),
        ]
    }
}

/// A B/S rule on the four von Neumann neighbours or the six hexagonal ones.
#[derive(Clone, Copy)]
pub(super) struct FewerCounts {
    counts: Counts,
    /// All ones if the north-west and the south-east count.
    diagonals: u64,
}

impl FewerCounts {
    /// `None` if the rule counts neither of the two.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        let with = |counted, diagonals| Some(Self { counts: Counts::new(rule, counted)?, diagonals });
        with(Neighbours::VonNeumann, 0).or_else(|| with(Neighbours::Hexagonal, u64::MAX))
    }

    #[inline(always)]
    fn next_row<V: Rows>(&self, above: V, middle: V, below: V) -> V {
        let diagonals = V::splat(middle.token(), self.diagonals);
        let upper = Sum::of_two(above, middle << 1).plus((above << 1) & diagonals);
        let lower = Sum::of_two(below, middle >> 1).plus((below >> 1) & diagonals);
        let low = Sum::of_two(upper.ones, lower.ones);
        let high = Sum::of_two(upper.twos, lower.twos).plus(low.twos);
        let none = V::splat(middle.token(), 0);
        self.counts.apply([low.ones, high.ones, high.twos, none], &Coefficient::values(middle))
    }
}

impl Circuit for FewerCounts {
    type Row<V: Rows> = V;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> V {
        cells
    }

    #[inline(always)]
    fn next<V: Rows>(&self, [&a, &b, &c, &d]: [&V; 4]) -> [V; 2] {
        [self.next_row(a, b, c), self.next_row(b, c, d)]
    }
}
