//! Bounds that are expressions of the state: those that the author states, and those found by
//! [counting](moves_to_go). They run as compiled code.
//!
//! Each bounds one objective. A cost with each total at its own bound is below the cost of any way.

use crate::diagnostic::Diagnostic;
use crate::ir::abstraction::moves_to_go;
use crate::model::rules::{Bounded, COST, Expr, MOVES};
use crate::search::Cost;
use crate::solve::claims::tightest;
use crate::solve::finding::{Effort, STEPS_PER_EFFORT};
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{CompiledLevel, Measure};
use std::slice::ChunksExact;

pub(super) struct StatedBounds;

pub(super) struct Counting;

struct Expressed<const IS_STATED: bool> {
    level: CompiledLevel,
    /// Each limit, with the counters that it bounds.
    limits: Vec<(Measure, Vec<usize>)>,
}

impl Technique for StatedBounds {
    fn name(&self) -> &'static str {
        "stated bound"
    }

    /// The claim is taken to cover errors too.
    fn requires(&self) -> &'static [Property] {
        &[Property::OwnStates, Property::MayBeGuided]
    }

    fn price(&self, _: &Plan, situation: &Situation) -> Option<Work> {
        let applies =
            situation.instance.rules.maximize.is_none() && !situation.advice()?.bounds.is_empty();
        let moves = if situation.forced().is_some() {
            0
        } else {
            situation.tuning.moves_before_claims
        };
        applies.then(|| situation.work_of(moves))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let rules = &context.situation.instance.rules;
        let stated =
            |&counter: &usize| Some((tightest(rules, Bounded::Remaining(counter))?, vec![counter]));
        let limits = rules.objectives.iter().filter_map(stated);
        Ok(Improvement::heuristic(Expressed::<true>::new(
            plan.level(),
            limits,
        )?))
    }
}

impl Technique for Counting {
    fn name(&self) -> &'static str {
        "counting"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::OwnStates,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        situation
            .instance
            .rules
            .maximize
            .is_none()
            .then(|| match plan.level().has_problem() {
                true => situation.patience(plan),
                false => situation.work_of(situation.tuning.moves_before_relaxing),
            })
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let (level, rules) = (plan.level(), &plan.level().instance.rules);
        // A total that no rule adds to grows by 1 with each move, or not at all.
        let counts_moves = |counter: &usize| {
            *counter == MOVES || *counter == COST && !rules.counters[*counter].is_charged
        };
        let counters: Vec<usize> = rules
            .objectives
            .iter()
            .copied()
            .filter(counts_moves)
            .collect();
        let limit = moves_to_go(&level.instance).filter(|_| !counters.is_empty());
        Ok(Improvement::heuristic(Expressed::<false>::new(
            level,
            limit.map(|limit| (limit, counters)),
        )?))
    }
}

impl<const IS_STATED: bool> Expressed<IS_STATED> {
    fn new(
        level: &CompiledLevel,
        limits: impl IntoIterator<Item = (Expr, Vec<usize>)>,
    ) -> Result<Option<Self>, Diagnostic> {
        let instance = &level.instance;
        let compile = |(limit, counters)| Ok((Measure::new(instance, limit)?, counters));
        let limits: Vec<_> = limits
            .into_iter()
            .map(compile)
            .collect::<Result<_, Diagnostic>>()?;
        Ok((!limits.is_empty()).then(|| Self {
            level: level.clone(),
            limits,
        }))
    }
}

impl<const IS_STATED: bool> Heuristic for Expressed<IS_STATED> {
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        let mut estimate = [Some(0)];
        self.raise(state.chunks_exact(state.len()), &mut estimate);
        estimate[0]
    }

    /// A limit that is in error says nothing.
    fn raise(&self, states: ChunksExact<u64>, estimates: &mut [Option<Cost>]) {
        let mut gauges: Vec<_> = self
            .limits
            .iter()
            .map(|(measure, _)| measure.gauge(&self.level))
            .collect();
        let (costs, mut tally) = (
            &self.level.costs,
            vec![0; self.level.instance.rules.counters.len()],
        );
        for (state, estimate) in states.zip(estimates) {
            let Some(estimate) = estimate else { continue };
            for (gauge, (_, counters)) in gauges.iter_mut().zip(&self.limits) {
                let limit = gauge.read(state).unwrap_or(0).max(0);
                counters.iter().for_each(|&counter| tally[counter] = limit);
            }
            *estimate = (*estimate).max(costs.pack(&tally) & !costs.overflow_bits);
        }
    }

    fn effort(&self) -> Effort {
        self.limits
            .iter()
            .map(|(measure, _)| 50 + measure.steps / STEPS_PER_EFFORT)
            .sum()
    }

    fn is_stated(&self) -> bool {
        IS_STATED
    }

    fn describe(&self) -> Vec<String> {
        vec![
            if IS_STATED {
                "stated bound"
            } else {
                "counting"
            }
            .into(),
        ]
    }

    fn bytes(&self) -> usize {
        0
    }
}
