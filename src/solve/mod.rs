//! From a level to a verdict: chooses how to search, keeps to the limits, and proves the answer
//! by replaying it.

mod audit;
mod cache;
mod claims;
mod finding;
mod forward;
mod guided;
mod like_levels;
mod monitor;
mod news;
mod ordered;
mod plan;
mod progress;
mod quality;
mod resource;
mod scheduler;
mod session;
mod sharing;
mod standing;
mod technique;
mod techniques;
#[cfg(test)]
pub(crate) mod tests;
mod tuning;

pub(crate) use claims::check_exactly as check_claims;
pub(crate) use monitor::Monitor;
pub(crate) use news::SoFar;
pub(crate) use ordered::in_order;
pub use progress::SearchProgress;
pub use quality::Quality;
pub(crate) use session::Session;
pub use session::{Engine, Options};
pub(crate) use sharing::Sharing;
pub(crate) use techniques::{Fact, Invariant};

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::abstraction::top_score;
use crate::model::rules::{Number, Verdict};
use crate::model::state::Layout;
use crate::reference::{self, Instance, Machine, Replay, engine::Finding};
use crate::search::{Progress, Stop, Watch};
use std::sync::Arc;
use std::time::Duration;

/// What became of one level.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub verdict: Verdict,
    /// A best solution or, if the verdict is unknown, the best one found.
    pub solution: Option<Replay>,
    /// What cut the search short.
    pub stop: Option<Stop>,
    /// If it was cut short: the first objective cannot be less than this, or under `maximize` more.
    pub bound: Option<Number>,
    /// What proved the level unsolvable, if no search did.
    pub invariant: Option<Invariant>,
    pub stats: Stats,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stats {
    /// Over every attempt.
    pub expanded: u64,
    /// In the last attempt, as are the rest.
    pub stored: u64,
    pub algorithm: &'static str,
    /// How moves were found.
    pub moves: &'static str,
    pub bounds: Vec<String>,
    /// The other ways in which it was spared work.
    pub methods: Vec<String>,
    /// Every technique that was of use, whether or not the last search rested on it.
    pub techniques: Vec<&'static str>,
    /// Whether the verdict or the bound rests on a `bound` or a `prefer` of the author's.
    pub rests_on_claims: bool,
    /// Whether errors in the rules could not be ruled out, which most techniques need.
    pub may_hold_errors: bool,
    pub state_bits: usize,
    /// The rule that kept the moves from becoming tables.
    pub no_tables: Option<Span>,
    /// The rule that kept a heuristic from being derived from them.
    pub no_bounds: Option<Span>,
    /// The rule that left some move to the reference evaluator.
    pub no_code: Option<Span>,
    /// The states that were checked against the reference evaluator.
    pub audited: u64,
    /// If a fast path was given up because the reference contradicted it: how.
    pub fallback: Option<&'static str>,
    pub time: Duration,
}

impl Outcome {
    fn new(solution: Option<Replay>, stop: Option<Stop>, stats: Stats) -> Self {
        let verdict = match (&solution, stop) {
            (_, Some(_)) => Verdict::Unknown,
            (Some(_), None) => Verdict::Solved,
            (None, None) => Verdict::Unsolvable,
        };
        Self {
            verdict,
            solution,
            stop,
            bound: None,
            invariant: None,
            stats,
        }
    }
}

impl Session {
    /// Solves one level. An error is one in the rules, met on the way.
    pub fn solve(&self, instance: &Arc<Instance>) -> Result<Outcome, Diagnostic> {
        let attempt = || {
            let mut monitor = self.monitor(&instance.level.name);
            let result = match self.options.engine {
                Engine::Compiled => scheduler::solve(self, instance, &mut monitor),
                Engine::Reference => by_reference(instance, &mut monitor),
            };
            let mut outcome = match (result, monitor.overrun()) {
                (result, None) => result?,
                (Ok(outcome), Some(stop)) => Outcome {
                    bound: outcome.bound,
                    ..Outcome::new(outcome.solution, Some(stop), outcome.stats)
                },
                (Err(_), Some(stop)) => Outcome::new(None, Some(stop), Stats::default()),
            };
            outcome.stats.time = monitor.elapsed();
            Ok((outcome, monitor.memory_was_contended()))
        };
        // A level that ran short of memory beside others may have given up, or gone another way
        // than it would alone, so it gets a second try.
        match self.beside_others(attempt)? {
            (outcome, true) if matches!(outcome.stop, None | Some(Stop::Memory)) => {
                self.alone(attempt).map(|(outcome, _)| outcome)
            }
            (outcome, _) => Ok(outcome),
        }
    }
}

fn by_reference(instance: &Arc<Instance>, monitor: &mut Monitor) -> Result<Outcome, Diagnostic> {
    // The engine would never come to the end of the states.
    if instance.rules.reward.is_some()
        && let Err(technique::Setback::Error(cycle)) = techniques::rule_out_gaining_cycles(
            &crate::space::CompiledLevel::general(instance)?,
            u64::MAX,
            monitor,
        )
    {
        return Err(cycle);
    }
    let watch = |expanded, bytes| {
        monitor.check(&Progress {
            expanded: expanded as u64,
            bytes,
            ..Progress::default()
        })
    };
    let top_score = top_score(instance, &Layout::of_slots(instance));
    let (finding, states) = reference::engine::solve(instance, top_score, watch);
    let stats = Stats {
        expanded: states as u64,
        stored: states as u64,
        algorithm: "petgraph",
        moves: "reference",
        ..Stats::default()
    };
    let follow = |actions: Vec<usize>, is_faulty| {
        replay(
            instance,
            actions.len(),
            |turn, _| Some(actions[turn]),
            is_faulty,
        )
    };
    Ok(match finding {
        Finding::Best(actions) => Outcome::new(Some(follow(actions, false)?), None, stats),
        Finding::Fault(actions) => Outcome::new(Some(follow(actions, true)?), None, stats),
        Finding::NoSolution => Outcome::new(None, None, stats),
        Finding::Stopped(stop) => Outcome::new(None, Some(stop), stats),
    })
}

/// Makes the moves of a path with the reference evaluator. `action` names each, given the state.
/// The path must win, or with `is_faulty` must lead to an error, which is then returned.
fn replay(
    instance: &Instance,
    length: usize,
    action: impl Fn(usize, &[i64]) -> Option<usize>,
    is_faulty: bool,
) -> Result<Replay, Diagnostic> {
    let (mut replay, mut machine) = (Replay::new(instance), Machine::new(instance));
    replay.reserve(length);
    let refused = || instance.internal_error("the search made a move that the rules do not allow");
    for turn in 0..length {
        let action = action(turn, &replay.end).ok_or_else(refused)?;
        replay.push(&mut machine, action)?.map_err(|_| refused())?;
    }
    if is_faulty {
        Err(replay.find_fault(&mut machine))
    } else if replay.wins(&mut machine)? {
        Ok(replay)
    } else {
        Err(instance.internal_error("the search ended on a state that is no goal"))
    }
}
