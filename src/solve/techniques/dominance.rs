//! Drops the states that others dominate, and those that a stated bound on the value rules out.
//!
//! A state dominates another that differs only in [resources], has no more of any,
//! and cost no less to reach. Whatever follows the second, errors included, something as good follows
//! the first. A score that is only added to is such a resource, so it takes no room among the states.

use crate::ir::abstraction::resources;
use crate::model::rules::Bounded;
use crate::search::pareto::{self, Judge, Terms};
use crate::search::{Cost, Ending, Progress, Searched};
use crate::solve::claims::tightest;
use crate::solve::guided::Guidance;
use crate::solve::plan::{Description, Method, Plan, Run};
use crate::solve::resource::Resource;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{CompiledLevel, Gauge, Measure, Move, Visitor};
use crate::task::Problem;

/// With what is derived alone, or with what the author has stated too.
pub(super) struct Prune {
    pub takes_claims: bool,
}

pub(super) struct Pruned {
    resources: Vec<Resource>,
    /// The variables that they are elements of.
    names: Vec<String>,
    value_bound: Option<Measure>,
    rests_on_claims: bool,
}

impl Technique for Prune {
    fn name(&self) -> &'static str {
        if self.takes_claims {
            "stated dominance"
        } else {
            "dominance"
        }
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::OwnStates,
            Property::SingleMoves,
            Property::FreeChoice,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        if !self.takes_claims {
            let price = situation.work_of(situation.tuning.moves_before_dominance);
            let after_tables = if plan.level().has_problem() {
                situation.table_patience(plan) + 1
            } else {
                0
            };
            return (plan.is_forward() && !situation.instance.rules.variables.is_empty())
                .then_some(price.max(after_tables));
        }
        let advice = situation.advice()?;
        let bounds_value = advice
            .bounds
            .iter()
            .any(|bound| bound.subject == Bounded::Value);
        (bounds_value || !advice.preferences.is_empty())
            .then(|| situation.work_of(situation.tuning.moves_before_claims))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let (level, instance) = (plan.level(), context.situation.instance);
        let advice = context.situation.advice().filter(|_| self.takes_claims);
        let value_bound = advice.and_then(|advice| tightest(advice, Bounded::Value));
        let mut pruned = Pruned {
            resources: Vec::new(),
            names: Vec::new(),
            value_bound: value_bound
                .map(|limit| Measure::new(instance, limit))
                .transpose()?,
            rests_on_claims: self.takes_claims,
        };
        let preferences = advice.map_or(&[][..], |advice| &advice.preferences);
        let mut derived = resources(instance);
        derived
            .retain(|&(variable, _)| preferences.iter().all(|stated| stated.variable != variable));
        let stated = preferences
            .iter()
            .map(|stated| (stated.variable, stated.is_more));
        stated
            .chain(derived)
            .for_each(|(variable, is_more)| pruned.add(level, variable, is_more));
        Ok(match self.takes_claims {
            true => Improvement::Plan(plan.with_method_on_same_states(pruned)),
            false if pruned.resources.is_empty() => Improvement::None,
            false => Improvement::Rival(plan.with_method_on_same_states(pruned)),
        })
    }
}

impl Pruned {
    fn add(&mut self, level: &CompiledLevel, variable: usize, is_more: bool) {
        let (instance, elements) = (
            &level.instance,
            Resource::elements(level, variable, is_more),
        );
        if elements.is_empty() {
            return;
        }
        self.resources.extend(elements);
        let name = &instance.rules.variables[variable].name;
        self.names
            .push(format!("{} {name}", if is_more { "more" } else { "less" }));
    }
}

impl Method for Pruned {
    fn search(&self, plan: &Plan, run: &mut Run) -> Searched<Move> {
        let level = plan.level();
        let terms = Terms {
            top_score: level.top_score(),
            overflow_bits: level.costs.overflow_bits,
        };
        let mut judge = Assessor {
            resources: &self.resources,
            guidance: plan.guidance(),
            value_bound: self
                .value_bound
                .as_ref()
                .map(|measure| measure.gauge(level)),
            top_score: terms.top_score,
        };
        let mut searched = (Ending::Exhausted, Progress::default());
        level.explore(&mut |explorer, spell_out| {
            let (ending, progress) = pareto::search(explorer, &mut judge, terms, run.watch);
            searched = (ending.map(|way| spell_out(&way)), progress);
        });
        searched
    }

    fn explore(&self, level: &CompiledLevel, visit: &mut Visitor) {
        level.explore(visit);
    }

    fn problem<'a>(&'a self, level: &'a CompiledLevel) -> Option<Problem<'a>> {
        level.problem()
    }

    fn has_level_states(&self) -> bool {
        true
    }

    fn rests_on_claims(&self) -> bool {
        self.rests_on_claims
    }

    fn describe(&self, description: &mut Description) {
        description.algorithm = "best-first";
        description
            .heuristics
            .extend(self.value_bound.iter().map(|_| "stated bound".into()));
        if !self.names.is_empty() {
            description
                .methods
                .push(format!("dominance ({})", self.names.join(", ")));
        }
    }

    fn bytes(&self) -> usize {
        0
    }
}

struct Assessor<'a> {
    resources: &'a [Resource],
    guidance: &'a Guidance,
    value_bound: Option<Gauge<'a>>,
    top_score: i64,
}

impl Judge for Assessor<'_> {
    fn split(&self, state: &[u64], key: &mut Vec<u64>, amounts: &mut Vec<i64>) {
        key.clear();
        key.extend(state);
        amounts.clear();
        for resource in self.resources {
            amounts.push(resource.amount(state));
            resource.field.write(key, 0);
        }
    }

    /// A bound that is in error says nothing.
    fn outlook(&mut self, state: &[u64]) -> Option<(i64, Cost)> {
        let stated = self
            .value_bound
            .as_mut()
            .and_then(|gauge| gauge.read(state).ok());
        let promise = stated.map_or(self.top_score, |stated| stated.min(self.top_score));
        Some((promise, self.guidance.estimate_one(state)?))
    }
}
