//! Reading and writing the cells of the tiles.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::dispatch;

use super::{
    Change, TileMap, Tiles,
    links::{MISSING, Place},
    sheet::{CORE, HALO, SIDE, span},
};
use crate::{
    base::{Cell, Count, Rect, Refused, Result, in_order},
    engine::{Cells, hash},
    tree::{Block, Sink, Source, Visitor},
};

/// The work for each tile, awake or not, of finding the population and of finding the bounds.
const WORK_TO_COUNT: u64 = 1;
const WORK_TO_BOUND: u64 = 4;

/// The work of the queries since it was last asked for. On a board that mostly sleeps they cost more than steps.
#[derive(Default)]
pub(super) struct QueryWork(AtomicU64);

impl Clone for QueryWork {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Tiles {
    /// The work that finding the population and the bounds has taken since the last call.
    pub(crate) fn take_query_work(&mut self) -> u64 {
        std::mem::take(self.query_work.0.get_mut())
    }

    fn record_query(&self, work_per_tile: u64) {
        self.query_work.0.fetch_add(work_per_tile * self.tiles() as u64, Relaxed);
    }

    /// The place of the tile that holds `cell`, and the cell's column and row in it.
    fn locate(&self, cell: Cell) -> (Place, usize, usize) {
        let ((across, x), (down, y)) = (self.map.layout.x.locate(cell.0), self.map.layout.y.locate(cell.1));
        ((across, down), x, y)
    }

    fn edit(&mut self, cell: Cell, alive: bool) -> Result<()> {
        let (place, x, y) = self.locate(cell);
        let (tile, bit) = (self.map.find_or_add(place)?, 1 << (x + HALO));
        if self.hop.is_some() {
            self.map.wake_after_edit(tile, Change::in_row(y, bit))?;
        }
        let row = &mut self.map.edit(tile).rows_mut()[y];
        *row = if alive { *row | bit } else { *row & !bit };
        Ok(())
    }

    pub(super) fn live_bounds(&self) -> Option<Rect> {
        let mut bounds: Option<Rect> = None;
        // The tiles that lie within the box so far cannot widen it.
        let mut inside: Option<Rect> = None;
        for (place, &tile) in &self.map.index {
            if inside.is_none_or(|inside| !inside.contains(place.0)) {
                _ = self.visit_tile(tile, Rect::ALL, &mut |block| {
                    bounds = bounds.into_iter().chain(block.bounds()).reduce(Rect::union);
                    Ok(())
                });
                inside = bounds.and_then(|bounds| {
                    let (left, top) = self.locate((bounds.left(), bounds.top())).0;
                    let (right, bottom) = self.locate((bounds.right(), bounds.bottom())).0;
                    (right - left > 1 && bottom - top > 1)
                        .then(|| Rect::new((left + 1, top + 1), (right - 1, bottom - 1)))
                });
            }
        }
        bounds
    }

    /// Visits the cells of a tile that lie in `area`, if there are any.
    fn visit_tile(&self, tile: u32, area: Rect, visit: Visitor<'_>) -> Result<()> {
        let (layout, (across, down)) = (self.map.layout, self.map.links[tile as usize].place);
        let corner = (layout.x.start(across) - HALO as i128, layout.y.start(down));
        Block::visit_clipped(corner, self.map.present[tile as usize].rows(), area, visit)
    }
}

impl Cells for Tiles {
    fn source(&self) -> &dyn Source {
        self
    }

    fn get(&self, cell: Cell) -> bool {
        if !self.map.layout.grid.area().contains(cell) {
            return false;
        }
        let (place, x, y) = self.locate(cell);
        self.map.present[self.map.find(place) as usize].rows()[y] >> (x + HALO) & 1 == 1
    }

    fn new_blocks(&self, visit: Visitor<'_>) -> Result<()> {
        if self.hop != Some(1) {
            return self.blocks(Rect::ALL, visit);
        }
        self.visits.iter().filter(|seen| seen.change.anywhere != 0).try_for_each(|seen| {
            let (tile, bands) = (seen.tile as usize, span(seen.change.anywhere));
            let (layout, (across, down)) = (self.map.layout, self.map.links[tile].place);
            // A tile that was visited is not at the end of `i64`.
            let (x, y) = (layout.x.start(across) as i64 - HALO as i64, layout.y.start(down) as i64);
            visit(Block {
                x,
                y: y + 4 * bands.start as i64,
                rows: self.map.present[tile].0[bands].as_flattened(),
            })
        })
    }

    fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        self.edit(cell, alive).or_else(|_| {
            self.shrink();
            self.edit(cell, alive)
        })
    }

    fn memory(&self) -> usize {
        self.map.memory()
    }

    fn set_parity(&mut self, odd: bool) {
        if self.kernel.set_parity(odd) {
            self.hop = None;
        }
    }

