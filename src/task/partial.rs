//! What can be told of the goal from part of a state.

use super::executor::Executor;
use super::oracle::{Answer, Ignorant, Oracle};
use super::{Mode, symbolic};
use crate::ir::Program;
use crate::model::rules::Value;
use crate::reference::Instance;
use std::sync::Arc;

/// Runs the goal on states in which one slot is unknown.
pub(crate) struct PartialGoal<'a> {
    program: Program,
    executor: Executor<'a, Ignorant>,
    output: Vec<i64>,
}

impl<'a> PartialGoal<'a> {
    pub fn new(instance: &'a Arc<Instance>) -> Self {
        let program = symbolic(instance, Mode::Sorted, &[]).score();
        let mut executor = Executor::new(instance, Ignorant, false);
        executor.load(&program);
        Self {
            program,
            executor,
            output: Vec::new(),
        }
    }

    /// Whether `state` is no goal, and would be none whatever `unknown` held.
    pub fn fails_regardless(&mut self, state: &[Value], unknown: usize) -> bool {
        self.executor.forget();
        for (slot, &value) in state
            .iter()
            .enumerate()
            .filter(|(slot, _)| *slot != unknown)
        {
            self.executor.learn(slot, value);
        }
        self.output.clear();
        self.executor
            .run(&self.program, &[], &mut self.output)
            .is_ok()
            && self.output.is_empty()
    }
}

/// Answers "no" whenever it is asked whether a slot holds some value, and notes what was asked.
struct Denial(Vec<(usize, Value)>);

impl Oracle for Denial {
    fn equals(&mut self, slot: usize, value: Value) -> Answer<bool> {
        self.0.push((slot, value));
        Ok(false)
    }

    fn occupant(&mut self, _: usize, cell: Value, _: &[Value]) -> Answer<Option<(usize, Value)>> {
        self.equals(0, cell).map(|_| None)
    }
}

/// In a level with one piece: the cells that the goal asks whether it is at, if the goal fails on
/// being told "no" for each. With the piece anywhere else, it asks the same and fails in the same way.
pub(crate) fn named_cells(instance: &Arc<Instance>) -> Option<Vec<Value>> {
    let program = symbolic(instance, Mode::Sorted, &[]).score();
    let (mut executor, mut output) = (
        Executor::new(instance, Denial(Vec::new()), false),
        Vec::new(),
    );
    executor.load(&program);
    executor
        .run(&program, &[], &mut output)
        .ok()
        .filter(|()| output.is_empty())?;
    let asked = executor.oracle.0.into_iter();
    asked
        .map(|(slot, cell)| (slot == 0).then_some(cell))
        .collect()
}
