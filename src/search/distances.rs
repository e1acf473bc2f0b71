//! Dijkstra's algorithm on a small numbered graph, for use again and again.

use crate::search::Cost;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) const UNREACHED: Cost = Cost::MAX;

/// The cheapest known cost of each node, from one source. Starting again takes time in proportion
/// to the nodes that were reached.
#[derive(Default)]
pub(crate) struct Distances {
    pub costs: Vec<Cost>,
    /// The nodes reached, in order of first sight.
    pub reached: Vec<u32>,
    /// Each is a cost with a node in the 32 bits below it. One number compares without a branch.
    heap: BinaryHeap<Reverse<u128>>,
}

impl Distances {
    pub fn begin(&mut self, nodes: usize, source: u32) {
        self.begin_from(nodes, &[source]);
    }

    pub fn begin_from(&mut self, nodes: usize, sources: &[u32]) {
        self.reached
            .drain(..)
            .for_each(|node| self.costs[node as usize] = UNREACHED);
        self.costs.resize(self.costs.len().max(nodes), UNREACHED);
        self.heap.clear();
        sources.iter().for_each(|&source| self.offer(source, 0));
    }

    #[inline]
    pub fn offer(&mut self, node: u32, cost: Cost) {
        let known = &mut self.costs[node as usize];
        if cost < *known {
            if *known == UNREACHED {
                self.reached.push(node);
            }
            *known = cost;
            self.heap
                .push(Reverse(u128::from(cost) << 32 | u128::from(node)));
        }
    }

    /// The nearest node that has not been settled, and its cost.
    #[inline]
    pub fn settle(&mut self) -> Option<(u32, Cost)> {
        loop {
            let Reverse(entry) = self.heap.pop()?;
            let (cost, node) = ((entry >> 32) as Cost, entry as u32);
            if cost == self.costs[node as usize] {
                return Some((node, cost));
            }
        }
    }
}
