//! The hash set as a source and as a sink.

use super::{Block, Sink, Source, Visitor};
use crate::{
    base::{Count, Grow, MemoryLimit, Rect, Result, in_order},
    cell_set::CellSet,
};

impl Source for CellSet {
    fn population(&self) -> Count {
        Count::from(self.len() as u64)
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        Ok(CellSet::bounds(self))
    }

    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()> {
        let (mut cells, size) = (Vec::new(), area.width().saturating_mul(area.height()));
        cells.make_room(size.min(self.len() as u128) as usize)?;
        if size < self.len() as u128 {
            let row = |y| (area.left()..=area.right()).map(move |x| (y, x));
            cells.extend((area.top()..=area.bottom()).flat_map(row).filter(|&(y, x)| self.contains((x, y))));
        } else {
            cells.extend(self.iter().filter(|&cell| area.contains(cell)).map(|(x, y)| (y, x)));
        }
        in_order(&mut cells, &mut |cells| {
            cells.chunk_by(|a, b| a.0 == b.0 && a.1 >> 6 == b.1 >> 6).try_for_each(|near| {
                let (y, x) = near[0];
                visit(Block { x, y, rows: &[near.iter().fold(0, |word, cell| word | 1 << (cell.1 - x))] })
            })
        })
    }
}

/// Fills a set, within a memory limit.
pub(crate) struct SetSink {
    pub(crate) cells: CellSet,
    limit: MemoryLimit,
}

impl SetSink {
    /// The most that a cell costs: a 17-byte slot, in an old table and in its replacement, 7/16 full.
    pub(crate) const BYTES_PER_CELL: usize = 60;

    pub(crate) fn new(limit: MemoryLimit) -> Self {
        Self { cells: CellSet::new(), limit }
    }

    /// All the live cells of `source`, if they fit in `limit`.
    pub(crate) fn collect(source: &dyn Source, limit: MemoryLimit) -> Result<CellSet> {
        let mut sink = Self::new(limit);
        sink.expect(source.population().to_u64().unwrap_or(u64::MAX), 0)?;
        source.pour(&mut sink).map(|()| sink.cells)
    }
}

impl Sink for SetSink {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        let cells = block.population();
        self.expect(cells, 0)?;
        self.cells.make_room(cells as usize)?;
        self.cells.extend(block.cells());
        Ok(())
    }

    fn expect(&self, cells: u64, _squares: u64) -> Result<()> {
        let cells = usize::try_from(cells).unwrap_or(usize::MAX).saturating_add(self.cells.len());
        self.limit.check(cells.saturating_mul(Self::BYTES_PER_CELL))
    }
}
