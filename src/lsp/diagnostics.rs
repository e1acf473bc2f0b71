//! Errors and warnings as the protocol writes them, and their quick fixes.

use super::Query;
use super::analysis::Analysis;
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Diagnostic, Label, Span, printable, quoted};
use crate::limits;
use serde_json::{Value, json};

/// The parameters of `publishDiagnostics`.
pub(super) fn report(workspace: &Workspace, document: &Document) -> Value {
    let all: Vec<Value> = all(document)
        .map(|diagnostic| convert(workspace, &document.analysis, diagnostic))
        .collect();
    let mut report = json!({ "uri": document.uri, "diagnostics": all });
    if let Some(version) = document.version {
        report["version"] = version.into();
    }
    report
}

pub(super) fn quick_fixes(query: &Query) -> Value {
    let (analysis, selection) = (&query.document.analysis, query.selection());
    let is_selected =
        |span: Span| span.start() <= *selection.end() && *selection.start() <= span.end();
    let action = |diagnostic: &Diagnostic| {
        let Label { span, text } = diagnostic
            .fix
            .as_ref()
            .filter(|fix| fix.span.file == analysis.root)?;
        let title = match (analysis.sources.text(*span).trim(), text.trim()) {
            ("", "") => "Mend the spacing".into(),
            ("", new) => format!("Insert {}", quoted(new)),
            (old, "") => format!("Delete {}", quoted(old)),
            (old, new) => format!("Change {} to {}", quoted(old), quoted(new)),
        };
        let edit = json!({ "range": analysis.range(*span), "newText": text });
        (is_selected(anchor(analysis, diagnostic)) || is_selected(*span)).then(|| {
            json!({
                "title": printable(&title), "kind": "quickfix", "isPreferred": true,
                "diagnostics": [convert(query.workspace, analysis, diagnostic)],
                "edit": { "changes": { &query.document.uri: [edit] } },
            })
        })
    };
    all(query.document).filter_map(action).collect()
}

fn all(document: &Document) -> impl Iterator<Item = &Diagnostic> {
    document
        .analysis
        .diagnostics
        .iter()
        .chain(document.level_errors.iter().take(limits::ERRORS))
}

/// Where to show a diagnostic: at its first label in this file, or else at the `use` that brought it.
fn anchor(analysis: &Analysis, diagnostic: &Diagnostic) -> Span {
    let own = diagnostic
        .labels
        .iter()
        .map(|label| label.span)
        .find(|span| span.file == analysis.root);
    // Files are numbered in the order in which they are first used.
    let brought = |span: Span| {
        analysis
            .uses
            .iter()
            .filter(|(_, file)| *file <= span.file)
            .max_by_key(|(_, file)| *file)
    };
    own.or_else(|| Some(brought(diagnostic.span()?)?.0))
        .unwrap_or(Span::new(analysis.root, 0, 0))
}

fn convert(workspace: &Workspace, analysis: &Analysis, diagnostic: &Diagnostic) -> Value {
    let span = anchor(analysis, diagnostic);
    let (here, elsewhere): (Vec<&Label>, Vec<&Label>) = diagnostic
        .labels
        .iter()
        .partition(|label| label.span == span);
    let mut lines = vec![diagnostic.message.clone()];
    if let Some(origin) = diagnostic
        .span()
        .filter(|origin| origin.file != analysis.root)
    {
        let source = analysis.sources.get(origin.file);
        let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        lines[0].insert_str(
            0,
            &format!("{file}:{}: ", source.line_of(origin.start()) + 1),
        );
    }
    lines.extend(
        here.first()
            .map(|label| label.text.clone())
            .filter(|text| !text.is_empty()),
    );
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    let related = elsewhere.into_iter().filter_map(|label| {
        Some(json!({ "location": workspace.location(analysis, label.span)?, "message": printable(&label.text) }))
    });
    json!({
        "range": analysis.range(span), "severity": if diagnostic.is_error() { 1 } else { 2 },
        "code": diagnostic.code.as_str(), "source": "daedal", "message": printable(&lines.join("\n")),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}
