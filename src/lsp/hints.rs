//! Each level's optimum, as an inlay hint or as a code lens.

use super::solver::Answer;
use super::{Query, place};
use crate::diagnostic::printable;
use serde_json::{Value, json};

/// The characters of a solution that a lens shows.
const SHOWN: usize = 60;

pub(super) fn inlays(query: &Query) -> Value {
    let (source, selection) = (query.document.analysis.source(), query.selection());
    let hint = |Answer {
                    span,
                    summary,
                    detail,
                }: &Answer| {
        let mut hint = json!({ "position": place::position(source, span.end()), "label": summary, "paddingLeft": true });
        if !detail.is_empty() {
            hint["tooltip"] = printable(detail).into();
        }
        hint
    };
    query
        .document
        .answers
        .iter()
        .flatten()
        .filter(|answer| selection.contains(&answer.span.end()))
        .map(hint)
        .collect()
}

pub(super) fn lenses(query: &Query) -> Value {
    let lens = |Answer {
                    span,
                    summary,
                    detail,
                }: &Answer| {
        let title = match detail.char_indices().nth(SHOWN) {
            Some((cut, _)) => format!("{summary}: {}…", &detail[..cut]),
            None if detail.is_empty() => summary.clone(),
            None => format!("{summary}: {detail}"),
        };
        json!({ "range": query.document.analysis.range(*span), "command": { "title": printable(&title), "command": "" } })
    };
    query.document.answers.iter().flatten().map(lens).collect()
}
