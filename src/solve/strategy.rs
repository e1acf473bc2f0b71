//! Chooses how to search.

use super::{Monitor, Outcome, Session, Stats, replay};
use crate::compile::{Program, StateGraph, with_width};
use crate::diagnostic::Diagnostic;
use crate::reference::Instance;
use crate::search::{self, Algorithm, Ending, Stop};
use std::sync::Arc;

pub(super) fn solve(session: &Session, instance: &Arc<Instance>, monitor: &mut Monitor) -> Result<Outcome, Diagnostic> {
    let program = Program::interpreted(instance)?;
    let plain = if instance.rules.has_uniform_cost() { Algorithm::Bfs } else { Algorithm::Dijkstra };
    let algorithm = session.options.algorithm.unwrap_or(plain);
    with_width!(program.layout.words(), W => {
        let graph = StateGraph::<W>(&program);
        let (ending, progress) = search::run(&graph, algorithm, monitor);
        let stats = Stats { expanded: progress.expanded, stored: progress.stored, algorithm: algorithm.name(), moves: "interpreted", state_bits: program.layout.bits, ..Stats::default() };
        let follow = |path: Vec<_>, is_faulty| {
            let edges = search::edges_along(&graph, &path);
            replay(instance, edges.len(), |turn, _| Some(edges[turn].label as usize), is_faulty)
        };
        Ok(match ending {
            Ending::Found(path) => Outcome::new(Some(follow(path, false)?), None, stats),
            Ending::Faulted(path) => Outcome::new(Some(follow(path, true)?), None, stats),
            Ending::Exhausted => Outcome::new(None, None, stats),
            Ending::Stopped(Stop::Overflow, _) => return Err(instance.cost_overflow()),
            Ending::Stopped(stop, path) => Outcome { bound: Some(program.costs.leading(progress.bound)), ..Outcome::new(path.map(|path| follow(path, false)).transpose()?, Some(stop), stats) },
        })
    })
}
