//! Short cuts between the nodes of a path (Nakhost and Müller, 2010).
//!
//! It explores outwards from all of the best path at once, and then takes the best path through what
//! it has seen. Each time that gives nothing better, it explores twice as much.

use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way};
use crate::search::{Cost, Distances, Stop};
use std::cmp::Reverse;

#[derive(Default)]
pub(crate) struct Neighbourhood {
    /// That of the path in the middle.
    merit: Option<Merit>,
    /// The path comes first, from its start.
    registry: Ways,
    /// The edges of the nodes that have been expanded, and where each node's end.
    edges: Vec<(u32, Cost)>,
    ends: Vec<usize>,
    /// Each goal, with its score.
    goals: Vec<(u32, i64)>,
    /// The nodes to have expanded before the next look for a path.
    due: usize,
}

impl Finder for Neighbourhood {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        best: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        if self.merit != best {
            *self = Self {
                merit: best,
                ..Self::default()
            };
            landscape
                .best_path()
                .iter()
                .for_each(|node| _ = self.add(landscape, node));
            self.due = 2 * self.registry.count();
        }
        let mut successors = Successors::default();
        loop {
            let is_whole = self.ends.len() == self.registry.count();
            if self.ends.len() >= self.due || is_whole {
                self.due *= 2;
                let way = self.better_way();
                if way.is_some() || is_whole {
                    return Ok(way);
                }
            }
            landscape.check(
                self.registry.bytes() + size_of_val(&self.edges[..]) + 24 * self.registry.count(),
            )?;
            let index = self.ends.len() as u32;
            let is_goal = self
                .goals
                .binary_search_by_key(&index, |&(goal, _)| goal)
                .is_ok();
            if landscape.ranks_goals() || !is_goal {
                landscape.expand(self.registry.node(index), &mut successors);
                for (node, cost) in successors.iter() {
                    let target = self.add(landscape, node);
                    self.edges.push((target, cost));
                }
            }
            self.ends.push(self.edges.len());
        }
    }
}

impl Neighbourhood {
    fn add(&mut self, landscape: &mut dyn Landscape, node: &[u64]) -> u32 {
        let (index, is_new) = self.registry.insert(node, Arrival::START);
        if is_new && let Some(score) = landscape.score(node) {
            self.goals.push((index, score));
        }
        index
    }

    /// The best path among the edges in hand, if it is better than the one in the middle.
    fn better_way(&mut self) -> Option<Way> {
        let count = Some(self.registry.count()).filter(|&count| count > 0)?;
        let mut distances = Distances::default();
        distances.begin(count, 0);
        while let Some((index, so_far)) = distances.settle() {
            let Some(&end) = self.ends.get(index as usize) else {
                continue;
            };
            let first = index
                .checked_sub(1)
                .map_or(0, |before| self.ends[before as usize]);
            for &(target, cost) in &self.edges[first..end] {
                let cost = so_far.saturating_add(cost);
                if cost < distances.costs[target as usize] {
                    distances.offer(target, cost);
                    self.registry.entries[target as usize].parent = Some(index);
                }
            }
        }
        let reached = self
            .goals
            .iter()
            .map(|&(goal, score)| ((score, Reverse(distances.costs[goal as usize])), goal));
        let (merit, goal) = reached
            .filter(|((_, Reverse(cost)), _)| *cost != Cost::MAX)
            .max()?;
        (Some(merit) > self.merit).then(|| self.registry.way_to(goal))
    }
}
