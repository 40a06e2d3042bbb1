//! Circuits for rules that only count their neighbours: adders, and then a test of the sum.

use super::{Circuit, Rows};
use crate::rule::{Neighbours, Rule};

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
    fn next<V: Rows>(&self, [above, upper, lower, below]: [&Row<V>; 4], _: &mut Choices<V>) -> [V; 2] {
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

/// Any B/S rule, as a polynomial over GF(2) in the bits of a count.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// Entry k multiplies the bits that are set in k.
    coefficients: [Coefficient; 9],
    /// Whether the first two are needed, and the last. Most rules do without them, and so skip a fifth of the work.
    has_first: bool,
    has_last: bool,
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
}

/// The value of each [`Coefficient`] for a pair of rows. Picking one is then a load, which costs less than the
/// operations that would form it.
pub(super) struct Choices<V>([[V; 2]; 4]);

impl<V: Rows> Choices<V> {
    #[inline(always)]
    pub(super) fn new(simd: V::Simd) -> Self {
        let none = V::splat(simd, 0);
        Self([[none; 2], [none; 2], [none; 2], [!none; 2]])
    }

    #[inline(always)]
    fn set(&mut self, [upper, lower]: [V; 2]) {
        (self.0[Coefficient::IfDead as usize], self.0[Coefficient::IfAlive as usize]) =
            ([!upper, !lower], [upper, lower]);
    }

    #[inline(always)]
    pub(super) fn get(&self, coefficient: Coefficient, row: usize) -> V {
        self.0[coefficient as usize][row]
    }
}

/// The *totals* of the middle two of four rows, lowest bit first. A total counts the cell itself with its neighbours,
/// so that both can start from the sum of those two rows.
#[inline(always)]
pub(super) fn totals<V: Rows>([above, upper, lower, below]: [&Row<V>; 4]) -> [[V; 4]; 2] {
    let low = Sum::of_two(upper.three.ones, lower.three.ones);
    let high = Sum::of_two(upper.three.twos, lower.three.twos).plus(low.twos);
    let mut totals = [[low.ones; 4]; 2];
    for (total, outer) in totals.iter_mut().zip([above.three, below.three]) {
        let ones = Sum::of_two(low.ones, outer.ones);
        let twos = Sum::of_two(high.ones, outer.twos).plus(ones.twos);
        let fours = Sum::of_two(high.twos, twos.twos);
        *total = [ones.ones, twos.ones, fours.ones, fours.twos];
    }
    totals
}

impl Counts {
    /// `None` unless `rule` is a B/S rule.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        rule.fates(Neighbours::Moore).map(Self::of_totals)
    }

    /// The polynomial in [`totals`] that has this [fate](Rule::fate) for each number of neighbours.
    pub(super) fn of_totals(fates: [u8; 9]) -> Self {
        // A live cell's total is one more than its neighbours, and so never 0. The polynomial takes a total of 9 for
        // one of 1 and adds its last term, so that unused fate is chosen to make the same term right for 8.
        let (dead, alive) = (|count: usize| fates[count] & 1, |count: usize| fates[count] & 2);
        let unused = alive(7) ^ alive(8) ^ alive(0);
        Self::with_values(std::array::from_fn(|total| {
            dead(total) | total.checked_sub(1).map_or(unused, alive)
        }))
    }

    /// The polynomial that has these `values` at 0 to 8, each for a dead and a live cell.
    fn with_values(values: [u8; 9]) -> Self {
        let bits: [u8; 9] =
            std::array::from_fn(|k| (0..=k).filter(|j| j & k == *j).fold(0, |sum, j| sum ^ values[j]));
        Self {
            coefficients: bits.map(Coefficient::new),
            has_first: bits[0] | bits[1] != 0,
            has_last: bits[8] != 0,
        }
    }

    /// The next generation of two rows of `cells`, from their `counts`. It leaves `choices` set for those rows.
    #[inline(always)]
    pub(super) fn apply<V: Rows>(
        &self,
        cells: [V; 2],
        counts: &[[V; 4]; 2],
        choices: &mut Choices<V>,
    ) -> [V; 2] {
        choices.set(cells);
        let [c0, c1, c2, c3, c4, c5, c6, c7, c8] = self.coefficients;
        let mut next = cells;
        for (i, (next, &[ones, twos, fours, _])) in next.iter_mut().zip(counts).enumerate() {
            let from_six = choices.get(c6, i) ^ (ones & choices.get(c7, i));
            let from_four = choices.get(c4, i) ^ (ones & choices.get(c5, i)) ^ (twos & from_six);
            *next = (twos & (choices.get(c2, i) ^ (ones & choices.get(c3, i)))) ^ (fours & from_four);
        }
        if self.has_first {
            next[0] ^= choices.get(c0, 0) ^ (counts[0][0] & choices.get(c1, 0));
            next[1] ^= choices.get(c0, 1) ^ (counts[1][0] & choices.get(c1, 1));
        }
        if self.has_last {
            next[0] ^= counts[0][3] & choices.get(c8, 0);
            next[1] ^= counts[1][3] & choices.get(c8, 1);
        }
        next
    }
}

impl Circuit for Counts {
    type Row<V: Rows> = Row<V>;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> Row<V> {
        Row::new(cells)
    }

    #[inline(always)]
    fn next<V: Rows>(&self, rows: [&Row<V>; 4], choices: &mut Choices<V>) -> [V; 2] {
        self.apply([rows[1].cells, rows[2].cells], &totals(rows), choices)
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
        let with =
            |counted, diagonals| Some(Self { counts: Counts::with_values(rule.fates(counted)?), diagonals });
        with(Neighbours::VonNeumann, 0).or_else(|| with(Neighbours::Hexagonal, u64::MAX))
    }

    /// The number of neighbours of each cell of `middle`, lowest bit first.
    #[inline(always)]
    fn count<V: Rows>(&self, above: V, middle: V, below: V) -> [V; 4] {
        let diagonals = V::splat(middle.token(), self.diagonals);
        let upper = Sum::of_two(above, middle << 1).plus((above << 1) & diagonals);
        let lower = Sum::of_two(below, middle >> 1).plus((below >> 1) & diagonals);
        let low = Sum::of_two(upper.ones, lower.ones);
        let high = Sum::of_two(upper.twos, lower.twos).plus(low.twos);
        [low.ones, high.ones, high.twos, V::splat(middle.token(), 0)]
    }
}

impl Circuit for FewerCounts {
    type Row<V: Rows> = V;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> V {
        cells
    }

    #[inline(always)]
    fn next<V: Rows>(&self, [&a, &b, &c, &d]: [&V; 4], choices: &mut Choices<V>) -> [V; 2] {
        self.counts.apply([b, c], &[self.count(a, b, c), self.count(b, c, d)], choices)
    }
}
