//! Every place where one name is written, in all the files that share it.
//!
//! No one check sees them all: a variant's leaves out the levels and the replaced parts of its base,
//! and the base's knows nothing of the variant. So each puzzle nearby is checked, and any two
//! groups of places that have a place in common are joined.

use super::Query;
use super::workspace::Overlay;
use crate::diagnostic::Span;
use crate::lang::editor::{Analysis, key, touches};
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Occurrences {
    /// The check of each puzzle that has one of the places.
    pub analyses: Vec<Analysis>,
    /// By the name of its file and its offset: each place, and the index of an analysis that knows it.
    pub places: BTreeMap<(String, usize), (Span, usize)>,
}

/// The declared name that the cursor touches.
pub(super) fn name_at(query: &Query) -> Option<Span> {
    let (analysis, cursor) = (&query.document.analysis, query.cursor()?);
    let mut names = analysis
        .own_items()
        .filter_map(key)
        .map(|(name, _)| name.span);
    analysis
        .entry_at(cursor)
        .map(|(span, _)| span)
        .or_else(|| names.find(|span| touches(*span, cursor)))
}

/// The occurrences of the name at `origin`, which lies in the document.
pub(super) fn find(query: &Query, origin: Span) -> Occurrences {
    let word = query.document.analysis.sources.text(origin);
    let names = query.workspace.puzzles_around(query.document);
    let analyses = names
        .iter()
        .filter_map(|name| query.workspace.analyse(name, &Overlay::new()));
    let mut candidates: Vec<_> = analyses
        .map(|analysis| (groups(&analysis, word), analysis, false))
        .collect();
    let id = |analysis: &Analysis, span: Span| (analysis.name(span.file).to_owned(), span.start());
    let mut known = BTreeSet::from([id(&query.document.analysis, origin)]);
    let mut count = 0;
    while std::mem::replace(&mut count, known.len()) < known.len() {
        for (groups, analysis, is_involved) in &mut candidates {
            for group in groups.iter() {
                if group
                    .iter()
                    .any(|&span| known.contains(&id(analysis, span)))
                {
                    known.extend(group.iter().map(|&span| id(analysis, span)));
                    *is_involved = true;
                }
            }
        }
    }
    let mut found = Occurrences {
        analyses: Vec::new(),
        places: BTreeMap::new(),
    };
    for (groups, analysis, _) in candidates
        .into_iter()
        .filter(|(.., is_involved)| *is_involved)
    {
        let places = groups
            .into_iter()
            .flatten()
            .map(|span| (id(&analysis, span), (span, found.analyses.len())));
        found
            .places
            .extend(places.filter(|(id, _)| known.contains(id)));
        found.analyses.push(analysis);
    }
    found
}

/// The places where `word` is written, in groups that mean one thing.
fn groups(analysis: &Analysis, word: &str) -> Vec<Vec<Span>> {
    let entries = analysis
        .index
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.name == word);
    let mut by_entry: BTreeMap<usize, Vec<Span>> = entries
        .map(|(id, entry)| (id, vec![entry.declared]))
        .collect();
    for &(span, entry) in analysis
        .index
        .mentions
        .iter()
        .filter(|(span, _)| analysis.sources.text(*span) == word)
    {
        by_entry.entry(entry).and_modify(|group| group.push(span));
    }
    // A declaration goes with whatever replaces or removes it.
    let by_key = [false, true].map(|wanted| {
        let keys = analysis.items.iter().filter_map(key);
        keys.filter(|(name, is_move)| name.text == word && *is_move == wanted)
            .map(|(name, _)| name.span)
            .collect()
    });
    by_entry.into_values().chain(by_key).collect()
}
