//! Going back from a settled board to the generation at which it settled.

use super::ash::Outlook;
use crate::{
    analysis::lists::{Attempt, Stepper, WORK_PER_STEP},
    base::Cell,
};

/// A bisection from the input looks no further than this at first.
const FIRST_PROBE: u64 = 1024;

/// The cells of one generation, on the bitmap or on an engine.
pub(crate) trait Board {
    /// The generations since the input.
    fn generation(&self) -> u64;
    fn population(&self) -> u64;
    fn get(&self, cell: Cell) -> bool;
}

/// The first generation from which the board is the ash of `outlook` for ever. If that is past `last`, the result may be
/// any later generation.
///
/// `kept` has some boards in order, the first of them no later than the lifespan. `later` runs a copy of a board on.
pub(crate) fn lifespan<B: Board>(
    stepper: &mut Stepper,
    Outlook { ash, now, .. }: &Outlook,
    last: u64,
    mut kept: Vec<B>,
    mut later: impl FnMut(&mut Stepper, &B, u64) -> Attempt<B>,
) -> Attempt<u64> {
    let (meter, mut earliest) = (stepper.meter.clone(), 0);
    loop {
        let has_settled = |board: &B| {
            let time = board.generation() as i64 - *now as i64;
            if board.generation() < earliest || board.population() != ash.population_at(time) {
                return Ok(false);
            }
            for cell in ash.cells_at(time) {
                meter.spend(WORK_PER_STEP, 0)?;
                if !board.get(cell) {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut end = *now;
        while kept.len() > 1 && has_settled(&kept[kept.len() - 1])? {
            end = kept.pop().map_or(end, |board| board.generation());
        }
        let Some(early) = kept.last_mut().filter(|early| early.generation() <= last) else { return Ok(*now) };
        let found = bisect(early, end, |board, generations| later(stepper, board, generations), has_settled)?;
        // A board may look like its ash and still have an encounter to come that leaves no trace.
        let Some(clash) = ash.last_clash(stepper, (now - found) as i64)? else { return Ok(found) };
        earliest = now + 1 - clash.unsigned_abs();
    }
}

/// Bisects for a generation at which `is_so` turns true, given that it is true at `end`.
///
/// The result is the generation of `early`, or one that follows a generation at which `is_so` is false. `early` moves up
/// towards it, by powers of two.
pub(crate) fn bisect<B: Board>(
    early: &mut B,
    mut end: u64,
    mut later: impl FnMut(&B, u64) -> Attempt<B>,
    is_so: impl Fn(&B) -> Attempt<bool>,
) -> Attempt<u64> {
    if is_so(early)? {
        return Ok(early.generation());
    }
    while end - early.generation() > 1 {
        // `end` may be very far off, so a probe goes no further than doubles the run.
        let most = (end - early.generation() - 1).min(early.generation().max(FIRST_PROBE));
        let probe = later(early, 1 << most.ilog2())?;
        if is_so(&probe)? {
            end = probe.generation();
        } else {
            *early = probe;
        }
    }
    Ok(end)
}
