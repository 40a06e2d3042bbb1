//! Parts of a board as sorted lists of cells, the form in which proofs handle them.

mod cells;
mod orbit;
mod stepper;

pub(super) use {cells::*, orbit::*, stepper::*};
