//! How cells travel between files and engines, so that neither knows the other: sources, sinks and blocks.

mod block;
mod patches;
mod rows;
mod set;
mod tree;

pub(crate) use block::{Block, Visitor, ones};
pub(crate) use patches::Patches;
pub(crate) use rows::{Word, for_each_row, for_each_row_within};
pub(crate) use set::SetSink;
pub(crate) use tree::TreeSink;

use crate::{
    base::{Cell, Count, Rect, Result},
    tree::Quadtree,
};

/// Something that holds live cells.
pub(crate) trait Source {
    fn population(&self) -> Count;

    /// The box of the live cells, or an error if it reaches beyond `i64`.
    fn bounds(&self) -> Result<Option<Rect>>;

    /// Visits the live cells of `area` in bands from top to bottom, each band from left to right.
    ///
    /// The blocks of a band have the same `y` and the same height. No block is empty, and no two share a
    /// live cell. How the cells are cut into blocks differs from source to source.
    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()>;

    /// The cells as a tree, if that is how they are held.
    fn as_tree(&self) -> Option<&Quadtree> {
        None
    }

    /// Visits the [`blocks`](Self::blocks) of the whole pattern.
    fn for_each_block(&self, visit: Visitor<'_>) -> Result<()> {
        self.bounds()?.map_or(Ok(()), |bounds| self.blocks(bounds, visit))
    }

    /// Adds every live cell to `sink`.
    fn pour(&self, sink: &mut dyn Sink) -> Result<()> {
        self.for_each_block(&mut |block| sink.block(block))
    }
}

/// Something that takes live cells, in any order. A cell that comes twice is one cell.
///
/// The caller sees to it that every live cell has `i64` coordinates and lies on the rule's grid.
pub(crate) trait Sink {
    fn block(&mut self, block: Block<'_>) -> Result<()>;

    /// Refuses at once if `cells` more, spread over at least `squares` different 64×64 squares, cannot fit.
    fn expect(&self, _cells: u64, _squares: u64) -> Result<()> {
        Ok(())
    }

    /// Takes a stretch of one row: bit i of `words[n]` is the cell `64 * n + i` to the right of `start`.
    fn row(&mut self, start: Cell, words: &[u64]) -> Result<()> {
        for (n, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
            self.block(Block { x: start.0 + 64 * n as i64, y: start.1, rows: &[word] })?;
        }
        Ok(())
    }

    /// Takes `length` live cells in a row, from `start` to the right.
    fn run(&mut self, start: Cell, length: u64) -> Result<()> {
        self.expect(length, length / 64)?;
        for done in (0..length).step_by(64) {
            let word = u64::MAX >> 64u64.saturating_sub(length - done);
            self.block(Block { x: start.0.wrapping_add_unsigned(done), y: start.1, rows: &[word] })?;
        }
        Ok(())
    }

    /// Refuses at once if the cells of `tree` cannot fit.
    fn expect_tree(&self, tree: &Quadtree) -> Result<()> {
        let saturated = |count: Count| count.to_u64().unwrap_or(u64::MAX);
        self.expect(saturated(tree.population()), saturated(tree.occupied_leaves()) / 4)
    }

    /// Takes a whole pattern, as the only thing that this sink is given. It may reach beyond `i64`.
    fn tree(&mut self, tree: Quadtree) -> Result<()> {
        self.expect_tree(&tree)?;
        tree.for_each_block(&mut |block| self.block(block))
    }
}
