//! What the population has been seen to do. It decides nothing but what to try and what to say.

use std::fmt;

/// How the population of an undecided pattern went in the last fifteen sixteenths of the run.
///
/// This is an observation and no proof: the pattern may do anything later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It did not rise much above what it had been before.
    Bounded,
    /// It rose in proportion to the time.
    Linear,
    /// It rose with the square of the time, as a breeder's does.
    Quadratic,
    /// It did something else, as a sawtooth's does, or the run was too short to tell.
    Other,
}

impl fmt::Display for Trend {
    /// Writes `bounded`, `linear`, `quadratic` or `other`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bounded => "bounded",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
            Self::Other => "other",
        })
    }
}

/// A trend is judged from this fraction of the run onwards.
const EARLY_PART: u64 = 16;

/// Any few points lie near some parabola.
const FEWEST_SAMPLES: usize = 6;

/// How far a population may stray from its curve, as a part of the whole rise, or above its earlier peak.
const TOLERANCE: f64 = 0.1;

/// The populations at some generations of a run, in order. Skipped generations are not counted.
#[derive(Clone, Default)]
pub(super) struct History(Vec<(u64, f64)>);

impl History {
    pub(super) fn record(&mut self, generation: u64, population: f64) {
        self.0.push((generation, population));
    }

    pub(super) fn has(&self, generation: u64) -> bool {
        self.0.binary_search_by_key(&generation, |sample| sample.0).is_ok()
    }

    /// The last population that was recorded at or before `generation`.
    pub(super) fn at(&self, generation: u64) -> f64 {
        self.0[self.0.partition_point(|sample| sample.0 <= generation) - 1].1
    }

    pub(super) fn trend(&self) -> Trend {
        let Some(&(end, last)) = self.0.last() else { return Trend::Other };
        let (early, late) = self.0.split_at(self.0.partition_point(|sample| sample.0 < end / EARLY_PART));
        if late.len() < FEWEST_SAMPLES {
            return Trend::Other;
        }
        // The furthest that a sample lies from the curve of this power through the first sample and the last.
        let (start, first) = late[0];
        let error = |power: i32| {
            let way = |generation: u64| (generation as f64).powi(power) - (start as f64).powi(power);
            let off = |&(generation, population): &(u64, f64)| {
                first + (last - first) * way(generation) / way(end) - population
            };
            late.iter().map(|sample| off(sample).abs()).fold(0.0, f64::max)
        };
        let peak = |samples: &[(u64, f64)]| samples.iter().map(|sample| sample.1).fold(0.0, f64::max);
        match (error(1), error(2), TOLERANCE * (last - first)) {
            (linear, quadratic, allowed) if linear < allowed && linear <= quadratic => Trend::Linear,
            (_, quadratic, allowed) if quadratic < allowed => Trend::Quadratic,
            _ if peak(late) <= (1.0 + TOLERANCE) * peak(early) => Trend::Bounded,
            _ => Trend::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trend(population: impl Fn(f64) -> f64) -> Trend {
        let mut history = History::default();
        (0..50).map(|stage| 1.25f64.powi(stage).ceil()).for_each(|t| history.record(t as u64, population(t)));
        history.trend()
    }

    #[test]
    fn each_trend_is_told_from_the_others() {
        assert_eq!(trend(|t| 500.0 + 20.0 * t.sin()), Trend::Bounded);
        assert_eq!(trend(|t| 100.0 + 1e4 / t), Trend::Bounded);
        assert_eq!(trend(|t| 1e6 + t / 100.0 + 5.0 * t.sin()), Trend::Linear);
        assert_eq!(trend(|t| 4000.0 + t + t * t / 700.0), Trend::Quadratic);
        assert_eq!(trend(f64::sqrt), Trend::Other);
        assert_eq!(trend(|t| t * t.ln().sin().abs()), Trend::Other);
        assert_eq!(History::default().trend(), Trend::Other);
    }
}
