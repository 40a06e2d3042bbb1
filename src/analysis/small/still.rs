//! Cutting up the usual kind of ash, in which nothing on the bitmap has a period above 2.
//!
//! The bitmap is cut into boxes whose cells are out of contact in both phases, so each box runs as it would alone. Only
//! a box that has not been seen before is handed to [`periodic_groups`].

use super::{
    active::{ActiveBitmap, has_room_for},
    bitmap::{BAND, Bitmap, WIDTH, runs},
    shapes::KnownShapes,
};
use crate::analysis::{
    lists::{Attempt, CONTACT, Group, Halt, Stepper, require},
    proofs::periodic_groups,
};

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
