//! Brent's method of finding a cycle with one stored sample.

/// An earlier sample that later ones are compared with. It is replaced each time their number has doubled, so
/// sooner or later it lies on the cycle and is kept for a whole period.
#[derive(Clone)]
pub(crate) struct Brent<T> {
    /// The sample to compare with.
    pub(crate) kept: Option<T>,
    samples: u64,
}

impl<T> Default for Brent<T> {
    fn default() -> Self {
        Self { kept: None, samples: 0 }
    }
}

impl<T> Brent<T> {
    /// Counts a sample that did not match, and keeps it if it is time to. Only then is `sample` called.
    pub(crate) fn offer<E>(&mut self, sample: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
        self.samples += 1;
        if self.samples.is_power_of_two() {
            self.kept = None;
            self.kept = Some(sample()?);
        }
        Ok(())
    }

    pub(crate) fn samples(&self) -> u64 {
        self.samples
    }
}
