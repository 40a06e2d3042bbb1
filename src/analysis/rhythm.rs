//! Periods in the population: cheap hints at when to try a proof, and never part of one.

/// Chaos seldom repeats this many populations by chance.
const CONVINCING: usize = 16;

/// The period of the longest stretch, at the end of `populations`, that goes through one at least twice.
pub(super) fn steady(populations: &[u64]) -> Option<u64> {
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
pub(super) fn growing(populations: &[u64]) -> Option<u64> {
    let len = populations.len();
    let gains_evenly = |lag: usize| {
        let gain = |at: usize| populations[at].checked_sub(populations[at - lag]).filter(|&gain| gain > 0);
        let stretch = lag.max(CONVINCING).max(len / 8);
        2 * lag + stretch <= len
            && (len - stretch..len).rev().all(|at| gain(at).is_some() && gain(at) == gain(at - lag))
    };
    (1..=len / 3).find(|&lag| gains_evenly(lag)).map(|lag| lag as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_period_wins_over_a_quiet_stretch_within_it() {
        let populations: Vec<u64> = (0..250).map(|n| 10 + u64::from(n % 100 == 7)).collect();
        assert_eq!(steady(&populations), Some(100));
        assert_eq!(steady(&populations[..150]), Some(1));
        assert_eq!(steady(&populations[..110]), None);
        assert_eq!(growing(&populations), None);
    }

    #[test]
    fn growth_is_seen_through_ships_that_swell_in_step() {
        let populations: Vec<u64> = (0..400).map(|n| 50 + n / 46 * (9 + 3 * (n % 2))).collect();
        assert_eq!(growing(&populations), Some(46));
    }
}
