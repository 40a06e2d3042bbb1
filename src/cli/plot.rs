//! The plot of population against generation that `run --plot` saves.

use std::io::Write;

use sparselife::Count;

#[derive(Default)]
pub struct Plot {}

impl Plot {
    /// Adds a point. Generations come in rising order.
    pub fn push(&mut self, _generation: &Count, _population: &Count) {}

    pub fn write_svg(&self, _title: &str, _out: &mut dyn Write) -> anyhow::Result<()> {
        anyhow::bail!("`--plot` is not built yet")
    }
}
