//! Renames a name wherever it is written, once it is shown that every puzzle keeps its meaning.

use super::{Query, place};
use daedal::{Occurrences, Place};
use lsp_types::{Range, TextEdit, WorkspaceEdit};
use std::collections::BTreeMap;

pub(super) fn prepare(query: &Query) -> Result<Range, String> {
    let (origin, found) = gather(query)?;
    found.check_editable().map(|()| place::range(origin))
}

pub(super) fn rename(query: &Query) -> Result<WorkspaceEdit, String> {
    let (new, workspace) = (query.params.new_name.as_str(), query.workspace);
    let (_, found) = gather(query)?;
    found.check_rename(new, |name, overlay| workspace.analyse(name, overlay))?;
    let mut changes = BTreeMap::<_, Vec<TextEdit>>::new();
    for place in found.places() {
        workspace.require_current(place.file)?;
        let edit = TextEdit::new(place::range(place), new.into());
        changes.entry(place.file).or_default().push(edit);
    }
    let by_uri = |(file, edits)| Some((workspace.uri(file)?, edits));
    Ok(WorkspaceEdit::new(
        changes.into_iter().filter_map(by_uri).collect(),
    ))
}

/// The name at the cursor, and its occurrences.
fn gather<'a>(query: &Query<'a>) -> Result<(Place<'a>, Occurrences), String> {
    let origin = query
        .cursor()
        .and_then(|cursor| query.document.checked.name_at(cursor));
    let origin = origin.ok_or("only a name that a puzzle declares can be renamed")?;
    Ok((origin, query.workspace.occurrences(query.document, origin)))
}
