//! How a board is cut into blocks, and which blocks are within reach of each other.
//!
//! Blocks count from the first cell of a bounded axis, where the last one may be short, and from 0 on an
//! unbounded axis. Within a record, cells count from the top-left of the block that its key names.

use crate::{
    base::{Cell, Error, Point, Rect, Result},
    cell_set::Motion,
    rule::{Grid, Rule},
};

/// The place of a block. The order of keys is reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) row: i64,
    pub(super) column: i64,
}

/// The blocks of a board.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    x: Axis,
    y: Axis,
    /// A plane or a plain torus, whose two axes do not affect each other.
    grid: Grid,
}

/// A block that a round lets another one act on.
pub(super) struct Neighbour {
    pub(super) key: Key,
    /// How many blocks right and down it lies. On a small torus one block is several neighbours.
    pub(super) direction: (i8, i8),
    /// The top-left of the acting block, as this one counts.
    pub(super) offset: Cell,
}

impl Layout {
    pub(super) fn new(rule: &Rule, block: u32) -> Self {
        let grid = rule.grid();
        let axis = |first: i64, side: u64| Axis {
            first: if side == 0 { 0 } else { first },
            side: side as i64,
            block: block.into(),
            wraps: side != 0 && grid.wraps(),
        };
        Self { x: axis(grid.area().left(), grid.width()), y: axis(grid.area().top(), grid.height()), grid }
    }

    /// The block that holds a cell of the board.
    pub(super) fn key_of(self, (x, y): Cell) -> Key {
        Key { row: self.y.index_of(y), column: self.x.index_of(x) }
    }

    pub(super) fn contains(self, key: Key) -> bool {
        self.x.contains(key.column) && self.y.contains(key.row)
    }

    /// The top-left cell of a block, which may lie just beyond `i64`.
    pub(super) fn corner(self, key: Key) -> Point {
        (self.x.start(key.column), self.y.start(key.row))
    }

    /// Where `area` of a block is on the board.
    pub(super) fn on_board(self, key: Key, area: Rect) -> Result<Rect> {
        let (left, top) = self.corner(key);
        Motion::shift(left, top).apply_to_area(area).map_err(|_| Error::beyond_i64())
    }

    /// A block with a halo of `depth` cells, which ends at a dead edge.
    pub(super) fn with_halo(self, key: Key, depth: u32) -> Rect {
        let ((left, right), (top, bottom)) =
            (self.x.with_halo(key.column, depth.into()), self.y.with_halo(key.row, depth.into()));
        Rect::new((left, top), (right, bottom))
    }

    /// `rule` on a grid where the block [with its halo](Self::with_halo) has its true future by itself.
    ///
    /// That grid has the board's edges where the halo meets them. Its other edges do not exist on the
    /// board, but their effect takes more than `depth` generations to cross the halo.
    pub(super) fn rule_for(self, key: Key, depth: u32, rule: &Rule) -> Result<Rule> {
        rule.with_grid(
            self.x.local_side(key.column, depth.into()),
            self.y.local_side(key.row, depth.into()),
            self.grid.edges(),
        )
    }

    /// The blocks, this one among them, whose halo of `depth` cells overlaps this one.
    pub(super) fn neighbours(self, key: Key, depth: u32) -> Result<Vec<Neighbour>> {
        let columns = self.x.within(key.column, depth.into(), |x| Some(self.grid.fold((x, 0))?.0))?;
        let rows = self.y.within(key.row, depth.into(), |y| Some(self.grid.fold((0, y))?.1))?;
        let neighbour = |&(dx, column, x): &Near, &(dy, row, y): &Near| Neighbour {
            key: Key { row, column },
            direction: (dx, dy),
            offset: (x, y),
        };
        Ok(rows.iter().flat_map(|row| columns.iter().map(move |column| neighbour(column, row))).collect())
    }
}

#[derive(Clone, Copy)]
struct Axis {
    /// Where block 0 starts.
    first: i64,
    /// 0 if the axis is unbounded.
    side: i64,
    block: i64,
    wraps: bool,
}

/// A [`Neighbour`] along one axis: its direction, its index and the offset.
type Near = (i8, i64, i64);

impl Axis {
    fn index_of(self, position: i64) -> i64 {
        (position - self.first).div_euclid(self.block)
    }

    fn last(self) -> i64 {
        (self.side - 1) / self.block
    }

    fn contains(self, index: i64) -> bool {
        self.side == 0 || (0..=self.last()).contains(&index)
    }

    fn start(self, index: i64) -> i128 {
        i128::from(self.first) + i128::from(index) * i128::from(self.block)
    }

    fn length(self, index: i64) -> i64 {
        if self.side == 0 { self.block } else { self.block.min(self.side - index * self.block) }
    }

    /// Whether one block spans the axis. It then needs no halo, however often a round goes round a torus.
    fn is_whole(self) -> bool {
        self.side != 0 && self.last() == 0
    }

    /// The first and the last cell of a block with its halo.
    fn with_halo(self, index: i64, depth: i64) -> (i64, i64) {
        let (first, last) = (-depth, self.length(index) - 1 + depth);
        if self.side == 0 || self.wraps && !self.is_whole() {
            return (first, last);
        }
        let before = index * self.block;
        (first.max(-before), last.min(self.side - before - 1))
    }

    /// The side of the grid that a block and its halo run on: 0 unless it meets an edge, since the plane is fastest.
    fn local_side(self, index: i64, depth: i64) -> u64 {
        let (first, last) = self.with_halo(index, depth);
        if (first, last) == (-depth, self.length(index) - 1 + depth) { 0 } else { (last - first + 1) as u64 }
    }

    /// The blocks fewer than `depth` cells away. A short last block may leave a second one within reach.
    ///
    /// `fold` gives the position on the board that one just off it stands for, if any.
    fn within(self, index: i64, depth: i64, fold: impl Fn(i64) -> Option<i64>) -> Result<Vec<Near>> {
        let mut near = vec![(0, index, 0)];
        for sign in [-1, 1] {
            let (mut direction, mut other, mut gap) = (0, index, 0);
            while gap < depth && !self.is_whole() {
                direction += sign;
                other = other.checked_add(sign.into()).ok_or_else(Error::beyond_i64)?;
                if !self.contains(other) {
                    let Some(position) = fold(self.first + if sign < 0 { -1 } else { self.side }) else {
                        break;
                    };
                    other = self.index_of(position);
                }
                let offset = if sign < 0 { self.length(other) + gap } else { -self.length(index) - gap };
                near.push((direction, other, offset));
                gap += self.length(other);
            }
        }
        Ok(near)
    }
}
