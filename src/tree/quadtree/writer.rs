//! One thread's access to a shared store. It works on many squares at once, in stages, so that their cache
//! misses overlap.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    Full, Id, LEAF_LEVEL, Quarters, Store,
    inserter::{Inserter, Request},
    memo::{Memo, State, Tick, Topic},
    store::{node_key, node_quarters},
    view::View,
};
use crate::base::{Share, prefetch};

/// A leaf with two rows to a word, the upper in the low bits.
pub(crate) type PackedLeaf = [u64; 16];

/// The buffers of a [`Writer`], which outlive it.
#[derive(Clone, Default)]
pub(crate) struct Buffers {
    nodes: Vec<Request<2>>,
    leaves: Vec<Request<16>>,
    found: Vec<u32>,
}

/// The nodes of a shared store, for reading.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(View<'a, 2, 2>);

impl<'a> Reader<'a> {
    #[inline(always)]
    fn memo(self, id: Id) -> Memo<'a> {
        Memo(&self.0.entries[id.0 as usize].1)
    }

    #[inline(always)]
    pub(crate) fn quarters(self, id: Id) -> Quarters {
        node_quarters(self.0.key(id.0 as usize))
    }

    /// As [`Store::centre`].
    #[inline(always)]
    pub(crate) fn centre(self, quarters: Quarters) -> Quarters {
        std::array::from_fn(|i| self.quarters(quarters[i])[3 - i])
    }

    /// The node that `id` is a [ticket](super::memo) for, if it is one.
    #[inline(always)]
    pub(crate) fn holder(self, id: Id) -> Option<Id> {
        let [node, label, ..] = self.quarters(id);
        (label.is_leaf() && !node.is_leaf() && !node.is_empty()).then_some(node)
    }

    /// The square that the node `id` has been seen to remember. The empty square remembers itself.
    #[inline(always)]
    pub(crate) fn remembered(self, id: Id) -> Id {
        self.memo(id).square()
    }
}

pub(crate) struct Writer<'a> {
    store: &'a Store,
    nodes: Inserter<'a, 2, 2>,
    leaves: Inserter<'a, 16, 0>,
    buffers: &'a mut Buffers,
    claim: State,
    now: Tick,
    /// Noting that a memo was of use dirties its cache line, so that waits until a collection is in sight.
    notes_use: bool,
    /// The memos made since the store's clock was last told.
    uncounted: usize,
}

impl<'a> Writer<'a> {
    /// `racing` says whether other threads have a writer too. See [`Store::share`].
    pub(crate) fn new(store: &'a Store, buffers: &'a mut Buffers, racing: bool) -> Self {
        buffers.leaves.clear();
        let mut writer = Self {
            store,
            nodes: Inserter::new(&store.nodes, racing),
            leaves: Inserter::new(&store.leaves, racing),
            buffers,
            claim: State::claimed_in(store.run),
            now: 0,
            notes_use: false,
            uncounted: 0,
        };
        writer.read_clock();
        writer
    }

    fn read_clock(&mut self) {
        (self.now, self.notes_use) =
            (self.store.tick(), self.store.memory() > self.store.limit.share(Share::ROOMY_STORE).0);
    }

