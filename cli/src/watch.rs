//! The monitor of every universe that the command runs: signals, time limits, the progress bar and `--verbose`.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    thread,
    time::{Duration, Instant},
};

use sparselife::{Builder, Count, Progress};

use super::{
    bar,
    report::{self, Status},
    signals,
    units::{rounded, rounded_bytes},
};

/// A run shorter than this shows no bar. The bar is then redrawn as often.
pub const REDRAW: Duration = Duration::from_millis(200);
/// How long past the time limit a run waits for its first generation. A stop is promised within a second.
const OVERTIME: Duration = Duration::from_millis(800);
/// How long past a stop [`Watch::or_exit`] waits. It is more than `OVERTIME`, so that an orderly stop comes first.
const LAST_CALL: Duration = Duration::from_millis(900);

/// What a [`Watch`] does besides stopping at a signal.
#[derive(Default)]
pub struct Options {
    /// Counted from [`Watch::new`], so that it covers reading.
    pub time_limit: Option<Duration>,
    pub first_generation: FirstGeneration,
    /// Says which engine was chosen and why.
    pub verbose: bool,
    /// Shows no bar, even on a terminal.
    pub quiet: bool,
}

/// What the time limit does to a run that has not yet advanced.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FirstGeneration {
    /// The run stops at the limit.
    #[default]
    NotAwaited,
    /// The run gets less than a second more to reach its first generation.
    AwaitedBriefly,
    /// Reading gets less than a second more. Once the pattern is read, the first generation may take any time.
    AwaitedOnceRead,
    /// Both reading and the first generation may take any time. If reading uses up the limit, the clock starts again.
    Awaited,
}

/// Watches the universes that it is [attached](Self::attach) to. Dropping it clears the bar.
pub struct Watch(Arc<Mutex<State>>);

struct State {
    options: Options,
    started: Instant,
    /// The first and the last generation of the run, once it has begun.
    span: Option<(Count, Count)>,
    has_advanced: bool,
    /// The end of the present [`Watch::slice`], and what else may end it.
    slice: Option<(Instant, fn() -> bool)>,
    memory: usize,
    next_draw: Instant,
    /// When the bar last showed a new generation, and which.
    moved: (Instant, Count),
    /// Generations a second, as last measured.
    rate: f64,
}

impl Watch {
    /// Starts the clock.
    pub fn new(mut options: Options) -> Self {
        options.quiet |= !bar::is_possible();
        let now = Instant::now();
        Self(Arc::new(Mutex::new(State {
            options,
            started: now,
            span: None,
            has_advanced: false,
            slice: None,
            memory: 0,
            next_draw: now + REDRAW,
            moved: (now, Count::default()),
            rate: 0.0,
        })))
    }

    /// Makes this the monitor of the universe that `builder` makes.
    pub fn attach(&self, builder: Builder) -> Builder {
        let state = Arc::clone(&self.0);
        builder.monitor(move |progress| lock(&state).monitor(progress))
    }

    /// Starts the bar. From here a signal stops the universe, and no longer the process.
    pub fn start(&self, from: &Count, to: &Count) {
        signals::defer();
        let (mut state, now) = (lock(&self.0), Instant::now());
        let is_late = state.options.time_limit.is_some_and(|limit| now - state.started >= limit);
        if is_late && state.options.first_generation == FirstGeneration::Awaited {
            state.started = now;
        }
        state.moved = (now, from.clone());
        state.span = Some((from.clone(), to.clone()));
    }

    /// Does the monitor's job in a loop that may spend its time outside the universe.
    pub fn check(&self, generation: &Count) -> anyhow::Result<()> {
        let mut state = lock(&self.0);
        state.observe(generation);
        state.stop().map_or(Ok(()), Err)
    }

    /// Gives the reason and the exit status to an error that this watch caused. Others pass unchanged.
    pub fn explain(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        let error = error.into();
        lock(&self.0).stop().filter(|_| report::is_cancelled(&error)).unwrap_or(error)
    }

