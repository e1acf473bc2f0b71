//! The nodes that a best-first search has reached, each with the cheapest known way to it.

use super::{Cost, Path, Space, Table, prefetch};
use std::hash::Hash;

/// The cheapest known way to a node.
#[derive(Clone, Copy)]
struct Record {
    cost: Cost,
    parent: u32,
    is_open: bool,
}

const _: () = assert!(size_of::<Record>() == 16);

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

/// Each node has an index, in order of arrival. A start is its own parent.
pub(super) struct Reached<N> {
    table: Table<N>,
    /// In a dense space this stands in for the table's hashing: each node's index plus 1.
    flat: Vec<u32>,
    records: Vec<Record>,
}

impl<N: Copy + Eq + Hash> Reached<N> {
    pub fn new(dense_size: Option<usize>) -> Self {
        Self {
            table: Table::new(),
            flat: vec![0; dense_size.unwrap_or(0)],
            records: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub fn bytes(&self) -> usize {
        self.table.bytes() + size_of_val(&self.records[..]) + size_of_val(&self.flat[..])
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &N {
        &self.table.nodes[index as usize]
    }

    #[inline(always)]
    pub fn cost(&self, index: u32) -> Cost {
        self.records[index as usize].cost
    }

    #[inline(always)]
    pub fn parent(&self, index: u32) -> &N {
        self.node(self.records[index as usize].parent)
    }

    /// Starts loading what a look-up of `node` will read.
    #[inline(always)]
    pub fn warm(&self, node: &N) {
        self.table.warm(node);
    }

    /// Starts loading a node and its record.
    #[inline(always)]
    pub fn warm_index(&self, index: u32) {
        prefetch(self.node(index));
        prefetch(&self.records[index as usize]);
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
            self.table.find(&node)
        } else {
            self.flat[space.number(node) as usize].checked_sub(1)
        }
    }

    /// If a successor is an improvement, records it, opens its node and gives that node's index.
    #[inline(always)]
    pub fn open(&mut self, space: &impl Space<Node = N>, successor: &Successor<N>) -> Option<u32> {
        let index = match self.flat.get_mut(space.number(successor.node) as usize) {
            None => self.table.insert(successor.node).0,
            Some(entry @ 0) => {
                self.table.nodes.push(successor.node);
                *entry = self.table.nodes.len() as u32;
                *entry - 1
            }
            Some(entry) => *entry - 1,
        };
        let record = Record {
            cost: successor.cost,
            parent: successor.parent,
            is_open: true,
        };
        match self.records.get_mut(index as usize) {
            Some(old) if old.cost <= successor.cost => return None,
            Some(old) => *old = record,
            None => self.records.push(record),
        }
        Some(index)
    }

    /// Opens a node again, and gives its cost.
    #[inline(always)]
    pub fn reopen(&mut self, index: u32) -> Cost {
        self.records[index as usize].is_open = true;
        self.cost(index)
    }

    /// Closes a node, and says whether it was open.
    #[inline(always)]
    pub fn close(&mut self, index: u32) -> bool {
        std::mem::take(&mut self.records[index as usize].is_open)
    }

    pub fn path_to(&self, mut index: u32) -> Path<N> {
        let mut path = vec![*self.node(index)];
        while self.records[index as usize].parent != index {
            index = self.records[index as usize].parent;
            path.push(*self.node(index));
        }
        path.reverse();
        path
    }
}
