//! The command's allocator: the system's, with large blocks in huge pages. If the system refuses
//! memory, the run ends as at any limit, and not by an abort.
//!
//! A hard search reads all over tables of many megabytes, and with small pages nearly every read
//! also misses the processor's table of addresses. `docs/performance.md` gives the gain.

use std::alloc::{GlobalAlloc, Layout, System};

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

const LARGE: usize = 4 << 20;
const PAGE: usize = 4096;

struct HugePages;

/// Has glibc keep what one level frees for the next, which saves the kernel clearing it again.
#[cfg(target_env = "gnu")]
pub fn keep_freed_memory() {
    // SAFETY: these only tune when memory is given back, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
    }
}

fn advise(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        crate::cli::out_of_memory();
    } else if size >= LARGE {
        let offset = block.addr() % PAGE;
        // SAFETY: the range is the pages of a live block. The advice changes how they are backed,
        // never what they hold, and a kernel that refuses it changes nothing.
        unsafe {
            libc::madvise(
                block.wrapping_sub(offset).cast(),
                size + offset,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    block
}

// SAFETY: each call is passed to the system's allocator unchanged, and its result returned unchanged.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advise(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
