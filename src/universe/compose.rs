//! A universe as a value: moved, turned, cropped, combined and compared.

use std::ops::RangeBounds;

use super::Universe;
use crate::{
    base::{Budget, Error, Rect, Result},
    cell_set::{Combine, Symmetry},
    engine::Core,
};

impl Universe {
    /// The result of `operation`, which gets the memory that is left beside this universe and `other` bytes.
    fn derived(&self, other: usize, operation: impl FnOnce(&Core, &Budget) -> Result<Core>) -> Result<Self> {
        let limit = self.budget.memory;
        match operation(&self.core, &self.budget.within(limit.beside(self.memory() + other))) {
            Err(error) if error.is_at_limit() => {
                let message =
                    format!("the result does not fit beside the pattern in the memory limit of {limit}");
                Err(Error::new(error.kind(), message))
            }
            core => Ok(self.with_core(core?)),
        }
    }

    /// The same pattern, `dx` to the right and `dy` down. On a plain torus it goes round.
    ///
    /// Like every operation that gives a new universe, this one hands on the rule, the generation, the name,
    /// the comments and the builder's choices, and its result must fit in the memory limit beside this universe. For
    /// a huge regular pattern it costs the distinct squares, not the cells.
    ///
    /// ```
    /// use sparselife::{Combine, Pattern, Universe};
    ///
    /// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
    /// gun.advance(1_000_000_000)?;
    /// let two_guns = gun.combined(&gun.translated(0, 100)?, Combine::Or)?;
    /// assert_eq!(two_guns.population(), 2 * 166_666_713);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a live cell would leave the grid or the range of `i64`, memory runs out, or the monitor stops the work.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Self> {
        self.derived(0, |core, budget| core.translated(dx, dy, budget))
    }

    /// The same pattern, turned or mirrored about `(0, 0)` as [`CellSet::transformed`](crate::CellSet::transformed)
    /// does it. A grid stays as it is; to turn a whole board, see [`reoriented`](Self::reoriented).
    ///
    /// A rule that [lacks the symmetry](crate::Rule::has_symmetry) is turned too, so that the pattern behaves as before.
    ///
    /// # Errors
    /// As [`translated`](Self::translated).
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        self.derived(0, |core, budget| core.transformed(symmetry, budget))
    }

    /// The same pattern, turned or mirrored where it lies: the top left corner of its box stays put.
    ///
    /// On a bounded grid the whole board turns, so a quarter turn exchanges its width and its height. The rule
    /// turns as for [`transformed`](Self::transformed).
    ///
    /// ```
    /// use sparselife::{Edges, Symmetry, Universe};
    ///
    /// let board = Universe::from_grid(&[[1, 1, 0], [0, 0, 0]], Edges::Dead)?;
    /// let turned = board.reoriented(Symmetry::RotateClockwise)?;
    /// assert_eq!(turned.to_grid::<u8>()?, [[0, 1], [0, 1], [0, 0]]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a live cell lies or would lie beyond `i64`, the turned grid has no notation (as a sphere after a quarter
    /// turn), memory runs out, or the monitor stops the work.
    pub fn reoriented(&self, symmetry: Symmetry) -> Result<Self> {
        self.derived(0, |core, budget| core.reoriented(symmetry, budget))
    }

    /// The cells of `area` alone, where they are.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work.
    pub fn cropped(&self, area: Rect) -> Result<Self> {
        self.derived(0, |core, budget| core.cropped(area, budget))
    }

    /// The cells of these `columns` and `rows` alone, as in `sliced(5.., ..)`. An open end goes on beyond `i64`.
    ///
    /// # Errors
    /// As [`cropped`](Self::cropped).
    pub fn sliced(&self, columns: impl RangeBounds<i64>, rows: impl RangeBounds<i64>) -> Result<Self> {
        self.derived(0, |core, budget| core.sliced(columns, rows, budget))
    }

    /// The cells of both universes, combined place by place. Everything else comes from this one.
    ///
    /// ```
    /// use sparselife::{Combine, Universe};
    ///
    /// let before: Universe = "3o!".parse()?;
    /// let mut after = before.clone();
    /// after.step()?;
    /// assert_eq!(after.combined(&before, Combine::Xor)?.population(), 4);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// Under a rule with B0, it is the cells that differ from the background that are combined.
    ///
    /// # Errors
    /// If the two have different grids or backgrounds, memory runs out, or the monitor stops the work.
    pub fn combined(&self, other: &Self, how: Combine) -> Result<Self> {
        self.derived(other.memory(), |core, budget| core.combined(&other.core, how, budget))
    }

    /// Every cell that is alive now or in the next `generations`. This universe does not advance.
    ///
    /// It takes the generations one at a time, and stops early once the board repeats. Under a rule with B0 it has
    /// the cells that differ from the background at some time.
    ///
    /// ```
    /// let blinker: sparselife::Universe = "3o!".parse()?;
    /// assert_eq!(blinker.envelope(1)?.to_cell_set()?.to_rle(), "bo$3o$bo!");
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`advance`](Self::advance).
    pub fn envelope(&self, generations: u64) -> Result<Self> {
        self.derived(0, |core, budget| core.envelope(generations, budget))
    }

    /// Whether the same cells are alive in both. Rules, grids and generations are not compared.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work.
    pub fn same_cells(&self, other: &Self) -> Result<bool> {
        self.core.same_cells(&other.core, &self.budget)
    }
}

/// The manual's example, which runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../docs/operations.md")]
struct Manual;
