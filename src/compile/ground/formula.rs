//! Conditions on one state, such as the goal, in a task's terms.

use super::assemble::Assembler;
use super::inquiry::Inquiry;
use super::{Explorer, Failure, Grounded, Mode};
use crate::compile::task::Formula;
use crate::compile::{Source, ignorance};
use crate::reference::{Halt, Instance};
use crate::rules::{Expr, Fold, Op, Value};
use crate::search::Watch;
use std::sync::Arc;

/// The most cases that one condition is split into.
const MOST_CASES: usize = 4096;

/// A condition that must have a certain truth value, for certain values of some locals, unless a
/// filter rules those out.
struct Case<'r> {
    condition: &'r Expr,
    locals: Vec<(usize, Value)>,
    filter: Option<&'r Expr>,
}

impl Grounded {
    /// The goal of `instance`, which must be a level that the task was made for.
    pub fn goal(&self, instance: &Instance, watch: &mut dyn Watch) -> Formula {
        let rules = &instance.rules;
        if self.mode == Mode::Local && rules.goal_needs.absolute {
            return Formula { clauses: Vec::new(), is_partial: true };
        }
        let formula = self.formula(instance, &rules.goal, true, watch);
        Formula { is_partial: formula.is_partial || rules.maximize.is_some(), ..formula }
    }

    /// That each of `parts` has the truth value `wanted`. A part that is not cheap to express is left out.
    pub fn formula(&self, instance: &Instance, parts: &[Expr], wanted: bool, watch: &mut dyn Watch) -> Formula {
        let variables = || self.task.layout.variables.iter();
        let values: u64 = variables()
            .filter(|variable| !matches!(variable.source, Source::Anchor(_)))
            .map(|variable| variable.domain.size())
            .sum();
        let crowd = variables().filter(|variable| matches!(variable.source, Source::Crowd(..))).count();
        let budget = 2000 + 4 * values as usize + crowd * crowd / 4;
        let assembler = Assembler::over(instance, &self.reached, &self.task.layout, self.task.sensors.clone());
        let (mut formula, mut failures) = (Formula::default(), 0);
        for case in parts.iter().flat_map(|part| self.split(instance, part, wanted)) {
            let mut explorer =
                Explorer::new(instance, Inquiry::new(instance, Arc::clone(&self.reached), false), budget);
            let (mut cubes, mut is_faulty, mut is_expressible) = (Vec::new(), false, true);
            let explored = explorer.explore([0], watch, |machine, _| {
                case.locals.iter().for_each(|&(local, value)| machine.bind(local, value));
                let holds = machine
                    .passes(case.filter)
                    .and_then(|passes| Ok(!passes || machine.test(case.condition)? == wanted));
                is_faulty |= holds == Err(Halt::Fault);
                if holds? {
                    is_expressible &= assembler.can_express(&machine.oracle.facts);
                    cubes.extend(is_expressible.then(|| assembler.conditions(&machine.oracle.facts)).flatten());
                }
                Ok(())
            });
            let is_whole = explored.is_ok() && is_expressible && !is_faulty;
            formula.is_partial |= !is_whole;
            failures += usize::from(!is_whole);
            // Later cases must not hide this one's errors, and are not worth many more failures.
            if is_faulty || explored == Err(Failure::Unsupported) || failures > 8 {
                break;
            } else if is_whole && !cubes.iter().any(Vec::is_empty) {
                cubes.sort();
                formula.clauses.push(cubes);
            }
        }
        formula
    }

    /// A condition as it is or, if it asks the same of every member of some fixed sets, one case
    /// for each: their possibilities then add up instead of multiplying.
    fn split<'r>(&self, instance: &Instance, condition: &'r Expr, wanted: bool) -> Vec<Case<'r>> {
        if let Op::Fold(fold, binders, body) = &condition.op
            && *fold == if wanted { Fold::All } else { Fold::Any }
            && self.mode != Mode::Local
        {
            let mut machine = ignorance::machine(instance, &self.reached.crowds);
            let mut cases = Vec::new();
            let listed = machine.each(&binders.bound, None, &mut |machine| {
                let locals = binders.bound.iter().map(|(local, _)| (*local, machine.local(*local))).collect();
                cases.push(Case { condition: body, locals, filter: binders.filter.as_ref() });
                Ok(cases.len() <= MOST_CASES)
            });
            if listed == Ok(true) {
                return cases;
            }
        }
        vec![Case { condition, locals: Vec::new(), filter: None }]
    }
}
