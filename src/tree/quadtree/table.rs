//! A table that stores each distinct key once, and names it by a 32-bit position.
//!
//! Entries lie in the order of their arrival, so those made together share cache lines.
//!
//! Many threads add keys at once, each through an [`Inserter`](super::inserter::Inserter) and without a lock.
//! Growing and collecting take `&mut self`, so they happen between the threads' runs.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{
    Upkeep,
    view::{Entry, View},
};
use crate::base::{Apart, GoOn, Pages, Result, Threads, set_bits};

/// Positions are handed out in groups of this many: a word of a [`Table::used`].
pub(super) const GROUP: usize = 64;

/// The slots for a group of positions. The index is then at most 62% full, where probes are still short.
const SLOTS_PER_GROUP: usize = 104;

/// Positions have 31 bits.
pub(super) const MOST_GROUPS: usize = (1 << 31) / GROUP;

/// There is no room for another square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

/// The positions of the bits that are set in the word of `group`.
pub(super) fn positions(group: usize, bits: u64) -> impl Iterator<Item = usize> + Clone {
    set_bits(bits).map(move |bit| group * GROUP + bit)
}

/// The positions of all the bits that are set in `words`, which has one word for each group.
pub(super) fn all_positions(words: &[AtomicU64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(group, bits)| positions(group, bits.load(Relaxed)))
}

pub(super) struct Table<const KEY: usize, const NOTES: usize> {
    entries: Pages<Entry<KEY, NOTES>>,
    /// A bit for each entry that holds a key.
    pub(super) used: Vec<AtomicU64>,
    /// The first group that may have a vacancy which no thread has taken.
    pub(super) next_group: Box<Apart<AtomicUsize>>,
    /// The first group that a thread has given back with vacancies.
    pub(super) first_returned: AtomicUsize,
    /// The groups that have been handed out, and so take memory.
    extent: usize,
    slots: Pages<AtomicU32>,
    /// The bits of a slot that are a position.
    mask: u32,
    /// While a new index is being filled, the parts of that work that are done.
    unfinished_index: Option<usize>,
    /// Whether the system has ever refused this table memory.
    pub(super) was_refused: bool,
}

impl<const KEY: usize, const NOTES: usize> Table<KEY, NOTES> {
    const GROUP_BYTES: usize = GROUP * size_of::<Entry<KEY, NOTES>>() + size_of::<u64>();

    /// What a key takes, with its share of the index.
    pub(super) const BYTES_PER_KEY: usize = (Self::GROUP_BYTES + SLOTS_PER_GROUP * size_of::<u32>()) / GROUP;

    /// A table with the key of all zeros, and no room to speak of.
    pub(super) fn new() -> Self {
        let mut table = Self::with_entries(Pages::of((0..GROUP).map(|_| blank())), vec![1.into()]);
        table.slots = Pages::of((0..SLOTS_PER_GROUP).map(|_| 0.into()));
        table
    }

