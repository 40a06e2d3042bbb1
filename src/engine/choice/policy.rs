//! When the cells should be in HashLife, and when on tiles.
//!
//! The time that tiles take can be measured in a few generations. Whether HashLife will find repetition shows
//! only by running it, for nobody knows how long. So HashLife runs on credit. Its *debt* is all the time that it
//! has lost against tiles, moves included, and it repays that by being faster. It has the cells while the debt is
//! within a *credit limit*, which is the lesser of
//!
//! - twice the useful time so far, which bounds the loss however wrong the forecast is, and
//! - a share of what the rest of the run would take on tiles, since no more than that can be won.
//!
//! A short call must not pay for a long experiment. So unless the caller has planned a long run, HashLife may also lose no
//! more in one call than a share of what that call would take on tiles.
//!
//! The debt carries over and the limit grows with the run, so trials get longer, and HashLife keeps its
//! futures from one to the next. While it has the cells, tiles are timed now and then on a copy or a sample.
//!
//! This module only keeps the account. All its times are in nanoseconds.

/// The time of a generation, averaged over the recent past.
#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    time: f64,
    generations: f64,
}

impl Pace {
    /// Adds a stretch of the run. Earlier ones fade out as about `horizon` of time passes.
    fn add(&mut self, time: f64, generations: f64, horizon: f64) {
        let kept = (1.0 - time / horizon).max(0.0);
        *self = Self { time: kept * self.time + time, generations: kept * self.generations + generations };
    }

    /// The time of a generation, if any has been seen.
    fn get(self) -> Option<f64> {
        (self.generations > 0.0).then(|| self.time / self.generations)
    }

    fn of(time: f64) -> Self {
        Self { time, generations: 1.0 }
    }
}

/// A soup loses a tenth or more of its cells each time its age doubles, and the phases of a large regular
/// pattern differ by less than this.
const COOLING: f64 = 0.95;

/// A puffer or an explosion gains far more than this in that time, and chaos that has filled its board gains nothing.
const GROWING: f64 = 1.25;

/// Compares the population each time the generations have doubled.
#[derive(Clone, Debug, Default)]
struct Trend {
    generations: f64,
    /// The generations and the population at the last count.
    counted: Option<(f64, f64)>,
    /// Whether the population fell between the last two counts, and whether it rose.
    is_cooling: bool,
    is_growing: bool,
}

impl Trend {
    fn add(&mut self, generations: f64, population: impl FnOnce() -> f64) {
        self.generations += generations;
        if self.counted.is_none_or(|(then, _)| self.generations >= 2.0 * then) {
            let now = population();
            // Until a second count says otherwise, the pattern may be a young soup.
            let before = self.counted.map_or(f64::INFINITY, |(_, before)| before);
            (self.is_cooling, self.is_growing) = (now < COOLING * before, now > GROWING * before);
            self.counted = Some((self.generations, now));
        }
    }
}

/// How many times the useful time so far HashLife may lose. A fleet of ships is ten times slower there until it
/// is learned, and with less it would wait on tiles for longer than HashLife takes.
const CREDIT_PER_USEFUL: f64 = 2.0;

/// The factor by which the run grows between two trials, and between two reviews, so that there are few of either.
const SPACING: f64 = 1.5;

/// The share of the rest of the run that HashLife may lose. A smaller share would miss more of the patterns that
/// HashLife is slow to learn.
const SHARE_OF_REST: f64 = 0.25;

/// The share that it may lose once it has found that not even the leaves repeat, as they do in nearly all that it
/// learns. A growing pattern keeps the larger share, since the rest of its run will take longer than it seems.
const SHARE_OF_REST_IN_CHAOS: f64 = 0.05;

/// The share of one call that HashLife may lose, if nothing is known of the calls after it.
const SHARE_OF_CALL: f64 = 0.5;

/// Any call may lose this much, which nobody notices. It is enough to learn a gun while its stream is short.
const UNNOTICED_PAUSE: f64 = 1e6;

/// Calls that have gone on for some time are expected to go on for this many times as long.
const FUTURE_CALLS: f64 = 2.0;

/// What is left of each limit while the population falls. Such a pattern is chaos that will be cheaper later, in both
/// engines, so the rest of its run will take far less time than it seems.
const USEFUL_WHILE_COOLING: f64 = 0.125;
const REST_WHILE_COOLING: f64 = 0.03125;

/// The share of the time that goes on timing tiles while HashLife has the cells.
const SHARE_OF_PROBES: f64 = 0.0625;

/// A larger pattern is probed on this many runs of this many leaves.
pub(super) const SAMPLE: (u128, u128) = (16, 256);

/// The time that a move and the first step after it take, for a pattern of no size and for each occupied leaf.
const TIME_PER_MOVE: f64 = 100e3;
const TIME_PER_LEAF: f64 = 800.0;

/// A tile overlaps about this many leaves.
const LEAVES_PER_TILE: f64 = 3.0;

/// No trial begins in the first millisecond, so that the many small universes of a search pay for none.
const FIRST_TRIAL: f64 = 1e6;

