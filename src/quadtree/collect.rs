//! Garbage collection: mark what is worth keeping, and slide it to the front of the tables.

use std::convert::Infallible;

use super::{Id, Leaf, Quadtree, Store, store::Node};

/// How much a collection keeps beside the squares that it is told to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keep {
    /// Nothing: every memo is forgotten, unless its answer is kept anyway.
    Cells,
    /// The answers that kept squares remember.
    Memos,
    /// Also every square whose memo has been of use since the last collection.
    Recalled,
}

/// A set of positions in a table, which can then tell where each will move to.
struct Marks {
    bits: Vec<u64>,
    /// For each word of `bits`, the marks before it.
    before: Vec<u32>,
}

impl Marks {
    fn new(positions: usize) -> Self {
        let mut marks = Self { bits: vec![0; positions.div_ceil(64)], before: Vec::new() };
        marks.insert(0);
        marks
    }

    fn contains(&self, position: usize) -> bool {
        self.bits[position / 64] >> (position % 64) & 1 == 1
    }

    fn insert(&mut self, position: usize) -> bool {
        let new = !self.contains(position);
        self.bits[position / 64] |= 1 << (position % 64);
        new
    }

    /// Counts the marks, after which [`rank`](Self::rank) works.
    fn count(&mut self) -> usize {
        let mut total = 0;
        self.before = self
            .bits
            .iter()
            .map(|word| {
                total += word.count_ones();
                total - word.count_ones()
            })
            .collect();
        total as usize
    }

    fn rank(&self, position: usize) -> usize {
        let earlier = self.bits[position / 64] & ((1 << (position % 64)) - 1);
        (self.before[position / 64] + earlier.count_ones()) as usize
    }
}

/// The squares that survive a collection.
pub(crate) struct Survivors {
    nodes: Marks,
    leaves: Marks,
    /// About what they will take, with their indexes.
    pub(crate) memory: usize,
}

impl Survivors {
    fn marks(&self, id: Id) -> &Marks {
        if id.is_leaf() { &self.leaves } else { &self.nodes }
    }

    fn moved(&self, id: Id) -> Id {
        Id::new(self.marks(id).rank(id.position()), id.is_leaf())
    }

    fn mark<E>(
        &mut self,
        store: &Store,
        id: Id,
        keep: Keep,
        tick: &mut impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        if id.is_leaf() {
            self.leaves.insert(id.position());
        } else if self.nodes.insert(id.position()) {
            tick()?;
            let node = &store.nodes.values[id.position()];
            node.quarters.into_iter().for_each(|quarter| store.prefetch(quarter));
            for quarter in node.quarters {
                self.mark(store, quarter, keep, tick)?;
            }
            if keep >= Keep::Memos {
                self.mark(store, node.memo, keep, tick)?;
            }
        }
        Ok(())
    }
}

impl Quadtree {
    /// Finds what a collection would keep: the pattern, the squares of `also`, and what `keep` adds.
    /// `tick` is called for each node, and may call the search off.
    pub(crate) fn survivors<E>(
        &self,
        also: &[Id],
        keep: Keep,
        mut tick: impl FnMut() -> Result<(), E>,
    ) -> Result<Survivors, E> {
        let Store { nodes, leaves, .. } = &self.store;
        let mut survivors = Survivors {
            nodes: Marks::new(nodes.values.len()),
            leaves: Marks::new(leaves.values.len()),
            memory: 0,
        };
        let candidates = if keep == Keep::Recalled { nodes.values.as_slice() } else { &[] };
        let recalled = (0..)
            .zip(candidates)
            .filter(|(_, node)| node.recalled)
            .map(|(position, _)| Id::new(position, false));
        for id in self.root.iter().chain(also).copied().chain(recalled) {
            survivors.mark(&self.store, id, keep, &mut tick)?;
        }
        const INDEX_BYTES: usize = 8;
        survivors.memory = survivors.nodes.count() * (size_of::<Node>() + INDEX_BYTES)
            + survivors.leaves.count() * (size_of::<Leaf>() + INDEX_BYTES);
        Ok(survivors)
    }

    /// Drops every other square. Ids change, so none from before may be used again.
    pub(crate) fn collect(&mut self, survivors: &Survivors) {
        self.cache = Default::default();
        let limit = self.store.limit;
        self.store
            .leaves
            .compact(limit, |position, leaf| survivors.leaves.contains(position).then_some(leaf));
        self.store.nodes.compact(limit, |position, node| {
            survivors.nodes.contains(position).then(|| {
                let quarters = node.quarters.map(|quarter| survivors.moved(quarter));
                if survivors.marks(node.memo).contains(node.memo.position()) {
                    Node { quarters, memo: survivors.moved(node.memo), recalled: false, ..node }
                } else {
                    Node::new(quarters)
                }
            })
        });
        self.root = self.root.map(|quarter| survivors.moved(quarter));
    }

    /// Drops all but the pattern itself.
    pub(crate) fn shed(&mut self) {
        self.trim();
        let Ok(survivors) = self.survivors(&[], Keep::Cells, || Ok::<(), Infallible>(()));
        self.collect(&survivors);
    }
}
