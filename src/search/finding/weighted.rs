//! Weighted A*, begun again with a smaller weight after each path that it finds (Richter, Thayer and
//! Ruml, 2010). The landscape's bounds are its heuristic.

use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way, ceiling};
use crate::search::{Cost, Stop};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// In eighths.
const WEIGHTS: [u128; 6] = [40, 24, 16, 12, 10, 9];

#[derive(Default)]
pub(crate) struct FallingWeights {
    /// How many of the weights have been used.
    runs: usize,
    registry: Ways,
    /// Each node's priority and bound, its index, and the cost at which it was opened.
    open: BinaryHeap<Reverse<(u128, Cost, u32, Cost)>>,
}

impl Finder for FallingWeights {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        best: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        let (ceiling, mut successors) = (ceiling(landscape, best), Successors::default());
        if self.runs == WEIGHTS.len() {
            return Ok(None);
        } else if self.registry.count() == 0 {
            for start in landscape.starts() {
                self.reach(landscape, &start, Arrival::START, ceiling);
            }
        }
        loop {
            landscape.check(self.registry.bytes() + 48 * self.open.capacity())?;
            let Some(Reverse((_, bound, index, cost))) = self.open.pop() else {
                return Ok(None);
            };
            if cost > self.registry.cost(index) || cost.saturating_add(bound) >= ceiling {
                continue;
            } else if landscape.score(self.registry.node(index)).is_some() {
                let way = self.registry.way_to(index);
                *self = Self {
                    runs: self.runs + 1,
                    ..Self::default()
                };
                return Ok(Some(way));
            }
            landscape.expand(self.registry.node(index), &mut successors);
            successors
                .iter()
                .for_each(|(node, _)| self.registry.warm(node));
            for (node, cost) in successors.iter() {
                self.reach(
                    landscape,
                    node,
                    self.registry.arrival_from(index, cost),
                    ceiling,
                );
            }
        }
    }
}

impl FallingWeights {
    fn reach(
        &mut self,
        landscape: &mut dyn Landscape,
        node: &[u64],
        arrival: Arrival,
        ceiling: Cost,
    ) {
        if arrival.cost < ceiling
            && let Some(index) = self.registry.improve(node, arrival)
            && let Some(bound) = landscape.bound(node)
        {
            let priority = 8 * u128::from(arrival.cost) + WEIGHTS[self.runs] * u128::from(bound);
            self.open
                .push(Reverse((priority, bound, index, arrival.cost)));
        }
    }
}
