//! Hashing and probing: how the keys of a table are found.
//!
//! The index is open-addressed, with one `u32` a slot. Its low bits are a position, and the bits that no position
//! needs hold more of the hash, so that a probe seldom reads an entry that it does not want.

use std::sync::atomic::{
    AtomicU32, AtomicU64,
    Ordering::{Acquire, Relaxed, Release},
};

use crate::base::prefetch;

/// A key, and notes that the table's user keeps beside it. The key of all zeros is at position 0.
pub(super) type Entry<const KEY: usize, const NOTES: usize> = ([AtomicU64; KEY], [AtomicU32; NOTES]);

/// A probe starts at a multiple of this, so the slots where it nearly always ends are in one cache line.
const BUCKET: usize = 4;

#[inline(always)]
fn hash<const KEY: usize>(key: &[u64; KEY]) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    const ROOT_THREE: u64 = 0xbb67_ae85_84ca_a73b;
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    if let [a, b] = key[..] {
        return fold(a ^ GOLDEN, b ^ ROOT_THREE);
    }
    let mut salt = GOLDEN;
    let sum = key.as_chunks().0.iter().fold(0u64, |sum, &[a, b]| {
        salt = salt.wrapping_mul(ROOT_THREE);
        sum.wrapping_add(fold(a ^ salt, b ^ salt.rotate_left(29)))
    });
    fold(sum, GOLDEN)
}

/// Where the index has a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    /// The bucket at which a probe starts.
    bucket: u32,
    /// The bits that the key's slot has beside its position. They are never all 0, as a vacant slot's are.
    pub(super) tag: u32,
}

/// The arrays of a table, which the compiler can keep in registers while atomics are written.
#[derive(Clone, Copy)]
pub(super) struct View<'a, const KEY: usize, const NOTES: usize> {
    pub(super) entries: &'a [Entry<KEY, NOTES>],
    pub(super) slots: &'a [AtomicU32],
    /// The bits of a slot that are a position.
    pub(super) mask: u32,
}

impl<'a, const KEY: usize, const NOTES: usize> View<'a, KEY, NOTES> {
    #[inline(always)]
    pub(super) fn key(&self, position: usize) -> [u64; KEY] {
        let words = &self.entries[position].0;
        std::array::from_fn(|i| words[i].load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn holds(&self, position: usize, key: &[u64; KEY]) -> bool {
        self.entries[position].0.iter().zip(key).fold(0, |differ, (a, b)| differ | (a.load(Relaxed) ^ b)) == 0
    }

    /// Fills an entry that no other thread knows of.
    #[inline(always)]
    pub(super) fn write(&self, position: usize, key: &[u64; KEY], notes: [u32; NOTES]) {
        let entry = &self.entries[position];
        entry.0.iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
        entry.1.iter().zip(notes).for_each(|(note, value)| note.store(value, Relaxed));
    }

    #[inline(always)]
    pub(super) fn home(&self, key: &[u64; KEY]) -> Home {
        let hash = hash(key);
        let bucket = (u64::from(hash as u32) * self.buckets().len() as u64) >> 32;
        Home { bucket: bucket as u32, tag: ((hash >> 32) as u32 | 1 << 31) & !self.mask }
    }

    #[inline(always)]
    fn buckets(&self) -> &[[AtomicU32; BUCKET]] {
        self.slots.as_chunks().0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, home: Home) {
        prefetch(self.buckets(), home.bucket as usize);
    }

    /// The position that the first bucket of a key suggests, or else 0. It takes no branch.
    #[inline(always)]
    pub(super) fn guess(&self, home: Home) -> u32 {
        let [a, b, c, d] = &self.buckets()[home.bucket as usize];
        let untagged = |slot: &AtomicU32| slot.load(Acquire) ^ home.tag;
        let least = untagged(a).min(untagged(b)).min(untagged(c).min(untagged(d)));
        std::hint::select_unpredictable(least <= self.mask, least, 0)
    }

    /// The position of `key`, or else the vacant slot where it belongs.
    #[inline(always)]
    pub(super) fn find(&self, key: &[u64; KEY], home: Home) -> Result<usize, usize> {
        // Slots fill from the front, so those that are sure to be others' are counted without a branch.
        let bucket = self.buckets()[home.bucket as usize].each_ref().map(|slot| slot.load(Acquire));
        let stops = |i: usize| u32::from((bucket[i] == 0) | (bucket[i] ^ home.tag <= self.mask)) << i;
        let mut slot =
            home.bucket as usize * BUCKET + (stops(0) | stops(1) | stops(2) | 8).trailing_zeros() as usize;
        loop {
            let content = self.slots[slot].load(Acquire);
            if content == 0 {
                return Err(slot);
            }
            if content ^ home.tag <= self.mask && self.holds((content ^ home.tag) as usize, key) {
                return Ok((content ^ home.tag) as usize);
            }
            slot = self.after(slot);
        }
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Fills a slot that was seen to be vacant. That fails if threads are `racing` and another was first.
    #[inline(always)]
    pub(super) fn occupy(&self, slot: usize, content: u32, racing: bool) -> bool {
        if racing {
            return self.slots[slot].compare_exchange(0, content, Release, Relaxed).is_ok();
        }
        self.slots[slot].store(content, Release);
        true
    }

    /// Adds the entries at up to 64 `positions` to an index that lacks them.
    pub(super) fn index(self, positions: impl Iterator<Item = usize> + Clone, racing: bool) {
        let mut homes = [Home::default(); 64];
        for (home, position) in homes.iter_mut().zip(positions.clone()) {
            *home = self.home(&self.key(position));
            self.prefetch(*home);
        }
        for (home, position) in homes.into_iter().zip(positions) {
            let bucket = &self.buckets()[home.bucket as usize];
            let taken = bucket[..BUCKET - 1].iter().filter(|slot| slot.load(Relaxed) != 0).count();
            let (mut slot, content) = (home.bucket as usize * BUCKET + taken, home.tag | position as u32);
            while self.slots[slot].load(Relaxed) != 0 || !self.occupy(slot, content, racing) {
                slot = self.after(slot);
            }
        }
    }
}
