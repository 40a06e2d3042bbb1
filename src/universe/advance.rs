//! Moving a universe through time.

use super::{
    Engine, Progress, Universe,
    cycle::CycleFinder,
    selection::{Failures, Run, Stint},
};
use crate::{
    budget::Meter,
    count::Count,
    error::{Error, Result},
};

/// On a bounded board, a run of more generations than this looks out for a cycle.
const LONG_RUN: u64 = 2000;

impl Universe {
    /// Advances by `generations`.
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to).
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_to(&(&self.generation + &generations.into()))
    }

    /// Advances to `generation`, which may be far beyond 64 bits.
    ///
    /// # Errors
    /// If the generation is in the past or has more than 600 digits, the monitor stops the run, memory runs
    /// out, or the pattern reaches the end of `i64` on a bounded grid or in a pinned engine other than HashLife.
    /// The universe is then correct at the generation that it reports.
    pub fn advance_to(&mut self, generation: &Count) -> Result<()> {
        if *generation < self.generation {
            let now = &self.generation;
            return Err(Error::invalid(format!(
                "generation {generation} is past: the pattern is already at {now}"
            )));
        }
        let mut remaining = Count(&generation.clone().within_limit()?.0 - &self.generation.0);
        let worth_finding = self.rule.area().is_some() && remaining > LONG_RUN;
        let mut finder = worth_finding.then(CycleFinder::default);
        let mut failed = Failures::default();
        while remaining != 0 {
            let leaps = self.engine() == Engine::HashLife;
            let look =
                finder.as_ref().and_then(|finder| finder.next_look(leaps)).filter(|look| *look < remaining);
            let mut stint = Stint::default();
            let result = self.stint(look.as_ref().unwrap_or(&remaining), &remaining, &mut failed, &mut stint);
            self.generation.0 += &stint.generations.0;
            remaining.0 -= &stint.generations.0;
            result?;
            let cells = self.board.cells();
            if let Some(reason) = &stint.reason {
                self.settings.ask(&Progress {
                    generation: &self.generation,
                    memory: cells.memory(),
                    engine: self.engine(),
                    reason: Some(reason),
                })?;
            }
            let found = finder
                .as_mut()
                .filter(|_| stint.generations != 0)
                .and_then(|finder| finder.observe(cells, &stint.generations, leaps, self.settings.memory));
            // Under a rule that alternates, equal cells have equal futures only in the same phase.
            let found = found.filter(|period| !(self.rule.alternates() && period.0.bit(0)));
            if let Some(period) = found.or(stint.period.map(Count::from)) {
                remaining.0 %= period.0;
                self.generation.0 = &generation.0 - &remaining.0;
                finder = None;
            }
        }
        Ok(())
    }

    fn stint(
        &mut self,
        most: &Count,
        remaining: &Count,
        failed: &mut Failures,
        stint: &mut Stint,
    ) -> Result<()> {
        self.board.set_parity(self.generation.0.bit(0));
        let engine = self.engine();
        let mut poll = |memory| {
            self.settings.ask(&Progress { generation: &self.generation, memory, engine, reason: None })
        };
        let mut meter = Meter::new(&mut self.work, &mut poll);
        let mut run = Run {
            rule: &self.rule,
            settings: &self.settings,
            meter: &mut meter,
            remaining: remaining.to_f64(),
            failed,
        };
        self.board.stint(most, &mut run, stint)
    }
}
