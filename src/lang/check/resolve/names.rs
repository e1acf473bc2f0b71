//! The names that a puzzle declares outside its blocks, and which files can see them.

use super::assemble::Assembly;
use super::index::{Entry, Index};
use super::scope::Progress;
use crate::diagnostic::{FileId, Span};
use crate::lang::syntax::tree::{Name, Sort};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Names<'a> {
    pub index: Index,
    pub globals: Vec<Global<'a>>,
    /// The place of each name in `globals`.
    pub ids: FxHashMap<&'a str, usize>,
    /// Each move's number and its entry in the index.
    pub moves: FxHashMap<&'a str, (usize, usize)>,
    /// Where each named level is.
    pub levels: FxHashMap<String, Span>,
    /// The arrays with one index and the definitions with one parameter, which may follow a dot.
    pub unary: FxHashSet<&'a str>,
    /// How many indices each variable has that holds lists.
    pub lists: FxHashMap<&'a str, usize>,
    /// What a broken declaration may have declared.
    pub doubtful: FxHashSet<&'a str>,
    /// Where each inherited name was replaced or removed.
    pub superseded: FxHashMap<&'a str, Span>,
    /// Each file, with each one that it uses.
    pub heritage: FxHashSet<(FileId, FileId)>,
    /// Whether there are more names or symbols than can be kept.
    pub is_overwhelmed: bool,
}

pub struct Global<'a> {
    /// Its entry in the index.
    pub entry: usize,
    pub progress: Progress<'a>,
    pub is_read: bool,
    pub is_written: bool,
}

impl<'a> Names<'a> {
    /// No name yet, but all that reading the files has shown of them.
    pub fn new(assembly: &'a Assembly) -> Self {
        let superseded = assembly.superseded.iter();
        Self {
            doubtful: assembly.doubtful.iter().map(String::as_str).collect(),
            superseded: superseded
                .map(|(name, span)| (name.as_str(), *span))
                .collect(),
            heritage: assembly.heritage.clone(),
            ..Self::default()
        }
    }

    /// Adds a name to the index, and gives its entry.
    pub fn enter(&mut self, name: &Name, sort: Sort, extent: Span) -> usize {
        let (name, declared) = (name.text.clone(), name.span);
        self.index.entries.push(Entry {
            name,
            sort,
            declared,
            extent,
            detail: None,
        });
        self.index.entries.len() - 1
    }

    pub fn has(&self, name: &str) -> bool {
        self.ids.contains_key(name)
    }

    pub fn entry(&self, id: usize) -> &Entry {
        &self.index.entries[self.globals[id].entry]
    }

    pub fn sort(&self, id: usize) -> Sort {
        self.entry(id).sort
    }

    /// The global names whose sort passes `test`, in declared order.
    pub fn with_sort(&self, test: impl Fn(Sort) -> bool) -> Vec<String> {
        let entries = (0..self.globals.len()).map(|id| self.entry(id));
        let wanted = entries.filter(|entry| entry.sort != Sort::Field && test(entry.sort));
        wanted.map(|entry| entry.name.clone()).collect()
    }

    /// Whether the file `heir` is `base`, or uses it.
    pub fn sees(&self, heir: FileId, base: FileId) -> bool {
        heir == base || self.heritage.contains(&(heir, base))
    }

    /// Whether the file that `span` is in was written with no knowledge of a global.
    pub fn is_out_of_sight(&self, id: usize, span: Span) -> bool {
        let Entry { name, declared, .. } = self.entry(id);
        !self.sees(span.file, declared.file) && !self.superseded.contains_key(name.as_str())
    }
}
