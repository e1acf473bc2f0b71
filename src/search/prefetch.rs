//! A hint to the processor's cache.

/// Starts loading `place`, without waiting for it. The cache misses of a batch can then overlap.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T) {
    // SAFETY: the instruction needs only SSE, which every x86-64 has, and it changes no memory.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(place).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}
