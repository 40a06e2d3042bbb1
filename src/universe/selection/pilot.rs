//! When to try HashLife, and when to give it up.
//!
//! Tiles have a cost that can be measured and extrapolated; whether HashLife will find repetition shows only
//! by trying. So the pilot keeps an account. A *trial* starts with a stake that is a small share of what the
//! run costs on tiles. Each HashLife step is paid what tiles would have taken for it, and charged what it
//! took. When the balance is gone the cells return to tiles, and the next trial waits for twice the stake.
//! Chaos thus loses a few per cent to trials, and a regular pattern never comes back from its first good one.

/// The share of the whole run's cost on tiles that failed trials may waste.
const SHARE_OF_RUN: f64 = 0.02;

/// The share of the work so far that they may waste. It decides when the run's end is out of sight.
const SHARE_OF_PAST: f64 = 0.5;

/// The work of moving a leaf to the other engine.
const WORK_A_LEAF: f64 = 400.0;

/// The stake of a trial, for a pattern of no size.
const LEAST_STAKE: f64 = 200_000.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Pilot {
    /// The work done on tiles.
    on_tiles: f64,
    /// The work of a generation on tiles: as last measured, or as estimated from `leaves`.
    rate: f64,
    /// The occupied leaves when `rate` was last right.
    leaves: f64,
    /// The stake of the last trial, and of all of them.
    stake: f64,
    staked: f64,
    /// The work done in HashLife since the trial began.
    on_trial: f64,
    balance: f64,
}

impl Pilot {
    /// A pilot for cells that start in HashLife. `rate` is the work of a generation for one busy leaf.
    pub(super) fn starting_in_hashlife(rate: f64) -> Self {
        Self { rate, leaves: 1.0, balance: LEAST_STAKE, ..Self::default() }
    }

    pub(super) fn rate(&self) -> f64 {
        self.rate
    }

    pub(super) fn record_tiles(&mut self, generations: u64, work: u64) {
        self.on_tiles += work as f64;
        self.rate = work as f64 / generations.max(1) as f64;
    }

    /// Places a stake if a trial is due, for a pattern of `tiles` with `remaining` generations to go.
    pub(super) fn begins_trial(&mut self, tiles: usize, remaining: f64) -> bool {
        /// HashLife gains nothing before it has seen a few dozen generations.
        const WARM_UP: f64 = 64.0;
        let whole_run = self.on_tiles + self.rate * remaining;
        let stake = (SHARE_OF_RUN * whole_run).min(SHARE_OF_PAST * self.on_tiles) - self.staked;
        let fare = 4.0 * WORK_A_LEAF * tiles as f64;
        let due =
            remaining >= WARM_UP && stake >= (LEAST_STAKE + fare + WARM_UP * self.rate).max(2.0 * self.stake);
        if due {
            (self.stake, self.staked) = (stake, self.staked + stake);
            (self.balance, self.on_trial) = (stake - fare, 0.0);
        }
        due
    }

    /// Notes the size of the pattern that has just arrived in HashLife.
    pub(super) fn arrive(&mut self, leaves: f64) {
        self.leaves = leaves.max(1.0);
    }

    /// The work that HashLife may take for `generations` before a return to tiles would have been cheaper.
    pub(super) fn allowance(&self, generations: f64) -> u64 {
        (self.balance + self.rate * generations + WORK_A_LEAF * self.leaves) as u64
    }

    /// Savings count only so far, or a pattern that turns chaotic would live on them for ever.
    pub(super) fn record_hashlife(&mut self, generations: f64, work: u64) {
        self.on_trial += work as f64;
        let most = LEAST_STAKE + self.stake + SHARE_OF_PAST * self.on_trial;
        self.balance = (self.balance + self.rate * generations - work as f64).min(most);
    }

    /// Tells whether the pattern has grown so much that tiles would cost more than was thought.
    pub(super) fn has_grown_to(&mut self, leaves: f64) -> bool {
        let grown = leaves > 1.25 * self.leaves;
        if grown {
            (self.rate, self.leaves) = (self.rate * (leaves / self.leaves), leaves);
        }
        grown
    }

    /// Stays in HashLife for as long again, because tiles cannot hold the pattern.
    pub(super) fn stay(&mut self) {
        self.stake += self.on_trial + LEAST_STAKE;
        self.balance = self.stake;
    }
}
