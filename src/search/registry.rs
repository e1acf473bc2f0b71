//! Nodes of any one width, stored exactly and once, each behind an index.

use super::slots::{Mixer, SLOT_BYTES, Slots};
use std::hash::Hasher;

const FIRST_SLOTS: usize = 1 << 6;

/// The indices are in order of arrival.
pub(crate) struct Registry<T> {
    slots: Slots,
    width: usize,
    words: Vec<u64>,
    /// What is kept with each node.
    pub entries: Vec<T>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self {
            slots: Slots::new(FIRST_SLOTS),
            width: 0,
            words: Vec::new(),
            entries: Vec::new(),
        }
    }
}

#[inline(always)]
fn hash(node: &[u64]) -> u32 {
    Mixer::hash(|mixer| node.iter().for_each(|&word| mixer.write_u64(word)))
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
        self.slots.warm(hash(node));
    }

    #[inline]
    fn probe(&self, node: &[u64], hash: u32) -> Result<u32, usize> {
        self.slots
            .probe(hash, |index| are_same(self.node(index), node))
    }

    #[inline]
    pub fn find(&self, node: &[u64]) -> Option<u32> {
        self.probe(node, hash(node)).ok()
    }

    /// The index of a node, and whether it is new. An old node keeps its entry.
    #[inline]
    pub fn insert(&mut self, node: &[u64], entry: T) -> (u32, bool) {
        self.width = node.len();
        let (hash, index) = (hash(node), self.count() as u32);
        match self.probe(node, hash) {
            Ok(old) => return (old, false),
            Err(at) => self.slots.fill(at, hash, index),
        }
        self.words.extend(node);
        self.entries.push(entry);
        if self.count() > self.slots.count() / 8 * 5 {
            let node = |index| &self.words[index * self.width..][..self.width];
            let hashes = (0..self.count()).map(|index| self::hash(node(index)));
            self.slots.grow_to(2 * self.slots.count(), hashes);
        }
        (index, true)
    }

    pub fn bytes(&self) -> usize {
        size_of::<u64>() * self.words.capacity()
            + SLOT_BYTES * self.slots.count()
            + size_of::<T>() * self.entries.capacity()
    }
}

/// For a word or two, this is quicker than a call to compare memory.
#[inline(always)]
fn are_same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
