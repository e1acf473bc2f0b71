//! One turn: guard, cost, body, clocks, `after`, `never`; and the record of where it leads.

use super::actions::Checked;
use super::operand::{Interval, Operand};
use super::refusal::Cause;
use super::subroutine::Body;
use super::{Binding, Lowering, Ports, Storage, Target, Trace};
use crate::ir::Function;
use crate::ir::builder::Builder;
use crate::ir::program::{Array, Comparison, Exit, Instruction, Program, Register};
use crate::model::rules::{COST, Joint, Move, Rules};
use crate::reference::Reason;

/// The most elements of a program's output, and of the events of one move.
const MOST_OUTPUT: usize = 1 << 22;
const MOST_EVENTS: usize = 1 << 12;
/// An end of turn that is longer than this is a subroutine.
const SHORT_END: usize = 48;

/// The registers that last for a whole turn.
pub(super) struct Frame {
    /// What the turn has added to each counter that some rule adds to.
    pub counters: Vec<Option<Register>>,
    pub events: Option<List>,
    /// For the last statement that was blocked: its number, the cell and the obstacle.
    pub cause: [Register; 3],
    output: Option<List>,
    tests_never: bool,
    pub is_end_shared: bool,
}

/// An array, and how much of it is in use.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub array: Array,
    pub length: Register,
}

impl Frame {
    pub fn new(builder: &mut Builder, rules: &Rules) -> Self {
        let counters = rules.counters.iter();
        Self {
            counters: counters
                .map(|counter| counter.is_charged.then(|| builder.register()))
                .collect(),
            events: None,
            cause: [(); 3].map(|()| builder.register()),
            output: None,
            tests_never: true,
            is_end_shared: false,
        }
    }

    /// Those that a failed `try` puts back.
    pub fn restorable(&self) -> Vec<Register> {
        let counters = self.counters.iter().flatten().copied();
        counters
            .chain(self.events.map(|events| events.length))
            .collect()
    }
}

impl Target<'_> {
    /// Makes every move from a packed state.
    ///
    /// For each that is legal, the output has its action, each counter that some rule adds to, and
    /// the words of the next state, whose like pieces it [may have sorted](super::sorting). If it is traced, the number of
    /// its events and the events follow. A refusal is `-1 - action`, its index in
    /// [`Program::refusals`], the cell and the obstacle.
    pub fn moves(self, trace: Trace) -> Program {
        self.build(trace, |lowering| {
            let events = if trace == Trace::Nothing {
                0
            } else {
                MOST_EVENTS
            };
            let width = 4 + lowering.rules.counters.len() + lowering.state.length as usize;
            let records = lowering.instance.actions.len() * (width + events / 64);
            let ports = lowering.open_ports((records + events).min(MOST_OUTPUT));
            if events > 0 {
                let (array, length) = (lowering.builder.array(events), lowering.builder.register());
                lowering.frame.events = Some(List { array, length });
            }
            lowering.restorable = lowering.frame.restorable();
            lowering.watches.is_enabled = true;
            lowering.calm_pieces();
            lowering.frame.is_end_shared = lowering.is_end_long();
            lowering.choose_undoing();
            lowering.choose_sorting();
            lowering.each_action(&mut |lowering, rule, action, checked| {
                lowering.turn_and_back(rule, action, checked, ports.input);
            });
            lowering.close_ports(&ports);
            ports
        })
    }

    /// Makes one move symbolically. The input is its action, and the output is that of
    /// [`Self::moves`], without a state.
    pub fn one_move(self, tests_never: bool) -> Program {
        self.chosen_move(tests_never, false)
    }

    /// The same, but if the move [ends in a number](Move::ends_in_number), a second input takes the place of that.
    pub fn one_of_series(self, tests_never: bool) -> Program {
        self.chosen_move(tests_never, true)
    }

    fn chosen_move(self, tests_never: bool, takes_number: bool) -> Program {
        self.build(Trace::Nothing, |lowering| {
            let mut ports = lowering.open_ports(1 + lowering.rules.counters.len());
            ports.input = lowering.builder.array(1 + usize::from(takes_number));
            lowering.restorable = lowering.frame.restorable();
            lowering.frame.tests_never = tests_never;
            let (action, done) = (ports.input.element(0), lowering.builder.label());
            lowering.chosen_action(action, &mut |lowering, rule, action, checked| {
                if let Some(last) = rule.parameters.last()
                    && takes_number
                    && rule.ends_in_number()
                {
                    let values = lowering.local_interval(last.local);
                    let number = Operand::held(ports.input.element(1), values);
                    lowering.locals[last.local] = Binding::Value(number);
                }
                lowering.turn(rule, action, checked);
                lowering.builder.jump(done);
            });
            lowering.builder.bind(lowering.refuge.dirty);
            lowering.stop_at(lowering.refuge.clean, Exit::Refused);
            lowering.builder.bind(done);
            lowering.close_ports(&ports);
            ports
        })
    }
}

