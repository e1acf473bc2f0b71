//! The open documents, whose texts take the place of the files on disk.

use super::solver::{Answer, Job, Mistake};
use super::{contained, library, place};
use crate::files;
use daedal::{File, Occurrences, Place, Report, format_file};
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
    /// Whether a change may have been missed, so that no edit can be made from the text.
    is_in_doubt: bool,
    pub checked: daedal::Document,
    pub job: Job,
    /// What reading and solving its levels has found wrong so far.
    pub level_errors: Vec<Mistake>,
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
                is_in_doubt: false,
                checked: daedal::Document::unchecked(File::new(&name, [])),
                name,
                version,
                text: String::new(),
                is_edited: true,
                job: Job::default(),
                level_errors: Vec::new(),
                answers: None,
            }
        });
        (document.version, document.text) = (version, text.into());
        (document.is_edited, document.is_in_doubt) = (true, false);
        self.is_stale = true;
    }

    /// Notes that a change to a document may have been missed; with no URI, to any document.
    pub fn lose_track(&mut self, uri: Option<&str>) {
        for (key, document) in &mut self.documents {
            document.is_in_doubt |= uri.is_none_or(|uri| uri == key);
        }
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
        let fresh: Vec<daedal::Document> = self.documents.values().map(analyse).collect();
        let mut changed = Vec::new();
        for (document, analysis) in self.documents.values_mut().zip(fresh) {
            if std::mem::take(&mut document.is_edited)
                || !analysis.texts().eq(document.checked.texts())
            {
                document.checked = analysis;
                changed.push(document.uri.to_string());
            }
        }
        changed
    }

    /// Checks any file, open or not.
    pub fn analyse(&self, name: &str, overlay: &Overlay) -> Option<daedal::Document> {
        Some(self.analyse_bytes(name, self.bytes(name, overlay)?.ok()?, overlay))
    }

    fn analyse_bytes(&self, name: &str, bytes: Vec<u8>, overlay: &Overlay) -> daedal::Document {
        let find = |user: &str, path: &str| {
            let mut names = files::import_paths(user, path)
                .into_iter()
                .map(|path| files::identity(&path));
            names.find_map(|name| {
                Some(self.bytes(&name, overlay)?.map(|bytes| File {
                    bytes,
                    identity: name.clone(),
                    name,
                }))
            })
        };
        contained(|| daedal::Document::new(File::new(name, bytes.clone()), &find))
            .unwrap_or_else(|| daedal::Document::unchecked(File::new(name, bytes)))
    }

    fn bytes(&self, name: &str, overlay: &Overlay) -> Option<Result<Vec<u8>, Report>> {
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
            None if library::shipped(name).is_some() => place::uri_of(&library::copy(name)?),
            None => place::uri_of(Path::new(name)),
        }
    }

    pub fn location(&self, place: Place) -> Option<Location> {
        Some(Location::new(self.uri(place.file)?, place::range(place)))
    }

    /// Every place where the name at `origin` is written. It lies in `document`.
    pub fn occurrences(&self, document: &Document, origin: Place) -> Occurrences {
        let names = self.puzzles_around(document);
        let checked = names
            .iter()
            .filter_map(|name| self.analyse(name, &Overlay::new()));
        Occurrences::find(origin, checked)
    }

    /// Fails if the file of this name is open, and its text here may not be the editor's.
    pub fn require_current(&self, name: &str) -> Result<(), String> {
        self.open(name).map_or(Ok(()), Document::require_current)
    }

    /// The names of the puzzles that may share names with `document`: those that are open, that it
    /// uses, that lie beside any of these, or that are in the workspace's folders.
    fn puzzles_around(&self, document: &Document) -> BTreeSet<String> {
        let used = document.checked.texts().map(|(name, _)| name);
        let mut names: BTreeSet<String> = used
            .chain(self.documents.values().map(|open| open.name.as_str()))
            .map(String::from)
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

    /// Fails if its text here may not be the editor's, since an edit would then undo the author's work.
    pub fn require_current(&self) -> Result<(), String> {
        match self.is_in_doubt {
            true => Err(
                "a change to this file could not be read; edit it or open it again first".into(),
            ),
            false => Ok(()),
        }
    }

    /// The edits that format it, unless it has a syntax error.
    pub fn formatting(&self) -> Result<Option<Vec<TextEdit>>, String> {
        self.require_current()?;
        let formatted = format_file(&self.name, self.text.as_bytes()).ok();
        let edits = |formatted: String| {
            let whole = place::range(self.checked.place(0..usize::MAX));
            Vec::from_iter((formatted != self.text).then(|| TextEdit::new(whole, formatted)))
        };
        Ok(formatted
            .and_then(|bytes| String::from_utf8(bytes).ok())
            .map(edits))
    }
}
