//! The levels that a puzzle file holds, and what it expects of them.

use super::{Expr, Number, Term};
use crate::diagnostic::Span;

/// A level in the puzzle file, not yet read.
#[derive(Clone, Debug)]
pub(crate) struct WrittenLevel {
    pub name: Option<String>,
    pub span: Span,
    /// The whole declaration.
    pub extent: Span,
    pub settings: Vec<(usize, Term)>,
    pub text: Option<Span>,
    pub through_input: bool,
    pub claims: Vec<(Claim, Span)>,
}

/// One clause of an `expect`.
#[derive(Clone, Debug)]
pub(crate) enum Claim {
    Solvable,
    Unsolvable,
    Unique,
    /// All best solutions make these moves alike, whatever else they do.
    UniqueIn(Vec<usize>),
    NoDeadEnds,
    NeedsMove(usize),
    NeedsTile(usize),
    NeedsKind(usize),
    /// By its counter.
    NeedsEvent(usize),
    /// Every solution passes through a state in which this holds.
    NeedsState(Expr),
    /// Moves and the span of their string, and what they lead to.
    After(String, Span, Aftermath),
    /// Moves in the printed notation, and the span of that string.
    Wins(String, Span),
    Fails(String, Span),
    Prints(String),
    Total(usize, Number),
    Optimum(Number),
    /// A claim about the same level, with other values for parameters that its reading does not depend on.
    With(Box<Claim>, Vec<(usize, Term)>),
}

/// What is claimed of the state after some moves.
#[derive(Clone, Debug)]
pub(crate) enum Aftermath {
    Condition(Expr),
    /// The board, as it is drawn in text.
    Board(String),
}
