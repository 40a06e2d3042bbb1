//! Reading a universe from a file, and writing it to one.

/// What a universe keeps from its file apart from the cells, the rule and the generation.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes {}

/// The choices of a [`Builder`](super::Builder) that concern reading alone.
#[derive(Clone, Debug, Default)]
pub(super) struct Reading {}
