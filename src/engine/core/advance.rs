//! Moving cells through time.
//!
//! A call is cut into *stints*, each done by one engine. Between them the chooser may move the cells to another engine,
//! and whole periods of a board that repeats are skipped.

use super::Core;
use crate::{
    base::{Budget, Cell, Count, Engine, Meter, Result},
    engine::{
        any::{AnyEngine, Stint},
        choice::{Chooser, is_out_of_room},
        cycle::Look,
        loader::Loader,
    },
    tree::Sink,
};

/// A shorter call could gain little from skipping a cycle or from another engine, and looking for those would slow it.
const LONG_CALL: u64 = 256;

impl Core {
    /// Advances by `remaining` generations. After an error the cells are right at the generation that was reached.
    #[inline]
    pub(crate) fn advance(&mut self, mut remaining: Count, budget: &Budget) -> Result<()> {
        if budget.monitor.is_some() && self.work() == 0 && remaining != 0 {
            self.announce_engine(budget)?;
        }
        // Tiles finish most short calls in one stint. A search makes millions of those, so that stint comes first.
        if let AnyEngine::Tiled(tiled) = &mut self.cells
            && let (Some(now), Some(most @ 1..LONG_CALL)) = (self.generation.to_u64(), remaining.to_u64())
            && self.planned_end.is_none()
            && self.chooser.as_ref().is_none_or(|chooser| chooser.idle_memory() == 0)
        {
            let (meter, mut done) =
                (&Meter::for_run(budget, &self.generation, Engine::Tiled, &mut self.work), 0);
            let outcome = tiled.advance(most, (&self.rule, now % 2 == 1), budget, meter, &mut done);
            self.generation.0 += done;
            self.cycle_finder = None;
            match outcome {
                Err(error) if !is_out_of_room(&error) => return Err(error),
                _ if done == most => return Ok(()),
                _ => remaining.0 -= done,
            }
        }
        self.run_stints(remaining, budget)
    }

    fn run_stints(&mut self, mut remaining: Count, budget: &Budget) -> Result<()> {
        self.begin_call(&remaining, budget)?;
        while remaining != 0 {
            let (engine, odd) = (self.engine(), self.is_odd());
            let next_look =
                self.cycle_finder.as_ref().and_then(|finder| finder.next_look(&self.generation, engine));
            let mut stint = Stint {
                rule: &self.rule,
                budget,
                meter: Meter::for_run(budget, &self.generation, engine, &mut self.work),
                odd,
                remaining: &remaining,
                most: next_look.filter(|wait| *wait < remaining),
                step_limit: None,
                done: Count::default(),
            };
            if let Some(chooser) = &mut self.chooser {
                chooser.prepare(&mut self.cells, &mut stint)?;
            }
            let mut outcome = self.cells.advance(&mut stint);
            if let Some(chooser) = &mut self.chooser {
                outcome = chooser.review(&mut self.cells, &mut stint, outcome);
            }
            let done = stint.done;
            self.generation.0 += &done.0;
            remaining.0 -= &done.0;
            outcome?;
            if done != 0 {
                self.skip_periods(&mut remaining, budget);
            }
        }
        Ok(())
    }

    fn begin_call(&mut self, generations: &Count, budget: &Budget) -> Result<()> {
        let end = (&self.generation + generations).within_limit()?;
        let finder = self.cycle_finder.take();
        self.cycle_finder =
            (*generations >= LONG_CALL && self.rule.area().is_some()).then(|| finder.unwrap_or_default());
        let chooser = self.chooser.take();
        self.chooser =
            (budget.engine == Engine::Auto).then(|| chooser.unwrap_or_else(|| Chooser::new(budget)));
        let later = self.planned_end.as_ref().and_then(|planned| planned.checked_sub(&end));
        if let Some(chooser) = &mut self.chooser {
            chooser.begin_call(&mut self.cells, generations.to_f64(), later.map(|later| later.to_f64()));
        }
        Ok(())
    }

    /// Tells the monitor why the cells start where they do.
    #[cold]
    fn announce_engine(&mut self, budget: &Budget) -> Result<()> {
        let (engine, memory) = (self.engine(), self.memory());
        let reason = match engine {
            _ if budget.engine != Engine::Auto => "it was asked for",
            Engine::HashLife => "the pattern came as a tree, or is too large for tiles",
            Engine::Sparse => "the cells are too far apart for tiles",
            _ => "tiles are fastest until a pattern proves regular",
        };
        let mut meter = Meter::for_run(budget, &self.generation, engine, &mut self.work);
        // With some work on record, the next call does not announce the engine again.
        meter.charge(1);
        meter.announce(engine, reason, memory)
    }

    /// Skips as many whole periods of the `remaining` generations as there are, if the board is known to repeat.
    fn skip_periods(&mut self, remaining: &mut Count, budget: &Budget) {
        let skipped = if let AnyEngine::Tiled(tiled) = &self.cells
            && let Some(period) = tiled.period()
        {
            Count(&remaining.0 - &remaining.0 % period)
        } else {
            // Without the memory to move the cells, the search begins again and the run goes on step by step.
            self.skip_cycles(remaining, budget).unwrap_or_else(|_| {
                self.cycle_finder = Some(Box::default());
                Count::default()
            })
        };
        self.generation.0 += &skipped.0;
        remaining.0 -= &skipped.0;
    }

    /// Shows the board to the cycle finder, and takes the cells through the whole cycles that fit in `remaining`.
    fn skip_cycles(&mut self, remaining: &Count, budget: &Budget) -> Result<Count> {
        let (memory, engine) = (self.memory(), self.engine());
        let Some(finder) = &mut self.cycle_finder else { return Ok(Count::default()) };
        let board = Look {
            cells: self.cells.cells(),
            grid: self.rule.grid(),
            generation: &self.generation,
            leaps: engine == Engine::HashLife,
            work: self.work.total(),
            room: budget.memory.with_headroom().less(memory),
        };
        let Some(cycle) = finder.observe(&board, &self.rule) else { return Ok(Count::default()) };
        let (skip, room) = (cycle.skip(remaining, &board)?, board.room);
        if let Some(cells) = skip.cells {
            let mut loader = Loader::new(engine, &self.rule, budget);
            for &cell in &cells {
                loader.row(cell, &[1])?;
                room.check(cells.len() * size_of::<Cell>() + loader.memory())?;
            }
            self.cells = loader.finish()?;
        }
        Ok(skip.generations)
    }
}
