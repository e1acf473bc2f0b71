//! Nodes of any one width, stored exactly and once, each behind an index.

use super::prefetch;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const FIRST_SLOTS: usize = 1 << 6;

/// The indices are in order of arrival.
pub(crate) struct Registry<T> {
    /// Open addressing. A slot holds 32 bits of a hash above an index plus 1, so growing reads no node.
    slots: Vec<u64>,
    width: usize,
    words: Vec<u64>,
    /// What is kept with each node.
    pub entries: Vec<T>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self {
            slots: vec![0; FIRST_SLOTS],
            width: 0,
            words: Vec::new(),
            entries: Vec::new(),
        }
    }
}

#[inline(always)]
fn hash(node: &[u64]) -> u64 {
    let mixed = node.iter().fold(0, |mixed: u64, word| {
        FxBuildHasher.hash_one(mixed ^ word ^ word >> 32)
    });
    mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
}

impl<T> Registry<T> {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, index: u32) -> &[u64] {
        &self.words[index as usize * self.width..][..self.width]
    }

    /// Starts loading the slot of a node that will soon be looked for.
    #[inline]
    pub fn warm(&self, node: &[u64]) {
        prefetch(&self.slots[hash(node) as usize & (self.slots.len() - 1)]);
    }

    /// The index of a node, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        let mut place = hash as usize;
        loop {
            place &= self.slots.len() - 1;
            match self.slots[place] {
                0 => return Err(place),
                slot if slot >> 32 == hash && is_wanted(slot as u32 - 1) => {
                    return Ok(slot as u32 - 1);
                }
                _ => place += 1,
            }
        }
    }

    #[inline]
    pub fn find(&self, node: &[u64]) -> Option<u32> {
        self.probe(hash(node), |index| are_same(self.node(index), node))
            .ok()
    }

    /// The index of a node, and whether it is new. An old node keeps its entry.
    #[inline]
    pub fn insert(&mut self, node: &[u64], entry: T) -> (u32, bool) {
        self.width = node.len();
        let hash = hash(node);
        let place = match self.probe(hash, |index| are_same(self.node(index), node)) {
            Ok(index) => return (index, false),
            Err(place) => place,
        };
        self.words.extend(node);
        self.entries.push(entry);
        self.slots[place] = hash << 32 | self.count() as u64;
        if self.count() > self.slots.len() / 8 * 5 {
            self.grow();
        }
        (self.count() as u32 - 1, true)
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger)
            .into_iter()
            .filter(|&slot| slot != 0)
        {
            if let Err(place) = self.probe(slot >> 32, |_| false) {
                self.slots[place] = slot;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        8 * (self.words.capacity() + self.slots.len()) + size_of::<T>() * self.entries.capacity()
    }
}

/// For a word or two, this is quicker than a call to compare memory.
#[inline(always)]
fn are_same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
