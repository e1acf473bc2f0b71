//! The syntax tree of an expression.

use super::tree::{Block, Name, Verdict};
use crate::diagnostic::Span;

#[derive(Debug)]
pub(crate) struct Binders {
    pub bound: Vec<(Name, Expr)>,
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The height of this tree, which the parser keeps under the limit.
    pub height: usize,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Integer(i64),
    /// In billionths.
    Decimal(i64),
    Symbol(char),
    /// A symbol of several letters.
    Word(String),
    Bool(bool),
    None,
    Name(String),
    Template(Vec<Fragment>),
    List(Vec<Expr>),
    /// `[value for x in set]`.
    Map(Box<Binders>, Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Vec<Expr>),
    Call(Name, Vec<Expr>),
    If(Box<[Expr; 3]>),
    /// The arms; one with no pattern is the `else`, and several values are one list.
    Match(Box<Expr>, Vec<(Option<Expr>, Expr)>),
    Fold(Fold, Box<Binders>, Box<Expr>),
    /// `sort x in set: key`.
    Sort(Box<Binders>, Box<Expr>),
    Search(Box<Search>),
    OverStates(Box<OverStates>),
    /// The body of a `def` that has statements.
    Computed(Block),
}

/// What a fold can run through in output, besides a set.
#[derive(Debug)]
pub(crate) enum Many {
    /// The states on some best solution.
    BestStates,
    StatesWithin(Expr),
    /// The levels that have this verdict, or all of them.
    Levels(Option<Verdict>),
}

/// A fold over states or levels or, with none, a list of a value in each.
#[derive(Debug)]
pub(crate) struct OverStates {
    pub fold: Option<Fold>,
    pub many: Many,
    pub filter: Option<Expr>,
    pub body: Expr,
}

/// `reach`, or with targets, `steps`.
#[derive(Debug)]
pub(crate) struct Search {
    pub name: Option<Name>,
    pub starts: Expr,
    pub targets: Option<Expr>,
    pub next: Option<Expr>,
    pub filter: Option<Expr>,
    pub otherwise: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Fragment {
    Wording(String),
    /// A value and its filters, each perhaps with a number.
    Hole(Expr, Vec<(Name, Option<u64>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    On,
    NotOn,
    At,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Any,
    Count,
    Sum,
    Min,
    Max,
    First,
}
