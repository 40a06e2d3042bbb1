//! Questions about a tree's cells. Each costs the distinct squares that it touches.

use hashbrown::HashMap;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::{ADDRESSED_LEVEL, Id, LEAF_LEVEL, Leaf, Quadtree, Square, Store};
use crate::{
    count::Count,
    error::{Error, Result},
    geometry::{Cell, Rect},
};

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
    /// A map would outweigh the tree itself. So once many nodes have been seen, the sums that fit go here, by
    /// position, with 0 for unknown.
    dense: Vec<u32>,
    small: HashMap<Id, u128, FxBuildHasher>,
    large: HashMap<Id, BigUint, FxBuildHasher>,
}

impl<'a> Sums<'a> {
    /// The highest level whose sums are sure to fit in a `u128`.
    pub(crate) const SMALL_LEVEL: u32 = 63;

    fn new(store: &'a Store, of_leaf: fn(&Leaf) -> u32) -> Self {
        Self { store, of_leaf, dense: Vec::new(), small: HashMap::default(), large: HashMap::default() }
    }

    pub(crate) fn of_cells(store: &'a Store) -> Self {
        Self::new(store, |leaf| leaf.iter().map(|row| row.count_ones()).sum())
    }

    /// The sum for a square of at most [`SMALL_LEVEL`](Self::SMALL_LEVEL).
    pub(crate) fn small(&mut self, id: Id) -> u128 {
        if id.is_empty() {
            0
        } else if id.is_leaf() {
            (self.of_leaf)(self.store.cells(id)).into()
        } else if let Some(&sum @ 1..) = self.dense.get(id.position()) {
            sum.into()
        } else if let Some(&sum) = self.small.get(&id) {
            sum
        } else {
            let sum = self.store.quarters(id).into_iter().map(|quarter| self.small(quarter)).sum();
            self.note(id, sum);
            sum
        }
    }

    fn note(&mut self, id: Id, sum: u128) {
        let nodes = self.store.nodes.values.len();
        if self.dense.is_empty() && self.small.len() > nodes / 64 {
            self.dense = vec![0; nodes];
        }
        if let (Some(slot), Ok(sum)) = (self.dense.get_mut(id.position()), u32::try_from(sum)) {
            *slot = sum;
        } else {
            self.small.insert(id, sum);
        }
    }

    fn large(&mut self, id: Id, level: u32) -> BigUint {
        if level <= Self::SMALL_LEVEL || id.is_empty() {
            return self.small(id).into();
        }
        if let Some(sum) = self.large.get(&id) {
            return sum.clone();
        }
        let mut sum = BigUint::ZERO;
        for quarter in self.store.quarters(id) {
            sum += self.large(quarter, level - 1);
        }
        self.large.insert(id, sum.clone());
        sum
    }

    fn total(mut self, tree: &Quadtree) -> Count {
        Count(tree.root.into_iter().map(|quarter| self.large(quarter, tree.level - 1)).sum())
    }
}

impl Quadtree {
    pub(crate) fn population(&self) -> Count {
        Sums::of_cells(&self.store).total(self)
    }

    /// The number of places that hold a leaf with live cells: what the pattern would cost as bitmaps.
    pub(crate) fn occupied_leaves(&self) -> Count {
        Sums::new(&self.store, |_| 1).total(self)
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
        let holder =
            |squares: [Square; 4]| squares.into_iter().find(|square| square.meets(Rect::new(cell, cell)));
        let mut found = holder(self.addressed());
        while let Some(square) = found {
            if square.level == LEAF_LEVEL {
                let row = self.store.cells(square.id)[(i128::from(cell.1) - square.top) as usize];
                return row >> (i128::from(cell.0) - square.left) & 1 == 1;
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
        let side =
            |vertical, last| i64::try_from(self.extreme(vertical, last)).map_err(|_| Error::beyond_i64());
        Ok(Some(Rect::new(
            (side(false, false)?, side(true, false)?),
            (side(false, true)?, side(true, true)?),
        )))
    }

    /// The first or last live column or row, found by descending with the distinct squares along that side.
    fn extreme(&self, vertical: bool, last: bool) -> i128 {
        let start = |square: &Square| if vertical { square.top } else { square.left };
        let mut front = self.addressed().to_vec();
        loop {
            front.retain(|square| !square.id.is_empty());
            let starts = front.iter().map(start);
            let outermost = if last { starts.max() } else { starts.min() }.unwrap_or_default();
            front.retain(|square| start(square) == outermost);
            front.sort_unstable_by_key(|square| square.id);
            front.dedup_by_key(|square| square.id);
            if front[0].level == LEAF_LEVEL {
                let rows = front.iter().flat_map(|square| self.store.cells(square.id).iter().enumerate());
                let lines = rows
                    .fold(0, |all, (y, &row)| all | if vertical { u32::from(row != 0) << y } else { row });
                return outermost + i128::from(if last { lines.ilog2() } else { lines.trailing_zeros() });
            }
            front = front.into_iter().flat_map(|square| self.split(square)).collect();
        }
    }
}
