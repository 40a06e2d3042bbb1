//! Which tiles exist, who their neighbours are, and which of their rows are awake.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{
    Bands, Change, Sheet,
    edges::Layout,
    sheet::{ALL_BANDS, SIDE},
};
use crate::{
    budget::{MemoryLimit, Meter, grow_ahead},
    cell_set::{Key, KeyMap},
    error::Result,
    rule::Grid,
};

/// The position of a tile, counted in tiles.
pub(super) type Place = (i64, i64);

/// Tile 0 stands in for every missing one. It is always empty, and never visited.
pub(super) const MISSING: u32 = 0;

/// Set beside a tile's awake bands if its present sheet did not come from a round: once that is the other
/// sheet it is nobody's future, so the tile must be visited a second time.
const TWICE: Bands = 1 << 15;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Links {
    /// The nine tiles around this one, itself included, in reading order. Links never wrap.
    pub(super) around: [u32; 9],
    pub(super) is_edge: bool,
    pub(super) place: Place,
}

/// The population of a sheet, once someone has asked for it.
#[derive(Default)]
struct Census(AtomicU16);

impl Census {
    const UNKNOWN: u16 = u16::MAX;
}

impl Clone for Census {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

/// Parallel arrays, indexed by tile.
#[derive(Clone)]
pub(super) struct Atlas {
    pub(super) layout: Layout,
    pub(super) index: KeyMap<u32>,
    pub(super) links: Vec<Links>,
    pub(super) present: Vec<Sheet>,
    pub(super) other: Vec<Sheet>,
    present_census: Vec<Census>,
    other_census: Vec<Census>,
    /// Padded to a multiple of [`Self::SCAN`].
    awake: Vec<Bands>,
    free: Vec<u32>,
    /// How many tiles are within a few of the end of `i64`.
    on_rim: usize,
    pub(super) limit: MemoryLimit,
}

impl Atlas {
    /// Two sheets, the links, a visit, and an index that is less than half full and about to be replaced.
    pub(super) const BYTES_A_TILE: usize = 2 * size_of::<Sheet>() + size_of::<Links>() + 96;

    /// The tiles whose awake bands are tested at once.
    const SCAN: usize = 32;

    pub(super) fn new(grid: Grid, limit: MemoryLimit) -> Self {
        Self::with_layout(Layout::new(grid), limit)
    }

