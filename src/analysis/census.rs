//! Objects counted by apgcode.

use std::{cmp::Reverse, collections::BTreeMap, fmt, rc::Rc};

use super::{
    allowance::Attempt,
    apgcode::{self, Canonical},
    names,
    orbit::{Object, Orbit},
    split,
    stepper::Stepper,
};
use crate::rule::Rule;

/// How many there are of each still life, oscillator and spaceship.
///
/// An object is a set of cells that cannot be split into parts that would each do the same alone. So the
/// aircraft carrier and the pulsar are one object each, and the bi-block is two blocks.
///
/// ```
/// use sparselife::{CellSet, Universe};
///
/// let row_of_seven: CellSet = (0..7).map(|x| (x, 0)).collect();
/// let analysis = Universe::from(row_of_seven).analyze()?;
/// let census = analysis.census().unwrap();
/// assert_eq!(census.iter().collect::<Vec<_>>(), [("xs6_696", 4)]);
/// assert_eq!(census.to_string(), "4 × beehive");
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Census {
    counts: Vec<(String, u64)>,
    /// The same apgcode may be another object in another rule, so only Life has names.
    is_life: bool,
}

impl Census {
    pub(super) fn empty(rule: &Rule) -> Self {
        Self { counts: Vec::new(), is_life: rule.is_life() }
    }

    pub(super) fn of(stepper: &mut Stepper, objects: &[Object]) -> Attempt<Self> {
        let mut orbits: Vec<&Rc<Orbit>> = objects.iter().map(|object| &object.orbit).collect();
        orbits.sort_by_key(|orbit| &orbit.phases[0]);
        let mut known: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        for same in orbits.chunk_by(|a, b| Rc::ptr_eq(a, b)) {
            let whole = apgcode::canonical(stepper, same[0])?;
            let code = whole.code.clone();
            if !known.contains_key(&code) {
                known.insert(code.clone(), parts(stepper, whole, same[0].period())?);
            }
            for part in &known[&code] {
                *counts.entry(part.clone()).or_default() += same.len() as u64;
            }
        }
        let mut counts: Vec<(String, u64)> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        Ok(Self { counts, ..Self::empty(&stepper.rule) })
    }

    /// Each apgcode with its count: the commonest first, and ties in ASCII order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.counts.iter().map(|(apgcode, count)| (apgcode.as_str(), *count))
    }

    /// How many objects have this apgcode.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.iter().find(|&(code, _)| code == apgcode).map_or(0, |(_, count)| count)
    }

    /// The usual name of the object with this apgcode, if the rule is Life and the object is well known.
    pub fn name(&self, apgcode: &str) -> Option<&'static str> {
        names::in_life(apgcode).filter(|_| self.is_life)
    }

    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }
}

/// The apgcodes of the objects in a group.
///
/// The group is split in its canonical phase and orientation, so that a choice between equally good
/// partitions does not depend on how it lay on the board.
fn parts(stepper: &mut Stepper, whole: Canonical, period: u64) -> Attempt<Vec<String>> {
    let orbit = Orbit::find(stepper, whole.cells, period)?;
    let parts = split::objects(stepper, &orbit)?;
    if parts.len() == 1 {
        return Ok(vec![whole.code]);
    }
    drop(orbit);
    let code = |cells| {
        let orbit = Orbit::find(stepper, cells, period)?;
        Ok(apgcode::canonical(stepper, &orbit)?.code)
    };
    parts.into_iter().map(code).collect()
}

impl fmt::Display for Census {
    /// Writes a list such as `3 × block, 1 × glider`, with apgcodes where there are no names, or `nothing`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |(code, count)| format!("{count} × {}", self.name(code).unwrap_or(code));
        let items: Vec<String> = self.iter().map(item).collect();
        f.pad(&if items.is_empty() { "nothing".into() } else { items.join(", ") })
    }
}
