//! Nodes of any width, stored once, each with a way to it.

use super::Way;
use crate::search::Cost;
use hashbrown::hash_table::{Entry, HashTable};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// Each node has an index, in order of arrival.
#[derive(Default)]
pub(super) struct Registry {
    indices: HashTable<u32>,
    width: usize,
    words: Vec<u64>,
    pub arrivals: Vec<Arrival>,
}

/// How a node was reached.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// Nothing for a start.
    pub parent: Option<u32>,
    pub cost: Cost,
}

impl Arrival {
    pub const START: Self = Self {
        parent: None,
        cost: 0,
    };
}

impl Registry {
    pub fn count(&self) -> usize {
        self.arrivals.len()
    }

    pub fn node(&self, index: u32) -> &[u64] {
        &self.words[index as usize * self.width..][..self.width]
    }

    pub fn cost(&self, index: u32) -> Cost {
        self.arrivals[index as usize].cost
    }

    /// The way through the node at `parent`, and then by an edge of some cost.
    pub fn arrival_from(&self, parent: u32, cost: Cost) -> Arrival {
        Arrival {
            parent: Some(parent),
            cost: self.cost(parent).saturating_add(cost),
        }
    }

    pub fn find(&self, node: &[u64]) -> Option<u32> {
        let is_same = |&index: &u32| self.node(index) == node;
        self.indices
            .find(FxBuildHasher.hash_one(node), is_same)
            .copied()
    }

    /// The index of a node, and whether it is new. An old node keeps its way.
    pub fn insert(&mut self, node: &[u64], arrival: Arrival) -> (u32, bool) {
        self.width = node.len();
        let stored = |index: u32| &self.words[index as usize * node.len()..][..node.len()];
        let is_same = |&index: &u32| stored(index) == node;
        let rehash = |&index: &u32| FxBuildHasher.hash_one(stored(index));
        match self
            .indices
            .entry(FxBuildHasher.hash_one(node), is_same, rehash)
        {
            Entry::Occupied(old) => (*old.get(), false),
            Entry::Vacant(place) => {
                let index = *place.insert(self.arrivals.len() as u32).get();
                self.words.extend(node);
                self.arrivals.push(arrival);
                (index, true)
            }
        }
    }

    /// Records a way if it is the first or the cheapest so far, and then gives the node's index.
    pub fn improve(&mut self, node: &[u64], arrival: Arrival) -> Option<u32> {
        let (index, is_new) = self.insert(node, arrival);
        let known = &mut self.arrivals[index as usize];
        (is_new || arrival.cost < known.cost).then(|| {
            *known = arrival;
            index
        })
    }

    pub fn way_to(&self, index: u32) -> Way {
        let back =
            std::iter::successors(Some(index), |&index| self.arrivals[index as usize].parent);
        let mut way: Way = back.map(|index| self.node(index).to_vec()).collect();
        way.reverse();
        way
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.capacity()
            + size_of::<Arrival>() * self.arrivals.capacity()
            + 5 * self.indices.capacity()
    }
}
