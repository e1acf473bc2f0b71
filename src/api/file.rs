//! The files of a puzzle, as a caller hands them over.

use super::Report;
use crate::diagnostic::Diagnostic;
use crate::lang::check::{Finder, PuzzleFile};
use crate::limits;
use std::cell::RefCell;

/// The contents of a puzzle file, and what to call it.
#[derive(Clone, Debug)]
pub struct File {
    /// The name to report it by.
    pub name: String,
    /// The same for every way of naming one file, so that it is taken in only once.
    pub identity: String,
    /// Its text, in UTF-8 or marked UTF-16.
    pub bytes: Vec<u8>,
}

/// Finds what a `use` names, given the name of the file that it is in and the path that it gives.
/// If it finds nothing, the shipped puzzles are tried. A file that cannot be read is an error.
pub type Find<'a> = &'a dyn Fn(&str, &str) -> Option<Result<File, Report>>;

impl File {
    /// The size of the largest puzzle file that is taken.
    pub const MOST_BYTES: usize = limits::PUZZLE_BYTES;

    /// A file whose name is also its identity.
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            name: name.into(),
            identity: name.into(),
            bytes: bytes.into(),
        }
    }

    /// The shipped puzzle of this name, if there is one.
    pub fn shipped(name: &str) -> Option<Self> {
        PuzzleFile::shipped(name).map(|file| Self::new(&file.name, file.bytes))
    }

    fn to_check(&self) -> PuzzleFile {
        let Self {
            name,
            identity,
            bytes,
        } = self.clone();
        PuzzleFile {
            name,
            identity,
            bytes,
        }
    }
}

/// The files from which a puzzle was checked, so that it can be checked again with more claims.
pub(super) struct Files {
    root: File,
    /// Each with the user and the path that led to it.
    used: Vec<([String; 2], File)>,
}

impl Files {
    /// Runs `check` on `root`, and keeps each file that it finds.
    pub fn record<T>(
        root: File,
        find: Find,
        check: impl FnOnce(PuzzleFile, Finder) -> T,
    ) -> (T, Self) {
        let used = RefCell::new(Vec::new());
        let result = check(root.to_check(), &|user, path| {
            let keep = |file: File| {
                let found = file.to_check();
                used.borrow_mut().push(([user.into(), path.into()], file));
                found
            };
            Some(
                find(user, path)?
                    .map(keep)
                    .map_err(|report| report.diagnostic),
            )
        });
        (
            result,
            Self {
                root,
                used: used.into_inner(),
            },
        )
    }

    pub fn root(&self) -> PuzzleFile {
        self.root.to_check()
    }

    pub fn find(&self, user: &str, path: &str) -> Option<Result<PuzzleFile, Diagnostic>> {
        let (_, file) = self.used.iter().find(|(key, _)| *key == [user, path])?;
        Some(Ok(file.to_check()))
    }
}
