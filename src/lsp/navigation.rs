//! Definitions, references and the outline of a document.

use super::analysis::{Analysis, key};
use super::{Query, occurrences, place, vocabulary::Kind};
use crate::diagnostic::{Span, printable};
use crate::syntax::tree::{Declaration, Item, Sort};
use serde_json::{Value, json};

pub(super) fn definition(query: &Query) -> Option<Value> {
    let (analysis, cursor) = (&query.document.analysis, query.cursor()?);
    let used = analysis
        .uses
        .iter()
        .find(|(path, _)| place::touches(*path, cursor));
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
    let wanted = |id| {
        wants_all
            || !found
                .analyses
                .iter()
                .any(|analysis| is_declaration(id, analysis))
    };
    let places = found
        .places
        .iter()
        .filter(|(id, _)| wanted(id))
        .map(|(_, place)| place);
    Some(
        places
            .filter_map(|&(span, analysis)| {
                query.workspace.location(&found.analyses[analysis], span)
            })
            .collect(),
    )
}

pub(super) fn symbols(query: &Query) -> Value {
    let analysis = &query.document.analysis;
    let symbol = |name: &str, kind: Kind, whole: Span, head: Span| {
        json!({
            "name": printable(name), "detail": kind.words, "kind": kind.symbol,
            "range": analysis.range(whole), "selectionRange": analysis.range(head),
        })
    };
    let outline = |item: &Item| {
        let (sort, declared) = item.declaration.identity();
        let (kind, name) = match &item.declaration {
            Declaration::Remove(..) => (Kind::REMOVAL, declared),
            Declaration::Title(name) | Declaration::Use(name) => (sort.into(), Some(name)),
            Declaration::Level(level) => (sort.into(), level.name.as_ref()),
            _ => (sort.into(), declared),
        };
        let mut outer = match name.filter(|name| !name.text.trim().is_empty()) {
            Some(name) => symbol(&name.text, kind, item.span, name.span),
            None => symbol(sort.words(), kind, item.span, item.head),
        };
        let inner = analysis.index.entries.iter().filter(|entry| {
            let is_inside = entry.declared.file == analysis.root
                && item.span.range().contains(&entry.declared.start());
            is_inside && matches!(entry.sort, Sort::Member | Sort::Direction | Sort::Read)
        });
        outer["children"] = inner
            .map(|entry| {
                symbol(
                    &entry.name,
                    entry.sort.into(),
                    entry.declared,
                    entry.declared,
                )
            })
            .collect();
        outer
    };
    analysis.own_items().map(outline).collect()
}
