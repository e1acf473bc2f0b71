//! One depth-first walk of IDA*, which can stop and go on, and can give some of its work away.

use crate::search::{Cost, Edge, Ending, Path, Space, Stop, add_costs};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash};

/// Some nodes that a round has entered, each with its cost then. Its length is a power of two.
pub(super) struct Cache<N>(pub Vec<Option<(N, Cost)>>);

/// A node on the present path, and where its edges begin among those not yet followed.
#[derive(Clone, Copy)]
struct Frame<N> {
    node: N,
    cost: Cost,
    first_edge: usize,
}

pub(super) struct Lane<N> {
    path: Vec<Frame<N>>,
    edges: Vec<Edge<N>>,
    estimates: Vec<Option<Cost>>,
    /// The nodes that it has entered and that are not in the cache yet.
    entered: FxHashMap<N, Cost>,
    pub report: Report<N>,
}

/// What a lane has found since it was last asked.
pub(super) struct Report<N> {
    pub expanded: u64,
    pub longest_path: usize,
    /// The least cost plus estimate that was over the limit.
    pub next_limit: Option<Cost>,
    /// The cheapest node that could not be expanded or scored, and the way to it.
    pub fault: Option<(Cost, Path<N>)>,
    /// A goal's cost, and how the search ends there.
    pub goal: Option<(Cost, Ending<N>)>,
}

impl<N> Default for Report<N> {
    fn default() -> Self {
        Self {
            expanded: 0,
            longest_path: 0,
            next_limit: None,
            fault: None,
            goal: None,
        }
    }
}

impl<N: Copy + Eq + Hash> Cache<N> {
    fn slot(&self, node: N) -> usize {
        FxBuildHasher.hash_one(node) as usize & (self.0.len() - 1)
    }

    fn has_as_cheaply(&self, node: N, cost: Cost) -> bool {
        self.0[self.slot(node)].is_some_and(|(cached, earlier)| cached == node && earlier <= cost)
    }
}

impl<N: Copy + Eq + Hash> Lane<N> {
    /// One that has a start to walk from, or else is idle.
    pub fn new(start: Option<N>) -> Self {
        let edge = |target| Edge {
            target,
            cost: 0,
            label: 0,
        };
        Self {
            path: Vec::new(),
            edges: start.into_iter().map(edge).collect(),
            estimates: Vec::new(),
            entered: FxHashMap::default(),
            report: Report::default(),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.edges.is_empty()
    }

    /// How many nodes it holds.
    pub fn size(&self) -> usize {
        self.path.len() + self.edges.len() + self.entered.len()
    }

    /// How far from the start the edge is that it would give away. Nothing if it has none to spare.
    pub fn spare_depth(&self) -> Option<usize> {
        (self.edges.len() > 1).then(|| self.path.partition_point(|frame| frame.first_edge == 0))
    }

    /// A lane for the edge that this one would have followed last.
    pub fn split(&mut self) -> Self {
        let mut other = Self::new(None);
        other.path = self.path[..self.spare_depth().unwrap_or(0)].to_vec();
        other.edges.push(self.edges.remove(0));
        for frame in &mut self.path {
            frame.first_edge = frame.first_edge.saturating_sub(1);
        }
        other
    }

    /// Moves the nodes that it has entered to the cache.
    pub fn publish(&mut self, cache: &mut Cache<N>) {
        for (node, cost) in self.entered.drain() {
            let slot = cache.slot(node);
            if !cache.has_as_cheaply(node, cost) {
                cache.0[slot] = Some((node, cost));
            }
        }
    }

    /// Expands so many nodes within the limit, unless it first comes to a goal or to its end.
    pub fn advance<'a, S: Space<Node = N>>(
        &mut self,
        (space, scratch): (&'a S, &mut S::Scratch<'a>),
        cache: &Cache<N>,
        (limit, most): (Cost, u64),
    ) {
        while self.report.expanded < most
            && self.report.goal.is_none()
            && let Some(edge) = self.edges.pop()
        {
            while self
                .path
                .pop_if(|frame| frame.first_edge > self.edges.len())
                .is_some()
            {}
            let before = self.path.last().map_or(0, |frame| frame.cost);
            let (node, cost) = (
                edge.target,
                add_costs(before, edge.cost, space.overflow_bits()),
            );
            if self.path.iter().rev().any(|frame| frame.node == node) {
                continue;
            }
            space.heuristic(std::iter::once(node), scratch, &mut self.estimates);
            let Some(estimate) = self.estimates.pop().flatten() else {
                continue;
            };
            let total = cost.saturating_add(estimate);
            let is_known = || {
                cache.has_as_cheaply(node, cost)
                    || self
                        .entered
                        .get(&node)
                        .is_some_and(|&earlier| earlier <= cost)
            };
            let next_limit = &mut self.report.next_limit;
            if total <= limit {
                if !is_known() {
                    self.enter(node, cost, space, scratch);
                }
            } else if next_limit.is_none_or(|least| total < least) && !is_known() {
                *next_limit = Some(total);
            }
        }
    }

    fn enter<'a, S: Space<Node = N>>(
        &mut self,
        node: N,
        cost: Cost,
        space: &'a S,
        scratch: &mut S::Scratch<'a>,
    ) {
        let (first_edge, report) = (self.edges.len(), &mut self.report);
        self.entered.insert(node, cost);
        self.path.push(Frame {
            node,
            cost,
            first_edge,
        });
        let way = || self.path.iter().map(|frame| frame.node).collect();
        match space.score(node, scratch) {
            Ok(Some(_)) => {
                let ending = match cost & space.overflow_bits() {
                    0 => Ending::Found(way()),
                    _ => Ending::Stopped(Stop::Overflow, None),
                };
                report.goal = Some((cost, ending));
                return;
            }
            Ok(None) if space.expand(node, scratch, &mut self.edges).is_ok() => {
                self.edges[first_edge..].reverse()
            }
            _ => {
                self.edges.truncate(first_edge);
                if report
                    .fault
                    .as_ref()
                    .is_none_or(|(faulty, _)| cost < *faulty)
                {
                    report.fault = Some((cost, way()));
                }
            }
        }
        report.expanded += 1;
        report.longest_path = report.longest_path.max(self.path.len());
    }
}
