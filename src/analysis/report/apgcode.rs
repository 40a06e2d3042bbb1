//! Choosing the canonical apgcode of an orbit.

use crate::{
    analysis::lists::{Attempt, Halt, Orbit, Stepper},
    base::Cell,
    format::spell_apgcode,
    rule::Orientation,
};

/// What spelling takes for each cell of a phase: two turned copies, and the cell's place in its strip.
const BYTES_PER_CELL: usize = 4 * size_of::<Cell>();

pub(crate) struct Canonical {
    pub(crate) code: String,
    /// The cells that the code spells: the phase of `time`, laid in `orientation`.
    pub(crate) cells: Vec<Cell>,
    pub(crate) time: i64,
    pub(crate) orientation: Orientation,
}

/// The shortest code over all phases and the orientations of the rule, and of those the first in ASCII order.
pub(crate) fn canonical(stepper: &mut Stepper, orbit: &Orbit) -> Attempt<Canonical> {
    let mut best: Option<Canonical> = None;
    let orientations = stepper.rule.orientations();
    // A code is read as an even generation.
    for (time, phase) in (0..).zip(&orbit.phases).step_by(1 + usize::from(stepper.rule.alternates())) {
        stepper.meter.fit(phase.len() * BYTES_PER_CELL)?;
        for &orientation in &orientations {
            stepper.spend(phase.len())?;
            let cells: Vec<Cell> = phase.iter().filter_map(|&cell| orientation.apply(cell)).collect();
            let code = spell_apgcode(&cells, &stepper.meter)?;
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.code.len(), &best.code)) {
                best = Some(Canonical { code, cells, time, orientation });
            }
        }
    }
    let mut best = best.ok_or(Halt::Unproven)?;
    stepper.meter.sort(&mut best.cells)?;
    best.code = match orbit.period() {
        period if orbit.moves() => format!("xq{period}_{}", best.code),
        1 => format!("xs{}_{}", best.cells.len(), best.code),
        period => format!("xp{period}_{}", best.code),
    };
    Ok(best)
}
