//! Proves a level unsolvable by a count that no move changes between odd and even.
//!
//! The count is of some facts "this variable has this value", and perhaps of the exchanges that
//! would put some [permuted](exchanges) values in the goal's order. Whether to count each
//! fact is an unknown. That an operator keeps the parity is a linear equation modulo 2, and so is
//! that all goals agree on it, and that the start differs from them. Any solution is a proof.
//!
//! It finds the argument for the 15-puzzle, the quiet patterns of Lights Out and the colourings of
//! peg solitaire. It knows nothing of errors, so it is only for rules that can have none.

mod exchanges;
mod linear;

use crate::solve::plan::Plan;
use crate::solve::technique::{
    Context, Improvement, Property, Setback, Situation, Technique, Work,
};
use exchanges::{Change, Permuted};
use linear::System;

use crate::model::rules::Value;
use crate::model::state::Source;
use crate::reference::Instance;
use crate::task::Problem;
use crate::task::{Operator, Task, allow, fixed};

/// The most terms that are added up in solving one system of equations.
const MOST_WORK: usize = 1 << 22;
/// The most facts, over all variables, that are considered.
const MOST_FACTS: usize = 1 << 20;

/// The unknown that says whether exchanges are counted.
const EXCHANGES: u32 = 0;

/// A count whose parity no move changes, and which is odd at the start and 0 in every goal.
#[derive(Clone, Debug)]
pub(crate) struct Invariant {
    /// If it counts the exchanges that would put some values in the goal's order: what holds one.
    pub exchanged: Option<Source>,
    /// It counts each of these that is true.
    pub facts: Vec<Fact>,
}

/// That something has one of some values.
#[derive(Clone, Debug)]
pub(crate) struct Fact {
    /// Nothing stands for the one value that none of the exchanged things has.
    pub subject: Option<Source>,
    pub values: Vec<Value>,
}

pub(super) struct Parity;

impl Technique for Parity {
    fn name(&self) -> &'static str {
        "parity invariant"
    }

    fn requires(&self) -> &'static [Property] {
        &[
            Property::Forward,
            Property::Grounded,
            Property::ErrorFree,
            Property::MayBeGuided,
        ]
    }

    fn price(&self, plan: &Plan, situation: &Situation) -> Option<Work> {
        (plan.level().layout().varying() > 1).then(|| situation.patience(plan))
    }

    fn apply(&mut self, plan: &Plan, _: &mut Context) -> Result<Improvement, Setback> {
        let invariant = plan
            .problem()
            .and_then(|problem| find(&problem, &plan.level().instance));
        Ok(invariant.map_or(Improvement::None, |invariant| {
            Improvement::Refuted(Some(invariant))
        }))
    }
}

/// An invariant that separates the start from the goal, if one can be found.
pub(super) fn find(problem: &Problem, instance: &Instance) -> Option<Invariant> {
    let task = problem.task;
    let variables = 0..task.layout.variables.len() as u32;
    let facts = variables
        .clone()
        .map(|variable| task.size(variable) as usize);
    if facts.sum::<usize>() > MOST_FACTS {
        return None;
    }
    let solid = variables
        .clone()
        .filter(|&variable| task.exclusive[variable as usize]);
    let mut candidates = vec![solid.collect()];
    for array in &instance.arrays {
        let is_element = |&variable: &u32| {
            let source = task.layout.variables[variable as usize].source;
            matches!(source, Source::Slot(slot) if array.slots.contains(&slot))
        };
        candidates.push(variables.clone().filter(is_element).collect());
    }
    for members in candidates {
        let Some(permuted) = Permuted::new(problem, members) else {
            continue;
        };
        // A count of few facts is quicker to find, and easier to explain.
        let brief = Equations::new(problem, Some(&permuted), |variable| {
            task.pivot == Some(variable)
        });
        let full = || Equations::new(problem, Some(&permuted), |_| true).solve();
        if let Some(invariant) = brief.solve().or_else(full) {
            return Some(invariant);
        }
    }
    Equations::new(problem, None, |_| true).solve()
}

struct Equations<'a> {
    problem: &'a Problem<'a>,
    task: &'a Task,
    permuted: Option<&'a Permuted<'a>>,
    /// For each variable whose facts may be counted, the unknown of its code 0. The unknowns of
    /// the hole's places come before them all, from 1.
    firsts: Vec<Option<u32>>,
    system: System,
}

