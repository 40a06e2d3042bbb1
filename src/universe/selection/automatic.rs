//! [`Engine::Auto`]: times the engines for the [`EnginePolicy`], and makes the moves that it asks for.

use super::{
    AnyEngine, Call, Engine, Loader, Stint,
    any_engine::WORK_PER_BLOCK,
    policy::{EnginePolicy, FULL_STEP, SAMPLE},
};
use crate::{
    base::{Count, Error, ErrorKind, MemoryLimit, Result, Stopwatch},
    engine::{Cells, Tiled},
    tree::{Quadtree, Sample, Sink, Source},
    universe::Settings,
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

/// A trial that is still losing ends once it has filled this much, or a sixteenth of the limit if that is more.
/// Otherwise a long run of chaos would fill all memory with futures that are never used.
const TRIAL_MEMORY: usize = 256 << 20;

fn trial_memory(limit: MemoryLimit) -> usize {
    TRIAL_MEMORY.max(limit.0 / 16)
}

/// HashLife's store, without cells, while they are on tiles. A clone of the universe does without it.
#[derive(Default)]
struct IdleStore(Option<Box<Quadtree>>);

impl Clone for IdleStore {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Clone, Default)]
pub(super) struct Automatic {
    policy: EnginePolicy,
    tiles_stopwatch: Stopwatch,
    hashlife_stopwatch: Stopwatch,
    idle: IdleStore,
    /// Whether HashLife's last step ended with the policy wanting the cells back on tiles.
    is_leaving: bool,
    /// The engines that have run out of room during this call of `advance`.
    failed: Vec<Engine>,
}

impl Automatic {
    pub(super) fn new(settings: &Settings) -> Self {
        let stopwatch = Stopwatch::new(!settings.is_repeatable);
        Self { tiles_stopwatch: stopwatch, hashlife_stopwatch: stopwatch, ..Self::default() }
    }

    pub(super) fn begin_call(&mut self, planned: Option<f64>) {
        self.policy.begin_call(planned);
        self.failed.clear();
    }

    pub(super) fn record_edit(&mut self, memory: usize) {
        self.policy.record_edit();
        self.make_room_beside(memory);
    }

    pub(super) fn idle_memory(&self) -> usize {
        self.idle.0.as_ref().map_or(0, |tree| tree.store.memory())
    }

    pub(super) fn forget_futures(&mut self) {
        self.idle.0 = None;
    }

    /// Drops the idle store unless it and tiles of this `memory` leave the tiles room to grow fourfold.
    fn make_room_beside(&mut self, memory: usize) {
        self.idle.0.take_if(|tree| memory.saturating_mul(4) > tree.store.limit.less(tree.store.memory()).0);
    }

    /// Advances by at most `most` generations, or changes the engine.
    pub(super) fn stint(
        &mut self,
        current: &mut AnyEngine,
        most: &Count,
        call: &mut Call<'_, '_>,
        stint: &mut Stint,
    ) -> Result<()> {
        let lead_in = self.lead_in(current, most, call);
        if lead_in.is_none()
            && let Some((engine, reason)) = self.choose(current, call)?
            && self.try_move(current, engine, call)?
        {
            stint.reason = Some(reason.into());
            return Ok(());
        }
        match self.advance(current, lead_in.as_ref().unwrap_or(most), call, stint) {
            Err(error) if is_out_of_room(&error) && stint.generations == 0 => {
                self.rescue(current, error, call, stint)
            }
            Err(error) if is_out_of_room(&error) => Ok(()),
            result => result,
        }
    }

    /// The generations for tiles to run before a trial that is due, so that it can begin with full steps. A shorter
    /// step costs HashLife as much, and teaches it nothing that it will use again.
    fn lead_in(&self, current: &AnyEngine, most: &Count, call: &Call<'_, '_>) -> Option<Count> {
        let AnyEngine::Tiled(tiles) = current else { return None };
        (*most > FULL_STEP && self.policy.is_trial_due(tiles.tiles(), call.remaining))
            .then(|| Count(&most.0 % FULL_STEP))
            .filter(|generations| *generations != 0)
    }

