//! Runs one search at a time for the strategy, and keeps what the attempts have learned.

use super::strategy::{End, Step};
use super::{Monitor, Outcome, Stats, replay};
use crate::diagnostic::{Code, Diagnostic};
use crate::graph::Program;
use crate::reference::Replay;
use crate::rules::Number;
use crate::search::{Cost, Edge, Ending, Progress, Stop, Watch};

pub(super) struct Attempts<'a, 'm> {
    monitor: &'a mut Monitor<'m>,
    stats: Stats,
    /// The highest bound proved, and the best solution seen, by attempts that were cut short.
    bound: Option<Number>,
    best: Option<Replay>,
}

/// How an attempt searches, in the words of `--stats`.
pub(super) struct Method {
    pub algorithm: &'static str,
    pub moves: &'static str,
    pub heuristics: Vec<String>,
    /// The memory that its tables take, besides the program's.
    pub bytes: usize,
}

/// A single move, by the label that the program gives it.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub label: u32,
    pub cost: Cost,
}

impl<N> From<&Edge<N>> for Move {
    fn from(edge: &Edge<N>) -> Self {
        Self {
            label: edge.label,
            cost: edge.cost,
        }
    }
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

    pub fn memory_limit(&self) -> usize {
        self.monitor.memory_limit()
    }

    /// Whether `stop` is a want of memory that the level would have met alone too.
    pub fn is_own_shortage(&self, stop: Stop) -> bool {
        stop == Stop::Memory && !self.monitor.was_crowded()
    }

    /// The states that all attempts have expanded.
    pub fn expanded(&self) -> u64 {
        self.stats.expanded
    }

    /// The states that the last attempt stored.
    pub fn stored(&self) -> u64 {
        self.stats.stored
    }

    /// Runs any search that ends in moves of `program`, within the limits, and replays what it
    /// finds. It returns only if the search stops at its budget of states.
    pub fn attempt(
        &mut self,
        program: &Program,
        method: Method,
        budget: u64,
        search: impl FnOnce(&mut dyn Watch) -> (Ending<Move>, Progress),
    ) -> Step {
        let has_bound = program.instance.rules.maximize.is_none();
        self.monitor.tables = program.bytes() + method.bytes;
        self.monitor.budget = budget;
        self.monitor.costs = has_bound.then(|| program.costs.clone());
        let (ending, progress) = search(self.monitor);
        self.monitor.budget = u64::MAX;
        self.monitor.costs = None;
        self.stats = Stats {
            expanded: self.stats.expanded + progress.expanded,
            stored: progress.stored,
            algorithm: method.algorithm,
            moves: method.moves,
            bounds: method.heuristics,
            state_bits: program.layout().bits,
            ..Stats::default()
        };
        if has_bound {
            self.bound = self.bound.max(Some(program.costs.leading(progress.bound)));
        }
        self.conclude(program, ending)
    }

    fn conclude(&mut self, program: &Program, ending: Ending<Move>) -> Step {
        let solution = match ending {
            Ending::Exhausted => None,
            Ending::Found(moves) => Some(prove(program, &moves, false).map_err(End::Error)?),
            Ending::Faulted(moves) => {
                let end = |error: Diagnostic| match error.code {
                    Code::Internal => End::FalseAlarm,
                    _ => End::Error(error),
                };
                Some(prove(program, &moves, true).map_err(end)?)
            }
            Ending::Stopped(Stop::Overflow, _) => {
                return Err(End::Error(program.instance.cost_overflow()));
            }
            Ending::Stopped(stop, moves) => {
                if let Some(moves) = moves {
                    self.keep_if_best(prove(program, &moves, false).map_err(End::Error)?);
                }
                return match stop {
                    Stop::Budget => Ok(()),
                    _ => Err(End::Stopped(stop)),
                };
            }
        };
        let stats = std::mem::take(&mut self.stats);
        Err(End::Decided(Box::new(Outcome::new(solution, None, stats))))
    }

    fn keep_if_best(&mut self, found: Replay) {
        let best = self.best.as_ref();
        if best.is_none_or(|best| found.optimum >= best.optimum) {
            self.best = Some(found);
        }
    }

    pub fn unknown(self, stop: Stop) -> Outcome {
        Outcome {
            bound: self.bound,
            ..Outcome::new(self.best, Some(stop), self.stats)
        }
    }
}

/// Replays moves with the reference evaluator, which must agree on every one and on the cost.
fn prove(program: &Program, moves: &[Move], is_faulty: bool) -> Result<Replay, Diagnostic> {
    let instance = &program.instance;
    let action = |turn: usize, state: &[_]| program.action(moves[turn].label, state);
    let solution = replay(instance, moves.len(), action, is_faulty)?;
    let costs = moves.iter().map(|step| step.cost);
    let searched = costs.fold(0, Cost::saturating_add);
    let replayed = program.costs.pack(&solution.totals);
    match replayed & program.costs.overflow_bits {
        0 if searched == replayed => Ok(solution),
        0 => Err(instance.internal_error("the search and the rules disagree on a cost")),
        _ => Err(instance.cost_overflow()),
    }
}
