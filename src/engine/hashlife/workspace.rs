//! The buffers that the recursion works in.

use crate::{
    engine::Pad,
    tree::{Buffers, Id, Quarters},
};

/// What one call of the recursion is working on.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Squares whose futures are not known.
    pub(super) unknown: Vec<Id>,
    /// Those of them that are being worked out here, each once.
    pub(super) batch: Vec<Id>,
    /// The smaller squares that those are made of: of each the four corners, then of each the five that
    /// overlap them, then of each the four for the second half of the step.
    pub(super) parts: Vec<Id>,
}

/// The buffers of one thread, which the calling thread keeps from step to step.
#[derive(Clone, Default)]
pub(super) struct Workspace {
    pub(super) store: Buffers,
    pub(super) scratch: Scratch,
}

#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// Indexed by the depth of the recursion.
    pub(super) frames: Vec<Frame>,
    pub(super) squares: Vec<Quarters>,
    pub(super) results: Vec<Id>,
    pub(super) pad: Box<Pad>,
}

impl Workspace {
    /// The squares that a halted recursion was working on.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = Id> {
        self.scratch.frames.iter().rev().flat_map(|frame| frame.parts.iter().chain(&frame.batch)).copied()
    }
}