    fn with_entries(entries: Pages<Entry<KEY, NOTES>>, used: Vec<AtomicU64>) -> Self {
        Self {
            next_group: Box::default(),
            first_returned: usize::MAX.into(),
            extent: used.len(),
            slots: Pages::new(),
            mask: entries.len().next_power_of_two() as u32 - 1,
            unfinished_index: Some(0),
            was_refused: false,
            entries,
            used,
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> View<'_, KEY, NOTES> {
        View { entries: &self.entries, slots: &self.slots, mask: self.mask }
    }

    /// The groups that there is room for.
    pub(super) fn groups(&self) -> usize {
        self.used.len()
    }

    /// The groups that take memory.
    pub(super) fn extent(&self) -> usize {
        self.extent.max(self.next_group.0.load(Relaxed).min(self.groups()))
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        self.groups() - self.next_group.0.load(Relaxed) < self.groups() / 64
    }

    /// Room that has never been written takes no memory.
    pub(super) fn memory(&self) -> usize {
        self.extent() * Self::GROUP_BYTES + size_of_val(&*self.slots)
    }

    /// What the table would take once full, if it had room for `groups`.
    pub(super) fn memory_with(&self, groups: usize) -> usize {
        let slots = self.slots.len().max(groups.saturating_mul(SLOTS_PER_GROUP));
        groups.saturating_mul(Self::GROUP_BYTES).saturating_add(slots.saturating_mul(size_of::<u32>()))
    }

    /// Makes room for `groups`, no fewer than the extent. The index may then have to be [filled](Self::fill_index).
    pub(super) fn set_groups(&mut self, groups: usize) -> Result<(), Full> {
        if groups != self.groups() {
            if groups * SLOTS_PER_GROUP > self.slots.len() {
                self.begin_index(groups.max(self.groups()))?;
            }
            let has_room = self.used.try_reserve_exact(groups.saturating_sub(self.groups())).is_ok()
                && self.entries.resize(groups * GROUP).is_ok();
            if !has_room {
                // The collection that follows needs the memory that a larger index has just taken.
                _ = self.begin_index(self.groups());
                return Err(self.refused());
            }
            self.used.resize_with(groups, AtomicU64::default);
        }
        Ok(())
    }

    /// Takes back the vacancies of the threads, and tells whether one of them found none left.
    pub(super) fn settle(&mut self) -> bool {
        self.extent = self.extent();
        let next = self.next_group.0.get_mut();
        let exhausted = *next > self.used.len();
        *next = (*next).min(std::mem::replace(self.first_returned.get_mut(), usize::MAX)).min(self.extent);
        exhausted
    }

    /// The position of `key`, which is added if it is new. `None` if there is no vacancy for it.
    #[inline]
    pub(super) fn intern(&mut self, key: &[u64; KEY]) -> Option<usize> {
        if self.unfinished_index.is_some() {
            self.allocate_index().ok()?;
            self.fill_index(Upkeep::ALONE).ok()?;
        }
        let home = self.view().home(key);
        let slot = match self.view().find(key, home) {
            Ok(position) => return Some(position),
            Err(slot) => slot,
        };
        let group = self.next_group.0.get_mut();
        *group += self.used[*group..].iter().position(|bits| bits.load(Relaxed) != u64::MAX)?;
        let bits = self.used[*group].get_mut();
        let position = *group * GROUP + bits.trailing_ones() as usize;
        *bits |= 1 << (position % GROUP);
        self.extent = self.extent.max(*group + 1);
        self.view().write(position, key, [0; NOTES]);
        self.view().occupy(slot, home.tag | position as u32, false);
        Some(position)
    }

    /// Makes every entry a vacancy but those of `kept`, which has a word for each group of the extent.
    pub(super) fn retain(&mut self, mut kept: Vec<AtomicU64>) {
        kept.resize_with(self.groups(), AtomicU64::default);
        (self.used, *self.next_group.0.get_mut()) = (kept, 0);
        // If the system refuses the new index, `allocate_index` tries again and reports it.
        _ = self.begin_index(self.groups());
    }

    /// Keeps the first `len` entries, and gives back the memory of the rest.
    pub(super) fn truncate(&mut self, len: usize) {
        self.extent = len.div_ceil(GROUP);
        // If the memory cannot be given back, it is merely not used.
        _ = self.entries.resize(self.extent * GROUP);
        self.used = (0..self.extent)
            .map(|group| (u64::MAX >> (GROUP * (group + 1)).saturating_sub(len)).into())
            .collect();
        *self.next_group.0.get_mut() = 0;
        _ = self.begin_index(self.groups());
    }

    /// Replaces the index by an empty one for `groups`. The old one goes first, so that both are never held.
    fn begin_index(&mut self, groups: usize) -> Result<(), Full> {
        (self.slots, self.unfinished_index) = (Pages::new(), Some(0));
        self.mask = ((groups * GROUP).next_power_of_two() - 1) as u32;
        self.slots.resize(groups * SLOTS_PER_GROUP).map_err(|_| self.refused())
    }

    fn refused(&mut self) -> Full {
        self.was_refused = true;
        Full
    }

    /// A copy has no index yet, and neither has a table that was refused one.
    pub(super) fn allocate_index(&mut self) -> Result<(), Full> {
        if self.slots.is_empty() { self.begin_index(self.groups()) } else { Ok(()) }
    }

    /// Completes a new index, which must be allocated. If the meter stops it, the next call goes on from there.
    pub(super) fn fill_index(&mut self, upkeep: Upkeep<'_>) -> Result<()> {
        /// A part of the work takes about a tenth of a millisecond.
        const GROUPS_PER_PART: usize = 256;
        const SLOTS_PER_PART: usize = 1 << 19;
        const SLOTS_PER_PAGE: usize = 1024;
        let Some(done) = self.unfinished_index else { return Ok(()) };
        // The index gets its pages first. Otherwise the first part would wait for nearly all of them.
        let (paging, filling) = (self.slots.len() / SLOTS_PER_PART, self.extent.div_ceil(GROUPS_PER_PART));
        let threads = if filling > 2 { upkeep.threads } else { Threads::ONE };
        let racing = threads.available(2) > 1;
        let work = |part: usize, _: GoOn<'_>| match (done + part).checked_sub(paging) {
            None => self.slots[(done + part) * SLOTS_PER_PART..][..SLOTS_PER_PART]
                .iter()
                .step_by(SLOTS_PER_PAGE)
                .for_each(|slot| _ = slot.compare_exchange(0, 0, Relaxed, Relaxed)),
            Some(part) => (part * GROUPS_PER_PART..self.extent).take(GROUPS_PER_PART).for_each(|group| {
                self.view().index(positions(group, self.used[group].load(Relaxed)), racing)
            }),
        };
        let (more, result) = Upkeep { threads, ..upkeep }.share(paging + filling - done, work);
        self.unfinished_index = Some(done + more).filter(|&done| done < paging + filling);
        result
    }
}

fn blank<const KEY: usize, const NOTES: usize>() -> Entry<KEY, NOTES> {
    (std::array::from_fn(|_| 0.into()), std::array::from_fn(|_| 0.into()))
}

impl<const KEY: usize, const NOTES: usize> Clone for Table<KEY, NOTES> {
    /// The copy has no spare room, and makes its index when it first needs one.
    fn clone(&self) -> Self {
        let copy = |(key, notes): &Entry<KEY, NOTES>| {
            (
                key.each_ref().map(|word| word.load(Relaxed).into()),
                notes.each_ref().map(|note| note.load(Relaxed).into()),
            )
        };
        let used = self.used[..self.extent].iter().map(|bits| bits.load(Relaxed).into()).collect();
        Self::with_entries(Pages::of(self.entries[..self.extent * GROUP].iter().map(copy)), used)
    }
}
