//! The tiles that exist: adding, finding and freeing them.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{
    Bands, Change, Sheet,
    awake::AwakeBands,
    edges::Layout,
    links::{Links, MISSING, Place, beside},
    sheet::{SIDE, bands_of, span},
};
use crate::{
    base::{Grow, MemoryLimit, Meter, Pages, Result},
    cell_set::{Key, KeyMap},
    rule::Grid,
};

/// The population of a sheet, once someone has asked for it.
#[derive(Default)]
struct CachedPopulation(AtomicU16);

impl CachedPopulation {
    const UNKNOWN: u16 = u16::MAX;
}

impl Clone for CachedPopulation {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// Parallel arrays, indexed by tile.
#[derive(Clone)]
pub(super) struct TileMap {
    pub(super) layout: Layout,
    pub(super) index: KeyMap<u32>,
    pub(super) links: Vec<Links>,
    pub(super) present: Pages<Sheet>,
    /// Has no sheets until the first [restart](Self::restart), or after they are [dropped](Self::drop_other_sheets).
    pub(super) other: Pages<Sheet>,
    present_populations: Vec<CachedPopulation>,
    other_populations: Vec<CachedPopulation>,
    pub(super) awake: AwakeBands,
    free: Vec<u32>,
    /// How many tiles are within a few of the end of `i64`.
    on_rim: usize,
    pub(super) limit: MemoryLimit,
}

impl TileMap {
    /// Two sheets and the links. The other 96 bytes are for a visit, and for the tile's entries in the index at
    /// the moment when that grows and its old and new tables both exist.
    pub(super) const BYTES_PER_TILE: usize = 2 * size_of::<Sheet>() + size_of::<Links>() + 96;

