//! Drops the states that others dominate, and those that a stated bound on the value rules out.
//!
//! A state dominates another that differs only in [resources], has no more of any,
//! and cost no less to reach. Whatever follows the second, errors included, something as good follows
//! the first. A score that is only added to is such a resource, so it takes no room among the states.

use crate::ir::abstraction::resources;
use crate::model::rules::Bounded;
use crate::search::pareto::{self, Judge, Terms};
use crate::search::{Algorithm, Cost, Ending, Progress, Searched};
use crate::solve::audit::{Audit, Failure};
use crate::solve::claims::{Drops, tightest};
use crate::solve::guided::Guidance;
use crate::solve::plan::{Description, Method, Plan, Run};
use crate::solve::resource::Resource;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::{CompiledLevel, Gauge, Measure, Move, Visitor};
use crate::task::Problem;

/// The comparisons that test the dropped states: where resources are derived, and where some are stated.
const TESTED_IF_DERIVED: usize = 1 << 11;
const TESTED_IF_STATED: usize = 1 << 20;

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
            // Breadth-first search is quicker than this one for each state, and Dijkstra's algorithm is not.
            let is_breadth_first = plan.algorithm() == Algorithm::Bfs;
            let price = situation
                .work_of(situation.tuning.moves_before_dominance[usize::from(is_breadth_first)]);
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
        let value_bound = advice.and_then(|_| tightest(&instance.rules, Bounded::Value));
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

    /// Tells the audit if a state was dropped for one that cannot keep up with it.
    fn test(&self, drops: Drops, level: &CompiledLevel, audit: &mut Audit) {
        let comparisons = match self.rests_on_claims {
            true => TESTED_IF_STATED,
            false => TESTED_IF_DERIVED,
        };
        if let Some(lag) = drops.find_lag(level, &self.resources, comparisons) {
            audit.breach = lag.report(level).filter(|_| self.rests_on_claims);
            audit.result = Err(Failure::Disagreement(
                "a state was dropped for one that cannot keep up with it",
            ));
        }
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
            drops: Drops::default(),
        };
        let mut searched = (Ending::Exhausted, Progress::default());
        level.explore(&mut |explorer, spell_out| {
            let (ending, progress) = pareto::search(explorer, &mut judge, terms, run.watch);
            searched = (ending.map(|way| spell_out(&way)), progress);
        });
        self.test(judge.drops, level, run.audit);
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
    drops: Drops,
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

    fn note_drop(&mut self, kept: &[u64], dropped: &[u64]) {
        self.drops.note(kept, dropped);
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
