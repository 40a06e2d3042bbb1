//! A table that stores each distinct value once, and names it by a 32-bit position.
//!
//! Values lie in the order of their arrival, so those made together share cache lines. The index over them
//! is open-addressed, with one `u32` a slot: its low bits are a position, and the bits that no position
//! needs hold more of the hash, so that a probe seldom reads a value that it does not want.

use super::Id;
use crate::{
    budget::{MemoryLimit, grow_ahead},
    raw::{prefer_huge_pages, prefetch},
};

/// A value that a [`Table`] can hold. Its default is the empty square, which is at position 0.
pub(super) trait Entry: Copy + Default {
    fn hash(&self) -> u64;
    fn same(&self, other: &Self) -> bool;
}

/// There is no room for another square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Full;

#[derive(Clone)]
pub(super) struct Table<T> {
    pub(super) values: Vec<T>,
    slots: Vec<u32>,
    /// While a new index is being filled, the values that it covers so far.
    indexed: Option<usize>,
    /// How many values may be held before [`reserve`](Self::reserve) must look at the memory again.
    room: usize,
    /// The most `room` that the allocation has had, since memory once written stays taken.
    reserved: usize,
}

/// A probe starts at a multiple of this, so the slots where it nearly always ends are in one cache line.
const BUCKET: usize = 4;
const MIN_SLOTS: usize = 256;
const MAX_SLOTS: usize = 1 << 31;

impl<T: Entry> Table<T> {
    pub(super) fn new() -> Self {
        let mut table =
            Self { values: vec![T::default()], slots: Vec::new(), indexed: None, room: 0, reserved: 0 };
        table.begin_index(MIN_SLOTS);
        table
    }

    /// The bytes in use or promised. Capacity that has never been written takes no memory.
    pub(super) fn memory(&self) -> usize {
        self.values.len().max(self.reserved) * size_of::<T>() + self.slots.len() * size_of::<u32>()
    }

    /// The first slot for `hash`, and the tag that its value's slot carries. No tag is 0, as a vacant slot is.
    #[inline(always)]
    fn home(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        (hash as usize & mask & !(BUCKET - 1), ((hash >> 32) as u32 | 1 << 31) & !(mask as u32))
    }

