//! What small shapes do when they are left alone, remembered from one pattern to the next.
//!
//! An answer depends on the shape alone, so no result depends on what is remembered.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::{
    analysis::{
        lists::{Attempt, Group, Stepper, proven, sorted},
        report::BYTES_BESIDE_A_LIST,
    },
    base::{Cell, Result},
    tree::ones,
};

/// A shape that takes more steps of one cell than this to come back has grown, and is no small object.
const MOST_STEPS: u64 = 100_000;

/// Proves that a sorted list of cells is some periodic groups.
pub(super) type Proof = fn(&mut Stepper, Vec<Cell>) -> Attempt<Vec<Group>>;

/// The outcome of one kind of proof, for each shape that it has been tried on.
pub(super) struct KnownShapes {
    proof: Proof,
    /// A shape is its rows, from the top, with its left edge at bit 0. It has no groups if the proof failed.
    known: HashMap<Box<[u64]>, Vec<Group>, FxBuildHasher>,
    /// About how much memory that takes.
    pub(super) bytes: usize,
}

impl KnownShapes {
    pub(super) fn new(proof: Proof) -> Self {
        Self { proof, known: HashMap::default(), bytes: 0 }
    }

    /// Adds to `groups` those that `rows` are, with their top left at `corner`. Returns whether the proof holds.
    pub(super) fn identify(
        &mut self,
        stepper: &mut Stepper,
        rows: &[u64],
        corner: Cell,
        groups: &mut Vec<Group>,
    ) -> Result<bool> {
        let known = match self.known.get(rows) {
            Some(known) => known,
            None => self.learn(stepper, rows)?,
        };
        groups.extend(known.iter().map(|group| group.clone().moved(corner)));
        Ok(!known.is_empty())
    }

    #[cold]
    fn learn(&mut self, stepper: &mut Stepper, rows: &[u64]) -> Result<&Vec<Group>> {
        let cells = sorted((0..).zip(rows).flat_map(|(y, &row)| ones(row).map(move |x| (x as i64, y))));
        let groups = proven((self.proof)(stepper.allow(MOST_STEPS), cells))?.unwrap_or_default();
        let orbits =
            groups.iter().map(|group| group.orbit.bytes() + group.orbit.phases.len() * BYTES_BESIDE_A_LIST);
        self.bytes += orbits.sum::<usize>() + size_of_val(rows) + BYTES_BESIDE_A_LIST;
        Ok(self.known.entry(rows.into()).or_insert(groups))
    }
}
