//! The evaluator's state, and the order of one turn.

use super::search::Frontier;
use super::table::Filling;
use super::trail::Trail;
use super::{Domain, Instance, Replay, State};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::rules::*;
use crate::{allowance, limits};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The turns and loop rounds between two looks at the limits of time and memory.
const WORK_BETWEEN_CHECKS: u64 = 1 << 13;

/// Why evaluation stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The move does not exist. [`Machine::refusal`] says why.
    Blocked,
    /// The rules are in error, or a limit is passed. [`Machine::take_fault`] says how.
    Fault,
}

pub(crate) type Flow<T> = Result<T, Halt>;

/// Why a move does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Refusal {
    pub reason: Reason,
    /// The guard, statement or `never` that refused; of a condition with several parts, that part.
    pub span: Span,
    /// The cell that could not be entered or whose hook refused, or `NONE`.
    pub cell: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reason {
    Guard,
    Require,
    Never,
    /// There is no such piece, or it is off the grid.
    Absent,
    Edge,
    Solid {
        tile: usize,
    },
    Occupied {
        kind: usize,
    },
    /// Two pieces would pass through each other.
    Swap,
}

/// Something that happened during a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A piece went from one cell to another, either of which may be `NONE`. A step has a heading.
    Moved {
        piece: usize,
        from: Value,
        to: Value,
        heading: Option<Value>,
    },
    /// A hook of this tile fired.
    Hook { tile: usize },
}

/// A step or an assignment that `together` holds back.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Step {
        piece: usize,
        heading: Value,
        span: Span,
    },
    Assign {
        slot: usize,
        value: Value,
    },
}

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
    /// The searches that may be gone on with, each by its local.
    pub(super) frontiers: FxHashMap<usize, Frontier>,
    pub(super) filling: Filling,
    /// Members of the sets being walked, and arguments on their way to a call.
    pub(super) stack: Vec<Value>,
    /// For the move in hand: the members that have a choice, and their choices.
    pub(super) choices: Option<(&'a Domain, &'a [Value])>,
    pub(super) held: Option<Vec<Held>>,
    /// Whether the `together` that holds them is `swapping`.
    pub(super) swapping: bool,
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
    unchecked_work: u64,
    pub(super) fault: Option<Diagnostic>,
    pub(super) solution: Option<&'a Replay>,
    pub(super) printed: String,
    /// What has happened so far, if that is asked for.
    pub(super) trace: Option<super::Trace>,
    /// The states that output has asked for, and which of them are within each cost, or are best.
    pub(super) listed_states: Vec<Arc<[Value]>>,
    pub(super) state_lists: FxHashMap<Option<Value>, std::ops::Range<Value>>,
}

impl<'a> Machine<'a> {
    pub fn load(&mut self, state: &[Value]) {
        self.slots.copy_from_slice(state);
        self.begin();
    }

    /// Makes a move from `state`. After it, `tally` and `events` say what it did.
    pub fn play(
        &mut self,
        state: &[Value],
        action: usize,
    ) -> Result<Result<State, Refusal>, Diagnostic> {
        self.load(state);
        match self.turn(action) {
            Ok(()) => {
                let mut next = self.slots.clone();
                self.instance.canonicalize(&mut next);
                Ok(Ok(next))
            }
            Err(Halt::Blocked) => Ok(Err(self.refusal)),
            Err(_) => Err(self.take_fault()),
        }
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
            frontiers: FxHashMap::default(),
            filling: Filling::default(),
            stack: Vec::new(),
            choices: None,
            held: None,
            swapping: false,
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
        (self.held, self.hooks) = (None, 0);
        (self.here, self.fuel) = (NONE, limits::FUEL);
    }

    /// One turn: guard, cost, body, clocks, `after`, `never`. The slots are left unsorted.
    #[inline]
    pub fn turn(&mut self, action: usize) -> Flow<()> {
        self.advance(action).and_then(|()| self.check_never())
    }

