//! The figures that people look up for an oscillator or a spaceship.

use super::verdict::Analysis;
use crate::{
    analysis::lists::{Attempt, Orbit, Stepper, present, shifted},
    base::Cell,
    tree::SetSink,
};

/// Gives the `verdict` the heat and the range of rules of `orbit`, and its rotor and stator if it stays in place.
pub(crate) fn measure(stepper: &mut Stepper, orbit: &Orbit, verdict: &mut Analysis) -> Attempt<()> {
    stepper.meter.fit(orbit.bytes())?;
    let (mut changes, mut used) = (0, [[false; 512]; 2]);
    for (time, phase) in orbit.phases.iter().enumerate() {
        stepper.spend(2 * phase.len())?;
        let odd = usize::from(stepper.parity(time as i64) != 0);
        stepper.for_each_neighbourhood(phase, |_, around| used[odd][usize::from(around)] = true)?;
        let (next, shift) =
            orbit.phases.get(time + 1).map_or((&orbit.phases[0], orbit.shift), |next| (next, (0, 0)));
        let mut was_alive = present(phase);
        changes +=
            phase.len() + next.len() - 2 * shifted(next, shift).filter(|&cell| was_alive(cell)).count();
    }
    if !orbit.moves() {
        // Among the cells of all phases, one of the stator comes once for each phase.
        let mut all = orbit.phases.concat();
        stepper.meter.sort(&mut all)?;
        let cells = |in_stator: bool| {
            let runs =
                all.chunk_by(Cell::eq).filter(move |run| (run.len() == orbit.phases.len()) == in_stator);
            runs.map(|run| run[0])
        };
        // The caller will want them as sets.
        let for_sets = all.chunk_by(Cell::eq).count() * SetSink::BYTES_PER_CELL;
        stepper.meter.fit(for_sets.max(3 * size_of_val(all.as_slice())))?;
        let places = &mut verdict.places;
        (places.rotor, places.stator) = (cells(false).collect(), cells(true).collect());
        stepper.meter.hold((places.rotor.capacity() + places.stator.capacity()) * size_of::<Cell>())?;
    }
    let rules = stepper.rule.isotropic_range(|around, odd| used[usize::from(odd)][usize::from(around)]);
    (verdict.changes, verdict.rules) = (Some(changes as u64), rules.map(Box::new));
    Ok(())
}
