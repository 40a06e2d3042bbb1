//! The circuit for rules that differ from a B/S rule in a few of Hensel's letters, as most popular ones do.
//!
//! The B/S rule is run first, and each exception then flips the cells that have its shape. Given the count, a
//! shape is there if its live cells are, in some orientation. Above four, its dead cells are tested instead.

use super::{
    Circuit, Rows,
    counts::{self, Coefficient, Counts, Row},
};
use crate::rule::{Neighbourhood, Rule};

/// With more exceptions than this, table look-ups are faster.
const MOST_EXCEPTIONS: usize = 3;

/// The neighbours clockwise from the north, as bits of a [`Neighbourhood`]. A *ring* has a bit for each.
const RING: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

/// A ring in one of its eight orientations.
const fn oriented(ring: u8, orientation: usize) -> u8 {
    let mirrored = if orientation < 4 { ring } else { ring.reverse_bits().rotate_left(1) };
    mirrored.rotate_left(2 * orientation as u32)
}

/// Whether a ring is the least of its orientations, and so stands for them all.
const fn is_canonical(ring: u8) -> bool {
    let mut orientation = 0;
    while orientation < 8 && oriented(ring, orientation) >= ring {
        orientation += 1;
    }
    orientation == 8
}

/// The canonical rings of one to four cells.
const SHAPES: [u8; 31] = {
    let (mut shapes, mut found, mut ring) = ([0; 31], 0, 1u8);
    while found < shapes.len() {
        if ring.count_ones() <= 4 && is_canonical(ring) {
            shapes[found] = ring;
            found += 1;
        }
        ring += 1;
    }
    shapes
};

#[derive(Clone, Copy)]
struct Exception {
    /// An index into [`SHAPES`].
    shape: u8,
    /// All ones if the shape is of dead cells.
    inverted: u64,
    /// For each of the three low bits of the count, all ones where it is 0.
    count: [u64; 3],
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
        let fate = |ring: u8| {
            let cells = (0..8).map(|i| Neighbourhood::from(ring >> i & 1) << RING[i]).sum();
            counts::fate(rule, cells)
        };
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
            found.extend(rings.filter(|&(_, ring)| fate(ring) != commonest).map(|(shape, ring)| Exception {
                shape,
                inverted: u64::from_ne_bytes([inverted; 8]),
                count: [0, 1, 2].map(|bit| u64::from(count >> bit & 1).wrapping_sub(1)),
                applies: Coefficient::new(fate(ring) ^ commonest),
            }));
        }
        let exceptions = std::array::from_fn(|i| found.get(i).copied());
        (found.len() <= MOST_EXCEPTIONS).then(|| Self { base: Counts::with_fates(usual), exceptions })
    }

    pub(super) fn exceptions(&self) -> u64 {
        self.exceptions.iter().flatten().count() as u64
    }

    #[inline(always)]
    fn next_row<V: Rows>(&self, above: &Row<V>, middle: &Row<V>, below: &Row<V>) -> V {
        let (count, choices) = (counts::count(above, middle, below), Coefficient::values(middle.cells));
        let mut next = self.base.apply(count, &choices);
        for exception in &self.exceptions {
            let Some(Exception { shape, inverted, count: zeros, applies }) = *exception else { break };
            let (a, m, b) = (above.cells ^ inverted, middle.cells ^ inverted, below.cells ^ inverted);
            let ring = [a, a >> 1, m >> 1, b >> 1, b, b << 1, m << 1, a << 1];
            let counted = (count[0] ^ zeros[0]) & (count[1] ^ zeros[1]) & (count[2] ^ zeros[2]);
            next ^= has_shape(shape, &ring) & counted & choices[applies as usize];
        }
        next
    }
}

/// Where all the cells of a shape are set, in any orientation. Each shape is compiled to its own few gates.
#[inline(always)]
fn has_shape<V: Rows>(shape: u8, ring: &[V; 8]) -> V {
    macro_rules! any_orientation {
        ($index:literal) => { any_orientation!($index: 0 1 2 3 4 5 6 7) };
        ($index:literal: $($orientation:literal)*) => {
            $(has_cells(const { cells_of(oriented(SHAPES[$index], $orientation)) }, ring))|*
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
    fn next<V: Rows>(&self, [a, b, c, d]: [&Row<V>; 4]) -> [V; 2] {
        [self.next_row(a, b, c), self.next_row(b, c, d)]
    }
}
