//! `reach` and `steps`: a breadth-first search inside an expression.

use super::{Expr, Set, Type};

/// A search from some values to those next to them. It passes over `none`.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    /// The value that `next` leads on from, and the one that `filter` tests.
    pub local: usize,
    pub of: Type,
    pub starts: Set,
    pub next: Set,
    /// What a value must meet to be entered. The starts need not.
    pub filter: Option<Expr>,
    /// If it does not look at the state, the locals that decide its result.
    pub inputs: Option<Vec<usize>>,
}

/// The fewest steps that a search takes to any of its targets.
#[derive(Clone, Debug)]
pub(crate) struct Steps {
    pub search: Search,
    pub targets: Set,
    /// The value if there is no way. Without it, that is an error.
    pub otherwise: Option<Expr>,
}