    /// A turn, up to `never`.
    pub fn advance(&mut self, action: usize) -> Flow<()> {
        let (instance, rules) = (self.instance, self.rules);
        let (rule, arguments) = self.choose(action);
        self.count_work(1, rule.span)?;
        for (parameter, &value) in rule.parameters.iter().zip(arguments) {
            if matches!(parameter.of, Type::Piece(_))
                && value != NONE
                && !self.is_present(value as usize)
            {
                return self.refuse(Reason::Absent, parameter.domain.span, NONE);
            }
        }
        self.check_absent_choices(rule)?;
        if let Some(guard) = &rule.guard
            && let Some(part) = self.refusing_part(guard, Joint::And, guard.span)?
        {
            return self.refuse(Reason::Guard, part, NONE);
        }
        self.tally[MOVES] = 1;
        match &rule.cost {
            Some(charge) => self.charge(charge)?,
            None => self.add_to(COST, 1, false, rule.span)?,
        }
        self.run(&rule.body)?;
        for (id, clock) in rules
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.is_clock)
        {
            let slot = instance.arrays[id].slots.start;
            let time = (self.slots[slot] + 1) % instance.domains[slot].size() as Value;
            self.tell_write(id, slot, time, clock.span);
            self.set(slot, time);
        }
        rules.after.iter().try_for_each(|block| self.run(block))
    }

    /// Gives the parameters of an action's move their values.
    pub(super) fn choose(&mut self, action: usize) -> (&'a Move, &'a [Value]) {
        let (rule, arguments) = self.instance.action(action);
        for (parameter, &value) in rule.parameters.iter().zip(arguments) {
            self.locals[parameter.local] = value;
        }
        if rule.choices.is_some() {
            let choosers = &self.instance.choosers[self.instance.actions[action].rule];
            self.choices = Some((choosers, &arguments[rule.parameters.len()..]));
        }
        (rule, arguments)
    }

    /// A piece that is off the grid has no choice to make, so of the moves that differ only in its
    /// choice, one exists. That is the one with the first value; or with `stay`, if it is offered
    /// and the piece has a name, since a rule may then still step it.
    fn check_absent_choices(&mut self, rule: &Move) -> Flow<()> {
        let (Some((members, parameter)), Some((choosers, choices))) = (&rule.choices, self.choices)
        else {
            return Ok(());
        };
        if !members.holds_pieces() {
            return Ok(());
        }
        for (piece, &choice) in choosers.values().zip(choices) {
            if self.is_present(piece as usize) {
                continue;
            }
            let is_named = !self.rules.kinds[self.instance.pieces[piece as usize].kind].many;
            let first = self.list(&parameter.domain)?;
            let offered = &self.stack[first..];
            let stays = is_named && parameter.of == Type::Direction && offered.contains(&0);
            let idle = if stays { 0 } else { offered[0] };
            self.stack.truncate(first);
            if choice != idle {
                return self.refuse(Reason::Absent, members.span, NONE);
            }
        }
        Ok(())
    }

    pub fn bind(&mut self, local: usize, value: Value) {
        self.locals[local] = value;
    }

    pub fn check_never(&mut self) -> Flow<()> {
        for condition in &self.rules.never {
            if let Some(part) = self.refusing_part(condition, Joint::Or, condition.span)? {
                return self.refuse(Reason::Never, part, NONE);
            }
        }
        Ok(())
    }

    /// The first [part](Expr::parts) of a condition that refuses the move, if any does.
    pub(super) fn refusing_part(
        &mut self,
        condition: &Expr,
        joint: Joint,
        whole: Span,
    ) -> Flow<Option<Span>> {
        let Some([first, second]) = condition.sides(joint) else {
            let refuses = self.test(condition)? == (joint == Joint::Or);
            return Ok(refuses.then_some(whole));
        };
        match self.refusing_part(first, joint, first.span)? {
            None => self.refusing_part(second, joint, second.span),
            found => Ok(found),
        }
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

    #[cold]
    pub(super) fn outside<T>(
        &mut self,
        complaint: String,
        (value, of): (Value, Type),
        domain: &Domain,
        span: Span,
        declared: Span,
    ) -> Flow<T> {
        let show = |value| self.instance.show(value, of, &[]);
        let allowed = match (domain, domain.size()) {
            (_, 0) => "no value at all is allowed".into(),
            (Domain::Range(first, _), count) => {
                format!(
                    "the range is {}..{}",
                    show(*first),
                    show(domain.value(count - 1))
                )
            }
            _ => "declared here".into(),
        };
        self.fault = Some(
            Diagnostic::new(Code::OutOfRange, format!("{} {complaint}", show(value)))
                .label(span, format!("this gives {}", show(value)))
                .label(declared, allowed)
                .help("widen the declaration, or rule the case out first with `when`, `require` or `if`"),
        );
        Err(Halt::Fault)
    }

    pub(super) fn refuse<T>(&mut self, reason: Reason, span: Span, cell: Value) -> Flow<T> {
        self.refusal = Refusal { reason, span, cell };
        Err(Halt::Blocked)
    }

    #[cold]
    pub(super) fn fail<T>(
        &mut self,
        code: Code,
        message: impl Into<String>,
        span: Span,
        help: &str,
    ) -> Flow<T> {
        self.fault = Some(
            Diagnostic::new(code, message)
                .label(span, "it happens here")
                .help(help),
        );
        Err(Halt::Fault)
    }

    /// Counts `amount` turns of a loop against the limit for one move.
    #[inline]
    pub(super) fn burn(&mut self, amount: u64, span: Span) -> Flow<()> {
        match self.fuel.checked_sub(amount) {
            Some(left) => {
                self.fuel = left;
                self.count_work(amount, span)
            }
            None => {
                let message = format!("this takes more than {} steps in one move", limits::FUEL);
                self.fail(
                    Code::EndlessLoop,
                    message,
                    span,
                    "make sure that the loop ends, or walk through smaller sets",
                )
            }
        }
    }

    #[inline]
    fn count_work(&mut self, amount: u64, span: Span) -> Flow<()> {
        self.unchecked_work += amount;
        if self.unchecked_work < WORK_BETWEEN_CHECKS {
            return Ok(());
        }
        self.check_limits(0, span)
    }

    /// Fails if this thread's allowance is spent, or has no room for `values` more on the stack.
    #[cold]
    pub(super) fn check_limits(&mut self, values: usize, span: Span) -> Flow<()> {
        self.unchecked_work = 0;
        let bytes = self.trail.bytes()
            + size_of_val(&self.events[..])
            + size_of_val(self.held.as_deref().unwrap_or_default())
            + (self.stack.len() + values) * size_of::<Value>()
            + self.printed.len();
        allowance::check(bytes).map_err(|limit| {
            self.fault = Some(limit.report().label(span, "while running this"));
            Halt::Fault
        })
    }

    /// The error behind a [`Halt::Fault`].
    pub fn take_fault(&mut self) -> Diagnostic {
        self.fault.take().unwrap_or_else(|| {
            self.instance
                .internal_error("evaluation stopped without a reason")
        })
    }
}
