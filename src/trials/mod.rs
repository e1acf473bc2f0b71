//! Tests that put thousands of damaged files through every stage, which is quick only in-process.

mod fuzz;
mod misspelling;

use crate::check::{self, Outcome, PuzzleFile};
use crate::diagnostic::Sources;

/// Checks a puzzle that may use only shipped ones.
fn check(bytes: &[u8]) -> (Outcome, Sources) {
    let mut sources = Sources::default();
    let file = PuzzleFile { name: "trial.puzzle".into(), identity: "trial".into(), bytes: bytes.into() };
    (check::check(file, &|_, _| None, &mut sources), sources)
}
