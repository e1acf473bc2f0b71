//! The syntax tree of an `input` block.

use super::tree::{Expr, Name, SymbolRange};
use crate::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct InputStep {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum InputKind {
    Ignore {
        unless: bool,
        pattern: Name,
    },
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
    Grid {
        extents: Vec<Option<Expr>>,
        flat: bool,
        fill: Option<SymbolRange>,
    },
    Put(SymbolRange, Vec<Expr>),
    Gather(Expr, Name),
    If(Expr, Vec<InputStep>, Vec<InputStep>),
    Level,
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
