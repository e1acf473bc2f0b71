//! The nodes that a breadth-first search has met, in order.

use super::{Space, Table};

/// How many nodes ahead the memory that they will need is asked for.
const AHEAD: usize = 16;

pub(super) enum Visited<N> {
    Hashed(Table<N>),
    /// One bit for each node that there could be, and the numbers of those met.
    Flat {
        seen: Vec<u64>,
        queue: Vec<u32>,
    },
}

impl<N: Copy + Eq + std::hash::Hash> Visited<N> {
    pub fn new(space: &impl Space<Node = N>) -> Self {
        let Some(size) = space.dense_size() else {
            return Self::Hashed(Table::new());
        };
        let (mut seen, start) = (vec![0; size.div_ceil(64)], space.number(space.start()));
        space.fence(&mut seen);
        seen[start as usize / 64] &= !(1 << (start % 64));
        let queue = Vec::new();
        Self::Flat { seen, queue }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Hashed(table) => table.nodes.len(),
            Self::Flat { queue, .. } => queue.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Hashed(table) => table.bytes(),
            Self::Flat { seen, queue } => size_of_val(&seen[..]) + size_of_val(&queue[..]),
        }
    }

    pub fn get(&self, space: &impl Space<Node = N>, index: usize) -> N {
        match self {
            Self::Hashed(table) => table.nodes[index],
            Self::Flat { queue, .. } => space.numbered(queue[index]),
        }
    }

    /// Appends the nodes that have these indices.
    pub fn list(
        &self,
        space: &impl Space<Node = N>,
        indices: std::ops::Range<usize>,
        nodes: &mut Vec<N>,
    ) {
        match self {
            Self::Hashed(table) => nodes.extend(&table.nodes[indices]),
            Self::Flat { queue, .. } => {
                nodes.extend(queue[indices].iter().map(|&number| space.numbered(number)))
            }
        }
    }

    pub fn contains(&self, space: &impl Space<Node = N>, node: N) -> bool {
        match self {
            Self::Hashed(table) => table.find(&node).is_some(),
            Self::Flat { seen, .. } => is_set(seen, space.number(node)),
        }
    }

    /// Adds `nodes`, and keeps in the list only those that were new. Whenever one of those changes
    /// place, `moved` is told the old place and the new one.
    pub fn admit(
        &mut self,
        space: &impl Space<Node = N>,
        nodes: &mut Vec<N>,
        mut moved: impl FnMut(usize, usize),
    ) {
        match self {
            Self::Hashed(table) => {
                let first = table.nodes.len();
                let ahead = if table.is_cached() { &[] } else { &nodes[..] };
                ahead.iter().take(AHEAD).for_each(|node| table.warm(node));
                for (index, &node) in nodes.iter().enumerate() {
                    ahead.get(index + AHEAD).inspect(|later| table.warm(later));
                    moved(index, table.nodes.len() - first);
                    table.insert(node);
                }
                nodes.clear();
                nodes.extend(&table.nodes[first..]);
            }
            Self::Flat { seen, queue } => {
                let seen = &mut seen[..];
                // Unless the table is tiny, most are sifted out by reading alone, as no read then
                // waits for a write.
                if seen.len() >= 1 << 8 {
                    sift(nodes, &mut moved, |node| !is_set(seen, space.number(node)));
                }
                sift(nodes, &mut moved, |node| {
                    let number = space.number(node);
                    let is_new = !is_set(seen, number);
                    seen[number as usize / 64] |= 1 << (number % 64);
                    is_new
                });
                queue.extend(nodes.iter().map(|&node| space.number(node)));
            }
        }
    }
}

#[inline(always)]
fn is_set(bits: &[u64], number: u32) -> bool {
    bits[number as usize / 64] >> (number % 64) & 1 == 1
}

/// Which nodes are kept cannot be predicted, so this does not branch on it.
#[inline(always)]
fn sift<N: Copy>(
    nodes: &mut Vec<N>,
    moved: &mut impl FnMut(usize, usize),
    mut is_kept: impl FnMut(N) -> bool,
) {
    let (mut kept, all) = (0, &mut nodes[..]);
    for index in 0..all.len() {
        let node = all[index];
        all[kept] = node;
        moved(index, kept);
        kept += usize::from(is_kept(node));
    }
    nodes.truncate(kept);
}
