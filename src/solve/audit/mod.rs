//! Checks a verdict against the reference evaluator.
//!
//! Replaying a solution shows that it is one. That there is none better, or none at all, rests on
//! the compiled graph and the heuristics. So some of the states that the search stored are given to
//! the reference, which must find the same goal test and the same moves. The heuristic must not
//! overestimate along those moves, and the search must not have lost any of them.
//!
//! The sample depends only on counts, so it is the same on every run.

mod comparison;
mod reference;
#[cfg(test)]
mod tests;

use crate::model::state::{Packed, with_width};
use crate::search::{self, Cost, Edge, Progress, Space, Stop, Stored, Watch};
use crate::space::{Program, StateGraph};
use comparison::Comparison;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The sample may cost one move of the reference for so many stored states.
const STORED_PER_MOVE: usize = 16;
/// The states in the smallest sample. A solution is replayed too, so it needs fewer.
const LEAST_IF_SOLVED: usize = 1;
const LEAST_IF_UNSOLVABLE: usize = 8;
/// The work that any sample may take, in moves and rounds of loops.
const LEAST_WORK: u64 = 1 << 12;
/// The states of a walk, when every stored state is asked for and the method has none.
const LONG_WALK: usize = 1 << 14;
/// The states that are followed from one where a heuristic falls by more than a move costs.
const FALLS_FOLLOWED: usize = 1 << 8;

/// Why a verdict does not stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Disagreement(&'static str),
    Stopped(Stop),
}

type Checked = Result<(), Failure>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    holds.then_some(()).ok_or(Failure::Disagreement(otherwise))
}

/// The audit of one search.
pub(crate) struct Audit {
    /// Whether every stored state is checked, and not only a sample.
    is_complete: bool,
    /// How many states have been checked.
    pub states: u64,
    pub result: Checked,
}

impl Audit {
    pub fn new(is_complete: bool) -> Self {
        Self {
            is_complete,
            states: 0,
            result: Ok(()),
        }
    }

    /// Checks the states that a search of `searched` has stored. That space is `graph`, perhaps
    /// with a heuristic, fewer edges, or one state for each class of mirror images.
    pub fn stored<const W: usize, S: Space<Node = Packed<W>>>(
        &mut self,
        graph: StateGraph<W>,
        searched: &S,
        stored: &Stored<Packed<W>>,
        watch: &mut dyn Watch,
    ) {
        let size = self.sample_size(graph.0, stored.count, stored.is_exhausted);
        let mut comparison = Comparison::new(&graph, self.work_allowed(stored.count));
        let mut scratch = searched.scratch();
        for place in 0..size {
            // The middle of each of `size` equal stretches.
            let index =
                ((2 * place + 1) as u128 * stored.count as u128 / (2 * size) as u128) as usize;
            let node = (stored.node)(index);
            let checked = self.keep_to_limits(watch).and_then(|()| {
                if !comparison.check(node)? {
                    let is_goal = matches!(searched.score(node, &mut scratch), Ok(Some(_)));
                    let estimate = estimates(searched, &mut scratch, &[node])[0];
                    return require(!is_goal || estimate == Some(0), OVERESTIMATE);
                }
                check_heuristic(searched, &mut scratch, node, &comparison.edges)?;
                if index < stored.expanded {
                    check_closed(searched, &mut scratch, node, stored)?;
                }
                Ok(())
            });
            if !self.record(checked) || comparison.reference.is_spent() {
                break;
            }
        }
    }

    /// Checks that the heuristic is nowhere above what is left of a solution's cost.
    pub fn solution<S: Space>(&mut self, searched: &S, path: &[S::Node]) {
        let estimates = estimates(searched, &mut searched.scratch(), path);
        if self.result.is_err() || estimates.iter().all(|&estimate| estimate == Some(0)) {
            return;
        }
        let edges = search::edges_along(searched, path);
        let mut left: Cost = edges.iter().map(|edge| edge.cost).sum();
        let costs = edges.iter().map(|edge| edge.cost).chain([0]);
        let is_admissible = estimates.iter().zip(costs).all(|(estimate, cost)| {
            let holds = estimate.is_some_and(|estimate| estimate <= left);
            left -= cost;
            holds
        });
        self.result = require(is_admissible, OVERESTIMATE);
    }

