//! How fast the viewer plays.

use std::{fmt, time::Duration};

use sparselife::Count;

/// The screen is drawn at most 2^this times a second. Past that speed, generations are skipped.
const FRAME_RATE: u32 = 5;
const FASTEST: u32 = 1000;

/// 2^n generations a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speed(u32);

impl Speed {
    pub const FIRST: Self = Self(4);

    /// The speed times 2^`doublings`, as far as speeds go.
    pub fn times(self, doublings: i32) -> Self {
        Self(self.0.saturating_add_signed(doublings).min(FASTEST))
    }

    /// The generations from one frame to the next.
    pub fn per_frame(self) -> Count {
        (FRAME_RATE..self.0).fold(Count::from(1), |count, _| &count + &count)
    }

    /// The time from one frame to the next.
    pub fn interval(self) -> Duration {
        Duration::from_secs(1) / (1 << self.0.min(FRAME_RATE))
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            power @ ..=12 => write!(f, "{} gen/s", 1 << power),
            power => write!(f, "2^{power} gen/s"),
        }
    }
}
