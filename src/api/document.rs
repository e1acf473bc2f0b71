//! A puzzle's text as an editor has it, sound or broken.

use super::file::Files;
use super::{Completion, File, Find, Hover, Place, Puzzle, Report};
use crate::diagnostic::Span;
use crate::lang::editor::{self, Analysis, Paragraph, key, touches};
use crate::lang::syntax::tree::{Declaration, Item, Sort};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// All that checking one file tells an editor. An offset is a byte of its [text](Document::text).
///
/// ```
/// use daedal::{Document, File};
///
/// let text = "var fuel: 0..9\ngoal fuel == nine";
/// let document = Document::new(File::new("mine", text), &|_, _| None);
/// assert_eq!(document.definition(text.rfind("fuel").unwrap()).unwrap().offset, 4);
/// assert_eq!(document.outline()[0].name, "fuel");
/// assert!(document.puzzle().is_none() && !document.reports().is_empty());
/// ```
pub struct Document {
    pub(super) analysis: Analysis,
    files: Arc<Files>,
}

/// A declaration in the outline of a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Heading<'a> {
    /// Its name, or else its kind.
    pub name: &'a str,
    /// What it declares, as for a [`Completion`]; or `remove`.
    pub kind: &'static str,
    /// All of it.
    pub place: Place<'a>,
    /// Its name, or else its first words.
    pub head: Place<'a>,
    /// The names that it declares in turn, such as the members of an enum.
    pub children: Vec<Heading<'a>>,
}

impl Document {
    /// Checks a file. Give each file its identity as its name, so that it has one name in every document.
    pub fn new(file: File, find: Find) -> Self {
        let (analysis, files) = Files::record(file, find, |file, find| {
            Analysis::new(&file.name, file.bytes, find)
        });
        Self {
            analysis,
            files: Arc::new(files),
        }
    }

    /// The text alone, of which nothing is known.
    pub fn unchecked(file: File) -> Self {
        let (analysis, files) = Files::record(file, &|_, _| None, |file, _| {
            Analysis::unchecked(&file.name, file.bytes)
        });
        Self {
            analysis,
            files: Arc::new(files),
        }
    }

    /// The name of its file.
    pub fn name(&self) -> &str {
        &self.analysis.source().name
    }

    /// Its decoded text, whose lines end in `\n`.
    pub fn text(&self) -> &str {
        &self.analysis.source().text
    }

    /// The name and the text of its file, and of each that it uses.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.analysis
            .sources
            .iter()
            .map(|source| (&*source.name, &*source.text))
    }

    /// The place of some of its bytes.
    pub fn place(&self, bytes: Range<usize>) -> Place<'_> {
        let (start, end) = (self.offset(bytes.start), self.offset(bytes.end));
        self.locate(Span::new(self.analysis.root, start, end.max(start)))
    }

    /// Its errors and warnings, but for those in its levels.
    pub fn reports(&self) -> Vec<Report> {
        let diagnostics = self.analysis.diagnostics.iter().cloned();
        diagnostics
            .map(|diagnostic| Report::new(diagnostic, &self.analysis.sources))
            .collect()
    }

    /// The puzzle, if it has no errors.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let (rules, sources) = (self.analysis.rules.clone()?, self.analysis.sources.clone());
        Some(Puzzle::new(rules, sources, Arc::clone(&self.files)))
    }

    /// The `use` in this document that brings in the file of this name, directly or through others.
    pub fn import_of(&self, name: &str) -> Option<Place<'_>> {
        let analysis = &self.analysis;
        let wanted = analysis
            .sources
            .files()
            .find(|&file| analysis.name(file) == name)?;
        // Files are numbered in the order in which they are first used.
        let earlier = analysis.uses.iter().filter(|(_, file)| *file <= wanted);
        Some(self.locate(earlier.max_by_key(|(_, file)| *file)?.0))
    }

    /// Like [`completions`](crate::completions). `neighbours` names the puzzles that it might `use`.
    pub fn completions(
        &self,
        offset: usize,
        neighbours: impl FnOnce() -> Vec<String>,
    ) -> Vec<Completion> {
        let (span, suggestions) = editor::complete(&self.analysis, self.offset(offset), neighbours);
        let completions = suggestions.into_iter().map(|suggestion| Completion {
            range: span.range(),
            label: suggestion.word,
            kind: suggestion.kind.words(),
            detail: suggestion.detail,
        });
        completions.collect()
    }

    /// Like [`hover`](crate::hover), but perhaps in Markdown.
    pub fn hover(&self, offset: usize, in_markdown: bool) -> Option<Hover> {
        let (span, paragraphs) = editor::hover(&self.analysis, self.offset(offset))?;
        let text = match in_markdown {
            true => Paragraph::markdown(&paragraphs),
            false => Paragraph::plain(&paragraphs),
        };
        Some(Hover {
            range: span.range(),
            text,
        })
    }

    /// Where the name at an offset is declared, or the start of the file that a `use` there names.
    pub fn definition(&self, offset: usize) -> Option<Place<'_>> {
        let analysis = &self.analysis;
        let used = analysis
            .uses
            .iter()
            .find(|(path, _)| touches(*path, offset));
        let target = used
            .map(|&(_, file)| Span::new(file, 0, 0))
            .or_else(|| Some(key(analysis.superseded_at(offset)?.1)?.0.span))
            .or_else(|| Some(analysis.entry_at(offset)?.1.declared))?;
        Some(self.locate(target))
    }

    /// Its declarations, in order.
    pub fn outline(&self) -> Vec<Heading<'_>> {
        self.analysis
            .own_items()
            .map(|item| self.heading(item))
            .collect()
    }

    fn heading<'a>(&'a self, item: &'a Item) -> Heading<'a> {
        let heading = |name: &'a str, sort: Sort, whole: Span, head: Span| Heading {
            name,
            kind: sort.words(),
            place: self.locate(whole),
            head: self.locate(head),
            children: Vec::new(),
        };
        let (sort, declared) = item.declaration.identity();
        let name = match &item.declaration {
            Declaration::Title(name) | Declaration::Use(name) => Some(name),
            Declaration::Level(level) => level.name.as_ref(),
            _ => declared,
        };
        let mut outer = match name.filter(|name| !name.text.trim().is_empty()) {
            Some(name) => heading(&name.text, sort, item.span, name.span),
            None => heading(sort.words(), sort, item.span, item.head),
        };
        if matches!(item.declaration, Declaration::Remove(..)) {
            outer.kind = "remove";
        }
        let inner = self.analysis.index.entries.iter().filter(|entry| {
            let is_inside = entry.declared.file == self.analysis.root
                && item.span.range().contains(&entry.declared.start());
            is_inside && matches!(entry.sort, Sort::Member | Sort::Direction | Sort::Read)
        });
        let children =
            inner.map(|entry| heading(&entry.name, entry.sort, entry.declared, entry.declared));
        outer.children = children.collect();
        outer
    }

    pub(super) fn locate(&self, span: Span) -> Place<'_> {
        Place::new(span, &self.analysis.sources)
    }

    /// The start of the character at a byte.
    fn offset(&self, byte: usize) -> usize {
        self.text().floor_char_boundary(byte)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Document")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
