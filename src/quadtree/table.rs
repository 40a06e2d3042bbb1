//! A table that stores each distinct value once, and names it by a 32-bit position.
//!
//! Values lie in the order of their arrival, so those made together share cache lines. The index over them
//! is open-addressed, with one `u32` a slot: its low bits are a position, and the bits that no position
//! needs hold more of the hash, so that a probe seldom reads a value that it does not want.

use crate::{
    budget::{MemoryLimit, grow_ahead},
    hints::{prefer_huge_pages, prefetch},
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
    /// How many values may be held before [`grow`](Self::grow) must look at the memory again.
    room: usize,
    /// The most `room` that the allocation has had, since memory once written stays taken.
    reserved: usize,
}

const MIN_SLOTS: usize = 256;
const MAX_SLOTS: usize = 1 << 31;

impl<T: Entry> Table<T> {
    pub(super) fn new() -> Self {
        Self { values: vec![T::default()], slots: vec![0; MIN_SLOTS], room: 0, reserved: 0 }
    }

    /// The bytes in use or promised. Capacity that has never been written takes no memory.
    pub(super) fn memory(&self) -> usize {
        self.values.len().max(self.reserved) * size_of::<T>() + self.slots.len() * size_of::<u32>()
    }

    /// The first slot for `hash`, and the tag that its value's slot carries.
    #[inline(always)]
    fn home(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        (hash as usize & mask, (hash >> 32) as u32 & !(mask as u32))
    }

    #[inline(always)]
    pub(super) fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash).0);
    }

    /// Fetches the value that `hash` most likely leads to.
    #[inline(always)]
    pub(super) fn prefetch_value(&self, hash: u64) {
        let (slot, tag) = self.home(hash);
        let position = (self.slots[slot] ^ tag) as usize;
        prefetch(&self.values, if position < self.slots.len() { position } else { 0 });
    }

    /// The position of `value`, which is added if it is new. `None` asks for [`grow`](Self::grow).
    #[inline(always)]
    pub(super) fn intern(&mut self, value: &T, hash: u64) -> Option<u32> {
        let mask = self.slots.len() - 1;
        let (mut slot, tag) = self.home(hash);
        while self.slots[slot & mask] != 0 {
            let position = self.slots[slot & mask] ^ tag;
            if position as usize <= mask && self.values[position as usize].same(value) {
                return Some(position);
            }
            slot += 1;
        }
        if self.values.len() >= self.room {
            return None;
        }
        let position = self.values.len() as u32;
        self.slots[slot & mask] = tag | position;
        self.values.push(*value);
        Some(position)
    }

    /// Makes room for more values, beside the `taken` bytes of another table.
    #[cold]
    pub(super) fn grow(&mut self, limit: MemoryLimit, taken: usize) -> Result<(), Full> {
        let length = self.values.len();
        let room = length + (length / 8).clamp(16, 4096);
        let reserved = room.max(self.reserved);
        let fits =
            |slots: usize| (reserved * size_of::<T>() + taken) as u64 + 4 * slots as u64 <= limit.0 as u64;
        let slots = self.slots.len();
        // The index is at most half full, or three quarters when there is no memory for a larger one.
        if 2 * room > slots && slots < MAX_SLOTS && fits(2 * slots) {
            self.index(2 * slots);
        } else if room > slots / 4 * 3 || !fits(slots) {
            return Err(Full);
        }
        grow_ahead(&mut self.values, room, limit.0 / size_of::<T>()).or(Err(Full))?;
        (self.room, self.reserved) = (room, reserved);
        Ok(())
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
        self.room = 0;
        self.index((self.values.len() / 2 * 3).next_power_of_two().clamp(MIN_SLOTS, MAX_SLOTS));
    }

    /// Builds the index anew with `slots` slots.
    fn index(&mut self, slots: usize) {
        const BATCH: usize = 32;
        self.slots = Vec::new();
        self.slots = vec![0; slots];
        prefer_huge_pages(&mut self.slots);
        for first in (1..self.values.len()).step_by(BATCH) {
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
    }
}