    #[inline(always)]
    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader(self.nodes.view)
    }

    #[inline(always)]
    pub(crate) fn cells(&self, id: Id) -> PackedLeaf {
        self.leaves.view.key(id.position())
    }

    /// Starts to fetch `squares`, which are of `level`.
    #[inline(always)]
    pub(crate) fn prefetch(&self, squares: &[Id], level: u32) {
        if level == LEAF_LEVEL {
            squares.iter().for_each(|square| prefetch(self.leaves.view.entries, square.position()));
        } else {
            squares.iter().for_each(|square| prefetch(self.nodes.view.entries, square.0 as usize));
        }
    }

    /// The ids of the `N` squares whose `quarters` each of `sources` gives, in order.
    #[inline(always)]
    pub(crate) fn join_each<T, const N: usize>(
        &mut self,
        sources: impl ExactSizeIterator<Item = T>,
        quarters: impl Fn(Reader<'a>, T) -> [Quarters; N],
    ) -> Result<impl Iterator<Item = Id>, Full> {
        let (Buffers { nodes, found, .. }, view, count) =
            (&mut *self.buffers, self.nodes.view, N * sources.len());
        if nodes.len() < count {
            nodes.resize(count, Default::default());
        }
        for (requests, source) in nodes.as_chunks_mut::<N>().0.iter_mut().zip(sources) {
            for (request, quarters) in requests.iter_mut().zip(quarters(Reader(view), source)) {
                let key = node_key(quarters);
                *request = (key, view.home(&key));
                view.prefetch(request.1);
            }
        }
        Ok(resolve(&mut self.nodes, &nodes[..count], found)?.iter().map(|&position| Id(position)))
    }

    /// Replaces each of `nodes` that is not empty by its [ticket](super::memo) with the leaf `label`.
    #[inline(never)]
    pub(crate) fn issue_tickets(&mut self, nodes: &mut [Id], label: Id) -> Result<(), Full> {
        let Buffers { nodes: requests, found, .. } = &mut *self.buffers;
        let keys = nodes
            .iter()
            .filter(|node| !node.is_empty())
            .map(|&node| node_key([node, label, Id::EMPTY, Id::EMPTY]));
        requests.clear();
        requests.extend(keys.map(|key| (key, self.nodes.view.home(&key))));
        requests.iter().for_each(|request| self.nodes.view.prefetch(request.1));
        let tickets = resolve(&mut self.nodes, requests, found)?;
        nodes.iter_mut().filter(|node| !node.is_empty()).zip(tickets).for_each(|(node, &id)| *node = Id(id));
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn request_leaf(&mut self, cells: PackedLeaf) {
        let home = self.leaves.view.home(&cells);
        self.leaves.view.prefetch(home);
        self.buffers.leaves.push((cells, home));
    }

    /// Appends the ids of the requested leaves, in order.
    pub(crate) fn resolve_leaves(&mut self, ids: &mut Vec<Id>) -> Result<(), Full> {
        let found = resolve(&mut self.leaves, &self.buffers.leaves, &mut self.buffers.found)?;
        ids.extend(found.iter().map(|&position| Id::new(position as usize, true)));
        self.buffers.leaves.clear();
        Ok(())
    }

    /// Whether the node `id`, which is not empty, has a memo on `topic`.
    #[inline(always)]
    pub(crate) fn knows(&self, id: Id, topic: Topic) -> bool {
        self.reader().memo(id).state().knows(topic)
    }

    /// Fills `unknown` with those of `squares` that have no memo on `topic`.
    #[inline(never)]
    pub(crate) fn find_unknown(&self, squares: &[Id], topic: Topic, unknown: &mut Vec<Id>) {
        let (nodes, notes_use, fresh) =
            (self.nodes.view.entries, self.notes_use, State::knowing(topic, self.now));
        unknown.resize(squares.len(), Id::EMPTY);
        let (list, mut found) = (unknown.as_mut_slice(), 0);
        for &square in squares {
            let memo = Memo(&nodes[square.0 as usize].1);
            let state = memo.state();
            list[found] = square;
            found += usize::from(!state.knows(topic) & !square.is_empty());
            if notes_use && state.knows(topic) & (state != fresh) {
                memo.set_state(fresh);
            }
        }
        unknown.truncate(found);
    }

    /// Takes from `squares` until `batch` holds `most` nodes that have no memo on `topic`, and that nobody else has
    /// claimed. The caller must then give each a memo, or end the run of the threads.
    #[inline(always)]
    pub(crate) fn claim(&self, squares: &mut &[Id], topic: Topic, batch: &mut Vec<Id>, most: usize) {
        while batch.len() < most
            && let Some(&square) = squares.split_off_first()
        {
            let memo = self.reader().memo(square);
            let state = memo.state();
            if !state.knows(topic) && state != self.claim {
                memo.set_state(self.claim);
                batch.push(square);
            }
        }
    }

    /// Has each of `nodes` remember its one of `memos`.
    #[inline(always)]
    pub(crate) fn remember(&mut self, nodes: &[Id], topic: Topic, memos: &[Id]) {
        /// Threads share the clock, so they advance it seldom.
        const MEMOS_PER_COUNT: usize = 1024;
        let state = State::knowing(topic, self.now);
        nodes.iter().zip(memos).for_each(|(&node, &memo)| self.reader().memo(node).set(memo, state));
        self.uncounted += nodes.len();
        if self.uncounted >= MEMOS_PER_COUNT {
            self.store.clock.fetch_add(std::mem::take(&mut self.uncounted), Relaxed);
            self.read_clock();
        }
    }
}

/// The positions of the requested keys, at the front of `buffer`.
#[inline(always)]
fn resolve<'b, const KEY: usize, const NOTES: usize>(
    table: &mut Inserter<'_, KEY, NOTES>,
    requests: &[Request<KEY>],
    buffer: &'b mut Vec<u32>,
) -> Result<&'b [u32], Full> {
    if buffer.len() < 2 * requests.len() {
        buffer.resize(2 * requests.len(), 0);
    }
    let (found, spare) = buffer.split_at_mut(requests.len());
    table.intern_all(requests, found, spare)?;
    Ok(found)
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.store.clock.fetch_add(self.uncounted, Relaxed);
    }
}
