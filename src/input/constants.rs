//! The values of parameters and of names that are read.

use super::reader::{Read, Reader};
use crate::level::Datum;
use crate::reference::Machine;
use crate::rules::Term;

impl Reader<'_> {
    /// Gives each parameter its last setting, or else its default.
    pub(super) fn set_parameters<'s>(
        &mut self,
        settings: impl Iterator<Item = &'s (usize, Term)> + Clone,
    ) -> Read<()> {
        for (id, given) in self.rules.constants.iter().enumerate() {
            let setting = settings
                .clone()
                .filter(|(other, _)| *other == id)
                .last()
                .map(|(_, term)| term);
            self.defaulted
                .extend((setting.is_none() && given.default.is_some()).then_some(id));
            self.give(id, setting.or(given.default.as_ref()))?;
        }
        Ok(())
    }

    fn give(&mut self, id: usize, term: Option<&Term>) -> Read<()> {
        let mut machine = Machine::new(&self.instance);
        self.instance.level.constants[id] = match term {
            Some(Term::Value(value, _)) => Some(Datum::One(machine.evaluate(value)?)),
            Some(Term::Set(set, _)) => Some(Datum::Many(machine.members(set)?.into())),
            _ => None,
        };
        Ok(())
    }

    /// Keeps a value that has been read.
    pub(super) fn keep(&mut self, id: usize, datum: Datum) {
        (self.instance.level.constants[id], self.origins[id]) = (Some(datum), self.last_value);
        if self.rules.constants[id].default.is_some() {
            // A default may need more than has been read so far. That is a mistake only at a `level`.
            let _ = self.follow_defaults();
        }
    }

    /// If a parameter has been read, works out again the defaults of those that have not.
    pub(super) fn follow_defaults(&mut self) -> Read<()> {
        let (constants, mut result) = (&self.rules.constants, Ok(()));
        if constants
            .iter()
            .zip(&self.origins)
            .any(|(given, origin)| given.default.is_some() && origin.is_some())
        {
            for id in self.defaulted.clone() {
                if self.origins[id].is_none() {
                    self.instance.level.constants[id] = None;
                    result = result.and(self.give(id, constants[id].default.as_ref()));
                }
            }
        }
        result
    }
}
