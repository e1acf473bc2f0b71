//! Which part of a body is on a cell, by one look-up in the occupancy map.
//!
//! The checker spells `piece at cell` out as a search among the piece's parts. That is undone here.

use super::Lowering;
use super::operand::Operand;
use crate::ir::Function;
use crate::model::rules::{Binders, Expr, NONE, Op, Set, SetOp, Unary};

impl<'a> Lowering<'a> {
    /// The part of a solid body that is on some cell, or `none`, if `test` asks just that of each.
    pub fn part_on_cell(&mut self, binders: &'a Binders, test: &'a Expr) -> Option<Operand> {
        let (
            [
                (
                    local,
                    Set {
                        op: SetOp::Parts(owner),
                        ..
                    },
                ),
            ],
            Op::Not(absence),
        ) = (&binders.bound[..], &test.op)
        else {
            return None;
        };
        let Op::Equal(sides) = &absence.op else {
            return None;
        };
        let (Op::PieceAt(operands), Op::Literal(NONE)) = (&sides[0].op, &sides[1].op) else {
            return None;
        };
        let is_part =
            matches!(operands[0].op, Op::Local(name) if name == *local) && binders.filter.is_none();
        let are_solid = self.rules.kinds.iter().all(|kind| kind.solid);
        (is_part && are_solid && self.is_optimised() && self.occupancy.map().is_some())
            .then_some(())?;
        self.attempt(usize::MAX, |lowering| {
            let (owner, start) = (lowering.value(owner), lowering.builder.code.len());
            // The part has no name yet, so this is given up if the cell depends on that.
            let cell = lowering.value(&operands[1]);
            (!lowering.may_fault_since(start)).then_some(())?;
            let cell = lowering.as_cell(cell);
            let occupant = lowering.mapped(cell)?;
            let part = lowering.compute_with(Function::Max, occupant, 0);
            Some(lowering.if_owned(part, owner))
        })
    }

    /// A part if it is one of `owner`'s, and otherwise `none`.
    fn if_owned(&mut self, part: Operand, owner: Operand) -> Operand {
        let Some(owner) = owner.constant() else {
            let its_owner = self.unary(Unary::Owner, part);
            let is_owned = self.compute(Function::Equal, its_owner, owner);
            return self.compute(Function::Multiply, part, is_owned);
        };
        let instance = self.instance;
        self.look_up(part, |part| match part.checked_sub(1) {
            Some(index) if instance.owner(index) as i64 + 1 == owner => part as i64,
            _ => 0,
        })
    }
}
