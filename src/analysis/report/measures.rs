//! The figures that people look up for an oscillator or a spaceship.

use crate::{
    analysis::lists::{Attempt, Orbit, Stepper, present, shifted},
    cell_set::CellSet,
    rule::Rule,
    tree::SetSink,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Measures {
    /// The births and deaths of one period.
    pub(crate) changes: u64,
    /// The cells that are alive at some times but not at all, and those that are ever alive.
    pub(crate) rotor: u64,
    pub(crate) envelope: u64,
    /// The least and the greatest isotropic rule with the same orbit.
    pub(crate) rules: Option<(Rule, Rule)>,
}

impl Measures {
    pub(crate) fn of(stepper: &mut Stepper, orbit: &Orbit) -> Attempt<Self> {
        let (mut changes, mut used) = (0, [[false; 512]; 2]);
        let (mut stator, mut envelope) = (orbit.phases[0].clone(), CellSet::new());
        let again: Vec<_> = shifted(&orbit.phases[0], orbit.shift).collect();
        for (time, phase) in orbit.phases.iter().enumerate() {
            stepper.spend(2 * phase.len())?;
            let odd = usize::from(stepper.parity(time as i64) != 0);
            stepper.for_each_neighbourhood(phase, |_, around| used[odd][usize::from(around)] = true)?;

            let next = orbit.phases.get(time + 1).unwrap_or(&again);
            let mut survives = present(next);
            changes += phase.len() + next.len() - 2 * phase.iter().filter(|&&cell| survives(cell)).count();
            let mut survives = present(next);
            stator.retain(|&cell| survives(cell));
            envelope.extend(phase.iter().copied());
            stepper
                .meter
                .fit(envelope.len() * SetSink::BYTES_PER_CELL + 2 * size_of_val(again.as_slice()))?;
        }
        // A ship leaves every cell behind in the end.
        let stator = if orbit.moves() { 0 } else { stator.len() };
        Ok(Self {
            changes: changes as u64,
            rotor: (envelope.len() - stator) as u64,
            envelope: envelope.len() as u64,
            rules: stepper.rule.isotropic_range(|around, odd| used[usize::from(odd)][usize::from(around)]),
        })
    }
}
