//! The flags of `convert` that move and turn a pattern.

use sparselife::Universe;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {}

impl Options {
    /// `universe` with the flags applied.
    pub fn apply(&self, universe: Universe) -> anyhow::Result<Universe> {
        Ok(universe)
    }
}
