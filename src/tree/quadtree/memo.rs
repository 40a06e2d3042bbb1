//! The square that a node remembers for the tree's user. It lies beside the node's quarters, where reading it
//! costs no second cache miss.
//!
//! Threads read and write memos without a lock. During one run of the threads a node is only ever given one
//! memo, so the worst that a race can do is to have two of them work it out.
//!
//! A node that needs more memos gets a *ticket* for each: a node whose first quarter is that node, and whose second
//! is a leaf that serves as a label. No real square mixes levels so. A ticket is found, given a memo and collected
//! like any other node.

use std::sync::atomic::{
    AtomicU32,
    Ordering::{Acquire, Release},
};

use super::Id;

/// What a memo is for, such as the length of a step. It is never 0, and has 23 bits.
pub(crate) type Topic = u32;

/// The time at which a memo was last of use, in ticks of [`Store::clock`](super::Store). It wraps.
pub(super) type Tick = u8;

/// Set in the state of a node whose memo is being worked out. The other bits then number the run of the threads,
/// so that the claims of an abandoned run count for nothing.
const CLAIMED: u32 = 1 << 31;

/// A node's memo, and its state: 0, a claim, or a topic and a tick.
#[derive(Clone, Copy)]
pub(super) struct Memo<'a>(pub(super) &'a [AtomicU32; 2]);

/// The state of a node's memo, as read at one moment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct State(u32);

impl State {
    pub(super) const NOTHING: Self = Self(0);
    /// The number of a run is less than this.
    pub(super) const RUNS: u32 = CLAIMED;

    #[inline(always)]
    pub(super) fn knowing(topic: Topic, used: Tick) -> Self {
        Self(topic << Tick::BITS | u32::from(used))
    }

    #[inline(always)]
    pub(super) fn claimed_in(run: u32) -> Self {
        Self(CLAIMED | run)
    }

    #[inline(always)]
    pub(super) fn knows(self, topic: Topic) -> bool {
        self.0 >> Tick::BITS == topic
    }

    /// When the memo was last of use, if there is one.
    #[inline(always)]
    pub(super) fn last_use(self) -> Option<Tick> {
        (self.0 != 0 && self.0 & CLAIMED == 0).then_some(self.0 as Tick)
    }
}

impl Memo<'_> {
    #[inline(always)]
    pub(super) fn state(self) -> State {
        State(self.0[1].load(Acquire))
    }

    #[inline(always)]
    pub(super) fn set_state(self, state: State) {
        self.0[1].store(state.0, Release);
    }

    /// The remembered square. It means something only once the state has been seen to know it.
    #[inline(always)]
    pub(super) fn square(self) -> Id {
        Id(self.0[0].load(Acquire))
    }

    #[inline(always)]
    pub(super) fn set(self, square: Id, state: State) {
        self.0[0].store(square.0, Release);
        self.set_state(state);
    }
}
