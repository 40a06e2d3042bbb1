//! Raw memory: the library's only `unsafe` code. It offers a prefetch, a growing array, and growth that the
//! system may refuse, all safe to use.
//!
//! [`Pages`] exists because a `Vec` of gigabytes either reserves its address space in advance or is held twice
//! while it grows, and writes every new item from one thread. On Linux a large `Pages` is a mapping of its own,
//! which grows without a copy and takes memory where it is first written. Elsewhere it is on the heap.
//!
//! Why it is safe: `start` owns `bytes` bytes, aligned for `T`. The first `len` items are valid. The rest is zero
//! or holds items that were cut off, so for a [`Zeroed`] type it is valid too. Items need no drop. The memory
//! moves only through `&mut self`, so no reference into it is alive then. Threads that share a `Pages` have only
//! `&T`, and change items through atomics.

#![allow(unsafe_code)]

use std::{
    alloc::{self, Layout},
    hash::{BuildHasher, Hash},
    ops::{Deref, DerefMut},
    ptr::NonNull,
    slice,
    sync::atomic::{AtomicU32, AtomicU64},
};

use hashbrown::{HashMap, HashSet};

const CACHE_LINE: usize = 64;

/// The size of the pages that the system is asked to put under a large array. They save faults and TLB misses.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Smaller arrays are on the heap, where they cost no system call.
const LEAST_MAPPED: usize = if cfg!(target_os = "linux") { 128 << 10 } else { usize::MAX };

/// Starts to fetch `items[index]` into the cache, on x86-64. The index may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let start = items.as_ptr().wrapping_add(index).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        prefetch_line(start.wrapping_add(offset));
    }
    // In an array that starts on a cache line, only an item of such a size can end on one line more.
    if !size_of::<T>().is_power_of_two() && !size_of::<T>().is_multiple_of(CACHE_LINE) {
        prefetch_line(start.wrapping_add(size_of::<T>() - 1));
    }
}

#[inline(always)]
fn prefetch_line(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault at any address, and every x86-64 processor has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// A type of which bytes that are all zero are a value.
///
/// # Safety
/// That must be so.
pub(crate) unsafe trait Zeroed {}

// SAFETY: every bit pattern is an integer.
unsafe impl Zeroed for AtomicU32 {}
// SAFETY: the two arrays hold integers alone.
unsafe impl<const A: usize, const B: usize> Zeroed for ([AtomicU64; A], [AtomicU32; B]) {}

/// Vectors of four words, of which a slice can be seen as plain words.
#[derive(Clone, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Vectors<const N: usize>(pub(crate) [[u64; 4]; N]);

impl<const N: usize> Vectors<N> {
    pub(crate) fn words(all: &mut [Self]) -> &mut [u64] {
        // SAFETY: an item is `4 * N` words, whose size is a multiple of its alignment, so there is no padding.
        unsafe { slice::from_raw_parts_mut(all.as_mut_ptr().cast(), 4 * N * all.len()) }
    }
}

/// The system has no more memory or address space to give.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refused;

/// Holds `bytes` of address space without using them. Amounts that the [`spare`] memory covers are not asked for.
pub(crate) fn set_aside(bytes: usize) -> Result<Pages<AtomicU32>, Refused> {
    let mut held = Pages::new();
    // Outside Linux the memory would be cleared for nothing.
    if cfg!(target_os = "linux") && bytes >= HUGE_PAGE / 2 {
        held.reallocate(bytes / size_of::<AtomicU32>())?;
    }
    Ok(held)
}

/// Address space to hold while a collection of `bytes` grows, so that this much is still free afterwards.
///
/// If the system refused a small allocation, the process would abort before a stopped run could be saved. With this
/// reserve, what the system refuses first is the growth of a large collection, and that is an ordinary error.
fn spare(bytes: usize) -> Result<Pages<AtomicU32>, Refused> {
    set_aside(if bytes < LEAST_MAPPED { 0 } else { HUGE_PAGE + bytes / 4 })
}

/// A collection whose size follows the pattern's. It must make room before it takes items in.
pub(crate) trait Grow {
    /// Makes room for `more` items. An error changes nothing.
    fn make_room(&mut self, more: usize) -> Result<(), Refused>;
}

macro_rules! grow_by_try_reserve {
    ($Item:ty) => {
        #[inline]
        fn make_room(&mut self, more: usize) -> Result<(), Refused> {
            if more > self.capacity() - self.len() {
                let _spare = spare(self.len().saturating_add(more).saturating_mul(size_of::<$Item>()))?;
                self.try_reserve(more).map_err(|_| Refused)?;
            }
            Ok(())
        }
    };
}

impl<T> Grow for Vec<T> {
    grow_by_try_reserve!(T);
}

impl<K: Hash + Eq, V, S: BuildHasher> Grow for HashMap<K, V, S> {
    grow_by_try_reserve!((K, V));
}

impl<K: Hash + Eq, S: BuildHasher> Grow for HashSet<K, S> {
    grow_by_try_reserve!(K);
}

/// A growing array that starts on a cache line.
pub(crate) struct Pages<T> {
    start: NonNull<T>,
    len: usize,
    bytes: usize,
}

// SAFETY: a `Pages` owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T> Pages<T> {
    pub(crate) const fn new() -> Self {
        const { assert!(!std::mem::needs_drop::<T>() && size_of::<T>() > 0 && align_of::<T>() <= CACHE_LINE) };
        Self { start: NonNull::dangling(), len: 0, bytes: 0 }
    }

    /// Like a `Vec`, this ends the process if the system refuses the memory.
    pub(crate) fn of(items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Self {
        let (mut pages, items) = (Self::new(), items.into_iter());
        pages.reallocate(items.len()).unwrap_or_else(|Refused| alloc::handle_alloc_error(Layout::new::<T>()));
        items.for_each(|item| pages.push(item));
        pages
    }

    /// Makes room for `len` items in all. The room grows by half at a time, but not beyond `most` items.
    #[inline]
    pub(crate) fn reserve(&mut self, len: usize, most: usize) -> Result<(), Refused> {
        if len > self.bytes / size_of::<T>() {
            let capacity = (self.len + self.len / 2 + 8).min(most).max(len);
            let _spare = spare(capacity.saturating_mul(size_of::<T>()))?;
            self.reallocate(capacity)?;
        }
        Ok(())
    }

    /// Appends `item`, for which there must be [room](Self::reserve).
    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        assert!(self.len < self.bytes / size_of::<T>());
        // SAFETY: there is room for the item after the last.
        unsafe { self.start.add(self.len).write(item) };
        self.len += 1;
    }

    /// Makes the array `len` long. New items are zero, unless it has been longer before.
    pub(crate) fn resize(&mut self, len: usize) -> Result<(), Refused>
    where
        T: Zeroed,
    {
        let _spare = spare(if len > self.len { len.saturating_mul(size_of::<T>()) } else { 0 })?;
        self.reallocate(len)?;
        self.len = len;
        Ok(())
    }

    /// Makes room for just about `capacity` items, and cuts off any beyond them. An error changes nothing.
    #[cold]
    fn reallocate(&mut self, capacity: usize) -> Result<(), Refused> {
        let wanted = capacity.max(1).checked_mul(size_of::<T>()).filter(|&bytes| bytes < usize::MAX / 4);
        let bytes = match wanted.ok_or(Refused)? {
            bytes if bytes >= LEAST_MAPPED.max(HUGE_PAGE / 2) => bytes.next_multiple_of(HUGE_PAGE),
            bytes => bytes,
        };
        let len = self.len.min(capacity);
        #[cfg(target_os = "linux")]
        if bytes >= LEAST_MAPPED && self.bytes >= LEAST_MAPPED {
            // SAFETY: the old range is our own whole mapping, and stays as it is if the call fails.
            let start =
                unsafe { libc::mremap(self.start.as_ptr().cast(), self.bytes, bytes, libc::MREMAP_MAYMOVE) };
            (self.start, self.len, self.bytes) = (adopt_mapping(start, bytes)?.cast(), len, bytes);
            return Ok(());
        }
        let start = allocate_zeroed(bytes)?.cast();
        // SAFETY: both allocations have room for `len` items, and the new one is nobody else's.
        unsafe { self.start.copy_to_nonoverlapping(start, len) };
        *self = Self { start, len, bytes };
        Ok(())
    }
}

