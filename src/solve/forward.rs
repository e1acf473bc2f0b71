//! The plainest method: a search of the level's own graph, from its start.

use super::guided::Guided;
use super::plan::{Description, Method, Plan, Run};
use crate::model::state::with_width;
use crate::search::{Algorithm, Ending, Inspected, Searched, Stored, Watch};
use crate::space::{CompiledLevel, Move, StateGraph, Visitor};
use crate::task::Problem;

pub(super) struct Forward;

impl Method for Forward {
    fn search(&self, plan: &Plan, run: &mut Run) -> Searched<Move> {
        let mut level = plan.level().clone();
        level.dense_bits = dense_bits(&level, plan.algorithm(), run);
        with_width!(level.layout().words(), W => search_graph(StateGraph::<W>(&level), plan, run))
    }

    fn problem<'a>(&'a self, level: &'a CompiledLevel) -> Option<Problem<'a>> {
        level.problem()
    }

    fn explore(&self, level: &CompiledLevel, visit: &mut Visitor) {
        level.explore(visit);
    }

    fn has_level_states(&self) -> bool {
        true
    }

    fn is_general_search(&self) -> bool {
        true
    }

    fn describe(&self, _: &mut Description) {}

    fn bytes(&self) -> usize {
        0
    }
}

fn search_graph<const W: usize>(
    graph: StateGraph<W>,
    plan: &Plan,
    run: &mut Run,
) -> Searched<Move> {
    let Run { watch, audit, .. } = run;
    let guidance = plan.guidance();
    let guided = Guided::new(graph, guidance);
    let mut inspect =
        |stored: &Stored<_>, watch: &mut dyn Watch| audit.stored(graph, &guided, stored, watch);
    let inspected = Inspected(&mut inspect);
    let (ending, progress) = match plan.algorithm() {
        Algorithm::Bfs => inspected.breadth_first(&graph, *watch),
        // With no heuristic, A* is Dijkstra's algorithm.
        Algorithm::Dijkstra | Algorithm::AStar if !plan.is_informed() => {
            inspected.dijkstra(&guided, *watch)
        }
        Algorithm::Dijkstra | Algorithm::AStar => {
            inspected.a_star(&guided, guidance.weight, *watch)
        }
        Algorithm::IdaStar => inspected.ida_star(&guided, *watch),
    };
    if let Ending::Found(path) = &ending
        && plan.is_informed()
    {
        audit.solution(&guided, path);
    }
    (
        ending.map(|path| graph.moves(&guided.real_path(path))),
        progress,
    )
}

/// The widest states, in bits, that are worth a flat table.
fn dense_bits(level: &CompiledLevel, algorithm: Algorithm, run: &Run) -> usize {
    // Clearing the table must not take long beside the search, and it may take a quarter of
    // the memory. Breadth-first search needs a bit for each state, and the others four bytes.
    let room = (run.memory_limit / 4).max(1).ilog2() as usize;
    let (if_few, if_many, most) = match algorithm {
        Algorithm::Bfs => (21, 26, (room + 3).min(32)),
        _ => (16, 20, room.saturating_sub(2).min(26)),
    };
    if level.is_mostly_place() {
        most
    } else if run.work > 0 {
        most.min(if_many)
    } else if level.is_general() {
        // The VM is left with the levels that were too large to ground.
        most.min(if_many - 2)
    } else {
        most.min(if_few)
    }
}
