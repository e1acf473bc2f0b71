//! Best-first width search (Lipovetzky and Geffner, 2017).
//!
//! A node is **novel** if it holds an atom, or a pair of atoms, that no earlier node at the same
//! distance from the goal did. Novel nodes come first, and of those the nearest. So it heads for the
//! goal, and where the distance is flat it tries what has not been tried. Of equal nodes it takes the
//! oldest if they are novel, and otherwise the newest, which makes it dive.
//!
//! Most nodes are not novel and are never expanded, so their bounds are not worked out until they are.

use super::novelty::{Novelty, Seen};
use super::ways::{Arrival, Ways};
use super::{Finder, Landscape, Merit, Successors, Way};
use crate::search::{Cost, Stop};
use std::collections::{BTreeMap, VecDeque};

#[derive(Default)]
pub(crate) struct WidthSearch {
    registry: Ways,
    /// By novelty, distance and, for a novel node, its bound.
    open: BTreeMap<(Novelty, u64, Cost), VecDeque<u32>>,
    seen: Seen,
    /// The least distance of any node, the first to have it, and how many have been expanded since.
    nearest: Option<(u64, u32)>,
    stalled: u64,
}

impl Finder for WidthSearch {
    fn advance(
        &mut self,
        landscape: &mut dyn Landscape,
        _: Option<Merit>,
    ) -> Result<Option<Way>, Stop> {
        self.advance_with_patience(landscape, u64::MAX)
    }
}

impl WidthSearch {
    /// It also ends, with nothing, once so many nodes have led no nearer.
    pub(super) fn advance_with_patience(
        &mut self,
        landscape: &mut dyn Landscape,
        patience: u64,
    ) -> Result<Option<Way>, Stop> {
        let mut successors = Successors::default();
        if self.registry.count() == 0 {
            for start in landscape.starts() {
                if let Some(way) = self.begin_at(landscape, &start) {
                    return Ok(Some(way));
                }
            }
        }
        while self.stalled < patience {
            landscape
                .check(self.registry.bytes() + self.seen.bytes() + 4 * self.registry.count())?;
            let Some((index, novelty, distance)) = self.pop() else {
                return Ok(None);
            };
            let node = self.registry.node(index);
            if novelty == Novelty::None && landscape.bound(node).is_none() {
                continue;
            }
            self.seen.descend_from(landscape, node, distance);
            self.stalled += 1;
            landscape.expand(node, &mut successors);
            successors
                .iter()
                .for_each(|(node, _)| self.registry.warm(node));
            for (node, cost) in successors.iter() {
                let arrival = self.registry.arrival_from(index, cost);
                if let Some(way) = self.reach(landscape, node, arrival) {
                    return Ok(Some(way));
                }
            }
        }
        Ok(None)
    }

    /// Makes a node one of its starts, and gives the way there if it is a goal.
    pub(super) fn begin_at(&mut self, landscape: &mut dyn Landscape, node: &[u64]) -> Option<Way> {
        self.reach(landscape, node, Arrival::START)
    }

    /// The least distance so far, and a way there.
    pub(super) fn nearest(&self) -> Option<(u64, Way)> {
        self.nearest
            .map(|(distance, index)| (distance, self.registry.way_to(index)))
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.open.is_empty()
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
        let distance = landscape.distance(node);
        let key = match self.seen.record(landscape, node, distance) {
            Novelty::None => (Novelty::None, distance, 0),
            novelty => (novelty, distance, landscape.bound(node)?),
        };
        if self.nearest.is_none_or(|(least, _)| distance < least) {
            (self.nearest, self.stalled) = (Some((distance, index)), 0);
        }
        self.open.entry(key).or_default().push_back(index);
        None
    }

    /// The next node, its novelty and its distance.
    fn pop(&mut self) -> Option<(u32, Novelty, u64)> {
        let mut first = self.open.first_entry()?;
        let (novelty, distance, _) = *first.key();
        let index = match novelty {
            Novelty::None => first.get_mut().pop_back(),
            Novelty::Atom | Novelty::Pair => first.get_mut().pop_front(),
        };
        if first.get().is_empty() {
            first.remove();
        }
        Some((index?, novelty, distance))
    }
}
