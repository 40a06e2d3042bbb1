//! Moving a universe through time.

use super::{Progress, Universe};
use crate::{
    budget::Meter,
    count::Count,
    error::{Error, Result},
};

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
    /// out, or a pinned engine other than HashLife reaches the end of `i64`. The universe is then correct at
    /// the generation that it reports.
    pub fn advance_to(&mut self, generation: &Count) -> Result<()> {
        if *generation < self.generation {
            let now = &self.generation;
            return Err(Error::invalid(format!(
                "generation {generation} is past: the pattern is already at {now}"
            )));
        }
        while self.generation < *generation {
            let engine = self.engine();
            let mut poll = |memory| match &self.settings.monitor {
                Some(monitor) => {
                    monitor.ask(&Progress { generation: &self.generation, memory, engine, reason: None })
                }
                None => Ok(()),
            };
            self.board.step(&mut Meter::new(&mut self.work, &mut poll))?;
            self.generation.0 += 1u8;
        }
        Ok(())
    }
}
