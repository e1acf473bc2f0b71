//! The open documents, whose texts take the place of the files on disk.

use super::solver::{Answer, Job};
use super::{contained, library, place};
use crate::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::check::PuzzleFile;
use crate::lang::editor::{Analysis, is_shipped};
use crate::lang::format::{format, save_like};
use crate::{files, limits};
use lsp_types::{Location, TextEdit, Uri};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

/// How many files and folders a search for other puzzles may look at.
const SEARCHED: usize = 20_000;

#[derive(Default)]
pub(super) struct Workspace {
    /// By URI.
    pub documents: BTreeMap<String, Document>,
    pub folders: Vec<PathBuf>,
    /// Some text may have changed since the last [`Workspace::refresh`].
    pub is_stale: bool,
}

pub(super) struct Document {
    pub uri: Uri,
    /// The identity of its file, or its URI if it has no file.
    pub name: String,
    pub version: Option<i32>,
    /// As the client sent it.
    text: String,
    is_edited: bool,
    pub analysis: Analysis,
    pub job: Job,
    /// What reading and solving its levels has found wrong so far.
    pub level_errors: Vec<Diagnostic>,
    /// Absent until the solver is done.
    pub answers: Option<Vec<Answer>>,
}

/// Texts to take in place of those of some files, by name.
pub(super) type Overlay = BTreeMap<String, String>;

impl Workspace {
    pub fn write(&mut self, uri: &Uri, version: Option<i32>, text: &str) {
        let document = self.documents.entry(uri.to_string()).or_insert_with(|| {
            let name =
                |path: PathBuf| library::original(&path).unwrap_or_else(|| files::identity(&path));
            let name = place::path_of(uri).map_or(uri.to_string(), name);
            Document {
                uri: uri.clone(),
                analysis: Analysis::unchecked(&name, Vec::new()),
                name,
                version,
                text: String::new(),
                is_edited: true,
                job: Job::default(),
                level_errors: Vec::new(),
                answers: None,
            }
        });
        (
            document.version,
            document.text,
            document.is_edited,
            self.is_stale,
        ) = (version, text.into(), true, true);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents
            .remove(uri.as_str())
            .inspect(|document| document.job.cancel());
        self.is_stale = true;
    }

    /// Checks every document again, if need be. Returns those that changed, or use a file that did.
    pub fn refresh(&mut self) -> Vec<String> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let analyse = |document: &Document| {
            self.analyse_bytes(&document.name, document.bytes(), &Overlay::new())
        };
        let fresh: Vec<Analysis> = self.documents.values().map(analyse).collect();
        let mut changed = Vec::new();
        for (document, analysis) in self.documents.values_mut().zip(fresh) {
            if std::mem::take(&mut document.is_edited)
                || !analysis.has_same_sources(&document.analysis)
            {
                document.analysis = analysis;
                changed.push(document.uri.to_string());
            }
        }
        changed
    }

    /// Checks any file, open or not.
    pub fn analyse(&self, name: &str, overlay: &Overlay) -> Option<Analysis> {
        Some(self.analyse_bytes(name, self.bytes(name, overlay)?.ok()?, overlay))
    }

    fn analyse_bytes(&self, name: &str, bytes: Vec<u8>, overlay: &Overlay) -> Analysis {
        let find = |user: &str, path: &str| {
            let mut names = files::import_paths(user, path)
                .into_iter()
                .map(|path| files::identity(&path));
            names.find_map(|name| {
                Some(self.bytes(&name, overlay)?.map(|bytes| PuzzleFile {
                    bytes,
                    identity: name.clone(),
                    name,
                }))
            })
        };
        contained(|| Analysis::new(name, bytes.clone(), &find))
            .unwrap_or_else(|| Analysis::unchecked(name, bytes))
    }

    fn bytes(
        &self,
        name: &str,
        overlay: &Overlay,
    ) -> Option<Result<Vec<u8>, crate::diagnostic::Diagnostic>> {
        let unsaved = overlay.get(name).map(|text| text.clone().into_bytes());
        let unsaved = unsaved.or_else(|| self.open(name).map(Document::bytes));
        unsaved
            .map(Ok)
            .or_else(|| Some(files::regular_puzzle_file(Path::new(name))?.map(|file| file.bytes)))
    }

    fn open(&self, name: &str) -> Option<&Document> {
        self.documents
            .values()
            .find(|document| document.name == name)
    }

    pub fn uri(&self, name: &str) -> Option<Uri> {
        match self.open(name) {
            Some(document) => Some(document.uri.clone()),
            None if is_shipped(name) => place::uri_of(&library::copy(name)?),
            None => place::uri_of(Path::new(name)),
        }
    }

    pub fn location(&self, analysis: &Analysis, span: Span) -> Option<Location> {
        Some(Location::new(
            self.uri(analysis.name(span.file))?,
            analysis.range(span),
        ))
    }

    /// The names of the puzzles that may share names with `document`: those that are open, that it
    /// uses, that lie beside any of these, or that are in the workspace's folders.
    pub fn puzzles_around(&self, document: &Document) -> BTreeSet<String> {
        let used = document.analysis.sources.iter().map(|source| &source.name);
        let mut names: BTreeSet<String> = used
            .chain(self.documents.values().map(|open| &open.name))
            .cloned()
            .collect();
        let parents = names
            .iter()
            .filter_map(|name| Path::new(name).parent())
            .filter(|folder| folder.is_absolute());
        let beside = parents
            .flat_map(|folder| files::listing(folder).unwrap_or_default())
            .filter(|path| path.is_file());
        let mut queue: VecDeque<PathBuf> = beside.chain(self.folders.iter().cloned()).collect();
        for _ in 0..SEARCHED {
            match queue.pop_front() {
                Some(folder) if folder.is_dir() => {
                    queue.extend(files::listing(&folder).unwrap_or_default())
                }
                Some(file) => _ = names.insert(files::identity(&file)),
                None => break,
            }
        }
        names
    }
}

impl Document {
    /// Its text with every position kept: decoding would drop a byte-order mark, and join odd line ends.
    fn bytes(&self) -> Vec<u8> {
        let text = self.text.replace("\r\n", "\n").replace('\r', "\n");
        text.strip_prefix('\u{FEFF}')
            .map_or(text.clone(), |rest| format!(" {rest}"))
            .into_bytes()
    }

    /// The edits that format it, unless it has a syntax error.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let mut sources = Sources::default();
        let file = sources
            .add(
                &self.name,
                self.text.clone().into_bytes(),
                limits::PUZZLE_BYTES,
            )
            .ok()?;
        let (text, formatted) = (&sources.get(file).text, format(file, &sources).ok()?);
        let range = self
            .analysis
            .range(self.analysis.sources.whole(self.analysis.root));
        let edit = TextEdit::new(
            range,
            String::from_utf8(save_like(self.text.as_bytes(), &formatted)).ok()?,
        );
        Some(Vec::from_iter((formatted != *text).then_some(edit)))
    }
}
