//! What the population has been seen to do. It decides what to try and what to say, and is never part of a proof.

use crate::analysis::report::Trend;

/// A period is believed once this many populations have repeated, which chaos seldom does by chance.
const CONVINCING: usize = 16;

/// A trend is judged from this fraction of the run onwards.
pub(super) const EARLY_PART: u64 = 16;

/// A trend needs this many samples, since any few points lie near some parabola.
const FEWEST_SAMPLES: usize = 6;

/// How far a population may stray from its curve, as a part of the whole rise, or above its earlier peak.
const TOLERANCE: f64 = 0.1;

/// A population must have grown this many times over before it is said to run away.
const RUNAWAY_GROWTH: f64 = 32.0;

/// An input of more cells is taken for a machine, whose waves may be large ships that swell in step.
const MOST_SOUP_CELLS: f64 = 1024.0;

/// The longer the run, the larger the oscillators that are allowed for: one more cell of change in this many generations.
const SLACK: f64 = 256.0;

/// A generation and its population.
type PopulationAt = (u64, f64);

/// The period of the longest stretch, at the end of `populations`, that goes through one at least twice.
pub(super) fn steady_period(populations: &[u64]) -> Option<u64> {
    let ago = |n: usize| populations[populations.len() - 1 - n];
    // As in Knuth–Morris–Pratt: `borders[n]` is the longest proper prefix of `ago(0..=n)` that also ends it.
    let mut borders = vec![0; populations.len()];
    let mut period = None;
    for n in 1..populations.len() {
        let mut border = borders[n - 1];
        while border > 0 && ago(border) != ago(n) {
            border = borders[border - 1];
        }
        borders[n] = border + usize::from(ago(border) == ago(n));
        let lag = n + 1 - borders[n];
        if borders[n] >= lag.max(CONVINCING) {
            period = Some(lag as u64);
        }
    }
    period
}

/// The least period over which the population has lately gained the same, time after time.
///
/// The gain may depend on the phase: the ships of a stream can all swell and shrink together.
pub(super) fn growing_period(populations: &[u64]) -> Option<u64> {
    let len = populations.len();
    let gains_evenly = |lag: usize| {
        let gain = |at: usize| populations[at].checked_sub(populations[at - lag]).filter(|&gain| gain > 0);
        let stretch = lag.max(CONVINCING).max(len / 8);
        2 * lag + stretch <= len
            && (len - stretch..len).rev().all(|at| gain(at).is_some() && gain(at) == gain(at - lag))
    };
    (1..=len / 3).find(|&lag| gains_evenly(lag)).map(|lag| lag as u64)
}

/// The populations at some generations of a run, in order.
#[derive(Clone)]
pub(super) struct History {
    samples: Vec<PopulationAt>,
    pub(super) peak: f64,
    /// The samples that were well above the last such one.
    rises: Vec<PopulationAt>,
}

impl History {
    pub(super) fn new(population: u64) -> Self {
        let peak = population as f64;
        Self { samples: vec![(0, peak)], peak, rises: vec![(0, peak)] }
    }

    pub(super) fn record(&mut self, generation: u64, population: f64) {
        if generation == self.last().0 {
            return;
        }
        self.samples.push((generation, population));
        self.peak = self.peak.max(population);
        if population > (1.0 + TOLERANCE) * self.rises[self.rises.len() - 1].1 {
            self.rises.push((generation, population));
        }
    }

    /// The last population that was recorded at or before `generation`.
    pub(super) fn at(&self, generation: u64) -> f64 {
        self.samples[self.samples.partition_point(|sample| sample.0 <= generation) - 1].1
    }

    fn last(&self) -> PopulationAt {
        self.samples[self.samples.len() - 1]
    }

    /// Whether the population has changed by a fifth, and by more than a few objects, in the second half of the run.
    pub(super) fn is_restless(&self) -> bool {
        let (end, last) = self.last();
        let second_half = &self.samples[self.samples.partition_point(|sample| sample.0 <= end / 2) - 1..];
        second_half.iter().any(|sample| (sample.1 - last).abs() > last / 5.0 + end as f64 / SLACK)
    }

    /// Whether the population has grown many times over and is still growing, but not evenly. That is so for breeders,
    /// replicators and explosions. `trend` is the present [`trend`](Self::trend).
    pub(super) fn runs_away(&self, trend: Trend) -> bool {
        (trend == Trend::Quadratic || trend == Trend::Other && self.at(0) <= MOST_SOUP_CELLS)
            && self.peak >= RUNAWAY_GROWTH * self.at(0)
            && self.rises[self.rises.len() - 1].0 > self.last().0 / EARLY_PART
            && self.is_restless()
    }

    /// Whether the population has not risen for longer than it ever paused before. Pauses are measured as ratios of
    /// generations, since each tooth of a sawtooth is some times as long as the last.
    fn has_stopped_rising(&self) -> bool {
        let times: Vec<f64> = self.rises[1..].iter().map(|rise| rise.0 as f64).collect();
        let longest_pause = times.windows(2).map(|pair| pair[1] / pair[0]).fold(0.0, f64::max);
        times.last().is_none_or(|last| self.last().0 as f64 / last > 2.0 * longest_pause)
    }

