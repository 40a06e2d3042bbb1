//! Filling an engine with cells.

use super::{AnyEngine, Engine};
use crate::{
    base::{Cell, Error, ErrorKind, MemoryLimit, Result},
    engine::{Cells, HashLife, Pile, Small, Sparse, Tiled},
    rule::Rule,
    tree::{Block, Quadtree, SetSink, Sink, Source, TreeSink},
    universe::Settings,
};

enum Target {
    Pile(Box<Pile>),
    Set(SetSink),
    Tiles(Box<Tiled>),
    Tree(Box<TreeSink>),
}

/// Fills an engine. For [`Engine::Auto`] that is the first that holds the cells: one bitmap, tiles or a tree. Cells that
/// come as a tree stay one.
pub(super) struct Loader {
    target: Target,
    rule: Rule,
    automatic: bool,
    limit: MemoryLimit,
    threads: usize,
    /// The work that HashLife counts depends on its threads, so it has only one where that must be repeatable.
    tree_threads: usize,
}

impl Loader {
    pub(super) fn new(engine: Engine, rule: &Rule, settings: &Settings) -> Self {
        let limit = settings.memory;
        let target = match engine {
            Engine::Sparse => Target::Set(SetSink::new(limit)),
            Engine::Auto if settings.allows_small() => Target::Pile(Pile::borrow()),
            Engine::Auto | Engine::Tiled => {
                Target::Tiles(Box::new(Tiled::new(rule, limit, settings.threads)))
            }
            Engine::HashLife => Target::Tree(Box::new(TreeSink::new(limit))),
        };
        Self {
            target,
            rule: rule.clone(),
            automatic: engine == Engine::Auto,
            limit,
            threads: settings.threads,
            tree_threads: if settings.is_repeatable { 1 } else { settings.threads },
        }
    }

    pub(super) fn finish(mut self, rule: &Rule) -> Result<AnyEngine> {
        Ok(match self.target {
            Target::Pile(mut pile) => {
                let Some(small) = Small::new(&mut pile, rule) else {
                    self.target = Target::Pile(pile);
                    self.leave_pile()?;
                    return self.finish(rule);
                };
                pile.give_back();
                AnyEngine::Small(small)
            }
            Target::Set(sink) => AnyEngine::Sparse(Sparse::new(sink.cells, rule, self.limit)),
            Target::Tiles(tiles) => AnyEngine::Tiled(tiles),
            Target::Tree(sink) => AnyEngine::HashLife(Box::new(
                HashLife::new(sink.finish()?, rule).with_threads(self.tree_threads),
            )),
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

    fn tiles(&self) -> Box<Tiled> {
        Box::new(Tiled::new(&self.rule, self.limit, self.threads))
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
        if !self.automatic || error.kind() != ErrorKind::MemoryLimit {
            return Err(error);
        }
        /// The leaves that a tree gathers before it takes them in, with their index.
        const BUFFER: usize = 4 << 20;
        let (mut tree, room) = (Box::new(TreeSink::new(self.limit)), self.limit.headroom() + BUFFER);
        if let Some(bounds) = tiles.bounds()? {
            tiles.blocks(bounds, &mut |block| {
                tree.block(block)?;
                if tree.memory() > room { Err(self.limit.exceeded()) } else { Ok(()) }
            })?;
        }
        self.target = Target::Tree(tree);
        Ok(())
    }
}

impl Sink for Loader {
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
        if self.automatic {
            self.target = Target::Tree(Box::new(TreeSink::new(self.limit)));
        }
        self.sink().tree(tree)
    }
}
