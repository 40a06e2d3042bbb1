//! `split`: from a pattern file to its occupied blocks.

use std::{
    collections::BTreeMap,
    io::{Read, Write},
};

use super::{
    MAX_BLOCK,
    layout::{Key, Layout},
    record::{Job, Record, Role, Writer, fingerprint},
    tiles::Tiles,
};
use crate::{
    base::{Cell, Error, ErrorKind, MemoryLimit, Result},
    format::Reader,
    tree::{Block, Quadtree, Sink, Source},
    universe::Builder,
};

/// A macrocell file of a few lines can stand for more records than any storage holds.
const MAX_LEAVES: u64 = 1 << 40;

/// Cuts a pattern into squares of `block` by `block` cells, and writes those with live cells, sorted.
///
/// The pattern is read as [`Builder::read`] reads it, and its warnings are returned. Of RLE, one row of
/// blocks is held at a time. A pattern without cells gives one empty block, which carries the rule and the
/// generation.
///
/// # Errors
/// If `block` is not from 1 to 65,536, the grid is twisted, the pattern cannot be read or lies beyond `i64`, what must be held
/// does not fit in the memory limit, or writing fails. [`join`](super::join()) refuses whatever was written
/// by then.
pub fn split(input: impl Read, output: impl Write, block: u32, builder: Builder) -> Result<Vec<String>> {
    if !(1..=MAX_BLOCK).contains(&block) {
        return Err(Error::invalid(format!("the block size must be from 1 to {MAX_BLOCK}, not {block}")));
    }
    let options = builder.options();
    let reader = Reader::open(input, &options)?;
    let (rule, generation) = (reader.header.rule.clone(), reader.header.generation.clone());
    let job = Job::new(0, rule, generation, block)?;
    let mut splitter = Splitter {
        layout: job.layout(),
        writer: Writer::new(output, &job),
        job,
        is_in_order: reader.is_in_row_order(),
        strip: Tiles::default(),
        strip_row: 0,
        blocks: BTreeMap::new(),
        tiles: 0,
        memory: options.meter.limit(),
    };
    let header = reader.pour(&mut splitter)?;
    if header.generation != splitter.job.generation {
        let message = "the generation is given among or after the cells: `convert` the file first";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    splitter.cut_strip()?;
    splitter.write_while(|_| true)?;
    splitter.writer.finish(splitter.job.id, Key::default())?;
    Ok(header.warnings.into_iter().chain(header.original.warnings()).collect())
}

struct Splitter<W: Write> {
    /// Its `id` is 0 until the first block is written.
    job: Job,
    layout: Layout,
    writer: Writer<W>,
    /// Whether cells come from the top, so that a row of blocks is complete once a cell falls below it.
    is_in_order: bool,
    /// The latest cells, in the board's coordinates. Cutting whole squares is far cheaper than cutting rows.
    strip: Tiles,
    /// The row of squares that the latest cells began in.
    strip_row: i64,
    blocks: BTreeMap<Key, Tiles>,
    /// The squares that `blocks` holds.
    tiles: usize,
    memory: MemoryLimit,
}

impl<W: Write> Splitter<W> {
    /// Prepares for cells from `cell` downwards.
    fn reach(&mut self, cell: Cell) -> Result<()> {
        if cell.1 >> 6 == self.strip_row {
            return Ok(());
        }
        self.strip_row = cell.1 >> 6;
        self.cut_strip()?;
        if self.is_in_order {
            let current = self.layout.key_of(cell).row;
            self.write_while(|key| key.row < current)?;
        }
        Ok(())
    }

    fn cut_strip(&mut self) -> Result<()> {
        std::mem::take(&mut self.strip).iter().try_for_each(|tile| self.cut(tile))
    }

    /// Adds the cells of a square to the blocks that it overlaps.
    fn cut(&mut self, block: Block<'_>) -> Result<()> {
        let Some(bounds) = block.bounds() else { return Ok(()) };
        let layout = self.layout;
        let first = layout.key_of((bounds.left(), bounds.top()));
        let last = layout.key_of((bounds.right(), bounds.bottom()));
        for row in first.row..=last.row {
            for key in (first.column..=last.column).map(|column| Key { row, column }) {
                let (left, top) = layout.corner(key);
                let place = (i128::from(block.x) - left, i128::from(block.y) - top);
                Block::visit_clipped(place, block.rows, layout.with_halo(key, 0), &mut |part| {
                    let cells = self.blocks.entry(key).or_default();
                    let before = cells.len();
                    cells.add((part.x, part.y), part.rows);
                    self.tiles += cells.len() - before;
                    Ok(())
                })?;
            }
        }
        self.expect(0, 0)
    }

    fn write_while(&mut self, is_complete: impl Fn(Key) -> bool) -> Result<()> {
        while let Some(first) = self.blocks.first_entry().filter(|first| is_complete(*first.key())) {
            let (key, cells) = first.remove_entry();
            self.tiles -= cells.len();
            let record = Record { key, role: Role::Block, cells };
            // Every record carries the id, so it can depend on the first block alone. If two jobs with the same
            // first block are mixed, the sum of the shares still shows it.
            if self.job.id == 0 {
                self.job.id = fingerprint(&self.job, &record) | 1;
                self.writer.set_job(&self.job);
            }
            self.writer.write(&record)?;
        }
        Ok(())
    }
}

impl<W: Write> Sink for Splitter<W> {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        self.reach((block.x, block.y))?;
        self.strip.add((block.x, block.y), block.rows);
        self.expect(0, 0)
    }

    fn row(&mut self, (x, y): Cell, words: &[u64]) -> Result<()> {
        self.reach((x, y))?;
        for (n, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
            self.strip.add((x + 64 * n as i64, y), &[word]);
        }
        self.expect(0, 0)
    }

    fn expect(&self, _cells: u64, squares: u64) -> Result<()> {
        let tiles =
            usize::try_from(squares).unwrap_or(usize::MAX).saturating_add(self.tiles + self.strip.len());
        let bytes = tiles.saturating_mul(Tiles::BYTES_EACH);
        self.memory.check(bytes.saturating_add(self.blocks.len() * Tiles::BYTES_EMPTY))
    }

    fn tree(&mut self, tree: Quadtree) -> Result<()> {
        if tree.occupied_leaves() > MAX_LEAVES {
            let message =
                format!("{} live cells are too many to split: `run` takes such a pattern", tree.population());
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.is_in_order = true;
        tree.pour(self)
    }
}
