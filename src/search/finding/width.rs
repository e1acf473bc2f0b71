//! Best-first width search (Lipovetzky and Geffner, 2017).
//!
//! A node is **novel** if it holds an atom, or a pair of atoms, that no earlier node at the same
//! distance from the goal did. The most novel nodes come first, and of those the nearest. So it heads
//! for the goal, and where the distance is flat it tries what has not been tried. Of equal nodes it
//! takes the oldest if they are novel, and otherwise the newest, which makes it dive.

use super::novelty::{Novelty, Seen};
use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way};
use crate::search::Stop;
use std::collections::{BTreeMap, VecDeque};

#[derive(Default)]
pub(crate) struct WidthSearch {
    registry: Ways,
    /// By novelty and distance.
    open: BTreeMap<(Novelty, u64), VecDeque<u32>>,
    seen: Seen,
    atoms: Vec<u32>,
}

/// The distance and the atoms of the node that is being expanded.
#[derive(Default)]
struct Parent {
    distance: Option<u64>,
    atoms: Vec<u32>,
}

impl Finder for WidthSearch {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        _: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        let (mut parent, mut successors) = (Parent::default(), Successors::default());
        if self.registry.count() == 0 {
            for start in landscape.starts() {
                if let Some(way) = self.reach(landscape, &start, Arrival::START, &parent) {
                    return Ok(Some(way));
                }
            }
        }
        loop {
            landscape.check(self.registry.bytes() + self.seen.bytes + 4 * self.registry.count())?;
            let Some((index, distance)) = self.pop() else {
                return Ok(None);
            };
            parent.distance = Some(distance);
            landscape.atoms(self.registry.node(index), &mut parent.atoms);
            parent.atoms.sort_unstable();
            landscape.expand(self.registry.node(index), &mut successors);
            for (node, cost) in successors.iter() {
                let arrival = self.registry.arrival_from(index, cost);
                if let Some(way) = self.reach(landscape, node, arrival, &parent) {
                    return Ok(Some(way));
                }
            }
        }
    }
}

impl WidthSearch {
    /// Opens a node if it is new, and gives the way there if it is a goal.
    fn reach(
        &mut self,
        landscape: &mut dyn Landscape,
        node: &[u64],
        arrival: Arrival,
        parent: &Parent,
    ) -> Option<Way> {
        let (index, true) = self.registry.insert(node, arrival) else {
            return None;
        };
        if landscape.score(node).is_some() {
            return Some(self.registry.way_to(index));
        }
        let distance = landscape.appraise(node)?.distance;
        landscape.atoms(node, &mut self.atoms);
        let is_fresh = |atom: &u32| {
            parent.distance != Some(distance) || parent.atoms.binary_search(atom).is_err()
        };
        let fresh = self.atoms.iter().copied().filter(is_fresh);
        let novelty = self.seen.record(distance, &self.atoms, fresh);
        self.open
            .entry((novelty, distance))
            .or_default()
            .push_back(index);
        None
    }

    /// The next node, and its distance.
    fn pop(&mut self) -> Option<(u32, u64)> {
        let mut first = self.open.first_entry()?;
        let (novelty, distance) = *first.key();
        let index = match novelty {
            Novelty::None => first.get_mut().pop_back(),
            Novelty::Atom | Novelty::Pair => first.get_mut().pop_front(),
        };
        if first.get().is_empty() {
            first.remove();
        }
        Some((index?, distance))
    }
}
