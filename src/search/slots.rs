//! The slots of an open-addressed hash set whose members are kept elsewhere, by index.
//!
//! A slot holds 32 bits of hash above an index plus 1. So a probe seldom touches a member that it is
//! not looking for, and growing touches none at all. Unlike the standard table, this lets a caller
//! fetch the slots of a whole batch before it needs the first.

use super::prefetch;
use std::hash::Hasher;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub(super) struct Slots {
    /// Atomic, so that several threads can fill them.
    pub all: Vec<AtomicU64>,
    /// A hash shifted right by this much is its first slot.
    shift: u32,
}

impl Slots {
    /// `count` is a power of two.
    pub fn new(count: usize) -> Self {
        Self {
            // The system gives zeros for nothing, and the conversion is done in place.
            all: vec![0; count].into_iter().map(AtomicU64::new).collect(),
            shift: 32 - count.ilog2(),
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub fn home(&self, hash: u32) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    pub fn after(&self, at: usize) -> usize {
        (at + 1) & (self.count() - 1)
    }

    /// Starts loading the first slot of a hash.
    #[inline(always)]
    pub fn warm(&self, hash: u32) {
        prefetch(&self.all[self.home(hash)]);
    }

    /// The index of the member that is wanted, or else the empty slot where it belongs.
    #[inline(always)]
    pub fn probe(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut at = self.home(hash);
        loop {
            match self.all[at].load(Relaxed) {
                0 => return Err(at),
                slot if (slot >> 32) as u32 == hash && is_wanted(slot as u32 - 1) => {
                    return Ok(slot as u32 - 1);
                }
                _ => at = self.after(at),
            }
        }
    }

    /// Gives a slot to `member`, which will have `index`, unless one of `members` is the same. Says whether
    /// it did. That cannot be predicted, so both take the same way.
    #[inline(always)]
    pub fn offer<M: Eq>(&mut self, hash: u32, (index, member): (u32, &M), members: &[M]) -> bool {
        let own = u64::from(hash) << 32 | u64::from(index + 1);
        let mut at = self.home(hash);
        loop {
            let old = *self.all[at].get_mut();
            let slot = select_unpredictable(old == 0, own, old);
            if (slot >> 32) as u32 == hash
                && select_unpredictable(old == 0, member, &members[slot as u32 as usize - 1])
                    == member
            {
                *self.all[at].get_mut() = slot;
                return old == 0;
            }
            at = self.after(at);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, at: usize, hash: u32, index: u32) {
        *self.all[at].get_mut() = u64::from(hash) << 32 | u64::from(index + 1);
    }

    #[cold]
    pub fn grow_to(&mut self, count: usize) {
        let mut old = std::mem::replace(self, Self::new(count)).all;
        // Whether a slot is in use cannot be predicted, so those that are get gathered with no branch.
        let mut used = 0;
        for index in 0..old.len() {
            let slot = *old[index].get_mut();
            *old[used].get_mut() = slot;
            used += usize::from(slot != 0);
        }
        for slot in old[..used].iter_mut().map(|slot| *slot.get_mut()) {
            let mut at = self.home((slot >> 32) as u32);
            while *self.all[at].get_mut() != 0 {
                at = self.after(at);
            }
            *self.all[at].get_mut() = slot;
        }
    }
}

/// A folded multiplication for each word: quick, and it spreads packed states well.
pub(super) struct Mixer(u64);

impl Mixer {
    /// The hash of what `feed` writes.
    #[inline(always)]
    pub fn hash(feed: impl FnOnce(&mut Self)) -> u32 {
        let mut mixer = Self(0x243F_6A88_85A3_08D3);
        feed(&mut mixer);
        (mixer.finish() >> 32) as u32
    }
}

impl Hasher for Mixer {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(
                chunk
                    .iter()
                    .fold(0, |word, &byte| word << 8 | u64::from(byte)),
            );
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0.wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }
}
