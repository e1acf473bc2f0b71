//! The best solutions of a level, all at once: how many there are, and each in turn.

use super::explore::{LabelId, follow};
use super::{Count, Explored, Mechanic};
use crate::diagnostic::Diagnostic;
use crate::reference::{Machine, Replay};
use crate::search::Cost;
use petgraph::Direction::Incoming;
use petgraph::algo::{dijkstra, toposort};
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::{Bfs, EdgeFiltered, EdgeRef, Walker};
use std::collections::{BTreeMap, VecDeque};

/// The part of a complete state graph that best solutions run through.
///
/// An edge is kept if it is tight (the cheapest way to its source, plus its cost, is the cheapest
/// way to its target) and leads on by tight edges to one of the cheapest goals. So the paths here
/// from the start to a goal are exactly the best solutions, and a cycle here costs nothing.
pub(crate) struct Best<'e> {
    pub(super) explored: &'e Explored<'e>,
    /// Each node holds the fewest moves from it to a goal, and each edge its index in the whole graph.
    pub(super) graph: DiGraph<u32, Way>,
    /// Which node of the whole graph each node is.
    pub(super) states: Vec<NodeIndex>,
    pub(super) start: NodeIndex,
}

/// A sum of costs that sticks at the top, where an overflow bit is set, and does not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Total(Cost);

impl std::ops::Add for Total {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// An edge of the whole graph. Of those with one label and one result, only the first counts.
pub(super) struct Way {
    pub edge: EdgeIndex,
    is_counted: bool,
}

impl<'e> Best<'e> {
    /// Nothing if the graph is incomplete or has no goal.
    pub fn new(explored: &'e Explored<'e>) -> Result<Option<Self>, Diagnostic> {
        if explored.stop.is_some() || explored.goals.is_empty() {
            return Ok(None);
        }
        let (whole, distances) = (&explored.graph, distances(explored));
        let least = explored
            .goals
            .iter()
            .map(|goal| distances[goal.index()])
            .min()
            .unwrap_or(0);
        let is_spoilt =
            |&distance: &Cost| distance <= least && distance & explored.costs.overflow_bits != 0;
        if distances.iter().any(is_spoilt) {
            return Err(explored.instance.cost_overflow());
        }
        let (mut graph, mut kept) = (
            DiGraph::default(),
            vec![NodeIndex::end(); whole.node_count()],
        );
        let mut queue: VecDeque<NodeIndex> = explored
            .goals
            .iter()
            .copied()
            .filter(|goal| distances[goal.index()] == least)
            .collect();
        queue
            .iter()
            .for_each(|goal| kept[goal.index()] = graph.add_node(0));
        let mut states = Vec::new();
        while let Some(node) = queue.pop_front() {
            states.push(node);
            let (target, mut tight) = (kept[node.index()], Vec::new());
            for edge in whole.edges_directed(node, Incoming) {
                let through = distances[edge.source().index()]
                    .saturating_add(explored.edge_label(edge.weight()).cost);
                if through == distances[node.index()] {
                    tight.push((edge.source(), edge.id()));
                }
            }
            for parallel in tight.chunk_by(|a, b| a.0 == b.0) {
                let source = parallel[0].0;
                if kept[source.index()] == NodeIndex::end() {
                    kept[source.index()] = graph.add_node(graph[target] + 1);
                    queue.push_back(source);
                }
                let mut counted = distinct(explored, parallel).into_iter().peekable();
                for &(_, edge) in parallel {
                    graph.add_edge(
                        kept[source.index()],
                        target,
                        Way {
                            edge,
                            is_counted: counted.next_if_eq(&edge).is_some(),
                        },
                    );
                }
            }
        }
        Ok(Some(Self {
            explored,
            graph,
            states,
            start: kept[0],
        }))
    }

    /// The edges that count out of a node, each with where it leads.
    pub(super) fn onward(&self, node: NodeIndex) -> impl Iterator<Item = (EdgeIndex, NodeIndex)> {
        self.graph
            .edges(node)
            .filter(|way| way.weight().is_counted)
            .map(|way| (way.weight().edge, way.target()))
    }

    /// How many best solutions there are.
    pub fn count(&self) -> Count {
        let Ok(order) = toposort(&self.graph, None) else {
            return Count::Infinite;
        };
        let (mut ways, mut total) = (vec![Count::ZERO; order.len()], Count::ZERO);
        ways[self.start.index()] = Count::one();
        for node in order {
            // Taking each count away once it is passed on keeps few long numbers in memory.
            let here = std::mem::replace(&mut ways[node.index()], Count::ZERO);
            self.onward(node)
                .for_each(|(_, next)| ways[next.index()].add(&here));
            if self.graph[node] == 0 {
                total.add(&here);
            }
        }
        total
    }

