//! Tables: values that are worked out once for a level, and are no part of its state.

use super::{Expr, Set, Type};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub name: String,
    pub span: Span,
    /// For each index: its local, its values and its type.
    pub axes: Vec<(usize, Set, Type)>,
    /// The type of its values.
    pub of: Type,
    pub entries: Entries,
}

/// What a table holds, or the part of it that has its first few indices chosen.
#[derive(Clone, Debug)]
pub(crate) enum Entries {
    /// The value of each entry, from its indices.
    Value(Expr),
    /// The list in each entry, from its indices.
    List(Set),
    /// One part for each value of the next index.
    Rows(Vec<Entries>, Span),
    /// One value for each value of the last index.
    Row(Set),
}
