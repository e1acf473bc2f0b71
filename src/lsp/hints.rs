//! Each level's optimum, as an inlay hint or as a code lens.

use super::Query;
use super::solver::Answer;
use daedal::wording::printable;
use lsp_types::{CodeLens, Command, InlayHint};

/// The characters of a solution that a lens shows.
const SHOWN: usize = 60;

pub(super) fn inlays(query: &Query) -> Vec<InlayHint> {
    let hint = |answer: &Answer| InlayHint {
        position: answer.range.end,
        label: answer.summary.clone().into(),
        tooltip: (!answer.detail.is_empty()).then(|| printable(&answer.detail).into()),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    };
    let selection = query.selection();
    let answers = query.document.answers.iter().flatten();
    let selected = answers.filter(|answer| selection.contains(&answer.end));
    selected.map(hint).collect()
}

pub(super) fn lenses(query: &Query) -> Vec<CodeLens> {
    let lens = |answer: &Answer| {
        let (summary, detail) = (&answer.summary, &answer.detail);
        let title = match detail.char_indices().nth(SHOWN) {
            Some((cut, _)) => format!("{summary}: {}…", &detail[..cut]),
            None if detail.is_empty() => summary.clone(),
            None => format!("{summary}: {detail}"),
        };
        CodeLens {
            range: answer.range,
            command: Some(Command::new(printable(&title), String::new(), None)),
            data: None,
        }
    };
    query.document.answers.iter().flatten().map(lens).collect()
}
