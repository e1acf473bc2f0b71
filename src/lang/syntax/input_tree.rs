//! The syntax tree of an `input` block.

use super::tree::{Binders, Expr, Name, Operator, SymbolRange};
use crate::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct InputStep {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum InputKind {
    Directive(Directive),
    Read {
        optional: bool,
        fields: Vec<Field>,
    },
    Repeat {
        count: Option<Expr>,
        until: Option<Name>,
        by_line: bool,
        body: Vec<InputStep>,
    },
    For(Binders, Vec<InputStep>),
    Grid {
        extents: Vec<Option<Expr>>,
        flat: bool,
        fill: Option<Expr>,
    },
    /// `repeat grid`, and how many copies there are along each axis.
    RepeatGrid(Vec<Expr>),
    /// A symbol and its coordinates.
    Put(Expr, Vec<Expr>),
    /// `add value to name`.
    Gather(Expr, Name),
    /// `add (part: value, …) to name`.
    GatherTuple(Vec<(Name, Expr)>, Name),
    Let(Name, Expr),
    /// `let name[indices] = value`.
    LetArray(Name, Vec<(Option<Name>, Expr)>, Expr),
    /// A change to one element of an array: its name and indices, then as for `Assign`.
    Store(Name, Vec<Expr>, Option<Operator>, Expr),
    /// A name, the operator of `+=` or `-=`, and a value.
    Assign(Name, Option<Operator>, Expr),
    If(Expr, Vec<InputStep>, Vec<InputStep>),
    Level,
}

/// What applies to the whole input, and not at one place in it.
#[derive(Debug)]
pub(crate) enum Directive {
    Ignore {
        unless: bool,
        pattern: Name,
    },
    IgnoreNotes,
    Rewrite {
        pattern: Name,
        replacement: Name,
    },
    ExpandRuns,
    Title {
        side: Side,
        pattern: Name,
    },
    /// Each other spelling, with the symbol that it stands for.
    Accept(Vec<(SymbolRange, SymbolRange)>),
}

/// Where a title stands, seen from its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Above,
    Below,
}

#[derive(Debug)]
pub(crate) enum Field {
    Literal(Name),
    Value {
        name: Option<Name>,
        many: bool,
        count: Option<Expr>,
        kind: Expr,
        span: Span,
    },
}

impl InputStep {
    /// The steps in its blocks.
    pub fn inner(&self) -> impl Iterator<Item = &InputStep> {
        let (first, second): (&[_], &[_]) = match &self.kind {
            InputKind::Repeat { body, .. } | InputKind::For(_, body) => (body, &[]),
            InputKind::If(_, then, otherwise) => (then, otherwise),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }
}
