//! The evaluator's state, and the questions that it answers about one state of play.

use super::motion::{Held, Stride};
use super::search::Frontier;
use super::table::Filling;
use super::trail::Trail;
use super::{Domain, Event, Flow, Instance, Reason, Refusal, Replay, State};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::level::Datum;
use crate::model::rules::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Evaluates the rules of one instance on one state at a time.
pub(crate) struct Machine<'a> {
    pub instance: &'a Instance,
    pub(super) rules: &'a Rules,
    pub slots: Vec<Value>,
    pub(super) trail: Trail,
    /// What this turn has added to each counter. A decimal counter counts billionths.
    pub tally: Vec<Value>,
    /// What happened in this turn, in order. Pieces are numbered as in the state before it.
    pub events: Vec<Event>,
    pub refusal: Refusal,
    pub(super) locals: Vec<Value>,
    /// The lists that `let` has named. They are shared so that `try` and hooks can keep them aside.
    pub(super) lists: Vec<Arc<[Value]>>,
    /// The lists that have been kept aside, the latest last.
    kept_lists: Vec<Arc<[Value]>>,
    /// The searches that may be gone on with, each at the number of its local.
    pub(super) frontiers: Vec<Option<Box<Frontier>>>,
    pub(super) filling: Filling,
    /// Members of the sets being walked, and arguments on their way to a call.
    pub(super) stack: Vec<Value>,
    /// The members so far of each list that a loop is building.
    pub(super) gathered: Vec<Value>,
    /// For the move in hand: the members that have a choice, and their choices.
    pub(super) choices: Option<(&'a Domain, &'a [Value])>,
    /// Inside a `together`, whether it is `swapping`.
    pub(super) together: Option<bool>,
    /// What it has held back so far.
    pub(super) held: Vec<Held>,
    /// Room for the steps of a `together`, kept from one to the next.
    pub(super) strides: Vec<Stride>,
    /// Whether pieces that are off the grid count as members of their kinds.
    pub(super) counts_absent: bool,
    /// How many hooks are running.
    pub(super) hooks: u32,
    /// One of them, by its address and arguments, and the slots with which it began.
    pub(super) hook_landmark: Option<((usize, [Value; 3]), State)>,
    /// The cell whose hook is running, or `NONE`.
    pub(super) here: Value,
    pub fuel: u64,
    /// The work done since the limits were last looked at. It carries over from turn to turn.
    pub(super) unchecked_work: u64,
    pub(super) fault: Option<Diagnostic>,
    pub(super) solution: Option<&'a Replay>,
    pub(super) printed: String,
    /// What has happened so far, if that is asked for.
    pub(super) trace: Option<super::Trace>,
    /// The states that output has asked for, and which of them are within each cost, or are best.
    pub(super) listed_states: Vec<Arc<[Value]>>,
    pub(super) state_lists: FxHashMap<Option<Value>, std::ops::Range<Value>>,
}

/// Where a copy of the locals lies.
#[must_use]
pub(super) struct Kept {
    stack: usize,
    lists: usize,
}

impl<'a> Machine<'a> {
    /// A machine on the instance's first state.
    pub fn new(instance: &'a Instance) -> Self {
        let rules = &*instance.rules;
        Self {
            instance,
            rules,
            slots: instance.start.clone(),
            trail: Trail::default(),
            tally: vec![0; rules.counters.len()],
            events: Vec::new(),
            refusal: Refusal {
                reason: Reason::Guard,
                span: rules.span,
                cell: NONE,
            },
            locals: vec![0; rules.locals],
            lists: vec![Arc::default(); rules.lists],
            kept_lists: Vec::new(),
            frontiers: Vec::new(),
            filling: Filling::default(),
            stack: Vec::new(),
            gathered: Vec::new(),
            choices: None,
            together: None,
            held: Vec::new(),
            strides: Vec::new(),
            counts_absent: false,
            hooks: 0,
            hook_landmark: None,
            here: NONE,
            fuel: limits::FUEL,
            unchecked_work: 0,
            fault: None,
            solution: None,
            printed: String::new(),
            trace: None,
            listed_states: Vec::new(),
            state_lists: FxHashMap::default(),
        }
    }

