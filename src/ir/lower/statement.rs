//! What statements do.

use super::Lowering;
use super::operand::{Interval, Operand};
use super::refusal::Cause;
use super::set::Part;
use crate::ir::Function;
use crate::ir::program::{Comparison, Label};
use crate::model::rules::{
    Binders, Block, Charge, DECIMAL_ONE, Effect, Expr, Joint, Set, SetOp, Statement,
};
use crate::reference::Reason;

/// The fuel for one round of `while` or `settle`.
pub(super) const ROUND: i64 = 8;
/// A condition of so many instructions is worth a test that may make it needless.
const LONG_CONDITION: usize = 12;

impl<'a> Lowering<'a> {
    pub fn block(&mut self, block: &'a [Statement]) {
        let span = self.builder.span;
        self.scope(|lowering| lowering.statements(block, |_| ()));
        self.builder.span = span;
    }

    pub fn statement(&mut self, statement: &'a Statement) {
        self.node((), |lowering| {
            lowering.with_statement(statement, |lowering| {
                lowering.scope(|lowering| lowering.effect(statement));
            });
        });
    }

    fn effect(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.effect {
            Effect::Assign(place, value) | Effect::Update(place, value) => {
                let (slot, value) = (self.slot(place), self.value(value));
                let stored = self.stored_form(place.variable, slot, value);
                match statement.effect {
                    Effect::Assign(..) => self.write_or_hold(slot, stored),
                    _ => self.write(slot, 0, stored),
                }
            }
            Effect::Fill(variable, set) => self.fill(*variable, set),
            Effect::Charge(charge) => self.charge(charge),
            Effect::Let(local, value) => self.assign_local(*local, value),
            Effect::LetList(list, set) => self.assign_list(*list, set),
            Effect::Step(piece, heading) => {
                let (piece, heading) = (self.value(piece), self.value(heading));
                self.step(piece, heading, span);
            }
            Effect::Place(piece, cell) => {
                let (piece, cell) = (self.value(piece), self.value(cell));
                self.place(piece, cell, span);
            }
            Effect::Remove(piece) => {
                let piece = self.value(piece);
                self.remove(piece, span);
            }
            Effect::Require(condition) => {
                let cause = Cause::new(Reason::Require, span).at(self.refuge.here);
                self.refuse_by_parts(condition, Joint::And, cause);
            }
            Effect::If(arms, otherwise) => {
                let end = self.builder.label();
                if let ([(condition, block)], []) = (&arms[..], &otherwise[..]) {
                    self.jump_if_done(condition, block, end);
                }
                for (condition, block) in arms {
                    let next = self.builder.label();
                    self.branch(condition, false, next);
                    self.block(block);
                    self.builder.jump(end);
                    self.builder.bind(next);
                }
                self.block(otherwise);
                self.builder.bind(end);
            }
            Effect::For(binders, body) => self
                .attempt(usize::MAX, |lowering| lowering.add_by_words(binders, body))
                .or_else(|| self.loop_by_cases(binders, body))
                .unwrap_or_else(|| self.for_loop(binders, body)),
            Effect::Repeat(count, body) => {
                let (turns, loops) = (
                    Part::Range(Operand::ONE, self.value(count)),
                    self.nesting.loops,
                );
                self.each(&[turns], &mut |lowering, _| lowering.loop_body(loops, body));
            }
            Effect::While(condition, body) => {
                if self
                    .attempt(0, |lowering| lowering.evaluate_while(condition, body))
                    .is_some()
                {
                    return;
                }
                let (end, loops) = (self.builder.label(), self.nesting.loops);
                self.repeat(|lowering, again| {
                    lowering.branch(condition, false, end);
                    lowering.loop_body(loops, body);
                    lowering.burn(Operand::Constant(ROUND));
                    lowering.builder.jump(again);
                });
                self.builder.bind(end);
            }
            Effect::Settle(body) => self.settle(body),
            Effect::Try(body, otherwise) => self.try_else(body, otherwise),
            Effect::Together { swapping, body } => self.together(*swapping, body),
            Effect::Perform(call) => {
                let arguments = self.arguments(call);
                self.inline(
                    &self.rules.actions[call.callee],
                    &arguments,
                    |lowering, body| lowering.block(body),
                );
            }
            Effect::Fail { .. } => _ = self.fault(),
            Effect::Print(_) => _ = self.defer(),
        }
    }

