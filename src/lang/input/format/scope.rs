//! The values of parameters and of names that are read or computed.

use super::Read;
use crate::diagnostic::Span;
use crate::lang::input;
use crate::model::level::{Board, Datum};
use crate::model::rules::{Expr, FormatStep, Op, Reading, Rules, Term, Value};
use crate::reference::{Instance, Machine};
use std::sync::Arc;

/// All that the expressions of a format can see.
pub(crate) struct Scope<'a> {
    rules: &'a Rules,
    /// Holds the values read so far.
    pub instance: Instance,
    /// The board that `instance` has while no step is looking at the grid.
    pub no_board: Arc<Board>,
    /// Whether any step has looked at the grid.
    pub has_seen_grid: bool,
    /// The local of each `for` that is running, with its value.
    pub binders: Vec<(usize, Value)>,
    /// Where each constant was last read.
    pub origins: Vec<Option<Span>>,
    /// The parameters that nothing outside the input sets.
    defaulted: Vec<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Arc<Rules>) -> Self {
        let level = input::blank_level(rules);
        Self {
            rules,
            no_board: Arc::clone(&level.board),
            instance: Instance::bare(Arc::clone(rules), level),
            has_seen_grid: false,
            binders: Vec::new(),
            origins: vec![None; rules.constants.len()],
            defaulted: Vec::new(),
        }
    }

    /// An evaluator that knows all the values so far.
    pub fn machine(&self) -> Machine<'_> {
        let mut machine = Machine::new(&self.instance);
        for &(local, value) in &self.binders {
            machine.bind(local, value);
        }
        machine
    }

    /// Where the input gives the value of `expr`, if that is a name which it has read.
    pub fn origin(&self, expr: &Expr) -> Option<Span> {
        if let Op::Constant(id) = expr.op {
            self.origins[id]
        } else {
            None
        }
    }

    /// Gives each parameter its last setting, or else its default.
    pub fn set_parameters<'s>(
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

    pub fn datum(&self, term: &Term) -> Read<Datum> {
        self.machine().datum(term)
    }

    /// Empties the lists that `steps` add to.
    pub fn empty_lists(&mut self, steps: &[FormatStep]) {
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
    pub fn keep(&mut self, id: usize, datum: Datum, origin: Option<Span>) {
        self.instance.level.constants[id] = Some(datum);
        self.origins[id] = origin;
        if self.rules.constants[id].default.is_some() {
            // A default may need more than has been read so far. That is a mistake only at a `level`.
            let _ = self.follow_defaults();
        }
    }

    /// If a parameter has been read, works out again the defaults of those that have not.
    pub fn follow_defaults(&mut self) -> Read<()> {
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