    #[inline(always)]
    pub(super) fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash).0);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, position: usize) {
        prefetch(&self.values, position);
    }

    /// Appends the position of each of `wanted`, whose slots have been prefetched. There must be room for all.
    ///
    /// The first pass guesses each position without a branch and fetches what is there, and the second checks.
    #[inline(never)]
    pub(super) fn intern_all<K>(&mut self, wanted: &[(K, u64)], ids: &mut Vec<Id>, value: impl Fn(&K) -> T) {
        let start = ids.len();
        ids.resize(start + wanted.len(), Id::EMPTY);
        let (buckets, length) = (self.slots.as_chunks::<BUCKET>().0, self.values.len() as u32);
        for (id, &(_, hash)) in ids[start..].iter_mut().zip(wanted) {
            let (slot, tag) = self.home(hash);
            let [a, b, c, d] = buckets[slot / BUCKET];
            let guess = (a ^ tag).min(b ^ tag).min(c ^ tag).min(d ^ tag).min(length - 1) as usize;
            self.prefetch(guess);
            *id = Id::new(guess, false);
        }
        for (id, (key, hash)) in ids[start..].iter_mut().zip(wanted) {
            if !self.values[id.position()].same(&value(key)) {
                *id = Id::new(self.intern(&value(key), *hash), false);
            }
        }
    }

    /// The position of `value`, which is added if it is new. There must be room: see [`reserve`](Self::reserve).
    #[inline(always)]
    pub(super) fn intern(&mut self, value: &T, hash: u64) -> usize {
        let mask = self.slots.len() - 1;
        let (mut slot, tag) = self.home(hash);
        loop {
            let position = (self.slots[slot & mask] ^ tag) as usize;
            if position <= mask && self.values[position].same(value) {
                return position;
            }
            if self.slots[slot & mask] == 0 {
                self.slots[slot & mask] = tag | self.values.len() as u32;
                self.values.push(*value);
                return self.values.len() - 1;
            }
            slot += 1;
        }
    }

    /// Makes room for `more` values, beside the `taken` bytes of another table.
    #[inline(always)]
    pub(super) fn reserve(&mut self, more: usize, limit: MemoryLimit, taken: usize) -> Result<(), Full> {
        if self.values.len() + more <= self.room { Ok(()) } else { self.grow(more, limit, taken) }
    }

    #[cold]
    fn grow(&mut self, more: usize, limit: MemoryLimit, taken: usize) -> Result<(), Full> {
        let length = self.values.len();
        let room = length + (length / 16).clamp(4, 4096).max(more);
        self.widen_index(room, limit, taken);
        while self.fill_index() {}
        // The index is at most five eighths full, or seven when there is no memory for a larger one.
        if room > self.slots.len() / 8 * 7 || !self.fits(room, self.slots.len(), limit, taken) {
            return Err(Full);
        }
        grow_ahead(&mut self.values, room, limit.0 / size_of::<T>()).or(Err(Full))?;
        (self.room, self.reserved) = (room, room.max(self.reserved));
        Ok(())
    }

    fn fits(&self, room: usize, slots: usize, limit: MemoryLimit, taken: usize) -> bool {
        (room.max(self.reserved) * size_of::<T>() + taken) as u64 + 4 * slots as u64 <= limit.0 as u64
    }

    /// Begins a larger index if `room` values call for one, and there is memory for it.
    #[inline]
    fn widen_index(&mut self, room: usize, limit: MemoryLimit, taken: usize) {
        if room / 5 * 8 > self.slots.len() {
            let slots = (room / 5 * 8).next_power_of_two();
            // Small indexes grow fourfold, which halves the work of filling them.
            let slots = if slots <= 1 << 21 && slots <= limit.0 / 256 { 2 * slots } else { slots };
            if slots <= MAX_SLOTS && self.fits(room, slots, limit, taken) {
                self.begin_index(slots);
            }
        }
    }

    /// Does a millisecond of the work that [`reserve`](Self::reserve) would soon do all at once, and tells
    /// whether there is more. Rebuilding a large index takes seconds, in which a run must be stoppable.
    #[inline]
    pub(super) fn tend(&mut self, limit: MemoryLimit, taken: usize) -> bool {
        self.widen_index(self.values.len() / 64 * 65, limit, taken);
        self.indexed.is_some() && self.fill_index()
    }

    /// Keeps the values that `keep` returns, in order.
    pub(super) fn compact(&mut self, limit: MemoryLimit, mut keep: impl FnMut(usize, T) -> Option<T>) {
        self.slots = Vec::new();
        let mut position = 0;
        self.values.retain_mut(|value| {
            position += 1;
            keep(position - 1, *value).map(|kept| *value = kept).is_some()
        });
        // Growing again will hold the values twice for a moment, so a large table keeps what it has.
        if size_of_val(self.values.as_slice()) <= limit.0 / 5 {
            self.values.shrink_to_fit();
            self.reserved = 0;
        }
        self.begin_index((self.values.len() / 4 * 5).next_power_of_two().clamp(MIN_SLOTS, MAX_SLOTS));
    }

    /// Replaces the index by an empty one. Without room, nothing is looked up before it has been filled.
    #[cold]
    fn begin_index(&mut self, slots: usize) {
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        prefer_huge_pages(&mut self.slots);
        (self.indexed, self.room) = (Some(0), 0);
    }

    /// Adds some values to a new index, and tells whether more are left.
    fn fill_index(&mut self) -> bool {
        const BATCH: usize = 32;
        let Some(start) = self.indexed else { return false };
        let (slots, end) = (self.slots.len(), self.values.len().min(start + 2048 * BATCH));
        self.indexed = (end < self.values.len()).then_some(end);
        for first in (start..end).step_by(BATCH) {
            let mut homes = [(0, 0); BATCH];
            for (home, value) in homes.iter_mut().zip(&self.values[first..]) {
                *home = self.home(value.hash());
                prefetch(&self.slots, home.0);
            }
            for (position, (mut slot, tag)) in (first..self.values.len()).zip(homes) {
                while self.slots[slot] != 0 {
                    slot = (slot + 1) & (slots - 1);
                }
                self.slots[slot] = tag | position as u32;
            }
        }
        self.indexed.is_some()
    }
}
