//! Guessing how far the regions of a board move in one period. A wrong guess only makes the proof fail.

use super::model::Laps;
use crate::{
    analysis::lists::{
        Attempt, CONTACT, Halt, Stepper, along_open_axes, distance, holds, moved, present, require,
    },
    base::Cell,
};

/// A model keeps a bit for each shift in a `u32`.
const MOST_SHIFTS: usize = u32::BITS as usize;

/// The cells by which the candidates for one shift are compared: enough to span several small objects.
const SAMPLE: usize = 64;

/// Shifts such that each cell of the middle lap came by one of them, and goes on by the same.
///
/// The first cell that the shifts so far do not explain lies at the rim of all such cells. So it is not in the
/// middle of a trail, where any multiple of the trail's spacing would explain it.
pub(super) fn guess_shifts(stepper: &mut Stepper, laps: &Laps, period: u64) -> Attempt<Vec<Cell>> {
    let [before, now, after] = laps;
    // For each cell, a bit for each shift that explains it.
    let (mut shifts, mut ways) = (vec![(0, 0)], vec![0u32; now.len()]);
    loop {
        let (number, shift) = (shifts.len() - 1, shifts[shifts.len() - 1]);
        stepper.spend(now.len() / 2)?;
        let (mut came, mut goes, mut unexplained) = (present(before), present(after), Vec::new());
        for (bits, &cell) in ways.iter_mut().zip(now) {
            *bits |= u32::from(came(moved(cell, shift, -1)) && goes(moved(cell, shift, 1))) << number;
            unexplained.extend((*bits == 0).then_some(cell));
        }
        if unexplained.is_empty() {
            break;
        }
        require(shifts.len() < MOST_SHIFTS)?;
        shifts.push(best_shift(stepper, laps, &unexplained, period as i64)?);
    }
    // A shift that explains no cell alone is dropped. Otherwise it would seem to be a region with trails of its own.
    let mut needed = u32::MAX;
    for number in 1..shifts.len() {
        let others = needed & !(1 << number);
        if ways.iter().all(|bits| bits & others != 0) {
            needed = others;
        }
    }
    Ok((0..).zip(shifts).filter(|(number, _)| needed >> number & 1 == 1).map(|(_, shift)| shift).collect())
}

/// The shift that explains the first of the `unexplained` cells, and the most others near it.
fn best_shift(stepper: &mut Stepper, laps: &Laps, unexplained: &[Cell], period: i64) -> Attempt<Cell> {
    let [before, now, after] = laps;
    let (grid, first) = (stepper.rule.grid(), unexplained[0]);
    let explains =
        |(dx, dy): Cell, (x, y): Cell| holds(after, (x + dx, y + dy)) && holds(before, (x - dx, y - dy));
    let in_contact: Vec<Cell> =
        now.iter().copied().filter(|&cell| distance(cell, first) <= CONTACT).collect();
    let mut sample = unexplained.to_vec();
    if sample.len() > SAMPLE {
        sample.select_nth_unstable_by_key(SAMPLE, |&cell| distance(cell, first));
        sample.truncate(SAMPLE);
    }

    let mut best = None;
    for &origin in before.iter().filter(|&&origin| distance(origin, first) <= period) {
        let shift = (first.0 - origin.0, first.1 - origin.1);
        stepper.spend(1)?;
        if along_open_axes(grid, shift) == shift && in_contact.iter().all(|&cell| explains(shift, cell)) {
            stepper.spend(2 * SAMPLE)?;
            let explained = sample.iter().filter(|&&cell| explains(shift, cell)).count();
            best = best.max(Some((explained, -distance(origin, first), shift)));
        }
    }
    best.map(|(_, _, shift)| shift).ok_or(Halt::Unproven)
}
