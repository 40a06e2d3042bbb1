//! The moving parts of a pattern that grows.

use super::orbit::Velocity;

/// A part of a growing pattern that travels, and makes or uses up a trail: a puffer's engine, or the burning
/// end of a fuse. Everything that travels at the same velocity is one front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Front {
    displacement: (i64, i64),
    period: u64,
}

impl Front {
    pub(super) fn new(displacement: (i64, i64), period: u64) -> Self {
        Self { displacement, period }
    }

    /// The least period of the front, with the trails that it leaves.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far that period moves it, to the right and down.
    pub fn displacement(&self) -> (i64, i64) {
        self.displacement
    }

    /// The speed, written as [`Analysis::speed`](super::Analysis::speed) writes it.
    pub fn speed(&self) -> String {
        Velocity::new(self.displacement, self.period).to_string()
    }
}
