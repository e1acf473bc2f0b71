//! The parts of a condition that can each refuse a move alone.

use super::{Expr, Op};
use crate::diagnostic::Span;

/// The word that joins the parts of a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Joint {
    /// In a guard or a `require`, which refuses if any part is false.
    And,
    /// In a `never`, which refuses if any part is true.
    Or,
}

impl Expr {
    /// The two sides of `joint`, if the author wrote one here. The sides of one that the checker
    /// made, in spelling out something else, overlap in the source.
    pub fn sides(&self, joint: Joint) -> Option<&[Expr; 2]> {
        let ((Op::And(sides), Joint::And) | (Op::Or(sides), Joint::Or)) = (&self.op, joint) else {
            return None;
        };
        (sides[0].span.end() <= sides[1].span.start()).then_some(sides)
    }

    /// The conditions that `joint` joins, in order, each with the span that a refusal points at.
    /// That is `whole` if there is only one.
    pub fn parts(&self, joint: Joint, whole: Span) -> Vec<(&Expr, Span)> {
        match self.sides(joint) {
            None => vec![(self, whole)],
            Some(sides) => sides
                .iter()
                .flat_map(|side| side.parts(joint, side.span))
                .collect(),
        }
    }
}
