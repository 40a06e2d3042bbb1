//! Changing what the engine may use, with the cells left where they are.

use super::{AnyEngine, Engines};
use crate::universe::Settings;

impl Engines {
    /// Whether the cells can stay where they are under `settings`.
    pub(in crate::universe) fn suit(&self, settings: &Settings) -> bool {
        self.memory() <= settings.memory.0 && (!self.is_small() || settings.allows_small())
    }

    /// Takes on the memory limit and the threads of `settings`, which the cells must [suit](Self::suit).
    pub(in crate::universe) fn set_limits(&mut self, settings: &Settings) {
        match &mut self.current {
            AnyEngine::Small(_) => {}
            AnyEngine::Sparse(sparse) => sparse.set_limit(settings.memory),
            AnyEngine::Tiled(tiles) => tiles.set_limits(settings.memory, settings.threads),
            AnyEngine::HashLife(hashlife) => hashlife.set_limits(settings.memory, settings.threads),
        }
        self.automatic.iter_mut().for_each(|automatic| automatic.forget_futures());
    }

    /// Gives back the memory that only makes later steps faster.
    pub(in crate::universe) fn shrink(&mut self) {
        match &mut self.current {
            AnyEngine::Small(_) | AnyEngine::Sparse(_) => {}
            AnyEngine::Tiled(tiles) => _ = tiles.shrink(),
            AnyEngine::HashLife(hashlife) => hashlife.shed_memos(),
        }
        // A cycle is recognised by the ids of squares, and those have changed.
        self.cycle_finder = None;
        self.automatic.iter_mut().for_each(|automatic| automatic.forget_futures());
    }
}