    /// The edges of each best solution: those of fewest moves first, and those in declared order.
    pub fn paths(&self) -> impl Iterator<Item = Vec<EdgeIndex>> {
        // Beginnings of paths share a tree: the one before, the last edge, the node reached, the length.
        let mut tree = vec![(0, EdgeIndex::end(), self.start, 0)];
        // They wait by the length of their shortest completion, and the newest goes on first.
        let mut waiting = BTreeMap::from([(self.graph[self.start], vec![0])]);
        std::iter::from_fn(move || {
            loop {
                let mut shortest = waiting.first_entry()?;
                let Some(index) = shortest.get_mut().pop() else {
                    shortest.remove();
                    continue;
                };
                let (_, _, node, length) = tree[index];
                let mut onward: Vec<_> = self.onward(node).collect();
                // A node's edges were added to the whole graph last first.
                onward.sort_unstable();
                for (edge, target) in onward {
                    waiting
                        .entry(length + 1 + self.graph[target])
                        .or_default()
                        .push(tree.len());
                    tree.push((index, edge, target, length + 1));
                }
                if self.graph[node] == 0 {
                    let back = std::iter::successors(Some(index), |&index| Some(tree[index].0));
                    let mut path: Vec<_> = back
                        .take(length as usize)
                        .map(|index| tree[index].1)
                        .collect();
                    path.reverse();
                    return Some(path);
                }
            }
        })
    }

    /// The first of [`Self::paths`].
    pub fn first_path(&self) -> Vec<EdgeIndex> {
        self.paths().next().unwrap_or_default()
    }

    pub fn solutions(&self) -> impl Iterator<Item = Result<Replay, Diagnostic>> {
        self.paths().map(|path| self.explored.replay(&path))
    }

    /// Whether some best solution uses `mechanic`, and whether every one does.
    pub fn uses(&self, mechanic: Mechanic) -> (bool, bool) {
        let uses = |way: &Way| {
            self.explored.uses(
                self.explored.edge_label(&self.explored.graph[way.edge]),
                mechanic,
            )
        };
        let without = EdgeFiltered::from_fn(&self.graph, |edge| !uses(edge.weight()));
        let can_do_without = Bfs::new(&without, self.start)
            .iter(&without)
            .any(|node| self.graph[node] == 0);
        (self.graph.edge_weights().any(uses), !can_do_without)
    }
}

impl Explored<'_> {
    /// Makes the moves of a path from the start.
    pub fn replay(&self, path: &[EdgeIndex]) -> Result<Replay, Diagnostic> {
        follow(
            self.instance,
            path.iter()
                .map(|&edge| self.edge_label(&self.graph[edge]).action),
        )
    }
}

/// The cost of the cheapest way to each node.
fn distances(explored: &Explored) -> Vec<Cost> {
    let (graph, cost) = (&explored.graph, |edge_label: &LabelId| {
        explored.edge_label(edge_label).cost
    });
    let mut distances = vec![Cost::MAX; graph.node_count()];
    if explored
        .edge_labels
        .windows(2)
        .all(|pair| pair[0].cost == pair[1].cost)
    {
        // The edges are stored breadth first, so one pass over them is a breadth-first search.
        distances[0] = 0;
        for edge in graph.raw_edges() {
            let through = distances[edge.source().index()].saturating_add(cost(&edge.weight));
            distances[edge.target().index()] = through.min(distances[edge.target().index()]);
        }
    } else {
        for (node, total) in dijkstra(graph, NodeIndex::new(0), None, |edge| {
            Total(cost(edge.weight()))
        }) {
            distances[node.index()] = total.0;
        }
    }
    distances
}

/// Of edges with the same ends, one for each label: a player cannot tell the others from it.
fn distinct(explored: &Explored, parallel: &[(NodeIndex, EdgeIndex)]) -> Vec<EdgeIndex> {
    let mut edges: Vec<EdgeIndex> = parallel.iter().map(|&(_, edge)| edge).collect();
    if edges.len() > 1 {
        let (mut machine, mut labels) = (
            Machine::new(explored.instance),
            rustc_hash::FxHashSet::default(),
        );
        machine.load(&explored.state(parallel[0].0));
        let mut label =
            |edge: EdgeIndex| machine.label(explored.edge_label(&explored.graph[edge]).action);
        edges.retain(|&edge| label(edge).map_or(true, |label| labels.insert(label)));
    }
    edges
}
