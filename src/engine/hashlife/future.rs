//! The recursion that works out the futures of squares.
//!
//! Nearly every look-up misses the cache, and one square at a time would wait for each miss in turn. So the
//! recursion takes a batch of squares of one level through each stage together, and their misses overlap.

use super::base;
use crate::{
    budget::Meter,
    error::Error,
    kernel::{Kernel, Window},
    quadtree::{Full, Id, Joins, LEAF_LEVEL, MAX_LEVEL, Quarters, Store},
};

/// Why a step was abandoned.
pub(super) enum Halt {
    Full,
    /// It took more work than it was allowed.
    Overdue,
    Failed(Error),
}

impl From<Full> for Halt {
    fn from(Full: Full) -> Self {
        Self::Full
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The most squares in a batch.
const BATCH: u8 = 96;

/// The work of a square above the base case.
const WORK_A_NODE: u64 = 200;

/// The work of a call of [`Store::tend`] that finds something to do.
const WORK_OF_TENDING: u64 = 500_000;

/// What one level of the recursion is working on.
#[derive(Clone, Default)]
struct Frame {
    /// Squares whose futures are not known.
    unanswered: Vec<Id>,
    /// Those of them that are being worked out, each once.
    batch: Vec<Id>,
    /// The smaller squares that those are made of: of each the four corners, then of each the five that
    /// overlap them, then of each the four for the second half of the step.
    parts: Vec<Id>,
}

/// The buffers of the recursion, kept from step to step.
#[derive(Clone)]
pub(super) struct Workspace {
    /// Indexed by level.
    frames: Vec<Frame>,
    joins: Joins,
    results: Vec<Id>,
    window: Box<Window>,
    /// The base cases of the present step, and how many of them gave a leaf that was not yet stored.
    pub(super) base_cases: (usize, usize),
}

impl Workspace {
    pub(super) fn new() -> Self {
        Self {
            frames: Vec::new(),
            joins: Joins::default(),
            results: Vec::new(),
            window: Window::new(),
            base_cases: (0, 0),
        }
    }

    /// The squares that a halted recursion was working on. The workspace is then ready for another.
    pub(super) fn take_unfinished(&mut self) -> Vec<Id> {
        self.joins.clear();
        self.frames.iter_mut().flat_map(|frame| frame.batch.drain(..).chain(frame.parts.drain(..))).collect()
    }
}

pub(super) struct Recursion<'a, 'm> {
    pub(super) store: &'a mut Store,
    pub(super) kernel: &'a Kernel,
    pub(super) space: &'a mut Workspace,
    /// The step is 2^`exponent` generations. Squares too small for that go as far as they can.
    pub(super) exponent: u32,
    /// The reading of the meter at which to give up.
    pub(super) deadline: u64,
    pub(super) meter: &'a mut Meter<'m>,
}

impl Recursion<'_, '_> {
    /// The future of `root`, a square of `level`.
    pub(super) fn run(&mut self, root: Id, level: u32) -> Result<Id, Halt> {
        let levels = self.space.frames.len().max(level as usize + 1);
        self.space.frames.resize_with(levels, Frame::default);
        self.spend(WORK_A_NODE)?;
        self.learn(&[root], level)?;
        Ok(self.store.memo(root))
    }

    #[inline]
    fn spend(&mut self, work: u64) -> Result<(), Halt> {
        while self.store.tend() {
            self.meter.spend(WORK_OF_TENDING, self.store.memory())?;
        }
        self.meter.spend(work, self.store.memory())?;
        if self.meter.spent() > self.deadline { Err(Halt::Overdue) } else { Ok(()) }
    }

    /// Sees to it that the memo of each of `squares` is its future.
    fn learn(&mut self, squares: &[Id], level: u32) -> Result<(), Halt> {
        // Under a rule that alternates, a square has another future in odd generations. All the parts of a step
        // are an even number of generations apart, so one step is in one phase throughout.
        let phase = if self.kernel.is_in_odd_phase() { MAX_LEVEL } else { 0 };
        let question = (self.exponent.min(level - 2) + 1 + phase) as u16;
        let unanswered = &mut self.space.frames[level as usize].unanswered;
        self.store.find_unanswered(squares, question, unanswered);
        if unanswered.is_empty() {
            return Ok(());
        }
        let mut frame = std::mem::take(&mut self.space.frames[level as usize]);
        let (mut waiting, mut result) = (frame.unanswered.as_slice(), Ok(()));
        while result.is_ok() && !waiting.is_empty() {
            self.store.fill_batch(&mut waiting, question, &mut frame.batch, BATCH);
            result = self.learn_batch(&mut frame.batch, &mut frame.parts, level, question);
        }
        self.space.frames[level as usize] = frame;
        result
    }

    #[inline(always)]
    fn learn_batch(
        &mut self,
        batch: &mut Vec<Id>,
        parts: &mut Vec<Id>,
        level: u32,
        question: u16,
    ) -> Result<(), Halt> {
        let count = batch.len();
        self.store.prefetch_quarters(batch, level);
        if level == LEAF_LEVEL + 1 {
            self.advance_leaves(batch)?;
        } else {
            self.split_in_nine(batch, parts)?;
            self.learn(parts, level - 1)?;
            self.regroup_in_four(count, parts, level)?;
            if self.exponent >= level - 2 {
                self.learn(&parts[9 * count..], level - 1)?;
            }
            self.join_results(&parts[9 * count..], level)?;
        }
        for (&square, &future) in batch.iter().zip(&self.space.results) {
            self.store.remember(square, question, future);
        }
        batch.clear();
        parts.clear();
        self.spend(WORK_A_NODE * count as u64)
    }

    #[inline(never)]
    fn advance_leaves(&mut self, batch: &[Id]) -> Result<(), Full> {
        let mut squares = [[Id::EMPTY; 4]; BATCH as usize];
        squares.iter_mut().zip(batch).for_each(|(leaves, &square)| *leaves = self.store.quarters(square));
        let Workspace { results, window, base_cases, .. } = self.space;
        let leaves = self.store.leaf_count();
        results.clear();
        let generations = 1 << self.exponent.min(base::LONGEST_STEP);
        self.meter.charge(base::centres(
            self.store,
            self.kernel,
            window,
            &squares[..batch.len()],
            generations,
            results,
        )?);
        *base_cases = (base_cases.0 + batch.len(), base_cases.1 + self.store.leaf_count() - leaves);
        Ok(())
    }

    #[inline(never)]
    fn split_in_nine(&mut self, batch: &[Id], parts: &mut Vec<Id>) -> Result<(), Full> {
        let (store, joins) = (&mut *self.store, &mut self.space.joins);
        for &square in batch {
            let [nw, ne, sw, se] = store.quarters(square);
            let [a, b, c, d] =
                [store.quarters(nw), store.quarters(ne), store.quarters(sw), store.quarters(se)];
            parts.extend_from_slice(&[nw, ne, sw, se]);
            joins.request(
                store,
                [
                    [a[1], b[0], a[3], b[2]],
                    [a[2], a[3], c[0], c[1]],
                    [a[3], b[2], c[1], d[0]],
                    [b[2], b[3], d[0], d[1]],
                    [c[1], d[0], c[3], d[2]],
                ],
            );
        }
        joins.resolve(store, parts)
    }

    /// Groups the futures of each nine into four squares. If the step is already complete, their centres
    /// take their place.
    #[inline(never)]
    fn regroup_in_four(&mut self, count: usize, parts: &mut Vec<Id>, level: u32) -> Result<(), Full> {
        let (store, Workspace { joins, window, .. }) = (&mut *self.store, &mut *self.space);
        let (corners, overlaps) = parts.split_at(4 * count);
        let nines = corners.as_chunks::<4>().0.iter().zip(overlaps.as_chunks::<5>().0);
        if self.exponent >= level - 2 {
            for nine in nines {
                joins.request(store, four_of_futures(store, nine));
            }
            return joins.resolve(store, parts);
        }
        let squares: Vec<Quarters> = nines.flat_map(|nine| four_of_futures(store, nine)).collect();
        if level - 2 == LEAF_LEVEL {
            self.meter.charge(base::centres(store, self.kernel, window, &squares, 0, parts)?);
            return Ok(());
        }
        squares.as_flattened().iter().for_each(|&future| store.prefetch(future));
        squares.into_iter().for_each(|quarters| joins.request(store, [store.centre(quarters)]));
        joins.resolve(store, parts)
    }

    #[inline(never)]
    fn join_results(&mut self, fours: &[Id], level: u32) -> Result<(), Full> {
        let (store, Workspace { joins, results, .. }) = (&mut *self.store, &mut *self.space);
        for &[nw, ne, sw, se] in fours.as_chunks().0 {
            let advanced = self.exponent >= level - 2;
            let quarter = |square| if advanced { store.memo(square) } else { square };
            joins.request(store, [[quarter(nw), quarter(ne), quarter(sw), quarter(se)]]);
        }
        results.clear();
        joins.resolve(store, results)
    }
}

/// The four overlapping squares that the futures of nine make up.
#[inline(always)]
fn four_of_futures(
    store: &Store,
    (&[nw, ne, sw, se], &[n, w, middle, e, s]): (&[Id; 4], &[Id; 5]),
) -> [Quarters; 4] {
    let memo = |square| store.memo(square);
    let (n, w, middle, e, s) = (memo(n), memo(w), memo(middle), memo(e), memo(s));
    [[memo(nw), n, w, middle], [n, memo(ne), middle, e], [w, middle, memo(sw), s], [middle, e, s, memo(se)]]
}
