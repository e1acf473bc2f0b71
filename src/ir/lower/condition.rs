//! Conditions, as jumps.

use super::Lowering;
use super::operand::Operand;
use crate::ir::Function;
use crate::ir::program::{Comparison, Label};
use crate::model::rules::{Binary, Expr, Fold, NONE, Op, Set, SetOp, Term};

impl<'a> Lowering<'a> {
    /// Jumps to `target` if `condition` has the truth value `wanted`.
    pub fn branch(&mut self, condition: &'a Expr, wanted: bool, target: Label) {
        self.node((), |lowering| {
            let is_compound = matches!(
                condition.op,
                Op::And(_)
                    | Op::Or(_)
                    | Op::Fold(..)
                    | Op::Member(..)
                    | Op::Call(_)
                    | Op::After(..)
                    | Op::Select(_)
                    | Op::PieceOn(..)
            );
            if !is_compound
                || lowering
                    .branch_by_clause(condition, wanted, target)
                    .is_none()
            {
                lowering.scope(|lowering| lowering.reached_branch(condition, wanted, target));
            }
        });
    }

    fn reached_branch(&mut self, condition: &'a Expr, wanted: bool, target: Label) {
        let compare = |[a, b]: [Operand; 2], comparison: Comparison, lowering: &mut Self| {
            let comparison = if wanted {
                comparison
            } else {
                comparison.negated()
            };
            lowering.jump_if(a, comparison, b, target);
        };
        match &condition.op {
            Op::Not(operand) => self.branch(operand, !wanted, target),
            Op::And(sides) | Op::Or(sides) => {
                let decisive = matches!(condition.op, Op::Or(_));
                self.jump_on(decisive == wanted, target, |lowering, decided| {
                    lowering.branch(&sides[0], decisive, decided);
                    lowering.branch(&sides[1], decisive, decided);
                });
            }
            Op::Fold(fold @ (Fold::All | Fold::Any), binders, body) => {
                let decisive = *fold == Fold::Any;
                self.jump_on(decisive == wanted, target, |lowering, decided| {
                    lowering.seek(binders, body, decisive, decided);
                });
            }
            Op::Member(member, set) => {
                let member = self.value(member);
                self.jump_on(wanted, target, |lowering, found| {
                    lowering.jump_if_member(member, set, found);
                });
            }
            Op::Equal(sides) => match (&sides[0].op, &sides[1].op) {
                (Op::PieceAt(operands), Op::Literal(NONE)) => {
                    let [piece, cell] = self.both(operands);
                    self.jump_on(wanted, target, |lowering, elsewhere| {
                        lowering.jump_unless_covers(piece, cell, elsewhere);
                    });
                }
                _ => compare(self.both(sides), Comparison::Equal, self),
            },
            Op::Binary(Binary::Less, sides) => compare(self.both(sides), Comparison::Less, self),
            Op::Binary(Binary::AtMost, sides) => {
                let [a, b] = self.both(sides);
                compare([b, a], Comparison::AtLeast, self);
            }
            Op::After(block, value) if self.is_optimised() => {
                self.after(block, |lowering| lowering.branch(value, wanted, target))
            }
            Op::Call(call) => {
                let arguments = self.arguments(call);
                if let Some(value) = self.fixed_call(call, &arguments) {
                    return compare([value, Operand::ZERO], Comparison::Unequal, self);
                }
                let definition = &self.rules.definitions[call.callee];
                self.inline(definition, &arguments, |lowering, body| match body {
                    Term::Value(body, _) => lowering.branch(body, wanted, target),
                    _ => _ = lowering.defer(),
                });
            }
            _ => compare(
                [self.value(condition), Operand::ZERO],
                Comparison::Unequal,
                self,
            ),
        }
    }

    /// `test` jumps to the label that it is given, or does not. This goes to `target` in the first
    /// case if `jumps`, and otherwise in the second.
    fn jump_on(&mut self, jumps: bool, target: Label, test: impl FnOnce(&mut Self, Label)) {
        if jumps {
            return test(self, target);
        }
        let onward = self.builder.label();
        test(self, onward);
        self.builder.jump(target);
        self.builder.bind(onward);
    }

    /// A condition as 0 or 1.
    pub fn truth(&mut self, condition: &'a Expr) -> Operand {
        self.or_zero(|lowering, fails| {
            lowering.branch(condition, false, fails);
            Operand::ONE
        })
    }

    fn jump_if_member(&mut self, value: Operand, set: &'a Set, found: Label) {
        self.node((), |lowering| {
            let absent = lowering.builder.label();
            lowering.sort_member(value, set, found, absent);
            lowering.builder.bind(absent);
        });
    }

    /// Goes to `found` for a member. For anything else it goes to `absent`, which comes next.
    fn sort_member(&mut self, value: Operand, set: &'a Set, found: Label, absent: Label) {
        match &set.op {
            SetOp::Range(low, high) => {
                let low = self.value(low);
                self.jump_if(value, Comparison::Less, low, absent);
                let high = self.value(high);
                self.jump_if(high, Comparison::AtLeast, value, found);
            }
            SetOp::Cells => self.jump_unless_zero(value, found),
            SetOp::Tile(tile) => {
                let is_member = self.is_tile(value, *tile);
                self.jump_unless_zero(is_member, found);
            }
            SetOp::Variable(variable) => {
                let slot = self.element(*variable, &[value], absent);
                let is_member = self.read(*variable, slot);
                self.jump_unless_zero(is_member, found);
            }
            SetOp::Pieces(kind) => {
                let is_of_kind = |other| kind.is_none_or(|kind| kind == other);
                let is_of_kind = self.of_piece(value, 0, |piece| is_of_kind(piece.kind).into());
                self.jump_if_zero(is_of_kind, absent);
                let is_present = self.presence(value);
                self.jump_unless_zero(is_present, found);
            }
            SetOp::Join(parts) => {
                for part in parts {
                    self.jump_if_member(value, part, found);
                }
            }
            SetOp::Select(select) => {
                let subject = self.value(&select.subject);
                self.each_arm(subject, select, |lowering, arm| {
                    lowering.jump_if_member(value, arm, found);
                });
            }
            SetOp::Call(call) => {
                let arguments = self.arguments(call);
                let definition = &self.rules.definitions[call.callee];
                self.inline(definition, &arguments, |lowering, body| match body {
                    Term::Set(body, _) => lowering.jump_if_member(value, body, found),
                    _ => _ = lowering.defer(),
                });
            }
            SetOp::After(block, set) => {
                self.after(block, |lowering| lowering.jump_if_member(value, set, found));
            }
            _ => match self.members(set)[..] {
                [super::set::Part::List(list)] => {
                    let is_member = self.compute_with(Function::Contains(list), value, 0);
                    self.jump_unless_zero(is_member, found);
                }
                ref parts => self.each(parts, &mut |lowering, member| {
                    lowering.jump_if(value, Comparison::Equal, member, found);
                }),
            },
        }
    }
}
