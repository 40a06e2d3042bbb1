//! A core as a value: moved, turned, cropped, combined and compared.
//!
//! Each operation has two ways. A tree gives a new tree, at the cost of its distinct squares. Any other cells
//! travel as blocks, a word at a time.

use std::ops::{Bound, RangeBounds};

use super::Core;
use crate::{
    base::{Budget, Error, Rect, Result},
    cell_set::{Combine, Motion, Symmetry},
    rule::{Edges, Grid, Piece, Rule},
    tree::Quadtree,
};

impl Core {
    pub(crate) fn translated(&self, dx: i64, dy: i64, budget: &Budget) -> Result<Self> {
        let grid = self.rule.grid();
        if grid.edges() != Edges::Wrap {
            return self.moved(Motion::shift(dx.into(), dy.into()), &self.rule, budget);
        }
        let shortest =
            |distance: i64, side: u64| i128::from(distance.checked_rem(side as i64).unwrap_or(distance));
        self.moved_round(
            Motion::shift(shortest(dx, grid.width()), shortest(dy, grid.height())),
            &self.rule,
            budget,
        )
    }

    pub(crate) fn transformed(&self, symmetry: Symmetry, budget: &Budget) -> Result<Self> {
        let grid = self.rule.grid();
        let rule = self.rule.on(Grid::PLANE).turned(symmetry)?.on(grid);
        if grid.edges() == Edges::Wrap && (grid.width() == grid.height() || !symmetry.swaps_axes()) {
            self.moved_round(symmetry.into(), &rule, budget)
        } else {
            self.moved(symmetry.into(), &rule, budget)
        }
    }

    pub(crate) fn reoriented(&self, symmetry: Symmetry, budget: &Budget) -> Result<Self> {
        let (grid, bounds) = (self.rule.grid(), self.bounds()?.unwrap_or(Rect::new((0, 0), (0, 0))));
        let [across, down] =
            [grid.width(), grid.height()].map(|side| if side == 0 { bounds } else { grid.area() });
        let frame = Rect::new((across.left(), down.top()), (across.right(), down.bottom()));
        let turns_the_grid = symmetry.swaps_axes() && self.rule.area().is_some();
        let corner = if turns_the_grid { (frame.top(), frame.left()) } else { (frame.left(), frame.top()) };
        self.moved(Motion::placing(frame, symmetry, corner), &self.rule.turned(symmetry)?, budget)
    }

    pub(crate) fn cropped(&self, area: Rect, budget: &Budget) -> Result<Self> {
        self.sliced(area.left()..=area.right(), area.top()..=area.bottom(), budget)
    }

    pub(crate) fn sliced(
        &self,
        columns: impl RangeBounds<i64>,
        rows: impl RangeBounds<i64>,
        budget: &Budget,
    ) -> Result<Self> {
        let side = |bound: Bound<&i64>, inwards: i128| match bound {
            Bound::Included(&at) => at.into(),
            Bound::Excluded(&at) => i128::from(at) + inwards,
            Bound::Unbounded => -inwards * Quadtree::OPEN_END,
        };
        let [left, top] = [columns.start_bound(), rows.start_bound()].map(|bound| side(bound, 1));
        let [right, bottom] = [columns.end_bound(), rows.end_bound()].map(|bound| side(bound, -1));
        if let Some(tree) = self.source().as_tree() {
            let cropped = tree.cropped([left, top, right, bottom], &self.meter(budget))?;
            return self.with_tree(&self.rule, budget, cropped);
        }
        let is_empty = |first: i128, last: i128| first.max(i64::MIN.into()) > last.min(i64::MAX.into());
        self.with_blocks(&self.rule, budget, |visit| match is_empty(left, right) || is_empty(top, bottom) {
            true => Ok(()),
            false => self.source().blocks(Rect::saturating((left, top), (right, bottom)), visit),
        })
    }

    pub(crate) fn combined(&self, other: &Self, how: Combine, budget: &Budget) -> Result<Self> {
        if self.rule.grid() != other.rule.grid() {
            let (first, second) = (&self.rule, &other.rule);
            return Err(Error::invalid(format!("the patterns lie on different grids: {first} and {second}")));
        }
        if self.background_is_alive() != other.background_is_alive() {
            return Err(Error::invalid("one pattern lies on a live background, and the other on a dead one"));
        }
        if self.is_tree() || other.is_tree() {
            let (first, second) = (self.tree(budget)?, other.tree(budget)?);
            let combined = first.combined(&second, how, &self.meter(budget))?;
            return self.with_tree(&self.rule, budget, combined);
        }
        let (first, second) = self.patches_with(other, budget)?;
        // The one with more cells decides whether they may be too far apart for tiles.
        let larger = if self.population() >= other.population() { self } else { other };
        Ok(self
            .hand_on_to(larger.with_blocks(&self.rule, budget, |visit| first.combine(&second, how, visit))?))
    }

    pub(crate) fn same_cells(&self, other: &Self, budget: &Budget) -> Result<bool> {
        if self.background_is_alive() != other.background_is_alive()
            || self.population() != other.population()
        {
            Ok(false)
        } else if self.is_tree() || other.is_tree() {
            self.tree(budget)?.same_cells(&*other.tree(budget)?, &self.meter(budget))
        } else {
            self.patches_with(other, budget).map(|(first, second)| first.same_cells(&second))
        }
    }

    /// The cells after `motion`, under `rule`, on whose grid they must land.
    pub(crate) fn moved(&self, motion: Motion, rule: &Rule, budget: &Budget) -> Result<Self> {
        // A pattern that is beyond `i64` already is a tree on the plane, and may go anywhere.
        if let Ok(Some(bounds)) = self.bounds() {
            rule.grid().check(motion.apply_to_area(bounds)?)?;
        }
        match self.source().as_tree() {
            Some(tree) => self.with_tree(rule, budget, tree.moved(motion, &self.meter(budget))?),
            None => self.with_blocks(rule, budget, |visit| {
                self.source().blocks(Rect::ALL, &mut |block| block.visit_moved(motion, visit))
            }),
        }
    }

    /// The cells after `motion`, under `rule`, whose torus they leave by less than its own size.
    fn moved_round(&self, motion: Motion, rule: &Rule, budget: &Budget) -> Result<Self> {
        let unrolled = self.moved(motion, &rule.on(Grid::PLANE), budget)?;
        let mut pieces = Vec::new();
        if let Some(bounds) = unrolled.bounds()? {
            rule.grid().for_each_piece(bounds, &mut |piece| pieces.push(piece));
        }
        let mut folded = self.with_blocks(rule, budget, |_| Ok(()))?;
        for Piece { area, source, turn } in pieces {
            let onto_the_board = Motion::placing(area, turn, (source.left(), source.top()));
            folded = folded.combined(
                &unrolled.cropped(area, budget)?.moved(onto_the_board, rule, budget)?,
                Combine::Or,
                budget,
            )?;
        }
        Ok(folded)
    }
}
