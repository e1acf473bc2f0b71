//! Finds the values that an expression can have, and the states of a task in which it has each.

use super::assemble::Assembler;
use super::explorer::Explorer;
use super::questions::{Fact, QuestionTree};
use super::{Failure, Grounded, Literal, Mode, symbolic};
use crate::ir::{Exit, Program, Target, Term};
use crate::model::rules::{Binders, Expr, SetOp, Value};
use crate::model::state::Source;
use crate::reference::Instance;
use crate::search::Watch;
use std::sync::Arc;

/// The most cases that one fold is split into.
const MOST_CASES: usize = 4096;

/// Literals that all hold.
pub(super) type Cube = Vec<Literal>;

/// Each value that an expression can have, with a cube of states in which it has it.
pub(super) type Outcomes = Vec<(Value, Cube)>;

/// Why an expression cannot be put in a task's terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    /// It may be in error in some state.
    MayFault,
    TooHard,
}

/// The body of an expression, with each choice of the names that are free in it.
pub(super) struct Cases {
    pub program: Program,
    pub inputs: Vec<Vec<i64>>,
}

pub(super) struct Enumerator<'a> {
    grounded: &'a Grounded,
    pub instance: &'a Arc<Instance>,
    assembler: Assembler<'a>,
    /// The work allowed for one case.
    budget: usize,
    watch: &'a mut dyn Watch,
}

impl<'a> Enumerator<'a> {
    pub fn new(
        grounded: &'a Grounded,
        instance: &'a Arc<Instance>,
        watch: &'a mut dyn Watch,
    ) -> Self {
        let task = &grounded.task;
        let (mut values, mut bits) = (0, 0);
        for variable in &task.layout.variables {
            match variable.source {
                Source::Anchor(_) => {}
                Source::Slot(_) => values += variable.domain.size() as usize,
                Source::Occupancy(..) => (values, bits) = (values + 2, bits + 1),
            }
        }
        let sensors = task.sensors.clone();
        Self {
            grounded,
            instance,
            assembler: Assembler::over(instance, &grounded.reached, &task.layout, sensors),
            // A fold over an occupancy bitset goes through every cell in each of its runs.
            budget: 2000 + 4 * values + bits * bits,
            watch,
        }
    }

    fn target(&self) -> Target<'a> {
        symbolic(
            self.instance,
            self.grounded.mode,
            &self.grounded.reached.bitsets,
        )
    }

    /// The value of `expr`, if it is the same in every state.
    pub fn constant(&self, expr: &Expr) -> Option<Value> {
        self.target().constant(expr)
    }

    /// An expression with no free names, as one case.
    pub fn whole(&self, expr: &Expr) -> Cases {
        Cases {
            program: self.target().term(&Term::closed(expr)),
            inputs: vec![Vec::new()],
        }
    }

    /// The turns of a fold, if its sets are fixed and not too large. A turn that the filter rules
    /// out has the value `otherwise`.
    pub fn split(&self, binders: &Binders, body: &Expr, otherwise: Value) -> Option<Cases> {
        if self.grounded.mode == Mode::Local {
            return None;
        }
        let inputs = self.target().cases(binders, MOST_CASES)?;
        let locals: Vec<usize> = binders.bound.iter().map(|(local, _)| *local).collect();
        let filter = binders.filter.as_ref();
        let term = Term {
            locals: &locals,
            cases: &inputs,
            filter,
            otherwise,
            body,
        };
        Some(Cases {
            program: self.target().term(&term),
            inputs,
        })
    }

    /// The outcomes of one case, leaving out the values that are not `wanted`.
    pub fn outcomes(
        &mut self,
        program: &Program,
        input: &[i64],
        wanted: impl Fn(Value) -> bool,
    ) -> Result<Outcomes, Gap> {
        let tree = QuestionTree::new(self.instance, Arc::clone(&self.grounded.reached), false);
        let mut explorer = Explorer::new(self.instance, tree, self.budget);
        let (mut outcomes, mut output) = (Vec::new(), Vec::new());
        let (mut is_faulty, mut is_expressible) = (false, true);
        let explored = explorer.explore(program, [0], self.watch, |executor, _| {
            output.clear();
            let ran = executor.run(program, input, &mut output);
            is_faulty |= ran == Err(Exit::Fault);
            if ran.is_ok() && wanted(output[0]) {
                let facts = &executor.oracle.facts;
                is_expressible &= self.assembler.can_express(facts);
                let cube = is_expressible.then(|| self.assembler.conditions(facts));
                outcomes.extend(cube.flatten().map(|cube| (output[0], cube)));
            }
            ran
        });
        match explored {
            _ if is_faulty => Err(Gap::MayFault),
            Ok(()) if is_expressible => Ok(outcomes),
            Ok(()) => Err(Gap::TooHard),
            Err(Failure::Unsupported(_)) => Err(Gap::MayFault),
            // An error may lie on a path that was not run.
            Err(_) if program.may_fault() => Err(Gap::MayFault),
            Err(_) => Err(Gap::TooHard),
        }
    }

    /// The states in which one case has the truth value `wanted`.
    pub fn clause(
        &mut self,
        program: &Program,
        input: &[i64],
        wanted: bool,
    ) -> Result<Vec<Cube>, Gap> {
        let outcomes = self.outcomes(program, input, |value| (value != 0) == wanted)?;
        Ok(outcomes.into_iter().map(|(_, cube)| cube).collect())
    }

    /// Whether a fold runs through an occupancy bitset, all of whose members it then looks at.
    pub fn is_bitset(&self, binders: &Binders) -> bool {
        matches!(&binders.bound[..], [(_, set)]
            if matches!(set.op, SetOp::Pieces(Some(kind)) if self.grounded.reached.bitsets[kind]))
    }

    /// The values of a slot.
    pub fn values_of(&self, slot: usize) -> Outcomes {
        let outcome = |&value: &Value| {
            let cube = self.assembler.conditions(&[Fact::Is(slot, value)])?;
            Some((value, cube))
        };
        self.grounded
            .reached
            .values(slot)
            .iter()
            .filter_map(outcome)
            .collect()
    }
}