    /// Checks the states of a seeded random walk. This is for a method that stores no states of
    /// the level's own graph, and so rests only on the compiled moves and goal.
    pub fn walk(&mut self, program: &Program, stored: usize, watch: &mut dyn Watch) {
        let length = match self.is_complete {
            true => stored.max(LONG_WALK),
            false => self
                .sample_size(program, stored, true)
                .max(LEAST_IF_UNSOLVABLE),
        };
        let mut random = fastrand::Rng::with_seed(0);
        with_width!(program.layout().words(), W => {
            let graph = StateGraph::<W>(program);
            let mut comparison = Comparison::new(&graph, self.work_allowed(stored));
            let mut node = Space::start(&graph);
            for _ in 0..length {
                let checked = self.keep_to_limits(watch).and_then(|()| comparison.check(node));
                if !self.record(checked.map(drop)) || comparison.reference.is_spent() {
                    break;
                }
                let next = random.choice(&comparison.edges);
                node = next.map_or_else(|| Space::start(&graph), |edge| edge.target);
            }
        })
    }

    fn sample_size(&self, program: &Program, stored: usize, is_unsolvable: bool) -> usize {
        if self.is_complete {
            return stored;
        }
        let least = match is_unsolvable {
            true => LEAST_IF_UNSOLVABLE,
            false => LEAST_IF_SOLVED,
        };
        let affordable = stored / STORED_PER_MOVE / program.instance.actions.len().max(1);
        affordable.min(stored.isqrt() / 8).max(least).min(stored)
    }

    fn work_allowed(&self, stored: usize) -> u64 {
        match self.is_complete {
            true => u64::MAX,
            false => LEAST_WORK + stored as u64 / 4,
        }
    }

    /// A sample is brief, and a verdict is not given up for it.
    fn keep_to_limits(&self, watch: &mut dyn Watch) -> Checked {
        match self.is_complete {
            true => watch.check(&Progress::default()).map_err(Failure::Stopped),
            false => Ok(()),
        }
    }

    /// Counts one state, and says whether all is well so far.
    fn record(&mut self, checked: Checked) -> bool {
        self.states += 1;
        self.result = self.result.and(checked);
        self.result.is_ok()
    }
}

const OVERESTIMATE: &str = "a heuristic overestimates";

fn estimates<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    nodes: &[S::Node],
) -> Vec<Option<Cost>> {
    let mut estimates = Vec::with_capacity(nodes.len());
    space.heuristic(nodes.iter().copied(), scratch, &mut estimates);
    estimates
}

/// No goal is nearer to `node` than its estimate says, and none follows a dead end.
///
/// A heuristic need not be consistent, but on the way from an overestimate to the goal it must
/// somewhere fall by more than the moves cost. So only such falls are followed.
fn check_heuristic<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    node: S::Node,
    edges: &[Edge<S::Node>],
) -> Checked {
    let claimed = estimates(space, scratch, &[node])[0].unwrap_or(Cost::MAX);
    if claimed == 0 {
        return Ok(());
    }
    let (mut edges, mut so_far) = (edges.to_vec(), 0 as Cost);
    let mut cheapest = FxHashMap::from_iter([(node, so_far)]);
    let mut falls = VecDeque::new();
    for _ in 0..FALLS_FOLLOWED {
        let targets: Vec<S::Node> = edges.iter().map(|edge| edge.target).collect();
        for (estimate, edge) in estimates(space, scratch, &targets).into_iter().zip(&edges) {
            let cost = so_far.saturating_add(edge.cost);
            if estimate.is_some_and(|estimate| cost.saturating_add(estimate) < claimed)
                && cheapest.get(&edge.target).is_none_or(|&known| cost < known)
            {
                cheapest.insert(edge.target, cost);
                falls.push_back(edge.target);
            }
        }
        let Some(next) = falls.pop_front() else {
            break;
        };
        let is_goal = matches!(space.score(next, scratch), Ok(Some(_)));
        require(!is_goal, OVERESTIMATE)?;
        so_far = cheapest[&next];
        edges.clear();
        if space.expand(next, scratch, &mut edges).is_err() {
            edges.clear();
        }
    }
    Ok(())
}

/// Every successor of an expanded node was stored, unless it is a dead end.
fn check_closed<'a, S: Space>(
    space: &'a S,
    scratch: &mut S::Scratch<'a>,
    node: S::Node,
    stored: &Stored<S::Node>,
) -> Checked {
    let mut edges = Vec::new();
    let is_expanded = space.expand(node, scratch, &mut edges).is_ok();
    let targets = edges.iter().map(|edge| edge.target);
    let missing: Vec<S::Node> = targets.filter(|&node| !(stored.contains)(node)).collect();
    let are_dead = estimates(space, scratch, &missing)
        .iter()
        .all(Option::is_none);
    require(is_expanded && are_dead, "the search lost a state")
}
