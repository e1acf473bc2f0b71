//! The names that `let` gives to values and to lists.

use super::list::ListBinding;
use super::operand::{Interval, Operand};
use super::{Binding, Lowering};
use crate::ir::program::Register;
use crate::model::rules::{Effect, Expr, Statement};

/// A name from `let` that is assigned to.
#[derive(Clone, Copy)]
pub(super) struct Variable {
    register: Register,
    /// How deep in loops it was declared. Inside a further loop, it may hold what is given later.
    loops: u32,
}

/// Whether some statement among these, at any depth, assigns to a name.
pub(super) fn assigns(statements: &[Statement], local: usize) -> bool {
    let assigns = |effect: &Effect| matches!(effect, Effect::Let(name, _) if *name == local);
    any_effect(statements, &assigns)
}

/// Whether some statement among these, at any depth, passes `test`.
pub(super) fn any_effect(statements: &[Statement], test: &impl Fn(&Effect) -> bool) -> bool {
    statements.iter().any(|statement| {
        let mut blocks = statement.effect.blocks().into_iter();
        test(&statement.effect) || blocks.any(|block| any_effect(block, test))
    })
}

impl<'a> Lowering<'a> {
    /// Lowers some statements, and then `last` while the names that they give still stand.
    pub fn statements<T>(
        &mut self,
        statements: &'a [Statement],
        last: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (mut values, mut lists) = (Vec::new(), Vec::new());
        for (index, statement) in statements.iter().enumerate() {
            let later = &statements[index + 1..];
            self.builder.span = statement.span;
            match &statement.effect {
                Effect::Let(local, value) if matches!(self.locals[*local], Binding::Unbound) => {
                    self.declare(*local, value, later);
                    values.push(*local);
                }
                Effect::LetList(list, set) if matches!(self.lists[*list], ListBinding::Unbound) => {
                    self.declare_list(*list, set, later);
                    lists.push(*list);
                }
                _ => self.statement(statement),
            }
        }
        let result = last(self);
        values
            .into_iter()
            .for_each(|local| self.locals[local] = Binding::Unbound);
        lists
            .into_iter()
            .for_each(|list| self.lists[list] = ListBinding::Unbound);
        result
    }

    /// The same for the statements of a definition, which may be in use further out already.
    pub fn after<T>(
        &mut self,
        statements: &'a [Statement],
        last: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (locals, lists, restorable) = (
            self.locals.clone(),
            self.lists.clone(),
            self.restorable.len(),
        );
        let (span, effects) = (self.builder.span, self.effects);
        for statement in statements {
            match statement.effect {
                Effect::Let(local, _) => self.locals[local] = Binding::Unbound,
                Effect::LetList(list, _) => self.lists[list] = ListBinding::Unbound,
                _ => {}
            }
        }
        let result = self.statements(statements, last);
        (self.locals, self.lists) = (locals, lists);
        // Its names are gone, so nothing that it wrote need ever be taken back.
        (self.builder.span, self.effects) = (span, effects);
        self.restorable.truncate(restorable);
        result
    }

    fn declare(&mut self, local: usize, value: &'a Expr, later: &[Statement]) {
        let value = self.value(value);
        self.locals[local] = if assigns(later, local) {
            let register = self.variable(value);
            self.restorable.push(register);
            self.assigned.insert(register, self.interval(value));
            Binding::Variable(Variable {
                register,
                loops: self.nesting.loops,
            })
        } else {
            Binding::Value(value)
        };
    }

    /// What a name can stand for here.
    pub fn local_interval(&self, local: usize) -> Interval {
        match self.locals[local] {
            Binding::Value(value) => self.interval(value),
            Binding::Variable(Variable { register, loops })
                if loops == self.nesting.loops && self.is_optimised() =>
            {
                self.assigned[&register]
            }
            _ => Interval::ALL,
        }
    }

    pub fn local(&mut self, local: usize) -> Operand {
        match self.locals[local] {
            Binding::Value(value) => value,
            Binding::Variable(variable) => {
                self.copy_of(variable.register, self.local_interval(local))
            }
            // A guard has been attempted before all of its move's parameters are chosen.
            Binding::Unbound => {
                self.builder.abandon();
                Operand::ZERO
            }
        }
    }

    pub fn assign_local(&mut self, local: usize, value: &'a Expr) {
        let value = self.value(value);
        match self.locals[local] {
            Binding::Variable(Variable { register, .. }) => {
                let values = self.assigned[&register].hull(self.interval(value));
                self.assigned.insert(register, values);
                self.assign(register, value);
            }
            _ => _ = self.defer(),
        }
        self.effects.writes += 1;
    }
}
