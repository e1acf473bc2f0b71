//! The slots of an open-addressed hash set whose members are kept elsewhere, by index.
//!
//! A slot is 32 bits: an index plus 1 and, above that, a *tag*, which is the part of the member's hash that
//! did not choose its first slot. So a probe seldom touches a member that it is not looking for. Unlike
//! the standard table, this lets a caller fetch the slots of a whole batch before it needs the first.

use super::prefetch;
use std::hash::Hasher;
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub(super) const SLOT_BYTES: usize = size_of::<AtomicU32>();
/// The members whose slots are fetched together while a table grows.
const FETCHED_TOGETHER: usize = 64;

/// There are always more slots than members.
#[derive(Default)]
pub(super) struct Slots {
    /// Atomic, so that several threads can fill them. An empty one is 0.
    pub all: Vec<AtomicU32>,
    /// There are 2 to this power of them, and an index takes so many bits.
    index_bits: u32,
}

impl Slots {
    /// `count` is a power of two, and at most 2 to the power 32.
    pub fn new(count: usize) -> Self {
        Self {
            // The system gives zeros for nothing, and the conversion is done in place.
            all: vec![0; count].into_iter().map(AtomicU32::new).collect(),
            index_bits: count.ilog2(),
        }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The first slot of a hash, and its tag.
    #[inline(always)]
    pub fn split(&self, hash: u32) -> (usize, u32) {
        let both = u64::from(hash) << self.index_bits;
        ((both >> 32) as usize, both as u32)
    }

    /// The index in a slot, if it is in use and has this tag.
    #[inline(always)]
    pub fn index_in(&self, slot: u32, tag: u32) -> Option<u32> {
        let index = (slot ^ tag).wrapping_sub(1);
        (slot != 0 && (index as usize) < self.count() - 1).then_some(index)
    }

    #[inline(always)]
    pub fn after(&self, at: usize) -> usize {
        (at + 1) & (self.count() - 1)
    }

    /// Starts loading the first slot of a hash.
    #[inline(always)]
    pub fn warm(&self, hash: u32) {
        prefetch(&self.all[self.split(hash).0]);
    }

    /// The index of the member that is wanted, or else the empty slot where it belongs.
    #[inline(always)]
    pub fn probe(&self, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let (mut at, tag) = self.split(hash);
        loop {
            let slot = self.all[at].load(Relaxed);
            match self.index_in(slot, tag) {
                _ if slot == 0 => return Err(at),
                Some(index) if is_wanted(index) => return Ok(index),
                _ => at = self.after(at),
            }
        }
    }

    /// Gives a slot to `member`, which has `index` among `members`, unless an earlier one is the same. Says
    /// whether it did. That cannot be predicted, so both take the same way. There are fewer `members` than slots,
    /// so a slot with another tag names none of them.
    #[inline(always)]
    pub fn offer<M: Eq>(&mut self, hash: u32, (index, member): (u32, &M), members: &[M]) -> bool {
        let (mut at, tag) = self.split(hash);
        loop {
            let old = *self.all[at].get_mut();
            let slot = select_unpredictable(old == 0, tag | (index + 1), old);
            if let Some(held) = members.get(((slot ^ tag) as usize).wrapping_sub(1))
                && select_unpredictable(old == 0, member, held) == member
            {
                *self.all[at].get_mut() = slot;
                return old == 0;
            }
            at = self.after(at);
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, at: usize, hash: u32, index: u32) {
        *self.all[at].get_mut() = self.split(hash).1 | (index + 1);
    }

    /// Becomes so many empty slots. The old ones are freed first, so the two are never held at once.
    pub fn reset(&mut self, count: usize) {
        *self = Self::default();
        *self = Self::new(count);
    }

    /// Becomes so many slots, for the members with these hashes.
    #[cold]
    pub fn grow_to(&mut self, count: usize, hashes: impl Iterator<Item = u32>) {
        self.reset(count);
        self.file(0, hashes, |slot, member| {
            let is_empty = slot.load(Relaxed) == 0;
            if is_empty {
                slot.store(member, Relaxed);
            }
            is_empty
        });
    }

    /// Finds slots for different members, with the indices from `first` on. `take` fills a slot if
    /// that is empty, and says whether it was.
    #[inline(always)]
    pub fn file(
        &self,
        first: u32,
        mut hashes: impl Iterator<Item = u32>,
        take: impl Fn(&AtomicU32, u32) -> bool,
    ) {
        let mut index = first;
        loop {
            let fetched = hashes.by_ref().take(FETCHED_TOGETHER);
            let fetched: arrayvec::ArrayVec<u32, FETCHED_TOGETHER> =
                fetched.inspect(|&hash| self.warm(hash)).collect();
            if fetched.is_empty() {
                return;
            }
            for hash in fetched {
                let (mut at, tag) = self.split(hash);
                index += 1;
                while !take(&self.all[at], tag | index) {
                    at = self.after(at);
                }
            }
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
