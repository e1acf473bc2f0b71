//! Where each name is declared and used, for the editor. It is built even for a broken file.

use crate::diagnostic::Span;
use crate::lang::syntax::tree::Sort;

#[derive(Debug, Default)]
pub(crate) struct Index {
    pub entries: Vec<Entry>,
    /// Each use of a name, with its entry. A place may be listed twice.
    pub mentions: Vec<(Span, usize)>,
}

/// A declared name.
#[derive(Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub sort: Sort,
    /// The name in its declaration.
    pub declared: Span,
    /// The whole declaration; for a local, the one that it lies in.
    pub extent: Span,
    /// Its type in words, such as "a number", where it has one.
    pub detail: Option<String>,
}
