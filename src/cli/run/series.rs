//! `run --every`: a row for every so many generations, and the plot of them.

use std::{
    io::Write,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use sparselife::{Count, Universe};

use super::{Args, summary};
use crate::cli::{
    file::{File, cannot_write},
    output,
    plot::Plot,
    report,
    watch::Watch,
};

/// Rows are gathered for this long, so that fast ones share a write and slow ones appear as they come.
const GATHER: Duration = Duration::from_millis(20);

pub struct Series {
    every: Count,
    json: bool,
    rows: Vec<u8>,
    plot: Option<(Plot, File)>,
    /// Whether a file waits for the end of the run, which must then go on even if nobody reads the rows.
    saves: bool,
}

impl Series {
    pub fn open(every: &Count, args: &Args) -> Result<Self> {
        let plot = args.plot.as_deref().map(File::create).transpose()?.map(|file| (Plot::default(), file));
        let rows = if args.json { Vec::new() } else { b"generation,population\n".into() };
        let saves = plot.is_some() || args.output.is_given();
        Ok(Self { every: every.clone(), json: args.json, rows, plot, saves })
    }

    /// Advances to `goal`, with a row for the first generation, for each interval and for the last.
    pub fn run(&mut self, universe: &mut Universe, goal: &Count, watch: &Watch) -> Result<()> {
        let outcome = self.gather(universe, goal, watch);
        outcome.and(self.flush())
    }

    fn gather(&mut self, universe: &mut Universe, goal: &Count, watch: &Watch) -> Result<()> {
        let mut generation = universe.generation();
        let mut due = Instant::now();
        loop {
            let population = universe.population();
            match self.json {
                true => self.rows.extend(summary::json(universe).bytes()),
                false => writeln!(self.rows, "{generation},{population}")?,
            }
            if let Some((plot, _)) = &mut self.plot {
                plot.push(&generation, &population);
            }
            if generation == *goal {
                return Ok(());
            }
            if Instant::now() >= due {
                self.flush()?;
                watch.check(&generation)?;
                due = Instant::now() + GATHER;
            }
            generation = &generation + &self.every;
            if generation > *goal {
                generation.clone_from(goal);
            }
            universe.advance_to(&generation).map_err(|error| watch.explain(error))?;
        }
    }

    fn flush(&mut self) -> Result<()> {
        let printed = output::print(&self.rows);
        self.rows.clear();
        printed
            .or_else(|error| if self.saves && report::is_closed_pipe(&error) { Ok(()) } else { Err(error) })
    }

    /// Saves the plot of the rows so far, if one was asked for.
    pub fn finish(self, pattern: &str) -> Result<()> {
        let Some((plot, mut file)) = self.plot else { return Ok(()) };
        let title = Path::new(pattern).file_name().map_or(pattern.into(), |name| name.to_string_lossy());
        plot.write_svg(&title, &mut file).with_context(|| cannot_write(file.path()))?;
        file.commit()
    }
}