    /// Advances, and tells the policy how long that took, after an error too.
    fn advance(
        &mut self,
        current: &mut AnyEngine,
        most: &Count,
        call: &mut Call<'_, '_>,
        stint: &mut Stint,
    ) -> Result<()> {
        let (policy, remaining) = (&mut self.policy, call.remaining);
        if current.engine() != Engine::HashLife {
            let advance = |meter: &mut _| current.advance(most, 0, |_| 0, meter, stint);
            let (result, time) = call.meter.timed(&mut self.tiles_stopwatch, advance);
            if let AnyEngine::Tiled(tiles) = current {
                let queries = tiles.take_query_work() as f64;
                policy.record_tiles(time, queries, stint.generations.to_f64(), || {
                    tiles.source().population().to_f64()
                });
                self.make_room_beside(tiles.memory());
            }
            return result;
        }
        let (stopwatch, longest) = (self.hashlife_stopwatch, policy.longest_step(remaining));
        let allowance = |exponent| stopwatch.work(policy.step_time(2f64.powi(exponent as i32), remaining));
        let advance = |meter: &mut _| current.advance(most, longest, allowance, meter, stint);
        let (result, time) = call.meter.timed(&mut self.hashlife_stopwatch, advance);
        policy.record_hashlife(time, stint.generations.to_f64());
        policy.is_chaotic =
            current.cells().source().as_tree().is_some_and(|tree| tree.is_mostly_new_leaves());
        // A step that was stopped has been charged but not yet credited, so it is no reason to leave.
        self.is_leaving = result.is_ok() && self.has_lost(current, call);
        result
    }

    fn has_lost(&self, current: &AnyEngine, call: &Call<'_, '_>) -> bool {
        let is_too_large = current.cells().memory() > trial_memory(call.settings.memory);
        self.policy.should_leave(call.remaining, is_too_large)
    }

    /// The engine that should take over now, if any, and why.
    fn choose(
        &mut self,
        current: &AnyEngine,
        call: &mut Call<'_, '_>,
    ) -> Result<Option<(Engine, &'static str)>> {
        Ok(match current {
            AnyEngine::Small(_) => {
                Some((Engine::Tiled, "the pattern is near an edge, or it or the run has outgrown one bitmap"))
            }
            AnyEngine::Sparse(sparse) => {
                let step = sparse.step_work() as f64;
                let pays = call.meter.spent() as f64 + call.remaining * step
                    > STEPS_TO_MAKE_TILES * step + WORK_TO_MAKE_TILES;
                pays.then_some((Engine::Tiled, "the run is long enough to pay for making tiles"))
            }
            AnyEngine::Tiled(tiles) if self.policy.is_trial_due(tiles.tiles(), call.remaining) => {
                self.policy.begin_trial(tiles.tiles());
                Some((Engine::HashLife, "the run is long enough to look for repetition"))
            }
            AnyEngine::Tiled(_) => None,
            AnyEngine::HashLife(_) => {
                let is_leaving = std::mem::take(&mut self.is_leaving);
                if is_leaving || self.policy.is_review_due() {
                    self.review(current, is_leaving, call)?;
                }
                (is_leaving && self.has_lost(current, call))
                    .then_some((Engine::Tiled, "HashLife found too little repetition to be faster"))
            }
        })
    }

    /// Brings the policy up to date on what tiles would take for the cells that are in HashLife.
    fn review(&mut self, current: &AnyEngine, is_leaving: bool, call: &mut Call<'_, '_>) -> Result<()> {
        let Some(tree) = current.cells().source().as_tree() else { return Ok(()) };
        let sample = tree.sample(SAMPLE.0, SAMPLE.1);
        if !self.policy.review(sample.all_leaves, is_leaving) {
            return Ok(());
        }
        let start = call.meter.spent();
        let pace = match self.probe(tree, sample, call) {
            Err(error) if !is_out_of_room(&error) => return Err(error),
            result => result.ok(),
        };
        self.policy.record_probe(self.tiles_stopwatch.nanoseconds(call.meter.spent() - start), pace);
        Ok(())
    }