    /// Only the tiles that changed in the last wave count, since the others are periodic already. A slab does
    /// not tell which those are, so on a busy board all count.
    fn fingerprint(&self) -> u64 {
        let of_tile = |tile: usize| hash((self.map.links[tile].place, self.map.present[tile].rows()));
        if self.lease.is_busy() {
            let occupied = (0..self.map.links.len()).filter(|&tile| !self.map.present[tile].is_empty());
            return occupied.map(of_tile).fold(0, u64::wrapping_add);
        }
        let changed =
            self.visits.iter().filter(|visit| visit.change.anywhere != 0).map(|visit| visit.tile as usize);
        changed.map(of_tile).fold(0, u64::wrapping_add)
    }
}

impl Source for Tiles {
    fn population(&self) -> Count {
        self.record_query(WORK_TO_COUNT);
        dispatch!(self.kernel.level(), _ => self.map.population()).into()
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        self.record_query(WORK_TO_BOUND);
        Ok(self.live_bounds())
    }

    fn blocks(&self, area: Rect, visit: Visitor<'_>) -> Result<()> {
        let Some(area) = area.intersection(self.map.layout.grid.area()) else { return Ok(()) };
        let places =
            Rect::new(self.locate((area.left(), area.top())).0, self.locate((area.right(), area.bottom())).0);
        if places.width() * places.height() <= self.tiles() as u128 {
            let row =
                |down| (places.left()..=places.right()).map(move |across| self.map.find((across, down)));
            let mut tiles = (places.top()..=places.bottom()).flat_map(row).filter(|&tile| tile != MISSING);
            return tiles.try_for_each(|tile| self.visit_tile(tile, area, visit));
        }
        let inside = self.map.index.iter().filter(|(place, _)| places.contains(place.0));
        // A save must succeed after a refusal, so this list may take the memory that `make_room` keeps spare.
        let mut tiles: Vec<(i64, i64, u32)> = Vec::new();
        tiles.try_reserve_exact(self.tiles()).map_err(|_| Refused)?;
        tiles.extend(inside.map(|(place, &tile)| (place.0.1, place.0.0, tile)));
        in_order(&mut tiles, &mut |tiles| {
            tiles.iter().try_for_each(|tile| self.visit_tile(tile.2, area, visit))
        })
    }
}

impl Sink for Tiles {
    fn block(&mut self, block: Block<'_>) -> Result<()> {
        self.hop = None;
        // The block may start off the grid, or hang over it; only its live cells are sure to be on it.
        let Some(bounds) = block.bounds() else { return Ok(()) };
        let ((left, mut down), x, mut y) = self.locate((bounds.left(), bounds.top()));
        let skipped = (bounds.left() - block.x) as u32;
        let mut rest = &block.rows[(bounds.top() - block.y) as usize..][..bounds.height() as usize];
        while let Some(rows) = rest.split_off(..rest.len().min(SIDE - y)).filter(|rows| !rows.is_empty()) {
            let any = rows.iter().fold(0, |any, row| any | row);
            for across in 0..(x + bounds.width() as usize).div_ceil(SIDE) {
                let part =
                    |row: u64| (u128::from(row >> skipped) << (x + HALO) >> (SIDE * across)) as u64 & CORE;
                if part(any) != 0 {
                    let tile = self.map.find_or_add((left + across as i64, down))?;
                    let cells = &mut self.map.edit(tile).rows_mut()[y..];
                    cells.iter_mut().zip(rows).for_each(|(cells, &row)| *cells |= part(row));
                }
            }
            (down, y) = (down + 1, 0);
        }
        Ok(())
    }

    fn row(&mut self, start: Cell, words: &[u64]) -> Result<()> {
        self.hop = None;
        let Some(first) = words.iter().position(|&word| word != 0) else { return Ok(()) };
        let mut position = 64 * first + words[first].trailing_zeros() as usize;
        let ((mut across, down), mut x, y) = self.locate((start.0 + position as i64, start.1));
        let mut previous = MISSING;
        while position < 64 * words.len() {
            let (word, next) = (words[position / 64], words.get(position / 64 + 1).copied().unwrap_or(0));
            let cells = ((u128::from(word) | u128::from(next) << 64) >> (position % 64)) as u64;
            let part = cells << (x + HALO) & CORE;
            // Following the link to the east saves a look-up for every tile but the first.
            let mut tile =
                if previous == MISSING { MISSING } else { self.map.links[previous as usize].around[5] };
            if part != 0 {
                if tile == MISSING {
                    tile = self.map.find_or_add((across, down))?;
                }
                self.map.edit(tile).rows_mut()[y] |= part;
            }
            (previous, across, position, x) = (tile, across + 1, position + SIDE - x, 0);
        }
        Ok(())
    }

    fn expect(&self, _cells: u64, squares: u64) -> Result<()> {
        let tiles = usize::try_from(squares).unwrap_or(usize::MAX);
        self.map.limit.check(tiles.saturating_mul(TileMap::BYTES_PER_TILE))
    }
}
