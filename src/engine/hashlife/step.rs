//! What a step asks of the recursion, and why it may be given up.

use crate::{
    base::Error,
    tree::{Full, Id, LEAF_LEVEL, Leaf, MAX_LEVEL, Store, Topic},
};

/// A step's work on the store: the future of a root.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) root: Id,
    pub(super) level: u32,
    /// The step is 2^`exponent` generations. Squares too small for that go as far as they can.
    pub(super) exponent: u32,
    /// The length of a step that falls short of that, since it is not a power of two.
    pub(super) uneven: Option<Uneven>,
    /// The reading of the meter at which to give up.
    pub(super) deadline: u64,
}

/// A length that is not a power of two. Each square is asked for its whole future, or for a *remainder*: what is
/// left of the length after whole futures of its level.
#[derive(Clone, Copy)]
pub(super) struct Uneven {
    generations: u64,
    /// The leaf that stands for this length on tickets.
    label: Id,
    /// From this level up squares are asked for nothing but the remainder, and keep it in their own memos.
    plain_from: u32,
}

impl Uneven {
    pub(super) fn new(generations: u64, store: &mut Store) -> Result<Self, Full> {
        /// A longer length does not fit in a topic, and so needs tickets at every level.
        const MOST_BITS: u32 = 21;
        let mut cells = Leaf::default();
        [cells[0], cells[1]] = [generations as u32, (generations >> 32) as u32];
        let bits = generations.ilog2() + 1;
        let plain_from = if bits <= MOST_BITS { bits + 2 } else { u32::MAX };
        Ok(Self { generations, label: store.leaf(&cells)?, plain_from })
    }

    fn remainder(self, level: u32) -> u64 {
        self.generations & !u64::MAX.unbounded_shl(level - 2)
    }
}

/// How far some squares are to go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leg {
    /// By a power of two: the whole step, or else their whole future.
    Even,
    Remainder,
}

impl Step {
    /// What the memos of `level` are about. Under a rule that alternates a square has another future in the `odd`
    /// phase, but all the legs of a step begin an even number of generations apart.
    pub(super) fn topic(&self, level: u32, odd: bool) -> Topic {
        let length = match self.uneven {
            Some(uneven) if level >= uneven.plain_from => MAX_LEVEL + uneven.generations as u32,
            _ => self.exponent.min(level - 2) + 1,
        };
        2 * length + u32::from(odd)
    }

    /// The label of the tickets on which squares of `level` go this `leg`, if they need any.
    pub(super) fn label(&self, leg: Leg, level: u32) -> Option<Id> {
        self.uneven
            .filter(|uneven| leg == Leg::Remainder && level < uneven.plain_from)
            .map(|uneven| uneven.label)
    }

    /// The uneven length, if squares of `level`, or their `tickets`, go by its remainder.
    fn remainder_of(&self, level: u32, tickets: bool) -> Option<Uneven> {
        self.uneven.filter(|uneven| tickets || level >= uneven.plain_from)
    }

    /// The generations for the kernel to take the smallest squares, or their `tickets`.
    pub(super) fn base_generations(&self, tickets: bool) -> u64 {
        let level = LEAF_LEVEL + 1;
        self.remainder_of(level, tickets)
            .map_or(1 << self.exponent.min(level - 2), |uneven| uneven.remainder(level))
    }

    /// The legs of the parts of squares of `level`, or of their `tickets`. The first may be all that is needed.
    pub(super) fn legs(&self, level: u32, tickets: bool) -> (Leg, Option<Leg>) {
        let Some(uneven) = self.remainder_of(level, tickets) else {
            return (Leg::Even, (self.exponent >= level - 2).then_some(Leg::Even));
        };
        match uneven.remainder(level - 1) {
            0 => (Leg::Even, None),
            rest if rest == uneven.remainder(level) => (Leg::Remainder, None),
            _ => (Leg::Even, Some(Leg::Remainder)),
        }
    }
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
