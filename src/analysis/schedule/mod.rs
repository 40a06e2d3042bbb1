//! The one loop that runs a pattern, acts on what is proven, and gives up.
//!
//! A small pattern starts on the bitmap. If it outgrows that, the engines take it on from there. Any other pattern starts
//! on the engines. Either way, the loop sees the same [`Event`]s and holds them to the same [`Limit`].

mod engines;
mod hints;
mod leap;
mod limit;
mod run;
mod walk;

pub(super) use limit::Limit;

use std::rc::Rc;

use engines::Engines;
use hints::History;
use run::{Event, Run};

use crate::{
    analysis::{
        lists::{Attempt, Stepper, WORK_PER_STEP, proven, require},
        proofs::{Board, Finding, Moment, Outlook, Snapshot, bisect, lifespan},
        report::{Analysis, Trend},
        small::{Kept, SmallRun},
    },
    base::{Budget, Result, Share},
    engine::Core,
    rule::Grid,
};

/// A skipped wait that is no longer than this is run all the same, though it does not count. That is cheap, and it keeps
/// the populations whole in case the wait is a part of a longer cycle.
const SHORT_WAIT: u64 = 25_000;

/// The analysis of one pattern, up to the point at which something is proven.
pub(super) struct Schedule<'a> {
    /// It has the rule and the generation of the input.
    host: &'a Core,
    stepper: Stepper<'a>,
    limit: Limit,
    runs: Runs<'a>,
}

/// Where the pattern is being run.
enum Runs<'a> {
    Bitmap(&'a mut SmallRun),
    Engines(Box<Engines>),
}

impl<'a> Schedule<'a> {
    pub(super) fn on_bitmap(
        small: &'a mut SmallRun,
        host: &'a Core,
        limit: Limit,
        budget: &'a Budget,
    ) -> Self {
        Self { host, stepper: Stepper::new(host, budget), limit, runs: Runs::Bitmap(small) }
    }

    pub(super) fn on_engines(input: &'a Rc<Snapshot>, limit: Limit, budget: &'a Budget) -> Self {
        let (host, engines) = (&input.moment.core, Engines::new(Rc::clone(input), budget.memory));
        Self { host, stepper: Stepper::new(host, budget), limit, runs: Runs::Engines(engines.into()) }
    }

    /// What can be proven within the limit. Whatever the outcome, `verdict` is told how far the run got, and its trend.
    pub(super) fn find(mut self, verdict: &mut Analysis) -> Result<Option<Finding>> {
        let event = self.run();
        let (generation, trend) = match &self.runs {
            // Within the limit, the bitmap ends only with a verdict or a stop, so no trend is needed.
            Runs::Bitmap(small) if small.generation() <= self.limit.last() => {
                (small.generation(), Trend::Other)
            }
            Runs::Bitmap(small) => (small.generation(), self.history_of(small).trend()),
            Runs::Engines(engines) => (engines.furthest().now.generation, engines.furthest().history.trend()),
        };
        verdict.generations = generation.min(self.limit.last());
        let grid = self.host.rule().grid();
        verdict.trend = Some(match trend {
            _ if grid.is_finite() => Trend::Bounded,
            // In a strip such growth cannot last.
            Trend::Quadratic if grid != Grid::PLANE => Trend::Other,
            trend => trend,
        });
        event?.map_or(Ok(None), |event| proven(self.go_back(event)))
    }

    /// Runs until an event decides the pattern, or until the limit.
    fn run(&mut self) -> Result<Option<Event>> {
        loop {
            let event = match &mut self.runs {
                Runs::Bitmap(small) => {
                    let (keep_from, end) = (self.limit.first_of_interest(), self.limit.horizon());
                    let outlook = proven(small.run(self.host, &mut self.stepper, keep_from, end))?;
                    if outlook.is_none() {
                        self.leave_bitmap()?;
                    }
                    outlook.map(Event::Groups)
                }
                Runs::Engines(engines) if engines.have_ended(&self.limit) => {
                    return engines.check_memory().map(|()| None);
                }
                Runs::Engines(engines) => engines.take_turn(&self.limit)?,
            };
            if let Some(Event::Groups(Outlook { ash, now, wait: Some(wait) })) = event {
                if self.limit.skips(now, wait) && wait > SHORT_WAIT {
                    self.leave_bitmap()?;
                    if let Runs::Engines(engines) = &mut self.runs {
                        engines.jump(&ash, now, wait)?;
                    }
                }
            } else if event.is_some() {
                return Ok(event);
            }
        }
    }

    /// The populations of the boards that the bitmap has kept, up to the limit.
    fn history_of(&self, small: &SmallRun) -> History {
        let mut history = History::new(small.kept[0].population());
        for board in small.kept.iter().filter(|board| board.generation() <= self.limit.last()) {
            history.record(board.generation(), board.population() as f64);
        }
        history
    }

    /// Hands the pattern to the engines, unless they have it. Their leaps go on from where the bitmap is.
    fn leave_bitmap(&mut self) -> Result<()> {
        let Runs::Bitmap(small) = &self.runs else { return Ok(()) };
        let share = self.stepper.budget.share(Share::RUN);
        let moment = |board: &Kept| Moment::of_cells(self.host, board.generation(), board.cells(), &share);
        let mut engines =
            Engines::new(Snapshot::new(moment(&small.kept[0])?)?.into(), self.stepper.budget.memory);
        if small.generation() < self.limit.last() {
            engines.leap_from(moment(&small.board()).map(|now| Run::resumed(now, self.history_of(small))))?;
        }
        self.runs = Runs::Engines(engines.into());
        Ok(())
    }

    /// Turns the last event into a finding. For a pattern that has settled, that means going back to its lifespan, which
    /// must be within the limit.
    fn go_back(mut self, event: Event) -> Attempt<Finding> {
        let (Limit { effort, long_lived, .. }, last) = (self.limit, self.limit.last());
        let work = if let Runs::Engines(engines) = &self.runs { engines.work() } else { 0 };
        // Even a pattern that settled with the last of the effort gets a little more.
        let stepper = self.stepper.allow(effort.saturating_sub(work).max(effort / 8) / WORK_PER_STEP);
        let (lifespan, finding) = match event {
            Event::Proven(finding) => return Ok(finding),
            Event::Groups(outlook) => {
                let lifespan = match self.runs {
                    _ if outlook.now < long_lived.min(last) => 0,
                    Runs::Bitmap(small) => small.lifespan(stepper, &outlook, last)?,
                    Runs::Engines(engines) => {
                        let start = vec![engines.into_start()?];
                        lifespan(stepper, &outlook, last, start, |_, board, time| Ok(board.later(time)?))?
                    }
                };
                (lifespan, Finding::Ash { ash: outlook.ash, now: outlook.now, lifespan })
            }
            Event::Cycle { within, period } => {
                drop(self.runs);
                let memory = stepper.budget.memory.less(self.host.memory()).share(Share::CYCLE_COPY);
                let mut first = Moment::of(self.host, &stepper.budget.within(memory))?;
                let repeats =
                    |board: &Moment| Ok(board.later(period)?.core.same_cells(&board.core, &board.budget)?);
                let lifespan = bisect(&mut first, within, |board, time| Ok(board.later(time)?), repeats)?;
                first.advance(lifespan - first.generation)?;
                (lifespan, Finding::Cycle { first: first.into(), period })
            }
        };
        require(lifespan <= last).map(|()| finding)
    }
}
