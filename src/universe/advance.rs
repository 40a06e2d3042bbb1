//! Moving a universe through time.

use super::{
    Engine, Universe,
    cycle::{CycleFinder, Sample},
    selection::{Call, Stint},
};
use crate::base::{Count, Error, Meter, Result};

/// On a bounded board, calls of at least this many generations look out for a cycle. Looking would slow shorter
/// ones, and could skip little of them.
const LONG_CALL: u64 = 256;

impl Universe {
    /// Advances by `generations`.
    ///
    /// # Errors
    /// As [`advance_to`](Self::advance_to).
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        // Far below the limit on generations, a small pattern needs none of the arithmetic of large numbers.
        let done = if self.generation.to_u64().is_some() { self.advance_small(generations)? } else { 0 };
        match generations - done {
            0 => Ok(()),
            rest => self.advance_to(&(&self.generation + &rest.into())),
        }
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
        remaining.0 -= self.advance_small(remaining.to_u64().unwrap_or(u64::MAX))?;
        if remaining == 0 {
            return Ok(());
        }
        // What earlier calls found out holds only if this one goes on where they stopped.
        let earlier = self.engines.cycle_finder.take().filter(|finder| finder.generation == self.generation);
        let is_worth_finding = remaining >= LONG_CALL && self.rule.area().is_some();
        let mut finder =
            is_worth_finding.then(|| earlier.unwrap_or_else(|| CycleFinder::new(&self.generation)));
        self.engines.begin_call(generation, &self.settings);
        let result = self.run(remaining, finder.as_deref_mut());
        if let Some(finder) = &mut finder {
            finder.generation.clone_from(&self.generation);
        }
        self.engines.cycle_finder = finder;
        result
    }

    /// Says that the calls to come will go on as far as `generation`.
    ///
    /// This is only a hint, and changes no result. A run in many short calls finds its best engine without it, but
    /// sooner with it.
    ///
    /// ```
    /// let mut acorn: sparselife::Universe = "bo$3bo$2o2b3o!".parse()?;
    /// acorn.plan_until(&6000.into());
    /// for _ in 0..60 {
    ///     acorn.advance(100)?;
    /// }
    /// assert_eq!(acorn.population(), 633);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn plan_until(&mut self, generation: &Count) {
        self.engines.planned_end = Some(generation.clone());
    }

    /// Advances a pattern that lies in one bitmap, for as many of `generations` as suit it, and returns those.
    #[inline]
    fn advance_small(&mut self, generations: u64) -> Result<u64> {
        if !self.engines.is_small() || generations == 0 {
            return Ok(0);
        }
        if self.settings.monitor.is_some() {
            self.report_small()?;
        }
        let (done, work) = self.engines.advance_small(generations, self.generation.0.bit(0));
        Meter::new(&mut self.work, &|_| Ok(())).charge(work);
        self.generation.0 += done;
        Ok(done)
    }

    /// Tells the monitor what a stint would: the reason for the engine, and now and then the progress.
    fn report_small(&mut self) -> Result<()> {
        let (reason, memory) = (self.engines.first_reason.take(), self.engines.memory());
        let report = |memory, reason| self.settings.report(&self.generation, memory, Engine::Tiled, reason);
        if reason.is_some() {
            report(memory, reason)?;
        }
        Meter::new(&mut self.work, &|memory| report(memory, None)).spend(0, memory)
    }

    fn run(&mut self, mut remaining: Count, mut finder: Option<&mut CycleFinder>) -> Result<()> {
        while remaining != 0 {
            let leaps = self.engine() == Engine::HashLife;
            let look = finder.as_ref().and_then(|finder| finder.next_look(&self.generation, leaps));
            let mut stint = Stint::default();
            let result = self.stint(
                look.as_ref().map_or(&remaining, |look| look.min(&remaining)),
                &remaining,
                &mut stint,
            );
            self.pass(&stint.generations, &mut remaining);
            result?;
            if let Some(reason) = &stint.reason {
                self.settings.report(&self.generation, self.engines.memory(), self.engine(), Some(reason))?;
            } else if let Some(period) = stint.period {
                self.pass(&Count(&remaining.0 - &remaining.0 % period), &mut remaining);
            } else if let Some(finder) = finder.as_mut().filter(|_| stint.generations != 0) {
                finder.observe(&self.sample(), &self.rule);
                self.skip_periods(finder, &mut remaining);
            }
        }
        Ok(())
    }

    fn pass(&mut self, generations: &Count, remaining: &mut Count) {
        self.generation.0 += &generations.0;
        remaining.0 -= &generations.0;
    }

    fn stint(&mut self, most: &Count, remaining: &Count, stint: &mut Stint) -> Result<()> {
        let (engine, idle_memory) = (self.engine(), self.engines.idle_memory());
        let poll = |memory| self.settings.report(&self.generation, memory + idle_memory, engine, None);
        let mut call = Call {
            rule: &self.rule,
            settings: &self.settings,
            meter: &mut Meter::new(&mut self.work, &poll),
            odd: self.generation.0.bit(0),
            remaining: remaining.to_f64(),
        };
        self.engines.stint(most, &mut call, stint)
    }

    fn sample(&self) -> Sample<'_> {
        Sample {
            cells: self.engines.cells(),
            grid: self.rule.grid(),
            generation: &self.generation,
            leaps: self.engine() == Engine::HashLife,
            work: self.work.total(),
            memory: (self.engines.memory(), self.settings.memory),
        }
    }

    /// Skips whole periods, if `finder` has found a cycle. Without the memory to move the cells, the search begins
    /// again and the run goes on step by step.
    fn skip_periods(&mut self, finder: &mut CycleFinder, remaining: &mut Count) {
        let Some(cycle) = &finder.found else { return };
        let skipped = cycle.skip(remaining, &self.sample()).and_then(|skip| {
            skip.cells.map_or(Ok(()), |cells| self.engines.replace(&cells, &self.rule, &self.settings))?;
            Ok(skip.generations)
        });
        match skipped {
            Ok(generations) => self.pass(&generations, remaining),
            Err(_) => *finder = *CycleFinder::new(&self.generation),
        }
    }
}
