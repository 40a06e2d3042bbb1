//! `run --every`: a row or a drawing for every so many generations, and the plot of them.

use std::{
    io::Write,
    iter,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use sparselife::{Count, Rect, Universe};

use super::{Args, drawing, summary};
use crate::{
    file::{File, cannot_write},
    output,
    plot::Plot,
    report,
    watch::Watch,
};

/// Rows are gathered for this long, so that fast ones share a write and slow ones appear as they come.
const GATHER: Duration = Duration::from_millis(20);

/// What is printed for a generation.
enum Form {
    Csv,
    Json,
    /// The window is chosen when the run starts, unless a flag has named it.
    Drawing {
        window: Option<Rect>,
        has_warned: bool,
    },
}

pub struct Series {
    every: Count,
    form: Form,
    rows: Vec<u8>,
    plot: Option<(Plot, File)>,
    /// Whether a file waits for the end of the run, which must then go on even if nobody reads the rows.
    saves: bool,
}

impl Series {
    pub fn open(every: &Count, args: &Args) -> Result<Self> {
        let plot = args.plot.as_deref().map(File::create).transpose()?.map(|file| (Plot::default(), file));
        let (form, heading) = match (args.show, args.json) {
            (true, _) => (Form::Drawing { window: args.window, has_warned: args.window.is_some() }, ""),
            (_, true) => (Form::Json, ""),
            _ => (Form::Csv, "generation,population\n"),
        };
        let saves = plot.is_some() || args.output.is_given();
        Ok(Self { every: every.clone(), form, rows: heading.into(), plot, saves })
    }

    /// The window of the drawings, once it is known.
    pub fn window(&self) -> Option<Rect> {
        if let Form::Drawing { window, .. } = self.form { window } else { None }
    }

    /// Advances to `goal`, with a row for the first generation, for each interval and for the last.
    pub fn run(&mut self, universe: &mut Universe, goal: &Count, watch: &Watch) -> Result<()> {
        universe.plan_until(goal);
        let outcome = self.gather(universe, goal, watch);
        outcome.and(self.flush())
    }

    fn gather(&mut self, universe: &mut Universe, goal: &Count, watch: &Watch) -> Result<()> {
        let generations = generations(universe.generation(), self.every.clone(), goal);
        if let Form::Drawing { window: window @ None, .. } = &mut self.form {
            *window = Some(drawing::steady_window(universe, generations.clone(), watch)?);
        }
        let mut due = Instant::now();
        for generation in generations {
            universe.advance_to(&generation).map_err(|error| watch.explain(error))?;
            self.record(universe, &generation)?;
            if generation != *goal && Instant::now() >= due {
                self.flush()?;
                watch.check(&generation)?;
                due = Instant::now() + GATHER;
            }
        }
        Ok(())
    }

    fn record(&mut self, universe: &Universe, generation: &Count) -> Result<()> {
        let population = universe.population();
        match &mut self.form {
            Form::Csv => writeln!(self.rows, "{generation},{population}")?,
            Form::Json => self.rows.extend(summary::json(universe).bytes()),
            Form::Drawing { window, has_warned } => {
                let window = window.expect("the window is chosen before the first drawing");
                let cells = drawing::draw(universe, window);
                if !*has_warned && population > cells.matches('O').count() as u64 {
                    *has_warned = true;
                    report::warning(format_args!(
                        "at generation {generation} the pattern leaves the window; --window sets another"
                    ));
                }
                writeln!(self.rows, "generation {generation}, population {population}\n{cells}")?;
            }
        }
        if let Some((plot, _)) = &mut self.plot {
            plot.push(generation, &population);
        }
        Ok(())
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

/// `first`, each `interval` after it, and `last`.
fn generations(first: Count, interval: Count, last: &Count) -> impl Iterator<Item = Count> + Clone {
    iter::successors(Some(first), move |before| {
        (before < last)
            .then(|| Some(before + &interval).filter(|next| next < last).unwrap_or_else(|| last.clone()))
    })
}
