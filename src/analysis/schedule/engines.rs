//! The two runs of a pattern on the engines, and whose turn it is.
//!
//! A [`Walk`] sees every generation from the input, and so finds any period and any even growth. [`Leaps`] go much further
//! for the same work. They take turns, and each turn is twice as long as the last. The order of the work does not depend on
//! the limit, so a higher limit never delays an answer.

use std::rc::Rc;

use super::{
    hints::History,
    leap::Leaps,
    limit::Limit,
    run::{Event, Run, Task},
    walk::Walk,
};
use crate::{
    analysis::{
        proofs::{Ash, Board, Finding, Moment, Snapshot},
        report::Trend,
    },
    base::{MemoryLimit, Result, Share},
};

/// The work of the first turn: some milliseconds.
const FIRST_TURN: u64 = 4_000_000;

/// Single steps that cost less than this reach tens of thousands of generations on a part of the effort.
const CHEAP_STEP: u64 = 100_000;

pub(super) struct Engines {
    task: Task,
    walk: Walk,
    /// They go on from the bitmap, or from where the walk is after its first turn.
    leaps: Option<Leaps>,
    /// The work that the favoured run should have done by the end of this turn. The other does a quarter of that.
    turn: u64,
    /// The board at the end of the last jump over a wait, and the work of all runs before it.
    landing: Option<Moment>,
    past_work: u64,
}

impl Engines {
    pub(super) fn new(input: Rc<Snapshot>, memory: MemoryLimit) -> Self {
        let walk = Walk::new(Run::of_input(&input), 0);
        let task = Task { input, memory, lacked_memory: false.into() };
        Self { task, walk, leaps: None, turn: FIRST_TURN, landing: None, past_work: 0 }
    }

    /// Lets the leaps go on from `run`, if there was the memory to make it.
    pub(super) fn leap_from(&mut self, run: Result<Run>) -> Result<()> {
        self.leaps = self.task.excuse(run)?.map(Leaps::new);
        // The bitmap has looked for ash all the way there.
        self.walk.next_blind = self.walk.next_blind.max(self.furthest().age());
        Ok(())
    }

    /// Starts both runs again at the end of a `wait`. Until then the board is `ash`, whose time 0 is generation `now`.
    pub(super) fn jump(&mut self, ash: &Ash, now: u64, wait: u64) -> Result<()> {
        let Moment { core, budget, .. } = &self.task.input.moment;
        let board = Moment::of_cells(core, now + wait, ash.cells_at(wait as i64), budget);
        let Some(board) = self.task.excuse(board)? else { return Ok(()) };
        let run =
            Run { start: board.generation, ..Run::resumed(board.copy()?, History::new(board.population())) };
        (self.past_work, self.turn) = (self.work(), FIRST_TURN);
        (self.walk, self.leaps, self.landing) = (Walk::new(run, 0), None, Some(board));
        Ok(())
    }

    pub(super) fn work(&self) -> u64 {
        self.past_work + self.walk.work() + self.leaps.as_ref().map_or(0, Leaps::work)
    }

    pub(super) fn furthest(&self) -> &Run {
        let ahead =
            self.leaps.as_ref().filter(|leaps| leaps.run.now.generation > self.walk.run.now.generation);
        ahead.map_or(&self.walk.run, |leaps| &leaps.run)
    }

    /// Whether the effort is used up, or neither run may go on.
    pub(super) fn have_ended(&self, limit: &Limit) -> bool {
        self.work() >= limit.effort && self.walk.has_done(0)
            || !self.may_walk(limit) && self.leaps.as_ref().is_some_and(|leaps| leaps.have_ended(limit))
    }

    /// A walk can prove only what stays bounded or grows evenly. So it rests while growth runs away.
    fn may_walk(&self, limit: &Limit) -> bool {
        let rests = self.walk.has_done(0) && self.leaps.as_ref().is_some_and(|leaps| leaps.runs_away);
        !rests && self.walk.run.now.generation < limit.last()
    }

    /// The walk is favoured for even growth, whose period only it can find, and for a bounded pattern whose steps are cheap.
    /// The leaps are favoured for a large machine, and for a soup that has decayed and so is unlikely to come back.
    fn favours_walk(&self) -> bool {
        self.leaps.as_ref().is_none_or(|leaps| match leaps.trend {
            Trend::Bounded => self.walk.work_per_step() < CHEAP_STEP && !leaps.run.has_decayed(),
            trend => trend == Trend::Linear,
        })
    }

    /// Goes on with the run whose turn it is, no further than to its next event.
    pub(super) fn take_turn(&mut self, limit: &Limit) -> Result<Option<Event>> {
        let (for_walk, for_leaps) =
            if self.favours_walk() { (self.turn, self.turn / 4) } else { (self.turn / 4, self.turn) };
        let landed = self.landing.as_ref().map_or(0, |board| board.core.memory());
        if self.may_walk(limit) && !self.walk.has_done(for_walk) {
            let work =
                for_walk.min(self.walk.work().saturating_add(limit.effort.saturating_sub(self.work())));
            let elsewhere = landed + self.leaps.as_ref().map_or(0, |leaps| leaps.run.now.core.memory());
            // If the board still changes far ahead, it cannot be ash here.
            let restless = self.leaps.as_ref().filter(|leaps| leaps.run.history.is_restless());
            self.walk.next_blind = self.walk.next_blind.max(restless.map_or(0, |leaps| leaps.run.age() / 2));
            return self.walk.go(&self.task, limit.last(), work, elsewhere);
        }
        let leaps = match &mut self.leaps {
            Some(leaps) => leaps,
            None => self.leaps.insert(Leaps::new(self.walk.run.fork()?)),
        };
        if leaps.have_ended(limit) || leaps.work() >= for_leaps {
            self.turn = self.turn.saturating_mul(2);
            return Ok(None);
        }
        let outcome = leaps.leap(&self.task, limit, &self.walk, landed + self.walk.memory());
        // If the leaps run out of memory, the walk goes on. It is further back, where the pattern may still fit.
        let Some(event) = self.task.excuse(outcome)? else { return leaps.abandon().map(|()| None) };
        // Only the walk learns the least and the greatest population of a cycle that is too large to list.
        if let Some(Event::Proven(Finding::Return { period, .. })) = event
            && self.walk.soon_reaches(period)
        {
            let seen = self.walk.go(&self.task, period, u64::MAX, landed + leaps.run.now.core.memory())?;
            return Ok(seen.filter(|seen| matches!(seen, Event::Proven(_))).or(event));
        }
        Ok(event)
    }

    /// Fails if the pattern might have been decided with more memory.
    pub(super) fn check_memory(&self) -> Result<()> {
        if self.task.lacked_memory.get() { Err(self.task.memory.exceeded()) } else { Ok(()) }
    }

    /// Ends the runs. Returns the latest board that is known to be before the lifespan.
    pub(super) fn into_start(self: Box<Self>) -> Result<Moment> {
        let Self { task, landing, walk, leaps, .. } = *self;
        drop((walk, leaps));
        landing.as_ref().unwrap_or(&task.input.moment).copy_within(task.free(0).share(Share::COMPARED_BOARD))
    }
}
