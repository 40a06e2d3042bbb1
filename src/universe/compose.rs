//! A universe as a value: moved, turned, cropped, combined and compared.
//!
//! Each operation has two ways. A tree gives a new tree, at the cost of its distinct squares. Any other cells
//! travel as blocks, a word at a time.

use std::ops::{Bound, RangeBounds};

use super::Universe;
use crate::{
    base::{Error, Rect, Result},
    cell_set::{Combine, Motion, Symmetry},
    rule::{Edges, Grid, Piece, Rule},
    tree::Quadtree,
};

impl Universe {
    /// The same pattern, `dx` to the right and `dy` down. On a plain torus it goes round.
    ///
    /// Like every operation that gives a new universe, this one hands on the rule, the generation, the name,
    /// the comments and the builder's choices. For a huge regular pattern it costs the distinct squares, not
    /// the cells.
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
        let grid = self.rule.grid();
        if grid.edges() != Edges::Wrap {
            return self.moved(Motion::shift(dx.into(), dy.into()), &self.rule);
        }
        let shortest =
            |distance: i64, side: u64| i128::from(distance.checked_rem(side as i64).unwrap_or(distance));
        self.moved_round(Motion::shift(shortest(dx, grid.width()), shortest(dy, grid.height())), &self.rule)
    }

    /// The same pattern, turned or mirrored about `(0, 0)` as [`CellSet::transformed`](crate::CellSet::transformed)
    /// does it. A grid stays as it is; to turn a whole board, see [`reoriented`](Self::reoriented).
    ///
    /// A rule that [lacks the symmetry](Rule::has_symmetry) is turned too, so that the pattern behaves as before.
    ///
    /// # Errors
    /// As [`translated`](Self::translated).
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let grid = self.rule.grid();
        let rule = self.rule.on(Grid::PLANE).turned(symmetry)?.on(grid);
        if grid.edges() == Edges::Wrap && (grid.width() == grid.height() || !symmetry.swaps_axes()) {
            self.moved_round(symmetry.into(), &rule)
        } else {
            self.moved(symmetry.into(), &rule)
        }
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
        let (grid, bounds) = (self.rule.grid(), self.bounds()?.unwrap_or(Rect::new((0, 0), (0, 0))));
        let [across, down] =
            [grid.width(), grid.height()].map(|side| if side == 0 { bounds } else { grid.area() });
        let frame = Rect::new((across.left(), down.top()), (across.right(), down.bottom()));
        let turns_the_grid = symmetry.swaps_axes() && self.rule.area().is_some();
        let corner = if turns_the_grid { (frame.top(), frame.left()) } else { (frame.left(), frame.top()) };
        self.moved(Motion::placing(frame, symmetry, corner), &self.rule.turned(symmetry)?)
    }

    /// The cells of `area` alone, where they are.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work.
    pub fn cropped(&self, area: Rect) -> Result<Self> {
        self.sliced(area.left()..=area.right(), area.top()..=area.bottom())
    }

    /// The cells of these `columns` and `rows` alone, as in `sliced(5.., ..)`. An open end goes on beyond `i64`.
    ///
    /// # Errors
    /// As [`cropped`](Self::cropped).
    pub fn sliced(&self, columns: impl RangeBounds<i64>, rows: impl RangeBounds<i64>) -> Result<Self> {
        let side = |bound: Bound<&i64>, inwards: i128| match bound {
            Bound::Included(&at) => at.into(),
            Bound::Excluded(&at) => i128::from(at) + inwards,
            Bound::Unbounded => -inwards * Quadtree::OPEN_END,
        };
        let [left, top] = [columns.start_bound(), rows.start_bound()].map(|bound| side(bound, 1));
        let [right, bottom] = [columns.end_bound(), rows.end_bound()].map(|bound| side(bound, -1));
        if let Some(tree) = self.source().as_tree() {
            let cropped =
                tree.cropped([left, top, right, bottom], self.settings.memory, &mut self.meter())?;
            return self.with_tree(&self.rule, cropped);
        }
        let is_empty = |first: i128, last: i128| first.max(i64::MIN.into()) > last.min(i64::MAX.into());
        self.with_blocks(&self.rule, self.is_set(), |visit| {
            match is_empty(left, right) || is_empty(top, bottom) {
                true => Ok(()),
                false => self.source().blocks(Rect::saturating((left, top), (right, bottom)), visit),
            }
        })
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
        if self.rule.grid() != other.rule.grid() {
            let (first, second) = (&self.rule, &other.rule);
            return Err(Error::invalid(format!("the patterns lie on different grids: {first} and {second}")));
        }
        if self.background_is_alive() != other.background_is_alive() {
            return Err(Error::invalid("one pattern lies on a live background, and the other on a dead one"));
        }
        if self.is_tree() || other.is_tree() {
            let combined = self.with_tree_of(self, |first| {
                self.with_tree_of(other, |second| {
                    first.combined(second, how, self.settings.memory, &mut self.meter())
                })
            })?;
            return self.with_tree(&self.rule, combined);
        }
        let (first, second) = self.patches_with(other)?;
        self.with_blocks(&self.rule, self.is_set() && other.is_set(), |visit| {
            first.combine(&second, how, visit)
        })
    }

    /// Whether the same cells are alive in both. Rules, grids and generations are not compared.
    ///
    /// # Errors
    /// If memory runs out, or the monitor stops the work.
    pub fn same_cells(&self, other: &Self) -> Result<bool> {
        if self.background_is_alive() != other.background_is_alive()
            || self.population() != other.population()
        {
            Ok(false)
        } else if self.is_tree() || other.is_tree() {
            self.with_tree_of(self, |first| {
                self.with_tree_of(other, |second| {
                    first.same_cells(second, self.settings.memory, &mut self.meter())
                })
            })
        } else {
            self.patches_with(other).map(|(first, second)| first.same_cells(&second))
        }
    }

    /// The cells after `motion`, under `rule`, on whose grid they must land.
    pub(super) fn moved(&self, motion: Motion, rule: &Rule) -> Result<Self> {
        // A pattern that is beyond `i64` already is a tree on the plane, and may go anywhere.
        if let Ok(Some(bounds)) = self.bounds() {
            rule.grid().check(motion.apply_to_area(bounds)?)?;
        }
        match self.source().as_tree() {
            Some(tree) => self.with_tree(rule, tree.moved(motion, self.settings.memory, &mut self.meter())?),
            None => self.with_blocks(rule, self.is_set(), |visit| {
                self.source().blocks(Rect::ALL, &mut |block| block.visit_moved(motion, visit))
            }),
        }
    }

    /// The cells after `motion`, under `rule`, whose torus they leave by less than its own size.
    fn moved_round(&self, motion: Motion, rule: &Rule) -> Result<Self> {
        let unrolled = self.moved(motion, &rule.on(Grid::PLANE))?;
        let mut pieces = Vec::new();
        if let Some(bounds) = unrolled.bounds()? {
            rule.grid().for_each_piece(bounds, &mut |piece| pieces.push(piece));
        }
        let mut folded = self.with_blocks(rule, self.is_set(), |_| Ok(()))?;
        for Piece { area, source, turn } in pieces {
            let onto_the_board = Motion::placing(area, turn, (source.left(), source.top()));
            folded = folded.combined(&unrolled.cropped(area)?.moved(onto_the_board, rule)?, Combine::Or)?;
        }
        Ok(folded)
    }
}

/// The manual's example, which runs as a test.
#[cfg(doctest)]
#[doc = include_str!("../../docs/operations.md")]
struct Manual;
