//! Every heuristic and every other method of search, against the reference.

use super::{Oracle, assert_optimal};
use crate::graph::{Program, StateGraph};
use crate::ground::Mode;
use crate::heuristics::{Differential, Heuristic, HeuristicPlan, PatternHeuristic, Problem};
use crate::search::{Space, Unwatched};
use crate::solve::methods::{self, Guidance, Guided};
use crate::state::with_width;
use std::sync::Arc;

/// Tries each method that suits one form of a level, and counts those that were of use.
pub(super) fn assert_sound(
    program: &Program,
    mode: Option<Mode>,
    oracle: &Oracle,
    count: &mut impl FnMut(&str),
) {
    let Some(problem) = methods::problem(program) else {
        return;
    };
    for heuristic in heuristics(&problem) {
        let mut guidance = Guidance::default();
        guidance.set(heuristic);
        with_width!(program.layout().words(), W => {
            let graph = StateGraph::<W>(program);
            // A labelled state need not be in the evaluator's order, so only whole searches compare.
            if mode != Some(Mode::Labelled) && assert_admissible(graph, &guidance, oracle) > 0 {
                count_parts(&guidance.describe(), count);
            }
            assert_optimal(graph, &guidance, oracle);
        });
    }
}

fn heuristics(problem: &Problem) -> Vec<Heuristic> {
    let &Problem {
        task, goal, costs, ..
    } = problem;
    let mut heuristics = Vec::new();
    for entries in [1 << 5, 1 << 9, 1 << 14] {
        if let Some(plan) = HeuristicPlan::new(problem, entries) {
            let databases = PatternHeuristic::new(task, goal, costs, &plan, &mut Unwatched);
            heuristics.push(Heuristic::Databases(Arc::new(databases.unwrap())));
        }
    }
    if let Some(distances) = Differential::new(task, costs.leading_shift(), &mut Unwatched).unwrap()
        && let Some(target) = distances.target(goal)
    {
        let distances = Arc::new(distances);
        heuristics.push(Heuristic::Differential { distances, target });
    }
    heuristics
}

fn count_parts(parts: &[String], count: &mut impl FnMut(&str)) {
    for part in parts {
        count(part.split(" of").next().unwrap());
    }
    if parts
        .iter()
        .filter(|part| part.starts_with("crowd"))
        .count()
        > 1
    {
        count("several crowds");
    }
}

/// No estimate is above the true cost. Returns how many states get one above 0.
fn assert_admissible<const W: usize>(
    graph: StateGraph<W>,
    guidance: &Guidance,
    oracle: &Oracle,
) -> usize {
    let program = graph.0;
    let guided = Guided {
        space: graph,
        guidance,
    };
    let states = oracle.distances.keys();
    let states = states.map(|state| program.layout().pack(&program.instance, state));
    let mut estimates = Vec::new();
    guided.heuristic(states, &mut guided.scratch(), &mut estimates);
    for ((state, distance), estimate) in oracle.distances.iter().zip(&estimates) {
        assert!(
            estimate.is_some_and(|estimate| estimate <= *distance),
            "{state:?} is {distance} away, but {:?} gives {estimate:?}",
            guidance.describe()
        );
    }
    let is_informed = |estimate: &&Option<u64>| **estimate > Some(0);
    estimates.iter().filter(is_informed).count()
}
