//! Definitions, references and the outline of a document.

use super::{Query, occurrences};
use crate::diagnostic::{Span, printable};
use crate::lang::editor::{Analysis, Kind, key, touches};
use crate::lang::syntax::tree::{Declaration, Item, Sort};
use lsp_types::{DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation};

pub(super) fn definition(query: &Query) -> Option<Location> {
    let (analysis, cursor) = (&query.document.analysis, query.cursor()?);
    let used = analysis
        .uses
        .iter()
        .find(|(path, _)| touches(*path, cursor));
    let target = used
        .map(|&(_, file)| Span::new(file, 0, 0))
        .or_else(|| Some(key(analysis.superseded_at(cursor)?.1)?.0.span))
        .or_else(|| Some(analysis.entry_at(cursor)?.1.declared))?;
    query.workspace.location(analysis, target)
}

pub(super) fn references(query: &Query) -> Option<Vec<Location>> {
    let found = occurrences::find(query, occurrences::name_at(query)?);
    let wants_all = query.params.context.include_declaration != Some(false);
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

/// The outline: a tree if the client takes one, and otherwise a list.
pub(super) fn symbols(query: &Query) -> DocumentSymbolResponse {
    let items = query.document.analysis.own_items();
    let tree: Vec<DocumentSymbol> = items.map(|item| outline(query, item)).collect();
    if query.client.takes_nested_symbols {
        return tree.into();
    }
    #[expect(deprecated, reason = "the field has no default")]
    let flat = |symbol: &DocumentSymbol, container: Option<&String>| SymbolInformation {
        name: symbol.name.clone(),
        kind: symbol.kind,
        location: Location::new(query.document.uri.clone(), symbol.range),
        container_name: container.cloned(),
        tags: None,
        deprecated: None,
    };
    let mut list = Vec::new();
    for outer in &tree {
        list.push(flat(outer, None));
        let children = outer.children.iter().flatten();
        list.extend(children.map(|inner| flat(inner, Some(&outer.name))));
    }
    list.into()
}

fn outline(query: &Query, item: &Item) -> DocumentSymbol {
    let analysis = &query.document.analysis;
    #[expect(deprecated, reason = "the field has no default")]
    let symbol = |name: &str, sort: Sort, whole: Span, head: Span| DocumentSymbol {
        name: printable(name),
        detail: Some(sort.words().into()),
        kind: query.client.symbol_kind(sort.into()),
        range: analysis.range(whole),
        selection_range: analysis.range(head),
        children: None,
        tags: None,
        deprecated: None,
    };
    let (sort, declared) = item.declaration.identity();
    let name = match &item.declaration {
        Declaration::Title(name) | Declaration::Use(name) => Some(name),
        Declaration::Level(level) => level.name.as_ref(),
        _ => declared,
    };
    let mut outer = match name.filter(|name| !name.text.trim().is_empty()) {
        Some(name) => symbol(&name.text, sort, item.span, name.span),
        None => symbol(sort.words(), sort, item.span, item.head),
    };
    if matches!(item.declaration, Declaration::Remove(..)) {
        outer.detail = Some("remove".into());
        outer.kind = query.client.symbol_kind(Kind::Keyword);
    }
    let inner = analysis.index.entries.iter().filter(|entry| {
        let is_inside = entry.declared.file == analysis.root
            && item.span.range().contains(&entry.declared.start());
        is_inside && matches!(entry.sort, Sort::Member | Sort::Direction | Sort::Read)
    });
    let children =
        inner.map(|entry| symbol(&entry.name, entry.sort, entry.declared, entry.declared));
    outer.children = Some(children.collect());
    outer
}
