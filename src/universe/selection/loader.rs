//! Filling an engine with cells.

use super::{AnyEngine, Engine, headroom};
use crate::{
    budget::MemoryLimit,
    engine::{Cells, HashLife, Sparse, Tiled},
    error::{Error, ErrorKind, Result},
    geometry::Cell,
    quadtree::Quadtree,
    rule::Rule,
    transfer::{Block, SetSink, Sink, Source, TreeSink},
    universe::Settings,
};

enum Target {
    Set(SetSink),
    Tiles(Box<Tiled>),
    Tree(Box<TreeSink>),
}

/// Fills an engine. For [`Engine::Auto`] that is the tiles, unless the cells come as a tree or outgrow them.
pub(super) struct Loader {
    target: Target,
    automatic: bool,
    limit: MemoryLimit,
    threads: usize,
}

impl Loader {
    pub(super) fn new(engine: Engine, rule: &Rule, settings: &Settings) -> Self {
        let limit = settings.memory;
        let target = match engine {
            Engine::Sparse => Target::Set(SetSink::new(limit)),
            Engine::Auto | Engine::Tiled => {
                Target::Tiles(Box::new(Tiled::new(rule, limit, settings.threads)))
            }
            Engine::HashLife => Target::Tree(Box::new(TreeSink::new(limit))),
        };
        Self { target, automatic: engine == Engine::Auto, limit, threads: settings.threads }
    }

    pub(super) fn finish(self, rule: &Rule) -> Result<AnyEngine> {
        Ok(match self.target {
            Target::Set(sink) => AnyEngine::Sparse(Sparse::new(sink.cells, rule, self.limit)),
            Target::Tiles(tiles) => AnyEngine::Tiled(tiles),
            Target::Tree(sink) => {
                AnyEngine::HashLife(Box::new(HashLife::new(sink.finish()?, rule).with_threads(self.threads)))
            }
        })
    }

    pub(super) fn memory(&self) -> usize {
        match &self.target {
            Target::Set(sink) => sink.cells.len() * SetSink::BYTES_PER_CELL,
            Target::Tiles(tiles) => tiles.memory(),
            Target::Tree(sink) => sink.memory(),
        }
    }

    fn sink(&mut self) -> &mut dyn Sink {
        match &mut self.target {
            Target::Set(sink) => sink,
            Target::Tiles(tiles) => tiles.as_mut(),
            Target::Tree(sink) => sink.as_mut(),
        }
    }

    /// Runs `add`, and again on a tree if the tiles are full. A cell that comes twice is one cell.
    #[inline]
    fn add(&mut self, add: impl Fn(&mut dyn Sink) -> Result<()>) -> Result<()> {
        add(self.sink()).or_else(|error| {
            self.spill(error)?;
            add(self.sink())
        })
    }

    /// Moves from full tiles to a tree, if the pattern is regular enough for a small one.
    #[cold]
    fn spill(&mut self, error: Error) -> Result<()> {
        let Target::Tiles(tiles) = &self.target else { return Err(error) };
        if !self.automatic || error.kind() != ErrorKind::MemoryLimit {
            return Err(error);
        }
        /// The leaves that a tree gathers before it takes them in, with their index.
        const BUFFER: usize = 4 << 20;
        let (mut tree, room) = (Box::new(TreeSink::new(self.limit)), headroom(self.limit) + BUFFER);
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
