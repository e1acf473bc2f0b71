//! How hard a level's best solutions are to hit on, as figures of its state graph.
//!
//! A **choice** at a state is another state that one legal move leads to, other than the one just
//! left. So neither a wait that changes nothing nor a step straight back counts as one.

use super::{Best, Explored};
use petgraph::graph::{EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grade {
    /// The moves of the first best solution at which some choice leaves every best solution.
    pub decisions: usize,
    /// A player who takes each choice at random plays a best solution of fewest moves once in two
    /// to the power of this many games. It is rounded to a tenth.
    pub difficulty: f64,
}

impl Best<'_> {
    pub fn grade(&self) -> Grade {
        Grade {
            decisions: self.decisions(&self.first_path()),
            difficulty: (self.bits_of_luck() * 10.0).round() / 10.0,
        }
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

/// log₂(2ᵃ + 2ᵇ), which stays in range however small the powers are.
fn add_logarithms(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}
