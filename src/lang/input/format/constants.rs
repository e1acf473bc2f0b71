//! The values of parameters and of names that are read or computed.

use super::{Read, Reader};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::limits;
use crate::model::level::Datum;
use crate::model::rules::{FormatStep, Reading, Term};
use std::sync::Arc;

impl Reader<'_> {
    /// Gives each parameter its last setting, or else its default.
    pub(crate) fn set_parameters<'s>(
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
        self.instance.level.constants[id] = term.map(|term| self.datum(term)).transpose()?;
        Ok(())
    }

    fn datum(&self, term: &Term) -> Read<Datum> {
        Ok(match term {
            Term::Value(value, _) => Datum::One(self.machine().evaluate(value)?),
            Term::Set(set, _) => Datum::Many(self.machine().members(set)?.into()),
            Term::Text(_) => Datum::Many(Arc::default()),
        })
    }

    pub(crate) fn assign(&mut self, id: usize, value: &Term) -> Read<()> {
        let datum = self.datum(value).map_err(|error| self.so_far(error))?;
        self.keep(id, datum, Some(self.cursor.last()));
        Ok(())
    }

    /// Adds a value, or each member of a set, to the end of a list.
    pub(crate) fn gather(&mut self, added: &Term, id: usize) -> Read<()> {
        let added = self.datum(added).map_err(|error| self.so_far(error))?;
        if let Some(Datum::Many(list)) = &mut self.instance.level.constants[id] {
            if list.len() + added.values().len() > limits::MEMBERS {
                let message = format!("a list has more than {} members", limits::MEMBERS);
                return Err(Diagnostic::new(Code::TooLarge, message)
                    .label(self.cursor.last(), "the limit is passed here")
                    .help("read less into it"));
            }
            Arc::make_mut(list).extend(added.values());
        }
        Ok(())
    }

    /// Empties the lists that `steps` add to.
    pub(crate) fn empty_lists(&mut self, steps: &[FormatStep]) {
        for step in steps {
            if let Reading::Gather(_, id) = step.reading {
                self.instance.level.constants[id] = Some(Datum::Many(Arc::default()));
            }
            for block in step.reading.blocks() {
                self.empty_lists(block);
            }
        }
    }

    /// Keeps a value that has been read at `origin`, or computed there.
    pub(crate) fn keep(&mut self, id: usize, datum: Datum, origin: Option<Span>) {
        self.instance.level.constants[id] = Some(datum);
        self.origins[id] = origin;
        if self.rules.constants[id].default.is_some() {
            // A default may need more than has been read so far. That is a mistake only at a `level`.
            let _ = self.follow_defaults();
        }
    }

    /// If a parameter has been read, works out again the defaults of those that have not.
    pub(crate) fn follow_defaults(&mut self) -> Read<()> {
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
