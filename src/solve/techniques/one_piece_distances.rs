//! One-piece distances: for each variable that the goal restricts, the cost to go if it were alone.
//!
//! These are pattern databases of one variable each. An operator's cost goes to just one of them,
//! so they add up. For sliding tiles the sum is the Manhattan distance. They are built in one pass
//! over the operators, however many variables there are.

use super::databases::bitset_kind;
use crate::model::state::Field;
use crate::solve::guided::Heuristic;
use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};

use crate::search::{Cost, Distances, UNREACHED};
use crate::task::{Problem, fixed};

pub(super) struct OnePieceDistances;

pub(super) struct AtomicDistances {
    /// Each variable, and the cost from each of its codes.
    tables: Vec<(Field, Vec<Cost>)>,
}

/// An operator as one variable sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arc {
    to: u32,
    /// Nothing if the operator does not read the variable.
    from: Option<u32>,
    cost: Cost,
}

impl Technique for OnePieceDistances {
    fn name(&self) -> &'static str {
        "one-piece distances"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1).then(|| situation.patience(plan))
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        Ok(Improvement::heuristic(
            plan.problem()
                .and_then(|problem| AtomicDistances::new(&problem)),
        ))
    }
}

impl AtomicDistances {
    /// Nothing unless the goal restricts several variables that can be followed.
    pub fn new(problem: &Problem) -> Option<Self> {
        let task = problem.task;
        let variables = &task.layout.variables;
        let homes = |variable: u32| {
            let can_follow =
                task.can_follow(variable) && bitset_kind(&variables[variable as usize]).is_none();
            let codes = can_follow.then(|| problem.goal_codes(variable))?;
            (codes.len() < task.size(variable) as usize).then_some(codes)
        };
        let homes: Vec<_> = (0..variables.len() as u32).map(homes).collect();
        if homes.iter().flatten().count() < 2 {
            return None;
        }
        let shift = problem.costs.leading_shift();
        let mut arcs = vec![Vec::new(); variables.len()];
        for operator in task.operators.iter().filter(|operator| !operator.is_faulty) {
            let effects = task.effects(operator).iter();
            let wanted = effects.filter(|effect| homes[effect.variable as usize].is_some());
            // The pivot changes with nearly every move, so it pays only for those that are its own.
            let changed = wanted.clone().map(|effect| effect.variable);
            let payer = changed.min_by_key(|&variable| task.pivot == Some(variable));
            for effect in wanted {
                let pays = payer == Some(effect.variable);
                arcs[effect.variable as usize].push(Arc {
                    to: effect.code,
                    from: fixed(task.conditions(operator), effect.variable),
                    cost: if pays {
                        operator.cost >> shift << shift
                    } else {
                        0
                    },
                });
            }
        }
        let mut tables = Vec::new();
        for ((variable, homes), arcs) in variables.iter().zip(homes).zip(arcs) {
            let size = variable.domain.size() as u32;
            tables.extend(homes.map(|homes| (variable.field, costs_to(&homes, size, arcs))));
        }
        Some(Self { tables })
    }
}

impl Heuristic for AtomicDistances {
    #[inline]
    fn estimate(&self, state: &[u64]) -> Option<Cost> {
        self.tables.iter().try_fold(0, |sum: Cost, (field, costs)| {
            let cost = costs[field.read(state) as usize];
            (cost != UNREACHED).then(|| sum.saturating_add(cost))
        })
    }

    fn describe(&self) -> Vec<String> {
        vec!["one-piece distances".into()]
    }

    fn bytes(&self) -> usize {
        let tables = self.tables.iter();
        tables.map(|(_, costs)| size_of_val(&costs[..])).sum()
    }
}

/// Dijkstra's algorithm, backwards from the homes.
fn costs_to(homes: &[u32], size: u32, mut arcs: Vec<Arc>) -> Vec<Cost> {
    arcs.sort_unstable();
    let anywhere = size;
    let mut distances = Distances::default();
    distances.begin_from(size as usize + 1, homes);
    while let Some((code, so_far)) = distances.settle() {
        if code == anywhere {
            (0..size).for_each(|code| distances.offer(code, so_far));
        }
        let first = arcs.partition_point(|arc| arc.to < code);
        for arc in arcs[first..].iter().take_while(|arc| arc.to == code) {
            let cost = so_far.saturating_add(arc.cost).min(UNREACHED - 1);
            distances.offer(arc.from.unwrap_or(anywhere), cost);
        }
    }
    distances.costs
}