    /// Forgets the last turn, whatever became of it, and keeps the slots as they are.
    pub fn begin(&mut self) {
        self.trail.clear();
        self.events.clear();
        self.stack.clear();
        self.tally.fill(0);
        self.gathered.clear();
        self.held.clear();
        (self.together, self.hooks) = (None, 0);
        (self.here, self.fuel) = (NONE, limits::FUEL);
    }

    pub fn load(&mut self, state: &[Value]) {
        self.slots.copy_from_slice(state);
        self.begin();
    }

    /// Whether the loaded state is a goal and, if so, its value under `maximize`, or else 0.
    pub fn score(&mut self) -> Result<Option<Value>, Diagnostic> {
        let rules = self.rules;
        self.finish(|machine| {
            for part in &rules.goal {
                if !machine.test(part)? {
                    return Ok(None);
                }
            }
            rules
                .maximize
                .as_ref()
                .map_or(Ok(0), |(value, _)| machine.eval(value))
                .map(Some)
        })
    }

    /// Evaluates one expression on the loaded state.
    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value, Diagnostic> {
        self.finish(|machine| machine.eval(expr))
    }

    pub fn members(&mut self, set: &Set) -> Result<Vec<Value>, Diagnostic> {
        self.finish(|machine| {
            machine
                .list(set)
                .map(|first| machine.stack.split_off(first))
        })
    }

    /// A value or a list, as a level keeps it.
    pub fn datum(&mut self, term: &Term) -> Result<Datum, Diagnostic> {
        Ok(match term {
            Term::Value(value, _) => Datum::One(self.evaluate(value)?),
            Term::Set(set, _) => Datum::Many(self.members(set)?.into()),
            Term::Text(_) => Datum::Many(Arc::default()),
        })
    }

    pub fn includes(&mut self, set: &Set, value: Value) -> Result<bool, Diagnostic> {
        self.finish(|machine| machine.contains(set, value))
    }

    /// Runs work that cannot be blocked.
    pub(super) fn finish<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Result<T, Diagnostic> {
        self.fuel = limits::FUEL;
        work(self).map_err(|_| self.take_fault())
    }

    pub fn bind(&mut self, local: usize, value: Value) {
        self.locals[local] = value;
    }

    /// Keeps a copy of every local, until [`Self::drop_kept`].
    pub(super) fn keep_locals(&mut self) -> Kept {
        let kept = Kept {
            stack: self.stack.len(),
            lists: self.kept_lists.len(),
        };
        self.stack.extend_from_slice(&self.locals);
        self.kept_lists.extend_from_slice(&self.lists);
        kept
    }

    pub(super) fn restore_locals(&mut self, kept: &Kept) {
        let (values, lists) = (self.locals.len(), self.lists.len());
        self.locals
            .copy_from_slice(&self.stack[kept.stack..][..values]);
        self.lists
            .clone_from_slice(&self.kept_lists[kept.lists..][..lists]);
    }

    /// Drops the copy, and all that is above it on the stack.
    pub(super) fn drop_kept(&mut self, kept: Kept) {
        self.stack.truncate(kept.stack);
        self.kept_lists.truncate(kept.lists);
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, value: Value) {
        self.trail.write(&mut self.slots, slot, value);
    }

    /// The slot of a variable's element.
    pub(super) fn slot(&mut self, place: &Place) -> Flow<usize> {
        let variable = &self.rules.variables[place.variable];
        let Some(array) = self.instance.arrays.get(place.variable) else {
            let help = "declare it above the variables whose first values need it";
            return self.fail(
                Code::NoValue,
                format!("`{}` has no value yet", variable.name),
                variable.span,
                help,
            );
        };
        let mut offset = 0;
        for ((index, axis), (.., of)) in place.indices.iter().zip(&array.axes).zip(&variable.axes) {
            let value = self.eval(index)?;
            let Some(code) = axis.code(value) else {
                let what = if variable.is_set {
                    "a possible member of"
                } else {
                    "an index of"
                };
                return self.outside(
                    format!("is not {what} `{}`", variable.name),
                    (value, *of),
                    axis,
                    index.span,
                    variable.span,
                );
            };
            offset = offset * axis.size() + code;
        }
        Ok(array.slots.start + offset as usize)
    }
}
