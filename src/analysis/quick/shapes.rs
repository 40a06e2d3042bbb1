//! What small shapes do when they are left alone, remembered from one pattern to the next.
//!
//! An answer depends on the shape alone, so no result depends on what is remembered.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::bitmap::ones;
use crate::{
    analysis::{
        allowance::{Attempt, proven},
        cells::sorted,
        census::BYTES_BESIDE_A_LIST,
        orbit::Object,
        stepper::Stepper,
    },
    error::Result,
    geometry::Cell,
};

/// A shape that takes more steps of one cell than this to come back has grown, and is no small object.
const MOST_STEPS: u64 = 100_000;

/// Proves that a sorted list of cells is some periodic objects.
pub(super) type Proof = fn(&mut Stepper, Vec<Cell>) -> Attempt<Vec<Object>>;

/// The outcome of one kind of proof, for each shape that it has been tried on.
pub(super) struct KnownShapes {
    proof: Proof,
    /// A shape is its rows, from the top, with its left edge at bit 0. It has no objects if the proof failed.
    known: HashMap<Box<[u64]>, Vec<Object>, FxBuildHasher>,
    bytes: usize,
}

impl KnownShapes {
    pub(super) fn new(proof: Proof) -> Self {
        Self { proof, known: HashMap::default(), bytes: 0 }
    }

    /// Adds to `objects` those that `rows` are, with their top left at `corner`. Returns whether the proof holds.
    pub(super) fn identify(
        &mut self,
        stepper: &mut Stepper,
        rows: &[u64],
        corner: Cell,
        objects: &mut Vec<Object>,
    ) -> Result<bool> {
        let known = match self.known.get(rows) {
            Some(known) => known,
            None => self.learn(stepper, rows)?,
        };
        objects.extend(known.iter().map(|object| moved(object.clone(), corner)));
        Ok(!known.is_empty())
    }

    #[cold]
    fn learn(&mut self, stepper: &mut Stepper, rows: &[u64]) -> Result<&Vec<Object>> {
        let cells = sorted((0..).zip(rows).flat_map(|(y, &row)| ones(row).map(move |x| (x as i64, y))));
        let objects = proven((self.proof)(stepper.allow(MOST_STEPS), cells))?.unwrap_or_default();
        let phases = objects.iter().flat_map(|object| &object.orbit.phases);
        let lists = phases.map(|phase| phase.capacity() * size_of::<Cell>()).chain([size_of_val(rows)]);
        self.bytes += lists.map(|bytes| bytes + BYTES_BESIDE_A_LIST).sum::<usize>();
        Ok(self.known.entry(rows.into()).or_insert(objects))
    }

    /// About how much memory this holds.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.proof);
    }
}

pub(super) fn moved(object: Object, (dx, dy): Cell) -> Object {
    Object { origin: (object.origin.0 + dx, object.origin.1 + dy), ..object }
}
