//! Renames a name wherever it is written, once it is shown that every puzzle keeps its meaning.

use super::Query;
use super::occurrences::{self, Occurrences};
use super::workspace::Overlay;
use crate::diagnostic::{Span, printable, quoted};
use crate::lang::editor::{Analysis, is_shipped};
use crate::lang::syntax::{self, tree::ExprKind};
use lsp_types::{Range, TextEdit, WorkspaceEdit};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn prepare(query: &Query) -> Result<Range, String> {
    gather(query).map(|(origin, _)| query.document.analysis.range(origin))
}

pub(super) fn rename(query: &Query) -> Result<WorkspaceEdit, String> {
    let new = query.params.new_name.as_str();
    if !syntax::parse_expression(new)
        .is_some_and(|parsed| matches!(parsed.kind, ExprKind::Name(name) if name == new))
    {
        return Err(format!("{} cannot be a name", printable(&quoted(new))));
    }
    let (_, Occurrences { analyses, places }) = gather(query)?;
    let (mut overlay, mut changes) = (Overlay::new(), BTreeMap::<_, Vec<TextEdit>>::new());
    // From the back, so that no edit moves the place of another.
    for ((file, _), &(span, analysis)) in places.iter().rev() {
        let analysis = &analyses[analysis];
        let text = overlay
            .entry(file.clone())
            .or_insert_with(|| analysis.sources.get(span.file).text.clone());
        text.replace_range(span.range(), new);
        let edit = TextEdit::new(analysis.range(span), new.into());
        changes.entry(file).or_default().insert(0, edit);
    }
    for before in &analyses {
        let file = before.name(before.root);
        let after = query
            .workspace
            .analyse(file, &overlay)
            .ok_or(format!("cannot read {file}"))?;
        if let Some(error) = after
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
        {
            return Err(printable(&format!(
                "that would break {file}: {}",
                error.message
            )));
        } else if bindings(before) != bindings(&after) {
            return Err(printable(&format!(
                "{} already means something else in {file}",
                quoted(new)
            )));
        }
    }
    let by_uri = |(file, edits): (&String, _)| Some((query.workspace.uri(file)?, edits));
    Ok(WorkspaceEdit::new(
        changes.into_iter().filter_map(by_uri).collect(),
    ))
}

/// The name at the cursor and its occurrences, if they can be trusted to be all and may be changed.
fn gather(query: &Query) -> Result<(Span, Occurrences), String> {
    let origin =
        occurrences::name_at(query).ok_or("only a name that a puzzle declares can be renamed")?;
    let found = occurrences::find(query, origin);
    let name = quoted(query.document.analysis.sources.text(origin));
    if let Some((file, _)) = found.places.keys().find(|(file, _)| is_shipped(file)) {
        return Err(format!(
            "{name} is declared in {file}, which cannot be changed"
        ));
    }
    match found
        .analyses
        .iter()
        .find(|analysis| analysis.rules.is_none())
    {
        Some(broken) => Err(printable(&format!(
            "mend {} first; its errors may hide a use of {name}",
            broken.name(broken.root)
        ))),
        None => Ok((origin, found)),
    }
}

/// What each use of a name refers to, in the order of the text. A sound rename changes none.
fn bindings(analysis: &Analysis) -> Vec<usize> {
    let mentions: BTreeSet<_> = analysis.index.mentions.iter().collect();
    mentions.into_iter().map(|(_, entry)| *entry).collect()
}
