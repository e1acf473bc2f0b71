//! Heuristics that are read from tables of exact costs in projections of a task.

mod choices;
mod collection;
mod entries;
mod fill;
mod heuristic;
mod home_distances;
mod indexer;
mod matching;
mod members;
mod occupancy;
mod pattern;
mod regression;
mod unit;

pub(super) use heuristic::PatternHeuristic;
pub(super) use matching::MatchHomes;
pub(super) use occupancy::bitset_kind;

use super::one_piece_distances::AtomicDistances;
use crate::search::Watch;
use crate::solve::cache::Recipe;
use crate::solve::guided::Heuristic;

use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use crate::space::Compiled;
use crate::task::{Formula, Problem};
use heuristic::Selection;
use matching::Matching;
use std::sync::Arc;
use unit::Unit;

/// Builds databases of one of the sizes in the tuning, in place of any smaller ones.
pub(super) struct PatternDatabases {
    pub rung: usize,
}

struct DatabaseRecipe {
    compiled: Arc<Compiled>,
    goal: Formula,
    selection: Selection,
}

impl Technique for PatternDatabases {
    fn name(&self) -> &'static str {
        "pattern databases"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        let is_of_use = plan.level().layout().varying() > 1;
        is_of_use.then(|| price_of_rung(self.rung, plan, situation))
    }

    fn apply(&mut self, plan: &Plan, context: &mut Context) -> Result<Improvement, Setback> {
        let Some((problem, compiled)) = plan.problem().zip(plan.level().compiled()) else {
            return Ok(Improvement::None);
        };
        let situation = context.situation;
        let in_use = plan.guidance().heuristic::<PatternHeuristic>();
        let select = |rung: usize| {
            let selection = Selection::new(&problem, situation.tuning.database_entries[rung]);
            selection.filter(|selection| in_use.is_none_or(|in_use| in_use.selection != *selection))
        };
        // Tables that would be outgrown before they had paid for themselves are not built.
        let is_brief = self.rung == 1 && shared_cost(2, situation) < cost(1, situation);
        let Some(selection) = is_brief
            .then(|| select(2))
            .flatten()
            .or_else(|| select(self.rung))
        else {
            return Ok(Improvement::None);
        };
        let Problem {
            task, goal, costs, ..
        } = problem;
        let recipe = DatabaseRecipe {
            compiled: Arc::clone(compiled),
            goal: goal.clone(),
            selection,
        };
        let build = |recipe: &DatabaseRecipe, watch: &mut dyn Watch| {
            PatternHeuristic::new(task, goal, costs, &recipe.selection, watch).map(Arc::new)
        };
        let databases: Arc<dyn Heuristic> = match plan.is_forward() {
            true => context.shared(recipe, build)?,
            false => build(&recipe, context.monitor)?,
        };
        // Matching is kept if it only ties at the start, as it gains once pieces compete for homes.
        let start = plan.start();
        let height = databases.height(&start);
        let is_overtaken = |old: &dyn Heuristic| {
            old.is::<AtomicDistances>() && old.height(&start) <= height
                || old.is::<Matching>() && old.height(&start) < height
        };
        Ok(Improvement::Refinement(
            plan.without_heuristics(is_overtaken)
                .with_heuristic(databases),
        ))
    }
}

impl Recipe for DatabaseRecipe {
    type Table = Arc<PatternHeuristic>;

    const KEPT: usize = 4;

    fn serves(&self, wanted: &Self) -> bool {
        (&self.goal, &self.selection) == (&wanted.goal, &wanted.selection)
            && self.compiled.task().is_like(wanted.compiled.task())
    }
}

/// The work after which the databases of a rung are built.
pub(super) fn price_of_rung(rung: usize, plan: &Plan, situation: &Situation) -> Work {
    let filling = if rung == 0 {
        0
    } else {
        shared_cost(rung, situation)
    };
    situation.table_patience(plan) + filling
}

fn cost(rung: usize, situation: &Situation) -> Work {
    situation.tuning.database_entries[rung] as u64 / situation.tuning.entries_per_state
}

/// Levels share the cost, and the more there are, the surer it is that one will need the tables.
fn shared_cost(rung: usize, situation: &Situation) -> Work {
    let levels = situation.levels_sharing_tables();
    cost(rung, situation) / levels / levels.isqrt()
}

/// Whether databases of any size would be of use.
pub(super) fn would_help(problem: &Problem, situation: &Situation) -> bool {
    let sizes = situation.tuning.database_entries;
    sizes
        .into_iter()
        .any(|entries| Selection::new(problem, entries).is_some())
}
