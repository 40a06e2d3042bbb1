//! Which engine holds the cells. No other module names them all.
//!
//! "Can it run there" is answered by trying: a move that fails leaves the cells where they were. "Should it"
//! is the [`Pilot`]'s question.

mod held;
mod name;
mod pilot;
#[cfg(test)]
mod tests;

pub use name::Engine;

use held::{Held, Loader};
use pilot::Pilot;

use super::Settings;
use crate::{
    budget::{Meter, Work},
    cell_set::CellSet,
    count::Count,
    engine::{Cells, Sparse},
    error::{ErrorKind, Result},
    geometry::Cell,
    kernel::Kernel,
    rule::Rule,
    transfer::Sink,
};

/// The work of a stint on tiles, after which the choice of engine is looked at again.
const STINT: u64 = 250_000;

/// What a stint has done. It is right after an error too.
#[derive(Default)]
pub(super) struct Stint {
    pub(super) generations: Count,
    /// A period of the whole board, if the engine has noticed one.
    pub(super) period: Option<u64>,
    /// Why the engine was chosen, if it just was.
    pub(super) reason: Option<String>,
}

#[derive(Clone)]
pub(super) struct Board {
    held: Held,
    pilot: Pilot,
    /// Why the cells are where they were loaded, until the monitor has been told.
    first_reason: Option<&'static str>,
}

impl Board {
    pub(super) fn from_set(cells: CellSet, settings: &Settings) -> Self {
        let held = Held::Sparse(Sparse::new(cells, &Rule::LIFE, settings.memory));
        Self { held, pilot: Pilot::default(), first_reason: None }
    }

    /// A board with the cells that `fill` supplies, and whatever else `fill` returns.
    pub(super) fn load<T>(
        rule: &Rule,
        settings: &Settings,
        fill: impl FnOnce(&mut dyn Sink) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut loader = Loader::new(settings.engine, rule, settings);
        let extra = fill(&mut loader)?;
        let held = loader.finish(rule)?;
        let reason = match held {
            _ if settings.engine != Engine::Auto => "it was asked for",
            Held::HashLife(_) => "the pattern came as a tree, or is too large for tiles",
            _ => "tiles are fastest until a pattern proves regular",
        };
        Ok((Self { pilot: first_pilot(&held, rule), held, first_reason: Some(reason) }, extra))
    }

    /// Changes the rule. The cells must lie on its grid. On an error nothing has changed.
    pub(super) fn set_rule(&mut self, rule: &Rule, settings: &Settings) -> Result<()> {
        match &mut self.held {
            Held::Sparse(sparse) => sparse.set_rule(rule),
            Held::HashLife(hashlife) => hashlife.set_rule(rule),
            Held::Tiled(tiles) => {
                if !tiles.try_set_rule(rule) {
                    let (mut work, mut go_on) = (Work::default(), |_| Ok(()));
                    self.held.move_to(
                        Engine::Tiled,
                        rule,
                        settings,
                        &mut Meter::new(&mut work, &mut go_on),
                    )?;
                }
            }
        }
        self.pilot = first_pilot(&self.held, rule);
        Ok(())
    }

    pub(super) fn cells(&self) -> &dyn Cells {
        self.held.cells()
    }

    pub(super) fn engine(&self) -> Engine {
        self.held.engine()
    }