impl<'a> Lowering<'a> {
    /// Takes in the state, and begins an output of at most `capacity` elements.
    pub fn open_ports(&mut self, capacity: usize) -> Ports {
        let ports = Ports {
            input: self.builder.array(self.state.length as usize),
            output: self.builder.array(capacity),
            written: self.builder.array(1),
        };
        let length = self.builder.register();
        self.frame.output = Some(List {
            array: ports.output,
            length,
        });
        self.assign(length, Operand::ZERO);
        self.take_input(ports.input);
        self.draw_occupancy(true);
        ports
    }

    /// The state must be as it was taken in.
    pub fn close_ports(&mut self, ports: &Ports) {
        self.draw_occupancy(false);
        if let Some(output) = self.frame.output {
            self.assign(
                ports.written.element(0),
                Operand::Held(output.length, Interval::ALL),
            );
        }
        self.builder.emit(Instruction::Stop(Exit::Done));
    }

    pub fn take_input(&mut self, input: Array) {
        for word in 0..self.state.length as usize {
            let (to, from) = (self.state.element(word), input.element(word));
            self.builder.emit(Instruction::Move { to, from });
        }
    }

    pub fn output(&mut self, value: Operand) {
        if let Some(output) = self.frame.output {
            self.push(output.array, output.length, value);
        }
    }

    fn is_end_long(&mut self) -> bool {
        let mut is_short = false;
        self.attempt::<()>(SHORT_END, |lowering| {
            lowering.with_refuge(true, |lowering| lowering.end_turn(Operand::ZERO));
            is_short = !lowering.builder.is_abandoned();
            None
        });
        !is_short
    }

    /// A turn, after which the state is as it was.
    fn turn_and_back(&mut self, rule: &'a Move, action: Operand, checked: Checked, input: Array) {
        let refuge = self.with_refuge(true, |lowering| lowering.turn(rule, action, checked));
        let (back, end) = (self.builder.label(), self.builder.label());
        if self.trace == Trace::Refusals {
            self.builder.jump(back);
            self.builder.bind(refuge.clean);
            self.builder.bind(refuge.dirty);
            let tag = self.compute(Function::Subtract, Operand::Constant(-1), action);
            self.output(tag);
            for register in self.frame.cause {
                self.output(Operand::Held(register, Interval::ALL));
            }
            self.builder.bind(back);
        } else {
            self.builder.bind(refuge.dirty);
        }
        self.undo_turn(input);
        self.calm_pieces();
        self.builder.jump(end);
        if self.trace < Trace::Refusals {
            self.builder.bind(refuge.clean);
        }
        self.builder.bind(end);
    }

    /// A turn, as far as the end of the move's body.
    pub fn begin_turn(&mut self, rule: &'a Move, checked: Checked) {
        (self.builder.span, self.effects.moved) = (rule.span, None);
        self.require_allowed(rule, checked);
        let writes = self.effects.writes;
        for register in self.frame.restorable() {
            self.assign(register, Operand::ZERO);
        }
        match &rule.cost {
            Some(charge) => self.charge(charge),
            None => self.add_to_counter(COST, Operand::ONE, false),
        }
        // Each turn sets its counters anew, so these need not be taken back.
        self.effects.writes = writes;
        self.note_last_statement(rule);
        self.block(&rule.body);
    }

    fn turn(&mut self, rule: &'a Move, action: Operand, checked: Checked) {
        self.begin_turn(rule, checked);
        if self.frame.is_end_shared {
            self.call(Body::EndOfTurn, &[action]);
        } else {
            let room = std::mem::replace(&mut self.room, self.effort.unrolled / 2);
            self.end_turn(action);
            self.room = room;
        }
    }

    pub fn end_turn(&mut self, action: Operand) {
        let (rules, arrays) = (self.rules, &self.instance.arrays);
        for (variable, _) in rules
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.is_clock)
        {
            let slot = arrays[variable].slots.start;
            let period = Operand::Constant(self.instance.domains[slot].size() as i64);
            let time = self.read(variable, Operand::count(slot));
            let next = self.or_zero(|lowering, wraps| {
                let next = lowering.compute_with(Function::Add, time, 1);
                lowering.jump_if(next, Comparison::AtLeast, period, wraps);
                next
            });
            self.write(Operand::count(slot), 0, next);
        }
        for block in &rules.after {
            self.block(block);
        }
        if self.frame.tests_never {
            self.require_not_forbidden();
        }
        self.record(action);
    }

    pub fn require_not_forbidden(&mut self) {
        for condition in &self.rules.never {
            self.builder.span = condition.span;
            let cause = Cause::new(Reason::Never, condition.span);
            self.refuse_by_parts(condition, Joint::Or, cause);
        }
    }

    fn record(&mut self, action: Operand) {
        self.sort_moved();
        self.output(action);
        for counter in self.frame.counters.clone().into_iter().flatten() {
            self.output(self.peek(counter, Interval::ALL));
        }
        if let Storage::Packed(_) = self.storage {
            for word in 0..self.state.length as usize {
                self.output(Operand::Held(self.state.element(word), Interval::ALL));
            }
        }
        if let Some(List { array, length }) = self.frame.events {
            let count = self.peek(length, Interval::new(0, array.length.into()));
            self.output(count);
            let last = self.compute_with(Function::Subtract, count, 1);
            self.count_up(Operand::ZERO, last, &mut |lowering, index| {
                let event = lowering.load(array, index, Interval::ALL);
                lowering.output(event);
            });
        }
    }
}
