//! Definitions, references and the outline of a document.

use super::{Query, place};
use daedal::Heading;
use daedal::wording::printable;
use lsp_types::{DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation};

pub(super) fn definition(query: &Query) -> Option<Location> {
    (query.workspace).location(query.document.checked.definition(query.cursor()?)?)
}

pub(super) fn references(query: &Query) -> Option<Vec<Location>> {
    let origin = query.document.checked.name_at(query.cursor()?)?;
    let found = query.workspace.occurrences(query.document, origin);
    let wants_all = query.params.context.include_declaration != Some(false);
    let wanted = found
        .places()
        .filter(|&place| wants_all || !found.is_declaration(place));
    Some(
        wanted
            .filter_map(|place| query.workspace.location(place))
            .collect(),
    )
}

/// The outline: a tree if the client takes one, and otherwise a list.
pub(super) fn symbols(query: &Query) -> DocumentSymbolResponse {
    let headings = query.document.checked.outline();
    let tree: Vec<_> = headings
        .iter()
        .map(|heading| symbol(query, heading))
        .collect();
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

#[expect(deprecated, reason = "the field has no default")]
fn symbol(query: &Query, heading: &Heading) -> DocumentSymbol {
    let children = heading.children.iter().map(|child| symbol(query, child));
    DocumentSymbol {
        name: printable(heading.name),
        detail: Some(heading.kind.into()),
        kind: query.client.symbol_kind(heading.kind),
        range: place::range(heading.place),
        selection_range: place::range(heading.head),
        children: Some(children.collect()),
        tags: None,
        deprecated: None,
    }
}
