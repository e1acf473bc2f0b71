//! Which part of a body is on a cell, by one look-up in the occupancy map.
//!
//! The checker spells `piece at cell` out as a search among the piece's parts. That is undone here.

use super::Lowering;
use super::loops::Body;
use super::operand::Interval;
use crate::ir::program::Comparison;
use crate::model::rules::{Binders, Expr, NONE, Op, Set, SetOp, Unary};

impl<'a> Lowering<'a> {
    /// Lowers `body` for the part of a solid body that is on some cell, if `test` asks just that of each.
    pub fn part_on_cell(
        &mut self,
        binders: &'a Binders,
        test: &'a Expr,
        body: Body<'_, 'a>,
    ) -> Option<()> {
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
        let is_part = matches!(operands[0].op, Op::Local(name) if name == *local);
        let are_solid = self.rules.kinds.iter().all(|kind| kind.solid);
        (is_part && are_solid && self.is_optimised() && self.occupancy.map().is_some())
            .then_some(())?;
        self.attempt(usize::MAX, |lowering| {
            let (owner, start) = (lowering.value(owner), lowering.builder.code.len());
            // The part has no name yet, so this is given up if the cell depends on that.
            let cell = lowering.value(&operands[1]);
            (!lowering.may_fault_since(start)).then_some(())?;
            let (cell, other) = (lowering.as_cell(cell), lowering.builder.label());
            let occupant = lowering.mapped(cell)?;
            let part = lowering.confine(
                occupant,
                Interval::new(1, lowering.pieces_of(None).high),
                other,
            );
            let its_owner = lowering.unary(Unary::Owner, part);
            lowering.jump_if(its_owner, Comparison::Unequal, owner, other);
            lowering.with_local(*local, part, |lowering| {
                lowering.each_binding(&[], binders.filter.as_ref(), &mut |lowering| {
                    body(lowering, part)
                });
            });
            lowering.builder.bind(other);
            Some(())
        })
    }
}
