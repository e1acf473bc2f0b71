//! `together`: assignments and steps that are held back, and then made at once.

use super::gather::{Guarded, ListId, Records};
use super::motion::Stride;
use super::operand::Operand;
use super::refusal::Cause;
use super::{Lowering, Trace};
use crate::diagnostic::Span;
use crate::ir::Function;
use crate::ir::program::{Comparison, Label};
use crate::model::rules::Block;
use crate::reference::Reason;

/// The lists of the `together` that is being lowered.
pub(super) struct Held {
    /// Each record is a slot and what to store there.
    writes: ListId,
    /// Each record is a piece, a heading, and the number of its statement in `spans`.
    steps: ListId,
    spans: Vec<Span>,
    is_swapping: bool,
}

impl<'a> Lowering<'a> {
    pub fn write_or_hold(&mut self, slot: Operand, stored: Operand) {
        let Some(held) = &self.held else {
            return self.write(slot, 0, stored);
        };
        self.effects.writes += 1;
        self.append(held.writes, &[slot, stored]);
    }

    pub fn hold_step(&mut self, piece: Operand, heading: Operand, span: Span) {
        let Some(held) = &mut self.held else {
            return;
        };
        if !held.spans.contains(&span) {
            held.spans.push(span);
        }
        let statement = held
            .spans
            .iter()
            .position(|&other| other == span)
            .unwrap_or(0);
        // Only a refusal tells the statements apart.
        let statement = if self.trace == Trace::Refusals {
            statement
        } else {
            0
        };
        let steps = held.steps;
        self.effects.writes += 1;
        self.append(steps, &[piece, heading, Operand::count(statement)]);
    }

    pub fn together(&mut self, is_swapping: bool, body: &'a Block) {
        match &self.held {
            Some(outer) if outer.is_swapping == is_swapping => return self.block(body),
            Some(_) => return self.builder.jump(self.exits.fault),
            None => {}
        }
        let (writes, steps) = (self.begin_list(Guarded::All), self.begin_list(Guarded::All));
        self.held = Some(Held {
            writes,
            steps,
            spans: Vec::new(),
            is_swapping,
        });
        self.block(body);
        let spans = self.held.take().map(|held| held.spans).unwrap_or_default();
        let (steps, writes) = (self.end_list(), self.end_list());
        self.each_record(&writes, &mut |lowering, _, record| {
            lowering.write(record[0], 0, record[1])
        });

        let strides = self.lift(&steps, &spans);
        let loops = self.nesting.loops;
        self.each_record(&strides, &mut |lowering, rank, record| {
            lowering.with_span(record[4], &spans, &mut |lowering, span| {
                lowering.land(stride(record), span);
                if !is_swapping {
                    lowering.refuse_swaps(stride(record), rank, &strides, span);
                }
            });
        });
        self.each_record(&strides, &mut |lowering, _, record| {
            lowering.note_earlier_turns(loops);
            lowering.arrive(stride(record));
        });
    }

    /// Lowers `body` with the span of the statement that a step came from.
    fn with_span(
        &mut self,
        statement: Operand,
        spans: &[Span],
        body: &mut dyn FnMut(&mut Self, Span),
    ) {
        for (number, &span) in (0..).zip(spans) {
            let is_this = self.compute_with(Function::Equal, statement, number);
            self.when(is_this, |lowering| body(lowering, span));
        }
    }

    /// Takes each piece that steps off the grid. A record of the result is a [`Stride`], and then
    /// its statement.
    fn lift(&mut self, steps: &Records, spans: &[Span]) -> Records {
        let strides = self.begin_list(Guarded::All);
        self.each_record(steps, &mut |lowering, rank, record| {
            let &[piece, heading, statement] = record else {
                return;
            };
            lowering.each_earlier(steps, rank, &mut |lowering, other| {
                lowering.jump_if(piece, Comparison::Equal, other[0], lowering.exits.fault);
            });
            let from = lowering.position(piece);
            lowering.with_span(statement, spans, &mut |lowering, span| {
                lowering.refuse_if_zero(from, Cause::new(Reason::Absent, span));
            });
            let from = lowering.some_cell(from);
            let to = lowering.compute(Function::Step, from, heading);
            lowering.relocate(piece, from, Operand::ZERO);
            lowering.append(strides, &[piece, heading, from, to, statement]);
        });
        self.end_list()
    }

    fn each_earlier(
        &mut self,
        records: &Records,
        rank: Operand,
        body: &mut dyn FnMut(&mut Self, &[Operand]),
    ) {
        self.each_record(records, &mut |lowering, other, record| {
            let is_earlier = lowering.compute(Function::Less, other, rank);
            lowering.when(is_earlier, |lowering| body(lowering, record));
        });
    }

    fn land(&mut self, stride: Stride, span: Span) {
        let to = self.require_room(stride.piece, stride.to, false, span);
        self.relocate(stride.piece, Operand::ZERO, to);
    }

    /// Blocks a step that passes through an earlier one.
    fn refuse_swaps(&mut self, step: Stride, rank: Operand, strides: &Records, span: Span) {
        self.refuse_when(
            Cause::new(Reason::Swap, span).at(step.to),
            |lowering, refused| {
                lowering.each_earlier(strides, rank, &mut |lowering, record| {
                    let (other, apart) = (stride(record), lowering.builder.label());
                    lowering.jump_if(step.heading, Comparison::Equal, other.heading, apart);
                    lowering.jump_unless_displaces(step, other, apart);
                    lowering.jump_unless_displaces(other, step, apart);
                    lowering.builder.jump(refused);
                    lowering.builder.bind(apart);
                });
            },
        );
    }

    /// Jumps unless `mover` is solid, and ends on a cell that `other` began on.
    fn jump_unless_displaces(&mut self, mover: Stride, other: Stride, target: Label) {
        let displaces = self.builder.label();
        let is_solid = self.is_solid(mover.piece);
        self.jump_if_zero(is_solid, target);
        let cells = self.footprint(mover.piece, mover.to, Operand::ONE);
        self.each_part(&cells, |lowering, cell| {
            lowering.jump_if_covers(other.piece, other.from, cell, displaces);
        });
        self.builder.jump(target);
        self.builder.bind(displaces);
    }
}

fn stride(record: &[Operand]) -> Stride {
    Stride {
        piece: record[0],
        heading: record[1],
        from: record[2],
        to: record[3],
    }
}
