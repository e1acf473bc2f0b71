//! The names that `let` gives to values and to lists.

use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Binding, Lowering};
use crate::ir::program::{Array, Register};
use crate::model::rules::{Effect, Expr, Set, Statement};

/// What the name of a list stands for.
#[derive(Clone)]
pub(super) enum ListBinding {
    Unbound,
    Members(Vec<Part>),
    /// A list that is assigned to, and how deep in `try` it was declared.
    Variable {
        array: Array,
        length: Register,
        tries: u32,
    },
}

/// Whether some statement among these, at any depth, passes `test`.
fn any_effect(statements: &[Statement], test: &impl Fn(&Effect) -> bool) -> bool {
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
        let assigns = |effect: &Effect| matches!(effect, Effect::Let(own, _) if *own == local);
        self.locals[local] = if any_effect(later, &assigns) {
            let variable = self.variable(value);
            self.restorable.push(variable);
            Binding::Variable(variable)
        } else {
            Binding::Value(value)
        };
    }

    pub fn local(&mut self, local: usize) -> Operand {
        match self.locals[local] {
            Binding::Value(value) => value,
            Binding::Variable(register) => self.copy_of(register, Interval::ALL),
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
            Binding::Variable(variable) => self.assign(variable, value),
            _ => _ = self.defer(),
        }
        self.effects.writes += 1;
    }

    fn declare_list(&mut self, list: usize, set: &'a Set, later: &[Statement]) {
        let assigns = |effect: &Effect| matches!(effect, Effect::LetList(own, _) if *own == list);
        if !any_effect(later, &assigns) {
            let mut parts = self.lasting_members(set);
            // Members with no fixed places go into an array once, and not for each look-up.
            let has_place = |part: &Part| {
                matches!(
                    part,
                    Part::One {
                        guard: Operand::ONE,
                        ..
                    }
                )
            };
            if parts.len() > 1 && !parts.iter().all(has_place) {
                parts = vec![self.buffered(&parts)];
            }
            self.lists[list] = ListBinding::Members(parts);
            return;
        }
        let (array, length) = (self.reserve_array(), self.variable(Operand::ZERO));
        self.lists[list] = ListBinding::Variable {
            array,
            length,
            tries: self.nesting.tries,
        };
        self.scope(|lowering| lowering.assign_list(list, set));
    }

    pub fn assign_list(&mut self, list: usize, set: &'a Set) {
        let members = self.members(set);
        match self.lists[list] {
            // A failed `try` could not put the list back.
            ListBinding::Variable {
                array,
                length,
                tries,
            } if tries == self.nesting.tries => {
                self.assign(length, Operand::ZERO);
                self.each_part(&members, |lowering, member| {
                    lowering.push(array, length, member)
                });
            }
            _ => _ = self.defer(),
        }
    }

    /// The members of a named list as they are now.
    pub fn named_list(&mut self, list: usize) -> Vec<Part> {
        match self.lists[list].clone() {
            ListBinding::Members(parts) => parts,
            ListBinding::Variable { array, length, .. } => {
                let length = self.peek(length, Interval::new(0, array.length.into()));
                vec![self.buffered(&[Part::Buffer {
                    array,
                    length,
                    values: Interval::ALL,
                }])]
            }
            ListBinding::Unbound => vec![Part::always(self.defer())],
        }
    }
}
