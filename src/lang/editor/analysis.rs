//! All that checking one file tells the editor, be the file sound or broken.

use crate::diagnostic::{Diagnostic, FileId, Source, Sources, Span};
use crate::lang::check::{self, Entry, Finder, Index, PuzzleFile};
use crate::lang::syntax;
use crate::lang::syntax::token::{self, Token};
use crate::lang::syntax::tree::{Declaration, Item, Name, Sort};
use crate::model::rules::Rules;
use crate::{limits, shipped};
use std::sync::Arc;

/// Each source is named by its identity, so one file has one name in every analysis.
pub(crate) struct Analysis {
    pub sources: Sources,
    pub root: FileId,
    pub rules: Option<Arc<Rules>>,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
    /// The declarations of every file, even those that were replaced or removed.
    pub items: Vec<Item>,
    /// The path in each `use` of the root, and the file that it leads to.
    pub uses: Vec<(Span, FileId)>,
}

impl Analysis {
    pub fn new(name: &str, bytes: Vec<u8>, find: Finder) -> Self {
        let root = PuzzleFile {
            name: name.into(),
            identity: name.into(),
            bytes,
        };
        Self::check(root, find)
    }

    /// The text alone.
    pub fn unchecked(name: &str, bytes: Vec<u8>) -> Self {
        let mut sources = Sources::default();
        let diagnostics = Vec::from_iter(sources.add(name, bytes, limits::PUZZLE_BYTES).err());
        let (root, index) = Default::default();
        Self {
            sources,
            root,
            rules: None,
            diagnostics,
            index,
            items: Vec::new(),
            uses: Vec::new(),
        }
    }

    fn check(file: PuzzleFile, find: Finder) -> Self {
        let (mut sources, root) = (Sources::default(), FileId::default());
        let check::CheckedPuzzle {
            rules,
            diagnostics,
            index,
        } = check::check(file, find, &mut sources);
        let parse = |file| syntax::parse(file, &sources.get(file).text, &mut Vec::new()).items;
        let items: Vec<Item> = sources.files().flat_map(parse).collect();
        let named = |name: String| {
            sources
                .files()
                .find(|&file| file != root && sources.get(file).name == name)
        };
        let follow = |item: &Item| match &item.declaration {
            Declaration::Use(path) if path.span.file == root => {
                let nearby = find(&sources.get(root).name, &path.text)
                    .and_then(|file| named(file.ok()?.name));
                Some((
                    path.span,
                    nearby.or_else(|| named(PuzzleFile::shipped(&path.text)?.name))?,
                ))
            }
            _ => None,
        };
        let uses = items.iter().filter_map(follow).collect();
        Self {
            sources,
            root,
            rules: rules.map(Arc::new),
            diagnostics,
            index,
            items,
            uses,
        }
    }

    pub fn source(&self) -> &Source {
        self.sources.get(self.root)
    }

    pub fn name(&self, file: FileId) -> &str {
        &self.sources.get(file).name
    }

    pub fn tokens(&self) -> Vec<Token<'_>> {
        token::scan(self.root, &self.source().text).unwrap_or_default()
    }

    pub fn own_items(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.span.file == self.root)
    }

    /// The declared name that the cursor touches in the root, and its entry.
    pub fn entry_at(&self, offset: usize) -> Option<(Span, &Entry)> {
        let Index { entries, mentions } = &self.index;
        let declarations = entries.iter().map(|entry| (entry.declared, entry));
        let mut all = declarations.chain(
            mentions
                .iter()
                .map(|&(span, entry)| (span, &entries[entry])),
        );
        all.find(|(span, _)| span.file == self.root && touches(*span, offset))
    }

    /// The `replace` or `remove` whose name the cursor touches, and the declaration that it undoes.
    pub fn superseded_at(&self, offset: usize) -> Option<(&Name, &Item)> {
        let supersedes =
            |item: &&Item| item.replaces || matches!(item.declaration, Declaration::Remove(..));
        let mut keys = self.own_items().filter(supersedes).filter_map(key);
        let (name, is_move) = keys.find(|(name, _)| touches(name.span, offset))?;
        let is_same = |item: &&Item| {
            key(item).is_some_and(|other| (&other.0.text, other.1) == (&name.text, is_move))
        };
        Some((
            name,
            self.items
                .iter()
                .filter(is_same)
                .find(|item| item.span.file != self.root)?,
        ))
    }
}

/// What `replace` and `remove` know a declaration by: its name, and whether it is a move.
pub(crate) fn key(item: &Item) -> Option<(&Name, bool)> {
    let (sort, name) = item.declaration.identity();
    Some((name?, sort == Sort::Move))
}

pub(crate) fn is_shipped(name: &str) -> bool {
    name.starts_with(shipped::FOLDER)
}

/// Whether a cursor at `offset` is in `span`, or at either end of it.
pub(crate) fn touches(span: Span, offset: usize) -> bool {
    (span.start()..=span.end()).contains(&offset)
}
