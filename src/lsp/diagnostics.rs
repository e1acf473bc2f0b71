//! Errors and warnings as the protocol writes them, and their quick fixes.

use super::Query;
use super::client::Client;
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Diagnostic, Label, Span, printable, quoted};
use crate::lang::editor::Analysis;
use crate::limits;
use lsp_types::{
    CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString,
    PublishDiagnosticsParams, TextEdit, WorkspaceEdit,
};

pub(super) fn report(
    client: &Client,
    workspace: &Workspace,
    document: &Document,
) -> PublishDiagnosticsParams {
    let convert = |diagnostic| convert(client, workspace, &document.analysis, diagnostic);
    let diagnostics = all(document).map(convert).collect();
    PublishDiagnosticsParams::new(document.uri.clone(), diagnostics, document.version)
}

pub(super) fn quick_fixes(query: &Query) -> Vec<CodeAction> {
    let only = query.params.context.only.as_ref();
    let is_wanted = only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    if !is_wanted || !query.client.takes_quick_fixes {
        return Vec::new();
    }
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
        let edit = TextEdit::new(analysis.range(*span), text.clone());
        let changes = [(query.document.uri.clone(), vec![edit])];
        (is_selected(anchor(analysis, diagnostic)) || is_selected(*span)).then(|| CodeAction {
            title: printable(&title),
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: query.client.takes_preferred_fixes.then_some(true),
            diagnostics: Some(vec![convert(
                query.client,
                query.workspace,
                analysis,
                diagnostic,
            )]),
            edit: Some(WorkspaceEdit::new(changes.into())),
            ..Default::default()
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

fn convert(
    client: &Client,
    workspace: &Workspace,
    analysis: &Analysis,
    diagnostic: &Diagnostic,
) -> lsp_types::Diagnostic {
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
        Some(DiagnosticRelatedInformation {
            location: workspace.location(analysis, label.span)?,
            message: printable(&label.text),
        })
    });
    lsp_types::Diagnostic {
        range: analysis.range(span),
        severity: Some(match diagnostic.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code.as_str().into())),
        source: Some("daedal".into()),
        message: printable(&lines.join("\n")),
        related_information: client.takes_related_places.then(|| related.collect()),
        ..Default::default()
    }
}
