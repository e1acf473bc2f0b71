//! A search that takes turns between two open lists (Röger and Helmert, 2010).
//!
//! One holds the [novel](super::novelty) nodes, by a guess at their cost, and so keeps trying what has not been
//! tried. The other holds the rest, by a quicker guess plus the goal distance, and dives greedily.

use super::novelty::{Novelty, Seen};
use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way};
use crate::search::Stop;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::{BTreeMap, VecDeque};
use std::hash::BuildHasher;

#[derive(Default)]
pub(crate) struct Alternation {
    registry: Ways,
    /// The novel nodes, and the others.
    open: [BTreeMap<u64, VecDeque<u32>>; 2],
    /// The list whose turn it is.
    turn: usize,
    seen: Seen,
    /// A hash of the successors of each node that was expanded. Where an edge stands for a whole walk,
    /// nodes that differ only in where that begins have the same successors, and count as one.
    fingerprints: FxHashSet<u64>,
}

impl Finder for Alternation {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        _: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        let mut successors = Successors::default();
        if self.registry.count() == 0 {
            let mut starts = landscape.starts().into_iter();
            if let Some(way) =
                starts.find_map(|start| self.reach(landscape, &start, Arrival::START))
            {
                return Ok(Some(way));
            }
        }
        loop {
            landscape.check(self.bytes())?;
            let Some(index) = self.pop() else {
                return Ok(None);
            };
            if let Some(way) = self.expand(landscape, index, &mut successors) {
                return Ok(Some(way));
            }
        }
    }
}

impl Alternation {
    fn bytes(&self) -> usize {
        self.registry.bytes()
            + self.seen.bytes()
            + 4 * self.registry.count()
            + 9 * self.fingerprints.capacity()
    }

    /// The oldest of the best novel nodes, or the newest of the best others.
    fn pop(&mut self) -> Option<u32> {
        self.turn ^= usize::from(self.open[self.turn].is_empty());
        let mut first = self.open[self.turn].first_entry()?;
        let index = match self.turn {
            0 => first.get_mut().pop_front(),
            _ => first.get_mut().pop_back(),
        };
        if first.get().is_empty() {
            first.remove();
        }
        index
    }

    fn expand(
        &mut self,
        landscape: &mut dyn Landscape,
        index: u32,
        successors: &mut Successors,
    ) -> Option<Way> {
        let node = self.registry.node(index);
        landscape.expand(node, successors);
        let hashes = successors.iter().map(|(target, _)| {
            FxBuildHasher
                .hash_one(target)
                .wrapping_pow(3)
                .rotate_left(29)
        });
        if !self.fingerprints.insert(hashes.fold(0, u64::wrapping_add)) {
            return None;
        }
        successors
            .iter()
            .for_each(|(target, _)| self.registry.warm(target));
        let distance = landscape.distance(node);
        self.seen.descend_from(landscape, node, distance);
        self.turn ^= 1;
        successors.iter().find_map(|(target, cost)| {
            self.reach(landscape, target, self.registry.arrival_from(index, cost))
        })
    }

    /// Opens a node if it is new, and gives the way there if it is a goal.
    fn reach(
        &mut self,
        landscape: &mut dyn Landscape,
        node: &[u64],
        arrival: Arrival,
    ) -> Option<Way> {
        let (index, true) = self.registry.insert(node, arrival) else {
            return None;
        };
        if landscape.score(node).is_some() {
            return Some(self.registry.way_to(index));
        }
        let (rough_guess, distance) = (landscape.rough_guess(node)?, landscape.distance(node));
        let (list, key) = match self.seen.record(landscape, node, distance) {
            Novelty::None => (1, rough_guess.saturating_add(distance)),
            Novelty::Atom | Novelty::Pair => (0, landscape.guess(node)?),
        };
        self.open[list].entry(key).or_default().push_back(index);
        None
    }
}
