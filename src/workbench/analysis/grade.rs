//! How hard a level's best solutions are to hit on, as figures of its state graph.
//!
//! A **choice** at a state is another state that one legal move leads to, other than the one just
//! left. So neither a wait that changes nothing nor a step straight back counts as one.
//!
//! Where some moves are **folded**, such as walking, a choice is a state that any number of those and
//! then one other move lead to. Only the first best solution is followed.

use super::{Best, Explored};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grade {
    /// The moves of the first best solution at which some choice leaves every best solution.
    pub decisions: usize,
    /// A player who takes each choice at random plays a best solution of fewest moves once in two
    /// to the power of this many games. It is rounded to a tenth.
    pub difficulty: f64,
}

impl Best<'_> {
    /// `folded` are the moves that cost the player no thought.
    pub fn grade(&self, folded: &[usize]) -> Grade {
        let (decisions, bits) = match folded {
            [] => (self.decisions(&self.first_path()), self.bits_of_luck()),
            _ => self.folded_grade(folded),
        };
        Grade {
            decisions,
            difficulty: (bits * 10.0).round() / 10.0,
        }
    }

    /// The decisions and the bits of luck. The whole graph must have been built.
    fn folded_grade(&self, folded: &[usize]) -> (usize, f64) {
        let (explored, whole) = (self.explored, &self.explored.graph);
        let is_folded = |edge: EdgeIndex| {
            let action = explored.edge_label(&whole[edge]).action;
            folded.contains(&explored.instance.actions[action].rule)
        };
        let (mut decisions, mut bits) = (0, 0.0);
        // Where the last move that counts ended, and where the solution has got to.
        let (mut rest, mut node) = (self.start, self.start);
        for taken in self.first_path() {
            let way = self
                .graph
                .edges(node)
                .find(|way| way.weight().edge == taken);
            node = way.map_or(node, |way| way.target());
            if !is_folded(taken) {
                let all = exits(whole, self.states[rest.index()], is_folded);
                let right = exits(&self.graph, rest, |way| is_folded(self.graph[way].edge));
                decisions += usize::from(right < all);
                bits += (all as f64 / right as f64).log2();
                rest = node;
            }
        }
        (decisions, bits)
    }

    fn decisions(&self, path: &[EdgeIndex]) -> usize {
        let (mut decisions, mut node, mut left) = (0, self.start, None);
        for &taken in path {
            let state = self.states[node.index()];
            let is_right = |choice| {
                self.graph
                    .neighbors(node)
                    .any(|next| self.states[next.index()] == choice)
            };
            let mut choices = self.explored.choices(state, left).into_iter();
            decisions += usize::from(!choices.all(is_right));
            let way = self
                .graph
                .edges(node)
                .find(|way| way.weight().edge == taken);
            node = way.map_or(node, |way| way.target());
            left = Some(state);
        }
        decisions
    }

    fn bits_of_luck(&self) -> f64 {
        // The chance of going on rightly from each node, times the number of its choices, as a
        // logarithm. That number is left out because it depends on where the player came from.
        let mut weights = vec![0.0; self.graph.node_count()];
        let chance = |weights: &[f64], node: NodeIndex, left: Option<NodeIndex>| {
            if self.graph[node] == 0 {
                return 0.0;
            }
            let choices = self.explored.choices(self.states[node.index()], left);
            weights[node.index()] - (choices.len() as f64).log2()
        };
        // Nodes are numbered by their distance from a goal, so those onward come first.
        for node in self
            .graph
            .node_indices()
            .filter(|&node| self.graph[node] > 0)
        {
            let is_nearer = |next: &NodeIndex| self.graph[*next] < self.graph[node];
            let mut onward: Vec<NodeIndex> = self.graph.neighbors(node).filter(is_nearer).collect();
            // Edges with the same ends lie together.
            onward.dedup();
            let left = Some(self.states[node.index()]);
            let chances = onward.into_iter().map(|next| chance(&weights, next, left));
            weights[node.index()] = chances.reduce(add_logarithms).unwrap_or(0.0);
        }
        chance(&weights, self.start, None).abs()
    }
}

impl Explored<'_> {
    fn choices(&self, node: NodeIndex, left: Option<NodeIndex>) -> Vec<NodeIndex> {
        let is_choice = |&next: &NodeIndex| next != node && Some(next) != left;
        let mut choices: Vec<NodeIndex> = self.graph.neighbors(node).filter(is_choice).collect();
        choices.sort_unstable();
        choices.dedup();
        choices
    }
}

/// How many nodes are reached from `start` by any number of folded edges and then one other, which
/// is no loop. It is at least 1.
fn exits<N, E>(
    graph: &DiGraph<N, E>,
    start: NodeIndex,
    is_folded: impl Fn(EdgeIndex) -> bool,
) -> usize {
    let (mut region, mut ahead) = (FxHashSet::from_iter([start]), vec![start]);
    let mut exits = FxHashSet::default();
    while let Some(node) = ahead.pop() {
        for edge in graph.edges(node).filter(|edge| edge.target() != node) {
            if !is_folded(edge.id()) {
                exits.insert(edge.target());
            } else if region.insert(edge.target()) {
                ahead.push(edge.target());
            }
        }
    }
    exits.len().max(1)
}

/// log₂(2ᵃ + 2ᵇ), which stays in range however small the powers are.
fn add_logarithms(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}
