//! Every fraction of a memory limit that is set aside for something.

/// One part in so many of a [`MemoryLimit`](super::MemoryLimit).
#[derive(Clone, Copy)]
pub(crate) struct Share(pub(super) usize);

impl Share {
    /// What may be held for a moment beyond the limit. Without it a full engine could never hand its cells on.
    pub(crate) const HEADROOM: Self = Self(8);

    /// The most that a trial of HashLife may fill while it is losing.
    pub(crate) const TRIAL: Self = Self(16);
    /// A HashLife store below this size needs no collection soon, so it keeps its futures and does not track their use.
    pub(crate) const ROOMY_STORE: Self = Self(4);
    /// The clock that dates a store's futures ticks each time that new ones have filled this much.
    pub(crate) const TICK: Self = Self(32);
    /// The answers to queries that a tree remembers.
    pub(crate) const ANSWERS: Self = Self(16);
    /// The most that cells may take if there must be room to copy them, or for them to double.
    pub(crate) const ONE_OF_TWO: Self = Self(2);
    /// Each of the four copies of a board that the searches for a cycle hold.
    pub(crate) const CYCLE_COPY: Self = Self(4);
    /// Each board that an envelope needs: the run, an earlier copy of it, and the cells gathered as tiles and as a tree.
    pub(crate) const ENVELOPE: Self = Self(4);

    /// The finished jobs that wait for their turn in the queue.
    pub(crate) const WAITING_JOBS: Self = Self(16);
    /// The census of a search.
    #[cfg(feature = "search")]
    pub(crate) const CENSUS: Self = Self(4);
    /// The band of a picture that is exposed at a time.
    #[cfg(feature = "render")]
    pub(crate) const BAND: Self = Self(16);

    /// The shapes that a thread remembers from one analysis to the next.
    pub(crate) const SHAPES: Self = Self(8);
    /// Each board of an analysis: the input, a walk, the leaps, and two for a stopover or a comparison.
    pub(crate) const RUN: Self = Self(5);
    /// Each of the boards that a proof or a bisection compares.
    pub(crate) const COMPARED_BOARD: Self = Self(3);
    /// The populations that a run remembers.
    pub(crate) const POPULATIONS: Self = Self(4);
}
