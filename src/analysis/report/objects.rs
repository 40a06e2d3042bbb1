//! The objects of a census, each at its place.

use std::{
    collections::BTreeMap,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::{catalogue::PlacedObject, census::Census};
use crate::{base::Cell, cell_set::CellSet, rule::Grid};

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
    ///
    /// An object that lies across a seam of a torus has cells at both edges of the board.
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

/// The cells of the objects, the rotor and the stator. They become sets only if someone asks for them.
#[derive(Clone, Default)]
pub(crate) struct Places {
    /// The apgcode, the population, the period and the displacement of each object, and the cells of all in that order.
    pub(crate) kinds: Vec<(Arc<str>, usize, u64, Cell)>,
    cells: Vec<Cell>,
    pub(crate) rotor: Vec<Cell>,
    pub(crate) stator: Vec<Cell>,
    /// The shift that takes the cells to the coordinates of the input.
    pub(crate) offset: Cell,
}

impl Places {
    /// Records where `objects` are at `time`. One that lies across a seam of `grid` goes on at the other side.
    pub(crate) fn record(&mut self, objects: Vec<PlacedObject>, time: i64, grid: Grid) {
        self.kinds.reserve_exact(objects.len());
        self.cells.reserve_exact(objects.iter().map(|object| object.group.population_at(time)).sum());
        for PlacedObject { apgcode, group } in objects {
            self.cells.extend(group.cells_at(time).filter_map(|cell| grid.fold(cell)));
            self.kinds.push((apgcode, group.population_at(time), group.orbit.period(), group.orbit.shift));
        }
    }

    /// `cells` in the coordinates of the input, unless one lies beyond `i64`.
    pub(super) fn placed(&self, cells: &[Cell]) -> Option<CellSet> {
        cells.iter().map(|&(x, y)| x.checked_add(self.offset.0).zip(y.checked_add(self.offset.1))).collect()
    }

    /// The objects in reading order of their first cells, unless one lies beyond `i64`.
    pub(super) fn list(&self, census: &Census) -> Option<Vec<Object>> {
        let names: BTreeMap<_, _> = census.iter().map(|(code, _)| (code, census.name(code))).collect();
        let (mut objects, mut rest) = (Vec::new(), self.cells.as_slice());
        for (apgcode, population, period, displacement) in self.kinds.iter().cloned() {
            let cells = self.placed(rest.split_off(..population)?)?;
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
