//! What is known of a level so far: a bound below its optimum, and a solution above.

use super::{Quality, replay};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::rules::{Number, Value};
use crate::model::state::CostScale;
use crate::reference::Replay;
use crate::search::finding::Merit;
use crate::search::{Cost, Weight};
use crate::space::{CompiledLevel, Move};
use std::cmp::Reverse;
use std::sync::Arc;

pub(super) struct Standing {
    costs: CostScale,
    maximizes: bool,
    /// No solution with the top score costs less.
    pub bound: Cost,
    /// No state that is cheaper is in error.
    pub cleared: Cost,
    /// Under `maximize`: no goal scores more, but perhaps the incumbent.
    pub promise: Value,
    top_score: Value,
    is_decimal: bool,
    /// Whether any of these rest on the author's word.
    pub rests_on_claims: bool,
    /// The best solution found.
    pub incumbent: Option<Incumbent>,
}

/// A solution that the reference evaluator has replayed.
#[derive(Clone)]
pub(crate) struct Incumbent {
    pub replay: Arc<Replay>,
    /// Its value under `maximize`, and otherwise 0.
    pub score: Value,
    pub cost: Cost,
}

impl Standing {
    pub fn new(level: &CompiledLevel) -> Self {
        Self {
            costs: level.costs.clone(),
            maximizes: level.instance.rules.maximize.is_some(),
            bound: 0,
            cleared: 0,
            promise: level.top_score(),
            top_score: level.top_score(),
            is_decimal: level.instance.rules.optimum_is_decimal(),
            rests_on_claims: false,
            incumbent: None,
        }
    }

    /// Keeps a solution if it is the best so far.
    pub fn offer(&mut self, replay: Replay) {
        let merit @ (score, Reverse(cost)) = self.merit(&replay);
        if self.best_merit() < Some(merit) {
            let replay = Arc::new(replay);
            self.incumbent = Some(Incumbent {
                replay,
                score,
                cost,
            });
        }
    }

    pub fn is_better_than(&self, solution: &Replay) -> bool {
        self.best_merit() > Some(self.merit(solution))
    }

    fn merit(&self, solution: &Replay) -> Merit {
        let score = if self.maximizes { solution.optimum } else { 0 };
        (score, Reverse(self.costs.pack(&solution.totals)))
    }

    pub fn best_merit(&self) -> Option<Merit> {
        let incumbent = self.incumbent.as_ref()?;
        Some((incumbent.score, Reverse(incumbent.cost)))
    }

    /// The bound that would show the incumbent to be of some quality.
    pub fn bound_needed(&self, quality: Quality) -> Option<Cost> {
        let incumbent = self.incumbent.as_ref()?;
        let needs_cost_bound = incumbent.score >= self.top_score || quality == Quality::Any;
        needs_cost_bound.then(|| quality.bound_needed(incumbent.cost, &self.costs))
    }

    pub fn meets(&self, quality: Quality) -> bool {
        match (&self.incumbent, quality) {
            (Some(best), Quality::Within(factor)) if self.maximizes => {
                let least = u64::try_from(self.promise)
                    .map(|promise| Weight::at_most(factor).divide_up(promise));
                best.score >= self.promise
                    || least.is_ok_and(|least| {
                        u64::try_from(best.score).is_ok_and(|score| score >= least)
                    })
            }
            _ => self
                .bound_needed(quality)
                .is_some_and(|needed| self.bound >= needed),
        }
    }

    /// The bound on the first objective, or on the value under `maximize`.
    pub fn leading_bound(&self) -> Option<Number> {
        if !self.maximizes {
            return Some(self.costs.leading(self.bound));
        }
        let most = self
            .incumbent
            .iter()
            .fold(self.promise, |most, best| most.max(best.score));
        (most != Value::MAX).then(|| Number::new(most, self.is_decimal))
    }

    pub fn take_solution(&mut self) -> Option<Replay> {
        let incumbent = self.incumbent.take()?;
        Some(Arc::unwrap_or_clone(incumbent.replay))
    }
}

/// Replays a solution with the reference evaluator, which must agree on every move and on the cost.
pub(super) fn replay_solution(level: &CompiledLevel, moves: &[Move]) -> Result<Replay, Diagnostic> {
    let instance = &level.instance;
    let action = |turn: usize, state: &[_]| {
        moves.get(turn + 2).inspect(|later| level.warm(later.label));
        level.action(moves[turn].label, state)
    };
    let solution = replay(instance, moves.len(), action, false)?;
    let costs = moves.iter().map(|step| step.cost);
    let searched = costs.fold(0, Cost::saturating_add);
    let replayed = level.costs.pack(&solution.totals);
    match replayed & level.costs.overflow_bits {
        0 if searched == replayed => Ok(solution),
        0 => Err(instance.internal_error("the search and the rules disagree on a cost")),
        _ => Err(instance.cost_overflow()),
    }
}

/// The error in the rules that some moves lead to. Nothing if the reference finds none there.
pub(super) fn replay_fault(level: &CompiledLevel, moves: &[Move]) -> Option<Diagnostic> {
    let action = |turn: usize, state: &[_]| level.action(moves[turn].label, state);
    let error = replay(&level.instance, moves.len(), action, true).err()?;
    (error.code != Code::Internal).then_some(error)
}
