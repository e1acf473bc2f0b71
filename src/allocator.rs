//! The command's allocator: mimalloc for small blocks, and the system's for the rest, with large ones in
//! huge pages. If memory is refused, the run ends as at any limit, and not by an abort.
//!
//! Compiling rules takes a great many small blocks, with which mimalloc is quicker. The system's
//! allocator grows a large block without copying it, which keeps the peak low. A hard search reads all
//! over tables of many megabytes, and with small pages nearly every read also misses the processor's
//! table of addresses.

use mimalloc::{MiMalloc, sys};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Once;

#[global_allocator]
static ALLOCATOR: BySize = BySize;

/// The most bytes of a small block, and the fewest of a large one.
const SMALL: usize = 1 << 10;
const LARGE: usize = 4 << 20;
const PAGE: usize = 4096;

struct BySize;

/// The runtime takes its first block before `main`, so that is when this has to run.
static CONFIGURED: Once = Once::new();

fn configure() {
    // What mimalloc sets aside would count against `ulimit -d` and `ulimit -v`.
    let addresses = rlimit::Resource::AS.get_soft();
    let are_limited = addresses.is_ok_and(|limit| limit != rlimit::INFINITY);
    mimalloc::option_set_enabled(sys::mi_option_arena_eager_commit, false);
    mimalloc::option_set_enabled(sys::mi_option_disallow_arena_alloc, are_limited);
    // What one level frees is kept for the next, which saves the kernel clearing it again.
    // SAFETY: these only tune when memory is given back, and no other thread has started.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
    }
}

/// Gives the system back the memory that has been freed.
pub fn release_freed_memory() {
    mimalloc::collect(true);
    // SAFETY: it only returns free pages to the system, and may be called from any thread.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Passes on a block that has just been asked for.
#[inline(always)]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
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

// SAFETY: a block's size alone says which allocator has it, and each call is passed to that one. A block
// that changes between them is copied.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        CONFIGURED.call_once(configure);
        let block = match layout.size() {
            ..=SMALL => unsafe { MiMalloc.alloc(layout) },
            _ => unsafe { System.alloc(layout) },
        };
        granted(block, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        CONFIGURED.call_once(configure);
        let block = match layout.size() {
            ..=SMALL => unsafe { MiMalloc.alloc_zeroed(layout) },
            _ => unsafe { System.alloc_zeroed(layout) },
        };
        granted(block, layout.size())
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let block = match (layout.size() <= SMALL, size <= SMALL) {
            (true, true) => unsafe { MiMalloc.realloc(old, layout, size) },
            (false, false) => unsafe { System.realloc(old, layout, size) },
            _ => unsafe {
                let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                new.copy_from_nonoverlapping(old, size.min(layout.size()));
                self.dealloc(old, layout);
                return new;
            },
        };
        granted(block, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.size() {
            ..=SMALL => unsafe { MiMalloc.dealloc(block, layout) },
            _ => unsafe { System.dealloc(block, layout) },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_as_it_changes_allocator() {
        let bytes = |count: usize| (0..count).map(|index| (index % 251) as u8);
        let mut block = Vec::new();
        for count in [SMALL, SMALL + 1, LARGE, SMALL + 1, SMALL, 1] {
            block.truncate(count);
            block.shrink_to_fit();
            block.reserve_exact(count - block.len());
            block.extend(bytes(count).skip(block.len()));
            assert!(block.iter().copied().eq(bytes(count)), "{count}");
        }
    }
}
