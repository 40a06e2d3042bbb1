//! What a step asks of the recursion, and why it may be given up.

use crate::{
    error::Error,
    quadtree::{Full, Id},
};

/// A step's work on the store: the future of a root.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) root: Id,
    pub(super) level: u32,
    /// The step is 2^`exponent` generations. Squares too small for that go as far as they can.
    pub(super) exponent: u32,
    /// The reading of the meter at which to give up.
    pub(super) deadline: u64,
}

/// Why a step was abandoned.
pub(super) enum Halt {
    /// The store has no vacancy.
    Full,
    /// It took more work than it was allowed.
    Overdue,
    Failed(Error),
}

impl From<Full> for Halt {
    fn from(Full: Full) -> Self {
        Self::Full
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
