//! Why a move does not exist, as data and in words.

use super::{Flow, Halt, Instance, Machine};
use crate::diagnostic::Span;
use crate::model::rules::*;

/// Why a move does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Refusal {
    pub reason: Reason,
    /// The guard, statement or `never` that refused; of a condition with several parts, that part.
    pub span: Span,
    /// The cell that could not be entered or whose hook refused, or `NONE`.
    pub cell: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reason {
    Guard,
    Require,
    Never,
    /// There is no such piece, or it is off the grid.
    Absent,
    Edge,
    Solid {
        tile: usize,
    },
    Occupied {
        kind: usize,
    },
    /// Two pieces would pass through each other.
    Swap,
}

impl Machine<'_> {
    pub(super) fn refuse<T>(&mut self, reason: Reason, span: Span, cell: Value) -> Flow<T> {
        self.refusal = Refusal { reason, span, cell };
        Err(Halt::Blocked)
    }

    /// The first [part](Expr::parts) of a condition that refuses the move, if any does.
    pub(super) fn refusing_part(
        &mut self,
        condition: &Expr,
        joint: Joint,
        whole: Span,
    ) -> Flow<Option<Span>> {
        let Some([first, second]) = condition.sides(joint) else {
            let refuses = self.test(condition)? == (joint == Joint::Or);
            return Ok(refuses.then_some(whole));
        };
        match self.refusing_part(first, joint, first.span)? {
            None => self.refusing_part(second, joint, second.span),
            found => Ok(found),
        }
    }
}

impl Instance {
    /// Why a move was refused, and at which cell.
    pub fn explain_refusal(&self, refusal: &Refusal) -> String {
        let reason = self.explain(refusal.reason);
        match refusal.cell {
            NONE => reason,
            cell => format!("{reason} at {}", self.show(cell, Type::Cell, &[])),
        }
    }

    /// Why a move was refused, as a phrase.
    pub fn explain(&self, reason: Reason) -> String {
        match reason {
            Reason::Guard => "its condition does not hold".into(),
            Reason::Require => "this requirement is not met".into(),
            Reason::Never => "`never` forbids that state".into(),
            Reason::Absent => "there is no such piece on the grid".into(),
            Reason::Edge if self.rules.grid.edges => "a wall or the edge is in the way".into(),
            Reason::Edge => "that is off the grid".into(),
            Reason::Solid { tile } => format!("`{}` is solid", self.rules.tiles[tile].name),
            Reason::Occupied { kind } => format!("`{}` is in the way", self.rules.kinds[kind].name),
            Reason::Swap => "two pieces would pass through each other".into(),
        }
    }
}
