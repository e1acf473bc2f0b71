//! The nodes that a breadth-first search has met, in order.

use super::{Nodes, Space, Table, prefetch};

/// How many places ahead in a list the bits around a node of a maze are asked for.
const NODES_AHEAD: usize = 16;

pub(super) enum Visited<N> {
    Hashed(Table<N>),
    /// One bit for each node that there could be, and the numbers of those met.
    Flat {
        seen: Vec<u64>,
        queue: Vec<u32>,
    },
}

impl<N> Default for Visited<N> {
    fn default() -> Self {
        let (seen, queue) = Default::default();
        Self::Flat { seen, queue }
    }
}

impl<N: Copy + Eq + std::hash::Hash> Visited<N> {
    pub fn new(space: &impl Space<Node = N>) -> Self {
        let Some(size) = space.dense_size() else {
            return Self::Hashed(Table::new());
        };
        let (mut seen, start) = (vec![0; size.div_ceil(64)], space.number(space.start()));
        space.fence(&mut seen);
        seen[start as usize / 64] &= !(1 << (start % 64));
        // A long queue that grew from nothing would leave gaps in memory behind it.
        let queue = Vec::with_capacity(space.strides().map_or(0, |_| size / 4));
        Self::Flat { seen, queue }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Hashed(table) => table.nodes.len(),
            Self::Flat { queue, .. } => queue.len(),
        }
    }

    /// Its memory with so many nodes.
    pub fn bytes_for(&self, count: usize) -> usize {
        match self {
            Self::Hashed(_) => Table::<N>::bytes_for(count),
            Self::Flat { seen, .. } => size_of_val(&seen[..]) + count * size_of::<u32>(),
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

    /// Takes the nodes that have been met out of a list, where that is quick. No read then waits for
    /// a write, and several threads can do it at once.
    pub fn drop_known(&self, space: &impl Space<Node = N>, list: &mut Nodes<N>) {
        if let Self::Flat { seen, .. } = self
            && seen.len() >= 1 << 8
        {
            sift(list, |node| !is_set(seen, space.number(node)));
        }
    }

    /// Adds some nodes, and keeps in the list only those that were new. `hashes` is working memory.
    pub fn admit(
        &mut self,
        space: &impl Space<Node = N>,
        list: &mut Nodes<N>,
        hashes: &mut Vec<u32>,
    ) {
        match self {
            Self::Hashed(table) => {
                let (Nodes { nodes, hints }, first) = (list, table.nodes.len());
                if hints.is_empty() {
                    table.insert_all(nodes, hashes, |_, _| {});
                } else {
                    table.insert_all(nodes, hashes, |from, to| hints[to] = hints[from]);
                }
                nodes.clear();
                nodes.extend(&table.nodes[first..]);
                hints.truncate(nodes.len());
            }
            Self::Flat { seen, queue } => {
                let seen = &mut seen[..];
                sift(list, |node| {
                    let number = space.number(node);
                    let is_new = !is_set(seen, number);
                    seen[number as usize / 64] |= 1 << (number % 64);
                    is_new
                });
                queue.extend(list.nodes.iter().map(|&node| space.number(node)));
            }
        }
    }

    /// In a [plain maze](Space::strides), which has a flat table: adds the neighbours of some nodes, and
    /// makes `children` those that were new.
    pub fn spread(
        &mut self,
        space: &impl Space<Node = N>,
        strides: &[u32],
        parents: &[N],
        children: &mut Vec<N>,
    ) {
        let Self::Flat { seen, queue } = self else {
            unreachable!("a maze is dense");
        };
        let first = queue.len();
        queue.resize(first + parents.len() * strides.len(), 0);
        let parents = parents.iter().map(|&parent| space.number(parent));
        // With the number of strides known, their loop is unrolled.
        let count = match strides.len() {
            4 => mark_neighbours(seen, &strides[..4], parents, &mut queue[first..]),
            6 => mark_neighbours(seen, &strides[..6], parents, &mut queue[first..]),
            _ => mark_neighbours(seen, strides, parents, &mut queue[first..]),
        };
        queue.truncate(first + count);
        children.clear();
        children.extend(queue[first..].iter().map(|&number| space.numbered(number)));
    }
}

/// Sets the bit of each number plus each stride. Lists those that were clear in `new`, and counts them.
#[inline(always)]
fn mark_neighbours(
    seen: &mut [u64],
    strides: &[u32],
    numbers: impl Iterator<Item = u32> + Clone,
    new: &mut [u32],
) -> usize {
    let signed = || strides.iter().map(|&stride| stride as i32);
    let farthest = [signed().min(), None, signed().max()].map(|stride| stride.unwrap_or(0));
    let (mut ahead, mut count) = (numbers.clone().skip(NODES_AHEAD), 0);
    for number in numbers {
        if let Some(later) = ahead.next() {
            for stride in farthest {
                prefetch(&seen[later.wrapping_add_signed(stride) as usize / 64]);
            }
        }
        for &stride in strides {
            let next = number.wrapping_add(stride);
            new[count] = next;
            count += usize::from(!is_set(seen, next));
            seen[next as usize / 64] |= 1 << (next % 64);
        }
    }
    count
}

#[inline(always)]
fn is_set(bits: &[u64], number: u32) -> bool {
    bits[number as usize / 64] >> (number % 64) & 1 == 1
}

/// Which nodes are kept cannot be predicted, so this does not branch on it.
#[inline(always)]
fn sift<N: Copy>(Nodes { nodes, hints }: &mut Nodes<N>, mut is_kept: impl FnMut(N) -> bool) {
    let (mut kept, all, has_hints) = (0, &mut nodes[..], !hints.is_empty());
    for index in 0..all.len() {
        let node = all[index];
        all[kept] = node;
        if has_hints {
            hints[kept] = hints[index];
        }
        kept += usize::from(is_kept(node));
    }
    nodes.truncate(kept);
    hints.truncate(kept);
}
