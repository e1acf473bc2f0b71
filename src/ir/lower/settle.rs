//! `settle`: rounds of some statements, until one leaves the state as it was.

use super::Lowering;
use super::operand::Operand;
use super::statement::ROUND;
use crate::model::rules::{Effect, Statement};

impl<'a> Lowering<'a> {
    pub fn settle(&mut self, body: &'a [Statement]) {
        if self
            .attempt(usize::MAX, |lowering| lowering.settle_after_settling(body))
            .is_some()
        {
            return;
        }
        let loops = self.nesting.loops;
        self.repeat(|lowering, again| {
            lowering.burn(Operand::Constant(ROUND));
            let before = lowering.save_state();
            lowering.loop_body(loops, body);
            lowering.jump_if_changed(&before, again);
        });
    }

    /// Where a round begins with a `settle` of its own, and the rest of it then changes nothing, the next
    /// round would change nothing at all. It is left out, if the state is all that it could change.
    fn settle_after_settling(&mut self, body: &'a [Statement]) -> Option<()> {
        let (first, rest) = body
            .split_first()
            .filter(|(first, _)| self.settles(first))?;
        (self.is_optimised() && self.held.is_none() && !self.is_out_of_work()).then_some(())?;
        self.builder.flush();
        let (start, loops, end) = (
            self.builder.code.len(),
            self.nesting.loops,
            self.builder.label(),
        );
        let others = |lowering: &Self| (lowering.effects.calls, lowering.list_writes);
        let others_before = others(self);
        self.repeat(|lowering, again| {
            lowering.burn(Operand::Constant(ROUND));
            let (before, has_changed) = (lowering.save_state(), lowering.builder.label());
            lowering.loop_body(loops, std::slice::from_ref(first));
            let between = lowering.save_state();
            lowering.block(rest);
            lowering.jump_if_changed(&between, has_changed);
            lowering.builder.jump(end);
            lowering.builder.bind(has_changed);
            lowering.jump_if_changed(&before, again);
        });
        self.builder.bind(end);
        self.builder.flush();
        self.effects.shortcuts.skips_rounds = true;
        let mut written = self.builder.code[start..]
            .iter()
            .filter_map(|instruction| instruction.destination());
        (others(self) == others_before
            && !written.any(|register| self.restorable.contains(&register)))
        .then_some(())
    }

    /// Whether a statement is a `settle`, or a plain call of one.
    fn settles(&self, statement: &Statement) -> bool {
        match &statement.effect {
            Effect::Settle(_) => true,
            Effect::Perform(call) if call.arguments.is_empty() => {
                matches!(&self.rules.actions[call.callee].body[..], [only] if self.settles(only))
            }
            _ => false,
        }
    }
}
