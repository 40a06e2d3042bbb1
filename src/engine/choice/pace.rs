//! What the policy measures: the time that a generation takes, and whether the pattern is dying down or growing.

/// The time of a generation, averaged over the recent past.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    time: f64,
    generations: f64,
}

impl Pace {
    /// Adds a stretch of the run. Earlier ones fade out as about `horizon` of time passes.
    pub(super) fn add(&mut self, time: f64, generations: f64, horizon: f64) {
        let kept = (1.0 - time / horizon).max(0.0);
        *self = Self { time: kept * self.time + time, generations: kept * self.generations + generations };
    }

    /// The time of a generation, if any has been seen.
    pub(super) fn get(self) -> Option<f64> {
        (self.generations > 0.0).then(|| self.time / self.generations)
    }

    pub(super) fn of(time: f64) -> Self {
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
pub(super) struct Trend {
    generations: f64,
    /// The generations and the population at the last count.
    counted: Option<(f64, f64)>,
    /// Whether the population fell between the last two counts, and whether it rose.
    pub(super) is_cooling: bool,
    pub(super) is_growing: bool,
}

impl Trend {
    pub(super) fn add(&mut self, generations: f64, population: impl FnOnce() -> f64) {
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
