//! Filling an engine with cells.

use super::{Cells, HashLife, Pile, Small, Sparse, Tiled, Tiles, any::AnyEngine};
use crate::{
    base::{Budget, Cell, Engine, Error, ErrorKind, Meter, Result, Share},
    cell_set::CellSet,
    rule::Rule,
    tree::{Block, Quadtree, SetSink, Sink, Source, TreeSink},
};

/// The work of taking a block of cells from one place and putting it in another.
pub(super) const WORK_PER_BLOCK: u64 = 300;

/// Under a smaller limit, tiles might not hold what the small bitmap does.
const LEAST_MEMORY_FOR_SMALL: usize = 1 << 20;

enum Target {
    Pile(Box<Pile>),
    Set(SetSink),
    Tiles(Box<Tiles>),
    Tree(Box<TreeSink>),
}

/// Fills an engine. For [`Engine::Auto`] that is the first that holds the cells: the small bitmap, tiles or a tree. Cells
/// that come as a tree stay one.
pub(super) struct Loader<'a> {
    target: Target,
    rule: &'a Rule,
    budget: &'a Budget,
    may_become_tree: bool,
}

impl<'a> Loader<'a> {
    pub(super) fn new(engine: Engine, rule: &'a Rule, budget: &'a Budget) -> Self {
        let target = match engine {
            Engine::Sparse => Target::Set(SetSink::new(budget.memory)),
            Engine::Auto if budget.memory.0 >= LEAST_MEMORY_FOR_SMALL => Target::Pile(Pile::borrow()),
            Engine::Auto | Engine::Tiled => Target::Tiles(Box::new(Tiles::new(rule, budget))),
            Engine::HashLife => Target::Tree(Box::new(TreeSink::new(budget.memory))),
        };
        Self { target, rule, budget, may_become_tree: engine == Engine::Auto }
    }

    /// `cells` in the tile engine, in its small form if they are few.
    pub(super) fn tiles_of(cells: &CellSet, rule: &'a Rule, budget: &'a Budget) -> Result<AnyEngine> {
        let mut loader = Self { may_become_tree: false, ..Self::new(Engine::Auto, rule, budget) };
        cells.iter().try_for_each(|(x, y)| loader.block(Block { x, y, rows: &[1] }))?;
        loader.finish()
    }

    /// Takes the cells of an `old` engine. The two together may use the headroom of the memory limit.
    pub(super) fn copy(mut self, old: &dyn Cells, meter: &Meter<'_>) -> Result<AnyEngine> {
        if let Some(tree) = old.source().as_tree() {
            self.expect_tree(tree)?;
        }
        if let Some(bounds) = old.source().bounds()? {
            old.source().blocks(bounds, &mut |block| {
                self.block(block)?;
                let (memory, limit) = (old.memory() + self.memory(), self.budget.memory);
                limit.with_headroom().check(memory).map_err(|error| limit.restate(error))?;
                meter.spend(WORK_PER_BLOCK, memory)
            })?;
        }
        self.finish()
    }

    pub(super) fn finish(mut self) -> Result<AnyEngine> {
        Ok(match self.target {
            Target::Pile(mut pile) => {
                let Some(small) = Small::new(&mut pile, self.rule) else {
                    self.target = Target::Pile(pile);
                    self.leave_pile()?;
                    return self.finish();
                };
                pile.give_back();
                AnyEngine::Tiled(Tiled::Small(small))
            }
            Target::Set(sink) => AnyEngine::Sparse(Sparse::new(sink.cells, self.rule, self.budget.memory)),
            Target::Tiles(tiles) => AnyEngine::Tiled(Tiled::Tiles(tiles)),
            Target::Tree(sink) => AnyEngine::HashLife(Box::new(HashLife::new(sink.finish()?, self.rule))),
        })
    }

    pub(super) fn memory(&self) -> usize {
        match &self.target {
            Target::Pile(_) => 0,
            Target::Set(sink) => sink.cells.len() * SetSink::BYTES_PER_CELL,
            Target::Tiles(tiles) => tiles.memory(),
            Target::Tree(sink) => sink.memory(),
        }
    }

    fn sink(&mut self) -> &mut dyn Sink {
        match &mut self.target {
            Target::Pile(pile) => pile.as_mut(),
            Target::Set(sink) => sink,
            Target::Tiles(tiles) => tiles.as_mut(),
            Target::Tree(sink) => sink.as_mut(),
        }
    }

    fn tiles(&self) -> Box<Tiles> {
        Box::new(Tiles::new(self.rule, self.budget))
    }

    fn leave_pile(&mut self) -> Result<()> {
        let tiles = Target::Tiles(self.tiles());
        if let Target::Pile(pile) = std::mem::replace(&mut self.target, tiles) {
            pile.pour(self)?;
            pile.give_back();
        }
        Ok(())
    }

    /// Runs `add`, and again on the next engine if this one is full. A cell that comes twice is one cell.
    #[inline]
    fn add(&mut self, add: impl Fn(&mut dyn Sink) -> Result<()>) -> Result<()> {
        while let Err(error) = add(self.sink()) {
            self.spill(error)?;
        }
        Ok(())
    }

    /// Moves from a full pile to tiles, and from full tiles to a tree if the pattern is regular enough for a small one.
    #[cold]
    fn spill(&mut self, error: Error) -> Result<()> {
        if let Target::Pile(_) = self.target {
            return self.leave_pile();
        }
        let Target::Tiles(tiles) = &self.target else { return Err(error) };
        if !self.may_become_tree || error.kind() != ErrorKind::MemoryLimit {
            return Err(error);
        }
        /// The leaves that a tree gathers before it takes them in, with their index.
        const BUFFER: usize = 4 << 20;
        let (mut tree, room) = (
            Box::new(TreeSink::new(self.budget.memory)),
            self.budget.memory.share(Share::HEADROOM).0 + BUFFER,
        );
        if let Some(bounds) = tiles.bounds()? {
            tiles.blocks(bounds, &mut |block| {
                tree.block(block)?;
                if tree.memory() > room { Err(self.budget.memory.exceeded()) } else { Ok(()) }
            })?;
        }
        self.target = Target::Tree(tree);
        Ok(())
    }
}

impl Sink for Loader<'_> {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        self.add(|sink| sink.block(block))
    }

    fn row(&mut self, start: Cell, words: &[u64]) -> Result<()> {
        self.add(|sink| sink.row(start, words))
    }

    fn expect(&self, cells: u64, squares: u64) -> Result<()> {
        match &self.target {
            Target::Pile(_) if squares < Small::MOST_ROWS as u64 => Ok(()),
            Target::Pile(_) => self.tiles().expect(cells, squares),
            Target::Set(sink) => sink.expect(cells, squares),
            Target::Tiles(tiles) => tiles.expect(cells, squares),
            Target::Tree(sink) => sink.expect(cells, squares),
        }
    }

    fn tree(&mut self, tree: Quadtree) -> Result<()> {
        if self.may_become_tree {
            self.target = Target::Tree(Box::new(TreeSink::new(self.budget.memory)));
        }
        self.sink().tree(tree)
    }
}
