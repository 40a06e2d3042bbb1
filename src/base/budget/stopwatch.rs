//! How long a unit of an engine's work takes on this machine.
//!
//! Counted work is only an estimate: caches, vector width and threads put it out by a factor of several, and by
//! another factor for each engine. The clock alone is no better, since it runs on while the process is
//! preempted or waits in its monitor. So work is timed in laps of under a millisecond, and a running median of
//! the laps converts work to time.

use std::time::Instant;

/// The least work in a lap. Less would time mostly the reading of the clock.
const LAP_WORK: u64 = 200_000;

/// The least factor by which a lap may move the median, so that it follows a change within some milliseconds.
const LEAST_STEP: f64 = 1.05;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopwatch {
    has_clock: bool,
    nanoseconds_per_unit: f64,
    laps: u32,
    /// The nanoseconds and the work of the present lap, which may span many short calls.
    lap: (f64, u64),
    /// While the stopwatch runs, the time and the meter's total when it was last read.
    last_reading: Option<(Instant, u64)>,
}

impl Stopwatch {
    /// Unless it `has_clock`, a stopwatch takes every unit of work for a nanosecond.
    pub(crate) fn new(has_clock: bool) -> Self {
        // WebAssembly may have no clock to read.
        let has_clock = has_clock && !cfg!(target_family = "wasm");
        Self { has_clock, nanoseconds_per_unit: 1.0, laps: 0, lap: (0.0, 0), last_reading: None }
    }

    /// The time that `work` takes.
    pub(crate) fn nanoseconds(&self, work: u64) -> f64 {
        work as f64 * self.nanoseconds_per_unit
    }

    /// Starts when the meter is at `total`. A universe that has done less than a lap's work is not worth timing.
    pub(super) fn start(self, total: u64) -> Self {
        Self { last_reading: (self.has_clock && total >= LAP_WORK).then(|| (Instant::now(), total)), ..self }
    }

    /// Adds what has passed since the last reading to the lap, and ends the lap if it is long enough.
    pub(super) fn read(mut self, total: u64) -> Self {
        let Some((then, total_then)) = self.last_reading else { return self };
        let now = Instant::now();
        self.last_reading = Some((now, total));
        self.lap = (self.lap.0 + (now - then).as_nanos() as f64, self.lap.1 + (total - total_then));
        if self.lap.1 >= LAP_WORK {
            let (nanoseconds, work) = std::mem::take(&mut self.lap);
            self.follow(nanoseconds / work as f64);
        }
        self
    }

    /// Moves towards `sample` by a bounded factor, which is largest for the first laps.
    fn follow(&mut self, sample: f64) {
        self.laps = self.laps.saturating_add(1);
        let step = (1.0 + 1.0 / f64::from(self.laps)).max(LEAST_STEP);
        let old = self.nanoseconds_per_unit;
        // A clock too coarse to see a lap tells nothing.
        if sample > 0.0 {
            self.nanoseconds_per_unit = sample.clamp(old / step, old * step);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_lap_decides_and_long_interruptions_do_not() {
        let mut stopwatch = Stopwatch::new(false);
        (0..100).for_each(|lap| stopwatch.follow(if lap % 4 == 0 { 1e6 } else { 0.25 }));
        assert_eq!(stopwatch.nanoseconds(1000), 250.0);
    }
}
