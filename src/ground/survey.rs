//! Finds the values that an expression can have, and the states of a task in which it has each.

use super::assemble::Assembler;
use super::inquiry::Inquiry;
use super::{Explorer, Failure, Grounded, Mode};
use super::{Literal, ignorance};
use crate::reference::{Flow, Halt, Instance, Machine};
use crate::rules::{Binders, Expr, Value};
use crate::search::Watch;
use crate::state::Source;
use std::sync::Arc;

/// The most cases that one fold is split into.
const MOST_CASES: usize = 4096;

/// Literals that all hold.
pub(super) type Cube = Vec<Literal>;

/// Why an expression cannot be put in a task's terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    MayFault,
    TooHard,
}

/// One turn of a fold: the values of its locals, and the filter that may rule those out.
#[derive(Default)]
pub(super) struct Case<'r> {
    locals: Vec<(usize, Value)>,
    filter: Option<&'r Expr>,
}

impl Case<'_> {
    /// Gives the locals their values, and says whether they pass the filter.
    pub fn enter(&self, machine: &mut Machine<Inquiry>) -> Flow<bool> {
        self.locals
            .iter()
            .for_each(|&(local, value)| machine.bind(local, value));
        machine.passes(self.filter)
    }
}

pub(super) struct Surveyor<'a> {
    grounded: &'a Grounded,
    pub instance: &'a Instance,
    assembler: Assembler<'a>,
    /// The work allowed for one expression.
    budget: usize,
    watch: &'a mut dyn Watch,
}

impl<'a> Surveyor<'a> {
    pub fn new(grounded: &'a Grounded, instance: &'a Instance, watch: &'a mut dyn Watch) -> Self {
        let task = &grounded.task;
        let variables = || task.layout.variables.iter();
        let values: u64 = variables()
            .filter(|variable| !matches!(variable.source, Source::Anchor(_)))
            .map(|variable| variable.domain.size())
            .sum();
        let crowd = variables()
            .filter(|variable| matches!(variable.source, Source::Occupancy(..)))
            .count();
        let assembler = Assembler::over(
            instance,
            &grounded.reached,
            &task.layout,
            task.sensors.clone(),
        );
        Self {
            grounded,
            instance,
            assembler,
            budget: 2000 + 4 * values as usize + crowd * crowd / 4,
            watch,
        }
    }

    /// The value of `expr`, if it is the same in every state and needs no look at one.
    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        ignorance::machine(self.instance, &self.grounded.reached.crowds)
            .eval(expr)
            .ok()
    }

    /// The turns of a fold, if its sets are fixed and not too large.
    pub fn cases<'r>(&self, binders: &'r Binders) -> Option<Vec<Case<'r>>> {
        if self.grounded.mode == Mode::Local {
            return None;
        }
        let (mut machine, mut cases) = (
            ignorance::machine(self.instance, &self.grounded.reached.crowds),
            Vec::new(),
        );
        let listed = machine.each(&binders.bound, None, &mut |machine| {
            let locals = binders
                .bound
                .iter()
                .map(|(local, _)| (*local, machine.local(*local)))
                .collect();
            cases.push(Case {
                locals,
                filter: binders.filter.as_ref(),
            });
            Ok(cases.len() <= MOST_CASES)
        });
        (listed == Ok(true)).then_some(cases)
    }

    /// Each value that `evaluate` gives, with a cube of the states in which it does.
    pub fn outcomes(
        &mut self,
        evaluate: impl Fn(&mut Machine<Inquiry>) -> Flow<Option<Value>>,
    ) -> Result<Vec<(Value, Cube)>, Gap> {
        let inquiry = Inquiry::new(self.instance, Arc::clone(&self.grounded.reached), false);
        let (assembler, mut explorer) = (
            &self.assembler,
            Explorer::new(self.instance, inquiry, self.budget),
        );
        let (mut outcomes, mut is_faulty, mut is_expressible) = (Vec::new(), false, true);
        let explored = explorer.explore([0], self.watch, |machine, _| {
            if let Some(value) =
                evaluate(machine).inspect_err(|halt| is_faulty |= *halt == Halt::Fault)?
            {
                is_expressible &= assembler.can_express(&machine.oracle.facts);
                let cube = is_expressible
                    .then(|| assembler.conditions(&machine.oracle.facts))
                    .flatten();
                outcomes.extend(cube.map(|cube| (value, cube)));
            }
            Ok(())
        });
        match explored {
            _ if is_faulty => Err(Gap::MayFault),
            Err(Failure::Unsupported) => Err(Gap::MayFault),
            Ok(()) if is_expressible => Ok(outcomes),
            _ => Err(Gap::TooHard),
        }
    }

    /// The states in which `condition` has the truth value `wanted`, or `case` is ruled out.
    pub fn clause(
        &mut self,
        case: &Case,
        condition: &Expr,
        wanted: bool,
    ) -> Result<Vec<Cube>, Gap> {
        let outcomes = self.outcomes(|machine| {
            Ok((!case.enter(machine)? || machine.test(condition)? == wanted).then_some(1))
        })?;
        Ok(outcomes.into_iter().map(|(_, cube)| cube).collect())
    }
}
