//! What an author says to help the search: `bound`, `prefer` and `alike`. None of it is a rule.
//!
//! The checker has made sure of the types, and that the author stated each claim for these very
//! rules. Whether a claim is true is for the search to test. Code that changes a copy of the rules
//! must give the copy no advice.

use super::{Expr, Set};
use crate::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Advice {
    /// All of them hold, so of several with one subject the tightest counts.
    pub bounds: Vec<Bound>,
    /// No variable is in here twice.
    pub preferences: Vec<Preference>,
    pub alike: Vec<AlikeSet>,
    /// The inherited advice that was left out because a variant changed the rules.
    pub dropped: Vec<Span>,
}

/// A claim about every way from a state to a goal. It says nothing of a state that has no such way.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub subject: Bounded,
    /// A number of the state, in the subject's unit: billionths if that is a decimal. It may be
    /// negative, and it may be in error like any other expression.
    pub limit: Expr,
    /// The whole declaration.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bounded {
    /// `bound cost >= …`: at least so much is still to be added to this counter, which is an objective.
    Remaining(usize),
    /// `bound value <= …`: no goal from here, this state included, is worth more under `maximize`.
    Value,
}

/// `prefer more fuel`: of two states that differ only in preferred variables, one that is at least
/// as good in every element can keep up with the other, move for move and at no greater cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Preference {
    /// It holds numbers, truth values or members of an enum, and is no clock. It may be an array
    /// or a set.
    pub variable: usize,
    /// Whether greater values are the better ones. `true` is greater than `false`.
    pub is_more: bool,
    /// The variable's name in the declaration.
    pub span: Span,
}

/// `alike tube`: exchanging two members of the set, wherever they occur, leaves the rules as they are.
#[derive(Clone, Debug)]
pub(crate) struct AlikeSet {
    pub name: String,
    /// Fixed for the level. They are not pieces.
    pub members: Set,
    /// The whole declaration.
    pub span: Span,
}
