//! Two trees, each in a store of its own, combined or compared square by square.

use super::{
    Id, LEAF_LEVEL, Quadtree,
    rebuild::{Answers, NewTree, Padded, each_quarter},
};
use crate::{
    base::{Meter, Result},
    cell_set::Combine,
};

/// The squares that two trees have in one place.
type Pair = (Padded, Padded);

impl Quadtree {
    /// The cells of both trees, combined in a new store.
    pub(crate) fn combined(&self, other: &Self, how: Combine, meter: &Meter<'_>) -> Result<Self> {
        let (trees, mut new) = (TwoTrees(self, other), NewTree::new(meter));
        let (roots, level) = trees.roots();
        let root = each_quarter(|i| trees.combine(roots[i], level, how, &mut new))?;
        Ok(new.finish(root, level + 1))
    }

    /// Whether both trees have the same live cells.
    pub(crate) fn same_cells(&self, other: &Self, meter: &Meter<'_>) -> Result<bool> {
        let trees = TwoTrees(self, other);
        let (roots, level) = trees.roots();
        trees.all_same(roots, level, &mut Answers::new(meter))
    }
}

struct TwoTrees<'a>(&'a Quadtree, &'a Quadtree);

impl TwoTrees<'_> {
    /// The quarters of both roots, and the level that they share.
    fn roots(&self) -> ([Pair; 4], u32) {
        let level = self.0.level.max(self.1.level) - 1;
        (zip(Padded::roots(self.0, level), Padded::roots(self.1, level)), level)
    }

    fn quarters(&self, (first, second): Pair) -> [Pair; 4] {
        zip(first.quarters(&self.0.store), second.quarters(&self.1.store))
    }

    fn combine(&self, pair: Pair, level: u32, how: Combine, new: &mut NewTree<'_, Pair>) -> Result<Id> {
        let is_empty = match how {
            Combine::Or | Combine::Xor => pair.0.is_empty() && pair.1.is_empty(),
            Combine::And => pair.0.is_empty() || pair.1.is_empty(),
            Combine::Minus => pair.0.is_empty(),
        };
        if is_empty {
            Ok(Id::EMPTY)
        } else if let Some(id) = new.made(&pair) {
            Ok(id)
        } else if level == LEAF_LEVEL {
            new.leaf(pair, || how.rows(&self.0.store.cells(pair.0.id), &self.1.store.cells(pair.1.id)))
        } else {
            let quarters = self.quarters(pair);
            let quarters = each_quarter(|i| self.combine(quarters[i], level - 1, how, new))?;
            new.join(pair, quarters)
        }
    }

    /// Whether the squares of each pair are equal. `equal` holds the pairs that have proved so.
    fn all_same(&self, pairs: [Pair; 4], level: u32, equal: &mut Answers<'_, Pair, ()>) -> Result<bool> {
        for pair in pairs {
            let same = if pair.0.is_empty() || pair.1.is_empty() {
                pair.0 == pair.1
            } else if level == LEAF_LEVEL {
                self.0.store.cells(pair.0.id) == self.1.store.cells(pair.1.id)
            } else if equal.get(&pair).is_some() {
                true
            } else if self.all_same(self.quarters(pair), level - 1, equal)? {
                equal.insert(pair, (), 0)?;
                true
            } else {
                false
            };
            if !same {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn zip(first: [Padded; 4], second: [Padded; 4]) -> [Pair; 4] {
    std::array::from_fn(|i| (first[i], second[i]))
}
