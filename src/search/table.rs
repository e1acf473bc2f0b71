//! Nodes stored exactly and once, each behind an index.

use std::hash::{Hash, Hasher};

/// An open-addressed hash set that numbers its members in order of arrival.
///
/// A slot holds 32 bits of hash above an index plus 1. So a probe seldom touches a node that it
/// is not looking for, and growing touches no node at all. Unlike the standard table, it lets a
/// caller fetch the slots of a whole batch before it needs the first.
pub(crate) struct Table<N> {
    slots: Vec<u64>,
    /// A hash shifted right by this much is its first slot.
    shift: u32,
    pub nodes: Vec<N>,
}

/// Tables with more slots than this do not fit in the processor's nearest caches.
const CACHED: usize = 1 << 15;

impl<N: Copy + Eq + Hash> Table<N> {
    pub fn new() -> Self {
        Self {
            slots: vec![0; 1 << 11],
            shift: 32 - 11,
            nodes: Vec::with_capacity(1 << 9),
        }
    }

    #[inline]
    fn hash(node: &N) -> u32 {
        let mut mixer = Mixer(0x243F_6A88_85A3_08D3);
        node.hash(&mut mixer);
        (mixer.finish() >> 32) as u32
    }

    #[inline]
    pub fn is_cached(&self) -> bool {
        self.slots.len() <= CACHED
    }

    /// Starts loading the slot of `node`, which will soon be looked for.
    #[inline]
    pub fn warm(&self, node: &N) {
        if !self.is_cached() {
            super::prefetch(&self.slots[(Self::hash(node) >> self.shift) as usize]);
        }
    }

    /// The index of `node`, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, node: &N, hash: u32) -> Result<u32, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            match self.slots[at] {
                0 => return Err(at),
                slot if (slot >> 32) as u32 == hash
                    && self.nodes[slot as u32 as usize - 1] == *node =>
                {
                    return Ok(slot as u32 - 1);
                }
                _ => at = (at + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[inline]
    pub fn find(&self, node: &N) -> Option<u32> {
        self.probe(node, Self::hash(node)).ok()
    }

    /// The index of `node`, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, node: N) -> (u32, bool) {
        let hash = Self::hash(&node);
        match self.probe(&node, hash) {
            Ok(index) => (index, false),
            Err(at) => {
                self.nodes.push(node);
                self.slots[at] = u64::from(hash) << 32 | self.nodes.len() as u64;
                if self.nodes.len() > self.capacity() {
                    self.grow();
                }
                (self.nodes.len() as u32 - 1, true)
            }
        }
    }

    /// A small table is kept sparse for speed, and a large one full for memory.
    fn capacity(&self) -> usize {
        if self.slots.len() > CACHED {
            self.slots.len() / 8 * 5
        } else {
            self.slots.len() / 4
        }
    }

    #[cold]
    fn grow(&mut self) {
        let doublings = if self.slots.len() < CACHED { 2 } else { 1 };
        let mut old =
            std::mem::replace(&mut self.slots, vec![0; 1 << (32 - self.shift + doublings)]);
        self.shift -= doublings;
        // Whether a slot is in use cannot be predicted, so those that are get gathered with no branch.
        let mut used = 0;
        for index in 0..old.len() {
            old[used] = old[index];
            used += usize::from(old[index] != 0);
        }
        for &slot in &old[..used] {
            let mut at = (slot >> 32 >> self.shift) as usize;
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = slot;
        }
    }

    /// The memory held, and what growing will take if that is near.
    pub fn bytes(&self) -> usize {
        let is_nearly_full = self.nodes.len() > self.capacity() / 8 * 7;
        if is_nearly_full && self.shift == 0 {
            return usize::MAX / 4;
        }
        self.slots.len() * if is_nearly_full { 24 } else { 8 } + self.nodes.len() * size_of::<N>()
    }
}

/// A folded multiplication for each word: quick, and it spreads packed states well.
struct Mixer(u64);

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
