//! Nodes of any one width, stored exactly and once, each behind an index.

use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The indices are in order of arrival.
pub(crate) struct Registry<T> {
    indices: HashTable<u32>,
    width: usize,
    words: Vec<u64>,
    /// What is kept with each node.
    pub entries: Vec<T>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self {
            indices: HashTable::new(),
            width: 0,
            words: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl<T> Registry<T> {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, index: u32) -> &[u64] {
        &self.words[index as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn find(&self, node: &[u64]) -> Option<u32> {
        let is_same = |&index: &u32| are_same(self.node(index), node);
        self.indices
            .find(FxBuildHasher.hash_one(node), is_same)
            .copied()
    }

    /// The index of a node, and whether it is new. An old node keeps its entry.
    #[inline]
    pub fn insert(&mut self, node: &[u64], entry: T) -> (u32, bool) {
        self.width = node.len();
        let stored = |index: u32| &self.words[index as usize * node.len()..][..node.len()];
        let is_same = |&index: &u32| are_same(stored(index), node);
        let rehash = |&index: &u32| FxBuildHasher.hash_one(stored(index));
        match self
            .indices
            .entry(FxBuildHasher.hash_one(node), is_same, rehash)
        {
            Entry::Occupied(old) => (*old.get(), false),
            Entry::Vacant(place) => {
                let index = *place.insert(self.entries.len() as u32).get();
                self.words.extend(node);
                self.entries.push(entry);
                (index, true)
            }
        }
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.capacity()
            + size_of::<T>() * self.entries.capacity()
            + 8 * self.indices.capacity()
    }
}

/// For a word or two, this is quicker than a call to compare memory.
#[inline(always)]
fn are_same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
