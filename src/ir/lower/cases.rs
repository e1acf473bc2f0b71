//! Code that is lowered once for each value of something, so that in each copy that is a constant.

use super::Lowering;
use super::local::assigns;
use super::operand::Operand;
use crate::ir::program::Comparison;
use crate::model::rules::{Binders, Block, SetOp};

/// The most values that are told apart by a chain of tests.
const MOST_CASES: u64 = 64;
/// The most copies of a loop, and the most instructions in all of them.
const MOST_COPIES: u64 = 20;
const LONGEST_COPIES: usize = 384;

impl<'a> Lowering<'a> {
    /// Lowers `lower` once for each value that `subject` may have.
    pub fn by_cases(
        &mut self,
        subject: Operand,
        mut lower: impl FnMut(&mut Self, Operand) -> Operand,
    ) -> Operand {
        let values = self.interval(subject);
        if values.size() > MOST_CASES {
            return self.defer();
        }
        let mut merge = self.begin_merge();
        for case in (values.low..=values.high).map(Operand::Constant) {
            let next = self.builder.label();
            self.jump_if(subject, Comparison::Unequal, case, next);
            let value = lower(self, case);
            self.deliver(&mut merge, value);
            self.builder.bind(next);
        }
        self.defer();
        self.end_merge(merge)
    }

    /// A short loop over a range whose ends follow from one name with few values, as in
    /// `for i in 1..n { row[i - 1] = row[i] }`. Each copy is unrolled, so no index is left to work out.
    pub fn loop_by_cases(&mut self, binders: &'a Binders, body: &'a Block) -> Option<()> {
        let SetOp::Range(first, last) = &binders.bound[0].1.op else {
            return None;
        };
        let has_fixed_ends = |lowering: &mut Self| {
            let is_fixed = |end| lowering.evaluate(|lowering| lowering.value(end)).is_some();
            [first, last].into_iter().all(is_fixed)
        };
        if !self.is_optimised() || self.is_out_of_work() || has_fixed_ends(self) {
            return None;
        }
        let name = (0..self.locals.len()).find(|&name| {
            let values = self.local_interval(name);
            (2..=MOST_COPIES).contains(&values.size())
                && !assigns(body, name)
                && self.with_local(name, Operand::Constant(values.high), has_fixed_ends)
        })?;
        self.attempt(self.room.min(LONGEST_COPIES), |lowering| {
            lowering.effects.shortcuts.copies_loops = true;
            let subject = lowering.local(name);
            lowering.by_cases(subject, |lowering, case| {
                lowering.with_local(name, case, |lowering| lowering.for_loop(binders, body));
                Operand::ZERO
            });
            Some(())
        })
    }
}
