//! Which tiles exist, and who their neighbours are.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::{
    Bands, Change, Sheet,
    alarm::Alarm,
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
    pub(super) alarm: Alarm,
    free: Vec<u32>,
    /// How many tiles are within a few of the end of `i64`.
    on_rim: usize,
    pub(super) limit: MemoryLimit,
}

impl Atlas {
    /// Two sheets, the links, a visit, and an index that is less than half full and about to be replaced.
    pub(super) const BYTES_A_TILE: usize = 2 * size_of::<Sheet>() + size_of::<Links>() + 96;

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
            alarm: Alarm::new(),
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
        self.alarm.make_room_for(tile);
        Ok(tile as u32)
    }

    /// Frees the tiles that are asleep and empty, and gives memory back if most tiles are free.
    pub(super) fn sweep(&mut self) {
        for tile in 1..self.links.len() {
            let Links { around, place, .. } = self.links[tile];
            if around[4] != MISSING
                && self.alarm.of(tile) == 0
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
        self.alarm.clear();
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
            packed.alarm.wake(new as u32, self.alarm.of(old));
        }
        Ok(packed)
    }

    /// Establishes the invariant from the present sheets alone, as if the board had been empty until now.
    pub(super) fn restart(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        const WORK_A_TILE: u64 = 60;
        self.other_census.fill_with(Census::default);
        self.alarm.clear();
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
        self.alarm.repeat(tile);
        self.alarm.ring(tile, &self.links[tile as usize], change);
        self.wake_unlinked()
    }

    /// Wakes the tiles that changes reach, but that were missing or are across a seam.
    pub(super) fn wake_unlinked(&mut self) -> Result<()> {
        let Layout { x, y, wraps, .. } = self.layout;
        while let Some((tile, change)) = self.alarm.unlinked.pop() {
            let Links { around, is_edge, place } = self.links[tile as usize];
            if is_edge && wraps {
                for row in y.pieces(place.1) {
                    for column in x.pieces(place.0) {
                        let neighbour = self.find_or_add((column.tile, row.tile))?;
                        self.alarm.wake(neighbour, ALL_BANDS);
                    }
                }
                continue;
            }
            for (i, bands) in change.reach().into_iter().enumerate() {
                let place = beside(place, i);
                if bands != 0 && x.holds(place.0) && y.holds(place.1) {
                    let neighbour = if around[i] == MISSING { self.add(place)? } else { around[i] };
                    self.alarm.wake(neighbour, bands);
                }
            }
        }
        Ok(())
    }

    /// Lists the awake tiles, whose other sheets are about to be written, and puts them to sleep.
    #[inline(always)]
    pub(super) fn take_awake(&mut self, mut list: impl FnMut(u32, Bands)) {
        self.alarm.take(|tile, bands| {
            *self.other_census[tile as usize].0.get_mut() = Census::UNKNOWN;
            list(tile, bands);
        });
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