    fn with_layout(layout: Layout, limit: MemoryLimit) -> Self {
        Self {
            layout,
            index: KeyMap::default(),
            links: vec![Links::default()],
            present: vec![Sheet::EMPTY],
            other: vec![Sheet::EMPTY],
            present_census: vec![Census::default()],
            other_census: vec![Census::default()],
            awake: vec![0; Self::SCAN],
            free: Vec::new(),
            on_rim: 0,
            limit,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn memory(&self) -> usize {
        self.links.len() * Self::BYTES_A_TILE
    }

    pub(super) fn touches_rim(&self) -> bool {
        self.on_rim > 0
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.awake[1..].iter().all(|&bands| bands == 0)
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

    fn extend(&mut self) -> Result<u32> {
        let tile = self.links.len();
        let most = (self.limit.0 / Self::BYTES_A_TILE).min(u32::MAX as usize);
        if tile >= most {
            return Err(self.limit.exceeded());
        }
        for sheets in [&mut self.present, &mut self.other] {
            grow_ahead(sheets, tile + 1, most).map_err(|_| self.limit.exceeded())?;
        }
        self.present.push(Sheet::EMPTY);
        self.other.push(Sheet::EMPTY);
        self.links.push(Links::default());
        self.present_census.push(Census::default());
        self.other_census.push(Census::default());
        self.awake.resize((tile + 1).next_multiple_of(Self::SCAN), 0);
        Ok(tile as u32)
    }

    /// Frees the tiles that are asleep and empty, and gives memory back if most tiles are free.
    pub(super) fn sweep(&mut self) {
        for tile in 1..self.links.len() {
            let Links { around, place, .. } = self.links[tile];
            if around[4] != MISSING
                && self.awake[tile] == 0
                && self.present[tile].is_empty()
                && self.other[tile].is_empty()
            {
                self.index.remove(&Key(place));
                self.link(around, MISSING);
                self.on_rim -= usize::from(is_on_rim(place));
                self.free.push(tile as u32);
            }
        }
        if self.free.len() > 8 * self.len() + 256
            && let Ok(packed) = self.packed()
        {
            *self = packed;
        }
    }

    /// Frees the tiles whose present sheet is empty. That breaks the invariant.
    pub(super) fn drop_empty(&mut self) {
        self.awake.fill(0);
        for (tile, _) in self.present.iter().enumerate().filter(|(_, sheet)| sheet.is_empty()) {
            (self.other[tile], self.other_census[tile]) = (Sheet::EMPTY, Census::default());
        }
        self.sweep();
    }

    fn packed(&self) -> Result<Self> {
        let mut packed = Self::with_layout(self.layout, self.limit);
        for (old, links) in
            self.links.iter().enumerate().skip(1).filter(|(_, links)| links.around[4] != MISSING)
        {
            let new = packed.add(links.place)? as usize;
            packed.present[new] = self.present[old].clone();
            packed.other[new] = self.other[old].clone();
            packed.present_census[new] = self.present_census[old].clone();
            packed.other_census[new] = self.other_census[old].clone();
            packed.awake[new] = self.awake[old];
        }
        Ok(packed)
    }

    /// Establishes the invariant from the present sheets alone, as if the board had been empty until now.
    pub(super) fn restart(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        const WORK_A_TILE: u64 = 60;
        self.other_census.fill_with(Census::default);
        self.awake.fill(0);
        for tile in 1..self.links.len() {
            // A small board is restarted whole, or a monitor that stops at every call would never let it run.
            meter.charge(WORK_A_TILE);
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
        *self.present_census[tile as usize].0.get_mut() = Census::UNKNOWN;
        &mut self.present[tile as usize]
    }

    /// Keeps the invariant through a `change` of the present sheet.
    pub(super) fn wake_after_edit(&mut self, tile: u32, change: Change) -> Result<()> {
        self.awake[tile as usize] |= TWICE;
        self.wake(tile, change)
    }

    /// Keeps the invariant through a `change` of the other sheet, which is about to become the present one.
    #[inline(always)]
    pub(super) fn wake_around(&mut self, tile: u32, change: Change) -> Result<()> {
        *self.other_census[tile as usize].0.get_mut() = Census::UNKNOWN;
        self.wake(tile, change)
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32, change: Change) -> Result<()> {
        let links = &self.links[tile as usize];
        // Branches on the nine would be unpredictable, so the missing tile takes its share and is asked after.
        self.awake[MISSING as usize] = 0;
        for (neighbour, bands) in links.around.into_iter().zip(change.reach()) {
            self.awake[neighbour as usize] |= bands;
        }
        if self.awake[MISSING as usize] != 0 || links.is_edge {
            self.wake_unlinked(tile, change)
        } else {
            Ok(())
        }
    }

    /// Wakes the tiles that a change reaches, but that are missing or across a seam.
    #[inline(never)]
    fn wake_unlinked(&mut self, tile: u32, change: Change) -> Result<()> {
        let Links { around, is_edge, place } = self.links[tile as usize];
        let Layout { x, y, wraps, .. } = self.layout;
        if is_edge && wraps && change.anywhere != 0 {
            for row in y.pieces(place.1) {
                for column in x.pieces(place.0) {
                    let neighbour = self.find_or_add((column.tile, row.tile))?;
                    self.awake[neighbour as usize] |= ALL_BANDS;
                }
            }
            return Ok(());
        }
        for (i, bands) in change.reach().into_iter().enumerate() {
            let place = beside(place, i);
            if bands != 0 && around[i] == MISSING && x.holds(place.0) && y.holds(place.1) {
                let neighbour = self.add(place)?;
                self.awake[neighbour as usize] |= bands;
            }
        }
        Ok(())
    }

    /// Lists the awake tiles in the order of memory, and puts them to sleep.
    #[inline(always)]
    pub(super) fn take_awake(&mut self, mut list: impl FnMut(u32, Bands)) {
        self.awake[MISSING as usize] = 0;
        for (first, group) in (0..).step_by(Self::SCAN).zip(self.awake.as_chunks_mut::<{ Self::SCAN }>().0) {
            let mut awake =
                (0..).zip(&*group).fold(0u32, |awake, (i, &bands)| awake | u32::from(bands != 0) << i);
            while awake != 0 {
                let i = awake.trailing_zeros();
                let bands = &mut group[i as usize];
                list(first + i, *bands & ALL_BANDS);
                *bands = if *bands & TWICE == 0 { 0 } else { *bands & ALL_BANDS };
                awake &= awake - 1;
            }
        }
    }

    /// Ends a round: the sheets just written become the present.
    pub(super) fn flip(&mut self) {
        std::mem::swap(&mut self.present, &mut self.other);
        std::mem::swap(&mut self.present_census, &mut self.other_census);
    }

    /// Counts only the sheets that have been written since they were last counted.
    #[inline(always)]
    pub(super) fn population(&self) -> u64 {
        let mut total = 0;
        for (census, sheet) in self.present_census.iter().zip(&self.present) {
            let mut population = census.0.load(Relaxed);
            if population == Census::UNKNOWN {
                population = sheet.rows().iter().map(|row| row.count_ones()).sum::<u32>() as u16;
                census.0.store(population, Relaxed);
            }
            total += u64::from(population);
        }
        total
    }
}

/// The place of entry `i` of [`Links::around`].
fn beside((x, y): Place, i: usize) -> Place {
    (x + i as i64 % 3 - 1, y + i as i64 / 3 - 1)
}

fn is_on_rim((x, y): Place) -> bool {
    x.abs().max(y.abs()) >= i64::MAX / SIDE as i64 - 1
}
