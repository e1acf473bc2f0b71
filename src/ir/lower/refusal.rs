//! Where a blocked statement goes, and `try`.

use super::operand::{Interval, Operand};
use super::{Lowering, Trace};
use crate::diagnostic::Span;
use crate::ir::builder::Builder;
use crate::ir::program::{Comparison, Instruction, Label, Register};
use crate::model::rules::{Block, Expr, Joint};
use crate::reference::Reason;

/// The end of the move, the `try` or the subroutine that a blocked statement cancels.
#[derive(Clone, Copy)]
pub(super) struct Refuge {
    /// Where to go if nothing has been written since it began, and where otherwise.
    pub clean: Label,
    pub dirty: Label,
    writes: u64,
    /// Whether the whole move is surely cancelled.
    pub is_final: bool,
    /// The cell whose hook is running, or `none`.
    pub here: Operand,
}

/// Why a statement is blocked.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    /// The tile or the kind in it is a blank, which `cell` or `obstacle` fills in.
    pub reason: Reason,
    pub span: Span,
    pub cell: Operand,
    /// The piece that is in the way, or `none`.
    pub obstacle: Operand,
}

impl Refuge {
    pub fn new(builder: &mut Builder, writes: u64) -> Self {
        let (clean, dirty) = (builder.label(), builder.label());
        Self {
            clean,
            dirty,
            writes,
            is_final: true,
            here: Operand::ZERO,
        }
    }
}

impl Cause {
    pub fn new(reason: Reason, span: Span) -> Self {
        Self {
            reason,
            span,
            cell: Operand::ZERO,
            obstacle: Operand::ZERO,
        }
    }

    pub fn at(self, cell: Operand) -> Self {
        Self { cell, ..self }
    }
}

impl<'a> Lowering<'a> {
    /// Lowers `body` so that what is blocked in it goes to a new refuge, and returns that.
    pub fn with_refuge(&mut self, is_final: bool, body: impl FnOnce(&mut Self)) -> Refuge {
        let mut refuge = Refuge::new(&mut self.builder, self.effects.writes);
        (refuge.is_final, refuge.here) = (is_final, self.refuge.here);
        let outer = std::mem::replace(&mut self.refuge, refuge);
        body(self);
        std::mem::replace(&mut self.refuge, outer)
    }

    /// Where a statement that is blocked here goes.
    pub fn blocked(&self) -> Label {
        match self.effects.writes == self.refuge.writes {
            true => self.refuge.clean,
            false => self.refuge.dirty,
        }
    }

    /// Blocks the statement if `test` jumps to the label that it is given.
    pub fn refuse_when(&mut self, cause: Cause, test: impl FnOnce(&mut Self, Label)) {
        if self.trace < Trace::Refusals {
            return test(self, self.blocked());
        }
        let (refused, allowed) = (self.builder.label(), self.builder.label());
        test(self, refused);
        self.builder.jump(allowed);
        self.builder.bind(refused);
        let site = Operand::count(self.refusals.len());
        self.refusals.push((cause.reason, cause.span));
        for (register, value) in
            self.frame
                .cause
                .into_iter()
                .zip([site, cause.cell, cause.obstacle])
        {
            self.assign(register, value);
        }
        self.builder.jump(self.blocked());
        self.builder.bind(allowed);
    }

    /// Blocks the statement if a part of `condition` refuses it. A trace names that part.
    pub fn refuse_by_parts(&mut self, condition: &'a Expr, joint: Joint, cause: Cause) {
        let parts = match self.trace {
            Trace::Refusals => condition.parts(joint, cause.span),
            _ => vec![(condition, cause.span)],
        };
        for (part, span) in parts {
            self.refuse_when(Cause { span, ..cause }, |lowering, refused| {
                lowering.branch(part, joint == Joint::Or, refused);
            });
        }
    }

    pub fn refuse_if_zero(&mut self, operand: Operand, cause: Cause) {
        self.refuse_when(cause, |lowering, refused| {
            lowering.jump_if(operand, Comparison::Equal, Operand::ZERO, refused);
        });
    }

    /// Most often all the tests of a `try` come before its writes, and nothing need be saved.
    pub fn try_else(&mut self, body: &'a Block, otherwise: &'a Block) {
        let end = self.builder.label();
        let run = |lowering: &mut Self| {
            lowering.nesting.tries += 1;
            let refuge = lowering.with_refuge(false, |lowering| lowering.block(body));
            lowering.nesting.tries -= 1;
            refuge
        };
        let unsaved = self.attempt(usize::MAX, |lowering| {
            Some(run(lowering)).filter(|refuge| !lowering.builder.is_used(refuge.dirty))
        });
        let refuge = unsaved.unwrap_or_else(|| {
            let (state, trail) = (self.save_state(), self.save_occupancy());
            let variables = self.restorable.clone();
            let copy = |&variable: &Register| {
                let value = self.peek(variable, Interval::ALL);
                self.variable(value)
            };
            let copies: Vec<Register> = variables.iter().map(copy).collect();
            let lists = self.save_lists(body);
            let refuge = self.tentatively(run);
            self.builder.jump(end);
            self.builder.bind(refuge.dirty);
            self.restore_state(&state);
            self.restore_occupancy(trail);
            self.wake_disturbed();
            self.restore_lists(&lists);
            for (to, from) in variables.into_iter().zip(copies) {
                self.builder.emit(Instruction::Move { to, from });
            }
            self.builder.jump(refuge.clean);
            refuge
        });
        self.builder.jump(end);
        self.builder.bind(refuge.clean);
        self.block(otherwise);
        self.builder.bind(end);
    }
}
