//! The circuit for any rule, however much it looks at the shape of a neighbourhood: table look-ups by byte shuffles.
//!
//! A shuffle looks up four bits in every byte at once. So a row is done in eight passes, each for one cell of
//! every byte. The three cells above and the cell itself pick a byte of a table, the cells to the left and
//! right pick one of four tables, and the three cells below pick a bit of the byte. The cost is the same
//! for every rule, however many letters it has.

use fearless_simd::prelude::*;

use super::{Choices, Circuit, Rows};
use crate::rule::{Neighbourhood, Rule};

/// Sixteen bytes, repeated to fill the widest vector.
type Table = [i8; 64];

#[derive(Clone, Copy)]
pub(super) struct Shapes {
    /// Indexed by `west + 2 * east`.
    tables: [Table; 4],
}

impl Shapes {
    pub(super) fn new(rule: &Rule) -> Self {
        let entry = |sides: usize, index: usize| {
            let (above, cell, west, east) = (index & 7, index >> 3 & 1, sides & 1, sides >> 1);
            let upper = (above | west << 3 | cell << 4 | east << 5) as Neighbourhood;
            (0..8).fold(0, |byte, below| byte | i8::from(rule.lives(upper | below << 6)) << below)
        };
        Self { tables: std::array::from_fn(|sides| std::array::from_fn(|index| entry(sides, index))) }
    }

    /// The passes are written out, since each must be compiled for its own bit.
    #[inline(always)]
    fn next_row<V: Rows>(&self, rows: [V; 3]) -> V {
        let mut next = V::Octets::splat(rows[0].token(), 0);
        self.pass(7, rows, &mut next);
        self.pass(6, rows, &mut next);
        self.pass(5, rows, &mut next);
        self.pass(4, rows, &mut next);
        self.pass(3, rows, &mut next);
        self.pass(2, rows, &mut next);
        self.pass(1, rows, &mut next);
        self.pass(0, rows, &mut next);
        next.bitcast()
    }

    /// Shifts the next generation of bit `bit` of every byte of `middle` into the bytes of `next`.
    #[inline(always)]
    fn pass<V: Rows>(&self, bit: i32, [above, middle, below]: [V; 3], next: &mut V::Octets) {
        let index = (shifted(above, 1 - bit) & 7) | (shifted(middle, 3 - bit) & 8);
        let west = shifted(middle, 8 - bit).simd_lt(0);
        let east = shifted(middle, 6 - bit).simd_lt(0);
        let [neither, west_only, east_only, both] = &self.tables;
        let fates = east.select(
            west.select(look_up::<V>(both, index), look_up::<V>(east_only, index)),
            west.select(look_up::<V>(west_only, index), look_up::<V>(neither, index)),
        );
        // Four cells of the row below serve two passes.
        let wanted = look_up::<V>(&BIT_FOR_BELOW[bit as usize % 2], shifted(below, 1 - bit / 2 * 2) & 15);
        *next = *next + *next - (fates & wanted).simd_eq(wanted).to_vector();
    }
}

/// The bit of a table's byte that the first three, or the last three, of four cells pick.
const BIT_FOR_BELOW: [Table; 2] = {
    let mut bits = [[0; 64]; 2];
    let mut i = 0;
    while i < 64 {
        (bits[0][i], bits[1][i]) = (1 << (i % 8), 1 << (i / 2 % 8));
        i += 1;
    }
    bits
};

/// The bytes of `row` after a shift to the left, or to the right if `by` is negative.
#[inline(always)]
fn shifted<V: Rows>(row: V, by: i32) -> V::Octets {
    if by >= 0 { row << by.unsigned_abs() } else { row >> by.unsigned_abs() }.bitcast()
}

#[inline(always)]
fn look_up<V: Rows>(table: &Table, indices: V::Octets) -> V::Octets {
    V::Octets::from_slice(indices.token(), &table[..V::Octets::LEN])
        .swizzle_dyn_within_blocks(indices.to_bytes())
}

impl Circuit for Shapes {
    type Row<V: Rows> = V;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> V {
        cells
    }

    #[inline(always)]
    fn next<V: Rows>(&self, [a, b, c, d]: [&V; 4], _: &mut Choices<V>) -> [V; 2] {
        [self.next_row([*a, *b, *c]), self.next_row([*b, *c, *d])]
    }
}
