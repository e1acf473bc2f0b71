//! Errors and warnings as the protocol writes them, and their quick fixes.

use super::client::Client;
use super::solver::Mistake;
use super::workspace::{Document, Workspace};
use super::{Query, place};
use daedal::wording::{printable, quoted};
use daedal::{Place, Report};
use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    Location, NumberOrString, PublishDiagnosticsParams, Range, TextEdit, WorkspaceEdit,
};

/// The most mistakes in levels that are shown for one document.
const MOST_MISTAKES: usize = 100;

pub(super) fn report(
    client: &Client,
    workspace: &Workspace,
    document: &Document,
) -> PublishDiagnosticsParams {
    let convert = |mistake| convert(client, workspace, document, &mistake);
    let diagnostics = all(document).map(convert).collect();
    PublishDiagnosticsParams::new(document.uri.clone(), diagnostics, document.version)
}

pub(super) fn quick_fixes(query: &Query) -> Vec<CodeAction> {
    let (document, only) = (query.document, query.params.context.only.as_ref());
    let is_wanted = only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QUICKFIX));
    if !is_wanted || !query.client.takes_quick_fixes || document.require_current().is_err() {
        return Vec::new();
    }
    let selection = query.selection();
    let selection = place::range(document.checked.place(*selection.start()..*selection.end()));
    let is_selected = |range: Range| range.start <= selection.end && selection.start <= range.end;
    let action = |mistake: Mistake| {
        let (place, text) = mistake
            .0
            .fix()
            .filter(|(place, _)| place.file == document.name)?;
        let title = match (place.text.trim(), text.trim()) {
            ("", "") => "Mend the spacing".into(),
            ("", new) => format!("Insert {}", quoted(new)),
            (old, "") => format!("Delete {}", quoted(old)),
            (old, new) => format!("Change {} to {}", quoted(old), quoted(new)),
        };
        let diagnostic = convert(query.client, query.workspace, document, &mistake);
        let edit = TextEdit::new(place::range(place), text.into());
        (is_selected(diagnostic.range) || is_selected(edit.range)).then(|| CodeAction {
            title: printable(&title),
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: query.client.takes_preferred_fixes.then_some(true),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new(
                [(document.uri.clone(), vec![edit])].into(),
            )),
            ..Default::default()
        })
    };
    all(document).filter_map(action).collect()
}

fn all(document: &Document) -> impl Iterator<Item = Mistake> {
    let in_rules = document
        .checked
        .reports()
        .into_iter()
        .map(|report| (report, None));
    in_rules.chain(document.level_errors.iter().take(MOST_MISTAKES).cloned())
}

/// Each place that a mistake points at, with what it says there.
fn labels(
    workspace: &Workspace,
    document: &Document,
    (report, level): &Mistake,
) -> Vec<(Location, String)> {
    let locate = |(place, text): (Place, &str)| Some((workspace.location(place)?, text.into()));
    let level = level.map(|range| {
        (
            Location::new(document.uri.clone(), range),
            "in this level".into(),
        )
    });
    report
        .labels()
        .into_iter()
        .filter_map(locate)
        .chain(level)
        .collect()
}

/// The `use` that brought in the file of a report.
fn import(document: &Document, report: &Report) -> Option<Range> {
    (document.checked.import_of(report.place()?.file)).map(place::range)
}

/// It is shown at its first label in this file, or else at the `use` that brought it.
fn convert(
    client: &Client,
    workspace: &Workspace,
    document: &Document,
    mistake: &Mistake,
) -> Diagnostic {
    let (labels, (report, _)) = (labels(workspace, document, mistake), mistake);
    let local = labels
        .iter()
        .find(|(location, _)| location.uri == document.uri);
    let range = local.map(|(location, _)| location.range);
    let range = range
        .or_else(|| import(document, report))
        .unwrap_or_default();
    let anchor = Location::new(document.uri.clone(), range);
    let (here, elsewhere): (Vec<_>, Vec<_>) = labels
        .into_iter()
        .partition(|(location, _)| *location == anchor);
    let mut lines = vec![
        match report.place().filter(|origin| origin.file != document.name) {
            Some(origin) => {
                let file = origin.file.rsplit(['/', '\\']).next().unwrap_or_default();
                format!("{file}:{}: {}", origin.line, report.message())
            }
            None => report.message().into(),
        },
    ];
    lines.extend(
        here.into_iter()
            .take(1)
            .map(|(_, text)| text)
            .filter(|text| !text.is_empty()),
    );
    lines.extend(report.notes().iter().map(|note| format!("note: {note}")));
    lines.extend(report.help().map(|help| format!("help: {help}")));
    let related = elsewhere
        .into_iter()
        .map(|(location, text)| DiagnosticRelatedInformation {
            location,
            message: printable(&text),
        });
    Diagnostic {
        range,
        severity: Some(match report.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(report.code().into())),
        source: Some("daedal".into()),
        message: printable(&lines.join("\n")),
        related_information: client.takes_related_places.then(|| related.collect()),
        ..Default::default()
    }
}
