//! Objects counted by apgcode.

use std::{cmp::Reverse, collections::BTreeMap, fmt, rc::Rc};

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::{
    allowance::Attempt,
    apgcode::{self, Canonical},
    names,
    orbit::{Object, Orbit},
    split,
    stepper::Stepper,
};
use crate::{
    geometry::Cell,
    rule::{Grid, Rule},
};

/// What a remembered list costs beyond its items: the allocator's header, and its share of a table that has grown.
pub(super) const BYTES_BESIDE_A_LIST: usize = 128;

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
    /// The rule on the plane. The same apgcode may be another object in another rule, so names depend on it.
    rule: Rule,
}

impl Census {
    pub(super) fn empty(rule: &Rule) -> Self {
        Self::from_counts(rule, [])
    }

    /// The census with these counts of distinct apgcodes.
    pub(crate) fn from_counts(rule: &Rule, counts: impl IntoIterator<Item = (String, u64)>) -> Self {
        let mut counts: Vec<(String, u64)> = counts.into_iter().collect();
        counts.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        Self { counts, rule: rule.on(Grid::PLANE) }
    }

    pub(super) fn of(stepper: &mut Stepper, objects: &[Object]) -> Attempt<Self> {
        let mut apgcodes = Apgcodes::default();
        let mut counts: BTreeMap<Rc<str>, u64> = BTreeMap::new();
        for object in objects {
            for code in apgcodes.of(stepper, &object.orbit)?.iter() {
                *counts.entry(Rc::clone(code)).or_default() += 1;
            }
        }
        Ok(Self::from_counts(
            &stepper.rule,
            counts.into_iter().map(|(code, count)| (code.to_string(), count)),
        ))
    }

    /// Each apgcode with its count: the commonest first, and ties in ASCII order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.counts.iter().map(|(apgcode, count)| (apgcode.as_str(), *count))
    }

    /// How many objects have this apgcode.
    pub fn count(&self, apgcode: &str) -> u64 {
        self.iter().find(|&(code, _)| code == apgcode).map_or(0, |(_, count)| count)
    }

    /// The usual name of the object with this apgcode, if it is well known in Life and does the same in this
    /// rule, phase for phase.
    pub fn name(&self, apgcode: &str) -> Option<&'static str> {
        names::in_rule(apgcode, &self.rule)
    }

    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.counts.is_empty()
    }
}

/// The apgcodes of the objects in a group, remembered for each group that has been asked about.
#[derive(Default)]
pub(super) struct Apgcodes {
    /// By the cells of the group's first phase, as it lay on the board.
    by_cells: HashMap<Vec<Cell>, Rc<[Rc<str>]>, FxBuildHasher>,
    /// By the apgcode of the whole group, which all its phases and orientations share.
    by_code: HashMap<String, Rc<[Rc<str>]>, FxBuildHasher>,
    bytes: usize,
}

impl Apgcodes {
    pub(super) fn of(&mut self, stepper: &mut Stepper, orbit: &Orbit) -> Attempt<Rc<[Rc<str>]>> {
        let cells = &orbit.phases[0];
        if let Some(codes) = self.by_cells.get(cells) {
            return Ok(Rc::clone(codes));
        }
        let whole = apgcode::canonical(stepper, orbit)?;
        let codes = match self.by_code.get(&whole.code) {
            Some(codes) => Rc::clone(codes),
            None => {
                let code = whole.code.clone();
                let codes = codes_of_parts(stepper, whole, orbit.period())?;
                self.bytes += 2 * code.len() + (1 + codes.len()) * BYTES_BESIDE_A_LIST;
                Rc::clone(self.by_code.entry(code).or_insert(codes))
            }
        };
        self.bytes += size_of_val(cells.as_slice()) + BYTES_BESIDE_A_LIST;
        self.by_cells.insert(cells.clone(), Rc::clone(&codes));
        Ok(codes)
    }

    /// About how much memory this holds.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

/// Splits a group in its canonical phase and orientation, so that a choice between equally good partitions does
/// not depend on how it lay on the board.
fn codes_of_parts(stepper: &mut Stepper, whole: Canonical, period: u64) -> Attempt<Rc<[Rc<str>]>> {
    let orbit = Orbit::find(stepper, whole.cells, period)?;
    let parts = split::objects(stepper, &orbit)?;
    if parts.len() == 1 {
        return Ok([whole.code.into()].into());
    }
    drop(orbit);
    let code = |cells| {
        let orbit = Orbit::find(stepper, cells, period)?;
        Ok(apgcode::canonical(stepper, &orbit)?.code.into())
    };
    parts.into_iter().map(code).collect()
}

impl<'a> IntoIterator for &'a Census {
    type Item = (&'a str, u64);
    type IntoIter = std::vec::IntoIter<Self::Item>;

    /// As [`Census::iter`].
    fn into_iter(self) -> Self::IntoIter {
        self.iter().collect::<Vec<_>>().into_iter()
    }
}

impl fmt::Display for Census {
    /// Writes a list such as `3 × block, 1 × glider`, with apgcodes where there are no names, or `nothing`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let item = |(code, count)| format!("{count} × {}", self.name(code).unwrap_or(code));
        let items: Vec<String> = self.iter().map(item).collect();
        f.pad(&if items.is_empty() { "nothing".into() } else { items.join(", ") })
    }
}
