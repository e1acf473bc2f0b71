//! A request about an open document.

use super::client::Client;
use super::place;
use super::workspace::{Document, Workspace};
use lsp_types::{CodeActionKind, Position, Range, TextDocumentIdentifier};
use serde::Deserialize;

/// What the requests about a document may hold. A client may leave out what the server never reads.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Params {
    pub text_document: TextDocumentIdentifier,
    position: Option<Position>,
    range: Option<Range>,
    #[serde(default)]
    pub context: Context,
    #[serde(default)]
    pub new_name: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Context {
    pub include_declaration: Option<bool>,
    /// The kinds of code action that are wanted.
    pub only: Option<Vec<CodeActionKind>>,
}

pub(super) struct Query<'a> {
    pub client: &'a Client,
    pub workspace: &'a Workspace,
    pub document: &'a Document,
    pub params: &'a Params,
}

impl Query<'_> {
    /// The byte that the cursor is at.
    pub fn cursor(&self) -> Option<usize> {
        Some(self.offset(self.params.position?))
    }

    /// The bytes that the request is about, or else all.
    pub fn selection(&self) -> std::ops::RangeInclusive<usize> {
        let bytes = |range: Range| self.offset(range.start)..=self.offset(range.end);
        self.params.range.map_or(0..=usize::MAX, bytes)
    }

    fn offset(&self, position: Position) -> usize {
        place::offset(self.document.checked.text(), position)
    }
}
