//! The cells in one engine or another, and how they get there.

use super::Engine;
use crate::{
    budget::{MemoryLimit, Meter},
    engine::{Cells, HashLife, Sparse, Tiled},
    error::{Error, ErrorKind, Result},
    geometry::Cell,
    quadtree::Quadtree,
    rule::Rule,
    transfer::{Block, SetSink, Sink, Source, TreeSink},
    universe::Settings,
};

#[derive(Clone)]
pub(super) enum Held {
    Sparse(Sparse),
    Tiled(Box<Tiled>),
    HashLife(Box<HashLife>),
}

impl Held {
    pub(super) fn cells(&self) -> &dyn Cells {
        match self {
            Self::Sparse(engine) => engine,
            Self::Tiled(engine) => engine.as_ref(),
            Self::HashLife(engine) => engine.as_ref(),
        }
    }

    pub(super) fn cells_mut(&mut self) -> &mut dyn Cells {
        match self {
            Self::Sparse(engine) => engine,
            Self::Tiled(engine) => engine.as_mut(),
            Self::HashLife(engine) => engine.as_mut(),
        }
    }

    pub(super) fn engine(&self) -> Engine {
        match self {
            Self::Sparse(_) => Engine::Sparse,
            Self::Tiled(_) => Engine::Tiled,
            Self::HashLife(_) => Engine::HashLife,
        }
    }

    /// Pours the cells into `engine`, and drops the old one only on success.
    pub(super) fn move_to(
        &mut self,
        engine: Engine,
        rule: &Rule,
        settings: &Settings,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        const WORK_A_BLOCK: u64 = 300;
        // Both engines hold the cells for a moment. An eighth more lets a full one move at all.
        let limit = MemoryLimit(settings.memory.0.saturating_add(settings.memory.0 / 8));
        if let Self::HashLife(old) = self
            && old.memory() > limit.0 / 16
        {
            old.shed_memos();
        }
        let (old, mut new) = (self.cells(), Loader::new(engine, rule, settings));
        if let Some(tree) = old.source().as_tree() {
            new.expect_tree(tree)?;
        }
        if let Some(bounds) = old.source().bounds()? {
            old.source().blocks(bounds, &mut |block| {
                new.block(block)?;
                let memory = old.memory() + new.memory();
                limit.check(memory).map_err(|_| settings.memory.exceeded())?;
                meter.spend(WORK_A_BLOCK, memory)
            })?;
        }
        *self = new.finish(rule)?;
        Ok(())
    }
}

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
        Self { target, automatic: engine == Engine::Auto, limit }
    }

    pub(super) fn finish(self, rule: &Rule) -> Result<Held> {
        Ok(match self.target {
            Target::Set(sink) => Held::Sparse(Sparse::new(sink.cells, rule, self.limit)),
            Target::Tiles(tiles) => Held::Tiled(tiles),
            Target::Tree(sink) => Held::HashLife(Box::new(HashLife::new(sink.finish()?, rule))),
        })
    }

    fn memory(&self) -> usize {
        match &self.target {
            Target::Set(sink) => sink.cells.len() * SetSink::BYTES_A_CELL,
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
        let mut tree = Box::new(TreeSink::new(self.limit));
        if let Some(bounds) = tiles.bounds()? {
            tiles.blocks(bounds, &mut |block| {
                tree.block(block)?;
                if tree.memory() > self.limit.0 / 8 + (4 << 20) { Err(self.limit.exceeded()) } else { Ok(()) }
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