    /// Does `work` that has nothing to save, and ends the process if a signal or the time limit cannot stop it.
    ///
    /// This covers what never calls the monitor, such as a wait for input or a count of the cells. `doing` names
    /// the work in the message, as in `counting the cells`, and the lines of `advice` follow it.
    pub fn or_exit<T>(&self, doing: &str, advice: &[String], work: impl FnOnce() -> T) -> T {
        let last_call = lock(&self.0).last_call();
        let Some((wait, reason)) = last_call else { return signals::at_once(work) };
        thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            // Where no thread can be started, the monitor is the only stop.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                if finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
                    let status = report::error(&reason.context(format!("stopped while {doing}")));
                    advice.iter().for_each(report::note);
                    signals::exit(status);
                }
            });
            signals::at_once(work)
        })
    }

    /// Does `work`, and stops any universe that is still advancing in it at `deadline`, or once `is_wanted`.
    ///
    /// A stopped universe keeps its progress, so the viewer can compute and answer keys by turns in one thread.
    pub fn slice<T>(&self, deadline: Instant, is_wanted: fn() -> bool, work: impl FnOnce() -> T) -> T {
        let outer = lock(&self.0).slice.replace((deadline, is_wanted));
        let outcome = work();
        lock(&self.0).slice = outer;
        outcome
    }

    /// Clears the bar for good.
    pub fn finish(&self) {
        if !std::mem::replace(&mut lock(&self.0).options.quiet, true) {
            bar::clear();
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

fn interruption() -> Option<anyhow::Error> {
    signals::interrupted().then(|| Status::Interrupted.because("interrupted"))
}

fn time_is_up(limit: Duration) -> anyhow::Error {
    Status::Limit.because(format!("the time limit of {limit:?} is up"))
}

impl State {
    fn monitor(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        let generation = progress.generation();
        if let Some(reason) = progress.reason().filter(|_| self.options.verbose) {
            report::note(format_args!("generation {generation}: {}: {reason}", progress.engine()));
        }
        self.memory = progress.memory();
        self.observe(&generation);
        let slice_is_over = self.slice.is_some_and(|(end, is_wanted)| Instant::now() >= end || is_wanted());
        if slice_is_over || self.stop().is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// How long past the time limit the work may go on for now, or `None` if it may take as long as it needs.
    fn overtime(&self) -> Option<Duration> {
        match self.options.first_generation {
            _ if self.has_advanced => Some(Duration::ZERO),
            FirstGeneration::NotAwaited => Some(Duration::ZERO),
            FirstGeneration::AwaitedBriefly => Some(OVERTIME),
            FirstGeneration::AwaitedOnceRead if self.span.is_none() => Some(OVERTIME),
            FirstGeneration::AwaitedOnceRead | FirstGeneration::Awaited => None,
        }
    }

    /// Why the run must stop, if it must.
    fn stop(&self) -> Option<anyhow::Error> {
        interruption().or_else(|| {
            let limit = self.options.time_limit?;
            (self.started.elapsed() >= limit.saturating_add(self.overtime()?)).then(|| time_is_up(limit))
        })
    }

    /// How long from now [`Watch::or_exit`] waits, and its reason for giving up, unless it waits for ever.
    fn last_call(&self) -> Option<(Duration, anyhow::Error)> {
        if let Some(reason) = interruption() {
            return Some((LAST_CALL, reason));
        }
        let limit = self.options.time_limit.filter(|_| self.span.is_some() || self.overtime().is_some())?;
        // Work that begins late, as a count does after a long save, still gets a fair chance.
        let wait = limit.saturating_add(LAST_CALL).saturating_sub(self.started.elapsed()).max(LAST_CALL / 2);
        Some((wait, time_is_up(limit)))
    }

    /// Notes that `generation` has been reached, and draws the bar if that is due.
    fn observe(&mut self, generation: &Count) {
        self.has_advanced |= self.span.as_ref().is_some_and(|(from, _)| generation > from);
        let now = Instant::now();
        if self.options.quiet || now < self.next_draw {
            return;
        }
        self.next_draw = now + REDRAW;
        let cost = format!("{}, {}s", rounded_bytes(self.memory), (now - self.started).as_secs());
        let Some((from, to)) = &self.span else { return bar::show(None, &format!("reading, {cost}")) };
        let since =
            |earlier: &Count, later: &Count| later.checked_sub(earlier).map_or(0.0, |gap| gap.to_f64());
        // One step of HashLife may outlast many redraws, and the rate is then that of the last whole step.
        if *generation > self.moved.1 {
            self.rate = since(&self.moved.1, generation) / (now - self.moved.0).as_secs_f64();
            self.moved = (now, generation.clone());
        }
        let text = format!("generation {}, {}/s, {cost}", rounded(generation.to_f64()), rounded(self.rate));
        bar::show(Some(since(from, generation) / since(from, to)), &text);
    }
}
