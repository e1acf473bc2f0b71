//! What lets petgraph's own algorithms walk the state graph.

use super::StateGraph;
use crate::model::rules::Number;
use crate::model::state::Packed;
use crate::reference::{Machine, State};
use crate::search::Space;
use petgraph::visit::{
    Data, EdgeRef, GraphProp, GraphRef, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable,
};
use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;

/// An edge of a [`StateGraph`]. Its weight is what the move adds to the first total that is minimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition<const W: usize> {
    source: Packed<W>,
    target: Packed<W>,
    cost: Number,
    label: u32,
}

impl<const W: usize> StateGraph<'_, W> {
    /// The level's first state.
    pub fn start(&self) -> Packed<W> {
        Space::start(self)
    }

    /// Whether the goal holds in a state.
    pub fn is_goal(&self, state: Packed<W>) -> bool {
        self.noting_errors(self.score(state, &mut self.scratch()).ok())
            .flatten()
            .is_some()
    }

    /// How a move is printed.
    pub fn label(&self, transition: Transition<W>) -> String {
        let mut machine = Machine::new(&self.0.instance);
        machine.load(&self.unpack(transition.source));
        let label = self
            .0
            .action(transition.label, &machine.slots)
            .and_then(|action| machine.label(action).ok());
        self.noting_errors(label).unwrap_or_default()
    }

    /// A state as text: the board with its pieces, then the variables.
    pub fn picture(&self, state: Packed<W>) -> String {
        self.0.instance.picture(&self.unpack(state))
    }

    /// Whether a walk has met a state in which the rules are in error. petgraph cannot be told of
    /// that, so it saw no edges there, and what it found proves nothing.
    pub fn has_met_error(&self) -> bool {
        self.0.has_met_error.load(Relaxed)
    }

    fn noting_errors<T>(&self, result: Option<T>) -> Option<T> {
        self.0.has_met_error.fetch_or(result.is_none(), Relaxed);
        result
    }

    /// A state as the reference has it.
    pub(crate) fn unpack(&self, packed: Packed<W>) -> State {
        let mut state = self.0.instance.start.clone();
        self.0
            .layout()
            .unpack(&self.0.instance, &packed, &mut state);
        state
    }
}

impl<const W: usize> EdgeRef for Transition<W> {
    type NodeId = Packed<W>;
    type EdgeId = (Packed<W>, u32);
    type Weight = Number;

    fn source(&self) -> Packed<W> {
        self.source
    }

    fn target(&self) -> Packed<W> {
        self.target
    }

    fn weight(&self) -> &Number {
        &self.cost
    }

    fn id(&self) -> Self::EdgeId {
        (self.source, self.label)
    }
}

impl<const W: usize> GraphRef for StateGraph<'_, W> {}

impl<const W: usize> GraphProp for StateGraph<'_, W> {
    type EdgeType = petgraph::Directed;
}

impl<const W: usize> Data for StateGraph<'_, W> {
    type NodeWeight = ();
    type EdgeWeight = Number;
}

impl<const W: usize> Visitable for StateGraph<'_, W> {
    type Map = HashSet<Packed<W>>;

    fn visit_map(&self) -> Self::Map {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl<const W: usize> IntoEdges for StateGraph<'_, W> {
    type Edges = std::vec::IntoIter<Transition<W>>;

    fn edges(self, source: Packed<W>) -> Self::Edges {
        let mut edges = Vec::new();
        let is_over = !self.ranks_goals() && self.is_goal(source);
        if !is_over
            && self
                .noting_errors(self.expand(source, &mut self.scratch(), &mut edges).ok())
                .is_none()
        {
            edges.clear();
        }
        let transition = |edge: crate::search::Edge<_>| Transition {
            source,
            target: edge.target,
            cost: self.0.costs.leading(edge.cost),
            label: edge.label,
        };
        edges
            .into_iter()
            .map(transition)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

impl<const W: usize> IntoNeighbors for StateGraph<'_, W> {
    type Neighbors = std::vec::IntoIter<Packed<W>>;

    fn neighbors(self, source: Packed<W>) -> Self::Neighbors {
        self.edges(source)
            .map(|edge| edge.target)
            .collect::<Vec<_>>()
            .into_iter()
    }
}

/// Listing the edges walks the whole graph.
impl<const W: usize> IntoEdgeReferences for StateGraph<'_, W> {
    type EdgeRef = Transition<W>;
    type EdgeReferences = std::vec::IntoIter<Transition<W>>;

    fn edge_references(self) -> Self::EdgeReferences {
        let mut walk = petgraph::visit::Bfs::new(self, self.start());
        std::iter::from_fn(|| walk.next(self))
            .flat_map(|state| self.edges(state))
            .collect::<Vec<_>>()
            .into_iter()
    }
}
