//! The lists that `let` names.
//!
//! One that is assigned to is kept in an array. It is read and changed in place where it can be, and
//! is copied for a loop that assigns to it, or for a `try` that may have to put it back.

use super::Lowering;
use super::local::any_effect;
use super::operand::{Interval, Operand};
use super::set::Part;
use crate::ir::program::{Array, Register};
use crate::model::rules::{Effect, Set, SetOp, Statement};

/// What the name of a list stands for.
#[derive(Clone)]
pub(super) enum ListBinding {
    Unbound,
    Members(Vec<Part>),
    Variable(ListVariable),
}

/// A list that is assigned to.
#[derive(Clone, Copy)]
pub(super) struct ListVariable {
    array: Array,
    length: Register,
}

impl ListVariable {
    fn holds(self, part: &Part) -> bool {
        matches!(part, Part::Buffer { array, .. } if *array == self.array)
    }
}

fn assigns(statements: &[Statement], list: usize) -> bool {
    any_effect(
        statements,
        &|effect| matches!(effect, Effect::LetList(assigned, _) if *assigned == list),
    )
}

/// False only if a statement does nothing but assign to names from `let`, which is never blocked.
fn may_be_blocked(statement: &Statement) -> bool {
    any_effect(std::slice::from_ref(statement), &|effect| {
        !matches!(
            effect,
            Effect::Let(..) | Effect::LetList(..) | Effect::If(..)
        )
    })
}

impl<'a> Lowering<'a> {
    /// `later` are the statements in which the name stands.
    pub fn declare_list(&mut self, list: usize, set: &'a Set, later: &[Statement]) {
        if assigns(later, list) {
            let (array, length) = (self.reserve_array(), self.variable(Operand::ZERO));
            let variable = ListVariable { array, length };
            self.scope(|lowering| lowering.refill(list, variable, set));
            self.lists[list] = ListBinding::Variable(variable);
            return;
        }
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
    }

    pub fn assign_list(&mut self, list: usize, set: &'a Set) {
        match self.lists[list] {
            ListBinding::Variable(variable) => self.refill(list, variable, set),
            _ => _ = self.defer(),
        }
        self.effects.writes += 1;
        self.list_writes += 1;
    }

    fn refill(&mut self, list: usize, variable: ListVariable, set: &'a Set) {
        if self
            .attempt(usize::MAX, |lowering| {
                lowering.sift_in_place(list, variable, set)
            })
            .is_some()
        {
            return;
        }
        let members = self.members(set);
        match &members[..] {
            [first, added @ ..]
                if variable.holds(first) && !added.iter().any(|part| variable.holds(part)) =>
            {
                self.extend(variable, added)
            }
            _ if members.iter().any(|part| variable.holds(part)) => {
                let copy = self.buffered(&members);
                self.replace(variable, &[copy]);
            }
            _ => self.replace(variable, &members),
        }
    }

    /// `list = [… for x in list where …]`, if nothing else in it looks at the list.
    fn sift_in_place(&mut self, list: usize, variable: ListVariable, set: &'a Set) -> Option<()> {
        let SetOp::Map(binders, member) = &set.op else {
            return None;
        };
        let [
            (
                local,
                Set {
                    op: SetOp::Local(source),
                    ..
                },
            ),
        ] = &binders.bound[..]
        else {
            return None;
        };
        if *source != list {
            return None;
        }
        let old = self.members_of(variable);
        let binding = std::mem::replace(&mut self.lists[list], ListBinding::Unbound);
        self.assign(variable.length, Operand::ZERO);
        self.each(&[old], &mut |lowering, value| {
            lowering.with_local(*local, value, |lowering| {
                lowering.each_binding(&[], binders.filter.as_ref(), &mut |lowering| {
                    let member = lowering.value(member);
                    lowering.push(variable.array, variable.length, member);
                });
            });
        });
        self.lists[list] = binding;
        Some(())
    }

    fn replace(&mut self, variable: ListVariable, parts: &[Part]) {
        self.assign(variable.length, Operand::ZERO);
        self.extend(variable, parts);
    }

    fn extend(&mut self, variable: ListVariable, parts: &[Part]) {
        self.each_part(parts, |lowering, member| {
            lowering.push(variable.array, variable.length, member)
        });
    }

    /// The members of a named list, which are good until it is next assigned to.
    pub fn named_list(&mut self, list: usize) -> Vec<Part> {
        match self.lists[list].clone() {
            ListBinding::Members(parts) => parts,
            ListBinding::Variable(variable) => vec![self.members_of(variable)],
            // It is being sifted in place, which has to be given up.
            ListBinding::Unbound => {
                self.builder.abandon();
                Vec::new()
            }
        }
    }

    fn members_of(&mut self, ListVariable { array, length }: ListVariable) -> Part {
        Part::Buffer {
            array,
            length: self.copy_of(length, Interval::new(0, array.length.into())),
            values: Interval::ALL,
        }
    }

    pub fn is_list_variable(&self, part: &Part) -> bool {
        let holds = |binding: &ListBinding| matches!(binding, ListBinding::Variable(variable) if variable.holds(part));
        matches!(part, Part::Buffer { .. }) && self.lists.iter().any(holds)
    }

    /// Copies of the lists that some statements may assign to before they are blocked.
    pub fn save_lists(&mut self, statements: &[Statement]) -> Vec<(ListVariable, Part)> {
        let last = statements.iter().rposition(may_be_blocked);
        let (statements, mut copies) = (&statements[..last.map_or(0, |last| last + 1)], Vec::new());
        for list in 0..self.lists.len() {
            if let ListBinding::Variable(variable) = self.lists[list]
                && assigns(statements, list)
            {
                let members = self.members_of(variable);
                copies.push((variable, self.buffered(&[members])));
            }
        }
        copies
    }

    pub fn restore_lists(&mut self, copies: &[(ListVariable, Part)]) {
        for &(variable, copy) in copies {
            self.replace(variable, &[copy]);
        }
    }
}
