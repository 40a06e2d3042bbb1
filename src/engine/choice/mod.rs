//! [`Engine::Auto`]: times the engines for the [`EnginePolicy`], and makes the moves that it asks for.
//!
//! Whether an engine can hold the cells is answered by trying: a move that fails leaves them where they were.

mod policy;

use policy::{EnginePolicy, FULL_STEP, SAMPLE};

use super::{
    Cells, Tiled, Tiles,
    any::{AnyEngine, StepLimit, Stint},
    loader::{Loader, WORK_PER_BLOCK},
};
use crate::{
    base::{Budget, Count, Engine, Error, ErrorKind, MemoryLimit, Result, Share, Stopwatch},
    tree::{LeafSample, Quadtree, Sink, Source},
};

/// Making tiles costs about this many generations of the set, and this much work besides.
const STEPS_TO_MAKE_TILES: f64 = 3.0;
const WORK_TO_MAKE_TILES: f64 = 3000.0;

/// The waves of a probe before it is timed, in which settled tiles fall asleep, and the most generations that
/// are timed.
const UNTIMED_WAVES: u64 = 3;
const TIMED_GENERATIONS: u64 = 16;

/// A sample fits in the processor's caches. Tiles that take more bytes than this do not, and are about this many
/// times as slow as their sample.
const CACHE: usize = 16 << 20;
const SLOWDOWN_PAST_CACHE: f64 = 1.5;

/// The generations in a wave on tiles, unless the call is shorter.
const FULL_WAVE: f64 = 4.0;

/// A trial that is still losing ends once it has filled this much, or its share of the limit if that is more.
/// Otherwise a long run of chaos would fill all memory with futures that are never used.
const TRIAL_MEMORY: usize = 256 << 20;

fn trial_memory(limit: MemoryLimit) -> usize {
    TRIAL_MEMORY.max(limit.share(Share::TRIAL).0)
}

/// HashLife's store, without cells, while they are on tiles. A clone of the core does without it.
#[derive(Default)]
struct IdleStore(Option<Box<Quadtree>>);

impl Clone for IdleStore {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Clone)]
pub(super) struct Chooser {
    policy: EnginePolicy,
    tiles_stopwatch: Stopwatch,
    hashlife_stopwatch: Stopwatch,
    idle: IdleStore,
    /// Whether HashLife's last step ended with the policy wanting the cells back on tiles.
    is_leaving: bool,
    /// The engines that have run out of room during this call of `advance`.
    failed: Vec<Engine>,
}

impl Chooser {
    pub(super) fn new(budget: &Budget) -> Box<Self> {
        let [tiles_stopwatch, hashlife_stopwatch] = [Stopwatch::new(!budget.is_repeatable); 2];
        let (policy, idle, is_leaving, failed) = Default::default();
        Box::new(Self { policy, tiles_stopwatch, hashlife_stopwatch, idle, is_leaving, failed })
    }

    /// Must come before the stints of each call, of which `planned` more generations may be known to follow.
    pub(super) fn begin_call(&mut self, current: &mut AnyEngine, generations: f64, planned: Option<f64>) {
        // Without a plan, the queries so far may belong to many short calls that were not timed.
        if let (AnyEngine::Tiled(Tiled::Tiles(tiles)), None) = (current, planned) {
            tiles.take_query_work();
        }
        self.policy.begin_call(generations, planned);
        self.failed.clear();
    }

    pub(super) fn idle_memory(&self) -> usize {
        self.idle.0.as_ref().map_or(0, |tree| tree.store.memory())
    }

    pub(super) fn forget_futures(&mut self) {
        self.idle.0 = None;
    }

    /// Drops the idle store unless it and tiles of this `memory` leave the tiles room to grow fourfold.
    pub(super) fn make_room_beside(&mut self, memory: usize, budget: &Budget) {
        self.idle
            .0
            .take_if(|tree| budget.memory.less(tree.store.memory()).check(memory.saturating_mul(4)).is_err());
    }

    /// Moves the cells to the engine that should do `stint`, limits that if need be, and starts to time it.
    pub(super) fn prepare(&mut self, current: &mut AnyEngine, stint: &mut Stint<'_>) -> Result<()> {
        if let Some(lead_in) = self.lead_in(current, stint) {
            stint.most = Some(lead_in);
        } else if let Some((engine, reason)) = self.choose(current, stint)? {
            self.try_move(current, engine, reason, stint)?;
        }
        stint.meter.hold(self.idle_memory())?;
        if current.name() != Engine::HashLife {
            stint.meter.start_timing(self.tiles_stopwatch);
            return Ok(());
        }
        let (remaining, unit) = (stint.remaining.to_f64(), self.hashlife_stopwatch.nanoseconds(1));
        let (longest, (time, time_per_generation)) =
            (self.policy.longest_step(remaining), self.policy.step_time(remaining));
        stint.step_limit =
            Some(StepLimit { longest, work: time / unit, work_per_generation: time_per_generation / unit });
        stint.meter.start_timing(self.hashlife_stopwatch);
        Ok(())
    }

