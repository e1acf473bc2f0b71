//! Nodes stored exactly and once, each behind an index.

mod shared;

pub(super) use shared::{Candidates, Claim};

use super::prefetch;
use super::slots::{Mixer, SLOT_BYTES, Slots};
use std::hash::Hash;
use std::hint::select_unpredictable;
use std::mem::take;
use std::sync::atomic::Ordering::Relaxed;

/// A hash set that numbers its members in order of arrival. [Several threads](shared) can fill it.
pub(crate) struct Table<N> {
    slots: Slots,
    pub nodes: Vec<N>,
}

/// Tables with more slots than this do not fit in the processor's nearest caches.
const CACHED: usize = 1 << 16;
/// Tables with no more than this are kept sparse.
const SPARSE: usize = 1 << 18;
const FIRST_SLOTS: usize = 1 << 12;
/// How many places ahead in a list a node's slot is asked for, and then the node that it leads to.
const SLOTS_AHEAD: usize = 24;
const NODES_AHEAD: usize = 10;

/// The nodes that so many slots take. A small table is kept sparse for speed, and a large one full
/// for memory.
fn capacity(slots: usize) -> usize {
    if slots > SPARSE {
        slots / 8 * 5
    } else {
        slots / 4
    }
}

/// The size that comes after one that is full.
fn more_slots(slots: usize) -> usize {
    slots * if slots <= SPARSE { 4 } else { 2 }
}

/// The first size from `slots` on that takes `count` nodes, and has slots to spare with `most`.
fn slots_for(mut slots: usize, count: usize, most: usize) -> usize {
    while count > capacity(slots) || most > slots / 8 * 7 {
        slots = more_slots(slots);
    }
    slots
}

#[inline(always)]
fn is_cached(slots: &Slots) -> bool {
    slots.count() <= CACHED
}

/// Starts loading what the nodes after this place in a list will need of a table.
#[inline(always)]
fn warm_ahead<N>(slots: &Slots, members: &[N], hashes: &[u32], place: usize) {
    if is_cached(slots) {
        return;
    }
    if let Some(&hash) = hashes.get(place + SLOTS_AHEAD) {
        slots.warm(hash);
    }
    if let Some(&hash) = hashes.get(place + NODES_AHEAD) {
        // A member with another tag will not be read, so the first stands in for it.
        let (home, tag) = slots.split(hash);
        let slot = slots.all[home].load(Relaxed);
        let index = ((slot ^ tag) as usize).wrapping_sub(1);
        let index = select_unpredictable(index < members.len(), index, 0);
        members.get(index).inspect(|&node| prefetch(node));
    }
}

impl<N: Copy + Eq + Hash> Table<N> {
    pub fn new() -> Self {
        Self {
            slots: Slots::new(FIRST_SLOTS),
            nodes: Vec::with_capacity(1 << 9),
        }
    }

    #[inline]
    fn hash(node: &N) -> u32 {
        Mixer::hash(|mixer| node.hash(mixer))
    }

    /// Grows if it is full, or if it would have too few slots to spare with `coming` more nodes.
    #[inline(always)]
    fn reserve(&mut self, coming: usize) {
        let count = self.nodes.len();
        let slots = slots_for(self.slots.count(), count, count + coming);
        if slots > self.slots.count() {
            self.slots.grow_to(slots, self.nodes.iter().map(Self::hash));
        }
    }

    /// Starts loading the slot of `node`, which will soon be looked for.
    #[inline]
    pub fn warm(&self, node: &N) {
        if !is_cached(&self.slots) {
            self.slots.warm(Self::hash(node));
        }
    }

    /// Works out the hashes of some nodes, and starts loading the slots of the first.
    fn hash_all(&self, nodes: &[N], hashes: &mut Vec<u32>) {
        hashes.clear();
        hashes.extend(nodes.iter().map(Self::hash));
        for &hash in hashes.iter().take(SLOTS_AHEAD) {
            self.slots.warm(hash);
        }
    }

    /// The index of `node`, or else the empty slot where it belongs.
    #[inline]
    fn probe(&self, node: &N, hash: u32) -> Result<u32, usize> {
        self.slots
            .probe(hash, |index| self.nodes[index as usize] == *node)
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
                self.slots.fill(at, hash, self.nodes.len() as u32);
                self.nodes.push(node);
                self.reserve(0);
                (self.nodes.len() as u32 - 1, true)
            }
        }
    }

    /// Inserts some nodes in turn. For each, `next` is told its place and how many before it were
    /// new. `hashes` is working memory.
    #[inline(always)]
    pub fn insert_all(
        &mut self,
        nodes: &[N],
        hashes: &mut Vec<u32>,
        mut next: impl FnMut(usize, usize),
    ) {
        let (first, mut count) = (self.nodes.len(), self.nodes.len());
        self.reserve(nodes.len());
        self.hash_all(nodes, hashes);
        self.nodes.extend_from_slice(nodes);
        // Taken out of the table, these can stay in registers.
        let (mut slots, mut members) = (take(&mut self.slots), take(&mut self.nodes));
        for (place, (node, &hash)) in nodes.iter().zip(&*hashes).enumerate() {
            warm_ahead(&slots, &members, hashes, place);
            let is_new = slots.offer(hash, (count as u32, node), &members);
            next(place, count - first);
            members[count] = *node;
            count += usize::from(is_new);
        }
        (self.slots, self.nodes) = (slots, members);
        self.nodes.truncate(count);
    }

    /// The memory held, and what growing will take if that is near.
    pub fn bytes(&self) -> usize {
        Self::bytes_of(self.slots.count(), self.nodes.len())
    }

    /// The same for a table into which so many nodes have been inserted.
    pub fn bytes_for(count: usize) -> usize {
        Self::bytes_of(slots_for(FIRST_SLOTS, count, count), count)
    }

    fn bytes_of(slots: usize, count: usize) -> usize {
        let slots = match count > capacity(slots) / 8 * 7 {
            true if slots.ilog2() >= 32 => return usize::MAX / 4,
            true => more_slots(slots),
            false => slots,
        };
        slots * SLOT_BYTES + count * size_of::<N>()
    }
}