    pub(super) fn new(grid: Grid, limit: MemoryLimit) -> Self {
        Self {
            layout: Layout::new(grid),
            index: KeyMap::default(),
            links: vec![Links::default()],
            present: Pages::of([Sheet::EMPTY]),
            other: Pages::new(),
            present_populations: vec![CachedPopulation::default()],
            other_populations: vec![CachedPopulation::default()],
            awake: AwakeBands::new(),
            free: Vec::new(),
            on_rim: 0,
            limit,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn memory(&self) -> usize {
        self.links.len() * Self::BYTES_PER_TILE
    }

    pub(super) fn touches_rim(&self) -> bool {
        self.on_rim > 0
    }

    #[inline]
    pub(super) fn find(&self, place: Place) -> u32 {
        self.index.get(&Key(place)).copied().unwrap_or(MISSING)
    }

    #[inline]
    pub(super) fn find_or_add(&mut self, place: Place) -> Result<u32> {
        match self.find(place) {
            MISSING => self.add(place),
            tile => Ok(tile),
        }
    }

    #[inline(never)]
    fn add(&mut self, place: Place) -> Result<u32> {
        self.index.make_room(1)?;
        let tile = self.free.pop().map_or_else(|| self.extend(), Ok)?;
        self.index.insert(Key(place), tile);
        let around: [u32; 9] = std::array::from_fn(|i| self.find(beside(place, i)));
        self.links[tile as usize] = Links { around, is_edge: self.layout.is_edge(place), place };
        self.link(around, tile);
        self.on_rim += usize::from(is_on_rim(place));
        Ok(tile)
    }

    /// Makes each tile of `around` point back at `target`.
    fn link(&mut self, around: [u32; 9], target: u32) {
        for (i, neighbour) in around.into_iter().enumerate() {
            self.links[neighbour as usize].around[8 - i] = target;
        }
    }

    fn most_tiles(&self) -> usize {
        self.limit.room_for(Self::BYTES_PER_TILE).min(u32::MAX as usize)
    }

    /// Every array makes room before any takes the new tile, so that a refusal leaves them all of one length.
    fn extend(&mut self) -> Result<u32> {
        let (tile, most, has_other) = (self.links.len(), self.most_tiles(), !self.other.is_empty());
        if tile >= most {
            return Err(self.limit.exceeded());
        }
        self.present.reserve(tile + 1, most)?;
        self.other.reserve(if has_other { tile + 1 } else { 0 }, most)?;
        self.links.make_room(1)?;
        self.present_populations.make_room(1)?;
        self.other_populations.make_room(1)?;
        self.free.make_room(tile)?;
        self.awake.make_room_for(tile)?;
        self.present.push(Sheet::EMPTY);
        if has_other {
            self.other.push(Sheet::EMPTY);
        }
        self.links.push(Links::default());
        self.present_populations.push(CachedPopulation::default());
        self.other_populations.push(CachedPopulation::default());
        Ok(tile as u32)
    }

    /// Adds free tiles until there are sheets for `tiles`.
    pub(super) fn make_spare_tiles(&mut self, tiles: usize) -> Result<()> {
        while self.links.len() <= tiles {
            let tile = self.extend()?;
            self.free.push(tile);
        }
        Ok(())
    }

    /// Frees the tiles that are asleep and empty, and gives memory back if most tiles are free.
    pub(super) fn sweep(&mut self) {
        for tile in 1..self.links.len() {
            let Links { around, place, .. } = self.links[tile];
            if around[4] != MISSING
                && self.awake.of(tile) == 0
                && self.present[tile].is_empty()
                && self.other.get(tile).is_none_or(Sheet::is_empty)
            {
                self.index.remove(&Key(place));
                self.link(around, MISSING);
                self.on_rim -= usize::from(is_on_rim(place));
                self.free.push(tile as u32);
            }
        }
        // Packing copies every tile, so it waits until it gives back most of the memory, and a useful amount.
        if self.free.len() > 8 * self.len() + 256
            && let Ok(packed) = self.packed()
        {
            *self = packed;
        }
    }

    /// Gives back the other sheets, and frees the tiles that are then empty. That breaks the invariant.
    pub(super) fn drop_other_sheets(&mut self) {
        self.awake.clear();
        self.other = Pages::new();
        self.sweep();
    }

    fn packed(&self) -> Result<Self> {
        let mut packed = Self::new(self.layout.grid, self.limit);
        packed.other = Pages::of(self.other.first().cloned());
        for (old, links) in
            self.links.iter().enumerate().skip(1).filter(|(_, links)| links.around[4] != MISSING)
        {
            let new = packed.add(links.place)? as usize;
            packed.present[new] = self.present[old].clone();
            if let Some(sheet) = self.other.get(old) {
                packed.other[new] = sheet.clone();
            }
            packed.present_populations[new] = self.present_populations[old].clone();
            packed.other_populations[new] = self.other_populations[old].clone();
            packed.awake.wake(new as u32, self.awake.of(old));
        }
        Ok(packed)
    }

    /// Establishes the invariant from the present sheets alone, as if the board had been empty until now.
    pub(super) fn restart(&mut self, meter: &Meter<'_>) -> Result<()> {
        const WORK_PER_TILE: u64 = 60;
        if self.other.is_empty() {
            self.other.reserve(self.links.len(), self.most_tiles())?;
            self.links.iter().for_each(|_| self.other.push(Sheet::EMPTY));
        }
        self.other_populations.fill_with(CachedPopulation::default);
        self.awake.clear();
        for tile in 1..self.links.len() {
            // Only a huge board polls here. A stop throws the restart away, so with a monitor that stops at
            // every call a small board would otherwise never advance.
            meter.charge(WORK_PER_TILE);
            if tile.is_multiple_of(1 << 18) {
                meter.spend(0, self.memory())?;
            }
            self.other[tile] = Sheet::EMPTY;
            let change = Change::from_empty(&self.present[tile]);
            if change.anywhere != 0 {
                self.wake_after_edit(tile as u32, change)?;
            }
        }
        Ok(())
    }

    /// The present sheet of a tile, to be changed.
    #[inline]
    pub(super) fn edit(&mut self, tile: u32) -> &mut Sheet {
        *self.present_populations[tile as usize].0.get_mut() = CachedPopulation::UNKNOWN;
        &mut self.present[tile as usize]
    }

    /// Keeps the invariant through a `change` of the present sheet.
    pub(super) fn wake_after_edit(&mut self, tile: u32, change: Change) -> Result<()> {
        self.awake.repeat(tile);
        self.awake.wake_neighbours(tile, &self.links[tile as usize], change);
        self.wake_unlinked()
    }

    /// Wakes the tiles that changes reach, but that were missing or are across a seam.
    pub(super) fn wake_unlinked(&mut self) -> Result<()> {
        let layout = self.layout;
        while let Some((tile, change)) = self.awake.unlinked.pop() {
            let Links { around, is_edge, place } = self.links[tile as usize];
            for (i, bands) in change.reach().into_iter().enumerate() {
                let place = beside(place, i);
                if bands != 0 && layout.holds(place) {
                    let neighbour = if around[i] == MISSING { self.add(place)? } else { around[i] };
                    self.awake.wake(neighbour, bands);
                }
            }
            if is_edge && layout.grid.wraps() {
                // Being near is mutual: the cells that the changed bands see across a seam also see them.
                let mut result = Ok(());
                let bands = span(change.anywhere);
                layout.across_seams(place, bands, &mut |part| match self.find_or_add(part.tile) {
                    Ok(neighbour) => self.awake.wake(neighbour, bands_of(part.rows)),
                    Err(error) => result = Err(error),
                });
                result?;
            }
        }
        Ok(())
    }

    /// Lists the awake tiles, whose other sheets are about to be written, and puts them to sleep.
    #[inline(always)]
    pub(super) fn take_awake(&mut self, mut list: impl FnMut(u32, Bands)) {
        self.awake.take(|tile, bands| {
            *self.other_populations[tile as usize].0.get_mut() = CachedPopulation::UNKNOWN;
            list(tile, bands);
        });
    }

    /// Ends a wave: the sheets just written become the present.
    pub(super) fn flip(&mut self) {
        std::mem::swap(&mut self.present, &mut self.other);
        std::mem::swap(&mut self.present_populations, &mut self.other_populations);
    }

    /// Counts only the sheets that have been written since they were last counted.
    #[inline(always)]
    pub(super) fn population(&self) -> u64 {
        let mut total = 0;
        for (cached, sheet) in self.present_populations.iter().zip(self.present.iter()) {
            let mut population = cached.0.load(Relaxed);
            if population == CachedPopulation::UNKNOWN {
                population = sheet.rows().iter().map(|row| row.count_ones()).sum::<u32>() as u16;
                cached.0.store(population, Relaxed);
            }
            total += u64::from(population);
        }
        total
    }
}

/// Whether a tile is so near the end of `i64` that its halo or its neighbours have no coordinates.
fn is_on_rim((x, y): Place) -> bool {
    x.abs().max(y.abs()) >= i64::MAX / SIDE as i64 - 1
}