    /// The generations for tiles to run before a trial that is due, so that it can begin with full steps. A shorter
    /// step costs HashLife as much, and teaches it nothing that it will use again.
    fn lead_in(&self, current: &AnyEngine, stint: &Stint<'_>) -> Option<Count> {
        let AnyEngine::Tiled(Tiled::Tiles(tiles)) = current else { return None };
        (*stint.most() > FULL_STEP && self.policy.is_trial_due(tiles.tiles(), stint.remaining.to_f64()))
            .then(|| Count(&stint.most().0 % FULL_STEP))
            .filter(|generations| *generations != 0)
    }

    /// Tells the policy how long `stint` took, and mends an `outcome` that another engine could avoid.
    pub(super) fn review(
        &mut self,
        current: &mut AnyEngine,
        stint: &mut Stint<'_>,
        outcome: Result<()>,
    ) -> Result<()> {
        if let Some(tree) = current.cells().source().as_tree() {
            self.policy
                .record_hashlife(stint.meter.stop_timing(&mut self.hashlife_stopwatch), stint.done.to_f64());
            self.policy.is_chaotic = tree.is_mostly_new_leaves();
            // A step that was stopped has been charged but not yet credited, so it is no reason to leave.
            self.is_leaving = outcome.is_ok() && self.has_lost(current, stint);
        } else if let AnyEngine::Tiled(Tiled::Tiles(tiles)) = current {
            let (time, queries) =
                (stint.meter.stop_timing(&mut self.tiles_stopwatch), tiles.take_query_work());
            self.policy
                .record_tiles(time, queries as f64, stint.done.to_f64(), || tiles.population().to_f64());
            self.make_room_beside(tiles.memory(), stint.budget);
        }
        match outcome {
            Err(error) if is_out_of_room(&error) && stint.done == 0 => self.rescue(current, error, stint),
            Err(error) if is_out_of_room(&error) => Ok(()),
            outcome => outcome,
        }
    }

    fn has_lost(&self, current: &AnyEngine, stint: &Stint<'_>) -> bool {
        let is_too_large = current.cells().memory() > trial_memory(stint.budget.memory);
        self.policy.should_leave(stint.remaining.to_f64(), is_too_large)
    }

    /// The engine that should take over now, if any, and why.
    fn choose(
        &mut self,
        current: &AnyEngine,
        stint: &mut Stint<'_>,
    ) -> Result<Option<(Engine, &'static str)>> {
        Ok(match current {
            AnyEngine::Sparse(sparse) => {
                let step = sparse.step_work() as f64;
                let pays = stint.meter.spent() as f64 + stint.remaining.to_f64() * step
                    > STEPS_TO_MAKE_TILES * step + WORK_TO_MAKE_TILES;
                pays.then_some((Engine::Tiled, "the run is long enough to pay for making tiles"))
            }
            AnyEngine::Tiled(Tiled::Tiles(tiles))
                if self.policy.is_trial_due(tiles.tiles(), stint.remaining.to_f64()) =>
            {
                self.policy.begin_trial(tiles.tiles());
                Some((Engine::HashLife, "the run is long enough to look for repetition"))
            }
            AnyEngine::Tiled(_) => None,
            AnyEngine::HashLife(_) => {
                let is_leaving = std::mem::take(&mut self.is_leaving);
                if is_leaving || self.policy.is_review_due() {
                    self.update_tiles_pace(current, is_leaving, stint)?;
                }
                (is_leaving && self.has_lost(current, stint))
                    .then_some((Engine::Tiled, "HashLife found too little repetition to be faster"))
            }
        })
    }

    /// Brings the policy up to date on what tiles would take for the cells that are in HashLife.
    fn update_tiles_pace(
        &mut self,
        current: &AnyEngine,
        is_leaving: bool,
        stint: &mut Stint<'_>,
    ) -> Result<()> {
        let Some(tree) = current.cells().source().as_tree() else { return Ok(()) };
        let sample = tree.sample(SAMPLE.0, SAMPLE.1);
        if !self.policy.review(sample.all_leaves, is_leaving) {
            return Ok(());
        }
        let start = stint.meter.spent();
        let pace = match self.probe(tree, sample, stint) {
            Err(error) if !is_out_of_room(&error) => return Err(error),
            result => result.ok(),
        };
        self.policy.record_probe(self.tiles_stopwatch.nanoseconds(stint.meter.spent() - start), pace);
        Ok(())
    }

