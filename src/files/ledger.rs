//! A record of every path that a run has looked at, and of how it was then, for `--watch`.
//!
//! Paths that were missing count too: a file that appears may mend the run, or hide a shipped puzzle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

/// What tells one state of a path from another.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Stamp {
    /// Or a pipe or a device, which cannot be watched.
    Missing,
    File(u64, Option<SystemTime>, std::fs::Permissions),
    /// Its puzzles and folders. Its time would also change with an editor's scratch files.
    Folder(Vec<PathBuf>),
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        match path.metadata() {
            Ok(facts) if facts.is_dir() => Self::Folder(super::entries(path).unwrap_or_default()),
            Ok(facts) if facts.is_file() => {
                Self::File(facts.len(), facts.modified().ok(), facts.permissions())
            }
            _ => Self::Missing,
        }
    }
}

pub(crate) type Stamps = BTreeMap<PathBuf, Stamp>;

fn ledger() -> MutexGuard<'static, Option<Stamps>> {
    static LEDGER: Mutex<Option<Stamps>> = Mutex::new(None);
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

static LISTENER: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

/// Has `listener` called whenever a path is added. It must not itself look at the record.
pub(crate) fn on_new_path(listener: impl Fn() + Send + Sync + 'static) {
    LISTENER.get_or_init(|| Box::new(listener));
}

/// Begins a fresh record. Until then, none is kept.
pub(crate) fn open() {
    *ledger() = Some(Stamps::new());
}

pub(crate) fn is_open() -> bool {
    ledger().is_some()
}

pub(crate) fn stamps() -> Stamps {
    ledger().clone().unwrap_or_default()
}

/// Call this before reading, so that no change can fall between the stamp and the read.
pub(super) fn note(path: &Path) {
    if let Some(stamps) = &mut *ledger() {
        stamps.entry(path.into()).or_insert_with(|| {
            LISTENER.get().inspect(|listener| listener());
            Stamp::of(path)
        });
    }
}
