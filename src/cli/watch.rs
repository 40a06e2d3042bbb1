//! The monitor of a long run: the progress bar, `--verbose`, signals and the time limit.

use std::{
    io::{self, IsTerminal},
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use sparselife::{Builder, Count, ErrorKind, Progress};

use super::{
    report::{self, Status},
    signals,
    units::rounded,
};

/// A run shorter than this shows no bar and catches no signals. The bar is then redrawn as often.
const MOMENT: Duration = Duration::from_millis(200);

/// The positions of the bar.
const STEPS: u64 = 1000;

/// What a [`Watch`] does besides stopping at a signal.
#[derive(Default)]
pub struct Options {
    /// Counted from [`Watch::start`].
    pub time_limit: Option<Duration>,
    /// Says which engine was chosen and why.
    pub verbose: bool,
    /// Shows no bar, even on a terminal.
    pub quiet: bool,
}

/// Watches the universes that it is [attached](Self::attach) to. Dropping it clears the bar.
pub struct Watch(Arc<Mutex<State>>);

struct State {
    options: Options,
    started: Instant,
    /// The first and the last generation of the run.
    span: Option<(Count, Count)>,
    /// When to draw the bar next.
    due: Instant,
    /// When the bar last showed a new generation, and which.
    moved: (Instant, Count),
    /// Generations a second, as last measured.
    rate: f64,
    memory: usize,
    bar: Option<ProgressBar>,
}

impl Watch {
    pub fn new(mut options: Options) -> Self {
        options.quiet |= !io::stderr().is_terminal();
        let now = Instant::now();
        Self(Arc::new(Mutex::new(State {
            options,
            started: now,
            span: None,
            due: now,
            moved: (now, Count::default()),
            rate: 0.0,
            memory: 0,
            bar: None,
        })))
    }

    /// Makes this the monitor of the universe that `builder` makes.
    pub fn attach(&self, builder: Builder) -> Builder {
        let state = Arc::clone(&self.0);
        builder.monitor(move |progress| lock(&state).monitor(progress))
    }

    /// Starts the clock and the bar. From here a signal stops the universe, and no longer the process.
    pub fn start(&self, from: &Count, to: &Count) {
        signals::defer();
        let mut state = lock(&self.0);
        state.started = Instant::now();
        state.due = state.started + MOMENT;
        state.moved = (state.started, from.clone());
        state.span = Some((from.clone(), to.clone()));
    }

    /// Does the monitor's job in a loop that may spend its time outside the universe.
    pub fn check(&self, generation: &Count) -> anyhow::Result<()> {
        let mut state = lock(&self.0);
        state.show(generation);
        state.stop().map_or(Ok(()), Err)
    }

    /// Gives the reason and the exit status to an error that this watch caused. Others pass unchanged.
    pub fn explain(&self, error: sparselife::Error) -> anyhow::Error {
        lock(&self.0).stop().filter(|_| error.kind() == ErrorKind::Cancelled).unwrap_or_else(|| error.into())
    }

    /// Clears the bar, so that messages can follow.
    pub fn finish(&self) {
        let mut state = lock(&self.0);
        state.options.quiet = true;
        if let Some(bar) = state.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.finish();
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn monitor(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        let generation = progress.generation();
        if let Some(reason) = progress.reason().filter(|_| self.options.verbose) {
            let say =
                || report::note(format_args!("generation {generation}: {}: {reason}", progress.engine()));
            self.bar.as_ref().map_or_else(say, |bar| bar.suspend(say));
        }
        self.memory = progress.memory();
        self.show(&generation);
        if self.stop().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Why the run must stop, if it must.
    fn stop(&self) -> Option<anyhow::Error> {
        if signals::interrupted() {
            return Some(Status::Interrupted.because("interrupted"));
        }
        let limit = self.options.time_limit.filter(|_| self.span.is_some())?;
        (self.started.elapsed() >= limit)
            .then(|| Status::Limit.because(format!("the time limit of {limit:?} is up")))
    }

    fn show(&mut self, generation: &Count) {
        let now = Instant::now();
        let Some((from, to)) = self.span.as_ref().filter(|_| now >= self.due) else { return };
        self.due = now + MOMENT;
        signals::catch();
        if self.options.quiet {
            return;
        }
        let since =
            |earlier: &Count, later: &Count| later.checked_sub(earlier).map_or(0.0, |gap| gap.to_f64());
        // One step of HashLife may last many moments, and the rate is then that of the last whole step.
        if *generation > self.moved.1 {
            self.rate = since(&self.moved.1, generation) / (now - self.moved.0).as_secs_f64();
            self.moved = (now, generation.clone());
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{bar:16}] {percent:>2}% {wide_msg}");
            ProgressBar::new(STEPS).with_style(style.expect("the template is valid").progress_chars("=> "))
        });
        bar.set_position((since(from, generation) / since(from, to) * STEPS as f64) as u64);
        bar.set_message(format!(
            "generation {}, {}/s, {}, {}s",
            rounded(generation.to_f64()),
            rounded(self.rate),
            HumanBytes(self.memory as u64),
            (now - self.started).as_secs(),
        ));
    }
}