impl<'a> Equations<'a> {
    fn new(
        problem: &'a Problem,
        permuted: Option<&'a Permuted>,
        may_count: impl Fn(u32) -> bool,
    ) -> Self {
        let task = problem.task;
        let mut unknowns = 1 + permuted.map_or(0, |permuted| permuted.values.len() as u32);
        let mut firsts = Vec::new();
        for variable in 0..task.layout.variables.len() as u32 {
            // Sorting changes interchangeable pieces in ways that no operator shows.
            let is_counted = may_count(variable) && !task.is_grouped(variable);
            firsts.push(is_counted.then_some(unknowns));
            unknowns += if is_counted { task.size(variable) } else { 0 };
        }
        Self {
            problem,
            task,
            permuted,
            firsts,
            system: System::new(unknowns as usize, MOST_WORK),
        }
    }

    fn solve(mut self) -> Option<Invariant> {
        let start = &self.problem.start;
        let mut allowed = Vec::new();
        for variable in 0..start.len() as u32 {
            allowed.push(self.problem.goal_codes(variable));
        }
        let change = match self.permuted {
            Some(permuted) => Some(permuted.change_to_goal(start, &mut allowed)?),
            None => None,
        };
        let mut to_goal = change.as_ref().map_or(Vec::new(), unknowns_of);
        for (variable, codes) in allowed.iter().enumerate() {
            self.add_step(variable as u32, codes, start[variable], &mut to_goal)?;
        }
        for operator in &self.task.operators {
            self.add_operator(operator)?;
        }
        let counted = self.system.solve_odd(linear::sum(to_goal))?;
        Some(self.invariant(&counted, &allowed))
    }

    fn add_operator(&mut self, operator: &Operator) -> Option<()> {
        let mut changed = match self.permuted {
            Some(permuted) if permuted.rules_out(operator) => return Some(()),
            Some(permuted) => unknowns_of(&permuted.change_by(operator)?),
            None => Vec::with_capacity(8),
        };
        let conditions = self.task.conditions(operator);
        for effect in self.task.effects(operator) {
            let variable = effect.variable;
            if let Some(before) = fixed(conditions, variable) {
                self.add_step(variable, &[before], effect.code, &mut changed)?;
                continue;
            }
            let codes = 0..self.task.size(variable);
            let befores = Vec::from_iter(codes.filter(|&code| allow(conditions, variable, code)));
            self.add_step(variable, &befores, effect.code, &mut changed)?;
        }
        self.system.require_even(linear::sum(changed))
    }

    /// Adds to `changed` the facts that change when a variable goes between `code` and any one of
    /// `others`. Those must then all be counted alike.
    fn add_step(
        &mut self,
        variable: u32,
        others: &[u32],
        code: u32,
        changed: &mut Vec<u32>,
    ) -> Option<()> {
        let Some(first) = self.firsts[variable as usize] else {
            return Some(());
        };
        let (one, rest) = others.split_first()?;
        for other in rest {
            self.system.require_even(vec![first + one, first + other])?;
        }
        changed.extend([first + one, first + code]);
        Some(())
    }

    /// The invariant that counts the unknowns which a solution sets. Counting a variable's other
    /// values instead would do as well, so those are taken that no goal has.
    fn invariant(&self, counted: &[bool], allowed: &[Vec<u32>]) -> Invariant {
        let variables = &self.task.layout.variables;
        let mut facts = Vec::new();
        let mut add = |subject, first: usize, values: Vec<Value>, in_goal: usize| {
            let differs = |index: &usize| counted[first + index] != counted[first + in_goal];
            let indices = (0..values.len()).filter(differs);
            let values: Vec<Value> = indices.map(|index| values[index]).collect();
            facts.extend((!values.is_empty()).then_some(Fact { subject, values }));
        };
        if let Some(permuted) = self.permuted {
            let in_goal = |&member: &u32| self.task.value(member, allowed[member as usize][0]);
            let taken: Vec<Value> = permuted.members.iter().map(in_goal).collect();
            if let Some(hole) = permuted.values.iter().position(|at| !taken.contains(at)) {
                add(None, 1, permuted.values.clone(), hole);
            }
        }
        for ((variable, first), codes) in variables.iter().zip(&self.firsts).zip(allowed) {
            if let Some(first) = *first {
                let values = variable.domain.values().collect();
                add(
                    Some(variable.source),
                    first as usize,
                    values,
                    codes[0] as usize,
                );
            }
        }
        let permuted = self.permuted.filter(|_| counted[EXCHANGES as usize]);
        Invariant {
            exchanged: permuted.map(|permuted| variables[permuted.members[0] as usize].source),
            facts,
        }
    }
}

/// The unknowns that a rearrangement changes the count by.
fn unknowns_of(change: &Change) -> Vec<u32> {
    let hole = change.hole.iter().flatten().map(|&place| 1 + place as u32);
    hole.chain(change.is_odd.then_some(EXCHANGES)).collect()
}
