//! Definitions and actions, which are inlined. A definition that does not look at the state is
//! worked out once: as a constant, or as a table if its arguments all follow from one register.

use super::compute::{Shape, Tabulation};
use super::operand::{Interval, Operand};
use super::set::Part;
use super::{Binding, Lowering};
use crate::ir::table::TableId;
use crate::model::rules::{Call, Routine, Term};
use rustc_hash::FxHashMap;

/// A definition, and what is known of its arguments.
type Key = (usize, Vec<Shape>);

/// What calls have turned out to give.
#[derive(Default)]
pub(super) struct Memory {
    values: FxHashMap<Key, i64>,
    lists: FxHashMap<Key, TableId>,
    /// Nothing for a definition that looks at the state.
    tables: FxHashMap<(Key, Interval), Option<Tabulation>>,
}

fn key(call: &Call, arguments: &[Operand]) -> Key {
    (
        call.callee,
        arguments
            .iter()
            .map(|&argument| Shape::of(argument))
            .collect(),
    )
}

impl<'a> Lowering<'a> {
    /// What `lower` gives if that is the same in every state: a value, or nothing for an error.
    /// It leaves no code behind.
    pub fn evaluate(&mut self, lower: impl FnOnce(&mut Self) -> Operand) -> Option<Option<i64>> {
        let mut result = None;
        let (before, located) = (self.builder.code.len(), std::mem::take(&mut self.located));
        self.attempt::<()>(0, |lowering| {
            let value = lower(lowering);
            if lowering.builder.is_jumping_to(lowering.exits.fault) {
                result = Some(None);
            } else if lowering.builder.is_reachable() {
                result = value.constant().map(Some);
            }
            result = result.filter(|_| lowering.builder.code.len() == before);
            None
        });
        self.located = located;
        result
    }

    /// A table of what `lower` gives for each of `keys`, if none of that depends on the state.
    pub fn evaluate_each(
        &mut self,
        keys: Interval,
        mut lower: impl FnMut(&mut Self, Operand) -> Operand,
    ) -> Option<Tabulation> {
        if keys.size() > self.table_room || !self.builder.is_reachable() {
            return None;
        }
        let mut entries = Vec::new();
        for key in keys.low..=keys.high {
            if self.is_out_of_work() {
                return None;
            }
            entries.push(self.evaluate(|lowering| lower(lowering, Operand::Constant(key)))?);
        }
        Some(self.tabulation(keys.low, entries))
    }

    pub fn arguments(&mut self, call: &'a Call) -> Vec<Operand> {
        call.arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect()
    }

    /// Lowers a routine's body, with its parameters standing for `arguments`.
    pub fn inline<Body, T>(
        &mut self,
        routine: &'a Routine<Body>,
        arguments: &[Operand],
        lower: impl FnOnce(&mut Self, &'a Body) -> T,
    ) -> T {
        let bind = |(&local, &value): (&usize, &Operand)| {
            std::mem::replace(&mut self.locals[local], Binding::Value(value))
        };
        let outer: Vec<Binding> = routine.parameters.iter().zip(arguments).map(bind).collect();
        let result = lower(self, &routine.body);
        for (&local, binding) in routine.parameters.iter().zip(outer) {
            self.locals[local] = binding;
        }
        result
    }

    pub fn called_value(&mut self, call: &'a Call) -> Operand {
        let arguments = self.arguments(call);
        self.fixed_call(call, &arguments)
            .unwrap_or_else(|| self.inlined_value(call, &arguments))
    }

    fn inlined_value(&mut self, call: &Call, arguments: &[Operand]) -> Operand {
        let definition = &self.rules.definitions[call.callee];
        self.inline(definition, arguments, |lowering, body| match body {
            Term::Value(body, _) => lowering.value(body),
            _ => lowering.defer(),
        })
    }

    /// The value of a call that does not look at the state.
    pub fn fixed_call(&mut self, call: &Call, arguments: &[Operand]) -> Option<Operand> {
        if !self.builder.is_reachable() {
            return None;
        }
        let key = key(call, arguments);
        if arguments
            .iter()
            .all(|argument| argument.constant().is_some())
        {
            if !self.calls.values.contains_key(&key) {
                let value = self.evaluate(|lowering| lowering.inlined_value(call, arguments))??;
                self.calls.values.insert(key.clone(), value);
            }
            return Some(Operand::Constant(self.calls.values[&key]));
        }
        let (index, keys) = self.common_index(arguments)?;
        let key = (key, keys);
        if !self.calls.tables.contains_key(&key) {
            let table = self.evaluate_each(keys, |lowering, key| {
                let at_key = |&argument| lowering.value_at(argument, lowering.interval(key).low);
                let values: Vec<_> = arguments
                    .iter()
                    .map(at_key)
                    .map(Operand::Constant)
                    .collect();
                lowering.inlined_value(call, &values)
            });
            self.calls.tables.insert(key.clone(), table);
        }
        let table = self.calls.tables[&key]?;
        Some(self.read_tabulation(index, table))
    }

    pub fn called_members(&mut self, call: &'a Call) -> Vec<Part> {
        let arguments = self.arguments(call);
        let key = key(call, &arguments);
        if let Some(&list) = self.calls.lists.get(&key) {
            return vec![Part::List(list)];
        }
        let before = (self.builder.code.len(), self.located.uses);
        let definition = &self.rules.definitions[call.callee];
        let parts = self.inline(definition, &arguments, |lowering, body| match body {
            Term::Set(body, _) => lowering.members(body),
            _ => Vec::new(),
        });
        if let [Part::List(list)] = parts[..]
            && (self.builder.code.len(), self.located.uses) == before
            && self.builder.is_reachable()
            && arguments
                .iter()
                .all(|argument| argument.constant().is_some())
        {
            self.calls.lists.insert(key, list);
        }
        parts
    }
}
