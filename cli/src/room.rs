//! Dividing `--memory` among the universes that a command holds at once.
//!
//! The result of an operation has the memory limit of the universe that it was made from. So that limit is lowered to
//! what the patterns in hand leave free.

use anyhow::Result;
use sparselife::Universe;

use super::{report, units::rounded_bytes};

/// The bytes of `--memory` and of the process's headroom that no pattern holds.
#[derive(Clone, Copy)]
pub struct Room {
    limit: usize,
    taken: usize,
}

impl Room {
    pub fn new(limit: usize) -> Self {
        Self { limit, taken: 0 }
    }

    /// What is left beside `universe`.
    pub fn beside(self, universe: &Universe) -> Self {
        Self { taken: self.taken + universe.memory(), ..self }
    }

    pub fn bytes(self) -> usize {
        self.limit.saturating_sub(self.taken.saturating_sub(self.limit / 8))
    }

    /// Makes a pattern from `universe` by `operation`, in the room beside it.
    pub fn derive(
        self,
        mut universe: Universe,
        operation: impl FnOnce(&Universe) -> sparselife::Result<Universe>,
    ) -> Result<Universe> {
        let room = self.beside(&universe);
        let made = universe.set_memory_limit(room.bytes()).and_then(|()| operation(&universe));
        let mut made = made.map_err(|error| room.explain(error.into()))?;
        drop(universe);
        made.set_memory_limit(self.bytes())?;
        Ok(made)
    }

    /// Says why the limit that `error` names is less than `--memory`.
    pub fn explain(self, error: anyhow::Error) -> anyhow::Error {
        if !report::is_out_of_memory(&error) || self.bytes() == self.limit {
            return error;
        }
        let (taken, limit) = (rounded_bytes(self.taken), rounded_bytes(self.limit));
        error.context(format!("the patterns in hand take {taken} of the {limit} that --memory allows"))
    }
}
