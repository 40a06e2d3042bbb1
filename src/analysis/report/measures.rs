//! The figures that people look up for an oscillator or a spaceship.

use super::objects::Places;
use crate::{
    analysis::lists::{Attempt, Orbit, Stepper, present, shifted},
    base::Cell,
    rule::Rule,
    tree::SetSink,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Measures {
    /// The births and deaths of one period.
    pub(crate) changes: u64,
    /// The least and the greatest isotropic rule with the same orbit.
    pub(crate) rules: Option<(Rule, Rule)>,
}

impl Measures {
    /// Measures `orbit`. If it stays in place, its rotor and its stator are recorded in `places`.
    pub(crate) fn of(stepper: &mut Stepper, orbit: &Orbit, places: &mut Places) -> Attempt<Self> {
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
            (places.rotor, places.stator) = (cells(false).collect(), cells(true).collect());
            stepper.meter.hold((places.rotor.capacity() + places.stator.capacity()) * size_of::<Cell>())?;
        }
        let rules = stepper.rule.isotropic_range(|around, odd| used[usize::from(odd)][usize::from(around)]);
        Ok(Self { changes: changes as u64, rules })
    }
}