    pub fn for_loop(&mut self, binders: &'a Binders, body: &'a Block) {
        let loops = self.nesting.loops;
        self.each_binding(&binders.bound, None, &mut |lowering| {
            let skip = lowering.builder.label();
            if let Some(filter) = &binders.filter {
                lowering.jump_if_done(filter, body, skip);
                lowering.branch(filter, false, skip);
            }
            if lowering.builder.is_reachable() {
                lowering.loop_body(loops, body);
            }
            lowering.builder.bind(skip);
        });
    }

    /// Jumps past a long condition if all that it leads to is storing a value that is there already,
    /// as in `if … { add x to seen }`.
    fn jump_if_done(&mut self, condition: &'a Expr, body: &'a Block, target: Label) -> Option<()> {
        let [Statement { effect, .. }] = &body[..] else {
            return None;
        };
        let (Effect::Assign(place, value) | Effect::Update(place, value)) = effect else {
            return None;
        };
        if !self.is_optimised() || self.held.is_some() || self.is_out_of_work() {
            return None;
        }
        let slot = Operand::Constant(self.evaluate(|lowering| lowering.slot(place))??);
        let stored = self.evaluate(|lowering| {
            let value = lowering.value(value);
            lowering.stored_form(place.variable, slot, value)
        })??;
        if self.faultless_length(condition, std::iter::empty())? >= LONG_CONDITION {
            self.effects.shortcuts.skips_done = true;
            let code = self.read_code(slot, 0);
            self.jump_if(code, Comparison::Equal, Operand::Constant(stored), target);
        }
        Some(())
    }

    /// `outer` is how deep in loops its own loop is.
    pub fn loop_body(&mut self, outer: u32, body: &'a [Statement]) {
        self.note_earlier_turns(outer);
        self.block(body);
    }

    /// In a loop that is not unrolled, what is lowered later may have been done already.
    pub fn note_earlier_turns(&mut self, outer: u32) {
        self.effects.writes += u64::from(self.nesting.loops > outer);
    }

    fn fill(&mut self, variable: usize, set: &'a Set) {
        if let SetOp::Reach(search) = &set.op
            && self
                .attempt(usize::MAX, |lowering| {
                    lowering.reach_by_words(variable, search)
                })
                .is_some()
        {
            return;
        }
        let members = self.members(set);
        match self.runs(variable).filter(|_| self.held.is_none()) {
            Some(runs) => {
                for run in runs {
                    self.set_bits(run.word, self.run_mask(run) << run.shift, false);
                }
            }
            None => {
                let slots = &self.instance.arrays[variable].slots;
                let slots = Part::Range(
                    Operand::count(slots.start),
                    Operand::Constant(slots.end as i64 - 1),
                );
                self.each(&[slots], &mut |lowering, slot| {
                    lowering.write_or_hold(slot, Operand::ZERO)
                });
            }
        }
        for part in members {
            self.each(&[part], &mut |lowering, member| {
                let slot = lowering.element(variable, &[member], lowering.exits.fault);
                lowering.write_or_hold(slot, Operand::ONE);
            });
        }
    }

    pub fn charge(&mut self, charge: &'a Charge) {
        let amount = self.value(&charge.amount);
        let amount = self.confine(amount, Interval::new(0, i64::MAX), self.exits.fault);
        self.add_to_counter(charge.counter, amount, charge.is_decimal);
    }

    pub fn add_to_counter(&mut self, counter: usize, amount: Operand, is_decimal: bool) {
        let Some(total) = self.frame.counters[counter] else {
            return;
        };
        let is_scaled = self.rules.counters[counter].is_decimal && !is_decimal;
        let unit = if is_scaled { DECIMAL_ONE } else { 1 };
        let amount = self.compute_with(Function::Multiply, amount, unit);
        self.effects.writes += 1;
        self.update(total, Interval::new(0, i64::MAX), Function::Add, amount);
    }

    /// A `while` that does the same in every state, and leaves no code.
    fn evaluate_while(&mut self, condition: &'a Expr, body: &'a Block) -> Option<()> {
        while self.builder.is_reachable() && self.truth(condition).constant()? != 0 {
            if self.is_out_of_work() {
                return None;
            }
            self.block(body);
        }
        Some(())
    }
}