    pub(super) fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        self.held.cells_mut().set(cell, alive)
    }

    /// Tells the engine whether the cells are at an `odd` generation. A new engine must be told before it steps.
    pub(super) fn set_parity(&mut self, odd: bool) {
        self.held.cells_mut().set_parity(odd);
    }

    /// Advances by at most `most` generations, or changes the engine.
    pub(super) fn stint(&mut self, most: &Count, run: &mut Run<'_, '_>, stint: &mut Stint) -> Result<()> {
        if let Some(reason) = self.first_reason.take() {
            stint.reason = Some(reason.into());
            return Ok(());
        }
        if run.settings.engine != Engine::Auto {
            return self.advance(most, false, run.meter, stint).map(|_| ());
        }
        if let Some((engine, reason)) = self.better_engine(run)
            && self.try_move(engine, run)?
        {
            stint.reason = Some(reason);
            return Ok(());
        }
        match self.advance(most, true, run.meter, stint) {
            Ok(Verdict::GoOn) => Ok(()),
            Ok(Verdict::Overdue) if self.pilot.has_grown_to(self.occupied_leaves(), run.remaining) => Ok(()),
            Ok(Verdict::Overdue | Verdict::Chaos) => self.end_trial(run, stint),
            // Another engine may hold what this one cannot, but they must not pass it round for ever.
            Err(error) if is_capacity(error.kind()) && stint.generations == 0 => {
                run.failed.add(self.engine());
                for engine in [Engine::HashLife, Engine::Tiled] {
                    if !run.failed.has(engine) && self.try_move(engine, run)? {
                        self.pilot.stay();
                        stint.reason = Some(format!("the last engine could not go on: {error}"));
                        return Ok(());
                    }
                }
                Err(error)
            }
            Err(error) if is_capacity(error.kind()) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// HashLife is held to its allowance only if it is `watched`.
    fn advance(
        &mut self,
        most: &Count,
        watched: bool,
        meter: &mut Meter<'_>,
        stint: &mut Stint,
    ) -> Result<Verdict> {
        let start = meter.spent();
        match &mut self.held {
            Held::Sparse(sparse) => {
                sparse.step(meter)?;
                stint.generations = 1.into();
            }
            Held::Tiled(tiles) => {
                let mut done = 0;
                let result = tiles.advance(most.to_u64().unwrap_or(1 << 63), start + STINT, meter, &mut done);
                (stint.generations, stint.period) = (done.into(), tiles.period());
                result?;
                self.pilot.record_tiles(done, meter.spent() - start);
            }
            Held::HashLife(hashlife) => {
                let generations = |exponent: u32| 2f64.powi(exponent.min(512) as i32);
                let allowance =
                    |exponent| if watched { self.pilot.allowance(generations(exponent)) } else { u64::MAX };
                let exponent =
                    hashlife.step(most.0.trailing_zeros().unwrap_or(0) as u32, allowance, meter)?;
                self.pilot.record_hashlife(exponent.map_or(0.0, generations), meter.spent() - start);
                let Some(exponent) = exponent else { return Ok(Verdict::Overdue) };
                stint.generations.0.set_bit(exponent.into(), true);
                if self.pilot.sees_chaos(hashlife.novelty()) {
                    return Ok(Verdict::Chaos);
                }
            }
        }
        Ok(Verdict::GoOn)
    }

    fn better_engine(&mut self, run: &Run<'_, '_>) -> Option<(Engine, String)> {
        match &self.held {
            // Making tiles costs about as much as three generations of the set.
            Held::Sparse(sparse) if !run.failed.has(Engine::Tiled) => {
                let work = run.meter.spent() as f64 + run.remaining * sparse.step_work() as f64;
                let worthwhile = work > 3.0 * sparse.step_work() as f64 + 3000.0;
                worthwhile.then(|| (Engine::Tiled, "the run is long enough to pay for making tiles".into()))
            }
            Held::Tiled(tiles) if self.pilot.begins_trial(tiles.tiles(), run.remaining) => {
                Some((Engine::HashLife, "the rest of the run is long enough to look for repetition".into()))
            }
            _ => None,
        }
    }

    fn end_trial(&mut self, run: &mut Run<'_, '_>, stint: &mut Stint) -> Result<()> {
        self.pilot.end_trial();
        if !run.failed.has(Engine::Tiled) && self.try_move(Engine::Tiled, run)? {
            stint.reason = Some("HashLife found too little repetition to be faster".into());
        } else {
            self.pilot.stay();
        }
        Ok(())
    }

    /// Returns `false` if `engine` cannot hold the cells.
    fn try_move(&mut self, engine: Engine, run: &mut Run<'_, '_>) -> Result<bool> {
        match self.held.move_to(engine, run.rule, run.settings, run.meter) {
            Ok(()) => {
                self.pilot.arrive(self.occupied_leaves());
                Ok(true)
            }
            Err(error) if is_capacity(error.kind()) => {
                run.failed.add(engine);
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn occupied_leaves(&self) -> f64 {
        self.cells().source().as_tree().map_or(0.0, |tree| tree.occupied_leaves().to_f64().min(1e100))
    }
}

/// What a stint runs with.
pub(super) struct Run<'a, 'm> {
    pub(super) rule: &'a Rule,
    pub(super) settings: &'a Settings,
    pub(super) meter: &'a mut Meter<'m>,
    /// The generations until the end of this call of `advance`.
    pub(super) remaining: f64,
    pub(super) failed: &'a mut Failures,
}

/// The engines that have run out of room during one call of `advance`.
#[derive(Default)]
pub(super) struct Failures(Vec<Engine>);

impl Failures {
    fn add(&mut self, engine: Engine) {
        if !self.has(engine) {
            self.0.push(engine);
        }
    }

    fn has(&self, engine: Engine) -> bool {
        self.0.contains(&engine)
    }
}

/// What the pilot makes of a stint.
enum Verdict {
    GoOn,
    /// HashLife abandoned a step that took more than its allowance.
    Overdue,
    /// HashLife finished its step, but found nothing to reuse.
    Chaos,
}

fn first_pilot(held: &Held, rule: &Rule) -> Pilot {
    match held {
        // Before tiles have been measured, every leaf is taken to be busy: 24 rows of the kernel's window.
        Held::HashLife(_) => Pilot::starting_in_hashlife(Kernel::new(rule).work(24) as f64),
        _ => Pilot::default(),
    }
}

fn is_capacity(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::MemoryLimit | ErrorKind::OutOfRange)
}
