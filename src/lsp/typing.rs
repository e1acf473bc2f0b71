//! Completion and hover, as the protocol writes them.

use super::{Query, place};
use crate::files;
use lsp_types::{CompletionItem, Hover, HoverContents, MarkupContent, MarkupKind, TextEdit};
use std::path::Path;

pub(super) fn complete(query: &Query) -> Option<Vec<CompletionItem>> {
    let checked = &query.document.checked;
    let beside = || neighbours(Path::new(&query.document.name));
    let completions = checked.completions(query.cursor()?, beside);
    // They all replace the same text.
    let range = completions
        .first()
        .map(|first| place::range(checked.place(first.range.clone())));
    let items = (0..)
        .zip(completions)
        .map(|(rank, completion)| CompletionItem {
            kind: Some(query.client.completion_kind(completion.kind)),
            detail: Some(completion.detail),
            sort_text: Some(format!("{rank:05}")),
            text_edit: range.map(|range| TextEdit::new(range, completion.label.clone()).into()),
            label: completion.label,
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
    let (checked, in_markdown) = (&query.document.checked, query.client.takes_markdown);
    let hover = checked.hover(query.cursor()?, in_markdown)?;
    let kind = if in_markdown {
        MarkupKind::Markdown
    } else {
        MarkupKind::PlainText
    };
    Some(Hover {
        range: Some(place::range(checked.place(hover.range))),
        contents: HoverContents::Markup(MarkupContent {
            kind,
            value: hover.text,
        }),
    })
}
