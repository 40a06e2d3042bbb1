//! Keeps the C library's allocator from holding on to memory that the memory limit counts as free.

/// By default the GNU C library keeps freed blocks of up to 32 MiB for the thread that freed them, so that several
/// workers together pass the limit. With a fixed threshold it gives larger blocks back at once.
///
/// It also sets aside 64 MiB of address space for each thread. Where that space is limited, the threads share one heap.
#[cfg_attr(all(target_os = "linux", target_env = "gnu"), expect(unsafe_code))]
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these calls only set numbers in the allocator and read one into `space`, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 256 << 10);
        // The heap is then not shrunk and grown again for every short list.
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
        let mut space = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_AS, &mut space) == 0 && space.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
