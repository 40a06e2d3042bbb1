//! When to try HashLife, and when to give it up.
//!
//! Tiles have a cost that can be measured and extrapolated; whether HashLife will find repetition shows only
//! by trying. So the pilot keeps an account. A *trial* starts with a stake, which is a share of what the rest
//! of the run would cost on tiles. Each HashLife step is paid what tiles would have taken for it, and charged
//! what it took. The cells return to tiles when the stake is gone, or sooner if nothing repeats at all.
//! Chaos thus loses little to trials, and a regular pattern never comes back from its first good one.

/// No trial begins unless its first steps, and all that was lost before, are within this share of the run.
const PROBING_SHARE: f64 = 0.03;

/// The stake as a share of the rest of the run, and the same for a pattern that is cooling down by itself.
const STAKE_SHARE: f64 = 0.15;
const COOLING_STAKE_SHARE: f64 = 0.02;

/// A stake is no more than the work so far, or this, which nobody waits for.
const UNNOTICED: f64 = 100e6;

/// The work of starting HashLife on a pattern of no size.
const START_UP: f64 = 100e3;

/// The work of moving a leaf to the other engine.
const WORK_A_LEAF: f64 = 400.0;

/// The generations after which HashLife has had its first chance to see a repeat.
const WARM_UP: f64 = 64.0;

/// A step in which more of the leaves than this are new has found nothing to reuse.
const CHAOS: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default)]
struct Effort {
    generations: f64,
    work: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pilot {
    on_tiles: Effort,
    /// The work of a generation on tiles: as last measured, or as estimated from `leaves`.
    rate: f64,
    /// The occupied leaves when `rate` was last right.
    leaves: f64,
    /// What failed trials have cost, and the work on tiles that the next one waits for.
    lost: f64,
    next_trial: f64,
    trial: Effort,
    stake: f64,
    /// What the trial has saved so far, or lost if negative.
    gain: f64,
}

impl Pilot {
    /// A pilot for cells that start in HashLife, as a tree that somebody found regular enough to save as one.
    /// `rate` is the work of a generation for one busy leaf.
    pub(super) fn starting_in_hashlife(rate: f64) -> Self {
        Self { rate, leaves: 1.0, stake: UNNOTICED, ..Self::default() }
    }

    pub(super) fn record_tiles(&mut self, generations: u64, work: u64) {
        self.on_tiles.generations += generations as f64;
        self.on_tiles.work += work as f64;
        self.rate = work as f64 / generations.max(1) as f64;
    }

    /// Places a stake if a trial is due, for a pattern of `tiles` with `remaining` generations to go.
    pub(super) fn begins_trial(&mut self, tiles: usize, remaining: f64) -> bool {
        let past = self.on_tiles;
        // There and back, a first look at every leaf, and the warm-up at the pace of HashLife on chaos.
        let probe = START_UP + 10.0 * WORK_A_LEAF * tiles as f64 + 4.0 * WARM_UP * self.rate;
        if remaining < WARM_UP || past.work < probe.max(self.next_trial) {
            return false;
        }
        let trend = self.rate * past.generations / past.work;
        let rest = self.rest_on_tiles(past.generations, remaining, trend);
        let share = if trend < 0.8 { COOLING_STAKE_SHARE } else { STAKE_SHARE };
        let stake = (share * rest).min(past.work.max(UNNOTICED));
        let due = self.lost + probe <= PROBING_SHARE * (past.work + rest) && probe <= stake;
        if due {
            (self.trial, self.stake, self.gain) = (Effort::default(), stake, 0.0);
            self.next_trial = 4.0 * past.work;
        }
        due
    }

    /// The cost of the `remaining` generations on tiles, for a pattern of `age` whose rate is `trend` times its
    /// average so far. A rising rate is taken to go on rising, at most in proportion to time.
    fn rest_on_tiles(&self, age: f64, remaining: f64, trend: f64) -> f64 {
        let (age, power) = (age.max(1.0), trend.clamp(1.0, 2.0));
        (self.rate * age / power * ((1.0 + remaining / age).powf(power) - 1.0)).min(f64::MAX)
    }

    /// Notes the size of the pattern that has just arrived in HashLife.
    pub(super) fn arrive(&mut self, leaves: f64) {
        self.leaves = leaves.max(1.0);
    }

    /// The work that HashLife may take for `generations` before a return to tiles would have been cheaper.
    pub(super) fn allowance(&self, generations: f64) -> u64 {
        (self.stake + self.gain + self.rate * generations + WORK_A_LEAF * self.leaves) as u64
    }

    /// Savings count only so far, or a pattern that turns chaotic would live on them for ever.
    pub(super) fn record_hashlife(&mut self, generations: f64, work: u64) {
        self.trial.generations += generations;
        self.trial.work += work as f64;
        self.gain = (self.gain + self.rate * generations - work as f64).min(self.trial.work / 2.0);
    }

    /// Whether to give up early, given the share of the last step's leaves that had never been seen.
    pub(super) fn sees_chaos(&self, novelty: f64) -> bool {
        novelty > CHAOS && self.trial.generations >= WARM_UP && self.gain < -START_UP
    }

    /// Tells whether the pattern has grown so much that tiles would cost more than was thought.
    pub(super) fn has_grown_to(&mut self, leaves: f64, remaining: f64) -> bool {
        let grown = leaves > 1.25 * self.leaves;
        if grown {
            let rate = self.rate * (leaves / self.leaves);
            // The generations so far were underpaid too, by half as much on average.
            self.gain += (rate - self.rate) * self.trial.generations / 2.0;
            let trend = 2.0 * rate / (rate + self.rate);
            (self.rate, self.leaves) = (rate, leaves);
            let rest =
                self.rest_on_tiles(self.on_tiles.generations + self.trial.generations, remaining, trend);
            self.stake = self.stake.max((STAKE_SHARE * rest).min(UNNOTICED));
        }
        grown
    }

    pub(super) fn end_trial(&mut self) {
        self.lost += (-self.gain).max(0.0) + 2.0 * WORK_A_LEAF * self.leaves;
    }

    /// Stays in HashLife for as long again, because tiles cannot hold the pattern.
    pub(super) fn stay(&mut self) {
        (self.stake, self.gain) = (self.stake + self.trial.work + START_UP, 0.0);
    }
}
