//! The board as a hash set of live cells: the heart of the crate, and the definition of right.

mod components;
mod compose;
mod key;
mod symmetry;
mod traits;

pub use compose::Combine;
pub(crate) use key::{Key, KeyMap};
pub(crate) use symmetry::Motion;
pub use symmetry::Symmetry;
pub use traits::{IntoIter, Iter};

use crate::base::{Cell, FastSet, Rect};

/// Conway's Life on a board with no edges, stored as the coordinates of its live cells.
///
/// Memory and time follow the population alone, however far apart the cells are.
///
/// ```
/// use sparselife::CellSet;
///
/// let mut blinker = CellSet::from_iter([(0, 1), (1, 1), (2, 1)]);
/// blinker.step();
/// assert_eq!(blinker, CellSet::from_iter([(1, 0), (1, 1), (1, 2)]));
/// ```
///
/// Take a set to build, move and compare patterns. [`step`](Self::step) is the plain definition, and
/// [`advance`](Self::advance) takes many steps at once on the fast engines. To step and look again and again, as a game
/// or a search does, keep a [`Universe`](crate::Universe): its steps are tens of times as fast.
#[derive(Default)]
pub struct CellSet {
    live: FastSet<Key>,
    /// Empty between steps, and kept only so that a step need not allocate.
    tally: KeyMap<u8>,
}

const NEIGHBOURS: [Cell; 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

impl CellSet {
    /// Advances one generation of Conway's Life on the unbounded plane.
    ///
    /// # Panics
    /// Before changing anything, if a live cell has a coordinate of `i64::MIN` or `i64::MAX`, since its
    /// neighbours have no coordinates.
    pub fn step(&mut self) {
        assert!(!self.touches_rim(), "a live cell is at the end of the i64 range");
        self.count_neighbours();
        self.keep_the_living(Rect::ALL);
    }

    /// Advances one generation on a bounded board: every cell outside `area` is dead, and stays so.
    ///
    /// Live cells that are already outside are removed first, and count as nobody's neighbour.
    ///
    /// ```
    /// use sparselife::{CellSet, Rect};
    ///
    /// let mut row = CellSet::from_iter([(0, 0), (1, 0), (2, 0)]);
    /// row.step_within(Rect::new((0, 0), (2, 0)));
    /// assert_eq!(row, CellSet::from_iter([(1, 0)]));
    /// ```
    pub fn step_within(&mut self, area: Rect) {
        self.retain(|cell| area.contains(cell));
        self.count_neighbours();
        self.keep_the_living(area);
    }

    /// Each live cell adds 2 to the tally of its eight neighbours, and 1 to its own.
    fn count_neighbours(&mut self) {
        let mut add = |cell: Cell, amount: u8| *self.tally.entry(Key(cell)).or_default() += amount;
        for &Key((x, y)) in &self.live {
            add((x, y), 1);
            for &(dx, dy) in &NEIGHBOURS {
                if let (Some(x), Some(y)) = (x.checked_add(dx), y.checked_add(dy)) {
                    add((x, y), 2);
                }
            }
        }
    }

    /// A tally of 5 is a live cell with two neighbours; 6 and 7 are any cell with three.
    fn keep_the_living(&mut self, area: Rect) {
        self.live.clear();
        let living = self.tally.iter().filter(|(key, tally)| matches!(tally, 5..=7) && area.contains(key.0));
        self.live.extend(living.map(|(key, _)| key));
        self.tally.clear();
        self.release_spare_room();
    }

    /// Walking a table costs its capacity, so the tables shrink after the population has. They shrink only when
    /// they are many times too large, so that a population that swings does not make them shrink and grow.
    fn release_spare_room(&mut self) {
        let room = self.len() + 16;
        if self.tally.capacity() > 32 * room || self.live.capacity() > 16 * room {
            self.live.shrink_to(room);
            self.tally.shrink_to(4 * room);
        }
    }

    /// A board with no live cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// A board with no live cells, and room for `cells` of them.
    pub fn with_capacity(cells: usize) -> Self {
        Self { live: FastSet::with_capacity_and_hasher(cells, Default::default()), ..Self::new() }
    }

    /// Brings `cell` to life, and tells whether it was dead.
    pub fn insert(&mut self, cell: Cell) -> bool {
        self.live.insert(Key(cell))
    }

    /// Kills `cell`, and tells whether it was alive.
    pub fn remove(&mut self, cell: Cell) -> bool {
        self.live.remove(&Key(cell))
    }

    /// Kills `cell` or brings it to life, and tells whether it is alive now.
    pub fn toggle(&mut self, cell: Cell) -> bool {
        !self.remove(cell) && self.insert(cell)
    }

    /// Kills every cell for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        self.live.retain(|key| keep(key.0));
    }

    /// Kills every cell.
    pub fn clear(&mut self) {
        self.live.clear();
    }

    /// Whether `cell` is alive.
    pub fn contains(&self, cell: Cell) -> bool {
        self.live.contains(&Key(cell))
    }

    /// The population.
    pub fn len(&self) -> usize {
        self.live.len()
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.live.is_empty()
    }

    /// The live cells, in no particular order.
    pub fn iter(&self) -> Iter<'_> {
        self.into_iter()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self.iter())
    }

    /// The live cells in reading order.
    pub(crate) fn sorted(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.iter().collect();
        cells.sort_unstable_by_key(|&(x, y)| (y, x));
        cells
    }

    /// Whether a live cell has a neighbour beyond `i64`.
    pub(crate) fn touches_rim(&self) -> bool {
        let inside = Rect::new((i64::MIN + 1, i64::MIN + 1), (i64::MAX - 1, i64::MAX - 1));
        !self.iter().all(|cell| inside.contains(cell))
    }
}
