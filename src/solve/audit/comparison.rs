//! Compares the compiled graph with the reference, at one state.

use super::reference::{Moves, Reference};
use super::{Checked, require};
use crate::model::state::{Packed, Source};
use crate::reference::State;
use crate::search::{Edge, Space};
use crate::space::StateGraph;

/// The compiled graph and the reference, side by side.
pub(super) struct Comparison<'a, const W: usize> {
    graph: &'a StateGraph<'a, W>,
    scratch: <StateGraph<'a, W> as Space>::Scratch<'a>,
    pub reference: Reference<'a>,
    /// The graph's edges from the last state checked.
    pub edges: Vec<Edge<Packed<W>>>,
}

impl<'a, const W: usize> Comparison<'a, W> {
    pub fn new(graph: &'a StateGraph<'a, W>) -> Self {
        Self {
            graph,
            scratch: graph.scratch(),
            reference: Reference::new(&graph.0.instance, &graph.0.costs),
            edges: Vec::new(),
        }
    }

    /// Compares the two at one state.
    pub fn check(&mut self, node: Packed<W>) -> Checked {
        let graph = self.graph;
        let state = self.unpack(&node);
        self.edges.clear();
        // A search that meets an error stops there, so this one was not met and proves nothing.
        let Ok(score) = Space::score(graph, node, &mut self.scratch) else {
            return Ok(());
        };
        let is_same = self.reference.score(&state) == Some(score);
        require(is_same, "the compiled goal differs from the rules")?;
        if score.is_some() && !graph.ranks_goals() {
            return Ok(());
        }
        if graph
            .expand(node, &mut self.scratch, &mut self.edges)
            .is_err()
        {
            self.edges.clear();
            return Ok(());
        }
        if graph.0.walks.is_empty() {
            let moves = self.moves(None);
            self.reference.check_moves(&state, moves)?;
        }
        let is_alone = graph.0.walks.len() == 1;
        for (walker, walks) in (0..).zip(graph.0.walks.iter()) {
            if let Source::Slot(slot) = walks.source {
                let moves = self.moves(Some(walker));
                self.reference.check_walks(&state, slot, is_alone, moves)?;
            }
        }
        Ok(())
    }

    /// The edges in hand, or those with one label, in the reference's terms.
    fn moves(&self, label: Option<u32>) -> Moves {
        let edges = self.edges.iter();
        let wanted = edges.filter(|edge| label.is_none_or(|label| edge.label == label));
        wanted
            .map(|edge| (self.unpack(&edge.target), edge.cost))
            .collect()
    }

    fn unpack(&self, node: &Packed<W>) -> State {
        let program = self.graph.0;
        let mut state = program.instance.start.clone();
        program.layout().unpack(&program.instance, node, &mut state);
        state
    }
}