    /// The time of a generation on tiles, from a few generations of a sample of the cells.
    fn probe(&mut self, tree: &Quadtree, sample: Sample, call: &mut Call<'_, '_>) -> Result<f64> {
        let (limit, taken) = (call.settings.memory, tree.store.memory());
        let room = MemoryLimit(limit.less(taken).0.saturating_add(limit.headroom()));
        // Tiles cannot hold a pattern that has no bounds within 64 bits.
        tree.bounds()?;
        let (mut tiles, Sample { areas, share, .. }) =
            (Tiled::new(call.rule, room, call.settings.threads), sample);
        for area in areas {
            tree.blocks(area, &mut |block| {
                tiles.block(block)?;
                call.meter.spend(WORK_PER_BLOCK, taken + tiles.memory())
            })?;
        }
        let whole_memory = (tiles.memory() as f64 / share) as usize;
        room.check(whole_memory)?;
        tiles.set_parity(call.odd);
        let most = if call.remaining >= TIMED_GENERATIONS as f64 {
            TIMED_GENERATIONS
        } else {
            call.remaining.min(FULL_WAVE) as u64
        };
        for _ in 0..UNTIMED_WAVES {
            tiles.advance(most, 0, call.meter, &mut 0)?;
        }
        let (mut time, mut generations) = (0.0, 0);
        while generations < TIMED_GENERATIONS.min(4 * most) {
            let advance = |meter: &mut _| tiles.advance(most, 0, meter, &mut generations);
            let (result, taken) = call.meter.timed(&mut self.tiles_stopwatch, advance);
            result?;
            time += taken;
        }
        let slowdown = if whole_memory > CACHE { SLOWDOWN_PAST_CACHE } else { 1.0 };
        Ok(slowdown * time / generations as f64 / share)
    }

    /// Moves on from an engine that has run out of room. Each is tried once in a call, so that the cells are not
    /// passed on for ever.
    fn rescue(
        &mut self,
        current: &mut AnyEngine,
        error: Error,
        call: &mut Call<'_, '_>,
        stint: &mut Stint,
    ) -> Result<()> {
        self.record_failure(current.engine());
        for engine in [Engine::HashLife, Engine::Tiled] {
            if self.try_move(current, engine, call)? {
                stint.reason = Some(format!("the last engine could not go on: {error}"));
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

    /// Returns `false` if `engine` cannot hold the cells.
    fn try_move(&mut self, current: &mut AnyEngine, engine: Engine, call: &mut Call<'_, '_>) -> Result<bool> {
        let start = call.meter.spent();
        let involves_hashlife = [current.engine(), engine].contains(&Engine::HashLife);
        let has_moved = !self.failed.contains(&engine)
            && match self.move_to(current, engine, call) {
                Err(error) if !is_out_of_room(&error) => return Err(error),
                result => result.is_ok(),
            };
        if involves_hashlife {
            // A move waits for memory, so it does not gain from wide vectors as tiles do.
            let work = call.meter.spent() - start;
            self.policy.record_move(self.tiles_stopwatch.nanoseconds(work).max(work as f64));
        }
        if !has_moved {
            self.record_failure(engine);
        }
        Ok(has_moved)
    }

    /// Pours the cells into `engine`, and gives up the old one only on success.
    pub(super) fn move_to(
        &mut self,
        current: &mut AnyEngine,
        engine: Engine,
        call: &mut Call<'_, '_>,
    ) -> Result<()> {
        let limit = call.settings.memory;
        // A large store would crowd the new engine, or end the next trial at once.
        if let AnyEngine::HashLife(old) = current
            && old.memory() > (limit.0 / 4).min(trial_memory(limit))
        {
            old.shed_memos();
        }
        let mut new = Loader::new(engine, call.rule, call.settings);
        if let Some(tree) = self.idle.0.take().filter(|_| engine == Engine::HashLife) {
            new.tree(*tree)?;
        }
        let new = current.copy_into(new, call.rule, (limit, limit.headroom()), call.meter)?;
        if let AnyEngine::HashLife(old) = std::mem::replace(current, new) {
            self.idle.0 = Some(Box::new(old.into_empty_tree()));
            self.make_room_beside(current.cells().memory());
        }
        self.is_leaving = false;
        Ok(())
    }
}

/// Whether another engine might hold what this one cannot.
fn is_out_of_room(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::MemoryLimit | ErrorKind::OutOfRange)
}
