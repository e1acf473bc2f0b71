//! The methods that the strategy chooses among. Each is derived from a level's rules, and begins
//! with the reason why it is sound.

mod backward;
mod canonical;
mod derived_task;
mod goal_states;
mod guided;
mod independence;
mod jump_points;
mod linear;
mod orbits;
pub(crate) mod parity;
mod permutation;
pub(crate) mod permuting;
mod projection;
mod task_graph;

pub(crate) use backward::Backward;
pub(crate) use guided::{Guidance, Guided};
pub(crate) use independence::Pieces;
pub(crate) use jump_points::JumpPoints;
pub(crate) use orbits::Orbits;
pub(crate) use task_graph::Move;

use super::audit::Audit;
use crate::model::state::with_width;
use crate::search::{self, Algorithm, Ending, Inspected, Searched, Stored, Watch};
use crate::solve::heuristics::Problem;
use crate::space::{Program, StateGraph};

impl Program {
    /// Whether the task's operators and the formula are the whole of the rules: no `never` is
    /// tested apart from them, and nothing can be in error.
    pub(crate) fn is_wholly_grounded(&self) -> bool {
        !self.may_fault() && !self.defers_never()
    }
}

/// The problem that methods are derived from. There is none unless the moves are grounded, and
/// every goal is as good as another.
pub(crate) fn problem(program: &Program) -> Option<Problem<'_>> {
    let instance = &program.instance;
    if instance.rules.maximize.is_some() {
        return None;
    }
    let task = program.compiled()?.task();
    let variables = task.layout.variables.iter();
    let start = variables
        .map(|variable| variable.field.read(&program.start) as u32)
        .collect();
    Some(Problem {
        task,
        goal: &program.formula,
        start,
        costs: &program.costs,
    })
}

/// Searches a level's state graph from its start, and audits what that concludes.
pub(crate) fn search(
    program: &Program,
    guidance: &Guidance,
    algorithm: Algorithm,
    watch: &mut dyn Watch,
    audit: &mut Audit,
) -> Searched<Move> {
    with_width!(program.layout().words(), W => search_graph(StateGraph::<W>(program), guidance, algorithm, watch, audit))
}

fn search_graph<const W: usize>(
    graph: StateGraph<W>,
    guidance: &Guidance,
    algorithm: Algorithm,
    watch: &mut dyn Watch,
    audit: &mut Audit,
) -> Searched<Move> {
    let guided = Guided {
        space: graph,
        guidance,
    };
    let mut inspect =
        |stored: &Stored<_>, watch: &mut dyn Watch| audit.stored(graph, &guided, stored, watch);
    let inspected = Inspected(&mut inspect);
    let (ending, progress) = match algorithm {
        Algorithm::Bfs => inspected.breadth_first(&graph, watch),
        Algorithm::Dijkstra => inspected.dijkstra(&guided, watch),
        Algorithm::AStar => inspected.a_star(&guided, guidance.weight, watch),
        Algorithm::IdaStar => search::ida_star(&guided, watch),
    };
    if let Ending::Found(path) = &ending
        && !guidance.heuristics.is_empty()
    {
        audit.solution(&guided, path);
    }
    let moves = |path| {
        let steps = graph.steps(&guided.real_path(path));
        steps.iter().map(Move::from).collect()
    };
    (ending.map(moves), progress)
}
