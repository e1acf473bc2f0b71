//! Completion and hover, as the protocol writes them.

use super::Query;
use crate::files;
use crate::lang::editor::{self, Paragraph};
use lsp_types::{CompletionItem, Hover, HoverContents, MarkupContent, MarkupKind, TextEdit};
use std::path::Path;

pub(super) fn complete(query: &Query) -> Option<Vec<CompletionItem>> {
    let analysis = &query.document.analysis;
    let beside = || neighbours(Path::new(&query.document.name));
    let (span, suggestions) = editor::complete(analysis, query.cursor()?, beside);
    let range = analysis.range(span);
    let items = (0..)
        .zip(suggestions)
        .map(|(rank, suggestion)| CompletionItem {
            kind: Some(query.client.completion_kind(suggestion.kind)),
            detail: Some(suggestion.detail),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(TextEdit::new(range, suggestion.word.clone()).into()),
            label: suggestion.word,
            ..Default::default()
        });
    Some(items.collect())
}

/// The names of the other puzzle files in a file's folder.
fn neighbours(file: &Path) -> Vec<String> {
    let beside = file.parent().and_then(|folder| files::listing(folder).ok());
    let others = beside
        .iter()
        .flatten()
        .filter(|path| path.is_file() && *path != file);
    others
        .filter_map(|path| Some(path.file_stem()?.to_str()?.into()))
        .collect()
}

pub(super) fn hover(query: &Query) -> Option<Hover> {
    let analysis = &query.document.analysis;
    let (span, paragraphs) = editor::hover(analysis, query.cursor()?)?;
    let (kind, value) = match query.client.takes_markdown {
        true => (MarkupKind::Markdown, Paragraph::markdown(&paragraphs)),
        false => (MarkupKind::PlainText, Paragraph::plain(&paragraphs)),
    };
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(analysis.range(span)),
    })
}
