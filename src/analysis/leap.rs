//! Running a board far ahead in long strides, in which the engines, and HashLife above all, are at their best.
//!
//! Strides are powers of two, and the board is compared with the input after each. Now and then a copy walks for
//! a *window* of generations, so that the proofs can be tried there.

use super::{
    board::{is_odd, population},
    cycle,
    report::Analysis,
    run::Run,
    task::Task,
    trend::Trend,
    walk::Walk,
};
use crate::error::Result;

/// While strides are cheap there are this many each time the run doubles. A return is then seen if the period is
/// a power of two times a number below twice this.
const STRIDES_PER_DOUBLING: u64 = 64;

/// Strides that cost more than this get longer, down to two a doubling, since HashLife gains more from long ones.
const CHEAP_STRIDE: u64 = 1_000_000;

/// They stop getting longer at this cost, so that the work can be shared and ended in time.
const COSTLY_STRIDE: u64 = 400_000_000;

/// The kernel takes this many generations at once.
const SHORTEST_STRIDE: u64 = 16;

/// The work of a stride beside what the engine counts.
const WORK_PER_STRIDE: u64 = 10_000;

/// The generations of the shortest window: enough to see the periods of common ash repeat.
const SHORTEST_WINDOW: u64 = 256;

/// About what the proofs of a window cost for each live cell.
const PROOF_WORK_PER_CELL: f64 = 200.0;

/// The work that windows may take before they are held to a share of the work of the strides.
const FREE_WINDOW_WORK: u64 = 300_000_000;

/// What leaping has led to.
pub(super) enum Finding {
    Verdict(Box<Analysis>),
    /// A window has skipped a long wait, and is ahead of everything else.
    Skip(Box<Run>),
}

pub(super) struct Leaps {
    pub(super) run: Run,
    /// The most generations to run.
    end: u64,
    /// The length and the work of the last stride.
    last_stride: (u64, u64),
    next_window: u64,
    /// About what the shortest window costs for each live cell.
    window_work_per_cell: f64,
    stride_work: u64,
    window_work: u64,
    /// The work of the strides when the last window was opened.
    work_at_last_window: u64,
    pub(super) trend: Trend,
    pub(super) has_ended: bool,
}

impl Leaps {
    /// Leaps on from `run` until `end`. A single step has so far taken `step_work_per_cell`.
    pub(super) fn new(run: Run, end: u64, step_work_per_cell: f64) -> Self {
        let (next_window, trend, has_ended) = (2 * run.counted(), run.history.trend(), run.counted() >= end);
        Self {
            run,
            end,
            last_stride: (SHORTEST_STRIDE, 0),
            next_window,
            window_work_per_cell: PROOF_WORK_PER_CELL + SHORTEST_WINDOW as f64 * step_work_per_cell,
            stride_work: 0,
            window_work: 0,
            work_at_last_window: 0,
            trend,
            has_ended,
        }
    }

    pub(super) fn work(&self) -> u64 {
        self.stride_work + self.window_work
    }

    /// Whether the population is bounded, and the last stride went at twice the average pace or more.
    pub(super) fn is_promising(&self) -> bool {
        let (stride, work) = self.last_stride;
        let is_faster =
            stride as f64 * self.stride_work as f64 > 2.0 * self.run.counted() as f64 * work as f64;
        !self.has_ended && self.trend == Trend::Bounded && is_faster
    }

    /// Takes one stride, and a window if one is due. Other runs hold `elsewhere` bytes.
    pub(super) fn leap(&mut self, task: &Task, elsewhere: usize) -> Result<Option<Finding>> {
        let (counted, generation) = (self.run.counted(), self.run.now.generation);
        let stride = self.next_stride();
        // The last window ends where the run does.
        let last_window = self.end.saturating_sub(SHORTEST_WINDOW);
        let stop = if counted < last_window { last_window } else { self.end };
        let work = WORK_PER_STRIDE + self.run.advance((stride - generation % stride).min(stop - counted))?;
        (self.stride_work, self.last_stride) = (self.stride_work + work, (stride, work));
        self.run.record();
        self.trend = self.run.history.trend();

        let (counted, cells) = (self.run.counted(), population(&self.run.now.universe));
        self.has_ended = counted == self.end;
        if self.run.now.generation <= cycle::LONGEST_PERIOD
            && let Some(shift) = task.input.shift_in(&self.run.now.universe, cells)?
        {
            let Run { now, history, skipped, .. } = &mut self.run;
            let cycle =
                cycle::least_period(task, now, shift, |generation| *skipped == 0 && history.has(generation))?;
            self.run.release();
            return Ok(Some(Finding::Verdict(
                cycle::describe(task, cycle, None, task.free(elsewhere))?.into(),
            )));
        }

        let cost = (cells as f64 * self.window_work_per_cell) as u64;
        // Only a window can decide a soup, which has lost half of its cells, and only the strides a machine.
        let allowed = if cells < task.input.population / 2 {
            self.stride_work + FREE_WINDOW_WORK
        } else {
            self.stride_work / 5
        };
        let is_due = counted >= self.next_window
            && self.window_work.saturating_add(cost) <= FREE_WINDOW_WORK + allowed;
        let is_last = counted == last_window && cost <= FREE_WINDOW_WORK + self.stride_work;
        if is_due || is_last { self.window(task, elsewhere + self.run.memory()) } else { Ok(None) }
    }

    fn next_stride(&self) -> u64 {
        let doubling = 1 << self.run.counted().max(1).ilog2();
        let stride = match self.last_stride {
            (stride, ..CHEAP_STRIDE) => stride / 2,
            (stride, ..COSTLY_STRIDE) => stride * 2,
            (stride, _) => stride,
        };
        stride.clamp(doubling / STRIDES_PER_DOUBLING, doubling / 2).max(SHORTEST_STRIDE)
    }

    fn window(&mut self, task: &Task, elsewhere: usize) -> Result<Option<Finding>> {
        let quota = (self.stride_work - self.work_at_last_window) / 4;
        let counted = self.run.counted();
        (self.next_window, self.work_at_last_window) = (counted + counted / 2, self.stride_work);
        let mut walk = Walk::new(self.run.fork()?, self.stride_work);
        let mut verdict = None;
        while verdict.is_none() && !walk.has_ended {
            let is_over =
                walk.steps >= SHORTEST_WINDOW && walk.work() >= quota && !is_odd(&walk.run.now.universe);
            verdict = if is_over { walk.end(task, elsewhere)? } else { walk.step(task, elsewhere)? };
            if walk.run.skipped > self.run.skipped {
                return Ok(Some(Finding::Skip(walk.run.into())));
            }
        }
        self.window_work += walk.work() + walk.run.memory() as u64;
        Ok(verdict.map(|verdict| Finding::Verdict(verdict.into())))
    }
}
