//! What an object is called: its canonical apgcode, and its usual name in rules where it behaves as in Life.

use crate::{
    analysis::lists::{Attempt, Halt, Orbit, Stepper, require, sorted},
    base::{Budget, Cell},
    cell_set::CellSet,
    engine::Core,
    format::spell_apgcode,
    patterns::Pattern,
    rule::{Orientation, Rule},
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

/// No built-in object has a longer period, or a longer apgcode in any phase and orientation.
const LONGEST_PERIOD: u64 = 30;
const LONGEST_CODE: usize = 80;

/// The name of the object that `apgcode` spells, if it has one in Life and goes through the same phases in `rule`.
pub(crate) fn name_in_rule(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    if rule.is_life() {
        return in_life(apgcode);
    }
    // A rule with fewer symmetries may spell an object in another orientation than Life does.
    let may_be_known =
        if rule.is_isotropic() { in_life(apgcode).is_some() } else { apgcode.len() <= LONGEST_CODE };
    if !may_be_known || rule.alternates() {
        return None;
    }
    in_life(&code_in_life(apgcode, rule).ok()?)
}

fn in_life(apgcode: &str) -> Option<&'static str> {
    Pattern::objects().find(|&(code, _)| code == apgcode).map(|(_, name)| name)
}

/// Life's apgcode for the cells of `apgcode`, if they are periodic in Life and `rule` never treats them otherwise.
fn code_in_life(apgcode: &str, rule: &Rule) -> Attempt<String> {
    let cells: CellSet = apgcode.parse().map_err(|_| Halt::Unproven)?;
    let budget = Budget::default();
    let life = Core::from_cells(Rule::LIFE, &budget, [])?;
    let mut stepper = Stepper::new(&life, &budget);
    let orbit = Orbit::find(&mut stepper, sorted(cells), LONGEST_PERIOD)?;
    let mut agree = true;
    for phase in &orbit.phases {
        stepper
            .for_each_site(phase, |site| agree &= rule.lives(site.around) == Rule::LIFE.lives(site.around))?;
    }
    require(agree)?;
    Ok(canonical(&mut stepper, &orbit)?.code)
}

#[cfg(test)]
mod tests {
    use base64::prelude::*;

    use super::*;
    use crate::{Symmetry, Universe};

    #[test]
    fn every_name_belongs_to_the_canonical_code_of_one_object() {
        for (code, name) in Pattern::objects() {
            let analysis = code.parse::<Universe>().unwrap().analyze().unwrap();
            assert_eq!(analysis.name(), Some(name));
            assert_eq!(analysis.census().unwrap().count(code), 1);
        }
    }

    #[test]
    fn every_name_is_found_in_every_orientation_of_a_rule_with_no_symmetry() {
        // Life, but for a birth from seven neighbours in one orientation.
        let lives = |cells: u16| Rule::LIFE.lives(cells) || cells == 0b111_101_110;
        let bytes: Vec<u8> = (0..64)
            .map(|byte| (0..8).fold(0, |bits, bit| 2 * bits + u8::from(lives(8 * byte + bit))))
            .collect();
        let rule: Rule = format!("MAP{}", BASE64_STANDARD_NO_PAD.encode(bytes)).parse().unwrap();
        assert!(!rule.is_isotropic());
        let mut named = 0;
        for (code, name) in Pattern::objects() {
            for symmetry in Symmetry::ALL {
                let cells = code.parse::<CellSet>().unwrap().transformed(symmetry).unwrap();
                let universe = Universe::builder().rule(rule.clone()).build_from(&cells).unwrap();
                let (mut here, mut in_life) = (universe.clone(), cells);
                let is_as_in_life = (0..LONGEST_PERIOD).all(|_| {
                    here.step().unwrap();
                    in_life.step();
                    here.to_cell_set().unwrap() == in_life
                });
                if is_as_in_life {
                    assert_eq!(universe.analyze().unwrap().name(), Some(name), "{symmetry:?}");
                    named += 1;
                }
            }
        }
        let objects = Pattern::objects().count();
        assert!((7 * objects..8 * objects).contains(&named), "{named}");
    }
}