/// A pace is averaged over at least this long, which spans the uneven steps of several short calls.
const PACE_HORIZON: f64 = 1e6;

/// HashLife's shortest step at full speed.
pub(super) const FULL_STEP: u64 = 16;

/// Counts of generations and of leaves are cut off here, so that products of them stay finite.
const ASTRONOMICAL: f64 = 1e100;

#[derive(Clone, Debug, Default)]
pub(super) struct EnginePolicy {
    /// All the time so far, and the part of it that HashLife has lost and not won back.
    spent: f64,
    debt: f64,
    /// The generations of this call, and the useful time and the debt before it. Later calls are forecast from that time.
    call: f64,
    earlier_useful: f64,
    earlier_debt: f64,
    /// The generations that are known to follow this call, which make that forecast needless.
    planned: Option<f64>,
    /// The pace of tiles, and the part of it that goes on queries between calls.
    tiles: Pace,
    queries: Pace,
    hashlife: Pace,
    trend: Trend,
    /// Whether HashLife's last step left it with leaves that seldom repeat.
    pub(super) is_chaotic: bool,
    /// The occupied leaves when they were last counted.
    leaves: f64,
    /// The generations that HashLife has run since the pace of tiles was last brought up to date.
    unchecked: f64,
    /// The values of `spent` that the next trial and the next review wait for, and that at the last probe.
    next_trial: f64,
    next_review: f64,
    last_probe: f64,
}

impl EnginePolicy {
    fn useful(&self) -> f64 {
        self.spent - self.debt
    }

    fn move_time(&self) -> f64 {
        TIME_PER_MOVE + TIME_PER_LEAF * self.leaves
    }

    /// What the `remaining` generations of this call, and the calls after it, would take on tiles.
    fn rest(&self, remaining: f64) -> f64 {
        let generations = (remaining + self.planned.unwrap_or(0.0)).min(ASTRONOMICAL);
        let forecast = if self.planned.is_some() { 0.0 } else { FUTURE_CALLS * self.earlier_useful };
        self.tiles.get().unwrap_or(0.0) * generations + forecast
    }

    /// How much more HashLife may lose. It is negative once the debt is past the limit.
    fn credit(&self, remaining: f64) -> f64 {
        let share = if self.is_chaotic && !self.trend.is_cooling && !self.trend.is_growing {
            SHARE_OF_REST_IN_CHAOS
        } else {
            SHARE_OF_REST
        };
        let (of_useful, of_rest) =
            if self.trend.is_cooling { (USEFUL_WHILE_COOLING, REST_WHILE_COOLING) } else { (1.0, 1.0) };
        let limit =
            (of_useful * CREDIT_PER_USEFUL * self.useful()).min(of_rest * share * self.rest(remaining));
        let in_this_call = UNNOTICED_PAUSE.max(SHARE_OF_CALL * self.tiles.get().unwrap_or(0.0) * self.call);
        (if self.planned.is_some() { limit } else { limit.min(self.earlier_debt + in_this_call) }) - self.debt
    }

    pub(super) fn begin_call(&mut self, generations: f64, planned: Option<f64>) {
        (self.call, self.planned) = (generations.min(ASTRONOMICAL), planned);
        (self.earlier_useful, self.earlier_debt) = (self.useful(), self.debt);
    }

    /// Records a stint on tiles, and the `queries` that came before it.
    pub(super) fn record_tiles(
        &mut self,
        time: f64,
        queries: f64,
        generations: f64,
        population: impl FnOnce() -> f64,
    ) {
        self.spent += time + queries;
        // A busy board takes turns between two ways of stepping, and its pace must span both.
        let horizon = PACE_HORIZON.max(self.spent / 16.0);
        self.tiles.add(time + queries, generations, horizon);
        self.queries.add(queries, generations, horizon);
        if self.spent >= FIRST_TRIAL / 4.0 {
            self.trend.add(generations, population);
        }
    }

    /// Records a step, or with no `generations` an unfinished one.
    pub(super) fn record_hashlife(&mut self, time: f64, generations: f64) {
        let generations = generations.min(ASTRONOMICAL);
        self.spent += time;
        self.unchecked += generations;
        self.hashlife.add(time, generations, PACE_HORIZON.max(self.spent / 8.0));
        // Savings are not banked, or a pattern that turns chaotic would live on them for ever.
        if let Some(pace) = self.tiles.get() {
            self.debt = (self.debt + time - pace * generations).max(0.0);
        }
    }

    /// Whether a pattern on this many `tiles` should go to HashLife.
    pub(super) fn is_trial_due(&self, tiles: usize, remaining: f64) -> bool {
        // A trial shows nothing before it has covered a full step. In short calls that takes several steps.
        let steps = (FULL_STEP as f64 / self.call).max(1.0);
        let least_cost = 2.0 * TIME_PER_MOVE + steps * TIME_PER_LEAF * LEAVES_PER_TILE * tiles as f64;
        self.spent >= self.next_trial.max(FIRST_TRIAL) && self.credit(remaining) >= least_cost
    }

