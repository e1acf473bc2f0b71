//! The engine on an ordinary `petgraph` graph.

use super::{Algorithm, Cost, Edge, Ending, Fault, Progress, Space, Stop, Watch};
use petgraph::visit::{EdgeRef, IntoEdges};
use std::hash::Hash;

type Callback<'a, In, Out> = Box<dyn Fn(In) -> Out + Sync + 'a>;

/// A search for a cheapest path through any `petgraph` graph, stored or implicit.
///
/// ```
/// use daedal::{Search, Shortest};
/// use daedal::petgraph::{graph::DiGraph, visit::EdgeRef};
///
/// let roads = DiGraph::<(), u64>::from_edges([(0, 1, 4), (1, 2, 4), (0, 2, 9)]);
/// let search = Search::new(&roads, 0.into(), |town| town.index() == 2).cost(|road| *road.weight());
/// let nodes = vec![0.into(), 1.into(), 2.into()];
/// assert_eq!(search.run(), Shortest::Found { cost: 8, nodes });
/// ```
pub struct Search<'a, G: IntoEdges> {
    graph: G,
    start: G::NodeId,
    is_goal: Callback<'a, G::NodeId, bool>,
    cost: Option<Callback<'a, G::EdgeRef, u64>>,
    bound: Option<Callback<'a, G::NodeId, u64>>,
    algorithm: Option<Algorithm>,
    most_nodes: u64,
}

/// What a [`Search`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortest<N> {
    /// A path that is proved to be cheapest.
    Found {
        /// The sum of its edges' costs.
        cost: u64,
        /// Its nodes, from the start to a goal.
        nodes: Vec<N>,
    },
    /// It is proved that no goal can be reached.
    NoPath,
    /// The search reached its limit, or a cost passed 2⁶³.
    #[non_exhaustive]
    Unknown {
        /// No path costs less.
        at_least: u64,
    },
}

impl<'a, G: IntoEdges<NodeId: Eq + Hash + Send + Sync> + Sync> Search<'a, G> {
    /// A search from `start`, in which each edge costs 1.
    pub fn new(
        graph: G,
        start: G::NodeId,
        is_goal: impl Fn(G::NodeId) -> bool + Sync + 'a,
    ) -> Self {
        Self {
            graph,
            start,
            is_goal: Box::new(is_goal),
            cost: None,
            bound: None,
            algorithm: None,
            most_nodes: u64::MAX,
        }
    }

    /// Gives each edge a cost.
    pub fn cost(self, cost: impl Fn(G::EdgeRef) -> u64 + Sync + 'a) -> Self {
        Self {
            cost: Some(Box::new(cost)),
            ..self
        }
    }

    /// Guides the search. `bound` must never be more than the true cost from a node to a goal.
    pub fn bound(self, bound: impl Fn(G::NodeId) -> u64 + Sync + 'a) -> Self {
        Self {
            bound: Some(Box::new(bound)),
            ..self
        }
    }

    /// Chooses the algorithm. Where edges have costs, Dijkstra's takes the place of breadth-first search.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self {
            algorithm: Some(algorithm),
            ..self
        }
    }

    /// Gives up after expanding about this many nodes.
    pub fn node_limit(self, most_nodes: u64) -> Self {
        Self { most_nodes, ..self }
    }

    /// Runs the search.
    pub fn run(&self) -> Shortest<G::NodeId> {
        let algorithm = match self.algorithm.unwrap_or(if self.bound.is_some() {
            Algorithm::AStar
        } else {
            Algorithm::Bfs
        }) {
            Algorithm::Bfs if self.cost.is_some() => Algorithm::Dijkstra,
            algorithm => algorithm,
        };
        let space = Adapted(self);
        match super::run(&space, algorithm, &mut NodeLimit(self.most_nodes)) {
            (Ending::Found(nodes), _) => Shortest::Found {
                cost: super::edges_along(&space, &nodes)
                    .iter()
                    .map(|edge| edge.cost)
                    .sum(),
                nodes,
            },
            (Ending::Exhausted, _) => Shortest::NoPath,
            (_, progress) => Shortest::Unknown {
                at_least: progress.bound,
            },
        }
    }
}

struct NodeLimit(u64);

impl Watch for NodeLimit {
    fn check(&mut self, progress: &Progress) -> Result<(), Stop> {
        if progress.expanded >= self.0 {
            Err(Stop::Budget)
        } else {
            Ok(())
        }
    }
}

struct Adapted<'s, 'a, G: IntoEdges>(&'s Search<'a, G>);

impl<G: IntoEdges<NodeId: Eq + Hash + Send + Sync> + Sync> Space for Adapted<'_, '_, G> {
    type Node = G::NodeId;
    type Scratch<'a>
        = ()
    where
        Self: 'a;

    fn scratch(&self) {}

    fn start(&self) -> G::NodeId {
        self.0.start
    }

    fn score(&self, node: G::NodeId, (): &mut ()) -> Result<Option<i64>, Fault> {
        Ok((self.0.is_goal)(node).then_some(0))
    }

    fn expand(
        &self,
        node: G::NodeId,
        (): &mut (),
        edges: &mut Vec<Edge<G::NodeId>>,
    ) -> Result<(), Fault> {
        edges.extend(self.0.graph.edges(node).map(|edge| Edge {
            target: edge.target(),
            cost: self.0.cost.as_ref().map_or(1, |cost| cost(edge)),
            label: 0,
        }));
        Ok(())
    }

    fn heuristic(
        &self,
        nodes: impl Iterator<Item = G::NodeId>,
        (): &mut (),
        estimates: &mut Vec<Option<Cost>>,
    ) {
        let estimate = |node| self.0.bound.as_ref().map_or(0, |bound| bound(node));
        estimates.extend(nodes.map(estimate).map(Some));
    }
}
