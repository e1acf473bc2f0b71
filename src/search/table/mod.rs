//! Nodes stored exactly and once, each behind an index.

mod shared;

pub(super) use shared::{Candidates, Claim, OldSlots};

use super::prefetch;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// An open-addressed hash set that numbers its members in order of arrival.
///
/// A slot holds 32 bits of hash above an index plus 1. So a probe seldom touches a node that it
/// is not looking for, and growing touches no node at all. Unlike the standard table, it lets a
/// caller fetch the slots of a whole batch before it needs the first.
pub(crate) struct Table<N> {
    /// Atomic, so that [several threads](shared) can fill them.
    slots: Vec<AtomicU64>,
    /// A hash shifted right by this much is its first slot.
    shift: u32,
    pub nodes: Vec<N>,
}

/// Tables with more slots than this do not fit in the processor's nearest caches.
const CACHED: usize = 1 << 15;
const FIRST_SLOTS: usize = 1 << 11;
/// How many places ahead in a list a node's slot is asked for, and then the node that it leads to.
const SLOTS_AHEAD: usize = 24;
const NODES_AHEAD: usize = 10;

/// The nodes that so many slots take. A small table is kept sparse for speed, and a large one full
/// for memory.
fn capacity(slots: usize) -> usize {
    if slots > CACHED {
        slots / 8 * 5
    } else {
        slots / 4
    }
}

/// The size that comes after one that is full.
fn more_slots(slots: usize) -> usize {
    slots * if slots < CACHED { 4 } else { 2 }
}

fn empty_slots(count: usize) -> Vec<AtomicU64> {
    // The system gives zeros for nothing, and the conversion is done in place.
    vec![0; count].into_iter().map(AtomicU64::new).collect()
}

impl<N: Copy + Eq + Hash> Table<N> {
    pub fn new() -> Self {
        Self {
            slots: empty_slots(FIRST_SLOTS),
            shift: 32 - FIRST_SLOTS.ilog2(),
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
    fn is_cached(&self) -> bool {
        self.slots.len() <= CACHED
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        (hash >> self.shift) as usize
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        (at + 1) & (self.slots.len() - 1)
    }

    /// Starts loading the slot of `node`, which will soon be looked for.
    #[inline]
    pub fn warm(&self, node: &N) {
        if !self.is_cached() {
            prefetch(&self.slots[self.home(Self::hash(node))]);
        }
    }

    /// Works out the hashes of some nodes, and starts loading the slots of the first.
    fn hash_all(&self, nodes: &[N], hashes: &mut Vec<u32>) {
        hashes.clear();
        hashes.extend(nodes.iter().map(Self::hash));
        for &hash in hashes.iter().take(SLOTS_AHEAD) {
            prefetch(&self.slots[self.home(hash)]);
        }
    }

    /// Starts loading what the nodes after this place in a list will need.
    #[inline(always)]
    fn warm_ahead(&self, hashes: &[u32], place: usize) {
        if self.is_cached() {
            return;
        }
        if let Some(&hash) = hashes.get(place + SLOTS_AHEAD) {
            prefetch(&self.slots[self.home(hash)]);
        }
        if let Some(&hash) = hashes.get(place + NODES_AHEAD) {
            // A node is seldom more than one slot from its home.
            let matching = |at: usize| {
                let slot = self.slots[at].load(Relaxed);
                std::hint::select_unpredictable((slot >> 32) as u32 == hash, slot as u32, 0)
            };
            let number = matching(self.home(hash)) | matching(self.after(self.home(hash)));
            let index = (number as usize).min(self.nodes.len()).saturating_sub(1);
            self.nodes.get(index).inspect(|&node| prefetch(node));
        }
    }

    /// The index of `node`, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, node: &N, hash: u32) -> Result<u32, usize> {
        let mut at = self.home(hash);
        loop {
            match self.slots[at].load(Relaxed) {
                0 => return Err(at),
                slot if (slot >> 32) as u32 == hash
                    && self.nodes[slot as u32 as usize - 1] == *node =>
                {
                    return Ok(slot as u32 - 1);
                }
                _ => at = self.after(at),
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
        self.insert_hashed(node, Self::hash(&node))
    }

    #[inline(always)]
    fn insert_hashed(&mut self, node: N, hash: u32) -> (u32, bool) {
        match self.probe(&node, hash) {
            Ok(index) => (index, false),
            Err(at) => {
                self.nodes.push(node);
                *self.slots[at].get_mut() = u64::from(hash) << 32 | self.nodes.len() as u64;
                if self.nodes.len() > capacity(self.slots.len()) {
                    self.grow();
                }
                (self.nodes.len() as u32 - 1, true)
            }
        }
    }

    /// Inserts some nodes in turn. Before each, `next` is told its place and how many were new so
    /// far. `hashes` is working memory.
    #[inline(always)]
    pub fn insert_all(
        &mut self,
        nodes: &[N],
        hashes: &mut Vec<u32>,
        mut next: impl FnMut(usize, usize),
    ) {
        let first = self.nodes.len();
        self.hash_all(nodes, hashes);
        for (place, (&node, &hash)) in nodes.iter().zip(&*hashes).enumerate() {
            self.warm_ahead(hashes, place);
            next(place, self.nodes.len() - first);
            self.insert_hashed(node, hash);
        }
    }

    /// Replaces the slots by so many empty ones, and gives the old.
    fn renew_slots(&mut self, count: usize) -> Vec<AtomicU64> {
        self.shift = 32 - count.ilog2();
        std::mem::replace(&mut self.slots, empty_slots(count))
    }

    #[cold]
    fn grow(&mut self) {
        let mut old = self.renew_slots(more_slots(self.slots.len()));
        // Whether a slot is in use cannot be predicted, so those that are get gathered with no branch.
        let mut used = 0;
        for index in 0..old.len() {
            let slot = *old[index].get_mut();
            *old[used].get_mut() = slot;
            used += usize::from(slot != 0);
        }
        for slot in old[..used].iter_mut().map(|slot| *slot.get_mut()) {
            let mut at = self.home((slot >> 32) as u32);
            while *self.slots[at].get_mut() != 0 {
                at = self.after(at);
            }
            *self.slots[at].get_mut() = slot;
        }
    }

    /// The memory held, and what growing will take if that is near.
    pub fn bytes(&self) -> usize {
        Self::bytes_of(self.slots.len(), self.nodes.len())
    }

    /// The same for a table into which so many nodes have been inserted.
    pub fn bytes_for(count: usize) -> usize {
        let mut slots = FIRST_SLOTS;
        while count > capacity(slots) {
            slots = more_slots(slots);
        }
        Self::bytes_of(slots, count)
    }

    fn bytes_of(slots: usize, count: usize) -> usize {
        let is_nearly_full = count > capacity(slots) / 8 * 7;
        if is_nearly_full && slots.ilog2() >= 32 {
            return usize::MAX / 4;
        }
        slots * if is_nearly_full { 24 } else { 8 } + count * size_of::<N>()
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