    /// Notes that the cells, on this many `tiles`, are about to move to HashLife.
    pub(super) fn begin_trial(&mut self, tiles: usize) {
        (self.leaves, self.unchecked) = (LEAVES_PER_TILE * tiles as f64, 0.0);
        (self.hashlife, self.last_probe) = (Pace::default(), self.spent);
        (self.next_review, self.next_trial) = (SPACING * self.spent, SPACING * self.spent);
    }

    /// Charges HashLife for a move in either direction.
    pub(super) fn record_move(&mut self, time: f64) {
        (self.spent, self.debt) = (self.spent + time, self.debt + time);
        self.next_trial = SPACING * self.spent;
    }

    /// The time that HashLife loses in a generation, if it is the slower one.
    fn loss(&self) -> Option<f64> {
        Some(self.hashlife.get()? - self.tiles.get()?).filter(|&loss| loss > 0.0)
    }

    /// The exponent of the longest step that HashLife can afford at its present pace. A step that is given up
    /// half way gains no generation, so it is better not begun.
    pub(super) fn longest_step(&self, remaining: f64) -> u32 {
        self.loss()
            .map_or(u32::MAX, |loss| (self.credit(remaining) / loss).max(FULL_STEP as f64).log2() as u32)
    }

    /// The time after which a step is given up, and what is added to it for each generation. With nowhere better to go,
    /// a step is never given up.
    pub(super) fn step_time(&self, remaining: f64) -> (f64, f64) {
        let may_leave = self.rest(remaining) > self.move_time();
        let Some(pace) = self.tiles.get().filter(|_| may_leave) else { return (f64::INFINITY, 0.0) };
        // The factor leaves room for a step that is a little slower than those before it.
        (self.credit(remaining).max(0.0) + self.move_time(), 2.0 * pace)
    }

    /// Whether HashLife is still losing when it is out of credit or `is_too_large`, and a move is worth its time.
    pub(super) fn should_leave(&self, remaining: f64, is_too_large: bool) -> bool {
        (is_too_large || self.credit(remaining) < 0.0)
            && (self.loss().is_some() || self.hashlife.get().is_none())
            && self.debt.min(self.rest(remaining)) > self.move_time()
    }

    pub(super) fn is_review_due(&self) -> bool {
        self.spent >= self.next_review.max(FIRST_TRIAL)
    }

    /// Takes the number of occupied `leaves`, and tells whether a probe of tiles is now affordable. One that
    /// may save the trial, because HashLife `is_leaving`, is worth a share of what the trial has cost.
    pub(super) fn review(&mut self, leaves: f64, is_leaving: bool) -> bool {
        let leaves = leaves.clamp(1.0, ASTRONOMICAL);
        // Until a probe says otherwise, tiles slow down as if only the rim of a growing pattern were awake.
        if let Some(pace) = self.tiles.get().filter(|_| leaves > self.leaves) {
            self.revise_tiles(pace * (leaves / self.leaves.max(1.0)).sqrt());
        }
        (self.leaves, self.next_review) = (leaves, SPACING * self.spent);
        let time = TIME_PER_MOVE + TIME_PER_LEAF * leaves.min((SAMPLE.0 * SAMPLE.1) as f64);
        let is_affordable = time <= SHARE_OF_PROBES * (self.spent - self.last_probe)
            || is_leaving && time <= 2.0 * SHARE_OF_PROBES * self.debt;
        if is_affordable {
            self.last_probe = self.spent;
        }
        is_affordable
    }

    /// Records a probe that took `time`, and found that tiles have this `pace`, unless they could not run.
    pub(super) fn record_probe(&mut self, time: f64, pace: Option<f64>) {
        self.spent += time;
        // The next probe waits for its own estimate, and until this one is paid for.
        self.last_probe += time / SHARE_OF_PROBES;
        match pace {
            Some(pace) => self.revise_tiles(pace + self.queries.get().unwrap_or(0.0)),
            None => self.rule_out_tiles(),
        }
    }

    /// Leaves the cells in HashLife until a probe shows that tiles can hold them.
    pub(super) fn rule_out_tiles(&mut self) {
        (self.tiles, self.debt) = (Pace::default(), 0.0);
    }

    /// Takes a new pace of tiles. If they have slowed down, HashLife was charged too much on the way there.
    fn revise_tiles(&mut self, pace: f64) {
        let rise = self.tiles.get().map_or(0.0, |old| (pace - old).max(0.0));
        self.debt = (self.debt - rise / 2.0 * self.unchecked).max(0.0);
        (self.tiles, self.unchecked) = (Pace::of(pace), 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_that_one_call_can_afford_is_too_dear_for_as_many_single_steps() {
        let mut policy = EnginePolicy::default();
        (0..20).for_each(|_| policy.record_tiles(5e6, 0.0, 1.0, || 100_000.0));
        policy.begin_call(180.0, Some(0.0));
        assert!(policy.is_trial_due(20_000, 180.0));
        policy.begin_call(1.0, Some(179.0));
        assert!(!policy.is_trial_due(20_000, 1.0));
    }
}
