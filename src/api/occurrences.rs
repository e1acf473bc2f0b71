//! Every place where one name is written, in all the files that share it.
//!
//! No one check sees them all: a variant's leaves out the levels and the replaced parts of its base,
//! and the base's knows nothing of the variant. So each puzzle nearby is checked, and any two
//! groups of places that have a place in common are joined.

use super::{Document, Place};
use crate::diagnostic::{Span, printable, quoted};
use crate::lang::editor::{Analysis, is_shipped, key, touches};
use crate::lang::syntax::{self, tree::ExprKind};
use std::collections::{BTreeMap, BTreeSet};

/// The places where one name is written, with one meaning.
#[derive(Debug)]
pub struct Occurrences {
    /// Each puzzle that has one of the places.
    documents: Vec<Document>,
    /// By the name of its file and its offset: each place, and the index of a document that knows it.
    places: BTreeMap<(String, usize), (Span, usize)>,
}

impl Document {
    /// The declared name that touches an offset.
    pub fn name_at(&self, offset: usize) -> Option<Place<'_>> {
        let analysis = &self.analysis;
        let mut names = analysis
            .own_items()
            .filter_map(key)
            .map(|(name, _)| name.span);
        let span = analysis.entry_at(offset).map(|(span, _)| span);
        Some(self.locate(span.or_else(|| names.find(|span| touches(*span, offset)))?))
    }
}

impl Occurrences {
    /// The occurrences of a [name](Document::name_at) among some documents, which include its own.
    pub fn find(origin: Place, documents: impl IntoIterator<Item = Document>) -> Self {
        let mut candidates: Vec<_> = (documents.into_iter())
            .map(|document| (groups(&document.analysis, origin.text), document, false))
            .collect();
        let id = |document: &Document, span: Span| {
            (document.analysis.name(span.file).to_owned(), span.start())
        };
        let mut known = BTreeSet::from([(origin.file.to_owned(), origin.offset)]);
        let mut count = 0;
        while std::mem::replace(&mut count, known.len()) < known.len() {
            for (groups, document, is_involved) in &mut candidates {
                for group in groups.iter() {
                    if group
                        .iter()
                        .any(|&span| known.contains(&id(document, span)))
                    {
                        known.extend(group.iter().map(|&span| id(document, span)));
                        *is_involved = true;
                    }
                }
            }
        }
        let mut found = Self {
            documents: Vec::new(),
            places: BTreeMap::new(),
        };
        for (groups, document, _) in candidates
            .into_iter()
            .filter(|(.., is_involved)| *is_involved)
        {
            let spans = groups.into_iter().flatten();
            let places = spans.map(|span| (id(&document, span), (span, found.documents.len())));
            found
                .places
                .extend(places.filter(|(id, _)| known.contains(id)));
            found.documents.push(document);
        }
        found
    }

    /// The places, by file and in order.
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        (self.places.values()).map(|&(span, document)| self.documents[document].locate(span))
    }

    /// Whether one of the places declares the name.
    pub fn is_declaration(&self, place: Place) -> bool {
        self.documents.iter().any(|Document { analysis, .. }| {
            let mut declared = analysis.index.entries.iter().map(|entry| entry.declared);
            declared
                .any(|span| span.start() == place.offset && analysis.name(span.file) == place.file)
        })
    }

    /// Says why the name cannot be changed, unless the places may be edited and are surely all.
    pub fn check_editable(&self) -> Result<(), String> {
        let name = quoted(self.places().next().map_or("", |place| place.text));
        if let Some((file, _)) = self.places.keys().find(|(file, _)| is_shipped(file)) {
            return Err(format!(
                "{name} is declared in {file}, which cannot be changed"
            ));
        }
        match self
            .documents
            .iter()
            .find(|document| document.analysis.rules.is_none())
        {
            Some(broken) => Err(printable(&format!(
                "mend {} first; its errors may hide a use of {name}",
                broken.name()
            ))),
            None => Ok(()),
        }
    }

    /// Says why `new` cannot be written at each place, unless every puzzle then keeps its meaning.
    /// `check` checks the file of a name again, with new texts for some files by their names.
    pub fn check_rename(
        &self,
        new: &str,
        check: impl Fn(&str, &BTreeMap<String, String>) -> Option<Document>,
    ) -> Result<(), String> {
        let parsed = syntax::parse_expression(Default::default(), new);
        if !parsed.is_ok_and(|parsed| matches!(parsed.kind, ExprKind::Name(name) if name == new)) {
            return Err(format!("{} cannot be a name", printable(&quoted(new))));
        }
        self.check_editable()?;
        let mut texts = BTreeMap::new();
        // From the back, so that no edit moves the place of another.
        for ((file, _), &(span, document)) in self.places.iter().rev() {
            let old = &self.documents[document]
                .analysis
                .sources
                .get(span.file)
                .text;
            let text = texts.entry(file.clone()).or_insert_with(|| old.clone());
            text.replace_range(span.range(), new);
        }
        for before in &self.documents {
            let file = before.name();
            let after = check(file, &texts)
                .ok_or(format!("cannot read {file}"))?
                .analysis;
            if let Some(error) = after.diagnostics.iter().find(|report| report.is_error()) {
                return Err(printable(&format!(
                    "that would break {file}: {}",
                    error.message
                )));
            } else if bindings(&before.analysis) != bindings(&after) {
                return Err(printable(&format!(
                    "{} already means something else in {file}",
                    quoted(new)
                )));
            }
        }
        Ok(())
    }
}

/// What each use of a name refers to, in the order of the text. A sound rename changes none.
fn bindings(analysis: &Analysis) -> Vec<usize> {
    let mentions: BTreeSet<_> = analysis.index.mentions.iter().collect();
    mentions.into_iter().map(|(_, entry)| *entry).collect()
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