    pub(super) fn trend(&self) -> Trend {
        let (end, last) = self.last();
        let (early, late) =
            self.samples.split_at(self.samples.partition_point(|sample| sample.0 < end / EARLY_PART));
        if late.len() < FEWEST_SAMPLES {
            return Trend::Other;
        }
        // The furthest that a sample lies from the curve of this power through the first sample and the last.
        let (start, first) = late[0];
        let error = |power: i32| {
            let way = |generation: u64| (generation as f64).powi(power) - (start as f64).powi(power);
            let off = |&(generation, population): &PopulationAt| {
                first + (last - first) * way(generation) / way(end) - population
            };
            late.iter().map(|sample| off(sample).abs()).fold(0.0, f64::max)
        };
        let peak = |samples: &[PopulationAt]| samples.iter().map(|sample| sample.1).fold(0.0, f64::max);
        // An explosion whose density swings fits no curve, but its population stays in step with the square of the time.
        let densities = || late.iter().map(|sample| sample.1 / (sample.0 as f64).powi(2));
        let fills_a_square = densities().fold(0.0, f64::max) < 2.0 * densities().fold(f64::MAX, f64::min);
        match (error(1), error(2), TOLERANCE * (last - first)) {
            (linear, quadratic, allowed) if linear < allowed && linear <= quadratic => Trend::Linear,
            (_, quadratic, allowed) if quadratic < allowed || fills_a_square && start <= end / 4 => {
                Trend::Quadratic
            }
            _ if peak(late) <= (1.0 + TOLERANCE) * peak(early) && self.has_stopped_rising() => Trend::Bounded,
            _ => Trend::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend(population: impl Fn(f64) -> f64) -> Trend {
        let mut history = History::new(population(1.0) as u64);
        (0..50).map(|stage| 1.25f64.powi(stage).ceil()).for_each(|t| history.record(t as u64, population(t)));
        history.trend()
    }

    #[test]
    fn each_trend_is_told_from_the_others() {
        assert_eq!(trend(|t| 500.0 + 20.0 * t.sin()), Trend::Bounded);
        assert_eq!(trend(|t| 100.0 + 1e4 / t), Trend::Bounded);
        assert_eq!(trend(|t| 1e6 + t / 100.0 + 5.0 * t.sin()), Trend::Linear);
        assert_eq!(trend(|t| 4000.0 + t + t * t / 700.0), Trend::Quadratic);
        assert_eq!(trend(|t| t * t * (1.5 + t.sin() / 4.0)), Trend::Quadratic);
        assert_eq!(trend(f64::sqrt), Trend::Other);
        assert_eq!(trend(|t| t * t.ln().sin().abs()), Trend::Other);
        assert_eq!(History::new(5).trend(), Trend::Other);
    }

    #[test]
    fn a_sawtooth_is_not_bounded_in_any_part_of_a_tooth() {
        // Each tooth rises for 3 units of time and falls for 118, and the unit of the next is 121 times as long.
        let sawtooth = |t: f64| {
            let unit = 121f64.powf(t.log(121.0).floor());
            100.0 + (t - unit).min((121.0 * unit - t) / 39.0)
        };
        let mut history = History::new(100);
        for t in (0..120).map(|stage| 1.25f64.powi(stage).ceil()) {
            history.record(t as u64, sawtooth(t));
            assert!(t < 1e5 || history.trend() != Trend::Bounded, "at {t}");
        }
    }

    #[test]
    fn growth_runs_away_only_while_it_is_uneven_and_goes_on() {
        let runs_away = |population: fn(u64) -> u64| {
            let mut history = History::new(population(0));
            let generations = (6..17).flat_map(|power| (64..128).map(move |leap| leap << (power - 6)));
            generations.for_each(|generation| history.record(generation, population(generation) as f64));
            history.runs_away(history.trend())
        };
        // A replicator of period 12 has a copy for each odd number in a row of Pascal's triangle.
        assert!(runs_away(|t| 100 + (22 << (t / 12).count_ones())) && runs_away(|t| 100 + t * t / 700));
        // A machine that sends out ships, which all swell by half at the same time.
        assert!(!runs_away(|t| 3000 + t * (2 + t % 3 / 2)));
        assert!(!runs_away(|t| 100 + t / 6 + 12 * (t % 3)) && !runs_away(|t| 100 + t.min(30_000)));
    }

    #[test]
    fn a_long_period_wins_over_a_quiet_stretch_within_it() {
        let populations: Vec<u64> = (0..250).map(|n| 10 + u64::from(n % 100 == 7)).collect();
        assert_eq!(steady_period(&populations), Some(100));
        assert_eq!(steady_period(&populations[..150]), Some(1));
        assert_eq!(steady_period(&populations[..110]), None);
        assert_eq!(growing_period(&populations), None);
    }

    #[test]
    fn growth_is_seen_through_ships_that_swell_in_step() {
        let populations: Vec<u64> = (0..400).map(|n| 50 + n / 46 * (9 + 3 * (n % 2))).collect();
        assert_eq!(growing_period(&populations), Some(46));
    }
}