    /// The time of a generation on tiles, from a few generations of a sample of the cells.
    fn probe(&mut self, tree: &Quadtree, sample: LeafSample, stint: &mut Stint<'_>) -> Result<f64> {
        let (taken, remaining) = (tree.store.memory(), stint.remaining.to_f64());
        let room = stint.budget.memory.with_headroom().less(taken);
        // Tiles cannot hold a pattern that has no bounds within 64 bits.
        tree.bounds()?;
        let (mut tiles, LeafSample { areas, share, .. }) =
            (Tiles::new(stint.rule, &stint.budget.within(room)), sample);
        for area in areas {
            tree.blocks(area, &mut |block| {
                tiles.block(block)?;
                stint.meter.spend(WORK_PER_BLOCK, taken + tiles.memory())
            })?;
        }
        let whole_memory = (tiles.memory() as f64 / share) as usize;
        room.check(whole_memory)?;
        tiles.set_parity(stint.odd);
        let most = if remaining >= TIMED_GENERATIONS as f64 {
            TIMED_GENERATIONS
        } else {
            remaining.min(FULL_WAVE) as u64
        };
        for _ in 0..UNTIMED_WAVES {
            tiles.advance(most, 0, &stint.meter, &mut 0)?;
        }
        let mut generations = 0;
        stint.meter.start_timing(self.tiles_stopwatch);
        while generations < TIMED_GENERATIONS.min(4 * most) {
            tiles.advance(most, 0, &stint.meter, &mut generations)?;
        }
        let time = stint.meter.stop_timing(&mut self.tiles_stopwatch);
        let slowdown = if whole_memory > CACHE { SLOWDOWN_PAST_CACHE } else { 1.0 };
        Ok(slowdown * time / generations as f64 / share)
    }

    /// Moves on from an engine that has run out of room. Each is tried once in a call, so that the cells are not
    /// passed on for ever.
    fn rescue(&mut self, current: &mut AnyEngine, error: Error, stint: &mut Stint<'_>) -> Result<()> {
        self.record_failure(current.name());
        let reason = format!("the last engine could not go on: {error}");
        for engine in [Engine::HashLife, Engine::Tiled] {
            if self.try_move(current, engine, &reason, stint)? {
                return Ok(());
            }
        }
        Err(error)
    }

    fn record_failure(&mut self, engine: Engine) {
        if !self.failed.contains(&engine) {
            self.failed.push(engine);
        }
        if engine == Engine::Tiled {
            self.policy.rule_out_tiles();
        }
    }

    /// Moves the cells and tells the monitor the `reason`, or returns `false` if `engine` cannot hold them.
    fn try_move(
        &mut self,
        current: &mut AnyEngine,
        engine: Engine,
        reason: &str,
        stint: &mut Stint<'_>,
    ) -> Result<bool> {
        let start = stint.meter.spent();
        let involves_hashlife = [current.name(), engine].contains(&Engine::HashLife);
        let has_moved = !self.failed.contains(&engine)
            && match self.move_to(current, engine, stint) {
                Err(error) if !is_out_of_room(&error) => return Err(error),
                result => result.is_ok(),
            };
        if involves_hashlife {
            // A move waits for memory, so it does not gain from wide vectors as tiles do.
            let work = stint.meter.spent() - start;
            self.policy.record_move(self.tiles_stopwatch.nanoseconds(work).max(work as f64));
        }
        if has_moved {
            stint.meter.announce(engine, reason, current.cells().memory() + self.idle_memory())?;
        } else {
            self.record_failure(engine);
        }
        Ok(has_moved)
    }

    /// Pours the cells into `engine`, and gives up the old one only on success.
    pub(super) fn move_to(
        &mut self,
        current: &mut AnyEngine,
        engine: Engine,
        stint: &mut Stint<'_>,
    ) -> Result<()> {
        let limit = stint.budget.memory;
        // A large store would crowd the new engine, or end the next trial at once.
        if let AnyEngine::HashLife(old) = current
            && old.memory() > limit.share(Share::ROOMY_STORE).0.min(trial_memory(limit))
        {
            old.shed_memos();
        }
        let mut new = Loader::new(engine, stint.rule, stint.budget);
        if let Some(tree) = self.idle.0.take().filter(|_| engine == Engine::HashLife) {
            new.tree(*tree)?;
        }
        let new = new.copy(current.cells(), &stint.meter)?;
        if let AnyEngine::HashLife(old) = std::mem::replace(current, new) {
            self.idle.0 = Some(Box::new(old.into_empty_tree()));
            self.make_room_beside(current.cells().memory(), stint.budget);
        }
        self.is_leaving = false;
        Ok(())
    }
}

/// Whether another engine might hold what this one cannot.
pub(super) fn is_out_of_room(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::MemoryLimit | ErrorKind::OutOfRange)
}
