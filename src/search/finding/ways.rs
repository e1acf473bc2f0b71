//! Nodes, each with a way to it.

use super::Way;
use crate::search::{Cost, Registry};

pub(super) type Ways = Registry<Arrival>;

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

impl Ways {
    pub fn cost(&self, index: u32) -> Cost {
        self.entries[index as usize].cost
    }

    /// The way through the node at `parent`, and then by an edge of some cost.
    pub fn arrival_from(&self, parent: u32, cost: Cost) -> Arrival {
        Arrival {
            parent: Some(parent),
            cost: self.cost(parent).saturating_add(cost),
        }
    }

    /// Records a way if it is the first or the cheapest so far, and then gives the node's index.
    pub fn improve(&mut self, node: &[u64], arrival: Arrival) -> Option<u32> {
        let (index, is_new) = self.insert(node, arrival);
        let known = &mut self.entries[index as usize];
        (is_new || arrival.cost < known.cost).then(|| {
            *known = arrival;
            index
        })
    }

    pub fn way_to(&self, index: u32) -> Way {
        let back = std::iter::successors(Some(index), |&index| self.entries[index as usize].parent);
        let mut way: Way = back.map(|index| self.node(index).to_vec()).collect();
        way.reverse();
        way
    }
}
