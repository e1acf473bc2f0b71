//! Output over many states, against plain sums of costs on the oracle's graph.

use super::{Blame, Oracle, Tally, freeform, instance, seeds};
use crate::model::rules::{NONE, Value, coordinates};
use crate::model::state::CostScale;
use crate::present::report;
use crate::reference::{Instance, State};
use crate::search::Cost;
use crate::solve::{Options, Session};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The cost that `states within` is given.
const WITHIN: Cost = 3;

/// A move as where it starts, where it ends and what it costs.
type Edge<'a> = (&'a State, &'a State, Cost);
/// States, each with the least cost of reaching it.
type Costs<'a> = FxHashMap<&'a State, Cost>;

fn edges(oracle: &Oracle) -> Vec<Edge<'_>> {
    let mut edges = Vec::new();
    for (from, truth) in &oracle.states {
        let moves = truth.moves.iter().flatten();
        edges.extend(moves.map(|(_, to, cost)| (from, to, *cost)));
    }
    edges
}

/// Bellman and Ford's method.
fn least_costs<'a>(sources: Vec<&'a State>, edges: &[Edge<'a>]) -> Costs<'a> {
    let mut costs: Costs = sources.into_iter().map(|state| (state, 0)).collect();
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) {
        for &(from, to, cost) in edges {
            if let Some(total) = costs.get(from).map(|before| before + cost)
                && costs.get(to).is_none_or(|&known| total < known)
            {
                costs.insert(to, total);
                has_improved = true;
            }
        }
    }
    costs
}

fn states_within<'a>(instance: &'a Instance, oracle: &'a Oracle) -> Costs<'a> {
    let shift = CostScale::new(instance).leading_shift();
    let mut costs = least_costs(vec![&instance.start], &edges(oracle));
    costs.retain(|_, cost| *cost >> shift <= WITHIN);
    costs
}

/// The states whose cost from the start and cost to a best goal add up to the optimum.
fn best_states<'a>(
    instance: &'a Instance,
    oracle: &'a Oracle,
    (value, optimum): (Value, Cost),
) -> Costs<'a> {
    let score = |state: &State| oracle.states[state].score.flatten();
    let maximizes = instance.rules.maximize.is_some();
    let mut forward = edges(oracle);
    forward.retain(|&(from, ..)| maximizes || score(from).is_none());
    let backward: Vec<Edge> = forward
        .iter()
        .map(|&(from, to, cost)| (to, from, cost))
        .collect();
    let is_best = |state: &&State| score(state).is_some_and(|score| !maximizes || score == value);
    let remaining = least_costs(oracle.states.keys().filter(is_best).collect(), &backward);
    let mut costs = least_costs(vec![&instance.start], &forward);
    costs.retain(|state, cost| {
        remaining
            .get(state)
            .is_some_and(|rest| *cost + rest == optimum)
    });
    costs
}

/// `line` has the number of the states, and then each of the hero's cells once, cheapest first.
fn assert_lists(line: &str, states: &Costs) {
    let mut cells: FxHashMap<String, Cost> = FxHashMap::default();
    // The hero is the first piece.
    for (state, &cost) in states.iter().filter(|(state, _)| state[0] != NONE) {
        let [x, y, _] = coordinates(state[0]);
        let least = cells.entry(format!("({x},{y})")).or_insert(cost);
        *least = cost.min(*least);
    }
    let mut words = line.split_whitespace();
    assert_eq!(words.next(), Some(&*states.len().to_string()), "{line}");
    let costs: Option<Vec<Cost>> = words.map(|word| cells.remove(word)).collect();
    assert!(costs.is_some_and(|costs| costs.is_sorted()), "{line}");
    assert!(cells.is_empty(), "{line} lacks {cells:?}");
}

/// Compares what a level prints, and gives its verdict. One with an error anywhere is passed over.
fn assert_output(instance: &Arc<Instance>) -> Option<&'static str> {
    let oracle = Oracle::new(instance)?;
    let mut truths = oracle.states.values();
    if truths.any(|truth| truth.moves.is_none() || truth.score.is_none()) {
        return None;
    }
    let session = Session::new(Options::default(), &instance.rules, []);
    let text = report::text(instance, &session.solve(instance).unwrap()).unwrap();
    let mut lines = text.lines();
    assert_lists(lines.next().unwrap(), &states_within(instance, &oracle));
    let Some(optimum) = oracle.optimum.unwrap() else {
        return Some("unsolvable");
    };
    let best = best_states(instance, &oracle, optimum);
    assert_lists(lines.next().unwrap(), &best);
    Some("solved")
}

#[test]
fn output_over_states_agrees_with_the_whole_graph_on_freeform_rules() {
    let print =
        |states: &str| format!("print \"{{count {states}: true}} {{[hero.cell for {states}]}}\"");
    let within = print(&format!("states within {WITHIN}"));
    let best = print("best states");
    let mut tally = Tally::new();
    for seed in seeds(500).step_by(5) {
        let text = format!(
            "{}when solved {{ {within}; {best} }}\nwhen unsolvable {within}\n",
            freeform::puzzle(seed)
        );
        let _blame = Blame(&text);
        if let Some(verdict) = instance(&text).and_then(|level| assert_output(&level)) {
            *tally.entry(verdict.into()).or_default() += 1;
        }
    }
    println!("{tally:?}");
    for what in ["solved", "unsolvable"] {
        assert!(tally.contains_key(what), "no case of {what}: {tally:?}");
    }
}
