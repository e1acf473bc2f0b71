//! Builds a task on the same variables as another, with other operators.

use crate::task::{Literal, Operator, Task};

impl Task {
    pub(crate) fn without_operators(&self) -> Self {
        Self {
            layout: self.layout.clone(),
            operators: Vec::new(),
            literals: Vec::new(),
            groups: self.groups.clone(),
            order_is_free: self.order_is_free,
            exclusive: self.exclusive.clone(),
            sensors: Vec::new(),
            pivot: self.pivot,
            may_fault: false,
        }
    }

    /// Adds an operator like `model`, but for its conditions and effects.
    pub(crate) fn push(&mut self, model: &Operator, conditions: &[Literal], effects: &[Literal]) {
        let mut append = |literals: &[Literal]| {
            let first = self.literals.len() as u32;
            self.literals.extend(literals);
            first..self.literals.len() as u32
        };
        let operator = Operator {
            conditions: append(conditions),
            effects: append(effects),
            ..model.clone()
        };
        self.operators.push(operator);
    }

    /// Some literals in the form that an operator's conditions have: sorted, and for each variable
    /// one equality or else inequalities. Nothing if they cannot all hold.
    pub(crate) fn conjunction(&self, mut literals: Vec<Literal>) -> Option<Vec<Literal>> {
        literals.sort_unstable();
        literals.dedup();
        let mut conjunction = Vec::new();
        for of_variable in literals.chunk_by(|a, b| a.variable == b.variable) {
            let variable = of_variable[0].variable;
            let is_admitted = |&code: &u32| of_variable.iter().all(|literal| literal.admits(code));
            let only = match of_variable.iter().find(|literal| literal.equal) {
                Some(equality) => Some(equality.code).filter(is_admitted)?,
                None if of_variable.len() + 1 >= self.size(variable) as usize => {
                    (0..self.size(variable)).find(is_admitted)?
                }
                None => {
                    conjunction.extend(of_variable);
                    continue;
                }
            };
            if self.size(variable) > 1 {
                conjunction.push(Literal::is(variable as usize, only.into()));
            }
        }
        Some(conjunction)
    }
}
