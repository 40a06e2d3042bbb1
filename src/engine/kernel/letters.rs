//! The circuit for rules that differ from a B/S rule in a few of Hensel's letters, as most popular ones do.
//!
//! The B/S rule is run first, and each exception then flips the cells that have its shape. Given the count, a
//! shape is there if its live cells are, in some orientation. Above four, its dead cells are tested instead.

use super::{
    Circuit, Rows,
    counts::{self, Choices, Coefficient, Counts, Row},
};
use crate::rule::{
    Rule,
    hensel::{self, SHAPES, oriented},
};

/// With more exceptions than this, table look-ups are faster.
const MOST_EXCEPTIONS: usize = 3;

#[derive(Clone, Copy)]
struct Exception {
    /// An index into [`SHAPES`].
    shape: u8,
    /// All ones if the shape is of dead cells.
    inverted: u64,
    /// For each of the three low bits of the total, when it is 0.
    zeros: [Coefficient; 3],
    applies: Coefficient,
}

#[derive(Clone, Copy)]
pub(super) struct Letters {
    base: Counts,
    exceptions: [Option<Exception>; MOST_EXCEPTIONS],
}

impl Letters {
    /// `None` if the rule is not isotropic, or is too far from every B/S rule.
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        if !rule.is_isotropic() {
            return None;
        }
        let fate = |ring: u8| rule.fate(hensel::neighbourhood(ring));
        let mut usual = [fate(0), 0, 0, 0, 0, 0, 0, 0, fate(u8::MAX)];
        let mut found: Vec<Exception> = Vec::new();
        for count in 1..8u32 {
            let inverted = if count > 4 { u8::MAX } else { 0 };
            let rings = (0..)
                .zip(SHAPES.map(|shape| shape ^ inverted))
                .filter(|(_, ring)| ring.count_ones() == count);
            let commonest =
                (0..4).max_by_key(|&one| rings.clone().filter(|&(_, ring)| fate(ring) == one).count())?;
            usual[count as usize] = commonest;
            // The total is `count` for a dead cell, and one more for a live one.
            let is_zero = |bit: u32| (!count >> bit & 1 | (!(count + 1) >> bit & 1) << 1) as u8;
            found.extend(rings.filter(|&(_, ring)| fate(ring) != commonest).map(|(shape, ring)| Exception {
                shape,
                inverted: u64::from_ne_bytes([inverted; 8]),
                zeros: [0, 1, 2].map(is_zero).map(Coefficient::new),
                applies: Coefficient::new(fate(ring) ^ commonest),
            }));
        }
        let exceptions = std::array::from_fn(|i| found.get(i).copied());
        (found.len() <= MOST_EXCEPTIONS).then(|| Self { base: Counts::of_totals(usual), exceptions })
    }

    pub(super) fn exceptions(&self) -> u64 {
        self.exceptions.iter().flatten().count() as u64
    }
}

/// Where all the cells of a shape are set, in any orientation, in the middle two of four `rows`. Each shape is compiled
/// to its own few gates.
#[inline(always)]
fn has_shape<V: Rows>(shape: u8, [a, b, c, d]: [V; 4]) -> [V; 2] {
    let upper = [a, a >> 1, b >> 1, c >> 1, c, c << 1, b << 1, a << 1];
    let lower = [b, b >> 1, c >> 1, d >> 1, d, d << 1, c << 1, b << 1];
    macro_rules! any_orientation {
        ($index:literal) => { [any_orientation!($index, upper: 0 1 2 3 4 5 6 7), any_orientation!($index, lower: 0 1 2 3 4 5 6 7)] };
        ($index:literal, $ring:ident: $($orientation:literal)*) => {
            $(has_cells(const { cells_of(oriented(SHAPES[$index], $orientation)) }, &$ring))|*
        };
    }
    macro_rules! choose {
        ($($index:literal)*) => { match shape { $($index => any_orientation!($index),)* _ => any_orientation!(30) } };
    }
    choose!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29)
}

#[inline(always)]
fn has_cells<V: Rows>([a, b, c, d]: [usize; 4], ring: &[V; 8]) -> V {
    (ring[a] & ring[b]) & (ring[c] & ring[d])
}

/// The bits of a ring, with the last repeated to make four.
const fn cells_of(mut ring: u8) -> [usize; 4] {
    let (mut cells, mut i) = ([0; 4], 0);
    while i < 4 {
        cells[i] = ring.trailing_zeros() as usize;
        if ring.count_ones() > 1 {
            ring &= ring - 1;
        }
        i += 1;
    }
    cells
}

impl Circuit for Letters {
    type Row<V: Rows> = Row<V>;

    #[inline(always)]
    fn prepare<V: Rows>(cells: V) -> Row<V> {
        Counts::prepare(cells)
    }

    #[inline(always)]
    fn next<V: Rows>(&self, rows: [&Row<V>; 4], choices: &mut Choices<V>) -> [V; 2] {
        let ([a, b, c, d], totals) = (rows, counts::totals(rows));
        let mut next = self.base.apply([b.cells, c.cells], &totals, choices);
        for exception in &self.exceptions {
            let Some(Exception { shape, inverted, zeros, applies }) = *exception else { break };
            let found = has_shape(
                shape,
                [a.cells ^ inverted, b.cells ^ inverted, c.cells ^ inverted, d.cells ^ inverted],
            );
            for (i, [ones, twos, fours, _]) in totals.into_iter().enumerate() {
                let counted = (ones ^ choices.get(zeros[0], i))
                    & (twos ^ choices.get(zeros[1], i))
                    & (fours ^ choices.get(zeros[2], i));
                next[i] ^= found[i] & counted & choices.get(applies, i);
            }
        }
        next
    }
}
