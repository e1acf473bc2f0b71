//! The reference engine: the whole state graph from the evaluator, solved by petgraph.

use super::{Instance, Machine, State};
use crate::diagnostic::Diagnostic;
use crate::limits::OBJECTIVES;
use crate::model::rules::Value;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

/// The totals of the ranked objectives. They compare in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Totals([Value; OBJECTIVES]);

impl std::ops::Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|rank| {
            self.0[rank].saturating_add(other.0[rank])
        }))
    }
}

pub(crate) enum Finding<Stop> {
    /// The actions of a best solution.
    Best(Vec<usize>),
    NoSolution,
    /// These actions lead to a state in which the rules are in error, and which is cheaper than
    /// every goal of the top score.
    Fault(Vec<usize>),
    Stopped(Stop),
}

/// Solves a level. `watch` is told the states and the bytes so far, and may stop the work.
/// `top_score` is a score that no goal is above. Also returns the number of states.
pub(crate) fn solve<Stop>(
    instance: &Instance,
    top_score: Value,
    mut watch: impl FnMut(usize, usize) -> Result<(), Stop>,
) -> (Finding<Stop>, usize) {
    let rules = &instance.rules;
    let mut machine = Machine::new(instance);
    let mut graph: DiGraph<(State, Option<Value>), (usize, Totals)> = DiGraph::new();
    let start = graph.add_node((instance.start.clone(), None));
    let mut nodes = FxHashMap::from_iter([(instance.start.clone(), start)]);
    let mut faulty = FxHashSet::default();
    let mut next = 0;
    while next < graph.node_count() {
        let node = NodeIndex::new(next);
        next += 1;
        if let Err(stop) = watch(
            next,
            graph.node_count() * (16 * instance.start.len() + 200) + graph.edge_count() * 100,
        ) {
            return (Finding::Stopped(stop), graph.node_count());
        }
        let state = graph[node].0.clone();
        machine.load(&state);
        let Ok(score) = machine.score() else {
            faulty.insert(node);
            continue;
        };
        graph[node].1 = score;
        if score.is_some() && rules.maximize.is_none() {
            continue;
        }
        let mut play = |action| {
            let after = machine.play(&state, action)?.ok();
            let total = |rank| {
                rules
                    .objectives
                    .get(rank)
                    .map_or(0, |&id| machine.tally[id])
            };
            Ok(after.map(|after| (after, (action, Totals(std::array::from_fn(total))))))
        };
        let moves: Result<Vec<_>, Diagnostic> =
            (0..instance.actions.len()).map(&mut play).collect();
        let Ok(moves) = moves else {
            faulty.insert(node);
            continue;
        };
        for (after, weight) in moves.into_iter().flatten() {
            let target = *nodes
                .entry(after)
                .or_insert_with_key(|after| graph.add_node((after.clone(), None)));
            graph.add_edge(node, target, weight);
        }
    }
    let best = graph.node_weights().filter_map(|(_, score)| *score).max();
    let cheapest_way = |is_wanted: &dyn Fn(NodeIndex) -> bool| {
        astar(
            &graph,
            start,
            is_wanted,
            |edge| edge.weight().1,
            |_| Totals::default(),
        )
    };
    let solution = cheapest_way(&|node| best.is_some() && graph[node].1 == best);
    let optimum = solution.as_ref().map(|(totals, _)| *totals);
    let fault = cheapest_way(&|node| faulty.contains(&node)).filter(|(totals, _)| {
        best < Some(top_score) || optimum.is_none_or(|optimum| *totals < optimum)
    });
    let is_faulty = fault.is_some();
    let path = fault.or(solution);
    let actions: Option<Vec<usize>> = path.map(|(_, nodes)| {
        let cheapest = |pair: &[NodeIndex]| {
            let edges = graph
                .edges_connecting(pair[0], pair[1])
                .map(|edge| *edge.weight());
            edges
                .min_by_key(|(action, totals)| (totals.0, *action))
                .map(|(action, _)| action)
        };
        nodes.windows(2).filter_map(cheapest).collect()
    });
    let finding = match actions {
        Some(actions) if is_faulty => Finding::Fault(actions),
        Some(actions) => Finding::Best(actions),
        None => Finding::NoSolution,
    };
    (finding, graph.node_count())
}
