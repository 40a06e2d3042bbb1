//! Parts of a board as sorted lists of cells, the form in which proofs handle them.

mod attempt;
mod board;
mod cells;
mod orbit;
mod stepper;

pub(super) use {attempt::*, board::*, cells::*, orbit::*, stepper::*};