fn heap_layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes, CACHE_LINE).expect("the size is less than a quarter of the address space")
}

/// `bytes` is not 0.
fn allocate_zeroed(bytes: usize) -> Result<NonNull<u8>, Refused> {
    #[cfg(target_os = "linux")]
    if bytes >= LEAST_MAPPED {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping at an address of the system's choice touches no other memory.
        return adopt_mapping(unsafe { libc::mmap(std::ptr::null_mut(), bytes, access, kind, -1, 0) }, bytes);
    }
    // SAFETY: the layout is not empty.
    NonNull::new(unsafe { alloc::alloc_zeroed(heap_layout(bytes)) }).ok_or(Refused)
}

/// Checks the result of `mmap` or `mremap`, and asks for huge pages under it.
#[cfg(target_os = "linux")]
fn adopt_mapping(start: *mut libc::c_void, bytes: usize) -> Result<NonNull<u8>, Refused> {
    let mapping = NonNull::new(start.cast()).filter(|_| start != libc::MAP_FAILED).ok_or(Refused)?;
    if bytes >= HUGE_PAGE {
        // SAFETY: the advice changes how our own mapping is backed, never what it holds. Failure is harmless.
        unsafe { libc::madvise(start, bytes, libc::MADV_HUGEPAGE) };
    }
    Ok(mapping)
}

impl<T> Drop for Pages<T> {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if self.bytes >= LEAST_MAPPED {
            // SAFETY: memory of this size is our own whole mapping.
            unsafe { libc::munmap(self.start.as_ptr().cast(), self.bytes) };
            return;
        }
        if self.bytes > 0 {
            // SAFETY: memory of this size came from the heap, with this layout.
            unsafe { alloc::dealloc(self.start.as_ptr().cast(), heap_layout(self.bytes)) };
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are valid, and `self` is borrowed for as long as they are.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T: Clone> Clone for Pages<T> {
    fn clone(&self) -> Self {
        Self::of(self.iter().cloned())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn items_survive_every_move_between_the_heap_and_a_mapping() {
        let (mut pages, mut kept) = (Pages::<AtomicU32>::new(), 0);
        for len in [10, 1000, 50_000, 3_000_000, 700_000, 20, 0] {
            let grows = len > pages.len();
            pages.resize(len).unwrap();
            assert!(pages.len() == len && pages.as_ptr().addr().is_multiple_of(CACHE_LINE));
            for (i, item) in pages.iter().enumerate() {
                assert_eq!(
                    item.swap(i as u32 + 1, Relaxed),
                    if grows && i >= kept { 0 } else { i as u32 + 1 }
                );
            }
            kept = len;
        }
    }

    #[test]
    fn a_refusal_changes_nothing() {
        let mut pages = Pages::of((0..100_000).map(AtomicU32::new));
        assert!(pages.resize(usize::MAX / 2).is_err());
        assert!(pages.iter().map(|item| item.load(Relaxed)).eq(0..100_000));
    }
}
