//! Questions about a tree's cells. Each costs the distinct squares that it touches.

use num_bigint::BigUint;

use super::{
    ADDRESSED_LEVEL, Id, LEAF_LEVEL, Leaf, Quadtree, Square, Store,
    cache::{KnownMargins, KnownSums, Side},
    table::GROUP,
};
use crate::base::{Cell, Count, Error, Point, Rect, Result};

impl Square {
    /// Whether the square has a live cell and shares any cell with `area`.
    pub(crate) fn meets(&self, area: Rect) -> bool {
        let side = 1i128 << self.level;
        !self.id.is_empty()
            && self.left <= area.right().into()
            && self.top <= area.bottom().into()
            && self.left + side > area.left().into()
            && self.top + side > area.top().into()
    }

    /// Whether every cell of the square is in `area`.
    pub(crate) fn lies_in(&self, area: Rect) -> bool {
        let last = (1i128 << self.level) - 1;
        self.left >= area.left().into()
            && self.top >= area.top().into()
            && self.left + last <= area.right().into()
            && self.top + last <= area.bottom().into()
    }
}

/// Adds up a figure over the leaves of squares, working out each distinct square once.
pub(crate) struct Sums<'a> {
    store: &'a Store,
    of_leaf: fn(&Leaf) -> u32,
    known: KnownSums,
}

impl<'a> Sums<'a> {
    /// The highest level whose sums are sure to fit in a `u128`.
    pub(crate) const SMALL_LEVEL: u32 = 63;

    fn new(store: &'a Store, of_leaf: fn(&Leaf) -> u32) -> Self {
        Self { store, of_leaf, known: KnownSums::default() }
    }

    pub(crate) fn of_cells(store: &'a Store) -> Self {
        Self::new(store, |leaf| leaf.iter().map(|row| row.count_ones()).sum())
    }

    /// The sum for a square of at most [`SMALL_LEVEL`](Self::SMALL_LEVEL).
    pub(crate) fn small(&mut self, id: Id) -> u128 {
        if id.is_empty() {
            0
        } else if id.is_leaf() {
            (self.of_leaf)(&self.store.cells(id)).into()
        } else if let Some(&sum @ 1..) = self.known.dense.get(id.position()) {
            sum.into()
        } else if let Some(&sum) = self.known.small.get(&id) {
            sum
        } else {
            let sum = self.store.quarters(id).into_iter().map(|quarter| self.small(quarter)).sum();
            self.note(id, sum);
            sum
        }
    }

    fn note(&mut self, id: Id, sum: u128) {
        let (KnownSums { dense, small, .. }, nodes) = (&mut self.known, self.store.node_positions());
        if dense.is_empty() && small.len() > nodes / 64 {
            *dense = vec![0; nodes];
        } else if !dense.is_empty() && dense.len() < nodes {
            dense.resize(nodes, 0);
        }
        if let (Some(slot), Ok(sum)) = (dense.get_mut(id.position()), u32::try_from(sum)) {
            *slot = sum;
        } else {
            small.insert(id, sum);
        }
    }

    fn large(&mut self, id: Id, level: u32) -> BigUint {
        if level <= Self::SMALL_LEVEL || id.is_empty() {
            return self.small(id).into();
        }
        if let Some(sum) = self.known.large.get(&id) {
            return sum.clone();
        }
        let mut sum = BigUint::ZERO;
        for quarter in self.store.quarters(id) {
            sum += self.large(quarter, level - 1);
        }
        self.known.large.insert(id, sum.clone());
        sum
    }

    fn total(&mut self, tree: &Quadtree) -> Count {
        Count(tree.root.into_iter().map(|quarter| self.large(quarter, tree.level - 1)).sum())
    }
}

/// Some of a pattern's leaves, from which the cost of the whole is estimated.
pub(crate) struct LeafSample {
    pub(crate) areas: Vec<Rect>,
    /// The share of the pattern's occupied leaves that lie in those areas.
    pub(crate) share: f64,
    pub(crate) all_leaves: f64,
}

impl Quadtree {
    pub(crate) fn population(&self) -> Count {
        self.cache.with(self.store.limit, |answers| {
            let mut sums = Sums::of_cells(&self.store);
            sums.known = std::mem::take(&mut answers.populations);
            let population = sums.total(self);
            answers.populations = sums.known;
            population
        })
    }

    /// The number of places that hold a leaf with live cells: what the pattern would cost as bitmaps.
    pub(crate) fn occupied_leaves(&self) -> Count {
        Sums::new(&self.store, |_| 1).total(self)
    }

    /// Whether even the smallest squares have seldom come twice. Each future that the kernel works out adds about
    /// three nodes for every two leaves if the leaves are new, and repetition leaves far fewer leaves than that.
    pub(crate) fn is_mostly_new_leaves(&self) -> bool {
        /// Fewer leaves than this say little, since every pattern is new at first.
        const ENOUGH: usize = 1 << 14;
        let (leaves, nodes) = (self.store.leaves.extent(), self.store.nodes.extent());
        leaves * GROUP >= ENOUGH && 2 * leaves > nodes
    }

