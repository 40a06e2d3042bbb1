//! The recursion that works out the future of a square.

use crate::{
    budget::Meter,
    error::Error,
    kernel::{Kernel, Window},
    quadtree::{Full, Id, LEAF_LEVEL, Leaf, Quarters, Store},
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

/// The work of a square above the base case, most of which is cache misses.
const WORK_A_NODE: u64 = 200;

/// The work of gathering four leaves and storing a fifth.
const WORK_A_LEAF: u64 = 120;

pub(super) struct Recursion<'a, 'm> {
    store: &'a mut Store,
    kernel: &'a Kernel,
    window: Box<Window>,
    /// The step is 2^`exponent` generations. Squares too small for that go as far as they can.
    exponent: u32,
    deadline: u64,
    meter: &'a mut Meter<'m>,
    /// Work that the meter has not been told of.
    work: u64,
    /// After a halt, the squares that the abandoned calls were working on.
    unfinished: &'a mut Vec<Id>,
}

impl<'a, 'm> Recursion<'a, 'm> {
    pub(super) fn new(
        store: &'a mut Store,
        kernel: &'a Kernel,
        exponent: u32,
        deadline: u64,
        meter: &'a mut Meter<'m>,
        unfinished: &'a mut Vec<Id>,
    ) -> Self {
        Self {
            store,
            kernel,
            window: Window::new(),
            exponent,
            deadline,
            meter,
            work: WORK_A_NODE,
            unfinished,
        }
    }

    /// The future of `root`, a square of `level`.
    pub(super) fn run(&mut self, root: Id, level: u32) -> Result<Id, Halt> {
        self.report()?;
        let [future] = self.futures([root], level)?;
        self.meter.spend(self.work, self.store.memory())?;
        Ok(future)
    }

    #[cold]
    fn report(&mut self) -> Result<(), Halt> {
        self.meter.spend(std::mem::take(&mut self.work), self.store.memory())?;
        if self.meter.spent() > self.deadline { Err(Halt::Overdue) } else { Ok(()) }
    }

    /// The futures of several squares of one level. What the missing ones need is fetched for all at once.
    #[inline(always)]
    fn futures<const N: usize>(&mut self, squares: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let question = self.exponent.min(level - 2) as u16 + 1;
        let mut futures = [Id::EMPTY; N];
        let mut missing = 0u32;
        for i in 0..N {
            let (known, memo) = self.store.recall(squares[i], question);
            futures[i] = memo;
            missing |= u32::from(!known) << i;
        }
        if missing != 0 {
            self.work_out(&squares, &mut futures, missing, level, question)?;
        }
        Ok(futures)
    }

    #[inline(never)]
    fn work_out(
        &mut self,
        squares: &[Id],
        futures: &mut [Id],
        missing: u32,
        level: u32,
        question: u16,
    ) -> Result<(), Halt> {
        let each =
            || std::iter::successors(Some(missing), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
        let each = || each().map(|rest| rest.trailing_zeros() as usize);
        for i in each() {
            for quarter in self.store.quarters(squares[i]) {
                if level == LEAF_LEVEL + 1 {
                    self.store.prefetch_cells(quarter)
                } else {
                    self.store.prefetch(quarter)
                }
            }
        }
        for i in each() {
            // An earlier square may be the same as this one, or have led to it.
            let (known, mut future) = self.store.recall(squares[i], question);
            if !known {
                let quarters = self.store.quarters(squares[i]);
                let result = if level == LEAF_LEVEL + 1 {
                    self.of_leaves(quarters)
                } else {
                    self.of_nodes(quarters, level)
                };
                future = result.inspect_err(|_| self.unfinished.extend_from_slice(squares))?;
                self.store.remember(squares[i], question, future);
            }
            futures[i] = future;
        }
        Ok(())
    }

    #[inline(always)]
    fn of_nodes(&mut self, [nw, ne, sw, se]: Quarters, level: u32) -> Result<Id, Halt> {
        self.work += WORK_A_NODE;
        if self.work > 1 << 15 {
            self.report()?;
        }
        let [a, b, c, d] = [nw, ne, sw, se].map(|quarter| self.store.quarters(quarter));
        let [n, w, middle, e, s] = self.store.join_all([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        let nine = [nw, n, ne, w, middle, e, sw, s, se];
        let halfway = self.futures(nine, level - 1)?;
        let four = [0, 1, 3, 4].map(|i| [halfway[i], halfway[i + 1], halfway[i + 3], halfway[i + 4]]);
        self.finish(four, level).inspect_err(|_| self.unfinished.extend(nine))
    }

    /// Takes four squares the second half of the way, or only crops them if the step is already complete.
    #[inline(always)]
    fn finish(&mut self, four: [Quarters; 4], level: u32) -> Result<Id, Halt> {
        let quarters = if self.exponent >= level - 2 {
            let four = self.store.join_all(four)?;
            self.futures(four, level - 1)?
        } else {
            self.centres(four, level - 2)?
        };
        Ok(self.store.join(quarters)?)
    }

    /// The centre of each of four squares, whose quarters are of `level`.
    #[inline(never)]
    fn centres(&mut self, four: [Quarters; 4], level: u32) -> Result<Quarters, Full> {
        if level > LEAF_LEVEL {
            return self.store.join_all(four.map(|quarters| self.store.centre(quarters)));
        }
        let mut centres = [Id::EMPTY; 4];
        for (centre, leaves) in centres.iter_mut().zip(four) {
            *centre = self.centre_after(leaves, 0)?;
        }
        Ok(centres)
    }

    fn of_leaves(&mut self, leaves: Quarters) -> Result<Id, Halt> {
        Ok(self.centre_after(leaves, 1 << self.exponent.min(4))?)
    }

    /// The leaf in the middle of four, after at most 16 `generations`.
    #[inline(never)]
    fn centre_after(&mut self, leaves: Quarters, generations: usize) -> Result<Id, Full> {
        let [nw, ne, sw, se] = leaves.map(|leaf| self.store.cells(leaf));
        // Only the rows within reach of the centre are gathered, and the kernel drops the rest as it goes.
        let reach = 16 + generations;
        let (upper, lower) = self.window.rows.split_at_mut(reach);
        side_by_side(upper, &nw[32 - reach..], &ne[32 - reach..]);
        side_by_side(lower, &sw[..reach], &se[..reach]);
        let mut left = generations;
        while left > 0 {
            let (height, now) = ((32 + 2 * left).next_multiple_of(8), left.min(4));
            self.kernel.advance(&mut self.window, height, now as u32);
            self.work += self.kernel.work((height * now) as u64);
            left -= now;
        }
        self.work += WORK_A_LEAF;
        let centre: Leaf = std::array::from_fn(|y| (self.window.rows[y] >> 16) as u32);
        self.store.leaf(&centre)
    }
}

#[inline(always)]
fn side_by_side(rows: &mut [u64], west: &[u32], east: &[u32]) {
    for ((row, &west), &east) in rows.iter_mut().zip(west).zip(east) {
        *row = u64::from(west) | u64::from(east) << 32;
    }
}
