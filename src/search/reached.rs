//! The nodes that a best-first search has reached, each with the cheapest known way to it.

use super::{Cost, Path, Space, Table, prefetch};
use std::hash::{Hash, Hasher};

/// A node, and the cheapest known way to it. They are read together, so they share a line of the cache.
/// Two are equal if their nodes are.
#[derive(Clone, Copy)]
struct Record<N> {
    node: N,
    cost: Cost,
    parent: u32,
    is_open: bool,
}

impl<N> Record<N> {
    /// One that only serves to look a node up.
    #[inline(always)]
    fn of(node: N) -> Self {
        Self {
            node,
            cost: 0,
            parent: 0,
            is_open: false,
        }
    }
}

impl<N: Eq> Eq for Record<N> {}

impl<N: Eq> PartialEq for Record<N> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<N: Hash> Hash for Record<N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.node.hash(hasher);
    }
}

/// A way to a node.
#[derive(Clone, Copy)]
pub(super) struct Successor<N> {
    pub node: N,
    /// The cost from the start.
    pub cost: Cost,
    /// The heuristic's estimate of the cost to go.
    pub estimate: Cost,
    pub parent: u32,
}

impl<N> Successor<N> {
    #[inline(always)]
    pub fn priority(&self) -> Cost {
        self.cost.saturating_add(self.estimate)
    }
}

/// Each node has an index, in order of arrival. A start is its own parent.
pub(super) struct Reached<N> {
    table: Table<Record<N>>,
    /// In a dense space this stands in for the table's hashing: each node's index plus 1.
    flat: Vec<u32>,
}

impl<N: Copy + Eq + Hash> Reached<N> {
    pub fn new(dense_size: Option<usize>) -> Self {
        Self {
            table: Table::new(),
            flat: vec![0; dense_size.unwrap_or(0)],
        }
    }

    pub fn count(&self) -> usize {
        self.table.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + size_of_val(&self.flat[..])
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &N {
        &self.table.nodes[index as usize].node
    }

    #[inline(always)]
    pub fn cost(&self, index: u32) -> Cost {
        self.table.nodes[index as usize].cost
    }

    #[inline(always)]
    pub fn parent(&self, index: u32) -> &N {
        self.node(self.table.nodes[index as usize].parent)
    }

    /// Starts loading what a look-up of `node` will read.
    #[inline(always)]
    pub fn warm(&self, node: &N) {
        self.table.warm(&Record::of(*node));
    }

    /// Starts loading a node and its record.
    #[inline(always)]
    pub fn warm_index(&self, index: u32) {
        prefetch(&self.table.nodes[index as usize]);
    }

    /// Whether a successor is a new node, or a cheaper way to an old one.
    #[inline(always)]
    pub fn is_improved_by(&self, space: &impl Space<Node = N>, successor: &Successor<N>) -> bool {
        let index = self.find(space, successor.node);
        index.is_none_or(|index| successor.cost < self.cost(index))
    }

    #[inline(always)]
    pub fn find(&self, space: &impl Space<Node = N>, node: N) -> Option<u32> {
        if self.flat.is_empty() {
            self.table.find(&Record::of(node))
        } else {
            self.flat[space.number(node) as usize].checked_sub(1)
        }
    }

    /// If a successor is an improvement, records it, opens its node and gives that node's index.
    #[inline(always)]
    pub fn open(&mut self, space: &impl Space<Node = N>, successor: &Successor<N>) -> Option<u32> {
        let record = Record {
            node: successor.node,
            cost: successor.cost,
            parent: successor.parent,
            is_open: true,
        };
        let (index, is_new) = match self.flat.get_mut(space.number(successor.node) as usize) {
            None => self.table.insert(record),
            Some(entry @ 0) => {
                self.table.nodes.push(record);
                *entry = self.table.nodes.len() as u32;
                (*entry - 1, true)
            }
            Some(entry) => (*entry - 1, false),
        };
        let known = &mut self.table.nodes[index as usize];
        (is_new || record.cost < known.cost).then(|| {
            *known = record;
            index
        })
    }

    /// Opens a node again, and gives its cost.
    #[inline(always)]
    pub fn reopen(&mut self, index: u32) -> Cost {
        self.table.nodes[index as usize].is_open = true;
        self.cost(index)
    }

    /// Closes a node, and says whether it was open.
    #[inline(always)]
    pub fn close(&mut self, index: u32) -> bool {
        std::mem::take(&mut self.table.nodes[index as usize].is_open)
    }

    pub fn path_to(&self, mut index: u32) -> Path<N> {
        let mut path = vec![*self.node(index)];
        while self.table.nodes[index as usize].parent != index {
            index = self.table.nodes[index as usize].parent;
            path.push(*self.node(index));
        }
        path.reverse();
        path
    }
}
