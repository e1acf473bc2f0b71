//! Runs one search at a time for the strategy, and keeps what the attempts have learned.

use super::strategy::{End, Step};
use super::{Monitor, Outcome, Stats, replay};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::{Program, StateGraph};
use crate::reference::Replay;
use crate::rules::Number;
use crate::search::{self, Algorithm, Ending, Stop, Watch};
use crate::state::{Packed, with_width};

pub(super) struct Attempts<'a, 'm> {
    monitor: &'a mut Monitor<'m>,
    stats: Stats,
    /// The highest bound proved, and the best solution seen, by attempts that were cut short.
    bound: Option<Number>,
    best: Option<Replay>,
}

impl<'a, 'm> Attempts<'a, 'm> {
    pub fn new(monitor: &'a mut Monitor<'m>) -> Self {
        Self {
            monitor,
            stats: Stats::default(),
            bound: None,
            best: None,
        }
    }

    /// The limits, for work between searches.
    pub fn watch(&mut self) -> &mut dyn Watch {
        self.monitor
    }

    /// Whether `stop` is a want of memory that the level would have met alone too.
    pub fn is_own_shortage(&self, stop: Stop) -> bool {
        stop == Stop::Memory && !self.monitor.was_crowded()
    }

    pub fn stored(&self) -> u64 {
        self.stats.stored
    }

    /// Searches, and returns only if that would expand more than `budget` states.
    pub fn search(&mut self, program: &mut Program, algorithm: Algorithm, budget: u64) -> Step {
        if budget == 0 {
            return Ok(());
        }
        // Clearing a flat table must not take long beside the search. Breadth-first search needs
        // only a bit for each state.
        let expects_many = self.stats.expanded > 0 || program.is_mostly_place();
        program.dense_bits = match (algorithm == Algorithm::Bfs, expects_many) {
            (true, false) => 21,
            (false, false) => 16,
            (_, true) if program.is_mostly_place() => 32,
            (true, true) => 26,
            (false, true) => 20,
        };
        // It may take a quarter of the memory: a bit or four bytes for each state.
        let room = (self.monitor.memory_limit() / 4).max(1).ilog2() as usize;
        program.dense_bits = program.dense_bits.min(if algorithm == Algorithm::Bfs {
            room + 3
        } else {
            room.saturating_sub(2).min(26)
        });
        let is_ranked = program.instance.rules.maximize.is_some();
        (self.monitor.tables, self.monitor.budget, self.monitor.costs) = (
            program.bytes(),
            budget,
            (!is_ranked).then(|| program.costs.clone()),
        );
        let result = with_width!(program.layout().words(), W => self.search_graph(StateGraph::<W>(program), algorithm));
        (self.monitor.budget, self.monitor.costs) = (u64::MAX, None);
        result
    }

    fn search_graph<const W: usize>(&mut self, graph: StateGraph<W>, algorithm: Algorithm) -> Step {
        let program = graph.0;
        let (ending, progress) = search::run(&graph, algorithm, self.monitor);
        let is_guided = matches!(algorithm, Algorithm::AStar | Algorithm::IdaStar);
        self.stats = Stats {
            expanded: self.stats.expanded + progress.expanded,
            stored: progress.stored,
            algorithm: algorithm.name(),
            moves: program.describe_moves(),
            bounds: if is_guided {
                program.describe_bounds()
            } else {
                Vec::new()
            },
            state_bits: program.layout().bits,
            ..Stats::default()
        };
        let solution = match ending {
            Ending::Exhausted => None,
            Ending::Found(path) => Some(prove(graph, &path, false).map_err(End::Error)?),
            Ending::Faulted(path) => {
                let end = |error: Diagnostic| {
                    if error.code == Code::Internal {
                        End::FalseAlarm
                    } else {
                        End::Error(error)
                    }
                };
                Some(prove(graph, &path, true).map_err(end)?)
            }
            Ending::Stopped(Stop::Overflow, _) => {
                return Err(End::Error(program.instance.cost_overflow()));
            }
            Ending::Stopped(stop, path) => {
                self.bound = self
                    .bound
                    .max(Some(program.costs.leading(progress.bound)))
                    .filter(|_| program.instance.rules.maximize.is_none());
                let found = path
                    .map(|path| prove(graph, &path, false))
                    .transpose()
                    .map_err(End::Error)?;
                self.best = self
                    .best
                    .take()
                    .into_iter()
                    .chain(found)
                    .max_by_key(|solution| solution.optimum);
                return if stop == Stop::Budget {
                    Ok(())
                } else {
                    Err(End::Stopped(stop))
                };
            }
        };
        Err(End::Decided(Box::new(Outcome::new(
            solution,
            None,
            std::mem::take(&mut self.stats),
        ))))
    }

    pub fn unknown(self, stop: Stop) -> Outcome {
        Outcome {
            bound: self.bound,
            ..Outcome::new(self.best, Some(stop), self.stats)
        }
    }
}

/// Replays a path with the reference evaluator, which must agree on every move and on the cost.
fn prove<const W: usize>(
    graph: StateGraph<W>,
    path: &[Packed<W>],
    is_faulty: bool,
) -> Result<Replay, Diagnostic> {
    let (program, steps) = (graph.0, graph.steps(path));
    let solution = replay(
        &program.instance,
        steps.len(),
        |turn, state| program.action(steps[turn].label, state),
        is_faulty,
    )?;
    let (searched, replayed) = (
        steps
            .iter()
            .fold(0_u64, |sum, step| sum.saturating_add(step.cost)),
        program.costs.pack(&solution.totals),
    );
    match replayed & program.costs.overflow_bits {
        0 if searched == replayed => Ok(solution),
        0 => Err(program
            .instance
            .internal_error("the search and the rules disagree on a cost")),
        _ => Err(program.instance.cost_overflow()),
    }
}