    /// Some evenly spaced `runs` of `length` occupied leaves, or all leaves if there are no more. Leaves are ranked
    /// quarter by quarter, so a run lies close together. Those beyond `i64` do not count.
    pub(crate) fn sample(&self, runs: u128, length: u128) -> LeafSample {
        let mut sums = Sums::new(&self.store, |_| 1);
        let total: u128 = self.addressed().iter().map(|square| sums.small(square.id)).sum();
        let spacing = total.div_ceil(runs).max(length);
        let (mut open, mut areas, mut rank, mut taken) = (self.addressed().to_vec(), Vec::new(), 0, 0);
        while let Some(square) = open.pop() {
            let (leaves, offset) = (sums.small(square.id), rank % spacing);
            if leaves == 0 || offset >= length && offset + leaves <= spacing {
                rank += leaves;
            } else if offset + leaves <= length {
                let (Square { left, top, .. }, last) = (square, (1 << square.level) - 1);
                areas.push(Rect::saturating((left, top), (left + last, top + last)));
                (rank, taken) = (rank + leaves, taken + leaves);
            } else {
                open.extend(self.split(square));
            }
        }
        LeafSample { areas, share: taken.max(1) as f64 / total.max(1) as f64, all_leaves: total as f64 }
    }

    /// The population of the leaves that lie wholly in `area`, counted only as far as `enough`.
    pub(crate) fn population_inside(&self, area: Rect, enough: u64) -> u64 {
        let mut sums = Sums::of_cells(&self.store);
        let mut open = self.addressed().to_vec();
        let mut total: u128 = 0;
        // Squares that the edge cuts are opened a bounded number of times, since an edge may be 2^64 long.
        for _ in 0..enough {
            let Some(square) = open.pop().filter(|_| total < enough.into()) else { break };
            if square.level <= Sums::SMALL_LEVEL && square.lies_in(area) {
                total += sums.small(square.id);
            } else if square.level > LEAF_LEVEL && square.meets(area) {
                open.extend(self.split(square));
            }
        }
        total.min(enough.into()) as u64
    }

    pub(crate) fn get(&self, cell: Cell) -> bool {
        self.get_wide((cell.0.into(), cell.1.into()))
    }

    /// As [`get`](Self::get), for a cell that may lie a little beyond `i64`.
    pub(crate) fn get_wide(&self, (x, y): Point) -> bool {
        let holds = |square: &Square| {
            !square.id.is_empty() && ((x - square.left) | (y - square.top)) >> square.level == 0
        };
        let holder = |squares: [Square; 4]| squares.into_iter().find(holds);
        let mut found = holder(self.addressed());
        while let Some(square) = found {
            if square.level == LEAF_LEVEL {
                let row = self.store.cells(square.id)[(y - square.top) as usize];
                return row >> (x - square.left) & 1 == 1;
            }
            found = holder(self.split(square));
        }
        false
    }

    /// The box of the live cells, or an error if it reaches beyond `i64`.
    pub(crate) fn bounds(&self) -> Result<Option<Rect>> {
        if self.root == [Id::EMPTY; 4] {
            return Ok(None);
        }
        if self.trimmed().1 > ADDRESSED_LEVEL {
            return Err(Error::beyond_i64());
        }
        let [left, top, right, bottom] = self.cache.with(self.store.limit, |answers| {
            [Side::Left, Side::Top, Side::Right, Side::Bottom].map(|side| {
                i64::try_from(self.outermost(side, &mut answers.margins)).map_err(|_| Error::beyond_i64())
            })
        });
        Ok(Some(Rect::new((left?, top?), (right?, bottom?))))
    }

    /// The live column or row that is nearest to `side`. There must be one.
    fn outermost(&self, side: Side, known: &mut KnownMargins) -> i128 {
        let squares = self.addressed();
        let Square { level, left, top, .. } = squares[0];
        let margin = self.margin_of_quarters(squares.map(|square| square.id), level, side, known);
        let last = (2i128 << level) - 1;
        match side {
            Side::Left => left + margin,
            Side::Top => top + margin,
            Side::Right => left + last - margin,
            Side::Bottom => top + last - margin,
        }
    }

    /// The empty lines along `side` of four squares of `level`, of which at least one has a live cell.
    fn margin_of_quarters(
        &self,
        [nw, ne, sw, se]: [Id; 4],
        level: u32,
        side: Side,
        known: &mut KnownMargins,
    ) -> i128 {
        let (near, far) = match side {
            Side::Left => ([nw, sw], [ne, se]),
            Side::Top => ([nw, ne], [sw, se]),
            Side::Right => ([ne, se], [nw, sw]),
            Side::Bottom => ([sw, se], [nw, ne]),
        };
        let (pair, skipped) = if near == [Id::EMPTY; 2] { (far, 1 << level) } else { (near, 0) };
        let margins =
            pair.into_iter().filter(|id| !id.is_empty()).map(|id| self.margin(id, level, side, known));
        skipped + i128::from(margins.min().unwrap_or_default())
    }

    /// The empty lines along `side` of a square that has a live cell, and a `level` of at most 64.
    fn margin(&self, id: Id, level: u32, side: Side, known: &mut KnownMargins) -> u64 {
        if level == LEAF_LEVEL {
            let rows = self.store.cells(id);
            let columns = || rows.iter().fold(0, |columns, row| columns | row);
            return match side {
                Side::Left => columns().trailing_zeros().into(),
                Side::Right => columns().leading_zeros().into(),
                Side::Top => rows.iter().take_while(|&&row| row == 0).count() as u64,
                Side::Bottom => rows.iter().rev().take_while(|&&row| row == 0).count() as u64,
            };
        }
        if let Some(&margin) = known.get(&(id, side)) {
            return margin;
        }
        let margin = self.margin_of_quarters(self.store.quarters(id), level - 1, side, known) as u64;
        known.insert((id, side), margin);
        margin
    }
}
