//! Definitions, references and the outline of a document.

use super::analysis::{Analysis, key};
use super::{Query, occurrences, place, vocabulary};
use crate::diagnostic::{Span, printable};
use crate::syntax::tree::{Declaration, Item};
use serde_json::{Value, json};

pub(super) fn definition(query: &Query) -> Option<Value> {
    let (analysis, cursor) = (&query.document.analysis, query.cursor()?);
    let used = analysis.uses.iter().find(|(path, _)| place::touches(*path, cursor));
    let target = used
        .map(|&(_, file)| Span::new(file, 0, 0))
        .or_else(|| Some(key(analysis.superseded_at(cursor)?.1)?.0.span))
        .or_else(|| Some(analysis.entry_at(cursor)?.1.declared))?;
    query.workspace.location(analysis, target)
}

pub(super) fn references(query: &Query) -> Option<Vec<Value>> {
    let found = occurrences::find(query, occurrences::name_at(query)?);
    let wants_all = query.params["context"]["includeDeclaration"] != false;
    let is_declaration = |(file, offset): &(String, usize), analysis: &Analysis| {
        let mut declared = analysis.index.entries.iter().map(|entry| entry.declared);
        declared.any(|span| span.start() == *offset && analysis.name(span.file) == file)
    };
    let wanted = |id| wants_all || !found.analyses.iter().any(|analysis| is_declaration(id, analysis));
    let places = found.places.iter().filter(|(id, _)| wanted(id)).map(|(_, place)| place);
    Some(places.filter_map(|&(span, analysis)| query.workspace.location(&found.analyses[analysis], span)).collect())
}

pub(super) fn symbols(query: &Query) -> Value {
    let analysis = &query.document.analysis;
    let symbol = |name: &str, sort: &str, whole: Span, head: Span| {
        json!({
            "name": printable(name), "detail": sort, "kind": vocabulary::kinds(sort).symbol,
            "range": analysis.range(whole), "selectionRange": analysis.range(head),
        })
    };
    let outline = |item: &Item| {
        let (sort, name) = match &item.declaration {
            Declaration::Remove(_, name) => ("remove", name.as_ref()),
            Declaration::Title(name) | Declaration::Use(name) => (item.declaration.identity().0, Some(name)),
            Declaration::Level(level) => ("level", level.name.as_ref()),
            other => other.identity(),
        };
        let mut outer = match name.filter(|name| !name.text.trim().is_empty()) {
            Some(name) => symbol(&name.text, sort, item.span, name.span),
            None => symbol(item.declaration.identity().0, sort, item.span, item.head),
        };
        let inner = analysis.index.entries.iter().filter(|entry| {
            let is_inside = entry.declared.file == analysis.root && item.span.range().contains(&entry.declared.start());
            is_inside && matches!(&*entry.sort, "member" | "direction" | "read")
        });
        outer["children"] =
            inner.map(|entry| symbol(&entry.name, &entry.sort, entry.declared, entry.declared)).collect();
        outer
    };
    analysis.own_items().map(outline).collect()
}
