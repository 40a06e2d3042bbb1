//! The store's operations on many squares at once, in stages, so that their cache misses overlap.

use super::{
    Full, Id, LEAF_LEVEL, Leaf, Quarters, Store,
    store::{Node, leaf_id},
    table::Entry,
};

/// Squares that are about to be joined.
#[derive(Clone, Default)]
pub(crate) struct Joins(Vec<(Quarters, u64)>);

impl Joins {
    #[inline(always)]
    pub(crate) fn request<const N: usize>(&mut self, store: &Store, squares: [Quarters; N]) {
        let mut hashed = [([Id::EMPTY; 4], 0); N];
        for (hashed, quarters) in hashed.iter_mut().zip(squares) {
            *hashed = (quarters, Node::new(quarters).hash());
            store.nodes.prefetch_slot(hashed.1);
        }
        self.0.extend_from_slice(&hashed);
    }

    /// Appends the ids of the requested squares, in order.
    pub(crate) fn resolve(&mut self, store: &mut Store, ids: &mut Vec<Id>) -> Result<(), Full> {
        store.nodes.reserve(self.0.len(), store.limit, store.leaves.memory())?;
        store.nodes.intern_all(&self.0, ids, |&quarters| Node::new(quarters));
        self.clear();
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Store {
    /// Appends the id of each of `leaves`, each with room for its hash.
    pub(crate) fn leaves(&mut self, leaves: &mut [(Leaf, u64)], ids: &mut Vec<Id>) -> Result<(), Full> {
        self.leaves.reserve(leaves.len(), self.limit, self.nodes.memory())?;
        for (cells, hash) in &mut *leaves {
            *hash = cells.hash();
            self.leaves.prefetch_slot(*hash);
        }
        let start = ids.len();
        self.leaves.intern_all(leaves, ids, |cells| *cells);
        ids[start..].iter_mut().for_each(|id| *id = leaf_id(id.position()));
        Ok(())
    }

    /// Fills `unanswered` with those of `squares` that remember no answer to `question`, which is never 0.
    #[inline(never)]
    pub(crate) fn find_unanswered(&mut self, squares: &[Id], question: u16, unanswered: &mut Vec<Id>) {
        // Noting what was recalled dirties cache lines, so it waits until a collection is in sight.
        let noting = self.memory() > self.limit.0 / 4;
        let nodes = self.nodes.values.as_mut_slice();
        // The empty square answers every question with itself.
        nodes[0].question = question;
        unanswered.resize(squares.len(), Id::EMPTY);
        let (list, mut found) = (unanswered.as_mut_slice(), 0);
        for &square in squares {
            let node = &mut nodes[square.position()];
            list[found] = square;
            found += usize::from(node.question != question);
            if noting {
                node.recalled = node.question == question;
            }
        }
        unanswered.truncate(found);
    }

    /// Takes from `squares` until `batch` holds `most` different nodes that still have no answer to `question`.
    #[inline(always)]
    pub(crate) fn fill_batch(&mut self, squares: &mut &[Id], question: u16, batch: &mut Vec<Id>, most: u8) {
        while batch.len() < most.into()
            && let Some(&square) = squares.split_off_first()
        {
            let node = &mut self.nodes.values[square.position()];
            if node.question != question && batch.get(usize::from(node.ticket)) != Some(&square) {
                node.ticket = batch.len() as u8;
                batch.push(square);
            }
        }
    }

    /// Starts to fetch the quarters of `squares`, which are of `level`.
    #[inline(always)]
    pub(crate) fn prefetch_quarters(&self, squares: &[Id], level: u32) {
        for &square in squares {
            for quarter in self.quarters(square) {
                if level == LEAF_LEVEL + 1 {
                    self.leaves.prefetch(quarter.position())
                } else {
                    self.prefetch(quarter)
                }
            }
        }
    }
}
