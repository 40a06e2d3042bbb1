//! Hints to the processor and the operating system: the crate's only `unsafe` and platform-specific code.
//!
//! Neither hint changes a result, and each does nothing on other platforms.

#![allow(unsafe_code)]

/// Starts to fetch `items[index]` into the cache. The index may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let start = items.as_ptr().wrapping_add(index).cast::<u8>();
    for offset in (0..size_of::<T>()).step_by(64) {
        prefetch_line(start.wrapping_add(offset));
    }
    if align_of::<T>() < 64 && (!size_of::<T>().is_power_of_two() || size_of::<T>() > 64) {
        prefetch_line(start.wrapping_add(size_of::<T>() - 1));
    }
}

/// x86-64 only.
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

/// Linux only: asks for 2 MiB pages under the allocation of `items`, which saves page faults and TLB misses.
pub(crate) fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let length = (items.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: this is the C signature of `madvise`. The range lies inside the vector's own allocation,
        // and `MADV_HUGEPAGE` changes how it is backed, never what it holds. Failure is harmless.
        unsafe {
            use std::ffi::{c_int, c_void};
            unsafe extern "C" {
                fn madvise(address: *mut c_void, length: usize, advice: c_int) -> c_int;
            }
            const MADV_HUGEPAGE: c_int = 14;
            madvise(start.wrapping_add(skipped).cast(), length, MADV_HUGEPAGE);
        }
    }
}
