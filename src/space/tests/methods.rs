//! Every heuristic and every other method of search, against the reference.

mod cases;
mod ungrounded;

use super::{Oracle, assert_optimal, result_of};
use crate::model::state::with_width;
use crate::search::{Algorithm, Ending, Searched, Space, Unwatched, Weight};
use crate::solve::Audit;
use crate::solve::heuristics::{
    AtomicDistances, Differential, Heuristic, HeuristicPlan, Matching, PatternHeuristic, Problem,
};
use crate::solve::methods::{
    self, Backward, Guidance, Guided, JumpPoints, Move, Orbits, Pieces, parity,
};
use crate::space::{Program, StateGraph};
use crate::task::Mode;
use std::sync::Arc;

/// Tries each method that suits one form of a level, and counts those that were of use.
pub(super) fn assert_sound(
    program: &Program,
    mode: Option<Mode>,
    oracle: &Oracle,
    count: &mut impl FnMut(&str),
) {
    if program.is_general() {
        ungrounded::assert_sound(program, oracle, count);
    }
    let Some(problem) = methods::problem(program) else {
        return;
    };
    let mut together = Guidance::default();
    for heuristic in heuristics(&problem) {
        let mut guidance = Guidance::default();
        guidance.set(heuristic.clone());
        together.set(heuristic);
        with_width!(program.layout().words(), W => {
            let graph = StateGraph::<W>(program);
            // A labelled state need not be in the evaluator's order, so only whole searches compare.
            if mode != Some(Mode::Labelled) && assert_admissible(graph, &guidance, oracle) > 0 {
                count_parts(&guidance.describe(), count);
            }
            assert_optimal(graph, &guidance, oracle);
        });
        if let Some(route) = JumpPoints::route(program, &guidance)
            && let Some(jumps) = JumpPoints::new(problem.task, &mut Unwatched).unwrap()
        {
            assert_within(1, jumps.search(route, &mut Unwatched), program, oracle);
            count("jump points");
        }
    }
    if !program.may_fault() && parity::find(&problem, &program.instance).is_some() {
        assert_eq!(oracle.optimum, Some(None), "parity refutes it");
        count("parity");
    }
    if !program.is_wholly_grounded() {
        return;
    }
    together.orbits = Orbits::new(&problem).map(Arc::new);
    if together.orbits.is_some() {
        count("symmetry");
    }
    let forward = |guidance: &Guidance| {
        let mut audit = Audit::new(true);
        let searched = methods::search(
            program,
            guidance,
            Algorithm::AStar,
            &mut Unwatched,
            &mut audit,
        );
        assert_eq!(audit.result, Ok(()));
        searched
    };
    assert_within(1, forward(&together), program, oracle);
    together.weight = Some(Weight::at_most(2.0));
    assert_within(2, forward(&together), program, oracle);
    count("weighted");
    if let Some(pieces) = Pieces::new(&problem) {
        match pieces.search(&problem, &mut Unwatched) {
            (Ending::Stopped(_, None), progress) => {
                let least = oracle.optimum.flatten().map(|(_, cost)| cost);
                assert!(least.is_none_or(|least| progress.bound <= least));
                count("pieces not solved apart");
            }
            (Ending::Stopped(_, Some(moves)), progress) => {
                assert_within(1, (Ending::Found(moves), progress), program, oracle);
                count("independent pieces");
            }
            searched => assert_within(1, searched, program, oracle),
        }
    }
    if let Some(backward) = Backward::new(&problem) {
        let reversed = backward.problem(problem.costs);
        let guidance = Guidance {
            heuristics: heuristics(&reversed),
            orbits: Orbits::new(&reversed).map(Arc::new),
            weight: None,
        };
        assert_within(
            1,
            backward.search(&guidance, &mut Unwatched),
            program,
            oracle,
        );
        count("backward");
        for states in [4, 64] {
            let Some(perimeter) = backward.perimeter(states, &mut Unwatched).unwrap() else {
                break;
            };
            together.weight = None;
            together.set(Heuristic::Perimeter(Arc::new(perimeter)));
            assert_within(1, forward(&together), program, oracle);
            if mode != Some(Mode::Labelled) {
                with_width!(program.layout().words(), W => assert_admissible(StateGraph::<W>(program), &together, oracle));
            }
            count("perimeter");
        }
    }
}

/// The search agrees with the reference on whether there is a solution. Its bound is true, and its
/// moves are legal, win, and cost at most `factor` times that bound.
fn assert_within(factor: u64, searched: Searched<Move>, program: &Program, oracle: &Oracle) {
    let (ending, progress) = searched;
    match (ending, oracle.optimum) {
        (Ending::Exhausted, Some(None)) => {}
        (Ending::Found(moves), Some(Some((_, least)))) => {
            let action =
                |turn: usize, state: &[_]| program.action(moves[turn].label, state).unwrap();
            let (_, cost) = result_of(&program.instance, moves.len(), action);
            assert_eq!(cost, moves.iter().map(|step| step.cost).sum::<u64>());
            let bound = progress.bound;
            assert!(
                bound <= least && cost <= factor * bound,
                "{cost}, {least}, {bound}"
            );
        }
        (_, optimum) => panic!("the reference finds {optimum:?}"),
    }
}

fn heuristics(problem: &Problem) -> Vec<Heuristic> {
    let &Problem {
        task, goal, costs, ..
    } = problem;
    let mut heuristics = Vec::new();
    heuristics.extend(
        AtomicDistances::new(problem)
            .map(Arc::new)
            .map(Heuristic::Atomic),
    );
    let matching = Matching::new(problem, 1 << 16, &mut Unwatched).unwrap();
    heuristics.extend(matching.map(Arc::new).map(Heuristic::Matching));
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
    let states = states.map(|state| program.layout().pack(&program.instance, state).unwrap());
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
