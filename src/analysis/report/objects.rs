//! The objects of a census, each at its place.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::{catalogue::Part, census::Census};
use crate::{base::Cell, cell_set::CellSet};

/// A still life, an oscillator or a spaceship where it lies on the board. See [`Analysis::objects`](super::Analysis::objects).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    apgcode: Arc<str>,
    name: Option<&'static str>,
    cells: CellSet,
    period: u64,
    displacement: (i64, i64),
}

impl Object {
    /// The apgcode under which the census counts it.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// Its usual name, as [`Census::name`] gives it.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// Its live cells, in the coordinates of the pattern that was analyzed.
    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    /// Its own least period.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far that period moves it, to the right and down. Only a spaceship's is not `(0, 0)`.
    pub fn displacement(&self) -> (i64, i64) {
        self.displacement
    }
}

/// What the objects are made from, if someone asks for them.
#[derive(Clone, Default)]
pub(crate) struct Places {
    /// The apgcode, the population, the period and the displacement of each object, and the cells of all in that order.
    pub(crate) kinds: Vec<(Arc<str>, usize, u64, Cell)>,
    cells: Vec<Cell>,
    /// The shift that takes the cells to the coordinates of the input.
    pub(crate) offset: Cell,
}

impl Places {
    /// Records where `parts` are at `time`.
    pub(crate) fn record(&mut self, parts: Vec<Part>, time: i64) {
        self.kinds.reserve_exact(parts.len());
        self.cells.reserve_exact(parts.iter().map(|part| part.group.population_at(time)).sum());
        for Part { apgcode, group } in parts {
            self.cells.extend(group.cells_at(time));
            self.kinds.push((apgcode, group.population_at(time), group.orbit.period(), group.orbit.shift));
        }
    }

    /// The objects in reading order of their first cells, unless one lies beyond `i64`.
    pub(super) fn list(&self, census: &Census) -> Option<Vec<Object>> {
        let names: BTreeMap<_, _> = census.iter().map(|(code, _)| (code, census.name(code))).collect();
        let placed = |&(x, y): &Cell| x.checked_add(self.offset.0).zip(y.checked_add(self.offset.1));
        let (mut objects, mut cells) = (Vec::new(), self.cells.iter().map(placed));
        for (apgcode, population, period, displacement) in self.kinds.iter().cloned() {
            let cells = cells.by_ref().take(population).collect::<Option<_>>()?;
            objects.push(Object { name: names[&*apgcode], apgcode, cells, period, displacement });
        }
        objects.sort_by_cached_key(|object| object.cells.iter().map(|(x, y)| (y, x)).min());
        Some(objects)
    }
}

/// Places make no difference between verdicts: a pattern has the same one wherever it lies.
impl PartialEq for Places {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Places {}

impl Hash for Places {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Places").finish_non_exhaustive()
    }
}
