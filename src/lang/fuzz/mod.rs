//! Tests that put thousands of damaged files through every stage, which is quick only in-process.

mod misspelling;
mod mutation;

use crate::diagnostic::Sources;
use crate::lang::check::{self, CheckedPuzzle, PuzzleFile};

/// Checks a puzzle that may use only shipped ones.
fn check(bytes: &[u8]) -> (CheckedPuzzle, Sources) {
    let mut sources = Sources::default();
    let file = PuzzleFile {
        name: "trial.puzzle".into(),
        identity: "trial".into(),
        bytes: bytes.into(),
    };
    (check::check(file, &|_, _| None, &mut sources), sources)
}
