//! What small shapes do when they are left alone, remembered from one pattern to the next.
//!
//! An answer depends on the shape alone, so no result depends on what is remembered.

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::{
    active::{ActiveBitmap, has_room_for},
    bitmap::{BAND, Bitmap, WIDTH, runs},
};
use crate::{
    analysis::{
        lists::{Attempt, CONTACT, Group, Halt, Stepper, proven, require, sorted},
        proofs::periodic_groups,
        report::BYTES_BESIDE_A_LIST,
    },
    base::{Cell, Result},
    tree::ones,
};

/// A shape that takes more steps of one cell than this to come back has grown, and is no small object.
const MOST_STEPS: u64 = 100_000;

/// Proves that a sorted list of cells is some periodic groups.
type Proof = fn(&mut Stepper, Vec<Cell>) -> Attempt<Vec<Group>>;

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

/// Cuts up the usual kind of ash, in which nothing on the bitmap has a period above 2.
///
/// The bitmap is cut into boxes whose cells are out of contact in both phases, so each box runs as it would alone. Only
/// a box that has not been seen before is handed to [`periodic_groups`].
pub(super) struct StillAsh {
    pub(super) shapes: KnownShapes,
    /// The cells of both phases that are in no box yet.
    envelope: Bitmap,
    /// The rows of the present box. The allocation is reused.
    shape: Vec<u64>,
}

impl StillAsh {
    pub(super) fn new() -> Self {
        let shapes = KnownShapes::new(|stepper, cells| periodic_groups(stepper, &cells, 2));
        Self { shapes, envelope: Bitmap::new(), shape: Vec::new() }
    }

    /// Cuts `board` into groups that stay out of contact for two generations, and recur within them.
    pub(super) fn groups(&mut self, stepper: &mut Stepper, board: &mut ActiveBitmap) -> Attempt<Vec<Group>> {
        require(board.extent().is_some_and(has_room_for))?;
        board.envelope(&mut self.envelope);
        let mut groups = Vec::new();
        for (column, bands) in self.envelope.used.clone().iter() {
            for (mut first, end) in runs(bands) {
                while let Some(seed) = self.envelope.first_cell_in(column, first, end) {
                    first = seed.1 as usize / BAND;
                    let area = self.envelope.isolate(seed, CONTACT, WIDTH).ok_or(Halt::Unproven)?;
                    // The box may enclose an earlier one, whose cells have left the envelope.
                    let rows = board.cells.rows(area).zip(self.envelope.rows(area));
                    self.shape.clear();
                    self.shape.extend(rows.map(|(cells, envelope)| cells & envelope));
                    self.envelope.erase(area);
                    let corner = (area.left(), area.top());
                    require(self.shapes.identify(stepper, &self.shape, corner, &mut groups)?)?;
                }
            }
        }
        Ok(groups)
    }
}
